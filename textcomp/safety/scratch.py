"""The one place for temporary files."""

import functools
import tempfile
from pathlib import Path


def scratch_folder() -> Path:
    """A private folder that is removed when the process ends, also by a signal."""
    return Path(_scratch().name)


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory:
    return tempfile.TemporaryDirectory(prefix="textcomp-", ignore_cleanup_errors=True)
