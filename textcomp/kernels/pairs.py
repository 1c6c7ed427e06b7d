"""The loops behind every fast measure: sums over features for some rows against a range of rows.

The sum over all features is own(i) + own(j) + the sum over *shared* features of
term(p, q) - term(p, 0) - term(0, q), so only shared features are visited.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from textcomp.kernels.index import Index
from textcomp.kernels.jit import Kernel, compiled, inlined
from textcomp.kernels.placement import Adjustments
from textcomp.kernels.terms import Term, evaluate, is_squared

CANCELLED = 1e-7  # a sum this far below own(i) + own(j) is recomputed term by term
ROUNDING = 1e-20  # and one this far below is zero
TIE = 1e-12  # neighbours this close rank by name
STRIP_TILE = 256  # candidates whose strips serve a whole block of rows from the cache
SCAN = 256  # candidates that are passed over together if none is near enough
TOGETHER = 4  # rows that share one pass over a strip


def _kernel(loop: Callable[..., object]) -> Kernel:
    return compiled(loop, "contract", allocates=False)


class Job(NamedTuple):
    """The term, some rows, the range of candidates, and room to work in."""

    term: Term
    rows: np.ndarray
    low: int
    high: int
    is_upper: bool  # the candidates after each row are wanted, up to the last text
    sums: np.ndarray  # one row against one tile of candidates
    cursors: np.ndarray  # for each entry of the rows: its place in its posting list,
    upcoming: np.ndarray  # the row there,
    given: np.ndarray  # and its own value
    spread: np.ndarray  # zeros, one for each shared feature


@inlined
def _shared(term: Term, p: float, q: float, p_alone: float, q_alone: float) -> float:
    """What a feature that both texts have adds to own(i) + own(j)."""
    return -2 * p * q if is_squared(term) else evaluate(term, p, q) - p_alone - q_alone


@_kernel
def fill_matrix(index: Index, adjustments: Adjustments, job: Job, out: np.ndarray) -> int:
    """Complete `out[r, j - low]`, which holds what the strips add. Count cancelled sums."""
    sums, width, cancelled = job.sums, job.high - job.low, 0
    for r in range(len(job.rows)):
        row = job.rows[r]
        _start_sums(index, adjustments, row, job.low, width, sums)
        _open_lists(index, job, row, 0)
        _add_lists(index, job, row, 0, job.low, width)
        for j in range(width):
            sums[j] += out[r, j]
        _adjust(index, adjustments, row, job.low, width, sums)
        first = row - job.low + 1 if job.is_upper else 0
        for step in range(width - first):
            at = np.uint64(first + step)
            out[r, at] = sums[at]
            cancelled += _has_cancelled(index, adjustments, row, job.low + first + step, sums[at])
    return cancelled


@_kernel
def check_matrix(index: Index, adjustments: Adjustments, job: Job, out: np.ndarray) -> None:
    """Mend those sums, and each text's own. Few jobs need it, so it is compiled apart."""
    for r in range(len(job.rows)):
        row = job.rows[r]
        for j in range(row - job.low + 1 if job.is_upper else 0, job.high - job.low):
            out[r, j] = _checked(index, adjustments, job, row, job.low + j, out[r, j])


@_kernel
def find_nearest(
    index: Index,
    adjustments: Adjustments,
    job: Job,
    out: np.ndarray,
    found: np.ndarray,
) -> None:
    """Keep each row's least sums, in order, and the rows that have them."""
    sums = job.sums
    for first in range(job.low, job.high, len(sums)):
        width, offset = min(len(sums), job.high - first), 0
        for r in range(len(job.rows)):
            row = job.rows[r]
            if first == job.low:
                _open_lists(index, job, row, offset)
            _start_sums(index, adjustments, row, first, width, sums)
            _add_strips(index, job, row, offset, first, width)
            _add_lists(index, job, row, offset, first, width)
            _adjust(index, adjustments, row, first, width, sums)
            offset += index.row_starts[row + 1] - index.row_starts[row]
            tie = TIE * (1.0 if adjustments.is_relative else index.own[row])
            for start in range(0, width, SCAN):
                bar, hits = out[r, -1] - tie, 0
                for j in range(min(SCAN, width - start)):
                    hits += sums[np.uint64(start + j)] < bar
                for j in range(start, min(start + SCAN, width) if hits else start):
                    if sums[np.uint64(j)] < out[r, -1] - tie and first + j != row:
                        gap = _checked(index, adjustments, job, row, first + j, sums[j])
                        _rank(out, found, r, gap, first + j, tie)


