"""HTML pages and EPUB books: the text that a browser shows."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from textcomp import Document, Input

from .gutenberg import book_text
from .html_text import shown_text
from .markup import declared_in_xml

HTML = r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b"


def read_html(source: Input) -> Iterator[Document]:
    yield Document(source.name, book_text(shown_text(source)), layout="prose")


def read_epub(source: Input) -> Iterator[Document]:
    """The pages in the order of the spine, without the table of contents."""
    from xml.etree.ElementTree import fromstring

    with source.unzipped("EPUB book") as (_, files):
        container = fromstring(files["META-INF/container.xml"].text())
        place = container.findall(".//{*}rootfile")[0].attrib["full-path"]
        package = fromstring(files[place].text(declared_in_xml(files[place])))
        items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
        spine = [items[ref.get("idref")] for ref in package.iterfind("{*}spine/{*}itemref")]
        links = [item.attrib["href"] for item in spine if "nav" not in item.get("properties", "")]
        names = [posixpath.normpath(posixpath.join(place, "..", unquote(to))) for to in links]
        text = "\n\n".join(shown_text(files[name]) for name in names)
    fields = {"title": "{*}metadata//{*}title", "author": "{*}metadata//{*}creator"}
    metadata = {key: value for key, at in fields.items() if (value := package.findtext(at))}
    yield Document(source.name, book_text(text), layout="prose", metadata=metadata or None)
