"""The keyword test in SQL and in numpy, against scipy's t-test and hypergeometric tail."""

import math

import duckdb
import numpy as np
import pytest
from scipy import stats

import textcomp
from textcomp.statistics.keyness import keywords


def bursts(texts, targets):
    """Counts of 60 words in texts of one length. The first five are the targets' own."""
    random = np.random.default_rng(0)
    laws = random.gamma(2, size=(texts, 60)) * np.geomspace(1, 0.003, 60)[random.permutation(60)]
    laws[:targets, :5] *= 12
    return np.array([random.multinomial(3000, law / law.sum()) for law in laws])


def in_sql(table, targets, path):
    texts = [
        {
            "id": str(n),
            "label": "ab"[n >= targets],
            "text": "".join(f"w{w} " * c for w, c in enumerate(row)),
        }
        for n, row in enumerate(table)
    ]
    textcomp.add(path, texts)
    with duckdb.connect(path, read_only=True) as client:
        return client.sql("FROM keywords('a')").fetchnumpy()


def expected_p(own, others):
    """The test as the manual describes it, for texts of one length."""
    m, n, both = len(own), len(others), np.concatenate([own, others])
    parts = own.var(ddof=1) / m, others.var(ddof=1) / n
    pooled = (parts[0] * m * (m - 1) + parts[1] * n * (n - 1)) / (m + n - 2) * (1 / m + 1 / n)
    gap, poisson = own.mean() - others.mean(), both.mean() * (1 / m + 1 / n)
    freedom = max(stats.ttest_ind(own, others, equal_var=False).df, min(m, n) - 1)
    p = 2 * stats.t.sf(abs(gap) / math.sqrt(max(sum(parts), pooled, poisson)), freedom)
    if math.comb(m + n, m) < 10_000:
        return p
    if (z := gap / math.sqrt(poisson)) <= 2.5 or np.count_nonzero(own) < 2:
        return min(4 * p, 1)
    tails = [12 * stats.hypergeom.sf(np.count_nonzero(own) - 1, m + n, np.count_nonzero(both), m)]
    for part, factor in (1, 2), (0.75, 12), (0.5, 12):
        if bar := np.sort(own)[-(many := math.ceil(part * m))]:
            tails.append(factor * stats.hypergeom.sf(many - 1, m + n, np.sum(both >= bar), m))
    return min(4 * p, max(min(tails), stats.norm.sf(z)), 1)


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize(("texts", "targets"), [(12, 6), (16, 8), (80, 3), (60, 12)])
def test_sql_and_numpy_agree_with_scipy(texts, targets, tmp_path, counts_of):
    table = bursts(texts, targets)
    found = in_sql(table, targets, tmp_path / "t.duckdb")
    order = [int(ngram[1:]) for ngram in found["ngram"]]
    is_shared = np.count_nonzero(table[:, order], axis=0) > 1
    exact = np.array([expected_p(table[:targets, w], table[targets:, w]) for w in order])[is_shared]
    p, q = found["p"][is_shared], found["q"][is_shared]
    assert (p >= 0.995 * exact).all()  # a bound stands in for Fisher's tail
    np.testing.assert_allclose(p[exact < 0.01], exact[exact < 0.01], rtol=0.02)
    np.testing.assert_allclose(q, stats.false_discovery_control(p))
    assert set(order[:3]) <= set(range(5))
    # Two groups are twice the tests in numpy, so q may be up to twice as large.
    ours = keywords(counts_of(table), (np.arange(texts) >= targets).astype(int), 2)
    assert ours.ngram[0] == found["ngram"][0]
    places = [found["ngram"].tolist().index(ngram) for ngram in ours.ngram[:2]]
    np.testing.assert_allclose(ours.t[:2], found["t"][places])
    assert (ours.q[:2] <= 2.01 * found["q"][places]).all()
    assert (ours.q[:2] >= 0.995 * found["p"][places]).all()


def test_t_is_welchs_for_overdispersed_words_in_equal_groups(tmp_path):
    table = bursts(16, 8)
    found = in_sql(table, 8, tmp_path / "t.duckdb")
    common = table[:, [int(ngram[1:]) for ngram in found["ngram"]]]
    is_common = common.mean(axis=0) > 30
    theirs = stats.ttest_ind(common[:8, is_common], common[8:, is_common], equal_var=False)
    np.testing.assert_allclose(found["t"][is_common], theirs.statistic)


@pytest.mark.filterwarnings("error:divide by zero", "ignore:Precision loss")
def test_ties_at_the_lowest_rate(tmp_path, counts_of):
    table = np.array(
        [[200 if n < 2 else 10, 300 + n, (100 if n < 2 else 290) - n] for n in range(40)]
    )
    found = in_sql(table, 4, tmp_path / "t.duckdb")
    assert found["p"][0] == pytest.approx(expected_p(table[:4, 0], table[4:, 0]), rel=0.02)
    assert keywords(counts_of(table), (np.arange(40) >= 4).astype(int), 1).ngram[0] == "w0"


def test_copies_of_a_text_are_no_evidence(tmp_path, counts_of):
    table = bursts(40, 0)[[0, 0, 0, 1, 1, 1, *range(2, 40)]]
    assert in_sql(table, 6, tmp_path / "t.duckdb")["q"].min() > 0.05
    assert keywords(counts_of(table), (np.arange(44) >= 6).astype(int), 1).q.min() > 0.05


def test_long_texts_have_no_keywords_for_being_long(counts_of):
    random, law = np.random.default_rng(0), 1 / np.arange(1, 3001)
    table = np.array([random.multinomial(n, law / law.sum()) for n in [30_000] * 6 + [300] * 200])
    assert keywords(counts_of(table), (np.arange(206) >= 6).astype(int), 1).q[0] > 0.05
