"""Turns the rows of any table into documents: which column is the text, the name and the label."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from textcomp.errors import TextcompError, some
from textcomp.reading.batches import DocumentBatch, as_json
from textcomp.reading.inputs import Input
from textcomp.reading.options import ReadOptions
from textcomp.records import Document, Layout, Sentence

TEXT_COLUMNS = ("text", "sentence", "transcript", "transcription", "utterance", "content")
JOINED: Layout = "paragraphs"  # no sentence runs on from one text column into the next
_TOKEN_COLUMN = re.compile(r"(?:tok(?:en)?|word|lemma)s?$", re.IGNORECASE)
_SENTENCE = re.compile(r"\S\s+\S|\w[。！？]")


class MissingColumnError(TextcompError):
    """A table lacks the column that should hold the text, the names or the labels."""


@lru_cache(maxsize=1024)
def plain_name(name: object) -> str:
    """A column's name without what people vary: case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", str(name)[:200])).casefold()


def find_column(header: Iterable[Any], *names: str) -> int | None:
    """The place of the first of `names` that the header has."""
    exact = list(header)
    for name in names:
        if name in exact:
            return exact.index(name)
        if (wanted := plain_name(name)) in (plain := list(map(plain_name, exact))):
            return plain.index(wanted)
    return None


def find_key(record: Mapping[Any, Any], *names: str) -> Any:
    """As `find_column`, the key of a record."""
    if names[0] in record:
        return names[0]
    place = _find_in_keys(keys := tuple(record), *names)
    return None if place is None else keys[place]


_find_in_keys = lru_cache(maxsize=1024)(find_column)


def text_columns(options: ReadOptions) -> Sequence[str]:
    """The names that the text column may have."""
    return options.text_fields or TEXT_COLUMNS


def as_text(value: Any) -> str:
    """A cell as people see it: nothing for a missing value, and 7 for 7.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value != value else str(value)


def _as_texts(values: Sequence[Any]) -> list[str]:
    kinds = set(map(type, values))
    return list(values if kinds == {str} else map(str if kinds == {int} else as_text, values))


def _joined(*cells: Any) -> str:
    texts = (
        " ".join(map(as_text, c)) if isinstance(c, list | tuple) else as_text(c) for c in cells
    )
    return "\n".join(filter(None, texts))


def _record(header: Sequence[Any], columns: Sequence[Sequence[Any]], row: int) -> str:
    return as_json({str(name): cells[row] for name, cells in zip(header, columns, strict=True)})


def _tokenised(items: Sequence[Any], column: object) -> list[Sentence] | None:
    """The sentences in a list of tokens or of such lists. None for a list of raw sentences."""
    nested = bool(items) and all(isinstance(item, list) for item in items)
    rows = [list(filter(None, map(as_text, row))) for row in (items if nested else [items])]
    has_tokens = isinstance(items, list) and not any(map(_SENTENCE.search, rows[0]))
    if nested or _TOKEN_COLUMN.search(str(column)) or (has_tokens and len(items) > 1):
        return [Sentence(words) for words in rows if words]
    return None


def missing_column(
    role: str, name: str, header: Iterable[Any], source: Input, line: int | None = None
) -> MissingColumnError:
    known = some(filter(None, header), 12)
    message = f"no column '{name}' among {known}. Name the right one with --{role}-column."
    return MissingColumnError(message, file=source.file, line=line)


class Columns:
    """The roles of a header's columns, by which each row under it becomes a document.

    Of several text columns, a header that is on a `line` needs all, and a record's keys any.
    """

    def __init__(self, source: Input, header: Sequence[Any], line: int | None = None) -> None:
        self._source, self._header, self._line = source, header, line
        options = source.options
        self._text = self._find("text", text_columns(options), is_required=True)
        fields = (self._find("text", [name], line is not None) for name in options.text_fields)
        self._fields = [place for place in fields if place is not None]
        self._are_joined = len(options.text_fields) > 1
        self._name = self._role("name", options.name_column, "id")
        self._label = self._role("label", options.label_column, "label")
        self._others = [
            (place, str(name))
            for place, name in enumerate(header)
            if name != "" and place not in (self._text, self._name, self._label, *self._fields)
        ]

    def document(self, row: Sequence[Any], number: int) -> Document:
        """The row's document. Without an id it is named by the file and `number`."""
        source, text = self._source, row[self._text]
        name = "" if self._name is None else as_text(row[self._name]).strip()
        label = "" if self._label is None else as_text(row[self._label]).strip()
        metadata = {key: row[at] for at, key in self._others if row[at] not in (None, "")}
        document = Document(name or f"{source.name}/{number}", "", None, label or source.label)
        document.metadata = metadata or None
        if self._are_joined:
            document.text, document.layout = _joined(*(row[at] for at in self._fields)), JOINED
        elif not isinstance(text, list | tuple):
            document.text = as_text(text)
        elif (sentences := _tokenised(text, self._header[self._text])) is not None:
            document.sentences = sentences
        else:
            document.text, document.layout = "\n".join(map(as_text, text)), "lines"
        return document

    def parts(
        self,
        columns: Sequence[Sequence[Any]],
        first: int,
        lines: Sequence[str] = (),
        line_numbers: Sequence[int] = (),
    ) -> Iterator[Document | DocumentBatch]:
        """The documents of many rows, given column by column and numbered from `first`."""
        texts, layout = columns[self._text], JOINED if self._are_joined else None
        if self._are_joined:
            texts = list(map(_joined, *(columns[place] for place in self._fields)))
        record = lines.__getitem__ if lines else partial(_record, self._header, columns)
        if not {list, tuple}.isdisjoint(map(type, texts)):
            for place, row in enumerate(zip(*columns, strict=True)):
                line = line_numbers[place] if line_numbers else None
                yield replace(self.document(row, first + place), record=record(place), line=line)
            return
        names, labels = (
            [""] * len(texts) if place is None else list(map(str.strip, _as_texts(columns[place])))
            for place in (self._name, self._label)
        )
        if not all(names):
            file = self._source.name
            names = [name or f"{file}/{number}" for number, name in enumerate(names, first)]
        metadata = {key: columns[place] for place, key in self._others}
        given = [label or None for label in labels]
        is_numbered = self._name is None
        yield DocumentBatch(
            names, _as_texts(texts), given, metadata, layout, is_numbered, record, line_numbers
        )

    def _role(self, role: str, given: str | None, default: str) -> int | None:
        # With --metadata, the column may be in that table.
        is_required = bool(given) and not self._source.options.metadata
        return self._find(role, [given or default], is_required)

    def _find(self, role: str, names: Sequence[str], is_required: bool) -> Any:
        place = find_column(self._header, *names)
        if place is None and is_required:
            raise missing_column(role, names[0], self._header, self._source, self._line)
        return place