@inlined
def _start_sums(
    index: Index, adjustments: Adjustments, row: int, first: int, width: int, sums: np.ndarray
) -> None:
    mine = index.own[row]
    for j in range(width):
        sums[j] = mine + index.own[np.uint64(first + j)]
    for k in range(len(adjustments.scale)):
        scale, projection = adjustments.scale[k, row], adjustments.projection[k, row]
        for j in range(width):
            at = np.uint64(first + j)
            sums[j] += projection * adjustments.scale[k, at] + scale * adjustments.projection[k, at]


@inlined
def _open_lists(index: Index, job: Job, row: int, offset: int) -> None:
    """Find where a row's posting lists start. In a loop of their own, the cache misses overlap."""
    start = index.row_starts[row]
    for entry in range(index.row_starts[row + 1] - start):
        feature, place = index.features[start + entry], index.places[start + entry] + np.int64(0)
        job.given[offset + entry] = index.values[place]
        k, end = place + 1, index.list_starts[feature + 1]
        if not job.is_upper:
            k, above = index.list_starts[feature], end
            while feature >= index.strips and k < above and index.list_rows[k] < job.low:
                middle = (k + above) // 2
                k, above = (middle + 1, above) if index.list_rows[middle] < job.low else (k, middle)
        job.cursors[offset + entry] = k
        is_open = feature >= index.strips and k < end
        job.upcoming[offset + entry] = index.list_rows[k] if is_open else job.high


@inlined
def _add_lists(index: Index, job: Job, row: int, offset: int, first: int, width: int) -> None:
    start = index.row_starts[row]
    for entry in range(index.row_starts[row + 1] - start):
        mine = np.uint64(offset + entry)
        other = job.upcoming[mine]
        if other < first + width:
            k, end = job.cursors[mine], index.list_starts[index.features[start + entry] + 1]
            p, p_alone = job.given[mine], index.alone[np.uint64(index.places[start + entry])]
            if job.is_upper:  # the whole rest of the list is wanted, so nothing is checked
                for n in range(np.uint64(k), np.uint64(end)):
                    part = _shared(job.term, p, index.values[n], p_alone, index.alone[n])
                    job.sums[np.uint32(index.list_rows[n] - first)] += part
                continue
            while other < first + width:
                at = np.uint64(k)
                part = _shared(job.term, p, index.values[at], p_alone, index.alone[at])
                job.sums[np.uint64(other - first)] += part
                k += 1
                if k == end:
                    other = job.high
                    break
                other = index.list_rows[np.uint64(k)]
            job.cursors[mine], job.upcoming[mine] = k, other


@inlined
def _add_strips(index: Index, job: Job, row: int, offset: int, first: int, width: int) -> None:
    start = index.row_starts[row]
    for entry in range(index.row_starts[row + 1] - start):
        feature = index.features[start + entry]
        if feature < index.strips:
            p, p_alone = job.given[offset + entry], index.alone[index.places[start + entry]]
            strip = index.list_starts[feature] + first
            for j in range(width):
                at = np.uint64(strip + j)
                job.sums[j] += _shared(job.term, p, index.values[at], p_alone, index.alone[at])


