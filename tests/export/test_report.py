"""The HTML report in headless Chromium."""

import shutil

import pytest

from textcomp.export.report import html_report


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


def test_the_report_works_offline_and_names_stay_text(browser, every_chart, awkward, tmp_path):
    result, file = every_chart(12), tmp_path / "report.html"
    file.write_text(html_report(result, "textcomp qiv '<b>'", {"axes": 3, "top": None}), "utf-8")
    page, requests, errors = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(file.as_uri())
    page.wait_for_selector("body[data-ready]")
    assert page.locator("#charts svg.marks").count() == len(result.charts)
    assert page.inner_text(".headline") == awkward[0]
    assert page.inner_text("pre") == "textcomp qiv '<b>'"
    assert page.locator("dt").all_inner_texts() == ["axes", "textcomp"]

    column = result.first[awkward[4]]
    for order in column.argsort(), column.argsort()[::-1]:
        page.locator("th").nth(2).click()
        shown = page.locator("td:nth-child(3)").evaluate_all(
            "tds => tds.map(td => +td.dataset.value)"
        )
        assert shown == column[order].tolist()

    dots = page.locator("#charts .mark-symbol.role-mark").first.locator("path")
    dots.nth(1).hover()
    assert page.inner_text("#vg-tooltip-element").startswith(awkward[1])

    page.fill("#search", "TEXT 3")
    assert page.locator("tbody tr:visible").count() == 2  # as a name, and as the next one
    page.wait_for_selector("path[opacity='0.08']")
    assert dots.and_(page.locator("[opacity='1']")).count() == 2

    assert page.evaluate("window.ran") is None
    assert (requests, errors) == ([file.as_uri()], [])
