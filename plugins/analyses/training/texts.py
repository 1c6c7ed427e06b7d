"""Checks and listings of the texts that the training commands are given."""

from textcomp import Corpus, TextcompError
from textcomp.sentences import Sentences
from textcomp.store import Source
from textcomp.store.corpus import check_word_rules
from textcomp.store.counts.ngrams import rows_by_id
from textcomp.store.counts.phrases import text_options
from textcomp.store.stream import open_stream


def check_texts(**corpora: Corpus | None) -> None:
    """Each must have words, spelt by the same rules. The keywords name them in messages."""
    given = {role: corpus for role, corpus in corpora.items() if corpus is not None}
    for role, corpus in given.items():
        if not corpus.sizes.any():
            name = role.replace("_", " ")
            raise TextcompError(f"the {name} is empty: it has no words. Give some text.")
    check_word_rules(*(corpus.word_rules for corpus in given.values()))


def sentences_of(corpus: Corpus) -> Sentences:
    """A corpus's stream as one batch of words, in which a document is numbered by its row."""
    with Source(corpus.runtime, corpus, (corpus.reading, corpus.text)) as source:
        found = Sentences.joined([Sentences(b.words, b.document) for b in open_stream(source)])
    rows = rows_by_id(corpus.documents[0])[found.document]
    return Sentences(found.words, rows).take(rows.argsort(kind="stable"))


def language_of(corpus: Corpus) -> str | None:
    """The language by which the texts were cut into words, if there was only one."""
    languages = {each.language for each in text_options(corpus.database)}
    return languages.pop() if len(languages) == 1 else None


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)
