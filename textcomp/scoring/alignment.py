"""The cheapest alignment of two word networks, with sclite's choice among equals."""

from functools import partial

import numpy as np

from textcomp.errors import TextcompError
from textcomp.kernels.jit import compiled, inlined
from textcomp.ragged import offsets_of
from textcomp.scoring.networks import (
    BACK,
    EMPTY,
    FIRST_WORD,
    FLAGS,
    JOIN,
    OPTIONAL,
    OTHER,
    RARE,
    STRICT,
    SYMBOL,
    Networks,
)

TABLE_CELLS = 1_000_000  # a longer pair is cut where both sides agree
MOST_CELLS = 50_000_000
WINDOW = 64  # steps in which one place to cut is looked for
AGREEMENT = 3  # matching words on each side of a cut
FORCED = 16  # windows after which a cut is made even without agreement
TAKES_SAID, TAKES_HEARD = 1, 2
_NEVER = 1 << 62
_STRICTNESS = 8  # what an error in a STRICT reading costs, in errors

Costs = tuple[int, int, int]  # of a substitution, a gap and an optional word's gap
# Passing an empty node costs 1, so that a word wins a tie.
SCLITE_COSTS = (4 << 20, 3 << 20, 2 << 20)
# The fewest errors, and among those the fewest substitutions.
EDIT_COSTS = ((1 << 40) + (1 << 20), 1 << 40, 2 << 20)


def cheapest_path(said: Networks, heard: Networks, costs: Costs) -> np.ndarray:
    """A column for each step: the node reached on each side, and which of the two it takes.

    Each utterance begins with a step that takes neither.
    """
    jobs = np.stack([said.offsets[:-1], said.offsets[1:], heard.offsets[:-1], heard.offsets[1:]], 1)
    if len(long := np.flatnonzero(_cells(jobs) > TABLE_CELLS)):
        parts = [_parts(said, heard, row) for row in long.tolist()]
        places = (long - np.arange(len(long))).repeat([len(part) for part in parts])
        jobs = np.insert(np.delete(jobs, long, 0), places, np.concatenate(parts), 0)
    cells = _cells(jobs)
    if cells.max(initial=0) > MOST_CELLS:
        raise TextcompError("an alternation is too long to align. Cut it into shorter ones.")
    table = np.empty(cells.max(initial=0), np.int64)
    steps = np.empty((3, len(said.nodes) + len(heard.nodes) + len(jobs)), np.int32)
    networks = max(said.table, heard.table, key=len), said.nodes, heard.nodes, heard.symbols
    return steps[:, _sweep(networks, jobs, table, costs, steps, work=3 * cells.sum()) :]


def _cells(jobs: np.ndarray) -> np.ndarray:
    return (jobs[:, 1] - jobs[:, 0]) * (jobs[:, 3] - jobs[:, 2])


