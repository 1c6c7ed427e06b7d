import shutil

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from textcomp import Bars, Dendrogram, Graph, Heatmap, Lines, Result, Scatter, Table
from textcomp.export import ExportContext
from textcomp.export.report import html_report

AWKWARD = [
    "</script><script>window.ran=1</script>",
    "<img src=x onerror='window.ran=1'>",
    "[bold]:smile:",
    "\x1b[31mred",
    'a.b["c"] \\ $title',
    "夏目漱石",
]


def charted(count):
    """A result with every kind of chart, whose texts, labels and columns have awkward names."""
    names = (AWKWARD + [f"text {i}" for i in range(count)])[:count]
    x, y = AWKWARD[4], AWKWARD[1]
    places = np.random.default_rng(0).normal(size=(count, 2))
    columns = {"name": names, "next": names[1:] + names[:1], x: places[:, 0], y: abs(places[:, 1])}
    charts = [
        Scatter(AWKWARD[0], "texts", x, y, label="name", group="next"),
        Lines("Curve", "texts", y, x, log_x=True, mark=0.5),
        Bars("Bars", "texts", ("name",), x),
        Graph("Graph", "texts", "name", "next", y),
    ]
    if count > 1:
        charts.append(Heatmap("Heat", names, names, squareform(pdist(places))))
        charts.append(Dendrogram("Tree", names, linkage(places, "average"), cut=1))
    return Result({"texts": Table(columns, caption=AWKWARD[1])}, AWKWARD[0], [AWKWARD[3]], charts)


@pytest.fixture
def awkward():
    return AWKWARD


@pytest.fixture
def every_chart():
    return charted


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's report, and holds that it fetches nothing and logs no error."""
    requests, errors, pages, file = [], [], [], tmp_path / "report.html"

    def open_report(result, width=1280, context=None, **device):
        file.write_text(html_report(result, context or ExportContext()), "utf-8")
        page = browser.new_page(offline=True, viewport={"width": width, "height": 900}, **device)
        pages.append(page)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert (errors, set(requests)) == ([], {file.as_uri()})
