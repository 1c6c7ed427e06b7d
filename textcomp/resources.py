"""The threads, memory and workers that a run may use."""

import math
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from textcomp.errors import TextcompError, UsageError
from textcomp.options import Option

MB = 1 << 20
SMALLEST_LIMIT = 500 * MB
BASELINE = 300 * MB  # Python, the libraries and the batches in flight
LEAST_FOR_DATABASE = 100 * MB
_SIZE = re.compile(r"(\d+(?:\.\d+)?) *([MGT])I?B?", re.IGNORECASE)


@dataclass(frozen=True)
class Resources:
    """Resources.

    Args:
        threads: How many threads to use (default: one for each core).
        memory_limit: The most memory to use, such as 4GB. The database spills to disk, and a
            matrix that cannot fit is refused.
        scheduler: The address of a Dask scheduler, whose workers then do the heavy steps.
        shared_folder: Where Dask workers leave their shards; every machine must see it
            (default: beside the database, or the temporary folder).
    """

    threads: Annotated[int | None, Option(metavar="N")] = None
    memory_limit: Annotated[str | None, Option(metavar="SIZE")] = None
    scheduler: Annotated[str | None, Option(metavar="ADDRESS")] = None
    shared_folder: Annotated[Path | None, Option(metavar="FOLDER")] = None

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise UsageError("--threads must be 1 or more.")
        if self.memory_limit is not None and self.memory < SMALLEST_LIMIT:
            raise UsageError(f"--memory-limit must be {SMALLEST_LIMIT // MB}MB or more.")

    @property
    def memory(self) -> int:
        """The limit in bytes, or else the machine's memory."""
        if self.memory_limit is None:
            if not hasattr(os, "sysconf"):
                return 16_000 * MB
            return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        if not (size := _SIZE.fullmatch(self.memory_limit.strip())):
            raise UsageError(f"--memory-limit cannot be '{self.memory_limit}'. Try 800MB or 4GB.")
        return int(float(size[1]) * MB * 1024 ** "MGT".index(size[2].upper()))

    @property
    def database_memory(self) -> int:
        """DuckDB's part of the memory. Under a limit it is small, since DuckDB can spill."""
        spare = self.memory - BASELINE
        return max(spare // 4, LEAST_FOR_DATABASE) if self.memory_limit else spare // 2

    @property
    def array_memory(self) -> float:
        if self.memory_limit:
            return self.memory - BASELINE - self.database_memory
        return self.memory * 0.7

    def check_fits(self, size: float, what: str, way_out: str) -> None:
        """Refuse arrays of `size` bytes before they are made."""
        if size > (room := self.array_memory):
            raise TextcompError(
                f"{what} needs at least {math.ceil(size / MB):,} MB, and the memory limit leaves "
                f"{room // MB:,.0f} MB. {way_out}"
            )
