"""A query's hits, in a temporary table, and the lines that show them."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textcomp.errors import UsageError
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import script
from textcomp.store.engine.spans import among
from textcomp.store.search.queries import read_query
from textcomp.tables.table import Table

# A glimpse searches portions that end at so many words, and stops once it has a page and either
# has many hits or has searched many words.
PORTIONS = (100_000, 2_000_000, 16_000_000, 64_000_000, 256_000_000)
MANY_HITS, MANY_WORDS = 5_000, 16_000_000
WIDEST_SPAN = 100

_numbers = itertools.count()


@dataclass(frozen=True)
class Hits:
    """A table of (document, sentence, first, last). `searched` counts the words that were read."""

    corpus: Corpus
    table: str
    count: int
    searched: int

    @property
    def is_complete(self) -> bool:
        return self.searched == self.corpus.sizes.sum()

    def lines(
        self, span: int, sort: Sequence[str] = (), sample: int = 0, seed: int = 0, most: int = 0
    ) -> Table:
        """The hits or a `sample` of them in context: by text or sorted, and at `most` so many."""
        keys, reach = sort_keys(sort)
        chosen = f"SELECT h.*, row FROM {self.table} h JOIN scratch.rows ON id = document"
        if sample:
            chosen += f" ORDER BY hash(row, sentence, first, {seed}), row, sentence, first"
            chosen += f" LIMIT {sample}"
        table = new_table()
        self.corpus.database.execute(
            script("search/sorted" if keys else "search/in_order").format(
                table=table,
                hits=chosen,
                keys=", ".join(keys),
                reach=reach,
                most=most or self.count,
            )
        )
        return self.corpus.query(lines_query(table, span))


def new_table() -> str:
    return f"memory.scratch.hits_{next(_numbers)}"


def lines_query(table: str, span: int, leading: str = "") -> str:
    """The lines of a table of hits, by its column `place`, after its `leading` columns."""
    return script("search/lines").format(table=table, span=span, leading=leading)


def find_hits(corpus: Corpus, query: str, page: int = 0) -> Hits:
    """Every hit. With `page`, a large corpus is searched only until there are plenty."""
    asked, database, table = read_query(corpus, query), corpus.database, new_table()
    columns = "document INTEGER, sentence INTEGER, first INTEGER, last INTEGER"
    database.execute(f"CREATE TABLE {table} ({columns})")
    documents = corpus.documents[:, np.argsort(corpus.documents[0])]
    count = searched = 0
    for members, sentences, searched in _portions(documents, PORTIONS if page else ()):
        asked.search(members, sentences, table)
        count = database.value(f"SELECT count(*) FROM {table}")
        if page and count >= (page if searched >= MANY_WORDS else max(page, MANY_HITS)):
            break
    if not count:
        corpus.runtime.notes.add(asked.explain_nothing())
    return Hits(corpus, table, count, searched)


def sort_keys(sort: Sequence[str]) -> tuple[list[str], int]:
    """The SQL for keys such as L1 and R2, and how many words from the hit they reach."""
    keys, reach = [], 0
    for key in (part for given in sort for part in given.replace(",", " ").split()):
        if side := re.fullmatch(r"([LR])([1-9])|([1-9])([LR])", key.upper()):
            steps = int(side[2] or side[3])
            place = f"start - {steps}" if "L" in side[0] else f"stop + {steps}"
            keys.append(f"if({place} > 0, spellings[wide[{place}] + 1], NULL) NULLS FIRST")
            reach = max(reach, steps)
        elif key.lower() in ("hit", "node"):
            keys.append("store.looked_up(wide[start:stop], spellings)")
        elif key.lower() == "document":
            keys.append("row")
        else:
            raise UsageError(f"--sort cannot be '{key}'. Give L1 to L9, R1 to R9, hit or document.")
    return keys, reach


def check_span(span: int, flag: str = "--span") -> None:
    if not 0 <= span <= WIDEST_SPAN:
        raise UsageError(f"{flag} must be from 0 to {WIDEST_SPAN} words.")


def _portions(documents: np.ndarray, ends: Sequence[int]) -> Iterator[tuple[np.ndarray, str, int]]:
    """Documents, a condition on their sentences, and the number of words up to there."""
    ids, tokens, sentences = documents
    totals, start, done = np.cumsum(tokens), 0, 0
    for end in (end for end in ends if max(2 * end, PORTIONS[1]) < totals[-1]):
        last = int(np.searchsorted(totals, end))
        cut = int(sentences[last]) * (end - int(totals[last] - tokens[last])) // int(tokens[last])
        condition = f"(document > {ids[start]} OR sentence > {done})"
        condition += f" AND (document < {ids[last]} OR sentence <= {cut})"
        yield documents[:, start : last + 1], f"{among(ids[start : last + 1])} AND {condition}", end
        start, done = last, cut
    rest = f"document >= {ids[start]} AND (document > {ids[start]} OR sentence > {done})"
    yield documents[:, start:], rest, int(totals[-1])
