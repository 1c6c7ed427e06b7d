"""Metadata as typed columns: the one view behind `--where`, `--by`, maps and trends."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from textcomp.reading.columns import plain_name
from textcomp.reading.dated_names import in_names, years_of
from textcomp.reading.values import Typed, category_names, read_values, written_date
from textcomp.store.engine.connection import literal, script
from textcomp.store.engine.database import Database


@dataclass(frozen=True)
class Column:
    """A metadata column. The document with the id i has the value `typed.values[places[i]]`."""

    name: str
    typed: Typed
    written: list[Any]
    places: np.ndarray

    def values(self, ids: np.ndarray) -> list[Any]:
        """Some documents' numbers, dates, truth values or texts, and None where missing."""
        return [self.typed.values[place] for place in self.places[ids].tolist()]

    def categories(self, ids: np.ndarray) -> list[str | None]:
        """Some documents' values as text, in one spelling for each."""
        names = category_names(self.written, self.typed)
        return [names[place] for place in self.places[ids].tolist()]


class Metadata:
    """The columns of a table of documents. Case, spaces and underscores in a name do not matter.

    Where no text has them, `year` and `date` come from the column `date` or from the names.
    """

    def __init__(self, database: Database, documents: str, label_column: str | None = None) -> None:
        self._database, self._documents, self._label_column = database, documents, label_column
        self._columns: dict[str, Column | None] = {}

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for (key,) in self._database.rows(script("where/keys").format(documents=self._documents)):
            keys[plain_name(key)].append(key)
        return keys

    @property
    def names(self) -> list[str]:
        """The columns that any text was given."""
        return [spellings[0] for spellings in self._keys.values()]

    def is_given(self, name: str) -> bool:
        return plain_name(name) in self._keys

    def labels_by(self, name: str) -> bool:
        """Whether this column became the texts' labels."""
        stored = self._database.rows("SELECT DISTINCT label_column FROM db.store.inputs")
        columns = [self._label_column] if self._label_column else [key for (key,) in stored]
        return plain_name(name) in map(plain_name, ["label", *filter(None, columns)])

    def column(self, name: str) -> Column | None:
        if (plain := plain_name(name)) not in self._columns:
            self._columns[plain] = self._find(plain)
        return self._columns[plain]

    def _find(self, name: str) -> Column | None:
        if keys := self._keys.get(name):
            pointers = (literal("/" + key.replace("~", "~0").replace("/", "~1")) for key in keys)
            values = ", ".join(f"(metadata -> {pointer})" for pointer in pointers)
            return self._typed(keys[0], f"coalesce({values})")
        if self.labels_by(name):
            return self._typed(name, "to_json(label)")
        return self.implied(name) if name in ("year", "date") else None

    def implied(self, name: str) -> Column | None:
        """The `year`, `date` or `number` that the texts' dates or names imply."""
        dates = self.column("date") if name == "year" and self.is_given("date") else None
        if dates and (years := years_of(dates.typed)):
            return Column(name, years, years.values, dates.places)
        names, places = self._distinct("to_json(coalesce(metadata ->> 'window_of', name))")
        if not (typed := in_names(name, names[:-1])):
            return None
        typed.values.append(None)
        is_date = typed.kind == "date"
        written = [written_date(value) if value and is_date else value for value in typed.values]
        return Column(name, typed, written, places)

    def _typed(self, name: str, value: str) -> Column:
        written, places = self._distinct(value)
        return Column(name, read_values(written), written, places)

    def _distinct(self, value: str) -> tuple[list[Any], np.ndarray]:
        """The distinct values of a JSON expression, then None; and each document's place there."""
        query = script("where/values").format(documents=self._documents, value=value)
        found = self._database.arrays(query)
        ids, count = found["ids"], len(found["ids"])
        size = self._database.value("SELECT coalesce(max(id), -1) + 1 FROM db.store.documents")
        places = np.full(size, count)
        places[ids.values] = np.repeat(np.arange(count), ids.lengths)
        return json.loads(b"[%bnull]" % found["listed"].values.tobytes()), places
