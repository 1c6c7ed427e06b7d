"""The n-grams that a group of texts uses more than the others do, with texts as the units.

sql/macros/keywords.sql makes the same test for clients that have only SQL.
"""

from typing import Any, NamedTuple

import numpy as np

from textcomp.kernels.counts import Counts
from textcomp.statistics.significance import false_discovery_rates, two_sided_p
from textcomp.statistics.sparse import group_sums, joined_by_row, largest_in_rows

PLAUSIBLE_T = 1.9  # a smaller t has a p above 0.05, so it is not worth computing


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
    matrix = counts.to_scipy(counts.counts.astype(float))
    shares = matrix.data / counts.totals.repeat(np.diff(matrix.indptr))

    def sums(values: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each group's sum and the others', with its group and column. The order never varies."""
        matrix.data = values
        rows, columns = (summed := group_sums(matrix, groups)[1:].tocoo()).coords
        return summed.data, np.bincount(columns, summed.data)[columns] - summed.data, rows, columns

    def by_group(values: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        totals = np.bincount(groups, values)[1:]
        return totals[owners], totals.sum() - totals[owners]

    a, b, owners, columns = sums(matrix.data)
    texts, other_texts, *_ = sums(np.ones(len(shares)))
    sizes, tokens = by_group(None), by_group(counts.totals)
    with np.errstate(all="ignore"):
        noise = by_group(1 / counts.totals.clip(1))
        floor = (a + b) / sum(tokens) * (noise[0] / sizes[0] ** 2 + noise[1] / sizes[1] ** 2)
        t, freedom = _cautious_t(sums(shares)[:2], sums(shares**2)[:2], sizes, floor)
        score, is_alone = t.copy(), np.minimum(*sizes) < 2
        a, b, own, rest = (each[is_alone] for each in (a, b, *tokens))
        rate = (a + b) / (own + rest)
        likelihood = xlogy(a, a / own / rate) + xlogy(b, b / rest / rate)
        score[is_alone] = np.where(a / own > rate, np.sqrt(2 * abs(likelihood)), 0)
    q, is_plausible = np.where(is_alone, np.nan, 1.0), abs(t) > PLAUSIBLE_T
    tests = len(np.unique(groups[groups > 0])) * np.count_nonzero(np.bincount(columns))
    p = two_sided_p(t[is_plausible], freedom[is_plausible])
    q[is_plausible] = false_discovery_rates(p, int(tests))
    best = largest_in_rows(owners, score, most, lambda entries: counts.spell(columns[entries]))
    found = (texts[best].astype(int), other_texts[best].astype(int), t[best], q[best])
    return Keywords(owners[best], counts.spell(columns[best]), *found)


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
