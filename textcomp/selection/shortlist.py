"""The best units of a stream, in bounded memory, whatever the pieces that it came in."""

from dataclasses import dataclass, field, replace

import numpy as np

from textcomp.selection.sentences import Units, compacted, reaching

WORST = np.iinfo(np.uint64).max
FEWEST_UNITS = 100  # so that there is a choice among long documents too
SLACK = 1.5  # times its room, a list is cut back


def priorities(scores: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Integers that sort as the scores do, and by `chance` where those tie."""
    bits = np.nan_to_num(scores.astype(np.float32), nan=np.inf).view(np.uint32)
    ordered = np.where(bits >> 31, ~bits, bits | np.uint32(1 << 31))
    return ordered.astype(np.uint64) << np.uint64(32) | chance >> np.uint64(32)


@dataclass
class Shortlist:
    """Keeps the first copy of each unit that is among the best `tokens` in any of several orders.

    A unit has a priority in each order, and the lowest is the best. Those above all the `limits`
    can no longer get in, so a worker that knows the limits need not send them.
    """

    tokens: float
    limits: np.ndarray
    _parts: list[tuple[Units, np.ndarray]] = field(default_factory=list)
    _held: int = 0
    _settled: int = 0

    def admits(self, ranks: np.ndarray) -> np.ndarray:
        """The units that may get in, given their priorities as orders × units."""
        return np.flatnonzero((ranks <= self.limits[:, None]).any(axis=0))

    def put(self, units: Units, ranks: np.ndarray) -> None:
        self._parts.append((units, ranks))
        self._held += len(units.words.tokens)

    def absorb(self, later: "Shortlist") -> None:
        """Add a list that was made from later text."""
        for part in later._parts:
            self.put(*part)
        if self._held > SLACK * max(self._settled, self.tokens):
            self.cut_back()

    def emptied(self) -> "Shortlist":
        return Shortlist(self.tokens, self.limits.copy())

    def __bool__(self) -> bool:
        return bool(self._parts)

    def contents(self) -> tuple[Units, np.ndarray]:
        """The units in the order of the stream, and their priorities."""
        self.cut_back()
        [(units, ranks)] = self._parts
        return replace(units, words=compacted(units.words)), ranks

    def cut_back(self) -> None:
        if self._held == self._settled:
            return
        parts, part_ranks = zip(*self._parts, strict=True)
        ranks, lengths = np.hstack(part_ranks), np.concatenate([part.lengths for part in parts])
        firsts = _firsts(np.concatenate([part.keys for part in parts]))
        for number, own in enumerate(ranks):
            best = firsts[np.argsort(own[firsts])]
            if (count := max(reaching(lengths[best], self.tokens), FEWEST_UNITS)) < len(best):
                self.limits[number] = min(self.limits[number], own[best[count - 1]])
        stays = np.zeros(len(lengths), bool)
        stays[firsts[self.admits(ranks[:, firsts])]] = True
        self._held = self._settled = int(lengths[stays].sum())
        masks = np.split(stays, np.cumsum(list(map(len, parts)))[:-1])
        kept = [part.take(np.flatnonzero(mask)) for part, mask in zip(parts, masks, strict=True)]
        self._parts = [(Units.joined(kept), ranks[:, stays])]


def _firsts(keys: np.ndarray) -> np.ndarray:
    """The place of the first of equal keys."""
    order = np.argsort(keys)  # a stable sort takes several times as long
    return np.minimum.reduceat(order, np.r_[0, np.flatnonzero(np.diff(keys[order])) + 1])


def shortlist_for(tokens: float, orders: int = 1) -> Shortlist:
    return Shortlist(tokens, np.full(orders, WORST))
