"""What the readers of XML, HTML and office documents share."""

import re
from collections.abc import Iterable

from textcomp import Document, Input

DECLARATION = 8192  # bytes in which a file may declare its encoding
_XML_ENCODING = re.compile(r"""\A\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']([\w.-]+)["']""")


def declared_in_xml(source: Input) -> str | None:
    """The encoding in the XML declaration."""
    return _codec(_XML_ENCODING.findall(_start(source)))


def declared_in_html(source: Input) -> str | None:
    """The encoding that the HTML parser finds in a `meta` element."""
    from selectolax.lexbor import LexborHTMLParser

    return _codec(
        meta.attributes.get("charset")
        or (meta.attributes.get("content") or "").lower().partition("charset=")[2].strip("'\"; ")
        for meta in LexborHTMLParser(_start(source)).css("meta")
    )


def prose(source: Input, paragraphs: Iterable[str]) -> Document:
    """A file as one document of these paragraphs."""
    text = "\n\n".join(filter(None, (" ".join(each.split()) for each in paragraphs)))
    return Document(source.name, text, layout="prose")


def _start(source: Input) -> str:
    return next(source.blocks(DECLARATION), b"").decode("latin-1")


def _codec(labels: Iterable[str]) -> str | None:
    """Labels mean what they do to a browser. One that could be read as ASCII is not UTF-16."""
    import webencodings

    known = filter(None, map(webencodings.lookup, labels))
    return next((each.codec_info.name for each in known if "utf-16" not in each.name), None)
