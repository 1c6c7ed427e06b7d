"""`dedupe`: a pool without its copies, and without what overlaps a test set."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Annotated, Literal

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result, Table, TextcompError, UsageError
from textcomp.findings import Product
from textcomp.kernels.hashing import fingerprints
from textcomp.overlap import TestSet
from textcomp.overlap.deduplication import deduplicate
from textcomp.overlap.kept_records import Deduplicated
from textcomp.overlap.leaks import BOILERPLATE, SEED_WORDS
from textcomp.overlap.near_copies import SIMILARITY
from textcomp.overlap.shingles import hashed
from textcomp.ragged import Ragged, offsets_of
from textcomp.reading.columns import MissingColumnError
from textcomp.reading.documents import read_documents
from textcomp.reading.format_detection import PLAIN
from textcomp.reading.options import ReadOptions
from textcomp.store import Source
from textcomp.store.corpus import check_word_rules
from textcomp.store.stream import open_stream
from textcomp.store.stream.files import FileStream
from textcomp.tables.table import Columns
from textcomp.text.batches import LAYOUT_SAMPLE, layout_of
from textcomp.text.language import judge_pooled

from .texts import check_texts, counted, language_of

LEAST_SIMILARITY = 0.8  # below it, the search would miss too many
LEAST_PART = 8  # words of a sentence that stands for the longer test text around it
LONGEST_LIST = 100  # lines; a longer list is many test texts, not one
SAMPLED = 20  # texts from which the language is judged
ROWS = 100_000
LINED = ("lines", "paragraphs")
REASONS = {"copy": "exact", "near-copy": "near", "test set": "overlapping"}


def dedupe(
    source: Source,
    *,
    against: Source | None = None,
    against_column: Annotated[Sequence[str], Option(metavar="COLUMN")] = (),
    similarity: float = SIMILARITY,
    unit: Literal["document", "sentence"] | None = None,
) -> Result:
    """Remove duplicates and near-duplicates from a pool, and what overlaps a test set.

    The first of each group of copies stays, and the table says why each other
    record went. --output FILE.jsonl writes the records that stay, as they were.
    So does a .csv, .tsv or .parquet file for a pool in that format, and FILE.txt
    gets their text. The pool is streamed, so it can be of any size.

    Args:
        source: The pool.
        against: A test set. Records that hold some of its text go too (decontamination).
        against_column: The test set's text columns, if they are not the pool's.
        similarity: The share of words that a near-copy of 20 words or more has unchanged.
            1 drops only exact copies.
        unit: Compare whole documents or single sentences (default: documents, unless the
            source is one plain text).

    Example:
        textcomp dedupe examples/training/pool --unit sentence -o kept.txt
    """
    if not LEAST_SIMILARITY <= similarity <= 1:
        raise UsageError(f"--similarity must be from {LEAST_SIMILARITY} to 1.")
    tests = None if against is None else _test_corpus(against, against_column)
    stream, text = open_stream(source), source.text
    if unit != "document" and [each.reader for each in stream.inputs] == [PLAIN]:
        unit, opening = "sentence", next(stream.inputs[0].pieces(LAYOUT_SAMPLE))
        text = (
            replace(text, lines=True) if not text.layout and layout_of(opening) in LINED else text
        )
    if unit != "sentence":  # sentences are then of no use, and take time to find
        text = replace(text, lines=True, prose=False)
    if isinstance(stream, FileStream):
        stream.text = replace(text, language=text.language or _language(stream, tests))
        stream.inputs = [replace(each, is_rewritten=True) for each in stream.inputs]
    if tests is not None:
        check_texts(test_set=tests)
        check_word_rules(tests.word_rules | stream.word_rules)
    by_sentence = unit == "sentence"
    test = None if tests is None else _test_set(tests)
    found = deduplicate(stream, test, similarity, by_sentence)
    reasons = dict(found.database.rows("SELECT reason, count(*) FROM dropped GROUP BY reason"))
    counts = {column: reasons.get(reason, 0) for reason, column in REASONS.items()}
    total = sum(counts.values())
    dropped = Table.streamed(
        ["document", "reason", "like"],
        total,
        partial(_dropped, found, total),
        caption="like: the text that stays in its place, or the test text that it overlaps.",
        preview=10,
    )
    what = counted(found.lines, "kept sentence" if by_sentence else "kept record")
    products = {
        end: Product(f"the text of {what}" if end == ".txt" and not by_sentence else what, write)
        for end, write in found.writers().items()
    }
    figures = {"texts": found.units, "kept": found.units - total, **counts}
    summary = Table({key: [value] for key, value in figures.items()}, preview=0)
    headline = _headline(found.units, counts, "sentence" if by_sentence else "document")
    return Result({"dropped": dropped, "summary": summary}, headline, products=products)


def _test_corpus(against: Source, columns: Sequence[str]) -> Corpus:
    if columns:
        against.reading = ReadOptions(encoding=against.reading.encoding, text_column=columns)
    try:
        return against.corpus
    except MissingColumnError as error:
        advice = error.message.replace("--text-column", "--against-column")
        raise TextcompError(advice, file=error.file, line=error.line) from error


def _language(stream: FileStream, against: Corpus | None) -> str | None:
    """One for the whole pool, so that copies are cut into the same words wherever they are."""
    if against is not None:
        return language_of(against)
    parts = (
        part for each in stream.inputs for part in read_documents(each, stream.runtime.registry)
    )
    texts = (p.text if isinstance(p.text, str) else next(p.text, "") for p in parts)
    return judge_pooled(list(islice(texts, SAMPLED)))


def _test_set(corpus: Corpus) -> tuple[TestSet, list[str]]:
    """Each text whole, each line of a list, and the longer sentences of the other texts."""
    found = corpus.words()
    sentences, owners = hashed(found.words), found.document
    query = "SELECT layout FROM store.documents JOIN scratch.rows USING (id) ORDER BY row"
    is_list = np.array([row[0] in ("lines", "tokenised") for row in corpus.database.rows(query)])
    _, copies, counts = np.unique(fingerprints(sentences), return_inverse=True, return_counts=True)
    is_long = (sentences.lengths >= LEAST_PART) & (counts[copies] <= BOILERPLATE)
    rows = np.flatnonzero((corpus.sentence_counts[owners] > 1) & (is_list[owners] | is_long))
    places = zip(owners[rows].tolist(), found.sentence[rows].tolist(), strict=True)
    names = [f"{corpus.names[row]}:{n}" if is_list[row] else corpus.names[row] for row, n in places]
    whole = np.flatnonzero(~is_list | (corpus.sentence_counts <= LONGEST_LIST))
    documents = Ragged(sentences.values, offsets_of(corpus.sizes)).take(whole)
    names += [corpus.names[row] for row in whole.tolist()]
    return TestSet(Ragged.joined([sentences.take(rows), documents]), SEED_WORDS), names


def _dropped(found: Deduplicated, total: int) -> Iterator[Columns]:
    for start in range(0, total, ROWS):
        block = f"FROM dropped WHERE rowid BETWEEN {start} AND {start + ROWS - 1} ORDER BY rowid"
        yield {name: list(column) for name, column in found.database.arrays(block).items()}


def _headline(units: int, counts: dict[str, int], noun: str) -> str:
    if not any(counts.values()):
        return f"Nothing to drop among {counted(units, noun)}."
    kinds = {
        "exact": ("exact copy", "exact copies"),
        "near": ("near-copy", "near-copies"),
        "overlapping": ("that overlaps the test set", "that overlap the test set"),
    }
    parts = ", ".join(f"{n:,} {kinds[kind][n > 1]}" for kind, n in counts.items() if n)
    return f"Kept {units - sum(counts.values()):,} of {counted(units, noun)}. Dropped {parts}."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("dedupe", dedupe))
