"""The built-in plugins, in a folder for each hook. A folder is imported when it is first needed."""

import pkgutil
from pathlib import Path


def modules_in(folder: str) -> list[str]:
    place = [str(Path(__file__).with_name(folder))]
    found = pkgutil.walk_packages(place, f"{__name__}.{folder}.")
    return [module.name for module in found]
