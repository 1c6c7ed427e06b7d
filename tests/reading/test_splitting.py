import gzip
import json
import textwrap

import duckdb
import pytest

import textcomp
from textcomp.reading.documents import read_documents
from textcomp.reading.slices import slices
from textcomp.text import TextOptions, split_texts

LINES = [f"Line {n} is about café number {n % 7}" for n in range(3000)]
SAID = " ".join(f"Mr. Né saw {n} boats. They cost 3.5 each, he said." for n in range(2000))
PROSE = "\r\n".join(textwrap.wrap(SAID))


@pytest.fixture(scope="module")
def session():
    return textcomp.Session()


def texts(session, parts):
    documents = (d for part in parts for d in read_documents(part, session.registry))
    return ["".join(document.text) for document in documents]


@pytest.mark.parametrize(("text", "layout"), [("\n".join(LINES), "lines"), (PROSE, "prose")])
def test_slices_of_plain_text_have_its_sentences(session, write, text, layout):
    [source] = session.inputs(write({"a.txt": text}))
    parts = slices(source, 9_000, None)
    assert len(parts) > 5
    assert {part.layout for part in parts} == {layout}
    sliced, whole = (
        split_texts(session.registry, texts(session, each), TextOptions(**{layout: True})).texts
        for each in (parts, [source])
    )
    assert list(sliced) == list(whole)


def test_slices_of_tables_have_their_rows(session, write):
    folder = write({"a.jsonl": "".join(json.dumps({"text": line}) + "\n" for line in LINES)})
    duckdb.sql(f"COPY (FROM '{folder}/a.jsonl') TO '{folder}/b.parquet'")
    for source in session.inputs(folder):
        parts = slices(source, source.size // 5, None)
        assert (len(parts), texts(session, parts)) == (5, LINES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt.gz", gzip.compress("\n".join(LINES).encode())),
        ("a.txt", "\n".join(LINES).encode("utf-16")),
        ("a.json", json.dumps([{"text": line} for line in LINES], indent=1)),
        ("a.csv", "text\n" + "\n".join(LINES)),
    ],
    ids=["compressed", "utf-16", "one value", "csv"],
)
def test_other_files_stay_whole(session, write, name, content):
    [source] = session.inputs(write({name: content}))
    assert slices(source, 1_000, None) == [source]
