"""The HTML report in headless Chromium."""

import io
import shutil

import numpy as np
import pytest

from textcomp import Dendrogram, Graph, Heatmap, Result, Scatter, Table
from textcomp.export import ExportContext
from textcomp.export.report import html_report


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's report, and holds that it fetches nothing and logs no error."""
    requests, errors, file = [], [], tmp_path / "report.html"

    def open_report(result, width=1280, context=None):
        file.write_text(html_report(result, context or ExportContext()), "utf-8")
        page = browser.new_page(offline=True, viewport={"width": width, "height": 900})
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    assert (set(requests), errors) == ({file.as_uri()}, [])


def column(page, number):
    return page.locator(f"tbody td:nth-child({number})").all_text_contents()


def tooltip(page, mark):
    mark.scroll_into_view_if_needed()
    mark.hover(force=True)
    return page.inner_text("#vg-tooltip-element")


def test_the_report_works_offline_and_names_stay_text(opened, every_chart, awkward):
    result = every_chart(12)
    context = ExportContext(command="textcomp qiv '<b>'", settings={"axes": 3, "top": None})
    page = opened(result, context=context)
    assert page.locator("#charts svg.marks").count() == len(result.charts)
    assert page.inner_text(".headline") == awkward[0]
    assert page.inner_text("pre") == "textcomp qiv '<b>'"
    assert page.locator("dt").all_inner_texts() == ["axes", "textcomp"]

    values = result.first[awkward[4]]
    for order in values.argsort(), values.argsort()[::-1]:
        page.locator("th").nth(2).click()
        shown = page.locator("td:nth-child(3)").evaluate_all(
            "all => all.map(c => +c.dataset.value)"
        )
        assert shown == values[order].tolist()

    dots = page.locator("#charts .mark-symbol.role-mark").first.locator("path")
    assert tooltip(page, dots.nth(1)).startswith(awkward[1])

    page.fill("#search", "TEXT_3")
    assert page.locator("tbody tr:visible").count() == 2  # as a name, and as the next one
    page.wait_for_selector("path[opacity='0.08']")
    assert dots.and_(page.locator("[opacity='1']")).count() == 2
    page.fill("#search", awkward[4])
    assert page.evaluate("window.ran") is None


def test_sorting_and_searching_see_every_row(opened):
    numbers = np.arange(30_000.0)[::-1]
    names = [f"lincoln {n}" if n % 100 == 99 else f"other {n}" for n in range(len(numbers))]
    page = opened(Result({"t": Table({"name": names, "distance": numbers})}))
    assert page.inner_text("output") == "30,000 rows; the first 1,000 are shown"
    page.locator("th").nth(1).click()
    assert column(page, 1)[0] == "lincoln 29999"
    page.click("section button")
    assert len(column(page, 1)) == 2000
    page.fill("#search", "lincoln")
    assert (len(column(page, 1)), page.inner_text("output")) == (300, "300 of 30,000 rows match")


PAIRS = [
    ("go", "no"),
    ("good night", "goodbye"),
    ("1861_abraham_lincoln_r", "Émile"),
    ("Austen_Emma", "Eliot_Adam"),
    ("Austen_Adam", "Eliot_Emma"),
    ("夏目漱石", "x"),
]


def test_a_search_finds_what_people_mean(opened):
    page = opened(Result({"t": Table.from_rows(["a", "b"], PAIRS)}))
    queries = {"go": 0, "goo": 1, "Abraham Lincoln": 2, "lincoln abraham": 2, "emile": 2}
    for query, row in (queries | {"Austen_Emma Eliot_Adam": 3, "漱石": 5}).items():
        page.fill("#search", query)
        assert column(page, 1) == [PAIRS[row][0]], query


def test_a_search_lights_averaged_rows_and_names_points(opened):
    random = np.random.default_rng(0)
    names = [f"{n}_lincoln" if 101 <= n <= 104 else f"{n}_other" for n in range(160)]
    places = random.normal(size=(2, 160)) * np.where(np.arange(160) % 50, 0.01, 1)
    charts = [
        Heatmap("h", names, names, random.random((160, 160))),
        Scatter("s", "t", "x", "y", "name"),
    ]
    page = opened(
        Result({"t": Table({"name": names, "x": places[0], "y": places[1]})}, charts=charts)
    )
    page.fill("#search", "lincoln")
    page.wait_for_selector("path[opacity='0.08']")
    heatmap, points = page.locator("#charts svg.marks").all()
    lit = heatmap.locator(".role-mark text[opacity='1']").all_text_contents()
    assert set(lit) == {"100_other +1", "102_lincoln +1", "104_lincoln +1"}
    assert heatmap.locator(".mark-rect.role-mark path[opacity='1']").count() == 3 * 80 + 3 * 77
    written = points.locator(".role-mark text[opacity='1']")
    assert sorted(written.all_text_contents()) == names[101:105]
    heights = sorted(each.bounding_box()["y"] for each in written.all())
    assert np.diff(heights).min() >= 10


@pytest.mark.parametrize("width", [390, 800, 1280, 1920])
def test_charts_fit_the_window_and_stay_readable(opened, every_chart, width):
    page = opened(every_chart(120), width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for chart in page.locator("#charts svg.marks").all():
        box = chart.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= width
        assert box["width"] / float(chart.get_attribute("width")) > 0.65
    holders = page.locator("#charts > div")
    assert holders.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


def test_print_has_every_row_and_no_search_bar(opened):
    from pypdf import PdfReader

    page = opened(Result({"t": Table({"name": [f"row{n}x" for n in range(1200)]})}))
    printed = "".join(leaf.extract_text() for leaf in PdfReader(io.BytesIO(page.pdf())).pages)
    assert all(f"row{n}x" in printed for n in range(1200))
    assert "Search" not in printed and "are shown" not in printed


def test_numbers_branches_points_and_arrows_tell_their_values(opened):
    rows = [("bat", "pat", 0.25, 1), ("pat", "bat", 0.125, 2)]
    table = Table.from_rows(["spoken", "heard", "rate", "n"], rows, percent=["rate"])
    charts = [
        Heatmap("h", ["a", "b"], ["c", "d"], np.array([[0.1, 0.2], [0.3, 0.4]])),
        Dendrogram(
            "d",
            ["a", "b", "c"],
            np.array([[0, 1, 1, 2], [2, 3, 2, 3.0]]),
            support=np.array([0.8, 1]),
        ),
        Scatter("s", "t", "rate", "n", tooltip=("spoken", "heard")),
        Graph("g", "t", "spoken", "heard", "rate"),
    ]
    page = opened(Result({"t": table}, charts=charts))
    heatmap, tree, points, graph = page.locator("#charts svg.marks").all()
    assert tooltip(page, heatmap.locator(".role-mark text", has_text="0.200")) == "a / d: 0.200"
    assert tooltip(page, points.locator(".mark-symbol.role-mark path").first) == (
        "spoken bat · heard pat · rate 25.0% · n 1"
    )
    assert tooltip(page, graph.locator(".mark-symbol.role-mark path").last) == "pat → bat: 12.5%"
    branch = tree.locator("line[stroke='transparent']").first
    assert tooltip(page, branch) == "2 texts join at distance 1, support 80%: a, b"


def test_going_back_gives_the_same_view(opened):
    page = opened(Result({"t": Table({"name": ["b one", "a one", "two"]})}))
    page.click("th")
    page.fill("#search", "one")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("body[data-ready]")
    assert (page.input_value("#search"), column(page, 1)) == ("one", ["a one", "b one"])