@_kernel
def add_strips_by_block(index: Index, job: Job, users: np.ndarray, out: np.ndarray) -> None:
    """What BLAS does for products. A row of `users` is a strip and four rows of `out` that have it.

    The four share each load, and whatever part of the term depends on q alone.
    """
    values, alone = index.values, index.alone
    for first in range(0, job.high - job.low, STRIP_TILE):
        width = min(STRIP_TILE, job.high - job.low - first)
        for group in range(len(users)):
            strip = index.list_starts[users[group, 0]]
            a, b, c, d = users[group, 1], users[group, 2], users[group, 3], users[group, 4]
            pa, pa_alone = _value_in_strip(index, job, strip, a)
            pb, pb_alone = _value_in_strip(index, job, strip, b)
            pc, pc_alone = _value_in_strip(index, job, strip, c)
            pd, pd_alone = _value_in_strip(index, job, strip, d)
            for j in range(width):
                at, to = np.uint64(strip + job.low + first + j), np.uint64(first + j)
                q, q_alone = values[at], alone[at]
                out[a, to] += _shared(job.term, pa, q, pa_alone, q_alone)
                out[b, to] += _shared(job.term, pb, q, pb_alone, q_alone)
                out[c, to] += _shared(job.term, pc, q, pc_alone, q_alone)
                out[d, to] += _shared(job.term, pd, q, pd_alone, q_alone)


@inlined
def _value_in_strip(index: Index, job: Job, strip: int, r: int) -> tuple[float, float]:
    """Spare rows of `out`, which fill a group up, borrow the last row's value."""
    at = strip + job.rows[min(r, len(job.rows) - 1)]
    return index.values[at], index.alone[at]


@inlined
def _adjust(
    index: Index, adjustments: Adjustments, row: int, first: int, width: int, sums: np.ndarray
) -> None:
    mine, factor = index.own[row], adjustments.factor[row]
    for j in range(width if adjustments.is_relative else 0):
        both = mine + index.own[np.uint64(first + j)]
        sums[j] = sums[j] / both if both > 0 else np.nan
    for j in range(width if adjustments.has_factors else 0):
        sums[j] *= factor * adjustments.factor[np.uint64(first + j)]


@inlined
def _has_cancelled(
    index: Index, adjustments: Adjustments, row: int, other: int, gap: float
) -> bool:
    factor = adjustments.factor[np.uint64(row)] * adjustments.factor[np.uint64(other)]
    both = index.own[np.uint64(row)] + index.own[np.uint64(other)]
    return adjustments.can_recompute & (gap < CANCELLED * both * factor)


@inlined
def _checked(
    index: Index, adjustments: Adjustments, job: Job, row: int, other: int, gap: float
) -> float:
    """A sum as it is or, if most of its digits have cancelled, computed again term by term."""
    factor = adjustments.factor[np.uint64(row)] * adjustments.factor[np.uint64(other)]
    both = index.own[np.uint64(row)] + index.own[np.uint64(other)]
    if other == row:
        return 0 * both
    if not _has_cancelled(index, adjustments, row, other, gap):
        return gap
    gap = index.private[row] + index.private[other]
    scale, projection = adjustments.scale, adjustments.projection
    for k in range(len(scale)):
        gap += (scale[k, row] - scale[k, other]) * (projection[k, other] - projection[k, row])
    for entry in range(index.row_starts[other], index.row_starts[other + 1]):
        job.spread[index.features[entry]] = index.values[index.places[entry]]
    for side in (row, other):
        for entry in range(index.row_starts[side], index.row_starts[side + 1]):
            p = index.values[index.places[entry]] if side == row else 0.0
            q, job.spread[index.features[entry]] = job.spread[index.features[entry]], 0.0
            gap += 0.0 if p == q else evaluate(job.term, p, q)
    return gap * factor if gap > ROUNDING * both else 0.0


@inlined
def _rank(gaps: np.ndarray, found: np.ndarray, r: int, gap: float, other: int, tie: float) -> None:
    """Put a candidate into a row's sorted list of neighbours, if it belongs there."""
    place = gaps.shape[1]
    while place > 0 and gap < gaps[r, place - 1] - tie:
        place -= 1
        if place + 1 < gaps.shape[1]:
            gaps[r, place + 1], found[r, place + 1] = gaps[r, place], found[r, place]
        gaps[r, place], found[r, place] = gap, other
