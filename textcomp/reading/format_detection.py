"""Chooses the reader for an input."""

from collections.abc import Sequence

from textcomp.errors import blame
from textcomp.reading.inputs import Input
from textcomp.reading.reader import Reader

PLAIN = "text"


def choose_reader(source: Input, readers: Sequence[Reader]) -> tuple[str, bool]:
    """The reader's name, and whether the file is surely meant for it.

    The extension decides, and the content where that leaves a choice. Plain text and unknown
    extensions leave every choice open. A reader installed later goes before an earlier one.
    """
    if source.size == 0:
        return PLAIN, True
    extension = source.extension
    claiming = [reader for reader in reversed(readers) if extension in reader.extensions]
    is_open = all(reader.name == PLAIN for reader in claiming)
    if is_open:
        source.head  # noqa: B018 - refuses a binary file
    for reader in reversed(readers) if is_open else claiming:
        with blame(reader.name):
            if reader.recognises(source) if reader.recognises else not is_open:
                return reader.name, True
    return (claiming[-1].name if claiming else PLAIN), is_open and bool(claiming)
