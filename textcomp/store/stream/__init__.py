"""The sentences of any source, in batches: files and databases give the same stream."""

from textcomp.reading.options import ReadOptions
from textcomp.safety.databases import is_database
from textcomp.store.corpus import Corpus
from textcomp.store.source import Source
from textcomp.store.stream.database import DatabaseStream
from textcomp.store.stream.files import FileStream
from textcomp.store.stream.pieces import Stream


def open_stream(
    source: Source, whole_documents: bool = False, language: str | None = None
) -> Stream:
    """A source's stream. Files are read as they are, unless an option needs them in a database.

    With `whole_documents`, each document is in one batch. With `language`, sentences that were
    stored under another language are cut into words again.
    """
    is_narrowed, window = source.corpora or source.where, source.text.window
    if not (source.is_stored or is_narrowed or window or source.reading.group_by):
        return FileStream(source, whole_documents)
    [first, *others] = source.listed
    is_one_file = not (others or window or isinstance(first, Corpus)) and is_database(first)
    is_one_file = is_one_file and source.reading == ReadOptions()
    return DatabaseStream(source, whole_documents, is_one_file, None if window else language)
