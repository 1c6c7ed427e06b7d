"""Many rows of a table at once, since a `Document` for each of millions is slow."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from textcomp.records import Document, Layout

BATCH_ROWS = 16_384
BATCH_CHARACTERS = 1 << 20
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def as_json(value: Any) -> str:
    """One line of JSON, with dates and the like as text."""
    return _ENCODER.encode(value)


@dataclass
class DocumentBatch:
    """Raw texts as parallel columns. A reader may yield one in place of a `Document` for each.

    A value of `metadata` that is None or empty is missing. `is_numbered` says that the names are
    `FILE/NUMBER`, and so never repeat. `record(row)` gives a whole row as a line of JSON.
    `line_numbers` places the rows in their file, for messages.
    """

    names: Sequence[str]
    texts: Sequence[str]
    labels: Sequence[str | None]
    metadata: dict[str, Sequence[Any]] = field(default_factory=dict)
    layout: Layout | None = None
    is_numbered: bool = False
    record: Callable[[int], str] | None = field(default=None, compare=False, repr=False)
    line_numbers: Sequence[int] = field(default=(), compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.names)

    def documents(self) -> Iterator[Document]:
        rows = zip(self.names, self.texts, self.labels, *self.metadata.values(), strict=True)
        for row, (name, text, label, *values) in enumerate(rows):
            pairs = zip(self.metadata, values, strict=True)
            metadata = {key: value for key, value in pairs if _is_given(value)}
            document = Document(name, text, label=label, layout=self.layout)
            document.metadata = metadata or None
            document.record = self.record(row) if self.record else None
            document.line = self.line_numbers[row] if self.line_numbers else None
            yield document

    def metadata_json(self) -> list[str | None]:
        """Each row's metadata as a JSON object, or None."""
        if not self.metadata:
            return [None] * len(self)
        columns = [_json_members(key, values) for key, values in self.metadata.items()]
        rows = map("".join, zip(*columns, strict=True))
        return [f"{{{members[2:]}}}" if members else None for members in rows]


def each_document(parts: Iterable[Document | DocumentBatch]) -> Iterator[Document]:
    """The documents among some parts, with each batch taken apart."""
    for part in parts:
        if isinstance(part, DocumentBatch):
            yield from part.documents()
        else:
            yield part


def _is_given(value: Any) -> bool:
    return value is not None and value != "" and value == value


def _json_members(key: str, values: Sequence[Any]) -> list[str]:
    start = f", {as_json(key)}: "
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {str}:
        return [start + json.encoder.encode_basestring(v) if v else "" for v in values]
    encode = repr if kinds == {int} else as_json
    if kinds == {float}:  # one call for the column; a number holds no comma
        spelt = as_json(values)[1:-1].split(", ")
        return ["" if number in ("null", "NaN") else start + number for number in spelt]
    return [start + encode(value) if _is_given(value) else "" for value in values]
