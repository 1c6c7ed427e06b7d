import io
from xml.etree import ElementTree

import numpy as np
import pytest
from rich.cells import cell_len
from rich.console import Console

from textcomp import Bars, Dendrogram, Heatmap, Result, Scatter, Table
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
    small, remark = shapes.shrunk(Heatmap("h", list("abcd"), list("abcd"), values), 2, 2)
    assert (small.rows, small.values.tolist()) == (["a +1", "c +1"], [[1, 5], [5, 3]])
    assert "averaged" in remark


def test_a_deep_tree_is_cut_to_the_leaves_that_fit():
    count = 3000  # each text joins the chain of all before it
    chain = [[i + 1, count + i - 1 if i else 0, i + 1, i + 2] for i in range(count - 1)]
    leaves, forks = shapes.forks(
        Dendrogram("t", [*map(str, range(count))], np.array(chain, float)), 10
    )
    assert (len(leaves), len(forks)) == (10, 9)
    assert leaves[-1].endswith("+2990")
