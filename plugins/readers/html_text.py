"""The text that a browser shows of an HTML page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from textcomp import Input

from .markup import declared_in_html, declared_in_xml

_HIDDEN = """head script style title template noscript noembed noframes iframe rt rp svg datalist
    annotation annotation-xml audio video canvas object meter progress"""
_BLOCKS = """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main
    menu nav ol optgroup option p plaintext pre search section select summary table td textarea th
    tr ul xmp"""
_SPACED = "br img input label button output math mi mn mo mtext embed"
HIDDEN, BLOCKS, SPACED = (frozenset(tags.split()) for tags in (_HIDDEN, _BLOCKS, _SPACED))
CLOSED = "[hidden], dialog:not([open]), [popover]"
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([a-zA-Z][\w:-]*)(\s[^<>]*)?/>")  # of XHTML
_SELECTOR = re.compile(r"(?:\([^()]*\)|[^,])+")  # one of a list
_PURPOSES = ("role", "epub:type")
_NOTE_NUMBER = re.compile(r"\s*[\[(]?\d")


def shown_text(page: Input) -> str:
    """The text with an empty line between blocks. Style sheets in other files are not read."""
    from selectolax.lexbor import LexborHTMLParser

    markup = page.text(declared_in_html(page) or declared_in_xml(page))
    tree = LexborHTMLParser(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", markup))
    text = "".join(_pieces(tree.body, _displays(tree))) if tree.body else ""
    return re.sub(r" ?\n\s+", "\n\n", re.sub("  +", " ", text)).strip()


def _pieces(body: Any, displays: dict[int, str]) -> Iterator[str]:
    waiting: list[Any] = list(body.iter(include_text=True))[::-1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        elif (tag := node.tag or "") == "-text":
            yield re.sub(r"\s+", " ", node.text_content)
        elif tag in HIDDEN or (display := displays.get(node.mem_id, "")) == "none":
            yield " " * (tag in ("svg", "iframe", "audio", "video", "canvas", "object"))
        elif tag != "-comment":
            children = list(node.iter(include_text=True))
            if tag == "details" and "open" not in node.attributes:
                children = [child for child in children if child.tag == "summary"]
            yield (space := _space(node, tag, display))
            waiting += [space, *children[::-1]]


def _space(node: Any, tag: str, display: str) -> str:
    """What parts an element from its neighbours."""
    if tag in BLOCKS or display in ("block", "flex", "grid", "list-item", "table-cell"):
        return "\n\n"
    if tag == "sup":
        return " " * bool(_NOTE_NUMBER.match(node.text()))
    if tag == "a" and any("noteref" in (node.attrs.get(key) or "") for key in _PURPOSES):
        return " "
    # A page's own elements get their layout from scripts, so two that touch are kept apart.
    touches = "-" in tag and node.next is not None and "-" in (node.next.tag or "")[1:]
    return " " * (tag in SPACED or touches)


def _displays(tree: Any) -> dict[int, str]:
    """The `display` that styles give to elements, of which the most specific holds."""
    import tinycss2

    displays: dict[int, str] = {}
    sheets = (node for node in tree.css("style") if node.attributes.get("media") != "print")
    rules = [rule for node in sheets for rule in _rules(tinycss2.parse_stylesheet(node.text()))]
    for selector, display in sorted(
        [(CLOSED, "none"), *rules], key=lambda rule: _specificity(rule[0])
    ):
        with suppress(Exception):  # as a browser passes over a selector that it does not know
            displays |= {node.mem_id: display for node in tree.css(selector)}
    for node in tree.css("[style*=display i], [style*=visibility i]"):
        if display := _display(node.attributes["style"]):
            displays[node.mem_id] = display
    return displays


def _specificity(selector: str) -> tuple[int, int]:
    if selector == CLOSED:  # pages mean these to beat the rules that reset every element
        return 0, 1
    return selector.count("#"), sum(map(selector.count, ".[:"))


def _rules(rules: list[Any], is_conditional: bool = False) -> Iterator[tuple[str, str]]:
    """Selectors with their `display`. What is hidden only on some screens counts as shown."""
    import tinycss2

    for rule in rules:
        if rule.type == "qualified-rule":
            display, selector = _display(rule.content), tinycss2.serialize(rule.prelude).strip()
            if display and not (display == "none" and is_conditional) and "::" not in selector:
                yield from ((each, display) for each in _SELECTOR.findall(selector))
        elif rule.type == "at-rule" and rule.content and not is_conditional:
            is_for_print = tinycss2.serialize(rule.prelude).strip() == "print"
            yield from _rules(tinycss2.parse_rule_list("" if is_for_print else rule.content), True)


def _display(declarations: Any) -> str:
    import tinycss2

    given = {
        each.lower_name: tinycss2.serialize(each.value).strip().lower()
        for each in tinycss2.parse_declaration_list(declarations)
        if each.type == "declaration"
    }
    return "none" if given.get("visibility") in ("hidden", "collapse") else given.get("display", "")
