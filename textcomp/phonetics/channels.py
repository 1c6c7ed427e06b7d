"""A recogniser as a noisy channel from spoken phones to heard ones, and sources of channels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar, Self

import numpy as np

from textcomp.errors import TextcompError

Step = tuple[str, str]  # a spoken symbol and what was heard for it


@dataclass(frozen=True, eq=False)
class Channel:
    """How often each `spoken` symbol (a row) gives each `heard` one (a column).

    `counts` may be counts or probabilities; the row totals are the priors. The column `GAP` holds
    deletions and the row `GAP` insertions, with "nothing more was inserted" where they cross.
    `joins` counts merges and splits, as pairs of adjacent steps that `counts` already includes.
    `of_words` says that it comes from recognised words, which hide most errors in phones.
    """

    GAP: ClassVar[str] = "<eps>"

    name: str
    spoken: Sequence[str]
    heard: Sequence[str]
    counts: np.ndarray
    joins: Mapping[tuple[Step, Step], float] = field(default_factory=dict)
    of_words: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "counts", np.asarray(self.counts, float))
        if self.counts.shape != (len(self.spoken), len(self.heard)) or not self.phones:
            raise TextcompError(
                f"channel '{self.name}' needs a row for each spoken phone, at least one, "
                "and a column for each heard one."
            )
        for symbol, row in zip(self.spoken, self.counts, strict=True):
            if not (row >= 0).all() or not 0 < row.sum() < np.inf:
                raise TextcompError(
                    f"in channel '{self.name}', the row of '{symbol}' is all zeros or has a "
                    "negative or undefined count. Correct or remove it."
                )

    @classmethod
    def from_counts(
        cls,
        name: str,
        counts: Mapping[Step, float],
        joins: Mapping[tuple[Step, Step], float] | None = None,
    ) -> Self:
        """A channel from `{(spoken, heard): count}`."""
        spoken, heard = (
            sorted({step[side] for step in counts}, key=lambda symbol: (symbol == cls.GAP, symbol))
            for side in (0, 1)
        )
        matrix = np.array([[counts.get((a, b), 0) for b in heard] for a in spoken])
        return cls(name, spoken, heard, matrix, joins or {})

    @property
    def phones(self) -> list[str]:
        """The spoken symbols, without the gap."""
        return [symbol for symbol in self.spoken if symbol != self.GAP]

    @property
    def probabilities(self) -> np.ndarray:
        """P(heard | spoken)."""
        return self.counts / self.counts.sum(axis=1, keepdims=True)

    @property
    def is_fitted(self) -> bool:
        """Whether these are counts from aligned transcripts, which count the ends of insertion."""
        has_gaps = self.GAP in self.spoken and self.GAP in self.heard
        return has_gaps and self.square([])[0, 0] > 1

    def square(self, symbols: Sequence[str]) -> np.ndarray:
        """The counts among these symbols and the gap, which is last. Absent ones have zeros."""
        rows, columns = (
            [side.index(symbol) if symbol in side else -1 for symbol in (*symbols, self.GAP)]
            for side in (self.spoken, self.heard)
        )
        return np.pad(self.counts, (0, 1))[np.ix_(rows, columns)]

    def cells(self) -> dict[Step, float]:
        """The counts that are not zero."""
        return {
            (self.spoken[row], self.heard[column]): float(self.counts[row, column])
            for row, column in np.argwhere(self.counts)
        }


@dataclass(frozen=True)
class ChannelSource:
    """Makes the channel that `--channel NAME` or `--channel NAME:ARGUMENT` asks for.

    `build` gets the argument ("" if there is none) and the phones that the words at hand use.
    """

    name: str
    summary: str
    _: KW_ONLY
    build: Callable[[str, Sequence[str]], Channel]
