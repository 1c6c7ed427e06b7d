"""What a reader plugin registers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from textcomp.reading.batches import DocumentBatch
from textcomp.reading.inputs import Input
from textcomp.records import Document


@dataclass(frozen=True)
class Reader:
    """A file format of texts, with the function that turns a file into documents.

    It serves files with one of its `extensions` (lower case, with the dot). Where that leaves a
    choice, `recognises` looks at the start of the file.
    """

    name: str
    summary: str
    _: KW_ONLY
    read: Callable[[Input], Iterable[Document | DocumentBatch]]
    extensions: Sequence[str] = ()
    recognises: Callable[[Input], bool] | None = None
