"""The two compiled loops behind large vocabularies. Each has a SIMD lane for each spoken form."""

import numpy as np

from textcomp.kernels.jit import compiled, inlined

LANES = 128  # spoken forms that are scored at once
FLOOR = 60.0  # compiled log likelihoods stay within ± this, clear of float32's limits
PRUNE_FROM, PRUNE_EVERY = 8, 4  # the depths at which a branch may be given up
SUMMED_ROWS = 256  # float32 sums this many rows without losing the small ones
FAST_MATH = ("nnan", "ninf", "nsz", "contract")


def _sweep(profile: tuple, tree: tuple, settings: np.ndarray, work: tuple) -> None:
    """Fill `block[heard word, lane]` with likelihoods, walking down a prefix tree of the forms.

    A cell holds what the best alignment saves over deleting one form and inserting the other,
    in multiples of `unit`.
    Costs are never negative, so a prefix's cheapest cell bounds every form that starts with it.
    """
    gains, deleted, pulls, inserts = profile
    phones, offsets, shared, owners, is_first, appeal = tree
    block, columns, inserted, least = work
    margin, half, clarity, cutoff = settings[0], settings[1], settings[2], settings[3]
    unit, cell = settings[4], columns.dtype.type
    cells, depth = gains.shape[1], 0
    zero, floor = np.float32(0), np.float32(FLOOR)
    for form in range(len(owners)):
        depth, length = min(depth, shared[form]), offsets[form + 1] - offsets[form]
        while depth < length and least[depth] - appeal[form] < cutoff:
            phone = phones[offsets[form] + depth]
            gain, old, new = gains[phone], columns[depth], columns[depth + 1]
            for at in range(cells):
                new[at + LANES] = _max(_max(cell(old[at] + gain[at]), old[at + LANES]), new[at])
            depth += 1
            inserted[depth], least[depth] = inserted[depth - 1] + inserts[phone], least[depth - 1]
            if depth >= PRUNE_FROM and depth % PRUNE_EVERY == 0:
                bound = np.int32(2**30)  # whole numbers, since only their minimum is vectorised
                for start in range(0, len(new), LANES):
                    saved, lost = new[start : start + LANES], deleted[start : start + LANES]
                    for k in range(LANES):
                        cost = clarity * (lost[k] + inserted[depth] - unit * saved[k] + pulls[k])
                        bound = min(bound, np.int32(np.floor(cost)))
                least[depth] = bound
        row, lift, added = block[owners[form]], appeal[form], inserted[depth]
        if is_first[form]:
            for k in range(LANES):
                row[k] = 0
        if depth == length:
            saved, lost = columns[depth, cells:], deleted[cells:]
            for k in range(LANES):
                cost = _max(lost[k] + added - unit * saved[k], zero)
                score = lift - clarity * (pulls[k] + cost + margin * cost / (cost + half))
                # A plain maximum would become a masked store, which is slow on AMD's cores.
                value = _exp(min(_max(score, -floor), floor))
                row[k] += _max(value - row[k], zero)


def _sum_columns(block: np.ndarray, sums: np.ndarray) -> None:
    """Add each column's Σ L, Σ L log2 L and greatest L to the three rows of `sums`."""
    rows, lanes = block.shape
    total, spread = np.zeros(lanes, np.float32), np.zeros(lanes, np.float32)
    top = np.zeros(lanes, np.float32)
    for start in range(0, rows, SUMMED_ROWS):
        for row in range(start, min(start + SUMMED_ROWS, rows)):
            for k in range(lanes):
                value = block[row, k]
                total[k] += value
                spread[k] += value * _log2(value)
                top[k] = _max(top[k], value)
        for k in range(lanes):
            sums[0, k] += total[k]
            sums[1, k] += spread[k]
            sums[2, k] = top[k]
            total[k] = spread[k] = 0


@inlined
def _max(a: np.float32, b: np.float32) -> np.float32:
    return a if a > b else b


@inlined
def _exp(x: np.float32) -> np.float32:
    """e^x to 7 digits: a power of two times a polynomial. Unlike numba's own, it vectorises."""
    power = x * np.float32(1.442695041)
    whole = np.float32(np.floor(power))
    f = power - whole
    tail = np.float32(0.055794164) + f * (np.float32(0.0090305754) + f * np.float32(0.001859036))
    rest = np.float32(1) + f * (np.float32(0.6931516) + f * (np.float32(0.24016425) + f * tail))
    return rest * np.int32((whole + np.float32(127)) * np.float32(2**23)).view(np.float32)


@inlined
def _log2(x: np.float32) -> np.float32:
    """log2 x to 6 decimals, from its exponent and a series in its mantissa. 0 gives -127."""
    bits = np.float32(x).view(np.int32)
    mantissa = np.int32((bits & 0x7FFFFF) | 0x3F800000).view(np.float32)
    t = (mantissa - np.float32(1)) / (mantissa + np.float32(1))
    u = t * t
    series = np.float32(2.8853885) + u * (
        np.float32(0.96200274) + u * (np.float32(0.57001356) + u * np.float32(0.49895572))
    )
    return np.float32(np.int32((bits >> 23) - 127)) + t * series


sweep = compiled(_sweep, *FAST_MATH, allocates=False)
sum_columns = compiled(_sum_columns, *FAST_MATH)