def _parts(said: Networks, heard: Networks, row: int) -> np.ndarray:
    """Short jobs for a long utterance, cut along a cheapest alignment of the usual readings."""
    from rapidfuzz.distance import Levenshtein

    words = said.usual.row(row), heard.usual.row(row)
    ours, theirs = said.symbols[words[0]].tolist(), heard.symbols[words[1]].tolist()
    found = Levenshtein.opcodes(ours, theirs, score_hint=len(ours) // 5)
    rows = [(tag == "equal", *bounds) for tag, *bounds in found.as_list()]
    blocks = np.array(rows, np.int64).reshape(-1, 5)
    sizes = np.maximum(blocks[:, 2] - blocks[:, 1], blocks[:, 4] - blocks[:, 3])
    own = blocks.repeat(sizes, 0)
    within = np.arange(len(own)) - offsets_of(sizes)[:-1].repeat(sizes)
    agreement = own[:, 0] * np.minimum(within, sizes.repeat(sizes) - within)
    points = []
    for side, nodes, column in zip((said, heard), words, (1, 3), strict=True):
        passed = np.minimum(own[:, column] + within, own[:, column + 1])
        passed = np.append(side.offsets[row], nodes)[passed]
        points.append(side.free[side.free.searchsorted(passed)])
        agreement *= points[-1] == passed
    windows = agreement[: len(own) // WINDOW * WINDOW].reshape(-1, WINDOW)
    numbers = np.arange(len(windows))
    is_cut = (windows.max(1) >= AGREEMENT) | (numbers % FORCED == FORCED - 1)
    cuts = (numbers * WINDOW + windows.argmax(1))[is_cut]
    tops, lefts = (
        np.r_[side.offsets[row], nodes[cuts], side.offsets[row + 1] - 1]
        for side, nodes in zip((said, heard), points, strict=True)
    )
    jobs = np.stack([tops[:-1], tops[1:] + 1, lefts[:-1], lefts[1:] + 1], 1)
    return jobs[_cells(jobs) > 1]


@inlined
def _gap(nodes: np.ndarray, node: int, costs: Costs) -> int:
    if nodes[node, SYMBOL] == EMPTY:
        return 1
    if nodes[node, FLAGS] & OPTIONAL:
        return costs[2]
    return costs[1] * _STRICTNESS if nodes[node, FLAGS] & STRICT else costs[1]


@inlined
def _step(nodes: np.ndarray, table: np.ndarray, place: tuple, costs: Costs) -> tuple[int, int, int]:
    """A cell's cost, and how many rows and columns back its cheapest predecessor is."""
    i, j, row, column, width = place
    cell = row * width + column
    word, other_word = nodes[i, SYMBOL], nodes[j, SYMBOL]
    up, left = nodes[i, BACK], nodes[j, BACK]
    if row and word == JOIN:
        if table[cell - nodes[i, OTHER] * width] < table[cell - up * width]:
            up = nodes[i, OTHER]
        return table[cell - up * width], up, 0
    if column and other_word == JOIN:
        if table[cell - nodes[j, OTHER]] < table[cell - left]:
            left = nodes[j, OTHER]
        return table[cell - left], 0, left
    deleted = table[cell - up * width] + _gap(nodes, i, costs) if row else _NEVER
    inserted = table[cell - left] + _gap(nodes, j, costs) if column else _NEVER
    paired = _NEVER
    are_words = row and column and word >= FIRST_WORD and other_word >= FIRST_WORD
    if are_words and not nodes[i, FLAGS] & nodes[j, FLAGS] & RARE:
        weight = _STRICTNESS if (nodes[i, FLAGS] | nodes[j, FLAGS]) & STRICT else 1
        paired = table[cell - up * width - left] + (costs[0] * weight if word != other_word else 0)
    cost = min(paired, deleted, inserted)
    if cost == paired:
        return cost, up, left
    return (cost, 0, left) if cost == inserted else (cost, up, 0)


@inlined
def _is_plain(nodes: np.ndarray, node: int) -> bool:
    """Whether it is an ordinary word, right after the node before it."""
    is_word = nodes[node, SYMBOL] >= FIRST_WORD and nodes[node, BACK] == 1
    return is_word and not nodes[node, FLAGS] & (OPTIONAL | RARE | STRICT)


@inlined
def _fill_plain_row(
    word: int, heard: np.ndarray, table: np.ndarray, at: tuple, costs: Costs
) -> None:
    """What `_step` gives where all words are plain, in a third of the time."""
    left, cell, width = at
    diagonal = table[cell - width]
    table[cell] = cost = diagonal + costs[1]
    for column in range(1, width):
        above = table[np.uint64(cell - width + column)]
        paired = diagonal + costs[0] * (word != heard[np.uint64(left + column)])
        cost, diagonal = min(cost + costs[1], min(above + costs[1], paired)), above
        table[np.uint64(cell + column)] = cost


@partial(compiled, allocates=False)
def _sweep(
    sides: tuple, jobs: np.ndarray, table: np.ndarray, costs: Costs, steps: np.ndarray
) -> int:
    """Fill each job's table and follow it back, writing `steps` from their end to the result."""
    (nodes, said, heard, heard_words), at = sides, steps.shape[1]
    for job in range(len(jobs) - 1, -1, -1):
        top, end, left, right = jobs[job, 0], jobs[job, 1], jobs[job, 2], jobs[job, 3]
        width, table[0] = right - left, 0
        is_chain = True
        for node in range(left + 1, right):
            is_chain &= _is_plain(nodes, heard[node])
        for row in range(end - top):
            if row and is_chain and _is_plain(nodes, said[top + row]):
                word = nodes[said[top + row], SYMBOL]
                _fill_plain_row(word, heard_words, table, (left, row * width, width), costs)
                continue
            for column in range(row == 0, width):
                place = (said[top + row], heard[left + column], row, column, width)
                table[row * width + column] = _step(nodes, table, place, costs)[0]
        i, j = end - 1, right - 1
        while i > top or j > left:
            place = (said[i], heard[j], i - top, j - left, width)
            _, rows, columns = _step(nodes, table, place, costs)
            at -= 1
            steps[0, at], steps[1, at] = i, j
            steps[2, at] = TAKES_SAID * (rows > 0) + TAKES_HEARD * (columns > 0)
            i, j = i - rows, j - columns
        at -= 1
        steps[0, at], steps[1, at], steps[2, at] = top, left, 0
    return at
