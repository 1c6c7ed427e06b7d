"""Intents as the unit of error, gates that hold, and grammars too large to list."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy.stats import entropy

import textcomp

COMMANDS = pytest.mark.parametrize("command", ["vocab", "phrases"])
LIGHTS = (
    "command,intent\nturn on the light,on\nturn on the lights,on\n"
    "never mind,cancel\nnevermind,cancel\n"
)


def gram(write, body):
    return write({"g.gram": f"#JSGF V1.0;\ngrammar g;\n{body}"}) / "g.gram"


@COMMANDS
def test_wordings_of_one_intent_are_no_error(write, command):
    result = textcomp.run(command, write({"a.csv": LIGHTS}) / "a.csv", fail_above=0.01)
    assert result.first["error_rate"][0] < 0.005
    assert result.first["equivalent_size"][0] < 1.03
    assert not result.failure
    assert "homophones" not in result.tables
    assert len(result["confusions"]) == 8


def test_the_figures_are_those_of_the_summed_matrix(write):
    counts, intents = {"go": 5, "no": 3, "nope": 1, "know": 2, "show": 4}, [0, 1, 1, 1, 2]
    words, matrix = list(counts), np.zeros((5, 5))
    for row in textcomp.vocab(counts)["confusions"]:
        matrix[words.index(row["spoken"]), words.index(row["heard"])] = row["probability"]
    matrix += np.diag(1 - matrix.sum(axis=1))
    members = np.eye(3)[intents]
    joint = members.T @ (np.array([*counts.values()])[:, None] / 15 * matrix) @ members
    rows = "".join(f"{w},{i},{counts[w]}\n" for w, i in zip(words, intents, strict=True))
    found = textcomp.vocab(write({"a.csv": f"word,intent,count\n{rows}"}) / "a.csv").first
    assert found["error_rate"][0] == pytest.approx(1 - joint.trace(), abs=1e-6)
    left = entropy(joint.ravel(), base=2) - entropy(joint.sum(axis=0), base=2)
    assert found["equivocation"][0] == pytest.approx(left, abs=1e-5)


@COMMANDS
@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("public <a> = ice cream | i scream;", 1),
        ("public <a> = ice cream {x} | i scream {y};", 1),
        ("public <a> = (ice cream | i scream) {x};", 0),
        ("public <a> = stop {x} | stop {y};", 1),
        ("public <a> = /1000/ cancel | /1/ write | /1/ right;", 1),
    ],
)
def test_an_inseparable_pair_fails_at_any_limit(cli, write, command, body, status):
    assert cli(command, gram(write, body), "--fail-above", "1").status == status


@COMMANDS
@pytest.mark.parametrize(
    ("pair", "fails"),
    [
        ("i scream <n> | ice cream <n>", True),
        ("call four teen <n> | call fourteen <n>", True),
        ("<n> write <n> | <n> right <n>", True),
        ("write down <n> | right turn <n>", False),
    ],
)
def test_a_rare_homophone_is_found_in_an_endless_grammar(write, command, pair, fails):
    body = f"public <a> = /1e9/ dial <n>+ | /1/ ({pair}); <n> = three | seven | zero;"
    result = textcomp.run(command, gram(write, body), fail_above=1, most_phrases=20)
    assert bool(result.failure) == fails


@COMMANDS
def test_the_risk_gate_finds_a_pair_that_no_sample_draws(write, command):
    body = "public <a> = /1e9/ (hello | telephone) | /1/ dial <n>+ (fan | van); <n> = six | zero;"
    limits = {"fail_above": 0.05, "most_phrases": 20}
    assert not textcomp.run(command, gram(write, body), **limits).failure
    assert "an' is" in textcomp.run(command, gram(write, body), gate="risk", **limits).failure


def test_a_new_command_meets_rivals_that_no_sample_draws(write):
    path = gram(write, "public <a> = /1e9/ dial <n>+ | /1/ get ice cream; <n> = six | zero;")
    result = textcomp.vocab(path, add=["get i scream"], fail_above=1, most_phrases=20)
    assert "get ice cream = get i scream" in result.failure
    near = textcomp.vocab(path, add=["get nice cream"], most_phrases=20)
    assert near["additions"]["heard_as"][0] == "get ice cream"


def test_a_gate_is_refused_if_homophones_cannot_all_be_searched(write, monkeypatch):
    monkeypatch.setattr("textcomp.vocabularies.dfa.MOST_MOVES", 1)
    path = gram(write, "public <a> = /1e9/ dial six+ | /1/ turn very far to the (right | write);")
    with pytest.raises(textcomp.TextcompError, match="no gate can hold"):
        textcomp.vocab(path, fail_above=1, most_phrases=20)


@pytest.mark.parametrize(("action", "fails"), [("key(c)", True), ("key(b)", False)])
def test_a_gate_sees_a_wording_whose_context_decides(write, action, fails):
    files = {
        "a.talon": "app: a\n-\nright: key(a)\ntelephone: key(a)\n",
        "b.talon": f"app: b\n-\nright: key(b)\numbrella: key(b)\nwrite: {action}\n",
    }
    result = textcomp.vocab(write(files), fail_above=0.02)
    assert "right" in result["words"]["word"]
    assert bool(result.failure) == fails


def test_a_gate_sees_past_the_likeliest_phrases():
    listed = {"cancel": 9, "music": 8, "write": 1, "right": 1}
    assert "inseparable" in textcomp.phrases(listed, most_phrases=2, fail_above=1).failure


def test_a_sample_estimates_the_error_rate(examples):
    path = examples / "vocabulary/thermostat.gram"
    whole, sample = (textcomp.vocab(path, most_phrases=most) for most in (2000, 230))
    assert any("drawn at random" in note for note in sample.notes)
    assert sample.first["error_rate"][0] == pytest.approx(whole.first["error_rate"][0], rel=0.1)


def test_contrasts_name_the_words_and_what_changes():
    result = textcomp.vocab({"the fan on": "on", "a fan on": "on", "the fan off": "off"})
    row = result["contrasts"].rows()[0]
    assert (row["words"], row["change"]) in [("on / off", "on > off"), ("off / on", "off > on")]
    assert result["contrasts"]["share"].sum() == pytest.approx(1, abs=1e-4)


def test_synonyms_chooses_a_wording_for_each_intent(write):
    path = write({"a.csv": "command,intent\ngo,start\nno,refuse\nproceed,start\n"}) / "a.csv"
    assert set(textcomp.synonyms(path)["chosen"]["chosen"]) == {"proceed", "no"}


def test_every_confusion_has_its_phones(cli, examples):
    rows = cli("vocab", examples / "vocabulary/commands.txt", "--format", "json").json["confusions"]
    assert len(rows) == 60 * 59
    assert all(">" in row["phones"] for row in rows)


def test_a_number_after_a_space_is_spoken(write):
    found = textcomp.vocab(write({"a.txt": "volume 5\nchannel 3\n"}) / "a.txt")
    assert set(found["words"]["word"]) == {"volume 5", "channel 3"}


@pytest.mark.parametrize(
    "lines",
    [
        ["stop", "add 1,000"],
        ["add 1,000", "add 2,500"],
        ["go", "1,000,000 feet"],
    ],
)
def test_a_comma_within_a_number_starts_no_frequency(write, lines):
    found = textcomp.vocab(write({"a.txt": "\n".join(lines)}) / "a.txt")
    assert set(found["words"]["word"]) == set(lines)


def test_thousands_are_never_taken_for_decimals(cli, write):
    run = cli("vocab", write({"a.csv": "go;1.200\nno;300\n"}) / "a.csv")
    assert run.status == 1
    assert "1200" in run.err


@COMMANDS
def test_long_numbers_are_refused_before_they_take_memory(command):
    listed = [" ".join([f"{digit}77777777"] * 29) for digit in range(1, 9)]
    tracemalloc.start()
    with pytest.raises(textcomp.TextcompError, match="over 400 phones"):
        textcomp.run(command, listed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


@pytest.mark.parametrize("text", ["go\nno\n", "#JSGF V1.0;\npublic <a> = go | no;"])
def test_a_pipe_is_read_once(text):
    command = [sys.executable, "-m", "textcomp", "vocab", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    assert "among 2 commands" in done.stdout
