"""Cuts the texts of a format 1 database again, so that they match texts that are read now."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from textcomp.errors import TextcompError
from textcomp.ragged import Texts
from textcomp.records import Layout
from textcomp.store.counts import counting
from textcomp.store.counts.tags import ensure_tags
from textcomp.store.counts.upkeep import kept_features
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import spans
from textcomp.text.batches import Batch
from textcomp.text.language import SAMPLE, FileLanguages
from textcomp.text.tokenising import WordRules, tokenise

BATCH_TOKENS = 500_000
SAMPLE_SENTENCES = 40
TELLING = 40  # characters from which a text overrules a language that its user may have given
DEFAULTS = ("en", "und")  # what format 1 called the languages that it did not know
JUDGED = (*DEFAULTS, "fr", "de", "es", "it", "pt", "nl", "ja", "zh", "ko", "th")

_CLOSED = re.compile(r"""[.!?…。！？][ "'”’“»«)\]」』_*]*$""")
# Format 1 left such a stop within a sentence only where it took each line as one.
_INNER_STOP = re.compile(r"(?:[!?]|(?<![\w.])(?!messrs|approx)[^\W\d_]{5,}\.|\b[Oo][Kk]\.) +\w")


def recut(database: Database) -> None:
    """Judge languages, cut raw text, tag and count, all from the stored sentences."""
    _judge_languages(database)
    database.execute("CREATE TEMP TABLE recut AS SELECT *, 0 AS place FROM store.sentences LIMIT 0")
    styles = database.rows(
        "SELECT tokenizer, language, keep_case, keep_punctuation, "
        "list([id, tokens, sentences] ORDER BY id) "
        "FROM store.documents JOIN store.corpora USING (corpus) "
        "WHERE tokenizer IS NOT NULL GROUP BY ALL ORDER BY ALL"
    )
    for tokenizer, language, *rules, members in styles:
        try:
            for span in spans(np.array(members).T, BATCH_TOKENS):
                _cut(database, span, Batch(tokenizer, language), WordRules(*rules))
        except TextcompError:
            database.runtime.notes.add(
                f"Texts that the tokenizer '{tokenizer}' cut keep their words, since it is not "
                "at hand. Add their files again with it."
            )
    database.execute(script("recut"))
    _tag_and_count(database)


def _judge_languages(database: Database) -> None:
    rows = database.rows(
        f"SELECT input, id, language, left(string_agg(text, ' ' ORDER BY sentence), {SAMPLE}) "
        "FROM store.documents JOIN store.sentences ON document = id "
        f"WHERE sentence <= {SAMPLE_SENTENCES} AND language IN {JUDGED} GROUP BY ALL ORDER BY 1, 2"
    )
    if changed := dict(_changed_languages(rows)):
        with database.offered({"id": list(changed), "language": Texts.of(changed.values())}):
            database.execute(script("rejudge"))


def _changed_languages(rows: list[tuple]) -> Iterator[tuple[int, str]]:
    for _, group in groupby(rows, itemgetter(0)):
        _, ids, languages, samples = zip(*group, strict=True)
        judged = FileLanguages().of(samples)
        for id_, old, new, sample in zip(ids, languages, judged, samples, strict=True):
            if new not in (old, "ja") and (old in DEFAULTS or len(sample) >= TELLING):
                yield id_, new


def _cut(database: Database, span: str, batch: Batch, rules: WordRules) -> None:
    query = f"SELECT document, list(text ORDER BY sentence) FROM store.sentences WHERE {span}"
    for document, sentences in database.rows(f"{query} GROUP BY 1 ORDER BY 1"):
        text, layout = _restored(sentences)
        batch.add_texts([document], [text], layout)
    cut = tokenise(database.runtime.registry, rules, batch)
    columns = {"document": cut.document, "text": cut.texts, "words": database.lists_of(cut.words)}
    database.append("recut", columns | {"place": np.arange(len(cut.texts))})


def _restored(sentences: list[str]) -> tuple[str, Layout]:
    """A text from its sentences. In prose, only breaks that had no punctuation are kept."""
    closed = [bool(_CLOSED.search(sentence[-12:])) for sentence in sentences]
    if 2 * sum(closed) < len(sentences) or any(map(_INNER_STOP.search, sentences)):
        return "\n".join(sentences), "lines"
    pairs = zip(sentences, closed, strict=True)
    return "".join(text + (" " if is_closed else "\n") for text, is_closed in pairs), "paragraphs"


def _tag_and_count(database: Database) -> None:
    for (corpus,) in database.rows("SELECT corpus FROM store.corpora"):
        needed = set().union(*map(counting.tags_needed, kept_features(database, corpus)))
        try:
            ensure_tags(database, needed, None, corpus)
        except TextcompError as error:
            database.runtime.notes.add(f"'{corpus}' was not tagged again: {error}")
    for id_, features in counting.stored_features(database.connection).items():
        counting.forget_counts(database, id_, "true")
        counting.store_counts(database, id_, features)
