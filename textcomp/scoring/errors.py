"""One system's alignment with the reference, and the errors along it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textcomp.kernels.rows import spans_end_to_end
from textcomp.ragged import Texts, offsets_of
from textcomp.scoring.alignment import TAKES_HEARD, TAKES_SAID, Costs, cheapest_path
from textcomp.scoring.networks import EMPTY, FIRST_WORD, FLAGS, OPTIONAL, START, WEIGHT, Networks
from textcomp.text.characters import UNSPACED_SCRIPTS

NOTHING, HIT, SUBSTITUTION, DELETION, INSERTION = range(5)  # what a step is
KINDS = {"substitutions": SUBSTITUTION, "deletions": DELETION, "insertions": INSERTION}
PART = 2_000  # steps; the characters of a longer stretch are aligned in parts
AGREEMENT = 6  # matching words on each side of a cut between such parts
_NEEDLESS_SPACE = re.compile(
    f" (?:(?={UNSPACED_SCRIPTS.pattern})|(?<={UNSPACED_SCRIPTS.pattern} ))"
)


@dataclass(frozen=True)
class Alignment:
    """The steps of a cheapest path through `said` and `heard`.

    Each step has its kind, the node reached on each side and the symbol that it takes there, or
    EMPTY. `weights` add up to the number of reference words. A stretch of steps is given by the
    node of `said` at which it starts.
    """

    said: Networks
    heard: Networks
    spellings: np.ndarray
    kinds: np.ndarray
    nodes: list[np.ndarray]
    symbols: list[np.ndarray]
    weights: np.ndarray
    by_character: bool  # characters of unspaced scripts are written without spaces

    def bounds(self, starts: np.ndarray) -> np.ndarray:
        """The first step of each stretch, then the end of the last."""
        return np.append(self.nodes[0].searchsorted(starts.astype(np.int32)), len(self.kinds))

    def sums(self, values: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """The sum of the steps' values in each stretch."""
        bounds = self.bounds(starts)
        sums = np.add.reduceat(np.append(values, False), bounds, dtype=np.int32)[:-1]
        return np.where(np.diff(bounds), sums, 0).astype(np.int64)

    @cached_property
    def is_wrong(self) -> np.ndarray:
        return self.kinds > HIT

    def counts(self, starts: np.ndarray) -> dict[str, np.ndarray]:
        """The words, substitutions, deletions and insertions in each stretch."""
        wrong = np.flatnonzero(self.is_wrong)
        stretches, kinds = self.bounds(starts).searchsorted(wrong, "right") - 1, self.kinds[wrong]
        return {"words": self.sums(self.weights, starts)} | {
            name: np.bincount(stretches[kinds == kind], minlength=len(starts))
            for name, kind in KINDS.items()
        }

    def texts(self, bounds: np.ndarray) -> tuple[list[str], list[str]]:
        """What was said and what was heard from each of these steps on, as they were scored."""
        # Each word has a space before it, which the first of a stretch loses.
        spaced = Texts.of(["\n", "", "", *(f" {word}" for word in self.spellings[FIRST_WORD:])])

        def lines(symbols: np.ndarray) -> list[str]:
            rows, edges = np.insert(symbols, bounds, START), spaced.offsets.astype(np.int32)
            text = str(spans_end_to_end(spaced.values, edges[rows], edges[1:][rows]).data, "utf-8")
            return list(map(str.lstrip, self.closed_up(text).split("\n")[1:]))

        return lines(self.symbols[0]), lines(self.symbols[1])

    def closed_up(self, text: str) -> str:
        return _NEEDLESS_SPACE.sub("", text) if self.by_character else text

    def character_counts(self, starts: np.ndarray) -> dict[str, np.ndarray]:
        """The characters of each stretch, and the fewest edits of them."""
        from rapidfuzz.distance import Levenshtein

        bounds = self.bounds(starts)
        firsts = bounds[:-1] if np.diff(bounds).max() < 2 * PART else self._with_cuts(bounds)
        parts = self.texts(firsts)
        edits = np.fromiter(map(Levenshtein.distance, *parts), np.int64, len(firsts))
        said = parts[0] if len(firsts) == len(starts) else self.texts(bounds[:-1])[0]
        return {
            "characters": np.fromiter(map(len, said), np.int64, len(said)),
            "character_errors": np.diff(offsets_of(edits)[firsts.searchsorted(bounds)]),
        }

    def _with_cuts(self, bounds: np.ndarray) -> np.ndarray:
        """The first steps of stretches, and the middle of the longest agreement in each part."""
        steps = np.flatnonzero(self.kinds != NOTHING)
        is_break = self.kinds[steps] != HIT
        is_break[steps.searchsorted(bounds).clip(max=len(steps) - 1)] = True
        breaks = np.flatnonzero(is_break)
        lengths = np.diff(breaks)
        longest_first = np.argsort(-lengths)[: np.count_nonzero(lengths > 2 * AGREEMENT)]
        middles = steps[(breaks[:-1] + lengths // 2)[longest_first]]
        cuts = middles[np.unique(middles // PART, return_index=True)[1]]
        return np.sort(np.append(bounds[:-1], cuts))


def align(
    said: Networks, heard: Networks, costs: Costs, spellings: np.ndarray, by_character: bool = False
) -> Alignment:
    """Align each utterance of `heard` with the same row of `said`."""
    ours, theirs, moves = cheapest_path(said, heard, costs)
    moves, symbols = moves.astype(np.int8), []
    for side, own, move in ((said, ours, TAKES_SAID), (heard, theirs, TAKES_HEARD)):
        symbols.append(taken := side.symbols[own])
        taken[(moves & move == 0) | (taken < FIRST_WORD)] = EMPTY
        alone = np.flatnonzero(moves == move)
        taken[alone[side.table[side.nodes[own[alone]], FLAGS] & OPTIONAL != 0]] = EMPTY
    is_said, is_heard = symbols[0] != EMPTY, symbols[1] != EMPTY
    by_sides = np.array([NOTHING, DELETION, INSERTION, SUBSTITUTION], np.int8)
    kinds = by_sides[is_said.view(np.int8) + 2 * is_heard.view(np.int8)]
    kinds[is_said & (symbols[0] == symbols[1])] = HIT
    weights = said.table[:, WEIGHT].copy()[said.nodes[ours]]
    weights *= moves & TAKES_SAID
    return Alignment(said, heard, spellings, kinds, [ours, theirs], symbols, weights, by_character)
