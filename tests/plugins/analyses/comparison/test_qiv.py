"""`qiv`, `sample` and `compare`. Principal coordinates are checked against scikit-bio 0.7.4."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from textcomp_plugins.analyses.comparison import compare

import textcomp
from textcomp.statistics import scaling
from textcomp.statistics.mesh import mesh_sample
from textcomp.statistics.metrics import CHOOSING_METRIC


def coordinates(result):
    table = result["coordinates"]
    return np.column_stack([table[name] for name in table.names if name.startswith("axis")])


@pytest.mark.parametrize(("affinity", "sign"), [("distance", ""), ("given", "-")])
def test_reference_values(affinity, sign, write):
    matrix = ",A,B,C,D\na,0,~1,~4,~2\nb,~1,0,~2,~5\nc,~4,~2,0,~1\nd,~2,~5,~1,0".replace("~", sign)
    result = textcomp.qiv(matrix=write({"m.csv": matrix}) / "m.csv", affinity=affinity)
    assert result["axes"]["eigenvalue"] == pytest.approx([26.828427, 21.171573, 12])
    assert coordinates(result)[:, 0] == pytest.approx(
        [0.270598, 0.653281, -0.270598, -0.653281], abs=1e-6
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("full_spectrum", [1000, 5])
@pytest.mark.parametrize("metric", ["word", "bigram:hellinger", "word:manhattan"])
def test_agrees_with_principal_coordinates(metric, full_spectrum, zipf_texts, monkeypatch):
    monkeypatch.setattr(scaling, "FULL_SPECTRUM", full_spectrum)
    texts = zipf_texts(25)
    square = textcomp.distances(texts, metrics=metric, square=True).first
    expected = pcoa(DistanceMatrix([square[name] for name in texts]))
    result = textcomp.qiv(texts | {"empty": ""}, metric=metric)
    np.testing.assert_allclose(
        abs(coordinates(result)), abs(expected.samples.values[:, :3]), atol=1e-8
    )
    assert result["axes"]["eigenvalue"] == pytest.approx(2 * expected.eigvals.values[:3])
    if "manhattan" not in metric:
        assert result["axes"]["share"] == pytest.approx(expected.proportion_explained.values[:3])


def test_axes_name_the_ngrams_at_their_ends():
    result = textcomp.qiv({"a": "sun sun sky", "b": "sun sky sky", "c": "rain sky sky"}, axes=1)
    assert result["coordinates"]["axis1"][0] > 0
    assert (result["axes"]["low"][0], result["axes"]["high"][0]) == ("rain, sky", "sun")


def test_file_order_changes_nothing(examples, tmp_path):
    files = sorted((examples / "texts").glob("*/*.txt"))
    for file in reversed(files):
        textcomp.add(tmp_path / "t.duckdb", file)
    sources = [files, tmp_path / "t.duckdb"]
    np.testing.assert_allclose(*(coordinates(textcomp.qiv(s)) for s in sources), atol=1e-12)
    first, second = (textcomp.sample(source, n=4).first.rows() for source in sources)
    assert first == second


def test_axis_one_follows_the_year(data):
    result = textcomp.qiv(data / "sotu")
    years = [int(name[:4]) for name in result.first["document"]]
    assert abs(np.corrcoef(years, result.first["axis1"])[0, 1]) == pytest.approx(0.87, abs=0.01)


@given(arrays(float, (12, 2), elements=st.integers(0, 4)), st.integers(1, 12))
def test_a_mesh_sample_has_exactly_the_size_asked_for(points, count):
    assert len(set(mesh_sample(points, count).rows.tolist())) == count


def test_a_crowd_does_not_dominate_the_sample():
    crowd = np.array([[x, y] for x in (0, 0.01, 0.02) for y in (0, 0.01, 0.02)])
    assert sorted(mesh_sample(np.vstack([crowd, [[1, 0], [0, 1]]]), 3).rows) == [4, 9, 10]


def test_compare_agrees_with_the_single_commands(examples):
    texts = examples / "texts"
    result = textcomp.compare(texts)
    assert result.first.names[:4] == ["name", "label", "sentences", "tokens"]
    assert result["correlations"]["r"] == pytest.approx(textcomp.correlate(texts).first["r"])
    all_pairs = np.sort(textcomp.distances(texts, metrics=CHOOSING_METRIC).first["distance"])
    assert result["closest"]["distance"] == pytest.approx(all_pairs[:5])
    assert result["farthest"]["distance"] == pytest.approx(all_pairs[::-1][:5])
    on_its_own = textcomp.qiv(texts, metric=CHOOSING_METRIC)
    np.testing.assert_allclose(coordinates(result), coordinates(on_its_own))


@pytest.mark.parametrize(
    "texts",
    [
        {"a": "one two", "b": "three"},
        {"a": "same", "b": "same", "c": "same", "d": ""},
        {"a": "le chat est dans les arbres", "b": "il est dans les rues", "c": "je suis et il est"},
        {"a": "猫が好き。", "b": "犬が好き。", "c": "I like cats."},
    ],
)
def test_compare_copes_with_odd_collections(texts, write, cli):
    folder = write({f"{name}.txt": text for name, text in texts.items()})
    assert len(cli("compare", folder, "--format", "json").json["documents"]) == len(texts)
    assert cli("compare", folder).status == 0


def test_compare_samples_a_large_collection(zipf_texts, monkeypatch):
    monkeypatch.setattr(compare, "SAMPLED", 10)
    result = textcomp.compare(zipf_texts(30))
    assert (len(result["documents"]), set(result["correlations"]["texts"])) == (30, {10})
