"""The HTML report in headless Chromium."""

from itertools import combinations

import numpy as np
import pytest

from textcomp import Bars, Dendrogram, Graph, Heatmap, Lines, Result, Scatter, Table
from textcomp.export import ExportContext
from textcomp.findings import Details

SIDES = (("x", "width"), ("y", "height"))


def column(page, number):
    return page.locator(f"section tbody td:nth-child({number})").all_text_contents()


def overlaps(texts):
    boxes = [each.bounding_box() for each in texts.all()]
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in SIDES)
    ]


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
    page.click("button.more")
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
    assert not overlaps(written)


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


def test_print_has_the_answer_and_the_first_rows(opened):
    import pypdfium2

    rows = {"name": [f"row{n}x" for n in range(1200)]}
    page = opened(Result({"t": Table(rows), "unseen": Table(rows, preview=0)}, "The answer."))
    (leaf,) = pypdfium2.PdfDocument(page.pdf())
    printed = leaf.get_textpage().get_text_range()
    assert all(part in printed for part in ("The answer.", "row19x", "the first 20 are shown"))
    assert not any(part in printed for part in ("Search", "row20x", "unseen"))
    assert len(column(page, 1)) == 2000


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


def test_the_keyboard_sorts_leaves_a_header_and_saves_a_chart(opened):
    table = Table({"name": ["b", "a"], "n": [1, 2]})
    page = opened(Result({"t": table}, charts=[Bars("My bars", "t", ("name",), "n")]))
    page.keyboard.press("Tab")
    for kind, start in (("png", b"\x89PNG"), ("svg", b"<svg")):
        page.keyboard.press("Tab")
        with page.expect_download() as saved:
            page.keyboard.press("Enter")
        assert saved.value.suggested_filename == f"my-bars.{kind}"
        assert saved.value.path().read_bytes().startswith(start)
    for keys, names in ((["Tab", "Enter"], "ab"), (["Space"], "ba"), (["Tab", "Space"], "ba")):
        for key in keys:
            page.keyboard.press(key)
        assert column(page, 1) == list(names)
    page.locator("th button").first.click()
    page.keyboard.press("Shift+Tab")
    assert page.evaluate("document.activeElement.textContent") == "Save as SVG"


SAID = [
    "fan up",
    "up the fan",
    "fan upstairs",
    "fan, up?",
    "今日",
    "今日は晴れ",
    "今日 は 雨",
    "かき",
    "がき",
]


def test_phrases_punctuation_and_unspaced_scripts_are_found(opened):
    page = opened(Result({"t": Table({"said": SAID})}))
    queries = {'"fan up"': [0], "“Fan up”": [0], "fan up": [0, 1, 3], "?": [3], "fan,": [3]}
    queries |= {'"fan ups': [2], "今日": [4, 5, 6], "今日は": [5, 6], "か": [7], "(": []}
    for query, rows in queries.items():
        page.fill("#search", query)
        assert column(page, 1) == [SAID[row] for row in rows], query


def test_a_search_or_sort_shows_the_top_rows(opened):
    page = opened(Result({"t": Table({"name": [f"row {n}" for n in range(500)]})}))
    for act in (lambda: page.click("th"), lambda: page.fill("#search", "row")):
        page.locator("tbody tr").nth(300).scroll_into_view_if_needed()
        act()
        assert page.evaluate("document.querySelector('section .scroll').scrollTop") == 0


def test_another_report_under_the_same_name_starts_afresh(opened, tmp_path):
    page = opened(Result({"t": Table({"a": [1], "b": [2], "c": [3]})}))
    page.locator("th").last.click()
    table = Table({"name": ["x", "y"], "n": [1, 2]})
    Result({"t": table}, charts=[Bars("b", "t", ("name",), "n")]).save(tmp_path / "report.html")
    page.reload()
    page.wait_for_selector("body[data-ready] svg.marks")
    page.locator("#search").press_sequentially("y")
    assert column(page, 1) == ["y"]


def test_many_found_names_cover_no_other(opened):
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    names = [f"{'lincoln' if n < 30 else 'other'} speech number {n}" for n in range(300)]
    table = Table({"name": names, "x": x, "y": y})
    page = opened(Result({"t": table}, charts=[Scatter("s", "t", "x", "y", "name")]))
    page.fill("#search", "lincoln")
    page.wait_for_selector("path[opacity='0.08']")
    written = page.locator(".role-mark text[opacity='1']")
    assert (written.count(), overlaps(written)) == (30, [])


