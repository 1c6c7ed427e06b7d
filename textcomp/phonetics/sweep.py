"""The two compiled loops behind large vocabularies. Each has a SIMD lane for each spoken form."""

import numpy as np

from textcomp.kernels.jit import compiled, inlined

FLOOR = 60.0  # compiled log likelihoods stay within ± this, clear of float32's limits
PRUNE_FROM, PRUNE_EVERY = 8, 4  # the depths at which a branch may be given up
SUMMED_ROWS = 256  # float32 sums this many rows without losing the small ones
FAST_MATH = ("nnan", "ninf", "nsz", "contract", "arcp")


def _sweep(profile: tuple, tree: tuple, settings: np.ndarray, block: np.ndarray) -> None:
    """Fill `block[heard word, lane]` with likelihoods, walking down a prefix tree of the forms.

    A cell holds what the best alignment saves over deleting one form and inserting the other.
    Costs are never negative, so a prefix's cheapest cell bounds every form that starts with it.
    """
    gains, deleted, pulls, inserts = profile
    phones, offsets, shared, owners, is_first, appeal = tree
    margin, half, clarity, cutoff = settings
    _, n, lanes = gains.shape
    deepest = np.diff(offsets).max()
    columns = np.zeros((deepest + 1, n + 1, lanes), np.float32)
    inserted = np.zeros(deepest + 1, np.float32)
    least = np.full(deepest + 1, -np.inf, np.float32)
    above = np.empty(lanes, np.float32)  # a copy of the cell above; reading that stops vectorising
    zero, floor, depth = np.float32(0), np.float32(FLOOR), 0
    for form in range(len(owners)):
        depth, length = min(depth, shared[form]), offsets[form + 1] - offsets[form]
        while depth < length and least[depth] - appeal[form] < cutoff:
            phone = phones[offsets[form] + depth]
            for k in range(lanes):
                above[k] = 0
            for i in range(n):
                for k in range(lanes):
                    best = max(columns[depth, i, k] + gains[phone, i, k], columns[depth, i + 1, k])
                    above[k] = max(best, above[k])
                for k in range(lanes):
                    columns[depth + 1, i + 1, k] = above[k]
            depth += 1
            inserted[depth], least[depth] = inserted[depth - 1] + inserts[phone], least[depth - 1]
            if depth >= PRUNE_FROM and depth % PRUNE_EVERY == 0:
                for k in range(lanes):
                    above[k] = 0
                for i in range(1, n + 1):
                    for k in range(lanes):
                        above[k] = min(above[k], deleted[i, k] - columns[depth, i, k])
                bound = np.int32(2**30)  # whole numbers, since only their minimum is vectorised
                for k in range(lanes):
                    cost = clarity * (above[k] + inserted[depth] + pulls[k])
                    bound = min(bound, np.int32(np.floor(cost)))
                least[depth] = bound
        word, gain, added = owners[form], appeal[form], inserted[depth]
        if is_first[form]:
            for k in range(lanes):
                block[word, k] = 0
        if depth == length:
            for k in range(lanes):
                cost = max(deleted[n, k] + added - columns[depth, n, k], zero)
                score = gain - clarity * (pulls[k] + cost + margin * cost / (cost + half))
                above[k] = _exp(min(max(score, -floor), floor))
            for k in range(lanes):
                block[word, k] = max(block[word, k], above[k])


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
                top[k] = max(top[k], value)
        for k in range(lanes):
            sums[0, k] += total[k]
            sums[1, k] += spread[k]
            sums[2, k] = top[k]
            total[k] = spread[k] = 0


@inlined
def _exp(x: np.float32) -> np.float32:
    """e^x to 7 digits: a power of two times a polynomial. Unlike numba's own, it vectorises."""
    power = x * np.float32(1.442695041)
    whole = np.floor(power)
    f = power - whole
    tail = np.float32(0.055794164) + f * (np.float32(0.0090305754) + f * np.float32(0.001859036))
    rest = np.float32(1) + f * (np.float32(0.6931516) + f * (np.float32(0.24016425) + f * tail))
    return rest * np.int32((np.int32(whole) + 127) << 23).view(np.float32)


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


sweep = compiled(_sweep, *FAST_MATH)
sum_columns = compiled(_sum_columns, *FAST_MATH)
