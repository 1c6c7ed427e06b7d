"""Word and OpenDocument files: a file is one document."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from textcomp import Document, Input

from .markup import prose

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Text boxes are stored twice, text that was moved is also stored where it came from, and an empty
# field of a form holds its prompt.
_WORD_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_WORD_ASIDES = """.//w:moveFrom//w:r | .//w:del//w:r | .//w:rt//w:r
    | .//w:sdt[w:sdtPr/w:showingPlcHdr[not(@w:val = '0' or @w:val = 'false')]]//w:r"""
_WORD_SIGNS = {W + tag: " " for tag in ("br", "cr", "tab", "ptab", "footnoteReference")}
_WORD_SIGNS[W + "noBreakHyphen"] = "-"
_ODF_ASIDES = """note annotation tracked-changes ruby-text title desc placeholder hidden-text
    table-of-content-source"""
ODF_ASIDES = frozenset(_ODF_ASIDES.split())
_ODF_SPACES = {"p": "\n\n", "h": "\n\n", "s": " ", "tab": " ", "line-break": " "}
_ODF_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0"


def read_word(source: Input) -> Iterator[Document]:
    """The body with its tables, as it reads once tracked changes are accepted."""
    import docx

    with source.unzipped("Word document") as (path, _):
        document = docx.Document(str(path))
        paragraphs = list(_word_paragraphs(document.element.body, document.styles.element))
    yield prose(source, paragraphs)


def _word_paragraphs(body: Any, styles: Any) -> Iterator[str]:
    @cache
    def hides(style_id: str | None) -> bool | None:
        style, seen = styles.get_by_id(style_id) if style_id else None, []
        while style is not None and style not in seen and _vanishes(style) is None:
            seen.append(style)
            style = style.base_style
        return None if style is None else _vanishes(style)

    def is_shown(run: Any, paragraph: Any) -> bool:
        if run in asides or next(run.iterancestors(W + "p")) is not paragraph:
            return False
        verdicts = (_vanishes(run), hides(run.style), hides(paragraph.style))
        return not next((each for each in verdicts if each is not None), False)

    asides = set(body.xpath(_WORD_ASIDES))
    for paragraph in body.xpath(_WORD_PARAGRAPHS):
        runs = (run for run in paragraph.iter(W + "r") if is_shown(run, paragraph))
        yield "".join(
            (part.text or "") if part.tag == W + "t" else _WORD_SIGNS.get(part.tag, "")
            for run in runs
            for part in run
        )


def _vanishes(element: Any) -> bool | None:
    """Whether a run or style is hidden, or None if it does not say."""
    mark = element.find(f"{W}rPr/{W}vanish")
    return None if mark is None else mark.get(W + "val") not in ("0", "false", "off")


def read_open_document(source: Input) -> Iterator[Document]:
    from odf.opendocument import load
    from odf.style import TextProperties

    with source.unzipped("OpenDocument text") as (path, _):
        document = load(str(path))
        hiding = filter(_is_undisplayed, document.getElementsByType(TextProperties))
        styles = {each.parentNode.getAttribute("name") for each in hiding}
        text = "".join(_odf_pieces(document.body, styles))
    yield prose(source, text.split("\n\n"))


def _odf_pieces(node: Any, hidden_styles: set[str]) -> Iterator[str]:
    if node.nodeType != node.ELEMENT_NODE:
        yield re.sub(r"\s+", " ", node.data)
        return
    name, style = node.qname[1], node.getAttrNS(_ODF_TEXT, "style-name")
    if name not in ODF_ASIDES and style not in hidden_styles and not _is_undisplayed(node):
        yield _ODF_SPACES.get(name, "")
        for child in node.childNodes:
            yield from _odf_pieces(child, hidden_styles)
        yield _ODF_SPACES.get(name, "")


def _is_undisplayed(node: Any) -> bool:
    return node.getAttrNS(_ODF_TEXT, "display") == "none"
