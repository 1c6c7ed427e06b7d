"""A treebank's own tags, features and relations are stored, and follow their words."""

import gzip
from pathlib import Path

import pytest

import textcomp

TREEBANK = """\
1\tCats\tcat\tNOUN\tNNS\tNumber=Plur\t4\tnsubj\t_\t_
2\t,\t,\tPUNCT\t,\t_\t4\tpunct\t_\t_
3\talas\talas\tINTJ\tUH\t_\t4\tdiscourse\t_\t_
4\tnap\tnap\tVERB\tVBP\tMood=Ind|Tense=Pres\t0\troot\t_\t_
"""
STORED = [
    ("cats", "NNS", "Number=Plur", "nsubj"),
    ("alas", "UH", "_", "discourse"),
    ("nap", "VBP", "Mood=Ind|Tense=Pres", "root"),
]


def columns(source, **options):
    query = "SELECT word, tag, feats, deprel FROM tokens ORDER BY document, sentence, position"
    return [tuple(row.values()) for row in textcomp.sql(source, query, **options).first]


def test_conllu_and_bracketed_trees(write):
    folder = write({"a.conllu": TREEBANK, "b.mrg": "(S (NP (NNS Dogs)) (. .))", "c.txt": "Hi."})
    assert columns(folder) == [*STORED, ("dogs", "NNS", None, None), ("hi", None, None, None)]


def test_they_survive_windows_and_copies_between_databases(write, tmp_path):
    textcomp.add(first := tmp_path / "1.duckdb", {"z": "Other words come first."})
    textcomp.add(second := tmp_path / "2.duckdb", write({"a.conllu": TREEBANK}) / "a.conllu")
    assert columns([first, second])[:3] == STORED
    assert columns(second, window=2, step=1) == [*STORED[:2], *STORED[1:]]


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_database_gains_them(version, write, tmp_path):
    packed = Path(__file__).parent / "formats" / f"{version}.duckdb.gz"
    (path := tmp_path / "old.duckdb").write_bytes(gzip.decompress(packed.read_bytes()))
    before = [("cats", None, None, None), ("nap", None, None, None)]
    assert columns(path, corpus="trees") == before
    textcomp.add(path, write({"a.conllu": TREEBANK}) / "a.conllu", corpus="trees")
    assert columns(path, corpus="trees") == STORED + before
