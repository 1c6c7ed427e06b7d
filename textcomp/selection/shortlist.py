"""The best units of a stream, in bounded memory, whatever the pieces that it came in."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from textcomp.ragged import offsets_of
from textcomp.selection.units import Units, reaching, shuffled_keys

WORST = np.iinfo(np.uint64).max
FEWEST_UNITS = 100  # so that there is a choice among long documents too
BYTES_PER_TOKEN = 50  # of a shortlist and the models of its curve
SLACK = 0.5  # times its room in new units, the limits are worked out again

Ranked = tuple[Units, np.ndarray]  # with their priorities, as orders × units


def priorities(scores: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Integers that sort as the scores do, and by `chance` where those tie."""
    bits = np.nan_to_num(scores.astype(np.float32), nan=np.inf).view(np.uint32)
    ordered = np.where(bits >> 31, ~bits, bits | np.uint32(1 << 31))
    return ordered.astype(np.uint64) << np.uint64(32) | chance >> np.uint64(32)


@dataclass
class Shortlist:
    """The first copy of each unit that is among the best `tokens` in any of several orders.

    A unit has a priority in each order, and the lowest is the best. Those above all the `limits`
    can no longer get in, so a worker that knows the limits need not send them.
    """

    tokens: float
    limits: np.ndarray = field(default_factory=lambda: np.full(1, WORST))
    check_fits: Callable[[float], None] | None = None  # refuses too many bytes
    patience: float = 1.75  # times its room is held before the units that fell out are dropped
    parts: list[Ranked] = field(default_factory=list)
    _held: int = 0  # tokens in the parts
    _settled: int = 0  # those that were in when the limits were last worked out
    _new: int = 0  # those that have come since

    def admits(self, ranks: np.ndarray) -> np.ndarray:
        """The units that may get in, given their priorities."""
        return np.flatnonzero((ranks <= self.limits[:, None]).any(axis=0))

    def put(self, units: Units, ranks: np.ndarray) -> None:
        if len(rows := self.admits(ranks)):
            self._add([(units.take(rows).compacted(), ranks[:, rows])])

    def draw(self, units: Units, seed: int) -> None:
        """Offer units in a random order, which makes the list a sample."""
        self.put(units, shuffled_keys(units.keys, seed + 1)[None])

    def absorb(self, later: "Shortlist") -> None:
        """Add a list that was made from later text."""
        self.limits = np.minimum(self.limits, later.limits)
        self._add(later.parts)

    def emptied(self) -> "Shortlist":
        return Shortlist(self.tokens, self.limits.copy(), self.check_fits)

    def contents(self) -> Ranked:
        """The units in the order of the stream. Those that fell out are dropped for good."""
        if len(self.parts) > 1 or self._held != self._settled:
            rows, ranks = self._tighten()
            edges = offsets_of(np.array([len(units) for units, _ in self.parts]))
            shares = zip(self.parts, np.split(rows, rows.searchsorted(edges[1:-1])), strict=True)
            kept = [
                units.take(own - at)
                for ((units, _), own), at in zip(shares, edges[:-1], strict=True)
            ]
            self.parts = [(Units.joined([units.compacted() for units in kept]), ranks)]
            self._held = self._settled
        return self.parts[0]

    def best_first(self) -> Units:
        units, ranks = self.contents()
        return units.take(np.argsort(ranks[0]))

    def _add(self, parts: list[Ranked]) -> None:
        tokens = sum(len(units.words.tokens) for units, _ in parts)
        self.parts, self._held, self._new = (
            self.parts + parts,
            self._held + tokens,
            self._new + tokens,
        )
        if self._held > self.patience * (room := max(self._settled, self.tokens)):
            self.contents()
        elif self._new > SLACK * room and self._held > room:
            self._tighten()
        if self.check_fits:
            self.check_fits(BYTES_PER_TOKEN * max(self._settled, min(self._held, self.tokens)))

    def _tighten(self) -> tuple[np.ndarray, np.ndarray]:
        """Lower the limits, and give the rows that stay with their priorities. No text is moved."""
        columns = ((units.keys, units.lengths, ranks) for units, ranks in self.parts)
        keys, lengths, ranks = map(np.hstack, zip(*columns, strict=True))
        rows = self.admits(ranks)
        rows = rows[np.sort(_firsts(keys[rows]))]
        for number, own in enumerate(ranks):
            best = rows[np.argsort(own[rows])]
            if (count := max(reaching(lengths[best], self.tokens), FEWEST_UNITS)) < len(best):
                self.limits[number] = min(self.limits[number], own[best[count - 1]])
        rows = rows[self.admits(ranks[:, rows])]
        self._settled, self._new = int(lengths[rows].sum()), 0
        return rows, ranks[:, rows]


def _firsts(keys: np.ndarray) -> np.ndarray:
    """The place of the first of equal keys."""
    order = np.argsort(keys)  # a stable sort takes several times as long
    return np.minimum.reduceat(order, np.r_[0, np.flatnonzero(np.diff(keys[order])) + 1])
