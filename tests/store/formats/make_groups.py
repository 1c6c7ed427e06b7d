"""Writes the sample of format 1 with groups. It runs only under textcomp 0.1."""

import gzip
import tempfile
from pathlib import Path

import textcomp

TURNS = {"a.csv": "speaker,text\nann,One.\nbob,Two.", "b.csv": "speaker,text\nann,Hunter2."}

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "talks").mkdir()
    for name, rows in TURNS.items():
        Path(folder, "talks", name).write_text(rows)
    textcomp.add(database := Path(folder, "t.duckdb"), Path(folder, "talks"), group_by="speaker")
    packed = gzip.compress(database.read_bytes(), mtime=0)
    Path(__file__).with_name("1-groups.duckdb.gz").write_bytes(packed)
