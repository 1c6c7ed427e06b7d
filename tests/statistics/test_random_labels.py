"""Every figure of confidence finds nothing in random labels and dates.

The texts are bursty, as real ones are. Each bound is one that a true 5% would seldom pass.
"""

import duckdb
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import textcomp
from textcomp.statistics.covariates import Covariate, associations
from textcomp.statistics.keyness import keywords
from textcomp.statistics.mantel import Triangle, correlate_triangles
from textcomp.statistics.permanova import permanova
from textcomp.statistics.permutation import PermutationTest
from textcomp.statistics.trends import breaks, slopes


def bursty(texts, seed=0, words=600, lengths=(100, 3000)):
    random = np.random.default_rng(seed)
    law = 1 / np.arange(1, words + 1)
    sizes = np.geomspace(*lengths, texts, dtype=int)
    table = np.array([random.multinomial(n, random.dirichlet(30 * law)) for n in sizes])
    return table[:, table.any(axis=0)]


def written(table, seed=0, **columns):
    random = np.random.default_rng(seed)
    return [
        {
            "id": f"t{n:03}",
            "text": " ".join(f"w{w}" for w in random.permutation(np.arange(len(row)).repeat(row))),
            **{name: values[n] for name, values in columns.items()},
        }
        for n, row in enumerate(table)
    ]


@pytest.mark.parametrize("sizes", [(2, 2), (3, 40), (20, 20), (5, 10, 30)])
def test_keywords(sizes, counts_of):
    counts, random = counts_of(bursty(sum(sizes))), np.random.default_rng(1)
    groups = np.arange(len(sizes)).repeat(sizes)
    found = [keywords(counts, random.permutation(groups), 1).q.min() for _ in range(40)]
    assert np.sum(np.less(found, 0.05)) <= 2


def test_keywords_in_sql_take_windows_of_a_text_as_one(tmp_path):
    labels = np.random.default_rng(0).permutation(["a", "b"] * 6)
    texts = written(bursty(12, lengths=(2000, 3000)), label=labels)
    textcomp.add(tmp_path / "t.duckdb", texts, window=100)
    with duckdb.connect(tmp_path / "t.duckdb", read_only=True) as client:
        query = "SELECT min(q), count(*) FILTER (log_likelihood > 15.13) FROM keywords('a')"
        [(least, by_likelihood)] = client.sql(query).fetchall()
    assert least > 0.05
    assert by_likelihood > 20


@pytest.mark.parametrize(
    "years", [np.arange(8), np.arange(60) ** 3, np.repeat([0, 1], [3, 40])], ids=len
)
def test_trends_and_breaks(years, counts_of):
    counts, random = counts_of(bursty(len(years))), np.random.default_rng(2)
    shuffled = [random.permutation(years).astype(float) for _ in range(40)]
    assert sum(slopes(counts, values).q.min() < 0.05 for values in shuffled) <= 2
    assert sum(bool(breaks(counts, values, 0)) for values in shuffled[:20]) <= 1


def test_permanova_and_mantel_have_uniform_p_values():
    table, random, test = bursty(24), np.random.default_rng(3), PermutationTest(99)
    distances = squareform(pdist(table / table.sum(axis=1, keepdims=True)))
    ours = Triangle("x", 24, squareform(distances))
    found = []
    for order in (random.permutation(24) for _ in range(200)):
        theirs = Triangle("y", 24, squareform(distances[np.ix_(order, order)]))
        found.append(
            [permanova(distances, order % 3, test).p, correlate_triangles(ours, theirs, test).p]
        )
    assert np.mean(found, axis=0) == pytest.approx([0.5, 0.5], abs=0.06)
    assert np.all(np.mean(np.less_equal(found, 0.05), axis=0) < 0.09)


def test_stopping_early_finds_nothing_either():
    random = np.random.default_rng(4)
    distances = squareform(pdist(random.standard_cauchy((510, 3))))
    found = [
        permanova(distances, random.integers(2, size=510), PermutationTest()) for _ in range(30)
    ]
    assert sum(each.p < 0.05 for each in found) <= 3
    assert np.median([each.permutations for each in found]) < 100


def test_axes_follow_nothing():
    random, followed = np.random.default_rng(5), 0
    for _ in range(100):
        labels = {"label": random.choice(list("abcde"), 30).tolist()}
        numbers = [Covariate("size", random.lognormal(0, 2, 30))]
        followed += any(associations(random.standard_cauchy((30, 3)), numbers, labels))
    assert followed <= 3


@pytest.mark.parametrize("method", [{}, {"metric": "word:cosine-delta", "top": 100}], ids=len)
def test_classify_is_at_chance_and_unsure(method):
    found = []
    for seed in range(4):
        labels = np.random.default_rng(seed).permutation(list("abc") * 8)
        texts = written(bursty(24, seed, lengths=(600, 900)), label=labels)
        result = textcomp.classify(texts, window=150, **method)
        sure = result["validation"]["probability"]
        found.append([result["summary"]["accuracy"][0], sure.mean(), np.mean(sure > 0.9)])
    accuracy, confidence, very_sure = np.mean(found, axis=0)
    assert (accuracy < 0.42, confidence < 0.45, very_sure < 0.01) == (True, True, True)


def test_nearest_holds_out_a_texts_own_windows():
    texts = written(bursty(24, lengths=(600, 900)), label=list("abc") * 8)
    result = textcomp.nearest(texts, window=150, k=1)
    pairs = zip(result.first["document"], result.first["neighbour"], strict=True)
    assert np.mean([a[:4] == b[:4] for a, b in pairs]) > 0.9
    assert result["summary"]["accuracy"][0] < 0.5


