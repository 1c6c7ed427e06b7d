"""Cuts a list of words or phrases as the stored texts were cut."""

from collections.abc import Collection

from textcomp.store.engine.database import Database
from textcomp.text.normal import ELIDED
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import split_phrases


def text_options(database: Database) -> list[TextOptions]:
    """Each way in which the documents were cut, the one with the most words first.

    Text that came tokenised, or whose tokenizer is not loaded, counts as cut at spaces.
    """
    loaded = {each.name for each in database.runtime.registry.all("tokenizer")}
    rows = database.rows(
        "SELECT keep_case, keep_punctuation, language, tokenizer "
        "FROM store.documents JOIN store.corpora USING (corpus) "
        "GROUP BY ALL ORDER BY sum(tokens) DESC, language, tokenizer"
    )
    return [
        TextOptions(case, marks, language=code, tokenizer=name if name in loaded else "whitespace")
        for case, marks, code, name in rows
    ]


def stored_forms(database: Database, phrases: Collection[str]) -> set[str]:
    """Every word that these phrases would give in one of the documents."""
    registry = database.runtime.registry
    found: set[str] = set()
    for options in text_options(database):
        words = split_phrases(registry, phrases, options).tokens.tolist()
        found.update(words)
        if options.language in ELIDED:  # a list has l or l' for the start of l'arbre
            found.update(f"{word}'" for word in words)
    return found
