import csv
import gzip
import json

import duckdb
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


@pytest.mark.parametrize("method", [*METHODS, "random"])
@pytest.mark.parametrize("unit", ["sentence", "document"])
def test_target_and_held_out_sentences_are_never_chosen(method, unit):
    held_out, pool = {"h": ["x y z"]}, {"p": ["A b!", "X y z.", "c d"], "q": ["a x"]}
    options = {"tokens": 20, "held_out": held_out, "method": method, "unit": unit}
    result = textcomp.select({"t": ["x y", "a b"]}, pool, **options)
    assert sorted(result.first["text"]) == ["a x", "c d"]
    assert any("Left out 2 sentences" in note for note in result.notes)
    words = {"v": "a b c d x y z"}
    honest = textcomp.lm({"p": ["a x", "c d"]}, test=held_out, vocabulary=words).first
    assert result["summary"]["perplexity"] == pytest.approx(honest["perplexity"])


@pytest.mark.parametrize("method", METHODS)
def test_duplicates_count_once_and_a_large_budget_is_reported(method):
    pool = {"p": ["Book a flight!", "book a flight"] * 50 + ["Pay my bill", "Find a flight"]}
    result = textcomp.select({"t": ["book my flight"]}, pool, tokens=10_000, method=method)
    assert sorted(result.first["text"]) == ["Book a flight!", "Find a flight", "Pay my bill"]
    assert "larger than the pool" in result.notes[0]
    assert "99 duplicate sentences" in result.notes[1]


@pytest.mark.parametrize("method", METHODS)
def test_documents_are_taken_whole(talk, method):
    pool = {f"{topic}{n}": talk(topic, 20, n) for topic in ("air", "bank") for n in range(24)}
    pool |= {"air-copy": pool["air1"], "air-huge": talk("air", 200, 50), "empty": []}
    options = {"tokens": 450, "unit": "document", "method": method}
    target = talk("air", 80, 99)
    chosen = textcomp.select({"t": target}, pool, **options).first
    names = list(dict.fromkeys(chosen["document"]))
    assert chosen["text"].tolist() == [
        sentence for name in names for sentence in pool[name] if sentence not in target
    ]
    assert all(name.startswith("air") for name in names)
    assert 300 < size(chosen["text"]) <= 450
    assert not {"air1", "air-copy"} <= set(names)


def test_text_is_written_as_it_was(cli, write, tmp_path):
    prose = "“Book a flight,” she\nsaid. Prices fell by 3.5%!\n\n東京へ行きます。"
    folder = write({"target.txt": "Book a seat. A flight.", "pool.txt": prose})
    out = tmp_path / "chosen.txt"
    assert (
        cli("select", folder / "target.txt", folder / "pool.txt", "--tokens", 99, "-o", out).status
        == 0
    )
    expected = ["“Book a flight,” she said.", "Prices fell by 3.5%!", "東京へ行きます。"]
    assert sorted(out.read_text().splitlines()) == sorted(expected)


RECORDS = [
    '{"text":"Book a flight", "de":"Flug buchen","audio":{"spans":[[0,1.50]]},"score":7}',
    '{ "de": "Z\\u00e4hle", "text": "Pay my bill" }',
    '{"text": "Find a hotel. Find me a cheap flight."}',
]


def test_records_are_written_unchanged(cli, write, tmp_path):
    folder = write({"t.txt": "book my flight", "p.jsonl": "\n".join(RECORDS)})
    command = ["select", folder / "t.txt", folder / "p.jsonl", "--tokens", 99]
    for options in ([], ["--unit", "document"], ["-m", "word"]):
        run = cli(*command, *options, "-o", tmp_path / "out.jsonl")
        assert sorted((tmp_path / "out.jsonl").read_text().splitlines()) == sorted(RECORDS)
        assert ("part of their record" in run.out + run.err) == ("document" not in options)
    cli(*command, "-o", tmp_path / "out.csv")
    rows = {row["text"]: row for row in csv.DictReader((tmp_path / "out.csv").open())}
    assert list(rows["Pay my bill"])[:5] == ["rank", "document", "sentence", "score", "text"]
    assert (rows["Pay my bill"]["de"], rows["Book a flight"]["record_score"]) == ("Zähle", "7")
    assert json.loads(rows["Book a flight"]["audio"]) == {"spans": [[0, 1.5]]}
    cli(*command, "-o", tmp_path / "out.parquet")
    found = duckdb.sql(f"SELECT de, audio.spans FROM '{tmp_path}/out.parquet' WHERE rank = 1")
    assert found.fetchall() == [("Flug buchen", [[0, 1.5]])]


