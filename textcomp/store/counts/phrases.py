"""Cuts a list of words or phrases as the stored texts were cut."""

import re
from collections.abc import Collection
from pathlib import Path

from textcomp.errors import TextcompError, ambiguous
from textcomp.reading.inputs import read_text
from textcomp.store.engine.database import Database
from textcomp.text.normal import ELIDED
from textcomp.text.options import TextOptions
from textcomp.text.tokenising import split_phrases

_LIST_SEPARATOR = re.compile(r"[\s;]+|,(?!\d)")

StopWords = Path | Collection[str] | None  # a file, a language's name or code, or the words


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


def stop_forms(database: Database, stop_words: StopWords) -> set[str]:
    """The stored words that a stop list stands for."""
    if not isinstance(stop_words, str | Path):
        return _stored_forms(database, stop_words) if stop_words else set()
    if not str(stop_words).isalpha() or not (listed := _stop_list(str(stop_words))):
        return _stored_forms(database, _LIST_SEPARATOR.split(read_text(stop_words)))
    if Path(stop_words).is_file():
        raise ambiguous(stop_words, "a language")
    # A treebank has "do n't" and "it 's", and a corpus that keeps case has "The".
    clitics = re.findall(r"(?:n't|'\w+)\b", " ".join(listed))
    return _stored_forms(database, listed + [word.capitalize() for word in listed]) | set(clitics)


def _stop_list(language: str) -> list[str]:
    """Snowball's list for English, where Stopwords ISO has "world", and that project's otherwise.

    The other lists of `stopwords` lack words as common as French "de" and Spanish "que". A word
    that names a file and no language has an empty list.
    """
    import stopwords
    import stopwordsiso

    codes = {name: code[:2] for code, name in stopwords.LANGUAGE_MAPPING.items()}
    code = (codes | {"ukrainian": "uk"}).get(language.lower(), language.lower())
    if not stopwordsiso.has_lang(code):
        if Path(language).is_file():
            return []
        known = ", ".join(sorted(stopwordsiso.langs()))
        raise TextcompError(
            f"no such file or language. Give a file, a name such as french, or a code: {known}.",
            file=language,
        )
    return stopwords.get_stopwords(code) if code == "en" else sorted(stopwordsiso.stopwords(code))


def _stored_forms(database: Database, phrases: Collection[str]) -> set[str]:
    """Every word that these phrases would give in one of the documents."""
    registry = database.runtime.registry
    found: set[str] = set()
    for options in text_options(database):
        words = split_phrases(registry, phrases, options).tokens.tolist()
        found.update(words)
        if options.language in ELIDED:  # a list has l or l' for the start of l'arbre
            found.update(f"{word}'" for word in words)
    return found
