"""Keeps a corpus's settings, names, tags and counts in step with its texts."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from textcomp.errors import TextcompError
from textcomp.extend.features import Features
from textcomp.store.counts import counting
from textcomp.store.counts.tags import ensure_tags
from textcomp.store.engine.connection import literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import among
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import WordRules

DEFAULT_FEATURES = ("word", "bigram", "trigram")


def register_corpus(database: Database, text: TextOptions, *corpora: str) -> WordRules:
    """Make the corpora that are new. One that exists keeps its rules for words."""
    asked = WordRules(text.keep_case, text.keep_punctuation)
    query = "SELECT keep_case, keep_punctuation FROM store.corpora WHERE corpus = ?"
    for row in database.rows(query, [corpora[0]]):
        for option, kept in asdict(WordRules(*row)).items():
            if getattr(asked, option) and not kept:
                raise TextcompError(
                    f"the corpus '{corpora[0]}' was made without --{option.replace('_', '-')}. "
                    "Use another corpus name, or remove the corpus first."
                )
        asked = WordRules(*row)
    database.execute(
        "INSERT INTO store.corpora SELECT corpus, ?, ?, false, NULL, ? "
        "FROM unnest(?) new (corpus) ANTI JOIN store.corpora USING (corpus)",
        [asked.keep_case, asked.keep_punctuation, list(DEFAULT_FEATURES), list(corpora)],
    )
    return asked


def name_distinctly(database: Database, corpora: Sequence[str]) -> None:
    for corpus in corpora:
        if database.value(script("inputs/may_clash"), [corpus]) and (
            renamed := database.value(script("distinct_names"), {"corpus": corpus})
        ):
            database.runtime.notes.add(
                f"{renamed:,} documents of '{corpus}' were renamed: those that share a name "
                "have their file's name before it."
            )


def kept_features(database: Database, corpus: str) -> list[Features]:
    """What a corpus counts: as its plugin defines it now, or as stored if that is not loaded."""
    stored = {each.name: each for each in counting.stored_features(database.connection).values()}

    def current(name: str) -> Features:
        try:
            return database.runtime.registry.features(name)
        except TextcompError:
            if name not in stored:
                raise
            return stored[name]

    names = database.value("SELECT features FROM store.corpora WHERE corpus = ?", [corpus])
    return list(map(current, names))


def refresh(
    database: Database, corpus: str, wanted: Sequence[Features], *, texts_changed: bool = False
) -> None:
    """Tag and count what a corpus lacks."""
    needed = set().union(*map(counting.tags_needed, wanted))
    retagged = np.sort(ensure_tags(database, needed, None, corpus))
    members = f"document IN (SELECT id FROM store.documents WHERE corpus = {literal(corpus)})"
    for features in wanted:
        counting.check_countable(database, features, members)
        id_ = counting.table_for(database, features)
        is_retagged = bool(len(retagged) and counting.tags_needed(features))
        # A plugin's query may relate documents to each other, so any change counts them all again.
        if features.sql and (texts_changed or is_retagged):
            counting.forget_counts(database, id_, members)
        elif is_retagged:
            counting.forget_counts(database, id_, among(retagged))
        counting.store_counts(database, id_, features)
