"""The audit of a whole product, and advice on the words at its top."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

import textcomp
from textcomp.phonetics import Likelihoods
from textcomp.phonetics.general import general_channel
from textcomp.phonetics.overlap import Overlap
from textcomp.vocabularies.phonemizer import Phonemizer

WORDS = [
    "fan",
    "van",
    "pan",
    "fine",
    "find",
    "pit",
    "sit",
    "light",
    "right",
    "night",
    "on",
    "off",
    "back",
    "pack",
    "lock",
    "block",
]
TALON = {
    "letter.talon-list": "list: user.letter\n-\nair: a\nfine: f\npit: p\nsit: i\n",
    "a.talon": "<user.letter>: key(letter)\nfind: find()\nsay <user.text>: say()\n"
    + "".join(f"{w} <n> [to <n>]: {w}()\n" for w in ("select", "delete", "copy")),
}


def causes(result):
    return {frozenset(row["words"].split(" / ")): row for row in result["contrasts"]}


def test_no_pair_depends_on_the_seed(write):
    first, second = (
        textcomp.vocab(write(TALON), slot="n=0..99", seed=seed, most_phrases=100) for seed in (0, 7)
    )
    assert first["contrasts"].rows() == second["contrasts"].rows()
    assert {"air", "fine", "pit", "sit", "find"} <= set(first["words"]["word"])
    row = causes(first)[frozenset(["fine", "find"])]
    places = {
        (row[f"{side}file"].rpartition("/")[2], row[f"{side}line"]) for side in ("", "heard_")
    }
    assert places == {("letter.talon-list", 4), ("a.talon", 2)}
    assert "50 / 15" in first["numbers"]["words"] or "15 / 50" in first["numbers"]["words"]
    assert frozenset(["15", "50"]) not in causes(first)
    assert any(
        {row["spoken"], row["heard"]} == {"copy 15", "copy 50"} for row in first["confusions"]
    )
    assert "everything with {text}" in first.headline


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_what_listing_every_phrase_does(write, seed):
    generator = random.Random(seed)

    def choice():
        return f"({' | '.join(generator.sample(WORDS, 4))})"

    rules = [f"{choice()} [{choice()}] {choice()} {{c{n}}}" for n in range(4)]
    path = write({"g.gram": f"#JSGF V1.0;\npublic <a> = {' | '.join(rules)};"}) / "g.gram"
    whole, searched = (textcomp.vocab(path, most_phrases=most) for most in (2000, 2))
    found = causes(searched)
    clashing = {word for word, count in Counter(whole["words"]["word"]).items() if count > 1}
    for row in whole["confusions"]:
        if {row["spoken"], row["heard"]} & clashing:
            continue
        said, got = row["spoken"].split(), row["heard"].split()
        if len(said) == len(got) and row["probability"] > 0.005:
            differing = [
                frozenset(pair) for pair in zip(said, got, strict=True) if len(set(pair)) > 1
            ]
            assert len(differing) != 1 or differing[0] in found, row


def test_a_cost_raises_a_finding_and_a_filler_has_none(write):
    text = "[Unlock]\nunlock the door\n[Lock]\nlock the door\n[Play]\nplay (pit|bit){song}\n"
    path = write({"a.ini": text}) / "a.ini"
    assert "lock" not in textcomp.vocab(path)["contrasts"]["words"][0]
    assert "unlock" in textcomp.vocab(path, cost="Unlock=20")["contrasts"]["words"][0]
    assert not any(
        "song" in change
        for change in textcomp.vocab(path, ignore_slot="song")["contrasts"]["change"]
    )
    for option in ({"cost": "Unlok=2"}, {"ignore_slot": "sog"}):
        with pytest.raises(textcomp.UsageError, match="Did you mean"):
            textcomp.vocab(path, **option)


def test_synonyms_replaces_the_words_of_a_product(write):
    result = textcomp.synonyms(
        write(TALON), slot="n=0..99", candidates=[["fine", "mind", "foxtrot"]]
    )
    row = result["chosen"].rows()[0]
    assert (row["command"], row["chosen"], row["line"]) == ("fine", "foxtrot", 4)
    assert row["risk"] < row["risk_before"] / 10


def test_synonyms_reads_a_talon_list_as_vocab_does(write):
    result = textcomp.synonyms(write(TALON) / "letter.talon-list")
    assert set(result["chosen"]["command"]) == {"air", "fine", "pit", "sit"}
    assert "'pit'" in result.headline


def test_shortlist_avoids_a_products_commands(write):
    path = write(TALON) / "letter.talon-list"
    assert set(
        textcomp.shortlist(["pick", "mango", "sign", "zebra"], count=2, against=path)["chosen"][
            "word"
        ]
    ) == {"mango", "zebra"}
    assert len(textcomp.shortlist(path, count=3)["chosen"]) == 3


def phrases(count):
    generator = random.Random(count)
    return sorted(
        {
            " ".join(["the", *generator.choices(WORDS, k=generator.randint(3, 5))])
            for _ in range(count)
        }
    )


def test_pairs_are_scored_as_the_whole_matrix_is():
    words = [
        Phonemizer().word(text) for text in [*WORDS, *phrases(40), "read it", "red it", "reed it"]
    ]
    channel = general_channel(sorted({p for word in words for form in word.forms for p in form}))
    model, (spoken, heard) = Overlap(words, channel), np.indices((len(words),) * 2).reshape(2, -1)
    matrix = model.matrix()
    expected = (matrix / matrix.diagonal()[:, None]).ravel()
    assert Likelihoods.odds(model, spoken, heard) == pytest.approx(expected)
    assert model.odds(spoken, heard) == pytest.approx(expected, rel=1e-3, abs=1e-3)


def commands(count):
    parts = [
        "open close show hide move copy rename",
        "next first last left right main second",
        "tab file line word page lamp door window",
        "now again here there quickly",
    ]
    every = [f"{a} the {b} {c} {d}" for a, b, c, d in product(*map(str.split, parts))]
    return random.Random(0).sample(every, count)


@pytest.mark.parametrize("make", [phrases, commands])
def test_near_pairs_keep_the_error_rate_of_a_long_list(make):
    near, every = (
        textcomp.vocab(make(700), tolerance=t).first["error_rate"][0] for t in (0.001, 0)
    )
    assert every - 0.001 < near <= every
