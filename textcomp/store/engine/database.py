"""An open database: running SQL, appending columns and numbering terms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from textcomp.ragged import Coded, Ragged, Texts, Words
from textcomp.runtime import Runtime
from textcomp.store.engine.connection import explained, script
from textcomp.tables.arrow import Stream, fetch
from textcomp.tables.table import Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Database:
    """A connection whose `store` schema holds texts. New terms and tags go to schema `target`."""

    def __init__(
        self, runtime: Runtime, connection: "DuckDBPyConnection", target: str = "store"
    ) -> None:
        self.runtime, self.connection, self.target = runtime, connection, target
        self.is_rewritten = False  # whether what is deleted will leave the file's bytes too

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
        with self.offered({"text": Texts.of(terms), "place": np.arange(len(terms))}):
            found = self.arrays("SELECT place, id FROM offered JOIN store.terms USING (text)")
        ids = np.full(len(terms), -1, np.int32)
        ids[found["place"]] = found["id"]
        if len(missing := np.flatnonzero(ids < 0)):
            new, first = Coded.of(terms[place] for place in missing.tolist()), self.next_id("terms")
            ids[missing] = first + new.codes
            columns = {"id": first + np.arange(len(new.values)), "text": Texts.of(new.values)}
            self.append(f"{self.target}.terms", columns)
        return ids

    def lists_of(self, words: Words) -> Ragged:
        """Each sentence as a list of term ids."""
        return Ragged(self.ids_of(words.tokens.values).take(words.tokens.codes), words.offsets)


def table_of(result: Any) -> Table:
    """The rows of a finished query. Repeated column names get a number."""
    names: list[str] = []
    for name, *_ in result.description or ():
        names.append(f"{name}_{len(names) + 1}" if name in names else name)
    return Table.from_rows(names, result.fetchall() if names else [])
