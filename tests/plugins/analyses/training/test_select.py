import gzip
import json

import numpy as np
import pytest

import textcomp

METHODS = ["greedy", "moore-lewis", "distance", "mesh"]


@pytest.fixture(scope="module")
def task(talk):
    pool = {topic: talk(topic, 300, 1) for topic in ("air", "bank", "food", "sport")}
    session = textcomp.Session()
    target, pool = session.open({"target": talk("air", 150)}), session.open(pool)
    return lambda **options: session.run("select", target, pool, **options)


def size(texts):
    return len(" ".join(texts).split())


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_target_within_the_budget(task, method):
    result = task(tokens=400, method=method)
    chosen, [summary] = result.first, result["summary"]
    assert 390 < size(chosen["text"]) == summary["tokens"] <= 400
    assert chosen["rank"].tolist() == list(range(1, len(chosen) + 1))
    words = " ".join(chosen["text"]).split()
    assert np.mean([word.startswith(("air", "common")) for word in words]) > 0.9
    assert summary["perplexity"] < summary["random_perplexity"]


def test_without_a_budget_the_cut_is_the_lowest_point_of_the_curve(task):
    result = task()
    curve = [(r["perplexity"], r["tokens"]) for r in result["curve"]]
    [summary] = result["summary"]
    assert summary["perplexity"] == min(curve)[0] < curve[-1][0]
    assert min(curve)[1] - 10 < summary["tokens"] <= min(curve)[1] < summary["pool_tokens"] / 2


def test_the_curve_is_what_lm_measures(talk):
    held_out, target = {"h": talk("air", 60, 7)}, talk("air", 60)
    pool = sorted({*talk("air", 200, 1), *talk("bank", 200)} - {*held_out["h"]})
    result = textcomp.select({"t": target}, {"p": pool}, tokens=500, held_out=held_out)
    words = {"v": pool + target + held_out["h"]}
    scores = textcomp.lm({"c": list(result.first["text"])}, test=held_out, vocabulary=words).first
    assert result["summary"]["perplexity"] == pytest.approx(scores["perplexity"])


def test_held_out_sentences_in_the_pool_are_reported_and_do_not_flatter_the_curve():
    held_out, pool = {"h": ["x y z"]}, {"p": ["a b", "x y z", "c d"]}
    result = textcomp.select({"t": ["x y z", "a b"]}, pool, tokens=7, held_out=held_out)
    assert "x y z" in result.first["text"]
    assert any("2 of the target's 2" in note for note in result.notes)
    words = {"v": "a b c d x y z"}
    honest = textcomp.lm({"p": ["a b", "c d"]}, test=held_out, vocabulary=words).first
    assert result["summary"]["perplexity"] == pytest.approx(honest["perplexity"])


@pytest.mark.parametrize("method", METHODS)
def test_duplicates_count_once_and_a_large_budget_is_reported(method):
    pool = {"p": ["Book a flight!", "book a flight"] * 50 + ["Pay my bill", "Find a flight"]}
    result = textcomp.select({"t": ["book a flight"]}, pool, tokens=10_000, method=method)
    assert sorted(result.first["text"]) == ["Book a flight!", "Find a flight", "Pay my bill"]
    assert "larger than the pool" in result.notes[0]


@pytest.mark.parametrize("method", METHODS)
def test_documents_are_taken_whole(talk, method):
    pool = {f"{topic}{n}": talk(topic, 20, n) for topic in ("air", "bank") for n in range(8)}
    pool |= {"air-copy": pool["air1"], "air-huge": talk("air", 200, 50), "empty": []}
    options = {"tokens": 450, "unit": "document", "method": method}
    chosen = textcomp.select({"t": talk("air", 80, 99)}, pool, **options).first
    names = list(dict.fromkeys(chosen["document"]))
    assert chosen["text"].tolist() == [sentence for name in names for sentence in pool[name]]
    assert method == "mesh" or all(name.startswith("air") for name in names)
    assert 300 < size(chosen["text"]) <= 450
    assert not {"air1", "air-copy"} <= set(names)


def test_text_is_written_as_it_was(cli, write, tmp_path):
    prose = "“Book a flight,” she\nsaid. Prices fell by 3.5%!\n\n東京へ行きます。"
    folder = write({"target.txt": "Book a flight. A flight.", "pool.txt": prose})
    out = tmp_path / "chosen.txt"
    assert (
        cli("select", folder / "target.txt", folder / "pool.txt", "--tokens", 99, "-o", out).status
        == 0
    )
    expected = ["“Book a flight,” she said.", "Prices fell by 3.5%!", "東京へ行きます。"]
    assert sorted(out.read_text().splitlines()) == sorted(expected)


@pytest.mark.parametrize("method", ["greedy", "moore-lewis"])
def test_blocks_do_not_change_the_result(task, monkeypatch, method):
    whole = task(tokens=300, method=method).first.rows()
    monkeypatch.setattr("textcomp.selection.task.BLOCK_TOKENS", 100)
    assert task(tokens=300, method=method).first.rows() == whole


def test_dask_workers_give_the_same_choice(talk, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("textcomp.selection.task.BLOCK_TOKENS", 500)
    texts = {"t": talk("air", 40)}, {topic: talk(topic, 100, 1) for topic in ("air", "bank")}
    settings = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster:
        for method in ("greedy", "moore-lewis"):
            here, there = (
                textcomp.select(*texts, tokens=200, method=method, scheduler=address).first.rows()
                for address in (None, cluster.scheduler_address)
            )
            assert here == there


def test_the_order_of_files_does_not_matter(training):
    folders = sorted((training / "pool").iterdir())
    a, b = (
        textcomp.select(training / "target.txt", f, tokens=90) for f in (folders, folders[::-1])
    )
    assert a.first.rows() == b.first.rows()


def test_a_pool_that_is_the_target_still_works(training):
    target = training / "target.txt"
    assert len(textcomp.select(target, target).first) > 0
    assert len(textcomp.select(target, target, held_out=target, tokens=20).first) > 0


def test_greedy_needs_far_less_real_text_than_moore_lewis(data):
    parts = json.loads(gzip.decompress((data / "clinc/data_full.json.gz").read_bytes()))
    intents = json.loads((data / "clinc/domains.json").read_text())["work"]
    target, test = ([t for t, i in parts[p] if i in intents] for p in ("val", "test"))
    session = textcomp.Session()
    texts = ([text for text, _ in parts["train"]], target, test)
    pool, target, test = (session.open({"text": lines}) for lines in texts)

    def perplexity(method, tokens):
        result = session.run("select", target, pool, tokens=tokens, method=method, held_out=test)
        return result["summary"]["perplexity"][0]

    assert perplexity("greedy", 1500) < perplexity("moore-lewis", 3000)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("?!", {"tokens": 9}, "target is empty"),
        ("a b", {}, "none to hold out"),
        ("a b", {"tokens": 2}, "shortest sentence has 3 tokens"),
        ("a b", {"tokens": 0}, "1 or more"),
        ("a b", {"method": "greedy", "metric": "bigram"}, "uses no metric"),
        ("a b", {"tokens": 9, "metric": "word-5"}, "too short"),
    ],
)
def test_bad_input(target, options, message):
    with pytest.raises(textcomp.TextcompError, match=message):
        textcomp.select({"t": target}, {"p": "a b c"}, **options)
