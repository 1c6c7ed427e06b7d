import random
import runpy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from textcomp_plugins.measures import profile

import textcomp
from textcomp.statistics.metrics import CHOOSING_METRIC

MEASURE = textcomp.Session().registry.get("measure", "profile")


def distances(table):
    table = np.asarray(table)
    rows, columns = np.array(np.nonzero(table), np.int32)
    counts = textcomp.Counts(table.shape, rows, columns, table[rows, columns], list)
    return textcomp.Space(counts, MEASURE).matrix()


def by_the_formula(table):
    """docs/methods.md, step by step on dense arrays."""
    n, texts = len(table), (table > 0).sum(axis=0)
    p, q = table / table.sum(axis=1, keepdims=True), table.sum(axis=0) / table.sum()
    u = np.log(1 + p / (3 * q)) * q**0.4 * texts**-0.35 * (1 - 0.75 / texts)
    u /= np.linalg.norm(u, axis=1, keepdims=True)
    m = u.sum(axis=0) / np.linalg.norm(u.sum(axis=0))
    a = u @ m
    usual = np.exp(np.log(table.sum(axis=1)).mean())
    longer, shorter = (1 - np.exp(-size * q) for size in (usual * np.e, usual / np.e))
    g = longer * np.log(1 + 1 / (3 * longer)) - shorter * np.log(1 + 1 / (3 * shorter))
    g *= q**0.4 * texts**-0.35 * (1 - 0.75 / texts)
    g -= (g @ m) * m
    g /= np.linalg.norm(g)
    z = u - np.outer(a, m) - (1 - 2 / n) * np.outer(u @ g, g)
    cosines = (1 - cdist(z, z, "cosine"))[~np.eye(n, dtype=bool)].reshape(n, n - 1)
    h = np.sqrt(np.mean(cosines**2, axis=1))
    t = np.clip(0.3 + 4 * (h.mean() - h), 0.15, 0.45)
    x = z + np.outer(np.maximum(t * np.linalg.norm(z, axis=1), 2 * a / n), m)
    return cdist(x, x, "cosine")


def drawn(sizes, topics, seed=0):
    """Texts of these sizes from Zipf's law, bent differently for each topic."""
    draw = np.random.default_rng(seed)
    laws = np.exp(0.4 * draw.normal(size=(max(topics) + 1, 2000))) / np.arange(1, 2001)
    laws /= laws.sum(axis=1, keepdims=True)
    table = np.array([draw.multinomial(*text) for text in zip(sizes, laws[topics], strict=True)])
    return table[:, table.any(axis=0)]


@pytest.mark.parametrize("texts", [2, 3, 8, 60])
def test_the_documented_formula(texts, monkeypatch):
    monkeypatch.setattr(profile, "BLOCK", 7)
    table = drawn(np.geomspace(20, 5000, texts, dtype=int), np.arange(texts) % 3)
    assert distances(table) == pytest.approx(by_the_formula(table), abs=1e-9)


@given(
    arrays(np.int32, st.tuples(st.integers(2, 7), st.integers(1, 5)), elements=st.integers(0, 3))
)
def test_defined_and_zero_just_for_equal_shares(table):
    found, filled = distances(table), table.any(axis=1)
    assert np.array_equal(np.isnan(found), ~np.outer(filled, filled))
    table, found = table[filled], found[np.ix_(filled, filled)]
    shares = table / table.sum(axis=1, keepdims=True)
    assert np.array_equal(found < 1e-12, cdist(shares, shares) < 1e-12)
    assert np.all((found >= 0) & (found <= 2))


def test_an_empty_text_changes_nothing():
    table = drawn([300] * 9, np.arange(9) % 3)
    assert distances(np.vstack([0 * table[0], table]))[1:, 1:] == pytest.approx(distances(table))


def test_copies_are_at_zero_among_more_texts_than_landmarks():
    table = drawn([40] * 200, np.arange(200) % 5)
    assert np.diagonal(distances(np.vstack([table, table])), 200) == pytest.approx(0, abs=1e-12)


def test_two_texts_draw_apart_as_they_share_less():
    words = np.arange(20)
    found = [distances([words < 10, (words >= n) & (words < n + 10)])[0, 1] for n in range(11)]
    assert found[0] == 0
    assert np.all(np.diff(found) > 0)
    assert found[-1] == pytest.approx(1)


@pytest.mark.parametrize("strangers", [1, 2, 3, 10])
def test_texts_that_share_no_word_are_not_the_closest(strangers):
    table = np.zeros((2 + strangers, 6 + 4 * strangers), int)
    table[0, :4] = table[1, 2:6] = 1
    for row in range(strangers):
        table[2 + row, 6 + 4 * row :][:4] = 1
    pairs = distances(table)[np.triu_indices(len(table), 1)]
    assert pairs[0] < pairs[1:].min()


def test_neither_long_nor_short_texts_are_near_to_all():
    sizes = np.geomspace(100, 10_000, 60, dtype=int)
    found = distances(drawn(sizes, [0] * 60))
    np.fill_diagonal(found, np.nan)
    short, long = np.nanmean(found[:, :30]), np.nanmean(found[:, 30:])
    assert short == pytest.approx(long, rel=0.03)


@pytest.mark.parametrize(("own_size", "other_size"), [(6000, 400), (400, 6000)])
def test_the_own_topic_beats_texts_of_the_targets_length(own_size, other_size):
    """The target is as long as the other topics' texts. Cosine Delta and tf-idf fail this."""
    right = []
    for seed in range(20):
        sizes, topics = [other_size] + [own_size] * 5 + [other_size] * 10, [0] * 6 + [1, 2] * 5
        right.append(np.argmin(distances(drawn(sizes, topics, seed))[0, 1:]) < 5)
    assert np.mean(right) >= 0.9


@pytest.mark.parametrize("edits", [0, 15])
def test_a_copy_moves_no_distance(edits):
    table = drawn([1500] * 20, np.arange(20) % 3)
    copy = table[4].copy()
    copy[np.flatnonzero(copy)[::7][:edits]] -= 1
    with_copy = distances(np.vstack([table, copy]))
    assert with_copy[:20, :20] == pytest.approx(distances(table), abs=0.004 if edits else 1e-9)
    assert with_copy[4, 20] < 0.1


def test_a_second_version_does_not_make_a_paper_remote(data):
    def place(**options):
        square = textcomp.distances(
            data / "federalist", metrics="word:profile", square=True, **options
        ).first
        names = square["document"][np.argsort(-square.to_numpy().mean(axis=1))].tolist()
        return names.index("hamilton/70")

    assert place() >= place(where="name <> 'hamilton/70_2'") - 5


def test_neighbours_on_real_texts(shared):
    build = runpy.run_path(shared / "tools/neighbours.py")
    session, right = textcomp.Session(), []
    metric = session.registry.metric(CHOOSING_METRIC)
    for task in ("topic", "author", "speaker"):
        rows = build[task](random.Random(0))
        texts = [{"id": f"d{n}", "label": a, "text": b} for n, (a, b) in enumerate(rows)]
        with session.open(texts) as corpus:
            nearest, _ = textcomp.Space(corpus.counts(metric.features), metric.measure).nearest(1)
            labels = np.array(corpus.labels)
        right.append(np.mean(labels[nearest[:, 0]] == labels))
    assert np.mean(right) > 0.8