def test_charts_name_their_parts_and_leave_no_group_out(opened):
    sets = [f"{'long common start ' * 3}{n} {'long common end ' * 3}" for n in range(40)]
    rows = [(target, name, 1.0, 1861.0) for target in ("first", "second") for name in sets]
    table = Table.from_rows(["target", "set", "distance", "year"], rows, caption="See `sql`.")
    charts = [
        Bars("b", "t", ("target", "set"), "distance", "set"),
        Lines(
            "l",
            "t",
            "year",
            "distance",
            mark=1861,
            stretches=[(1800, 1850, "Emma")],
            facet="target",
        ),
    ]
    page = opened(Result({"t": table}, charts=charts))
    bars, lines = (
        c.locator(".role-mark text").all_text_contents() for c in page.locator("svg.marks").all()
    )
    assert len(set(bars)) == 30 == 2 * sum(name.startswith("second") for name in bars)
    assert sorted(lines) == ["1861", "1861", "Emma", "Emma"]
    assert (column(page, 4)[0], page.inner_text("section .caption")) == ("1861", "See sql.")


def test_a_curve_does_not_run_from_one_stretch_into_the_next(opened):
    table = Table({"word": [1, 2, 4, 5], "share": [0, 0, 1, 1]})
    chart = Lines("l", "t", "word", "share", stretches=[(0, 3, "Emma"), (3, 6, "Persuasion")])
    assert opened(Result({"t": table}, charts=[chart])).locator(".mark-line path").count() == 2


def test_a_phone_shows_every_column_and_answers_a_tap(opened):
    columns = {"rank": [1, 2], "document": ["banking/accounts/savings"] * 2, "score": [0.1, 0.9]}
    table = Table(columns | {"text": ["Please move the money to my other account. " * 4] * 2})
    chart = Scatter("s", "t", "rank", "score")
    page = opened(Result({"t": table}, charts=[chart]), 390, has_touch=True, is_mobile=True)
    assert all(
        box["x"] + box["width"] <= 390
        for box in (c.bounding_box() for c in page.locator("td").all())
    )
    dot = page.locator(".mark-symbol.role-mark path").first.bounding_box()
    for miss in (4, 18):
        page.touchscreen.tap(dot["x"] + miss, dot["y"] + 4)
        assert page.inner_text("#vg-tooltip-element.visible") == "rank 1 · score 0.100"
        page.tap("h1")
        assert not page.is_visible("#vg-tooltip-element")


def test_the_dark_style_reaches_the_charts(opened, every_chart):
    page = opened(every_chart(5), color_scheme="dark")
    inks = (
        page.locator("svg.marks")
        .first.locator("text")
        .evaluate_all("all => all.map(text => parseInt(getComputedStyle(text).fill.slice(4)))")
    )
    assert min(inks) > 128
    assert page.locator("svg.marks path.background[fill=white]").count() == 1  # the heat map's
    assert page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))") < 50


@pytest.mark.parametrize("along", [["north", "south"], [1861, 1862]], ids=["labels", "years"])
def test_a_click_on_a_word_shows_its_rates_and_lines(along, opened, awkward):
    def find(words):
        rates = [(word, at, 2.5) for word in words for at in along]
        lines = [(word, "d", "left of", word, "and right") for word in words]
        return (
            Table.from_rows(["ngram", "by", "per_million"], rates),
            Table.from_rows(["ngram", "document", "before", "hit", "after"], lines),
        )

    table = Table({"words": ["cat", f"dog, {awkward[1]}"], "n": [1, 2]})
    details, chart = Details({"t": ["words"]}, find, ", "), Bars("b", "t", ("words",), "n")
    page = opened(Result({"t": table}, charts=[chart], details=[details]))
    page.locator("#charts .mark-rect.role-mark path").first.click()
    assert page.inner_text("dialog td.hit") == "cat"
    page.wait_for_selector("dialog svg")
    mark = page.locator("dialog .role-mark:not(.mark-line) path").first
    assert tooltip(page, mark) == f"{along[0]}: 2.500"
    page.keyboard.press("Escape")
    page.locator("th button").last.focus()
    for key in ("Tab", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("dialog h2") == page.inner_text("dialog td.hit") == awkward[1]
    assert page.evaluate("window.ran") is None


def test_errors_of_an_alignment_are_marked(opened):
    page = opened(Result({"t": Table({"alignment": ["turn [on → off] the [ → a] light"]})}))
    assert page.locator("mark").all_inner_texts() == ["[on → off]", "[ → a]"]


def test_concordance_lines_are_aligned_and_searched_whole(opened):
    rows = [("far " * 40 + "love of", "freedom", "and more " * 20), ("for", "freedom", "now")]
    page = opened(Result({"t": Table.from_rows(["before", "hit", "after"], rows)}))
    first, second = (cell.bounding_box() for cell in page.locator("td.hit").all())
    assert (first["x"], round(first["height"])) == (
        second["x"],
        pytest.approx(second["height"], abs=1),
    )
    page.fill("#search", '"for freedom now"')
    assert column(page, 3) == ["now"]
