"""Word, OpenDocument, RTF and PDF files: a file is one document."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import textcomp
from textcomp import Document, Input, Reader

from .markup import unreadable

# Text boxes are stored twice, and text that was moved is also stored where it came from.
_WORD_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_WORD_RUNS = ".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::w:rt)]"
_ODF_ASIDES = ("note", "annotation", "tracked-changes", "ruby-text", "title", "desc")
_ODF_SPACES = {"p": "\n\n", "h": "\n\n", "s": " ", "tab": " ", "line-break": " "}
_HYPHENATED = re.compile(r"\b(\w+)-\n(\w+)")


def read_word(source: Input) -> Iterator[Document]:
    """The body with its tables, as it reads once tracked changes are accepted."""
    import docx

    with _zipped(source, "Word document") as path:
        body = docx.Document(str(path)).element.body
        paragraphs = [
            "".join(
                run.text
                for run in paragraph.xpath(_WORD_RUNS)
                if next(run.iterancestors(paragraph.tag)) is paragraph
            )
            for paragraph in body.xpath(_WORD_PARAGRAPHS)
        ]
    yield _prose(source, paragraphs)


def read_open_document(source: Input) -> Iterator[Document]:
    from odf.opendocument import load

    with _zipped(source, "OpenDocument text") as path:
        text = "".join(_odf_pieces(load(str(path)).body))
    yield _prose(source, text.split("\n\n"))


def read_rtf(source: Input) -> Iterator[Document]:
    from striprtf.striprtf import rtf_to_text

    with unreadable(source, "RTF file"):
        text = rtf_to_text(source.text())
    yield _prose(source, text.split("\n"))


def is_rtf(source: Input) -> bool:
    return source.extension == ".rtf" or source.head.startswith("{\\rtf")


def read_pdf(source: Input) -> Iterator[Document]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of each flaw that it mends
    with source.on_disk() as path, unreadable(source, "PDF file"):
        book = pypdf.PdfReader(path)
        if book.is_encrypted and not book.decrypt(""):
            raise source.error("the PDF file has a password. Save it without one.")
        text = "\n".join(page.extract_text() for page in book.pages)
    if not text.strip():
        raise source.error(
            "the PDF file has no text. If it is a scan, run OCR on it or leave it out."
        )
    yield Document(source.name, _unhyphenated(text), layout="prose")


@contextmanager
def _zipped(source: Input, kind: str) -> Iterator[Path]:
    with source.on_disk() as path, unreadable(source, kind):
        replace(source, path=path, member=None).members()  # refuses what expands past the limit
        yield path


def _odf_pieces(node: Any) -> Iterator[str]:
    if node.nodeType != node.ELEMENT_NODE:
        yield re.sub(r"\s+", " ", node.data)
    elif (name := node.qname[1]) not in _ODF_ASIDES:
        yield _ODF_SPACES.get(name, "")
        for child in node.childNodes:
            yield from _odf_pieces(child)
        yield _ODF_SPACES.get(name, "")


def _prose(source: Input, paragraphs: Iterable[str]) -> Document:
    text = "\n\n".join(filter(None, (" ".join(each.split()) for each in paragraphs)))
    return Document(source.name, text, layout="prose")


def _unhyphenated(text: str) -> str:
    """Join the words that a line breaks. The rest of the text shows which have their own hyphen."""
    unbroken = _HYPHENATED.sub(" ", text).lower()
    known = {*re.findall(r"\w+", unbroken), *re.findall(r"\b\w+-\w+", unbroken)}

    def joined(parts: re.Match[str]) -> str:
        start, end = parts[1].lower(), parts[2].lower()
        is_compound = f"{start}-{end}" in known or {start, end} <= known or parts[2].istitle()
        return parts[1] + "-" * (is_compound and start + end not in known) + parts[2]

    return _HYPHENATED.sub(joined, text)


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    register(Reader("docx", "Word documents", read=read_word, extensions=[".docx"]))
    register(Reader("odt", "OpenDocument texts", read=read_open_document, extensions=[".odt"]))
    register(Reader("rtf", "Rich text", read=read_rtf, extensions=[".rtf"], recognises=is_rtf))
    register(Reader("pdf", "PDF files that hold text", read=read_pdf, extensions=[".pdf"]))
