"""Writes the sample database of the current format. Run it once, when the format changes."""

import gzip
import tempfile
from pathlib import Path

import textcomp
from textcomp.store.formats.files import FORMAT_VERSION

sentence = textcomp.Sentence(
    ["Cats", "nap"],
    lemmas=["cat", "nap"],
    pos=["NOUN", "VERB"],
    rules=["S -> NP VP"],
    tree="(S (NP Cats) (VP nap))",
)
treebank = [textcomp.Document("t", sentences=[sentence], metadata={"year": 1992})]

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "sample.duckdb")
    textcomp.add(
        path, {"a": "a b a c.", "b": "a b b d."}, corpus="raw", tag=True, features="char-2"
    )
    textcomp.add(path, treebank, corpus="trees", features="rule")
    textcomp.sql(path, "CREATE TABLE mine AS SELECT 42 AS answer", write=True)
    packed = gzip.compress(path.read_bytes(), mtime=0)
    Path(__file__).with_name(f"{FORMAT_VERSION}.duckdb.gz").write_bytes(packed)
