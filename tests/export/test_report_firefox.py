"""The HTML report in headless Firefox, which Playwright cannot drive as Debian builds it."""

import shutil
import socket
import time

import pytest

from textcomp import Result, Scatter, Table
from textcomp.findings import Details

OFFLINE = {"network.dns.disabled": True, "ui.systemUsesDarkTheme": 1}


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox-esr on the PATH")
    start = pytest.importorskip("marionette_driver.marionette").Marionette
    log = str(tmp_path / "firefox.log")
    browser = start(bin=program, port=free_port(), headless=True, prefs=OFFLINE, gecko_log=log)
    browser.start_session()
    yield browser
    profile = browser.instance.profile
    browser.cleanup()
    profile.cleanup()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def texts(browser, selector):
    """The text of the elements that match, as soon as there are any."""
    script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)"
    for _ in range(300):
        if found := browser.execute_script(script, [selector]):
            return found
        time.sleep(0.1)
    return []


def press(browser, *keys):
    actions = browser.actions.sequence("key", "keyboard")
    for key in keys:
        actions.key_down(key).key_up(key)
    actions.perform()


def find(words):
    return (
        Table.from_rows(
            ["ngram", "year", "rate"], [(w, 1900 + n, n) for w in words for n in (1, 2)]
        ),
        Table.from_rows(["ngram", "before", "hit", "after"], [(w, "a", w, "b") for w in words]),
    )


def test_keys_searches_clicks_and_reloads(firefox, tmp_path):
    from marionette_driver.keys import Keys

    file, names = tmp_path / "report.html", "section td:first-child"
    table = Table({"ngram": ["up fan", "fan up", "今日は"], "x": [3, 2, 1], "y": [1, 2, 3]})
    charts = [Scatter("s", "t", "x", "y", "ngram")]
    Result({"t": table}, charts=charts, details=[Details({"t": ["ngram"]}, find)]).save(file)
    firefox.navigate(file.as_uri())
    assert texts(firefox, "body[data-ready] svg.marks")
    box = firefox.find_element("id", "search")
    box.click()
    press(firefox, *[Keys.TAB] * 3, Keys.ENTER)  # past the two buttons of the chart
    sorted_by = texts(firefox, "th[aria-sort]")
    press(firefox, Keys.TAB, " ")
    assert (sorted_by, texts(firefox, "th[aria-sort]")) == (["ngram"], ["x"])
    assert texts(firefox, names) == ["今日は", "fan up", "up fan"]

    mark = firefox.find_element("css selector", ".mark-symbol.role-mark path")
    firefox.actions.sequence("pointer", "finger", {"pointerType": "touch"}).click(mark).perform()
    assert texts(firefox, "#vg-tooltip-element.visible") == ["up fan · x 3 · y 1"]

    box.send_keys('"fan up"')
    firefox.refresh()
    assert texts(firefox, f"body[data-ready] {names}") == ["fan up"]
    firefox.find_element("css selector", ".word").click()
    assert texts(firefox, "dialog td.hit") == ["fan up"]
    assert len(texts(firefox, "dialog .mark-symbol.role-mark path")) == 2

    Result({"t": Table({"name": ["今日の朝", "明日"]})}).save(file)
    firefox.refresh()
    assert len(texts(firefox, f"body[data-ready] {names}")) == 2
    firefox.find_element("id", "search").send_keys("今日")
    assert texts(firefox, names) == ["今日の朝"]
