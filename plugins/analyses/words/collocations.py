"""`collocations`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

import textcomp
from textcomp import Corpus, Features, Option, Result, Table
from textcomp.errors import unknown
from textcomp.store.counts.phrases import stop_forms
from textcomp.store.engine.connection import literal, script
from textcomp.store.search.cql import Value
from textcomp.store.search.details import details
from textcomp.store.search.hits import check_span, find_hits
from textcomp.store.search.queries import passing, token_column
from textcomp.store.search.word_lists import spelt_table

NAMED = 8  # in the headline
WORDS_FOR_ONE = 100_000  # by default, an expression must occur once in so many words
LONGEST = 6
LOG_DICE = "log_dice: 14 if they only occur together, and 1 less for each halving."


@dataclass(frozen=True)
class Collocates:
    """Which collocates count.

    Args:
        span: The words on each side of a hit, within its sentence.
        left: The words before a hit (default: --span).
        right: The words after a hit (default: --span).
        pos: Only collocates with these parts of speech, such as ADJ NOUN.
        tag: Only collocates with these of a treebank's own tags, such as JJ or 'NN.*'.
        length: Without a query, the number of words in an expression.
    """

    span: int = 4
    left: int | None = None
    right: int | None = None
    pos: Annotated[Sequence[str], Option(metavar="POS")] = ()
    tag: Annotated[Sequence[str], Option(metavar="TAG")] = ()
    length: int = 2

    def __post_init__(self) -> None:
        for flag, span in {"--span": self.span, "--left": self.left, "--right": self.right}.items():
            check_span(span or 0, flag)

    @property
    def sides(self) -> list[int]:
        return [self.span if side is None else side for side in (self.left, self.right)]


ANY_COLLOCATES = Collocates()


def collocations(
    source: Corpus,
    query: str | None = None,
    *,
    features: Literal["word", "lemma"] = "word",
    collocates: Collocates = ANY_COLLOCATES,
    at_least: int | None = None,
    stop_words: Path | None = None,
) -> Result:
    """The words that go with a word, by logDice; without one, the corpus's fixed expressions.

    Args:
        source: A database, or files and folders.
        query: A word, phrase or CQL query, as for `concordance`.
        features: Count the collocates as words or as lemmas.
        at_least: Leave out what occurs together less often (default: 3; for the expressions of a
            large corpus, once in 100,000 words).
        stop_words: Leave out the words in this file, or those of a language, such as english.

    Example:
        textcomp collocations examples/letters the --left 0 --right 1
    """
    kind = source.runtime.registry.features(features)
    length = collocates.length
    if query is None:
        if collocates != Collocates(length=length):
            raise textcomp.UsageError("--span, --left, --right, --pos and --tag need a query.")
        if not 2 <= length <= LONGEST:
            raise textcomp.UsageError(f"--length must be from 2 to {LONGEST}.")
        return _expressions(source, replace(kind, order=length), at_least, stop_words)
    if length != 2:
        raise textcomp.UsageError("--length is for fixed expressions. Leave it or the query out.")
    if not sum(collocates.sides):
        raise textcomp.UsageError("a span of 0 on both sides holds no word. Widen one.")
    hits, least = find_hits(source, query), 3 if at_least is None else at_least
    items = _items(source, features, collocates)
    totals = (
        "SELECT id, count(*) AS total FROM (SELECT unnest(items) AS id FROM tokens) GROUP BY id"
    )
    if items == "words":
        totals = "SELECT id, sum(count) AS total FROM store.word_counts"
        totals += " WHERE document IN (SELECT id FROM store.documents) GROUP BY id"
    left, right = collocates.sides
    table = source.query(
        script("search/collocates").format(
            **{"hits": hits.table, "items": items, "totals": totals, "at_least": least},
            **{
                "table": "sentences" if items == "words" else "tagged",
                "left": left,
                "right": right,
            },
            stop_words=f"[{', '.join(map(literal, stop_forms(source.database, stop_words)))}]",
        )
    )
    table.caption = f"Within {left} words before and {right} after. {LOG_DICE}"
    table.hidden, table.preview = ["pmi", "log_likelihood"], 20
    headline = f"{query} ({hits.count:,} hit{'s' * (hits.count != 1)}) goes with {_first(table)}."
    if not len(table):
        headline = f"{query}: no word stands {least} times or more near its {hits.count:,} hits."
    return Result({"collocations": table}, headline)


def _items(source: Corpus, features: str, wanted: Collocates) -> str:
    """SQL for a sentence's words or lemmas, with -1 for the tokens whose tags are not wanted."""
    items = token_column(source, features)
    for attribute, given in ("pos", wanted.pos), ("tag", wanted.tag):
        if not given:
            continue
        column = token_column(source, attribute)
        ids: list[int] = []
        for tag in (part for each in given for part in each.replace(",", " ").split()):
            passes = np.flatnonzero(passing(source, Value(attribute, tag))).tolist()
            used = f"SELECT 1 FROM store.tagged WHERE list_has_any({column}, {passes}) LIMIT 1"
            if not source.database.value(used):
                listing = f"SELECT DISTINCT {attribute} AS tag FROM tokens WHERE {attribute} <> ''"
                known = source.database.arrays(f"SELECT * FROM ({listing}) ORDER BY 1")["tag"]
                raise unknown(f"--{attribute}", tag, known)
            ids += passes
        is_wanted = f"list_contains({ids}, {column}[place])"
        items = f"list_transform({items}, lambda id, place: if({is_wanted}, id, -1))"
    return items


def _expressions(
    source: Corpus, kind: Features, at_least: int | None, stop_words: Path | None
) -> Result:
    """Runs of words by logDice, with the mean of their words' counts in place of that of two."""
    least = max(3, int(source.sizes.sum()) // WORDS_FOR_ONE) if at_least is None else at_least
    singles = source.ngrams(replace(kind, order=1))
    totals = np.bincount(singles.keys[0], singles.counts)
    runs = source.count_queries(kind, stop_words).gathered()
    counts = runs.numbered(len(source))
    together = counts.per_column(counts.counts)
    entries = np.zeros(counts.shape[1], np.int64)
    entries[counts.columns] = np.arange(len(counts.columns))
    kept = np.flatnonzero(together >= least)
    log_dice = 14 + np.log2(together[kept] / totals[runs.keys[:, entries[kept]]].mean(axis=0))
    order = np.lexsort((entries[kept], -together[kept], -log_dice))
    counts.spell(kept[:1])  # reads the terms while the database is open
    table = spelt_table(
        {
            "word": kept[order],
            "together": together[kept[order]].astype(np.int64),
            "log_dice": log_dice[order],
            "documents": counts.texts_with[kept[order]],
        },
        counts.spell,
        caption=f"Runs of {kind.order} words that occur {least:,} times or more. {LOG_DICE}",
        preview=20,
    )
    headline = f"The most fixed expressions are {_first(table)}."
    result = Result({"collocations": table}, headline if len(table) else "No expression recurs.")
    result.details += details(source, kind, {"collocations": ["word"]})
    return result


def _first(table: Table) -> str:
    return ", ".join(row["word"] for row in islice(table, NAMED))


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("collocations", collocations))
