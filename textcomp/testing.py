"""Checks for plugin authors' tests. Each raises AssertionError with what is wrong."""

import codecs
import gzip
import pickle
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError
from textcomp.kernels.counts import Counts
from textcomp.kernels.measure import Measure
from textcomp.kernels.pairs import fill_matrix
from textcomp.kernels.space import Space
from textcomp.reading.batches import each_document
from textcomp.reading.inputs import file_input
from textcomp.reading.reader import Reader
from textcomp.records import Document

# How people's programs save the same text.
RESAVINGS: dict[str, Callable[[str], bytes]] = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "a byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no final line end": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def check_measure(measure: Measure, *, triangle: bool = False, seed: int = 0) -> None:
    """Check that a measure is a distance. `triangle` asks for the triangle inequality too."""
    random = np.random.default_rng(seed)
    table = random.poisson(random.exponential(1.5, (12, 40)))
    table[1] = table[0]
    table[2, :20] = table[3, 20:] = 0  # two texts that share nothing
    if measure.term:
        with np.errstate(all="ignore"):
            nothing = measure.term(np.zeros(1), np.zeros(1))
        _expect(not (abs(nothing) > 0).any(), "term(0, 0) must be 0")
    found = _distances(table, measure)
    _expect(np.isfinite(found).all(), "distances must be finite, also for unshared features")
    _expect((found >= -1e-9).all(), "distances must not be negative")
    _expect(abs(found[0, 1]) < 1e-6, "identical texts must be at distance 0")
    _expect(found[2, 3] > 1e-9, "texts that share nothing must be apart")
    _expect(_same(found, found.T), "the distance from a to b must equal that from b to a")
    rows, columns = random.permutation(len(table)), random.permutation(table.shape[1])
    shuffled = _distances(table[rows][:, columns], measure)
    _expect(
        _same(shuffled, found[rows][:, rows]), "the order of texts and features must not matter"
    )
    if measure.term:
        _expect(
            _same(_distances(table, measure, True), found), "term must compile to the same sums"
        )
    if triangle:
        detours = (found[:, :, None] + found[None]).min(axis=1)
        _expect((found <= detours + 1e-7).all(), "the triangle inequality must hold")


def check_reader(reader: Reader, sample: str | Path, *, binary: bool = False) -> list[Document]:
    """Check a reader on a sample file, and return its documents for checks of your own.

    Unless the format is `binary`, the sample must read the same however it is saved.
    """
    sample, source = Path(sample), file_input(sample)
    tidy = all(ending.startswith(".") and ending.islower() for ending in reader.extensions)
    _expect(tidy, "extensions must be in lower case, with the dot")
    claimed = (
        reader.recognises(source) if reader.recognises else source.extension in reader.extensions
    )
    _expect(claimed, "the reader must claim its sample, by extension or with `recognises`")
    documents = _read(reader, sample)
    _expect(documents, "the sample must give a document")
    for document in documents:
        _check_document(document)
    pickle.dumps(documents)  # they travel between processes
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, sample.name)
        for change, save in {} if binary else RESAVINGS.items():
            copy.write_bytes(save(source.text()))
            try:
                is_same = _read(reader, copy) == documents
            except (ValueError, TextcompError):
                is_same = False
            _expect(is_same, f"a file with {change} must read the same; use source.lines()")
        whole = sample.read_bytes()
        for damaged in b"", whole[: len(whole) // 2], whole[len(whole) // 2 :]:
            copy.write_bytes(damaged)
            try:
                _read(reader, copy)
            except TextcompError:
                continue
            except Exception as error:
                raise AssertionError("a damaged file must raise source.error(...)") from error
    return documents


def _distances(table: np.ndarray, measure: Measure, compiled: bool = False) -> np.ndarray:
    """Both halves of the matrix, each computed."""
    rows, columns = (index.astype(np.int32) for index in np.nonzero(table))
    counts = Counts(table.shape, rows, columns, table[rows, columns], lambda c: [*map(str, c)])
    space = Space(counts, measure)
    if compiled and measure.term:  # as on a large job
        fill_matrix.native()
    return space.between(range(len(table)), range(len(table)))


def _read(reader: Reader, path: Path) -> list[Document]:
    documents = []
    for document in each_document(reader.read(file_input(path))):
        _expect(isinstance(document, Document), "read must yield textcomp.Document")
        documents.append(replace(document, text="".join(document.text)))
    return documents


def _check_document(document: Document) -> None:
    _expect(isinstance(document.name, str) and document.name, "every document needs a name")
    _expect(not (document.text and document.sentences), "give text or sentences, not both")
    for sentence in document.sentences or ():
        columns = filter(None, [sentence.lemmas, sentence.pos, sentence.upos])
        aligned = all(len(column) == len(sentence.words) for column in columns)
        _expect(aligned, "lemmas and tags must be as many as the words")


def _same(a: np.ndarray, b: np.ndarray) -> bool:
    return np.allclose(a, b, rtol=1e-6, atol=1e-6)


def _expect(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)
