"""HTML pages and EPUB books: the text that a browser shows."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

import textcomp
from textcomp import Document, Input, Reader

from .gutenberg import book_text
from .markup import declared_in_html, declared_in_xml, unreadable

PAGES = (".html", ".htm", ".xhtml")
_HIDDEN = "script style title template noscript iframe rt rp svg datalist"
# These run on inside a word. Any other element ends one, and a block also ends the sentence.
_INLINE = """a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb
    rp rt ruby s samp small span strike strong sub sup time tt u var wbr"""
_SPACED = "br img input label button output math audio video"
HIDDEN, INLINE, SPACED = (frozenset(tags.split()) for tags in (_HIDDEN, _INLINE, _SPACED))


def read_html(source: Input) -> Iterator[Document]:
    yield Document(source.name, book_text(_shown(source)), layout="prose")


def is_html(source: Input) -> bool:
    start = r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"
    return source.extension in PAGES or bool(re.match(start, source.head, re.IGNORECASE))


def read_epub(source: Input) -> Iterator[Document]:
    """The pages in the order of the spine, without the table of contents."""
    from xml.etree.ElementTree import fromstring

    with source.on_disk() as path, unreadable(source, "EPUB book"):
        files = replace(source, path=path, member=None).members()
        container = fromstring(files["META-INF/container.xml"].text())
        place = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = fromstring(files[place].text(declared_in_xml(files[place])))
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        spine = [items[ref.get("idref")] for ref in package.iterfind("{*}spine/{*}itemref")]
        links = [item.attrib["href"] for item in spine if "nav" not in item.get("properties", "")]
        names = [posixpath.normpath(posixpath.join(place, "..", unquote(to))) for to in links]
        text = "\n\n".join(_shown(files[name]) for name in names)
    fields = {"title": "{*}metadata//{*}title", "author": "{*}metadata//{*}creator"}
    metadata = {key: value for key, at in fields.items() if (value := package.findtext(at))}
    yield Document(source.name, book_text(text), layout="prose", metadata=metadata or None)


def _shown(page: Input) -> str:
    from html.parser import HTMLParser

    class Page(HTMLParser):
        hiding: str | None = None

        def handle_starttag(self, tag: str, attrs: object) -> None:
            self.hiding = self.hiding or (tag if tag in HIDDEN else None)
            pieces.append(_space(tag))

        def handle_endtag(self, tag: str) -> None:
            self.hiding = None if tag in (self.hiding, "ruby") else self.hiding
            pieces.append(_space(tag))

        def handle_data(self, data: str) -> None:
            pieces.append("" if self.hiding else re.sub(r"\s+", " ", data))

    pieces: list[str] = []
    markup = page.text(declared_in_html(page) or declared_in_xml(page))
    Page().feed(markup.replace("<![", "<!") + "<p>")  # a browser takes both for comments
    return re.sub(r" ?\n\s+", "\n\n", "".join(pieces)).strip()


def _space(tag: str) -> str:
    return "" if tag in INLINE or tag in ("script", "style") else " " if tag in SPACED else "\n\n"


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    register(Reader("html", "HTML pages", read=read_html, extensions=PAGES, recognises=is_html))
    register(Reader("epub", "EPUB books", read=read_epub, extensions=[".epub"]))
