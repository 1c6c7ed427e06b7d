import io
from xml.etree import ElementTree

import numpy as np
import pytest
from pypdf import PdfReader
from rich.cells import cell_len
from rich.console import Console
from scipy.cluster import hierarchy

from textcomp import Bars, Dendrogram, Heatmap, Result, Scatter, Table, TextcompError
from textcomp.display.screen import Screen
from textcomp.export import shapes


@pytest.mark.parametrize("count", [0, 1, 2, 6, 300])
def test_every_chart_draws_in_svg_and_in_80_columns(every_chart, tmp_path, count):
    result = every_chart(count)
    result.save(tmp_path / "a.svg")
    elements = list(ElementTree.parse(tmp_path / "a.svg").iter())
    assert {chart.title for chart in result.charts} <= {element.text for element in elements}
    assert not [element for element in elements if element.tag.endswith(("script", "img"))]
    Screen(Console(file=(screen := io.StringIO()), width=80)).result(result)
    assert max(map(cell_len, screen.getvalue().splitlines())) <= 80
    assert "\x1b" not in screen.getvalue()


def test_undefined_values_are_left_out(tmp_path):
    table = Table({"x": [1.0, None, np.inf], "y": np.array([1, 2, np.nan])})
    blank = Heatmap("h", ["a", "b"], ["a", "b"], np.full((2, 2), np.nan))
    result = Result(
        {"t": table}, charts=[Scatter("s", "t", "x", "y"), Bars("b", "t", ("y",), "x"), blank]
    )
    result.save(tmp_path / "a.svg")
    result.show()
    assert "1 of 3 points" in (tmp_path / "a.svg").read_text()


def test_japanese_labels_are_glyphs_and_not_boxes(tmp_path):
    pytest.importorskip("noto_cjk_sans_jp_regular")

    def picture(name):
        chart = Bars("Bars", "t", ("name",), "x")
        Result({"t": Table({"name": [name], "x": [1]})}, charts=[chart]).save(tmp_path / "a.png")
        return (tmp_path / "a.png").read_bytes()

    assert picture("漱石").startswith(b"\x89PNG")
    assert picture("漱石") == picture("漱石") != picture("鴎外")  # boxes would look the same


def test_a_large_matrix_is_averaged_without_its_diagonal():
    values = np.array([[0, 1, 2, 4], [1, 0, 6, 8], [2, 6, 0, 3], [4, 8, 3, 0]])
    small = shapes.shrunk(Heatmap("h", list("abcd"), list("abcd"), values), 2)
    assert (small.rows, small.values.tolist()) == (["a +1", "c +1"], [[1, 5], [5, 3]])
    assert "averaged" in small.remark


def test_a_deep_tree_is_cut_to_the_leaves_that_fit():
    count = 3000  # each text joins the chain of all before it
    chain = [[i + 1, count + i - 1 if i else 0, i + 1, i + 2] for i in range(count - 1)]
    leaves, forks = shapes.forks(
        Dendrogram("t", [*map(str, range(count))], np.array(chain, float)), 10
    )
    assert (len(leaves), len(forks)) == (10, 9)
    assert leaves[-1].name.endswith("+2990")


def test_one_chart_alone_and_as_pdf(every_chart, tmp_path):
    result = every_chart(6)
    for chart in (5, "heat"):
        result.save(tmp_path / "a.pdf", chart=chart)
        text = PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
        assert "Heat" in text and "Tree" not in text
    with pytest.raises(TextcompError, match="2: Curve; 3: Bars"):
        result.save(tmp_path / "a.pdf", chart=7)


def test_a_notebook_shows_the_charts(every_chart):
    assert every_chart(3)._repr_html_().count('<img src="data:image/svg+xml') == 6


def texts_of(result, tmp_path):
    result.save(tmp_path / "a.svg")
    return [each.text for each in ElementTree.parse(tmp_path / "a.svg").iter() if each.text]


def test_years_get_a_continuous_scale(tmp_path):
    years = np.arange(1790, 2020)
    table = Table({"x": years % 7, "y": years % 5, "year": [*map(str, years[1:]), None]})
    result = Result({"t": table}, charts=[Scatter("s", "t", "x", "y", group="year")])
    written = texts_of(result, tmp_path)
    assert "1900" in written and "other" not in written and "1901" not in written
    assert "linearGradient" in (tmp_path / "a.svg").read_text()


def test_each_facet_has_its_own_axis(tmp_path):
    rows = [("a", "word", 0.1), ("a", "perplexity", 900.0)]
    chart = Bars("b", "t", ("set",), "distance", facet="metric")
    table = Table.from_rows(["set", "metric", "distance"], rows)
    assert {"word", "perplexity", "0.10", "900"} <= set(
        texts_of(Result({"t": table}, charts=[chart]), tmp_path)
    )


def test_a_near_duplicate_does_not_stretch_the_shades():
    assert shapes.usual_span(np.array([0.001, 0.5, 0.52, 0.55, 0.56, 0.6])) == (0.5, 0.6)


@pytest.mark.parametrize("seed", range(5))
def test_a_label_is_nearest_to_its_own_point(seed):
    columns, rows = np.random.default_rng(seed).integers(400, size=(2, 120))
    spots = shapes.place_labels(columns, rows, [50] * 120, (400, 400), 5)
    assert len(spots) > 5
    for point, start in spots.items():
        across = np.maximum(start - columns, columns - (start + 49)).clip(0)
        assert np.hypot(across, (abs(rows - rows[point]) - 5).clip(0)).argmin() == point


def test_the_tree_has_scipys_shape():
    joins = hierarchy.linkage(np.random.default_rng(0).normal(size=(20, 2)), "average")
    expected = hierarchy.dendrogram(joins, no_plot=True)
    leaves, forks = shapes.forks(Dendrogram("t", [*map(str, range(20))], joins), 50)
    assert [leaf.name for leaf in leaves] == expected["ivl"]
    assert [[f.upper[1], f.height, f.height, f.lower[1]] for f in forks] == expected["dcoord"]
