"""Checks of readers, tokenizers and taggers."""

import codecs
import gzip
import pickle
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from textcomp.errors import TextcompError
from textcomp.ragged import Texts
from textcomp.reading.batches import each_document
from textcomp.reading.inputs import file_input
from textcomp.reading.reader import Reader
from textcomp.records import Document
from textcomp.tables.table import Table
from textcomp.testing.harness import TEXTS, expect, registered
from textcomp.text.specs import Tagger, Tokenizer
from textcomp.text.tagging import KINDS

# How people's programs save the same text.
RESAVINGS: dict[str, Callable[[str], bytes]] = {
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "a byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no final line end": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


TOKENS = "FROM tokens ORDER BY document, sentence, position"


def check_reader(reader: Reader, sample: str | Path, *, binary: bool = False) -> list[Document]:
    """Check a reader on a sample file, and return its documents for checks of your own.

    Unless the format is `binary`, the sample must read the same however it is saved.
    """
    sample, source = Path(sample), file_input(sample)
    with registered("reader", reader) as (session, name):
        documents = _read(session.registry.get("reader", name), sample)
    claimed = (
        reader.recognises(source) if reader.recognises else source.extension in reader.extensions
    )
    expect(claimed, "the reader must claim its sample, by extension or with `recognises`")
    expect(documents, "the sample must give a document")
    pickle.dumps(documents)  # they travel between processes
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, sample.name)
        for change, save in {} if binary else RESAVINGS.items():
            copy.write_bytes(save(source.text()))
            try:
                is_same = _read(reader, copy) == documents
            except (ValueError, TextcompError):
                is_same = False
            expect(is_same, f"a file with {change} must read the same; use source.lines()")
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


def check_tokenizer(tokenizer: Tokenizer, texts: object = TEXTS) -> Table:
    """Check a tokenizer on some texts, and return their tokens for checks of your own."""
    with registered("tokenizer", tokenizer, "tokenizer") as (session, name):
        tokens = session.run("sql", texts, f"SELECT document, sentence, word {TOKENS}").first
        expect(len(tokens), "the texts must give a word")
        sentences = session.run("sql", texts, "FROM sentences").first["text"].tolist()
        split = session.registry.get("tokenizer", name).split
        alone = [words for each in sentences for words in split(Texts.of([each]))]
        is_own = alone == list(split(Texts.of(sentences)))
        expect(is_own, "a sentence's tokens must not depend on the sentences that come with it")
    return tokens


def check_tagger(tagger: Tagger, texts: object = TEXTS, *, language: str | None = None) -> Table:
    """Check a tagger on some texts, and return their tagged tokens for checks of your own."""
    language = language or next(iter(tagger.languages), None)
    columns = "document, sentence, word, lemma" + ", pos" * tagger.gives_pos
    with registered("tagger", tagger, "tagger", language=language) as (session, _):
        tokens = session.run("sql", texts, f"SELECT {columns} {TOKENS}").first
    expect(len(tokens) and all(tokens["lemma"].tolist()), "every word must have a lemma")
    if tagger.gives_pos:
        others = sorted(map(str, set(tokens["pos"].tolist()) - set(KINDS)))
        expect(not others, f"tags must be universal parts of speech, not {', '.join(others)}")
    return tokens


def _read(reader: Reader, path: Path) -> list[Document]:
    documents = each_document(reader.read(file_input(path)))
    return [replace(document, text="".join(document.text).rstrip()) for document in documents]
