"""Sums by hash range equal those over all the counts, which test_measures.py holds to scipy."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import textcomp
from textcomp.kernels.ranges import RangedCounts, RangedSpace
from textcomp.store.counts import ngrams

REGISTRY = textcomp.Session().registry
SEPARABLE = [measure for measure in REGISTRY.all("measure") if measure.sums_by_part]


def centred(counts):
    values = np.sqrt(counts.shares)
    return textcomp.Vectors(values, counts.per_column(values) / counts.filled, unit=True)


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize(
    "measure", [*SEPARABLE, textcomp.Measure("centred", "", vectors=centred)], ids=lambda m: m.name
)
def test_ranges_add_up(measure, on_disk, counts_of, tmp_path, monkeypatch):
    monkeypatch.setattr("textcomp.kernels.ranges.PART_ENTRIES", 50)
    matrix = np.random.default_rng(0).poisson(6 / np.arange(1, 81), (9, 80))
    matrix[7], matrix[4] = matrix[2], 0
    counts = counts_of(matrix[:, matrix.any(axis=0)])
    ranged = RangedCounts(9, 2**30, 7, tmp_path / "ranges" if on_disk else None)
    for number, part in enumerate(np.array_split(np.arange(len(counts.rows)), 3)):
        keys = np.array([counts.columns[part] // 5, counts.columns[part] % 5, 0 * part], np.int32)
        ranged.add((number, 0), counts.rows[part], keys, counts.counts[part])
    found = RangedSpace(ranged, measure).matrix()
    np.testing.assert_allclose(found, textcomp.Space(counts, measure).matrix(), atol=1e-12)
    assert found[2, 7] == 0
    del ranged
    assert not list(tmp_path.iterdir())


def test_counts_that_outgrow_the_limit_are_summed_and_not_refused(zipf_texts, monkeypatch):
    texts = zipf_texts(6, longest=3000)
    with textcomp.Session().open(texts) as corpus:
        counts = corpus.counts("bigram").to_scipy().toarray()
    monkeypatch.setattr(textcomp.resources.Resources, "array_memory", 50_000)
    found = textcomp.distances(texts, metrics="bigram").first["distance"]
    np.testing.assert_allclose(found, pdist(counts / counts.sum(axis=1, keepdims=True)))


def test_a_huge_text_gives_the_same_digits_on_any_threads(zipf_texts, monkeypatch):
    monkeypatch.setattr(ngrams, "COUNTED_TOKENS", 1000)
    usual = textcomp.distances(texts := zipf_texts(4, longest=3000), metrics="bigram").first
    monkeypatch.setattr(ngrams, "HUGE_TEXT", 1000)
    one, four = (textcomp.distances(texts, metrics="bigram", threads=n).first for n in (1, 4))
    assert one["distance"].tolist() == four["distance"].tolist()
    np.testing.assert_allclose(one["distance"], usual["distance"])
    textcomp.Session()
