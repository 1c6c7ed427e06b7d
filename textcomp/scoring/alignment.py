"""The cheapest alignment of two word networks, with sclite's choice among equals."""

from itertools import pairwise
from math import isqrt
from typing import NamedTuple

import numpy as np

from textcomp.kernels.jit import compiled, inlined
from textcomp.scoring.networks import EMPTY, FIRST_WORD, JOIN, START, Networks

UNUSED, UNPAIRED = -2, -1  # a node on a branch not taken; one that is deleted or inserted
TABLE_CELLS = 2_000_000  # a longer pair is aligned in blocks of rows
_NEVER = 1 << 62


class Costs(NamedTuple):
    substitution: int
    gap: int
    optional_gap: int


# Passing an empty node costs 1, so that a word wins a tie.
SCLITE_COSTS = Costs(4 << 20, 3 << 20, 2 << 20)
# The fewest errors, and among those the fewest substitutions.
EDIT_COSTS = Costs((1 << 40) + (1 << 20), 1 << 40, 2 << 20)

Side = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def align(said: Networks, heard: Networks, costs: Costs) -> tuple[np.ndarray, np.ndarray]:
    """For the nodes of each side, the node that each is paired with, or UNPAIRED or UNUSED."""
    sides = _side(said, costs), _side(heard, costs)
    jobs = np.stack([said.offsets[:-1], said.offsets[1:], heard.offsets[:-1], heard.offsets[1:]], 1)
    cells = np.diff(said.offsets) * np.diff(heard.offsets)
    is_short = cells <= TABLE_CELLS
    table = np.empty(cells[is_short].max(initial=0), np.int64)
    _sweep(*sides, jobs[is_short], table, costs.substitution, True, work=3 * cells[is_short].sum())
    for job in jobs[~is_short].tolist():
        _align_long(sides, job, costs)
    return sides[0][-1], sides[1][-1]


def _side(networks: Networks, costs: Costs) -> Side:
    gaps = np.where(networks.is_optional, costs.optional_gap, costs.gap)
    gaps[networks.symbols == EMPTY] = 1
    partners = np.full(len(gaps), UNUSED, np.int32)
    return networks.symbols, networks.back, networks.other, gaps, partners


def _align_long(sides: tuple[Side, Side], job: list[int], costs: Costs) -> None:
    """Keep only the first row of each block, and fill the blocks again on the way back."""
    first, end, left, right = job
    nodes = np.arange(first, end)
    earliest = nodes - np.maximum(sides[0][1][first:end], sides[0][2][first:end])
    reach = np.minimum.accumulate(earliest[:0:-1])[::-1]
    free = nodes[:-1][reach >= nodes[:-1]]  # no alternation spans these
    blocks = list(pairwise([*free[:: isqrt(end - first)].tolist(), end - 1])) or [(first, first)]
    table = np.empty(max(b - a + 1 for a, b in blocks) * (right - left), np.int64)

    def sweep(top: int, bottom: int, seed: np.ndarray, right: int, traces: bool) -> int:
        table[: right - left] = seed[: right - left]
        block = np.array([[top, bottom + 1, left, right]])
        return _sweep(*sides, block, table, costs.substitution, traces, work=len(table))

    width = right - left
    seeds = [np.zeros(width, np.int64)]
    for top, bottom in blocks[:-1]:
        sweep(top, bottom, seeds[-1], right, False)
        seeds.append(table[(bottom - top) * width :][:width].copy())
    for top, bottom in reversed(blocks):
        right = sweep(top, bottom, seeds.pop(), right, True) + 1


@inlined
def _step(
    said: Side, heard: Side, table: np.ndarray, place: tuple[int, int, int, int], substitution: int
) -> tuple[int, int, int]:
    """A cell's cost, and how many rows and columns back its cheapest predecessor is."""
    i, j, cell, width = place
    word, other_word = said[0][i], heard[0][j]
    up, left = said[1][i], heard[1][j]
    if word == JOIN:
        if table[cell - said[2][i] * width] < table[cell - up * width]:
            up = said[2][i]
        return table[cell - up * width], up, 0
    if other_word == JOIN:
        if table[cell - heard[2][j]] < table[cell - left]:
            left = heard[2][j]
        return table[cell - left], 0, left
    deleted = _NEVER if word == START else table[cell - up * width] + said[3][i]
    inserted = _NEVER if other_word == START else table[cell - left] + heard[3][j]
    paired = _NEVER
    if word >= FIRST_WORD and other_word >= FIRST_WORD:
        paired = table[cell - up * width - left] + (word != other_word) * substitution
    cost = min(paired, deleted, inserted)
    if cost == paired:
        return cost, up, left
    return (cost, 0, left) if cost == inserted else (cost, up, 0)


def _fill_and_trace(
    said: Side, heard: Side, jobs: np.ndarray, table: np.ndarray, substitution: int, traces: bool
) -> int:
    """Fill each job's table, and follow it back. Return the node of `heard` that was reached.

    The first row of a job that does not begin at START is in the table already.
    """
    j = 0
    for job in range(len(jobs)):
        top, end, left, right = jobs[job, 0], jobs[job, 1], jobs[job, 2], jobs[job, 3]
        width, is_first = right - left, said[0][top] == START
        if is_first:
            table[0] = 0
        for i in range(top + (not is_first), end):
            for j in range(left + (i == top), right):
                cell = (i - top) * width + j - left
                table[cell] = _step(said, heard, table, (i, j, cell, width), substitution)[0]
        i, j = end - 1, right - 1
        while traces and (i > top or (is_first and j > left)):
            cell = (i - top) * width + j - left
            _, rows, columns = _step(said, heard, table, (i, j, cell, width), substitution)
            if rows:
                said[4][i] = j if columns else UNPAIRED
            if columns:
                heard[4][j] = i if rows else UNPAIRED
            i, j = i - rows, j - columns
    return j


_sweep = compiled(_fill_and_trace, allocates=False)
