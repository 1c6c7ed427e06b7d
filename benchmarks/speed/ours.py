"""The jobs through textcomp's Python interface. Each function returns the step that is timed."""

import numpy as np
from peers import CHECKED

import textcomp


def warm_up(analysis, options):
    """Load the compiled loops and the libraries, as the peers' imports are not timed either."""
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.3, 60) % 3000) for _ in range(1100)]
    textcomp.run(analysis, texts, **options)


def analysis(name, arguments, options, table=None, column=None, most=CHECKED):
    """Run an analysis, and answer with the start of one column."""
    if name in ("distances", "nearest", "qiv"):
        warm_up(name, options)
    else:
        warm_up("distances", {"metric": "bigram"})

    def step():
        result = textcomp.run(name, *arguments, **options)
        return result[table][column][:most].astype(float) if table else None

    return step


def mantel(file):
    matrices = list(np.load(file))
    textcomp.correlate(matrix=[matrix[:100, :100] for matrix in matrices])
    return lambda: textcomp.correlate(matrix=matrices, permutations=999).first["r"]


def query(database, sql, is_answer):
    """Straight from the duckdb client."""
    import duckdb

    client = duckdb.connect(database, read_only=True)

    def step():
        rows = client.sql(sql).fetchall()
        return rows[0] if is_answer else None

    return step
