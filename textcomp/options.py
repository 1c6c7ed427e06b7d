"""How a parameter is spelt in the terminal."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    """In `Annotated[...]`: how an analysis's parameter is spelt in the terminal."""

    flag: str | None = None
    short: str | None = None
    metavar: str | None = None
    repeats: bool = False  # a list whose option takes one value each time
    writes: bool = False  # a path that the analysis writes, so not one of its inputs
    stores: bool = False  # it may also be a database, DB or DB:NAME, which is added to
