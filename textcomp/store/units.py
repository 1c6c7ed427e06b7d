"""A corpus's sentences as documents of their own, so that the same SQL counts them."""

import uuid
from collections.abc import Mapping

import numpy as np

from textcomp.ragged import Ragged
from textcomp.reading.options import ReadOptions
from textcomp.safety.scratch import scratch_folder
from textcomp.sentences import Sentences
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import literal, script
from textcomp.text.options import TextOptions


def regrouped(corpus: Corpus, found: Sentences, units: Ragged) -> Corpus:
    """A corpus whose document i has the sentences in row i of `units`, with their tags and trees.

    Sentences are given by their places in `found`. Close it after use.
    """
    rows, database = units.values, corpus.database
    unit = np.repeat(np.arange(len(units)), units.lengths)
    listed: Mapping[str, np.ndarray] = {
        "document": corpus.documents[0][found.document[rows]],
        "sentence": found.sentence[rows],
        "length": found.words.lengths[rows],
        "unit": unit,
        "number": np.arange(len(rows)) - units.offsets[unit] + 1,
    }
    path = scratch_folder() / f"{uuid.uuid4().hex}.duckdb"
    with database.connection.cursor() as cursor:
        cursor.execute(f"ATTACH {literal(path)} AS units; USE units; {script('schema')}")
    with database.offered(listed):
        database.execute(script("selection/units"))
    database.execute("DETACH units")
    return Corpus(
        corpus.runtime,
        path,
        ReadOptions(),
        TextOptions(tagger=corpus.text.tagger, language=corpus.text.language),
    )
