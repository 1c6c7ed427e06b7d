"""How a parameter is spelt in the terminal."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    """In `Annotated[...]`: how an analysis's parameter is spelt in the terminal, and checked.

    A source's `admit(runtime, count)` is told how many texts have been read so far, and may refuse.
    """

    flag: str | None = None
    short: str | None = None
    metavar: str | None = None
    repeats: bool = False  # a list whose option takes one value each time
    writes: bool = False  # a path that the analysis writes, so not one of its inputs
    admit: Callable[[Any, int], None] | None = None
    stores: bool = False  # it may also be a database, DB or DB:NAME, which is added to
