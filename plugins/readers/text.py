"""Plain text: a file is one document."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from textcomp import Document, Input

from .gutenberg import book_pieces

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # in saved logs


def read(source: Input) -> Iterator[Document]:
    """A small file gives a string, and a large one its pieces as they are read."""
    pieces = book_pieces(_TERMINAL_COLOUR.sub("", piece) for piece in source.pieces())
    start = list(islice(pieces, 3))
    yield Document(source.name, "".join(start) if len(start) < 3 else chain(start, pieces))
