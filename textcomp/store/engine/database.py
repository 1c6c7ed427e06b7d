"""An open database: running SQL, appending columns and numbering terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from textcomp.ragged import Ragged, Texts, Words
from textcomp.runtime import Runtime
from textcomp.store.engine.connection import explained, script
from textcomp.tables.arrow import Stream, fetch
from textcomp.tables.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


REMEMBERED_TERMS = 400_000  # beyond this, ids are looked up in SQL, so that memory stays flat


class Database:
    """A connection whose `store` schema holds texts. New terms and tags go to schema `target`."""

    def __init__(
        self, runtime: Runtime, connection: "DuckDBPyConnection", target: str = "store"
    ) -> None:
        self.runtime, self.connection, self.target = runtime, connection, target
        self.is_rewritten = False  # whether what is deleted will leave the file's bytes too
        self._ids: dict[str, int] = {}
        self._term_count: int | None = None

    def execute(self, sql: str, parameters: Any = None) -> None:
        self.connection.execute(sql, parameters)

    def rows(self, sql: str, parameters: Any = None) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Any = None) -> Any:
        """The first value of the first row, or None."""
        return next((row[0] for row in self.rows(sql, parameters)), None)

    def arrays(self, sql: str) -> dict[str, Any]:
        return fetch(self.connection.sql(sql))

    def query(self, sql: str, parameters: Any = None) -> Table:
        """Run SQL and return its rows."""
        with explained():
            return table_of(self.connection.execute(sql, parameters))

    def next_id(self, table: str) -> int:
        return int(self.value(f"SELECT coalesce(max(id) + 1, 0) FROM store.{table}"))

    @contextmanager
    def offered_stream(self, stream: object) -> Iterator[None]:
        """Let SQL read an Arrow stream as the table `offered`."""
        self.connection.register("offered", stream)
        yield
        self.connection.unregister("offered")

    @contextmanager
    def offered(self, columns: Mapping[str, Any]) -> Iterator[None]:
        """Let SQL read some columns as the table `offered`."""
        with closing(Stream(columns)) as stream, self.offered_stream(stream):
            yield

    def append(self, table: str, columns: Mapping[str, Any], where: str = "true") -> None:
        with self.offered(columns):
            self.execute(f"INSERT INTO {table} BY NAME FROM offered WHERE {where}")

    def summary(self) -> Table:
        """Each corpus's size, and what is stored for it."""
        return self.query(script("list_corpora"))

    def terms(self) -> list[str]:
        """Every term, by id."""
        return list(self.arrays("SELECT text FROM store.terms ORDER BY id")["text"])

    def ids_of(self, terms: Sequence[str]) -> np.ndarray:
        """The id of each term. New ones are stored."""
        if self._term_count is None:
            self._term_count = self.next_id("terms")
        if len(self._ids) > min(REMEMBERED_TERMS, self.runtime.resources.database_memory // 1000):
            self._ids.clear()
        ids = np.fromiter(map(self._ids.get, terms, repeat(-1)), np.int32, len(terms))
        if missing := [terms[place] for place in np.flatnonzero(ids < 0).tolist()]:
            self._learn(list(dict.fromkeys(missing)), self._term_count)
            ids[ids < 0] = [self._ids[term] for term in missing]
        return ids

    def _learn(self, terms: list[str], count: int) -> None:
        """Remember the ids of some terms: the stored ones, or new ones from `count` on."""
        if len(self._ids) < count:
            with self.offered({"text": Texts.of(terms), "place": np.arange(len(terms))}):
                found = self.arrays("SELECT place, id FROM offered JOIN store.terms USING (text)")
            known = [terms[place] for place in found["place"].tolist()]
            self._ids.update(zip(known, found["id"].tolist(), strict=True))
            terms = [term for term in terms if term not in self._ids]
        if terms:
            fresh = np.arange(count, count + len(terms), dtype=np.int32)
            self.append(f"{self.target}.terms", {"id": fresh, "text": Texts.of(terms)})
            self._ids.update(zip(terms, fresh.tolist(), strict=True))
            self._term_count = count + len(terms)

    def lists_of(self, words: Words) -> Ragged:
        """Each sentence as a list of term ids."""
        return Ragged(self.ids_of(words.tokens.values).take(words.tokens.codes), words.offsets)


def table_of(result: Any) -> Table:
    """The rows of a finished query. Repeated column names get a number."""
    names: list[str] = []
    for name, *_ in result.description or ():
        names.append(f"{name}_{len(names) + 1}" if name in names else name)
    return Table.from_rows(names, result.fetchall() if names else [])
