"""`vocab`: the reference values, the lists that people write, and the gate."""

import csv
from collections import defaultdict

import numpy as np
import pytest
from scipy.stats import spearmanr

import textcomp

SWAPPED = ",P,B,AA,T\nP,9,1,0,0\nB,1,9,0,0\nAA,0,0,10,0\nT,0,0,0,10\n"
LEXICON = "pa P AA1\nba B AA1\npot P AA1 T\npah P AA0\ntapa T AA0 P AA1\n"


@pytest.fixture
def toy(write):
    folder = write({"channel.csv": SWAPPED, "lexicon": LEXICON})

    def run(words, **options):
        options = {"model": "positional"} | options
        return textcomp.run(
            "vocab", words, channel=folder / "channel.csv", lexicon=folder / "lexicon", **options
        )

    return run


def summary(result):
    return result.first.rows()[0]


def test_the_positional_reference_values(toy):
    pair = summary(toy(["pa", "ba"]))
    assert (pair["equivalent_size"], pair["error_rate"]) == pytest.approx((1.384145, 0.1))
    assert summary(toy(["pa", "ba", "pot"]))["equivalent_size"] == pytest.approx(1.241999)


@pytest.mark.parametrize("model", ["positional", "overlap"])
def test_two_homophones_give_exactly_two(toy, model):
    result = toy(["pa", "pah"], model=model)
    assert summary(result)["equivalent_size"] == 2
    assert result.headline.startswith("Inseparable")
    assert result["homophones"].rows()[0]["words"] == "pa = pah"


def test_a_lexicon_alone_is_a_vocabulary_and_its_variants_are_one_word(write):
    path = write({"lexicon": "READ  R IY1 D\nREAD(2)  R EH1 D\nRED  R EH1 D\n"}) / "lexicon"
    result = textcomp.run("vocab", lexicon=path)
    assert summary(result)["words"] == 2
    assert result["homophones"]["words"].tolist() == ["read = red"]


def test_anchors_decide_what_competes(toy):
    assert summary(toy(["pa", "pot"]))["error_rate"] == 0
    assert summary(toy(["pa", "pot"], anchors=["P", "B", "AA"]))["error_rate"] == 0.5
    assert summary(toy(["ba", "pa", "tapa"], anchors=["paper"]))["error_rate"] == pytest.approx(
        0.2 / 3
    )


def test_a_perfect_channel_confuses_nothing():
    phones = ["G", "N", "OW", "T"]
    channel = textcomp.Channel("perfect", phones, phones, np.eye(4))
    assert (
        summary(textcomp.run("vocab", ["go", "no", "note"], channel=channel))["equivalent_size"]
        == 1
    )


def test_a_phone_that_the_channel_lacks_is_named(toy):
    with pytest.raises(textcomp.TextcompError, match=r"lacks the phone 'S' \(in 'stop'\)"):
        toy(["pa", "stop"])


def test_near_words_of_unequal_length_rank_first():
    result = textcomp.run(
        "vocab", ["fine", "find", "odd", "dot", "whale", "twelve", "music", "cancel"]
    )
    both = defaultdict(float)
    for row in result["confusions"]:
        both[frozenset((row["spoken"], row["heard"]))] += row["probability"]
    related = [
        both[frozenset(pair)] for pair in (("fine", "find"), ("odd", "dot"), ("whale", "twelve"))
    ]
    assert min(related) > max(p for pair, p in both.items() if pair & {"music", "cancel"})
    assert len(result["confusions"]) == 8 * 7
    assert result["confusions"].rows()[0]["phones"] in ("F AY N D>-", "F AY N ->D")


def test_the_tables_agree_and_ignore_the_order_of_the_list():
    counts = {"go": 5, "no": 3, "zorblax": 1, "read": 1}
    result, backwards = (
        textcomp.run("vocab", dict(items)) for items in (counts.items(), reversed(counts.items()))
    )
    errors = sum(counts[row["spoken"]] * row["probability"] for row in result["confusions"]) / 10
    assert summary(result)["error_rate"] == pytest.approx(errors)
    assert summary(result) == pytest.approx(summary(backwards))
    assert {row["word"]: row["source"] for row in result["words"]}["zorblax"] == "generated"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "go\t3\nchannel 5\t1\n"),
        ("a.txt", "\ufeff# commands\r\ngo, 3\r\n\r\nchannel 5,1\r\n"),
        ("a.txt", "go\nGo\nchannel 5\ngo.\n"),
        ("a.txt", "word count\ngo 3\nchannel 5 1\n"),
        ("a.csv", "command,occurrences\ngo,3\nchannel 5,1\n"),
        ("a.csv", "id,command,times said\n1,go,3\n2,channel 5,1\n"),
        ("a.csv", "command,count\ngo,1\nchannel 5,1\nGO,2\n"),
        ("a.txt", "word\tcount\ngo\t3\nchannel 5\n"),
        ("a.txt", 'My commands\n\n"go"\t"3"\n"channel 5"\t"1"\nTotal\t4\n'),
        ("a.csv", "word;count\ngo;1.500\nchannel 5;500,0\n"),
        ("a.csv", "My commands\n\nCount;Command\n3;go\n1;channel 5\n"),
    ],
)
def test_frequencies_however_they_are_written(write, name, text):
    found = textcomp.run("vocab", write({name: text}) / name)
    assert summary(found) == pytest.approx(
        summary(textcomp.run("vocab", {"go": 3, "channel 5": 1}))
    )


