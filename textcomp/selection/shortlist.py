"""The best units of a stream, in bounded memory, whatever the pieces that it came in."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from textcomp.selection.units import Units, reaching

WORST = np.iinfo(np.uint64).max
FEWEST_UNITS = 100  # so that there is a choice among long documents too
BYTES_PER_TOKEN = 50  # of a shortlist and the models of its curve
SLACK = 1.5  # times its room in new units, the limits are worked out again


def priorities(scores: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Integers that sort as the scores do, and by `chance` where those tie."""
    bits = np.nan_to_num(scores.astype(np.float32), nan=np.inf).view(np.uint32)
    ordered = np.where(bits >> 31, ~bits, bits | np.uint32(1 << 31))
    return ordered.astype(np.uint64) << np.uint64(32) | chance >> np.uint64(32)


class Standing(NamedTuple):
    """Units that may still be in, by their rows among all those held."""

    rows: np.ndarray
    keys: np.ndarray
    lengths: np.ndarray
    ranks: np.ndarray


@dataclass
class Shortlist:
    """Keeps the first copy of each unit that is among the best `tokens` in any of several orders.

    A unit has a priority in each order, and the lowest is the best. Those above all the `limits`
    can no longer get in, so a worker that knows the limits need not send them.
    """

    tokens: float
    limits: np.ndarray
    patience: float = 1.75  # times its room is held before the units that fell out are dropped
    check_fits: Callable[[float], None] | None = None  # refuses too many bytes
    _parts: list[tuple[Units, np.ndarray]] = field(default_factory=list)
    _standing: list[Standing] = field(default_factory=list)
    _rows: int = 0  # units in the parts
    _held: int = 0  # their tokens
    _in_doubt: int = 0  # the tokens of those that may still be in
    _settled: int = 0  # that were in when the limits were last worked out

    def admits(self, ranks: np.ndarray) -> np.ndarray:
        """The units that may get in, given their priorities as orders × units."""
        return np.flatnonzero((ranks <= self.limits[:, None]).any(axis=0))

    def put(self, units: Units, ranks: np.ndarray) -> None:
        self._keep(units.compacted(), ranks)

    def _keep(self, units: Units, ranks: np.ndarray) -> None:
        self._parts.append((units, ranks))
        rows = np.arange(self._rows, self._rows + len(units))
        self._standing.append(Standing(rows, units.keys, units.lengths, ranks))
        self._rows += len(units)
        self._held += len(units.words.tokens)
        self._in_doubt += len(units.words.tokens)

    def absorb(self, later: "Shortlist") -> None:
        """Add a list that was made from later text."""
        self.limits = np.minimum(self.limits, later.limits)
        for part in later._parts:
            self._keep(*part)
        if self._held > self.patience * (room := max(self._settled, self.tokens)):
            self.cut_back()
        elif self._in_doubt > SLACK * room:
            self._tighten()
        if self.check_fits:
            self.check_fits(BYTES_PER_TOKEN * max(self._settled, min(self._in_doubt, self.tokens)))

    def emptied(self) -> "Shortlist":
        return Shortlist(self.tokens, self.limits.copy(), check_fits=self.check_fits)

    def __bool__(self) -> bool:
        return bool(self._parts)

    def contents(self) -> tuple[Units, np.ndarray]:
        """The units in the order of the stream, and their priorities."""
        if len(self._parts) > 1 or self._held != self._settled:
            self.cut_back()
        [(units, ranks)] = self._parts
        return units, ranks

    def cut_back(self) -> None:
        """Drop the units that fell out, and join the others."""
        stays, standing = np.zeros(self._rows, bool), self._tighten()
        stays[standing.rows] = True
        masks = np.split(stays, np.cumsum([len(units) for units, _ in self._parts])[:-1])
        pairs = zip(self._parts, masks, strict=True)
        kept = Units.joined(
            [units.take(np.flatnonzero(mask)).compacted() for (units, _), mask in pairs]
        )
        self._parts, self._standing, self._rows, self._held, self._in_doubt = [], [], 0, 0, 0
        self._keep(kept, standing.ranks)

    def _tighten(self) -> Standing:
        """Lower the limits. This looks only at keys, and so is much quicker than dropping."""
        rows, keys, lengths, ranks = map(np.hstack, zip(*self._standing, strict=True))
        firsts = np.sort(_firsts(keys))
        for number, own in enumerate(ranks):
            best = firsts[np.argsort(own[firsts])]
            if (count := max(reaching(lengths[best], self.tokens), FEWEST_UNITS)) < len(best):
                self.limits[number] = min(self.limits[number], own[best[count - 1]])
        stay = firsts[self.admits(ranks[:, firsts])]
        self._standing = [Standing(rows[stay], keys[stay], lengths[stay], ranks[:, stay])]
        self._in_doubt = self._settled = int(lengths[stay].sum())
        return self._standing[0]


def _firsts(keys: np.ndarray) -> np.ndarray:
    """The place of the first of equal keys."""
    order = np.argsort(keys)  # a stable sort takes several times as long
    return np.minimum.reduceat(order, np.r_[0, np.flatnonzero(np.diff(keys[order])) + 1])


def shortlist_for(tokens: float, orders: int = 1) -> Shortlist:
    return Shortlist(tokens, np.full(orders, WORST))
