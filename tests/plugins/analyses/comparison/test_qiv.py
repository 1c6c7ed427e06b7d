"""`qiv` and `sample`. Principal coordinates are checked against scikit-bio 0.7.4."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa

import textcomp
from textcomp.statistics import scaling
from textcomp.statistics.mesh import mesh_sample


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
    assert result["axes"]["follows"][0] == "year"


@given(arrays(float, (12, 2), elements=st.integers(0, 4)), st.integers(1, 12))
def test_a_mesh_sample_has_exactly_the_size_asked_for(points, count):
    assert len(set(mesh_sample(points, count).rows.tolist())) == count


def test_a_crowd_does_not_dominate_the_sample():
    crowd = np.array([[x, y] for x in (0, 0.01, 0.02) for y in (0, 0.01, 0.02)])
    assert sorted(mesh_sample(np.vstack([crowd, [[1, 0], [0, 1]]]), 3).rows) == [4, 9, 10]


def test_negative_eigenvalues_count_against_the_shares():
    matrix = np.array([[0, 1, 1, 1], [1, 0, 4, 1], [1, 4, 0, 1], [1, 1, 1, 0]])
    centring = np.eye(4) - 1 / 4
    values = np.linalg.eigvalsh(-centring @ matrix**2 @ centring)
    result = textcomp.qiv(matrix=matrix)
    assert result["axes"]["share"][0] == pytest.approx(values[-1] / abs(values).sum())
    assert "100%" not in result.headline
    assert "negative eigenvalues" in result.notes[0]


def test_an_axis_names_the_metadata_that_it_follows():
    texts = [
        {
            "id": f"t{n}",
            "age": n,
            "town": "ab"[n % 2],
            "text": "x " * n + "y " * (40 - n) + ("p " if n % 2 else "q ") * 9,
        }
        for n in range(40)
    ]
    result = textcomp.qiv(texts, axes=2)
    assert result["axes"]["follows"].tolist() == ["age", "town"]
    [chart] = result.charts
    assert (chart.group, result.first["age"].dtype.kind) == ("age", "f")
    assert "% of the variation; follows age" in chart.x_title
    assert textcomp.qiv(texts, colour="town").charts[0].group == "town"


def test_the_strongest_column_is_named_and_the_labels_colour_the_map():
    random = np.random.default_rng(0)
    texts = [
        {
            "id": f"t{n:02}",
            "label": f"genre{n % 12}",
            "speakers": int(n % 2 + (random.random() < 0.6)),
            "text": " ".join(f"w{w}" for w in random.integers(20, size=300) + 10 * (n % 2)),
        }
        for n in range(96)
    ]
    result = textcomp.qiv(texts)
    assert result["axes"]["follows"][0] == "label"
    assert result.charts[0].group == "label"
    unlabelled = textcomp.qiv([text | {"label": None} for text in texts])
    assert unlabelled["axes"]["follows"][0] == unlabelled.charts[0].group == "speakers"