def test_numbers_can_be_spoken(write):
    path = write({"a.txt": "channel 1\nchannel 2\n1,000\n"}) / "a.txt"
    assert set(textcomp.run("vocab", path)["words"]["word"]) == {"channel 1", "channel 2", "1,000"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "has no rows"),
        ("command,count\ngo,1,200\nno,300\n", ":2: the row has 3 cells"),
        ("command,monday,tuesday\ngo,1,2\nno,3,4\n", "which of monday, tuesday"),
        ("go\t2\nstop\t-1\n", ":2: 'stop' has a negative"),
        ("go,2\nstop,-1\n", ":2: 'stop' has a negative"),
        ("go G OW1\nno N OW1\n", "this is a lexicon"),
        ("go\t0\nstop\t0\n", "every frequency is 0"),
        ("go\t2\nstop\tlots\n", ":2: 'lots' is not a number"),
    ],
)
def test_a_bad_list_gets_a_clear_message(cli, write, text, message):
    run = cli("vocab", write({"a.txt": text}) / "a.txt")
    assert run.status == 1
    assert message in run.err


def test_a_new_command_is_checked_against_the_set():
    old = ["no", "cancel", "music"]
    row = textcomp.run("vocab", old, add="go")["additions"].rows()[0]
    sizes = [
        summary(textcomp.run("vocab", words))["equivalent_size"] for words in (old, [*old, "go"])
    ]
    assert (row["heard_as"], row["heard_for"]) == ("no", "no")
    assert row["equivalent_size_change"] == pytest.approx(sizes[1] - sizes[0])


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-above 0.01", 1),
        ("--fail-above 0.08", 0),
        ("--fail-above 0.08 --gate risk", 1),
        ("--fail-above 1.2 --gate equivalent-size", 1),
        ("--fail-above 1.3 --gate equivalent-size", 0),
        ("--fail-above 5", 2),
        ("--gate risk", 2),
    ],
)
@pytest.mark.parametrize("command", ["vocab", "phrases"])
def test_the_gate(cli, write, command, options, status):
    """P and B swap 10% of the time: 6.7% errors, a worst risk of 10%, and the size 1.242."""
    folder = write({"a.txt": "pa\nba\npot\n", "channel.csv": SWAPPED, "lexicon": LEXICON})
    toy = ["--channel", folder / "channel.csv", "--lexicon", folder / "lexicon"]
    run = cli(command, folder / "a.txt", *toy, "--model", "positional", *options.split())
    assert run.status == status


def test_it_follows_a_real_recogniser(data):
    """A guard against regressions. The benchmark has the held-out figures."""
    folder, errors = data / "recognition", defaultdict(list)
    with (folder / "confusions.csv").open() as file:
        for row in csv.DictReader(file):
            errors[row["vocabulary"]] += [row["spoken"] != row["heard"]] * int(row["count"])
    session, measured = textcomp.Session(), np.array([np.mean(each) for each in errors.values()])
    lists = [folder / f"vocabularies/{name}.txt" for name in errors]
    results = (session.run("vocab", path, channel="articulatory") for path in lists)
    predicted = np.array([summary(result)["error_rate"] for result in results])
    assert spearmanr(predicted, measured)[0] > 0.94
    assert abs(predicted - measured).mean() < 0.03


def test_a_missing_frequency_cannot_swamp_shares(write):
    folder = write({"shares.csv": "word,frequency\ngo,0.02\nno,\n", "counts.txt": "go\t3\nno\n"})
    with pytest.raises(textcomp.TextcompError, match=r"shares\.csv:3: this row has no frequency"):
        textcomp.vocab(folder / "shares.csv")
    assert textcomp.vocab(folder / "counts.txt").first["entropy"][0] == pytest.approx(0.811278)