@pytest.mark.parametrize(
    ("metric", "resamples"), [("word:profile", 40), ("word:burrows", 40), ("word:profile", 0)]
)
def test_a_tree_of_unrelated_texts_has_no_groups_and_little_support(metric, resamples):
    texts = written(bursty(30, lengths=(800, 1000)), label=list("ab") * 15)
    result = textcomp.cluster(texts, metric=metric, resamples=resamples)
    assert "no clear groups" in result.headline
    assert set(result.first["cluster"]) == {1}
    assert np.nanmean(result["merges"]["support"] > 0.9) < 0.05


def test_compare_claims_nothing():
    random = np.random.default_rng(6)
    columns = {
        "label": random.permutation(list("ab") * 15),
        "year": random.permutation(30).tolist(),
    }
    result = textcomp.compare(written(bursty(30, lengths=(300, 300)), **columns))
    assert "within chance" in result.headline
    assert result["keywords"]["q"].min() > 0.05
    assert not any(row["follows"] for row in result["axes"])
    assert len(result["duplicates"]) == len(result["outliers"]) == 0


def test_shuffled_parties_have_no_keywords_and_shuffled_years_no_trends(data):
    random = np.random.default_rng(7)
    with textcomp.Session().open(data / "sotu", where="name > '1945'") as corpus:
        counts, parties = corpus.counts("word"), np.char.endswith(corpus.names, "_d").astype(int)
        found = [keywords(counts, random.permutation(parties), 1).q.min() for _ in range(20)]
        years = [random.permutation(len(parties)).astype(float) for _ in range(20)]
        found += [slopes(counts, values).q.min() for values in years]
    assert min(found) > 0.05


def labelled(texts, labels):
    pairs = enumerate(zip(texts, labels, strict=True))
    return [{"id": f"t{n:04}", "text": text, "label": f"l{label}"} for n, (text, label) in pairs]


def twice(texts):
    return [*texts, *(text | {"id": f"again-{text['id']}"} for text in texts)]


def test_identical_texts_give_no_accuracy():
    labels = np.random.default_rng(0).permutation(100) % 2
    result = textcomp.classify(labelled(["hello there my friend"] * 100, labels))
    assert result["summary"].rows()[0]["accuracy"] is None
    assert np.isnan(result.first["probability"]).all()


@pytest.mark.parametrize("labels", [2, 6, 51])
@pytest.mark.parametrize("spelling", ["{n}", "please take {n} there", "w{n}x1 w{n}x2 w{n}x3"])
def test_texts_that_share_no_word_are_at_chance(spelling, labels):
    random, texts = np.random.default_rng(0), [spelling.format(n=n) for n in range(102)]
    found = [textcomp.classify(labelled(texts, random.permutation(102) % labels)) for _ in range(3)]
    assert np.mean([each["summary"]["accuracy"] for each in found]) < 1 / labels + 0.05
    assert np.mean([each.first["probability"] for each in found]) < 1 / labels + 0.05


@pytest.mark.parametrize("method", [{}, {"metric": "word:cosine"}], ids=len)
@pytest.mark.parametrize("edit", ["", " please"], ids=["copies", "near-copies"])
@pytest.mark.parametrize("words", [8, 200])
def test_classify_holds_copies_out_together(method, edit, words):
    labels = np.random.default_rng(0).permutation(list("ab") * 60)
    texts = written(bursty(120, lengths=(words, words)), label=labels)
    copies = [text | {"id": f"c{text['id']}", "text": text["text"] + edit} for text in texts]
    result = textcomp.classify(texts + copies, **method)
    assert result["summary"]["texts"][0] == 240
    assert result["summary"]["accuracy"][0] < 0.62
    assert result.first["probability"].mean() < 0.6


def test_a_line_that_every_work_has_joins_no_works_and_is_not_scored():
    texts = written(
        bursty(48, lengths=(60, 60)), label=list("aaaabbbb") * 6, work=np.arange(48) // 4
    )
    texts += [text | {"id": f"y{text['id']}", "text": text["label"] * 3} for text in texts[::4]]
    [summary] = textcomp.classify(texts, hold_out="work")["summary"]
    assert (summary["works"], summary["texts"]) == (12, 48)


def test_copies_make_no_figure_surer():
    random = np.random.default_rng(8)
    columns = {"label": random.permutation(list("ab") * 20), "year": random.permutation(40) + 1900}
    texts = written(bursty(40, lengths=(300, 300)), **columns)
    copied = twice(twice(texts)[40:]) + twice(texts)[:40]
    assert textcomp.nearest(copied)["summary"]["accuracy"][0] < 0.7
    once, thrice = (textcomp.explain(each, "a", "b")["test"] for each in (texts, copied))
    assert thrice["texts"][0] == 40
    assert thrice["p"][0] == pytest.approx(once["p"][0], abs=0.06)
    trends = textcomp.trend(copied)
    assert (trends.first["q"].min() > 0.05, len(trends["breaks"])) == (True, 0)
    result = textcomp.compare(copied)
    assert "within chance" in result.headline
    assert not any(row["follows"] for row in result["axes"])


def test_copies_do_not_correlate_unrelated_texts():
    ours, theirs = (twice(written(bursty(20, seed, lengths=(300, 300)))) for seed in (0, 1))
    assert textcomp.correlate(ours, metrics="word", against=theirs).first["p"][0] > 0.05
