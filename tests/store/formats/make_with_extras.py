"""Writes two more samples of format 1. It runs only under textcomp 0.1, which wrote that format."""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

TEXTS = {"a": "My password is hunter2.", "b": "The cat sat.", "c": "The cat ran off."}
SAMPLES = {
    "1-results": [
        ["channel", "articulatory", "--save", "t.duckdb:quiet"],
        ["pronounce", "words.txt", "--save", "t.duckdb:home"],
        ["vocab", "words.txt", "--store", "t.duckdb"],
        ["distances", "t.duckdb", "--store", "t.duckdb"],
        ["explain", "t.duckdb", "a", "b", "--store", "t.duckdb"],
        ["sql", "t.duckdb", "CREATE TABLE my_distances AS FROM distances", "--write"],
    ],
    "1-own-tables": [
        ["sql", "t.duckdb", "CREATE TABLE channels AS SELECT 'BBC' AS channel", "--write"],
        ["sql", "t.duckdb", "CREATE TABLE distances AS SELECT 42 AS miles", "--write"],
    ],
}

for sample, commands in SAMPLES.items():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "texts").mkdir()
        for name, text in TEXTS.items():
            Path(folder, f"texts/{name}.txt").write_text(text)
        Path(folder, "words.txt").write_text("go\nno\nstop\n")
        for words in (["add", "t.duckdb", "texts"], *commands):
            subprocess.run([sys.executable, "-m", "textcomp", *words], cwd=folder, check=True)
        packed = gzip.compress(Path(folder, "t.duckdb").read_bytes(), mtime=0)
        Path(__file__).with_name(f"{sample}.duckdb.gz").write_bytes(packed)
