"""Where the errors are: long runs of them, the worst passages, and what terms were heard as."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from textcomp.ragged import offsets_of
from textcomp.scoring.errors import DELETION, HIT, INSERTION, NOTHING, SUBSTITUTION, Alignment
from textcomp.scoring.networks import EMPTY, Networks

SHORTEST_RUN = 8  # words
STRAY = 2  # words in a row that may match by chance within a run
PASSAGE = 20  # words, in the aligned view of a long utterance


def runs(alignment: Alignment, kind: int) -> np.ndarray:
    """The first step, the end and the size of each long run of insertions or deletions."""
    steps = np.flatnonzero(alignment.kinds == kind)
    silent = np.flatnonzero(alignment.kinds == NOTHING)
    between = np.diff(steps - silent.searchsorted(steps)) - 1
    utterances = alignment.said.utterance_of(alignment.nodes[0][steps])
    breaks = np.flatnonzero((between > STRAY) | (np.diff(utterances) > 0)) + 1
    firsts, ends = np.append(0, breaks), np.append(breaks, len(steps))
    firsts, ends = firsts[is_long := ends - firsts >= SHORTEST_RUN], ends[is_long]
    strays = offsets_of(between)
    is_dense = 2 * (strays[ends - 1] - strays[firsts]) <= ends - firsts
    return np.stack([steps[firsts], steps[ends - 1] + 1, ends - firsts], 1)[is_dense]


def confusions(alignment: Alignment) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each kind of error outside the long runs: the symbols spoken and heard, and its count."""
    is_listed = alignment.is_wrong.copy()
    for kind in (DELETION, INSERTION):
        for first, end, _ in runs(alignment, kind).tolist():
            is_listed[first:end] &= alignment.kinds[first:end] != kind
    size = np.int64(len(alignment.spellings))
    said, heard = (symbols[is_listed] for symbols in alignment.symbols)
    keys, counts = np.unique(said * size + heard, return_counts=True)
    return *np.divmod(keys, size), counts


def passage_starts(said: Networks) -> np.ndarray:
    """The first node of each utterance, and of every 20 words of one that is long."""
    if np.diff(said.offsets).max() <= 3 * PASSAGE:
        return said.offsets[:-1]
    words = said.usual
    within = np.arange(len(words.values)) - words.offsets[:-1].repeat(words.lengths)
    left = words.lengths.repeat(words.lengths) - within
    is_long = (words.lengths > 3 * PASSAGE).repeat(words.lengths)
    cuts = words.values[is_long & (within % PASSAGE == 0) & (within > 0) & (2 * left > PASSAGE)]
    return np.union1d(said.offsets[:-1], said.free[said.free.searchsorted(cuts) - 1] + 1)


def marked(alignment: Alignment, first: int, end: int) -> str:
    """Some steps as text, with each error as `[said → heard]`. A long run is cut short."""
    kinds = alignment.kinds[first:end].tolist()
    said, heard = (alignment.spellings[own[first:end]].tolist() for own in alignment.symbols)
    steps = (step for step in zip(kinds, said, heard, strict=True) if step[0] != NOTHING)
    parts = []
    for is_right, run in groupby(steps, lambda step: step[0] == HIT):
        _, ours, theirs = zip(*run, strict=True)
        if is_right:
            parts.append(" ".join(ours))
        else:
            parts.append(f"[{f'{shortened(ours)} → {shortened(theirs)}'.strip()}]")
    return alignment.closed_up(" ".join(parts))


def shortened(words: Sequence[str], most: int = 3 * PASSAGE) -> str:
    listed = list(filter(None, words))
    return " ".join(listed if len(listed) <= most else [*listed[:PASSAGE], "…"])


def occurrences(said: Networks, terms: Networks) -> Iterator[tuple[int, int, int]]:
    """Each term in the reference's usual reading: its row, and its first and last node there."""
    words, by_first = said.usual.values, defaultdict(list)
    for row in np.flatnonzero(terms.usual.lengths).tolist():
        own = terms.symbols[terms.usual.row(row)].tolist()
        by_first[own[0]].append((row, own))
    symbols, free = said.symbols[words], said.free
    listed, utterances = symbols.tolist(), said.utterance_of(words)
    for at in np.flatnonzero(np.isin(symbols, list(by_first))).tolist():
        for row, own in by_first[listed[at]]:
            last = at + len(own) - 1
            if listed[at : last + 1] == own and utterances[at] == utterances[last]:
                before, after = free.searchsorted(words[[at, last]]).tolist()
                yield row, int(free[before - 1]) + 1, int(free[after])


def misheard(
    alignment: Alignment, found: Sequence[tuple[int, int, int]]
) -> dict[int, Counter[str]]:
    """For the row of each term, what its wrong occurrences were heard as."""
    heard_as: dict[int, Counter[str]] = defaultdict(Counter)
    rows, *nodes = np.array(found, np.int32).reshape(-1, 3).T
    kinds, words = alignment.kinds, np.flatnonzero(alignment.symbols[0] != EMPTY)
    low, high = (alignment.nodes[0][words].searchsorted(nodes[n] + n) for n in (0, 1))
    rows, low, high = rows[low < high], low[low < high], high[low < high]
    spans = np.c_[rows, words[low], words[high - 1] + 1]
    errors = offsets_of(alignment.is_wrong)[spans[:, 1:]]
    for row, first, end in spans[errors[:, 0] < errors[:, 1]].tolist():
        # Words inserted next to a substitution are usually the rest of what was heard.
        earliest = first - STRAY * (kinds[first] == SUBSTITUTION)
        while first > earliest and kinds[first - 1] == INSERTION:
            first -= 1
        heard = alignment.spellings[alignment.symbols[1][first:end]]
        heard_as[row][alignment.closed_up(" ".join(filter(None, heard)))] += 1
    return heard_as
