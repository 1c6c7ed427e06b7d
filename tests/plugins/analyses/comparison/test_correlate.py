"""Expected values come from scikit-bio 0.7.4, numpy's least squares and METHODS' examples."""

import numpy as np
import pandas
import pytest
from scipy.spatial.distance import pdist, squareform
from skbio.stats.distance import DistanceMatrix, mantel

import textcomp
from textcomp.statistics.mantel import Triangle, correlate_triangles
from textcomp.statistics.permutation import PermutationTest


@pytest.fixture
def correlate(write):
    def run(first, second, names="abcdefghijklmnopqrstuvwxyz", other_names=None, **options):
        files = {}
        for file, values, named in (
            ("x.csv", first, names),
            ("y.csv", second, other_names or names),
        ):
            matrix = squareform(values)
            lines = [",".join([n, *map(str, row)]) for n, row in zip(named, matrix, strict=False)]
            files[file] = "\n".join([",".join(["", *named[: len(matrix)]]), *lines])
        return textcomp.correlate(matrix=sorted(write(files).iterdir()), **options)

    return run


def test_reference_triangles(correlate):
    [row] = correlate([1, 2, 3], [2, 7, 6]).first
    assert (row["r"], row["partial_r"]) == (pytest.approx(0.7559289), None)


def test_matrices_are_matched_by_name(correlate):
    result = correlate([1, 2, 3], [6, 7, 9, 2, 9, 9], other_names="cbaz")
    assert result.first["r"] == pytest.approx([0.7559289])
    assert result.notes == ["On one side only, so left out: z."]


def test_a_strongly_negative_correlation_has_a_small_p(correlate):
    values = pdist(np.random.default_rng(0).random((12, 2)))
    [row] = correlate(values, 2 - values).first
    assert (row["r"], row["p"]) == (pytest.approx(-1), 0.001)


def test_ties_count_as_hits(correlate):
    assert correlate([1, 1, 2], [1, 1, 2], permutations=9999).first["p"] == pytest.approx(
        [1 / 3], abs=0.02
    )


@pytest.mark.parametrize("size", [15, 60])
def test_mantel_agrees_with_scikit_bio(size):
    random = np.random.default_rng(size)
    points = random.random((size, 3))
    x, y = pdist(points), pdist(points + 1.3 * random.random((size, 3)) * size**0.25)
    r, p, _ = mantel(squareform(x), squareform(y), permutations=9999, seed=1)
    found = correlate_triangles(
        Triangle("x", size, x), Triangle("y", size, y), PermutationTest(9999)
    )
    assert 0.01 < p < 0.99
    assert (found.r, found.p) == (pytest.approx(r), pytest.approx(p, abs=0.025))


def test_partial_r_regresses_out_both_sides_lengths(zipf_texts):
    texts, sides, effects = zipf_texts(14), [], []
    with textcomp.Session().open(texts) as corpus:
        for features in ("word", "trigram"):
            counts = corpus.counts(features).to_scipy().toarray()
            totals = counts.sum(axis=1, keepdims=True)
            sides.append(pdist(counts / totals))
            effects.append(pdist(1 / totals, lambda a, b: np.sqrt(a + b)[0]))
    design = np.column_stack([np.ones(91), *effects])
    left = [side - design @ np.linalg.lstsq(design, side)[0] for side in sides]
    [row] = textcomp.correlate(texts | {"empty": ""}, metrics=["word", "trigram"]).first
    assert (row["r"], row["partial_r"]) == pytest.approx(
        (np.corrcoef(sides)[0, 1], np.corrcoef(left)[0, 1])
    )
    assert row["texts"] == 14


def test_against_matches_texts_by_name(zipf_texts):
    texts = zipf_texts(8)
    translated = {name: text.replace("w", "v") for name, text in texts.items()} | {"extra": "v1"}
    result = textcomp.correlate(texts, against=translated, metrics=["word", "bigram"])
    assert result["correlations"]["r"] == pytest.approx([1, 1])
    assert result["within"]["r"][0] == pytest.approx(result["within"]["r"][1])


def test_saved_distances_can_be_correlated(examples, cli, tmp_path):
    texts, pairs, square = examples / "texts", tmp_path / "pairs.csv", tmp_path / "square.csv"
    cli("distances", texts, "-m", "word", "-o", pairs)
    cli("distances", texts, "-m", "bigram", "--square", "-o", square)
    expected = textcomp.correlate(texts, metrics=["word", "bigram"]).first["r"]
    assert textcomp.correlate(matrix=[pairs, square]).first["r"] == pytest.approx(expected)


def test_matrices_from_python():
    x, y = squareform([1, 2, 3]), squareform([6, 7, 2])
    named = [DistanceMatrix(x, list("abc")), pandas.DataFrame(y, list("cba"), list("cba"))]
    for matrices in (named, [x, y[::-1, ::-1]]):
        assert textcomp.correlate(matrix=matrices).first["r"] == pytest.approx([0.7559289])


def test_an_asymmetric_matrix_is_refused(write):
    file = write({"m.csv": ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,4,0"}) / "m.csv"
    with pytest.raises(textcomp.TextcompError, match="b to c is 3, but the way back is 4"):
        textcomp.correlate(matrix=[file, file])


def test_many_texts_stop_early_and_say_so():
    random = np.random.default_rng(0)
    points = random.random((510, 3))
    matrices = [squareform(pdist(each)) for each in (points, points**2, random.random((510, 3)))]
    result = textcomp.correlate(matrix=matrices)
    related, unrelated, _ = result.first
    assert (related["p"], related["permutations"]) == (0.001, 0)
    assert unrelated["p"] > 0.05
    assert 0 < unrelated["permutations"] < 999
    assert "stopped early" in result.notes[0]
    exact = textcomp.correlate(matrix=matrices[:2], permutations=199)
    assert (exact.first["p"][0], exact.first["permutations"][0], exact.notes) == (0.005, 199, [])


def test_each_point_names_its_texts(zipf_texts):
    pairs = textcomp.correlate(zipf_texts(6), metrics=["word", "bigram"])["pairs"]
    expected = textcomp.distances(zipf_texts(6)).first
    assert (list(pairs["a"]), list(pairs["b"])) == (list(expected["a"]), list(expected["b"]))
    assert pairs["word"] == pytest.approx(expected["distance"])
