"""Files and databases give the same sentences."""

import json

import pytest

import textcomp
from textcomp.store.source import Source
from textcomp.store.stream import open_stream

ROWS = [
    {"id": "a", "text": "One fish. Two fish! * * *", "n": 1},
    {"id": "b", "text": "東京へ行きます。", "n": 2},
    {"id": "c", "text": "?!", "n": 3},
    {"id": "d", "text": "Red fish", "n": 4},
]
TREEBANK = "1\tBlue\tblue\tADJ\t_\t_\t2\tamod\t_\t_\n2\tfish\tfish\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
EXPECTED = [(1, "One fish."), (2, "Two fish!"), (1, "東京へ行きます。"), (1, "Red fish")]


@pytest.fixture
def folder(write):
    lines = "".join(json.dumps(row) + "\n" for row in ROWS)
    return write({"p/a.jsonl": lines, "p/b.conllu": TREEBANK, "p/e.txt": "Old fish."}) / "p"


def opened(given, **narrowing):
    session = textcomp.Session()
    return Source(session.runtime, given, (session.reading, session.text), **narrowing)


@pytest.mark.parametrize("whole", [False, True])
def test_every_route_gives_the_sentences_in_order(folder, tmp_path, whole):
    def sentences(given, **narrowing):
        with opened(given, **narrowing) as source:
            return [
                row
                for batch in open_stream(source, whole)
                for row in zip(
                    batch.sentence, batch.texts, batch.words, batch.columns["is_row"], strict=True
                )
            ]

    textcomp.add(tmp_path / "p.duckdb", folder)
    found = sentences(folder)
    assert [(n, text[:9]) for n, text, *_ in found] == [
        *EXPECTED,
        (1, "Blue fish"),
        (1, "Old fish."),
    ]
    assert [row[-1] for row in found] == [True] * 4 + [False] * 2
    assert found == sentences(tmp_path / "p.duckdb") == sentences(folder, where="true")


@pytest.mark.parametrize("where", [None, "true"])
def test_records_come_again_under_the_numbers_of_their_sentences(folder, where):
    with opened(folder, where=where) as source:
        stream = open_stream(source)
        numbers = [n for batch in stream for n in batch.columns["record"].tolist()]
        records = {
            each.first + row: json.loads(each.line(row))
            for each in stream.records()
            for row in range(len(each))
        }
    assert [records[n].get("n") for n in numbers] == [1, 1, 2, 4, None, None]
    assert records[numbers[-1]] == {"id": "e", "text": "Old fish."}
