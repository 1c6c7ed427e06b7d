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

# For a first page, a corpus up to this size is still counted, unless it has over so many hits.
COUNTED_WORDS, COUNTED_HITS = 6_000_000, 20_000
# A LIMIT spares only later documents, and none of the first one's hits. Where that would be slow, a
# page is sought in portions that end at so many words.
PORTIONS = (100_000, 2_000_000, 16_000_000, 64_000_000)
WIDEST_SPAN = 100

_numbers = itertools.count()


@dataclass(frozen=True)
class Hits:
    """A table of (document, sentence, first, last)."""

    corpus: Corpus
    table: str
    count: int
    is_complete: bool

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
    """Every hit. With `page`, a large corpus is searched only until it is full."""
    asked, database, table = read_query(corpus, query), corpus.database, new_table()
    columns = "document INTEGER, sentence INTEGER, first INTEGER, last INTEGER"
    database.execute(f"CREATE TABLE {table} ({columns})")
    documents = corpus.documents[:, np.argsort(corpus.documents[0])]
    most = page and (COUNTED_HITS if corpus.sizes.sum() <= COUNTED_WORDS else page) + 1
    is_slow = corpus.sizes.max() > PORTIONS[1] or not any(map(str.isalnum, query))
    count = 0
    for members, sentences in _portions(documents, PORTIONS if page and is_slow else ()):
        asked.search(members, sentences, table, most and most - count)
        count = database.value(f"SELECT count(*) FROM {table}")
        if 0 < most <= count:
            return Hits(corpus, table, count, is_complete=False)
    if not count:
        corpus.runtime.notes.add(asked.explain_nothing())
    return Hits(corpus, table, count, is_complete=True)


def sort_keys(sort: Sequence[str]) -> tuple[list[str], int]:
    """The SQL for keys such as L1 and R2, and how many words from the hit they reach."""
    keys, reach = [], 0
    for key in (part for given in sort for part in given.replace(",", " ").split()):
        if side := re.fullmatch(r"([LR])([1-9])|([1-9])([LR])", key.upper()):
            steps = int(side[2] or side[3])
            place = f"start - {steps}" if "L" in side[0] else f"stop + {steps}"
            keys.append(f"coalesce(if({place} > 0, ranks[wide[{place}] + 1], 0), 0)")
            reach = max(reach, steps)
        elif key.lower() in ("hit", "node"):
            keys.append("store.looked_up(wide[start:stop], ranks)")
        elif key.lower() == "document":
            keys.append("row")
        else:
            raise UsageError(f"--sort cannot be '{key}'. Give L1 to L9, R1 to R9, hit or document.")
    return keys, reach


def check_span(span: int, flag: str = "--span") -> None:
    if not 0 <= span <= WIDEST_SPAN:
        raise UsageError(f"{flag} must be from 0 to {WIDEST_SPAN} words.")


def _portions(documents: np.ndarray, ends: Sequence[int]) -> Iterator[tuple[np.ndarray, str]]:
    """Each portion's documents, and a condition on their sentences."""
    ids, tokens, sentences = documents
    totals, start, done = np.cumsum(tokens), 0, 0
    for end in (end for end in ends if 2 * end < totals[-1]):
        last = int(np.searchsorted(totals, end))
        cut = int(sentences[last]) * (end - int(totals[last] - tokens[last])) // int(tokens[last])
        condition = f"(document > {ids[start]} OR sentence > {done})"
        condition += f" AND (document < {ids[last]} OR sentence <= {cut})"
        yield documents[:, start : last + 1], f"{among(ids[start : last + 1])} AND {condition}"
        start, done = last, cut
    rest = f"document >= {ids[start]} AND (document > {ids[start]} OR sentence > {done})"
    yield documents[:, start:], rest
