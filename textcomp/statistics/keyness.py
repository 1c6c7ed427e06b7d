"""The n-grams that a group of texts uses more than the others do, with texts as the units.

docs/methods.md describes the test. sql/macros/keywords.sql makes the same one for a single
target; this tests many groups at once.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.statistics.duplicates import repeats
from textcomp.statistics.significance import SIGNIFICANT, false_discovery_rates, two_sided_p
from textcomp.statistics.sparse import group_sums, joined_by_row, largest_in_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PLAUSIBLE_T = 1.9  # a smaller t has a p above 0.05, so it is not worth computing
LEAST_Z = 2.5  # of the counts as Poisson's: long texts hold rare words, and that alone is no sign
FEWEST_ARRANGEMENTS = 10_000  # of the texts into two groups; with fewer, ranks can prove nothing
# Bonferroni's factors, whose reciprocals sum to 1: for t, for the ranks of all the group's texts,
# and for each of the ranks of three quarters, the ranks of half, and mere presence.
T_FACTOR, ALL_FACTOR, PART_FACTOR = 4, 2, 12


class Keywords(NamedTuple):
    """Each group's best n-grams in turn, with how many texts have them there and elsewhere.

    `q` is NaN for a group of one text, whose n-grams are ranked by log-likelihood.
    """

    group: np.ndarray
    ngram: list[str]
    texts: np.ndarray
    other_texts: np.ndarray
    t: np.ndarray
    q: np.ndarray

    def columns(self, *names: str) -> dict[str, Any]:
        """Some fields, for a table."""
        return {name: getattr(self, name) for name in names}

    def listed(self, groups: int, *, with_texts: bool = False) -> list[str]:
        """Each group's n-grams in a line."""
        each = zip(self.ngram, self.texts, strict=True)
        words = [f"{ngram} ({texts:,})" if with_texts else ngram for ngram, texts in each]
        return joined_by_row(self.group, words, groups)


