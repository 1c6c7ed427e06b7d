"""A pool that is cut into many pieces, and is larger than its shortlist."""

import gzip
import json
import os
import textwrap

import duckdb
import numpy as np
import pytest

import textcomp


def lines_on(topic, count, seed):
    random = np.random.default_rng(seed)
    return [
        " ".join(f"{topic}{n % 300}" for n in random.zipf(1.3, random.integers(3, 12)))
        for _ in range(count)
    ]


TARGET = {"t": lines_on("air", 300, 0)}
POOL = [*lines_on("bank", 4000, 1), *lines_on("air", 300, 2), *lines_on("food", 2000, 3)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pools")
    (folder / "pool.txt").write_text("\n".join(POOL))
    records = "".join(json.dumps({"text": t, "n": n}) + "\n" for n, t in enumerate(POOL, 1))
    (folder / "pool.jsonl").write_text(records)
    (folder / "pool.jsonl.gz").write_bytes(gzip.compress(records.encode()))
    duckdb.sql(f"COPY (FROM '{folder}/pool.jsonl') TO '{folder}/pool.parquet'")
    textcomp.add(folder / "pool.duckdb", folder / "pool.txt")
    return folder


@pytest.fixture
def small_pieces(monkeypatch):
    def shrink():
        monkeypatch.setattr("textcomp.store.stream.files.PIECE_BYTES", 30_000)
        monkeypatch.setattr("textcomp.store.stream.database.BATCH_TOKENS", 2_000)
        monkeypatch.setattr("textcomp.store.stream.database.PIECE_BATCHES", 3)

    monkeypatch.setattr("textcomp.selection.task.SEARCHED_TOKENS", (4_000, 4_000))
    return shrink


@pytest.fixture(scope="module")
def cluster():
    from distributed import LocalCluster

    here = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **here) as running:
        yield running


def select(pool, **options):
    result = textcomp.select(TARGET, pool, tokens=900, **options)
    return {name: table.rows() for name, table in result.tables.items()}


FILES = ["pool.txt", "pool.jsonl", "pool.jsonl.gz", "pool.parquet", "pool.duckdb"]


@pytest.mark.parametrize("file", FILES)
def test_pieces_change_nothing_and_sentences_keep_their_places(folder, small_pieces, file):
    whole = select(folder / file)
    small_pieces()
    assert select(folder / file) == whole
    assert whole["summary"][0]["pool_tokens"] == len(" ".join(POOL).split())
    assert len(whole["selection"]) > 50
    for row in whole["selection"]:
        line = int(row["document"].partition("/")[2] or row["sentence"])
        assert line == row.get("n", line) == POOL.index(row["text"]) + 1
        assert row["text"].startswith("air")


@pytest.mark.parametrize(("method", "opening"), [("greedy", 30_000), ("moore-lewis", 5_000)])
def test_one_text_gives_one_choice_by_every_route(
    folder, small_pieces, monkeypatch, method, opening
):
    def choice(file, **options):
        tables = select(folder / file, method=method, **options)
        return [row["text"] for row in tables["selection"]], tables["summary"], tables["curve"]

    monkeypatch.setattr("textcomp.selection.scorers.OPENING_TOKENS", opening)
    expected = choice("pool.jsonl", where="true")
    small_pieces()
    assert [choice(file) for file in ("pool.txt", "pool.parquet", "pool.duckdb")] == [expected] * 3


@pytest.mark.parametrize("options", [{}, {"where": "true"}, {"unit": "document"}])
def test_a_stored_text_in_another_language_gives_the_same_choice(write, tmp_path, options):
    french = "Il n'y a qu'un avion, et c'est l'avion d'aujourd'hui pour la ville numéro {}."
    english = "Please book the flight that leaves from gate {} in the morning."
    texts = {"fr.txt": french, "en.txt": english}
    pool = write({name: "\n".join(map(text.format, range(9))) for name, text in texts.items()})
    textcomp.add(database := tmp_path / "pool.duckdb", pool)
    assert set(textcomp.sql(database, "FROM documents").first["language"]) == {"en", "fr"}
    target = {"t": [f"I would like to book a flight from gate {n}" for n in range(20)]}
    files, stored = (
        textcomp.select(target, each, tokens=900, keep_junk=True, **options)
        for each in (pool, database)
    )
    assert stored["summary"].rows() == files["summary"].rows()
    assert list(stored["selection"]["text"]) == list(files["selection"]["text"])


