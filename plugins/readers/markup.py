"""What the readers of XML, HTML and office documents share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from textcomp import Document, Input, TextcompError

DECLARATION = 8192  # bytes in which a file may declare its encoding


def declared_in_xml(source: Input) -> str | None:
    """The encoding that the XML parser finds declared."""
    from xml.parsers import expat

    labels: list[str | None] = []
    parser = expat.ParserCreate("iso-8859-1")
    parser.XmlDeclHandler = lambda version, encoding, standalone: labels.append(encoding)
    with suppress(expat.ExpatError):
        parser.Parse(_start(source).lstrip().partition(b">")[0] + b">")
    return _codec(labels)


def declared_in_html(source: Input) -> str | None:
    """The encoding that the HTML parser finds in a `meta` element."""
    from html.parser import HTMLParser

    class Head(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            if tag == "meta":
                given = dict(attrs)
                in_content = (given.get("content") or "").lower().partition("charset=")[2]
                labels.append(given.get("charset") or in_content.strip("'\"; "))

    labels: list[str | None] = []
    Head().feed(_start(source).decode("latin-1").replace("<![", "<!"))
    return _codec(labels)


@contextmanager
def unreadable(source: Input, kind: str) -> Iterator[None]:
    """Blame the file for whatever a library raises, since each has errors of many kinds."""
    try:
        yield
    except (TextcompError, MemoryError):
        raise
    except Exception as error:
        raise source.error(f"not a readable {kind} ({error}). Save it again.") from error


def prose(source: Input, paragraphs: Iterable[str]) -> Document:
    """A file as one document of these paragraphs."""
    text = "\n\n".join(filter(None, (" ".join(each.split()) for each in paragraphs)))
    return Document(source.name, text, layout="prose")


def _start(source: Input) -> bytes:
    return next(source.blocks(DECLARATION), b"")


def _codec(labels: list[str | None]) -> str | None:
    """Labels mean what they do to a browser. One that could be read as ASCII is not UTF-16."""
    import webencodings

    known = filter(None, map(webencodings.lookup, filter(None, labels)))
    return next((each.codec_info.name for each in known if "utf-16" not in each.name), None)
