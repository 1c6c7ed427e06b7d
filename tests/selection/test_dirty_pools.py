"""Junk, and copies of the text that a model is to be tested on."""

import gzip
import importlib.util
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import textcomp
from textcomp.ragged import Texts
from textcomp.selection.junk import is_garbled
from textcomp.selection.scan import Harvest
from textcomp.selection.shortlist import Shortlist


@pytest.fixture(scope="module")
def clinc(data):
    """A target of one domain, unseen text of it, a pool of all domains, and its own part."""
    parts = json.loads(gzip.decompress((data / "clinc/data_full.json.gz").read_bytes()))
    intents = json.loads((data / "clinc/domains.json").read_text())["utility"]
    own = list(
        dict.fromkeys(t for p in ("val", "test", "train") for t, i in parts[p] if i in intents)
    )
    random.Random(0).shuffle(own)
    others = [text for text, intent in parts["train"] if intent not in intents]
    return own[:300], own[300:700], own[700:] + others, own[700:]


def unseen_perplexity(result, target, test, pool):
    chosen, words = {"c": list(result.first["text"])}, {"v": target + test + pool}
    return textcomp.lm(chosen, test={"t": test}, vocabulary=words, lines=True).first["perplexity"][
        0
    ]


def select(target, pool, **options):
    return textcomp.select({"t": target}, {"p": pool}, lines=True, **options)


def benchmark(name):
    path = Path(__file__).parents[2] / f"benchmarks/{name}.py"
    spec = importlib.util.spec_from_file_location(name, path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def junk_share(target, pool, own, **options):
    junk = [x for lines in benchmark("dirt").dirt(target, pool, own, 300).values() for x in lines]
    texts = select(target, pool + junk, tokens=6000, **options).first["text"]
    return sum(len(text.split()) for text in set(junk).intersection(texts)) / 6000


def test_junk_stays_out_beside_a_small_target_of_prose(data):
    own = benchmark("training_data").prose(data / "federalist")
    random.Random(0).shuffle(own)
    assert junk_share(own[:100], own[100:], own[100:]) <= 0.02


def test_a_name_that_the_target_lacks_is_no_boilerplate(data):
    own = benchmark("training_data").prose(data / "federalist")
    target = [line for line in own if "united" not in line][::60]
    named = {line for line in own if "the united states" in line}
    chosen = select(target, own, tokens=10**6).first["text"]
    assert len(named.intersection(chosen)) > 0.98 * len(named) > 100


def test_junk_stays_out_and_a_clean_pool_loses_nothing(clinc):
    target, test, pool, own = clinc
    shares = [junk_share(target, pool, own, keep_junk=keep) for keep in (False, True)]
    assert shares[0] <= 0.02 < 0.1 < shares[1]
    filtered, plain = (select(target, pool, tokens=6000, keep_junk=keep) for keep in (False, True))
    texts = target, test, pool
    assert unseen_perplexity(filtered, *texts) < 1.01 * unseen_perplexity(plain, *texts)


def test_near_copies_of_the_target_do_not_flatter_the_curve(clinc):
    target, _, pool, _ = clinc
    clean, leaky = (
        select(target, pool + copies, tokens=6000)["summary"]["perplexity"][0]
        for copies in ([], [f"{line} please" for line in target])
    )
    assert leaky > 0.9 * clean


def test_stuffed_keywords_and_mojibake_stay_out(examples):
    folder = examples / "training"
    pool = [x for p in sorted(folder.glob("pool/*/*.txt")) for x in p.read_text().splitlines()]
    junk = ["flight hotel ticket flight hotel ticket flight hotel", "Iâ€™d like to book a flight"]
    target = (folder / "target.txt").read_text().splitlines()
    kept, every = (select(target, pool + junk, tokens=10**5, keep_junk=k) for k in (False, True))
    assert set(every.first["text"]) - set(kept.first["text"]) == set(junk)
    assert any("2 sentences for signs of junk" in note for note in kept.notes)


def test_a_loop_is_junk_in_any_letter_case(examples):
    folder = examples / "training"
    pool = [x for p in sorted(folder.glob("pool/*/*.txt")) for x in p.read_text().splitlines()]
    loop = "Book a flight BOOK A FLIGHT book a Flight bOOK A flight BOok a FLight"
    target = (folder / "target.txt").read_text().splitlines()
    clean, dirty = (select(target, pool + more, tokens=10**5).first for more in ([], [loop]))
    assert set(dirty["text"]) == set(clean["text"])


def test_junk_is_counted_without_being_remembered(monkeypatch):
    monkeypatch.setattr("textcomp.selection.scan.LISTED_JUNK", 5)
    whole = Harvest(Shortlist(10), Shortlist(10))
    for _ in range(3):
        whole.absorb(replace(whole.emptied(), junk=np.zeros((1, 4), np.uint64)))
    assert (whole.junk.size, whole.likely_junk()) == (5, 12)


def test_a_target_of_keywords_may_choose_keywords():
    dice, words = random.Random(0), [f"brand{n}" for n in range(30)]
    target, own = ([" ".join(dice.sample(words, 6)) for _ in range(200)] for _ in range(2))
    prose = [f"the cat {n} is in the house of the dog" for n in range(600)]
    assert len(set(select(target, own + prose, tokens=10**5).first["text"]) & set(own)) > 190


def test_garbled_text_is_told_from_other_languages():
    bad = ["cafÃ© au lait", "donâ€™t", "it&#39;s", "caf\ufffd", "ÐŸÑ€Ð¸Ð²ÐµÑ‚", "æ—¥æœ¬èªž"]
    good = ["café à côté", "SÃO PAULO", "don’t", "R&D; Q&A", "Привет", "日本語", "£5 ± 2°", "Ærø"]
    assert is_garbled(Texts.of(bad + good)).tolist() == [True] * len(bad) + [False] * len(good)


SECRET = "what is the balance of my account"
ROWS = [
    {"text": f"Question: {SECRET} Answer: it is ten pounds, as on the day before"},
    {"text": f"Good morning to you. Question: {SECRET}"},
    {"messages": [{"role": "user", "text": SECRET}, {"role": "bot", "text": "It is ten pounds"}]},
    {"messages": [{"role": "user", "text": "pay my bill"}, {"role": "bot", "text": "It is paid"}]},
]


@pytest.mark.parametrize("role", ["target", "held_out"])
@pytest.mark.parametrize("where", [None, "true"])
def test_a_record_that_quotes_a_test_sentence_goes_whole(write, role, where):
    pool = write({"p.jsonl": "".join(json.dumps(row) + "\n" for row in ROWS)})
    texts = {"target": {"t": "pay the gas bill"}} | {role: {"t": SECRET}}
    chosen = textcomp.select(pool=pool, tokens=99, where=where, **texts).first
    assert sorted(chosen["text"]) == ["It is paid", "pay my bill"]


def test_a_chat_is_written_once_and_counted_truly(cli, write):
    folder = write({"t.txt": "pay the bill", "p.jsonl": json.dumps(ROWS[-1])})
    run = cli(
        "select", folder / "t.txt", folder / "p.jsonl", "--tokens", 9, "-o", folder / "o.jsonl"
    )
    assert (folder / "o.jsonl").read_text() == json.dumps(ROWS[-1]) + "\n"
    assert "Wrote 1 record " in run.out + run.err


def test_only_held_out_text_bars_its_paraphrases():
    pool = [f"{SECRET} please", "pay my bill"]
    assert len(select([SECRET], pool, tokens=99).first) == 2
    assert len(select(["pay a bill"], pool, tokens=99, held_out={"h": SECRET}).first) == 1