def test_a_record_does_not_smuggle_in_a_target_sentence(write):
    pool = write({"p.jsonl": "\n".join(RECORDS)})
    chosen = textcomp.select({"t": "find me a cheap flight"}, pool, tokens=99).first
    assert sorted(chosen["text"]) == ["Book a flight", "Pay my bill"]


def test_each_row_of_a_document_keeps_its_own_record(write):
    pool = write({"p.csv": "id,text,de\na,one flight,eins\nb,a bill,Geld\na,two flights,zwei\n"})
    chosen = textcomp.select({"t": "flight"}, pool, tokens=4, unit="document").first
    rows = [(row["document"], row["sentence"], row["de"]) for row in chosen]
    assert rows == [("a", 1, "eins"), ("a", 2, "zwei")]


def test_stored_metadata_stands_beside_the_text(write, tmp_path):
    textcomp.add(tmp_path / "p.duckdb", write({"p.jsonl": "\n".join(RECORDS)}))
    chosen = textcomp.select({"t": "book my flight"}, tmp_path / "p.duckdb", tokens=3).first
    assert chosen["de"].tolist() == ["Flug buchen"]


@pytest.mark.parametrize("method", ["greedy", "moore-lewis"])
@pytest.mark.parametrize(("weights", "share"), [([], 0.5), (["bank=3"], 0.75)])
def test_targets_count_equally_unless_weighted(talk, method, weights, share):
    targets = {"air": talk("air", 600, 5), "bank": talk("bank", 40, 5)}
    pool = {topic: talk(topic, 400, 1) for topic in ("air", "bank", "food")}
    result = textcomp.select(targets, pool, tokens=600, weights=weights, method=method)
    shares = {row["source"]: row["share"] for row in result["sources"]}
    assert shares["bank"] / (shares["bank"] + shares["air"]) == pytest.approx(share, abs=0.08)
    assert result["targets"]["tokens"][1] == pytest.approx(600 * share, rel=0.08)
    each = result["targets"]["perplexity"]
    assert result["summary"]["perplexity"] == pytest.approx(
        each[0] ** (1 - share) * each[1] ** share
    )


def test_each_targets_perplexity_is_its_own(talk):
    targets, held_out = ({t: talk(t, 40, seed) for t in ("air", "bank")} for seed in (5, 6))
    pool = {"p": talk("air", 200, 1) + talk("bank", 200, 1)}
    result = textcomp.select(targets, pool, tokens=400, held_out=held_out)
    words = {"v": [s for texts in (targets, held_out, pool) for t in texts.values() for s in t]}
    for row in result["targets"]:
        test = {"h": held_out[row["target"]]}
        [scores] = textcomp.lm({"c": list(result.first["text"])}, test=test, vocabulary=words).first
        assert row["perplexity"] == pytest.approx(scores["perplexity"])


def conllu(*sentences):
    """Each sentence is `word/TAG/relation ...`; the first word is the head of the others."""
    return "".join(
        "".join(
            f"{n}\t{word}\t{word}\t{tag}\t_\t_\t{int(n > 1)}\t{relation}\t_\t_\n"
            for n, (word, tag, relation) in enumerate((t.split("/") for t in sentence.split()), 1)
        )
        + "\n"
        for sentence in sentences
    )


@pytest.mark.parametrize(
    ("metric", "best"),
    [("pos-bigram", "syö kalaa"), ("rule", "syö kalaa"), ("word", "kuusi palaa")],
)
def test_a_treebanks_own_tags_and_trees_are_used(write, metric, best):
    pool = conllu("kuusi/NUM/root palaa/NOUN/nmod", "syö/VERB/root kalaa/NOUN/obj")
    folder = write({"t.conllu": conllu("palaa/VERB/root kuusi/NOUN/obj"), "p.conllu": pool})
    [row] = textcomp.select(folder / "t.conllu", folder / "p.conllu", tokens=2, metric=metric).first
    assert (row["text"], row["score"]) == (best, 0)


def test_the_order_of_files_does_not_matter(training):
    folders = sorted((training / "pool").iterdir())
    a, b = (
        textcomp.select(training / "target.txt", f, tokens=90) for f in (folders, folders[::-1])
    )
    assert a.first.rows() == b.first.rows()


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
        ("a b c", {"tokens": 9}, "only sentences of the target"),
        ("a b", {"tokens": 9, "method": "gredy"}, "Did you mean 'greedy'"),
        ("a b. c d.", {"weights": "t=0"}, "a number above 0"),
        ("a b. c d.", {"weights": "u=2"}, "unknown target 'u'"),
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
