"""Models from the Hugging Face hub, announced before they are fetched."""

from collections.abc import Callable, Sequence
from pathlib import Path

from textcomp.errors import TextcompError, require


def hub_files(repository: str, names: Sequence[str], announce: Callable[[str], None]) -> list[Path]:
    """Files of a model. The hub is not asked for those that are here already."""
    hub = require("huggingface_hub", extra="speech", purpose="downloading a model")
    cached = {name: hub.try_to_load_from_cache(repository, name) for name in names}
    missing = [name for name, path in cached.items() if not isinstance(path, str)]
    try:
        sizes = [hub.hf_hub_download(repository, name, dry_run=True).file_size for name in missing]
        if missing:
            announce(
                f"Downloading {', '.join(Path(name).name for name in missing)} "
                f"({sum(sizes) / 1e6:,.1f} MB) from {repository} on the Hugging Face hub."
            )
        cached |= {name: hub.hf_hub_download(repository, name) for name in missing}
    except (OSError, hub.errors.EntryNotFoundError) as error:
        raise TextcompError(
            f"{missing[0]} could not be downloaded from {repository} on the Hugging Face hub. "
            "Check the name and your connection, or give the path of a model that you have."
        ) from error
    return [Path(path) for path in cached.values()]
