"""Takes Project Gutenberg's heading and licence off a book, in whatever format it comes."""

import re
from collections.abc import Iterator

HEADING = 50_000  # characters, at most, before the book starts
_MARK = r"\*\*\*\s*{} OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
_START = re.compile(_MARK.format("START") + r"(?:[^*]{0,400}\*\*\*+|.*)", re.IGNORECASE)
_END = re.compile(_MARK.format("END"), re.IGNORECASE)
_LONGEST_END = 100


def book_text(text: str) -> str:
    return "".join(book_pieces(iter([text])))


def book_pieces(pieces: Iterator[str]) -> Iterator[str]:
    """What is between the `*** START` and `*** END` lines, or all of any other text."""
    held = next(pieces, "")
    if not (start := _START.search(held, 0, HEADING)):
        yield held
        yield from pieces
        return
    held = held[start.end() :].lstrip()
    for piece in pieces:
        if _END.search(held):
            continue  # read on, so that the file's encoding is checked and recorded
        yield held[:-_LONGEST_END]
        held = held[-_LONGEST_END:] + piece
    yield _END.split(held, 1)[0]
