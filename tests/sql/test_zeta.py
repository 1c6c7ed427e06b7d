from collections import Counter

import duckdb
import numpy as np
import pytest

import textcomp


@pytest.mark.parametrize(("features", "n"), [("word", 1), ("bigram", 2), ("trigram", 3)])
def test_zeta_cuts_its_own_segments(features, n, tmp_path):
    random = np.random.default_rng(0)
    words = [[f"w{w}" for w in random.zipf(1.5, size) % 40] for size in (500, 300, 400, 30)]
    texts = [
        {"id": f"t{row}", "label": "ab"[row > 1], "text": " ".join(own)}
        for row, own in enumerate(words)
    ]
    textcomp.add(tmp_path / "t.duckdb", texts)
    expected = Counter()
    for own, weight in zip(words, [1 / 8, 1 / 8, -1 / 5, -1 / 5], strict=True):
        found = {(at // 100, " ".join(own[at : at + n])) for at in range(len(own) - n + 1)}
        for _, ngram in found:
            expected[ngram] += weight
    with duckdb.connect(tmp_path / "t.duckdb", read_only=True) as client:
        query = f"SELECT ngram, zeta FROM zeta('a', features := '{features}', segment := 100)"
        rows = client.sql(query).fetchall()
    assert dict(rows) == pytest.approx(dict(expected))
    assert [zeta for _, zeta in rows] == sorted((zeta for _, zeta in rows), reverse=True)
