"""Joins a metadata table to documents by name."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from textcomp.reading.inputs import Input, stem
from textcomp.reading.options import ReadOptions
from textcomp.reading.tables import read_table
from textcomp.records import Document

NAME_COLUMNS = ("name", "document", "filename", "file", "path", "id")


class MetadataTable:
    """Rows by the name of a document, or of its file, with or without folders and extensions."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        names = [options.name_column, *NAME_COLUMNS] if options.name_column else NAME_COLUMNS
        self.sheet = sheet = read_table(path, names)
        key = sheet.find(*names) or 0
        label = sheet.find(options.label_column or "label")
        self.key = sheet.header[key]
        self.label_column = None if label is None else sheet.header[label]
        self.columns = [name for name in sheet.header if name not in ("", self.key)]
        self._rows: dict[str, dict[str, str]] = {}
        for line, cells in sheet.rows:
            values = {n: c for n, c in zip(sheet.header, cells, strict=True) if n and c}
            values.pop(self.key, None)
            if cells[key] and self._rows.setdefault(cells[key], values) != values:
                raise sheet.error(f"'{cells[key]}' has two different rows. Remove one.", line)
        for name, values in list(self._rows.items()):
            self._rows.setdefault(stem(name.replace("\\", "/")), values)
        self._lookalikes = {_loose(name): name for name in self._rows}

    def row(self, *names: str) -> dict[str, str] | None:
        composed = [unicodedata.normalize("NFC", name) for name in names]
        keys = (key for name in composed for key in (name, name.rpartition("/")[2]))
        return next((self._rows[key] for key in keys if key in self._rows), None)

    def join(self, document: Document, source: Input) -> Document:
        """The document with its row's values."""
        if (row := self.row(document.name, source.name)) is None:
            if similar := self._lookalikes.get(_loose(document.name)):
                raise self.sheet.error(
                    f"the column '{self.key}' has '{similar}', but the document is called "
                    f"'{document.name}'. Spell them alike."
                )
            return document
        metadata = {name: value for name, value in row.items() if name != self.label_column}
        label = row.get(self.label_column or "", document.label)
        return replace(document, label=label, metadata=(document.metadata or {}) | metadata or None)


def _loose(name: str) -> str:
    """A name without what spreadsheets change: case, leading zeros and `.0`."""
    return re.sub(r"(?<!\d)0+(?=\d)|\.0$", "", name.rpartition("/")[2]).casefold()


def metadata_table(options: ReadOptions) -> MetadataTable | None:
    if options.metadata is None:
        return None
    path = Path(options.metadata)
    status = path.stat() if path.exists() else None
    return _loaded(path.absolute(), options, status and (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _loaded(path: Path, options: ReadOptions, version: object) -> MetadataTable:
    return MetadataTable(path, options)
