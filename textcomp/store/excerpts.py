"""Parts of texts: their openings, and a small corpus that stands for one too large to tag."""

from dataclasses import replace

import numpy as np

from textcomp.ragged import Coded, offsets_of
from textcomp.reading.options import ReadOptions
from textcomp.records import Document
from textcomp.store.corpus import Corpus
from textcomp.store.counts.phrases import text_options
from textcomp.store.engine.connection import script

OPENING_CHARACTERS, OPENING_SENTENCES = 200, 20


def openings(corpus: Corpus, rows: np.ndarray) -> Coded:
    """The text of each of these rows as written, cut short if it is long."""
    is_wanted = np.bincount(rows, minlength=len(corpus)) > 0
    ids, places = corpus.documents[0][is_wanted], np.cumsum(is_wanted) - 1
    query = script("openings").format(characters=OPENING_CHARACTERS, sentences=OPENING_SENTENCES)
    if not len(ids):
        return Coded([], rows)
    with corpus.database.offered({"document": ids, "place": np.arange(len(ids))}):
        return Coded(list(corpus.database.arrays(query)["text"]), places[rows])


def is_raw(corpus: Corpus) -> bool:
    """Whether the sentences as written are all there is: no given tokens, and no stored tags."""
    given = "FROM store.documents WHERE tokenizer IS NULL AND tokens > 0"
    tagged = "FROM db.store.taggings JOIN scratch.rows ON id = document"
    return not corpus.database.value(f"SELECT EXISTS ({given}) OR EXISTS ({tagged})")


def excerpt(corpus: Corpus, rows: np.ndarray, step: int) -> Corpus:
    """A new corpus of these rows, each with its first sentence and every `step`th after it."""
    offsets = offsets_of(-(-corpus.sentence_counts[rows] // step))
    owners = np.repeat(np.arange(len(rows)), np.diff(offsets))
    numbers = (np.arange(offsets[-1]) - offsets[owners]) * step + 1
    sentences = list(corpus.texts_at(rows[owners], numbers))
    languages = dict(corpus.database.rows("SELECT id, language FROM store.documents"))
    documents = [
        Document(corpus.names[row], "\n".join(sentences[start:end]), language=languages[id_])
        for row, id_, start, end in zip(
            rows, corpus.documents[0][rows], offsets, offsets[1:], strict=False
        )
    ]
    rules = text_options(corpus.database)[0]
    options = replace(
        rules, lines=True, language=None, tokenizer=corpus.text.tokenizer, tagger=corpus.text.tagger
    )
    return Corpus(corpus.runtime, documents, ReadOptions(), options)