def keywords(counts: Counts, groups: np.ndarray, most: int) -> Keywords:
    """Each group against the texts of all the others. A text in group -1 is left out."""
    from scipy.special import xlogy

    groups = np.where(counts.totals > 0, groups, -1) + 1
    is_tested = ~repeats(counts, groups)
    matrix = counts.to_scipy(counts.counts.astype(float))
    lengths = np.diff(matrix.indptr)
    shares = matrix.data / counts.totals.repeat(lengths) * is_tested.repeat(lengths)

    def sums(values: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each group's sum and the others', with its group and column. The order never varies."""
        matrix.data = values
        rows, columns = (summed := group_sums(matrix, groups)[1:].tocoo()).coords
        return summed.data, np.bincount(columns, summed.data)[columns] - summed.data, rows, columns

    def by_group(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        totals = np.bincount(groups, values)[1:]
        return totals[owners], totals.sum() - totals[owners]

    a, b, owners, columns = sums(matrix.data)
    texts, other_texts, *_ = sums(np.ones(len(shares)))
    # A sum of 0 would lose its place in the matrix, but a copy's original is always in its group.
    rates, roots, squares = (sums(each)[:2] for each in (shares, np.sqrt(shares), shares**2))
    (m, n), tokens = by_group(is_tested), by_group(counts.totals)
    with np.errstate(all="ignore"):
        noise = by_group(is_tested / counts.totals.clip(1))
        floor = (a + b) / sum(tokens) * (noise[0] / m**2 + noise[1] / n**2)
        t, freedom = _cautious_t(rates, squares, (m, n), floor)
        z = (rates[0] / m - rates[1] / n) / np.sqrt(floor)
        score = np.fmax(_keyness(roots, rates, (m, n)), t * 1e-12) * (t > 0)
        is_alone = np.minimum(m, n) < 2
        a, b, own, rest = (each[is_alone] for each in (a, b, *tokens))
        rate = (a + b) / (own + rest)
        likelihood = xlogy(a, a / own / rate) + xlogy(b, b / rest / rate)
        score[is_alone] = np.where(a / own > rate, np.sqrt(2 * abs(likelihood)), 0)
    p, is_plausible = np.ones(len(t)), abs(t) > PLAUSIBLE_T
    p[is_plausible] = two_sided_p(t[is_plausible], freedom[is_plausible])
    sizes = np.bincount(groups, is_tested)[1:]
    has_ranks = (_log_choose(sizes.sum(), sizes) >= np.log(FEWEST_ARRANGEMENTS))[owners]
    p[has_ranks] *= T_FACTOR
    if len(ranked := np.flatnonzero(has_ranks & ~is_alone & (z > LEAST_Z) & (texts > 1))):
        matrix.data = shares
        by_ranks = _rank_test(matrix, (groups - 1), sizes, owners[ranked], columns[ranked])
        p[ranked] = np.minimum(p[ranked], np.maximum(by_ranks, two_sided_p(z[ranked], np.inf) / 2))
    is_shared = texts + other_texts > 1
    tests = int(np.count_nonzero(sizes) * np.count_nonzero(np.bincount(columns[is_shared])))
    q = np.where(is_alone, np.nan, false_discovery_rates(np.where(is_shared, p, 1), tests))
    score[q <= SIGNIFICANT] *= 1e15
    best = largest_in_rows(owners, score, most, lambda entries: counts.spell(columns[entries]))
    found = (texts[best].astype(int), other_texts[best].astype(int), t[best], q[best])
    return Keywords(owners[best], counts.spell(columns[best]), *found)


def _keyness(
    roots: tuple[np.ndarray, ...], rates: tuple[np.ndarray, ...], sizes: tuple[np.ndarray, ...]
) -> np.ndarray:
    """The gap between the mean roots of the rates, less its standard error."""
    variances = [(rates[s] - roots[s] ** 2 / k).clip(0) / k / (k - 1) for s, k in enumerate(sizes)]
    return roots[0] / sizes[0] - roots[1] / sizes[1] - np.sqrt(sum(variances)) - 1e-9


def _rank_test(
    rates: "csr_array",
    groups: np.ndarray,
    sizes: np.ndarray,
    owners: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    """For pairs of a group and a column, the chance that so many of its texts rank so high."""
    width, rows = rates.shape[1], np.repeat(groups, np.diff(rates.indptr))
    is_needed = np.isin(rates.indices, columns, kind="table") & (rows >= 0) & (rates.data > 0)
    ngrams, rows = rates.indices[is_needed].astype(np.int64), rows[is_needed].astype(np.int64)
    # Each column's texts, the highest rate first. A positive float sorts as its bits do.
    keys = (ngrams << 32) - rates.data[is_needed].astype(np.float32).view(np.int32)
    order = np.argsort(keys)
    keys, ngrams, rows = keys[order], ngrams[order], rows[order]
    present = np.bincount(ngrams, minlength=width)
    earlier = (np.cumsum(present) - present)[columns]
    by_pair = np.sort((ngrams * len(sizes) + rows) * len(keys) + np.arange(len(keys)))
    pairs = columns.astype(np.int64) * len(sizes) + owners
    first, end = (np.searchsorted(by_pair, each * len(keys)) for each in (pairs, pairs + 1))
    m, total = sizes[owners], sizes.sum()
    p = PART_FACTOR * _fisher_bound(end - first, present[columns], m, total)
    for part, factor in (1, ALL_FACTOR), (0.75, PART_FACTOR), (0.5, PART_FACTOR):
        own = np.ceil(part * m).astype(int)
        places = by_pair[np.minimum(first + own, end) - 1] % len(keys)
        as_high = np.searchsorted(keys, keys[places], "right") - earlier
        has = own <= end - first
        p[has] = np.fmin(p[has], factor * _fisher_bound(own[has], as_high[has], m[has], total))
    return p


def _fisher_bound(own: np.ndarray, marked: np.ndarray, m: np.ndarray, total: float) -> np.ndarray:
    """At least the chance that `own` or more of m texts are among those marked.

    The tail's terms fall ever faster, so a geometric series from its first two bounds it closely.
    """
    own = np.maximum(own, m + marked - total)  # ties may mark so many that fewer is impossible
    first = _log_choose(marked, own) + _log_choose(total - marked, m - own) - _log_choose(total, m)
    ratio = (marked - own) * (m - own) / ((own + 1) * (total - marked - m + own + 1))
    return np.where(ratio < 1, np.exp(first) / (1 - ratio).clip(1e-9), 1)


def _log_choose(n: Any, k: np.ndarray) -> np.ndarray:
    from scipy.special import gammaln

    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _cautious_t(
    sums: tuple[np.ndarray, ...],
    squares: tuple[np.ndarray, ...],
    sizes: tuple[np.ndarray, ...],
    floor: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """t with the largest of Welch's, Student's and the Poisson variance; Welch's freedom."""
    (m, n), gap = sizes, sums[0] / sizes[0] - sums[1] / sizes[1]
    first, second = ((squares[s] - sums[s] ** 2 / sizes[s]).clip(0) for s in (0, 1))
    pooled = (first + second) / (m + n - 2) * (1 / m + 1 / n)
    first, second = first / (m * (m - 1)), second / (n * (n - 1))
    freedom = (first + second) ** 2 / (first**2 / (m - 1) + second**2 / (n - 1))
    t = gap / np.sqrt(np.maximum(np.maximum(first + second, pooled), floor))
    return np.where(np.minimum(m, n) > 1, t, np.nan), np.fmax(freedom, np.minimum(m, n) - 1)