def test_a_misleading_opening_costs_a_second_pass_and_no_text(small_pieces, monkeypatch):
    """The opening lacks the words that the target shares with most of the pool."""
    target = {"t": [f"{a} {b}" for a, b in zip(TARGET["t"], lines_on("the", 300, 4), strict=True)]}
    wanted = [
        f"{a} {b}" for a, b in zip(lines_on("air", 60, 5), lines_on("the", 60, 6), strict=True)
    ]
    pool = {"a": lines_on("air", 500, 7), "b": lines_on("the", 9000, 8), "c": wanted}
    whole = textcomp.select(target, pool, tokens=600)["summary"]["perplexity"]
    monkeypatch.setattr("textcomp.selection.scorers.OPENING_TOKENS", 3_000)
    assert textcomp.select(target, pool, tokens=600)["summary"]["perplexity"] == whole


def test_a_shortlist_chooses_as_the_whole_pool_does(folder, monkeypatch):
    [whole] = select(folder / "pool.txt")["summary"]
    monkeypatch.setattr("textcomp.selection.task.SEARCHED_TOKENS", (4_000, 4_000))
    [short] = select(folder / "pool.txt")["summary"]
    assert short["perplexity"] == pytest.approx(whole["perplexity"], rel=0.02)
    assert short["random_perplexity"] == whole["random_perplexity"]


def test_an_error_deep_in_a_sliced_file_names_its_line(folder, small_pieces, write):
    lines = (folder / "pool.jsonl").read_text().splitlines()
    lines[4999] = "{broken"
    small_pieces()
    with pytest.raises(textcomp.TextcompError, match=r"a\.jsonl:5000: not valid JSON"):
        select(write({"a.jsonl": "\n".join(lines)}))


def test_long_records_are_read_again_for_the_sentences_that_are_chosen(small_pieces, write):
    texts = ("\n".join(POOL[start : start + 30]) for start in range(0, len(POOL), 30))
    lines = [json.dumps({"text": text, "n": n}) for n, text in enumerate(texts)]
    small_pieces()
    table = textcomp.select(TARGET, write({"a.jsonl": "\n".join(lines)}), tokens=300).first
    assert all(row["text"] == POOL[30 * row["n"] + row["sentence"] - 1] for row in table)
    written = list(table.lines[".jsonl"].blocks())
    assert written == [lines[n] + "\n" for n in dict.fromkeys(table["n"])]


def test_documents_stay_whole_across_passages(small_pieces, monkeypatch, write):
    rows = [{"id": f"d{n // 7}", "text": line} for n, line in enumerate(POOL)]
    pool = write({"a.jsonl": "".join(json.dumps(row) + "\n" for row in rows)})
    small_pieces()
    monkeypatch.setattr("textcomp.store.stream.files.GATHERED_TOKENS", 1_000)
    monkeypatch.setattr("textcomp.store.stream.files.PIECE", 8_000)
    monkeypatch.setattr("textcomp.reading.limits.MB", 4_000)
    chosen = [(row["document"], row["text"]) for row in select(pool, unit="document")["selection"]]
    names = dict.fromkeys(name for name, _ in chosen)
    allowed = [(row["id"], row["text"]) for row in rows if row["text"] not in TARGET["t"]]
    assert len(names) > 10
    assert chosen == [row for name in names for row in allowed if row[0] == name]


@pytest.mark.parametrize("file", FILES)
def test_workers_choose_the_same(folder, small_pieces, cluster, file):
    small_pieces()
    assert select(folder / file, scheduler=cluster.scheduler_address) == select(folder / file)


def test_a_killed_worker_loses_nothing(folder, small_pieces, cluster, tmp_path):
    plugin, mark = tmp_path / "fatal.py", tmp_path / "killed"
    program = f"""
        import os, pathlib, textcomp
        from textcomp.selection.relevance import Likeness

        def scorer(target, background):
            likeness = Likeness(target, background)

            def score(sentences):
                mark = pathlib.Path({str(mark)!r})
                if os.getpid() != {os.getpid()} and not mark.exists():
                    mark.touch()
                    os.kill(os.getpid(), 9)
                return likeness(sentences)

            return score

        @textcomp.hookimpl
        def register_selectors(register):
            register(textcomp.Selector("fatal", "Ends its own worker once", scorer=scorer))
    """
    plugin.write_text(textwrap.dedent(program))
    small_pieces()
    options = {"method": "fatal", "plugins": [plugin]}
    there = select(folder / "pool.txt", scheduler=cluster.scheduler_address, **options)
    assert mark.exists()
    assert there == select(folder / "pool.txt", **options)
