"""Writes the samples of format 2 with labels and results. It runs only under textcomp 0.2."""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

FILES = {
    "texts/a.txt": "The cat sat.",
    "texts/b.txt": "My password is hunter2.",
    "about.csv": "name,label,year\na,pets,1900\nb,diary,1950\n",
    "talk.csv": "id,text,who\na,The cat sat.,ann\nb,A dog.,bob\n",
}
STORE = ["--store", "t.duckdb"]
ABOUT = ["--metadata", "about.csv"]
SAMPLES = {
    "2-labels": [
        ["add", "t.duckdb", "texts", *ABOUT],
        ["sql", "t.duckdb", "FROM sentences", *STORE],
        ["sql", "t.duckdb", "FROM sql_rows", "--where", "name = 'a'", *STORE, "--store-as", "two"],
    ],
    "2-groups": [
        ["add", "t.duckdb", "texts", *ABOUT, "--group-by", "year", "--corpus", "years"],
        ["add", "t.duckdb", "talk.csv", *ABOUT, "--group-by", "who", "--corpus", "talk"],
    ],
}

for sample in sys.argv[1:] or SAMPLES:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "texts").mkdir()
        for name, content in FILES.items():
            Path(folder, name).write_text(content)
        for words in SAMPLES[sample]:
            subprocess.run([sys.executable, "-m", "textcomp", *words], cwd=folder, check=True)
        packed = gzip.compress(Path(folder, "t.duckdb").read_bytes(), mtime=0)
        Path(__file__).with_name(f"{sample}.duckdb.gz").write_bytes(packed)
