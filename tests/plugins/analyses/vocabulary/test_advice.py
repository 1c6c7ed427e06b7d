"""`synonyms`, `shortlist` and `thresholds`."""

from itertools import combinations, product

import numpy as np
import pytest

import textcomp
from textcomp.vocabularies import shortlists

SESSION = textcomp.Session()


def error_rate(words):
    return SESSION.run("vocab", list(words)).first["error_rate"][0]


@pytest.fixture(params=[10**6, 0], ids=["every choice", "local search"])
def search(request, monkeypatch):
    monkeypatch.setattr(shortlists, "EXHAUSTIVE_UP_TO", request.param)


def test_synonyms_finds_the_best_set(search):
    groups = [["go", "start", "proceed"], ["no", "cancel"], ["stop", "whoa"], ["slow"]]
    result, best = SESSION.run("synonyms", groups), min(product(*groups), key=error_rate)
    assert set(result["chosen"]["chosen"]) == set(best)
    assert result["summary"]["error_rate"][1] == pytest.approx(error_rate(best))


def test_shortlist_finds_the_best_words(search):
    words = ["b", "d", "p", "x", "w", "o", "s"]
    best = min((rest for rest in combinations(words, 3) if "d" in rest), key=error_rate)
    assert set(SESSION.run("shortlist", words, count=3, keep="d")["chosen"]["word"]) == set(best)


def test_few_changes_are_saved_as_a_list_with_frequencies(write):
    folder = write({"s.txt": "write | compose = 5\nright\ncancel, abandon\n"})
    result = SESSION.run("synonyms", folder / "s.txt", changes=1, save=folder / "new.txt")
    assert (folder / "new.txt").read_text() == "compose\t5\nright\t1\ncancel\t1\n"
    again = SESSION.run("vocab", folder / "new.txt").first["error_rate"][0]
    assert again == pytest.approx(result["summary"]["error_rate"][1])


def test_measured_thresholds(examples):
    result = SESSION.run("thresholds", nbest=examples / "vocabulary/nbest.csv")
    grid = {
        (r["min_score"], r["min_lead"]): (r["rejection_rate"], r["error_rate"])
        for r in result["grid"]
    }
    assert grid[0, 0] == (0, 0.4)
    assert grid[0.4, 0] == grid[0, 0.06] == (0.2, 0.2)
    assert grid[0.8, 0] == (0.6, 0)
    assert result["summary"]["rejection_rate"].tolist() == [0.4]


def test_log_scores_become_probabilities(write):
    text = "utterance,spoken,heard,score\n1,go,no,-100\n1,go,go,-101\n2,go,,\n"
    grid = SESSION.run("thresholds", nbest=write({"n.csv": text}) / "n.csv")["grid"]
    accepted = grid["error_rate"] > 0  # the best word has 1 / (1 + 1/e) = 0.731
    assert (grid["min_score"][accepted].max(), grid["min_lead"][accepted].max()) == (0.72, 0.46)
    assert grid["rejection_rate"].min() == 0.5


def test_the_predicted_curve_starts_at_the_error_rate_and_falls():
    words = ["go", "no", "slow", "stop", "top"]
    curve = SESSION.run("thresholds", words)["curve"]
    assert curve["error_rate"][0] == pytest.approx(error_rate(words), abs=0.01)
    assert sorted(curve["error_rate"], reverse=True) == curve["error_rate"].tolist()


def test_no_threshold_separates_homophones():
    curve = SESSION.run("thresholds", ["write", "right"])["curve"]
    assert curve["rejection_rate"].tolist() == [0, 1]


ALEXA = """{"languageModel": {"intents": [{"name": "A", "samples": ["pit", "banana"]},
    {"name": "B", "samples": ["bit"]}]}}"""
XML = """<grammar root="r"><rule id="r"><one-of><item>pit<tag>A</tag></item>
    <item>banana<tag>A</tag></item><item>bit<tag>B</tag></item></one-of></rule></grammar>"""
PRODUCTS = {
    "alexa": {"en-US.json": ALEXA},
    "home-assistant": {
        "a.yaml": "language: en\nintents:\n  A: {data: [sentences: [pit, banana]]}\n"
        "  B: {data: [sentences: [bit]]}"
    },
    "jsgf": {"a.gram": "#JSGF V1.0;\npublic <a> = (pit | banana) {A} | bit {B};"},
    "openvoiceos": {"A.intent": "pit\nbanana", "B.intent": "bit"},
    "rasa": {"nlu.md": "## intent:A\n- pit\n- banana\n## intent:B\n- bit"},
    "rhasspy": {"sentences.ini": "[A]\npit\nbanana\n[B]\nbit"},
    "rhino": {"a.yaml": "context:\n  expressions:\n    A: [pit, banana]\n    B: [bit]"},
    "srgs": {"a.grxml": XML},
    "talon": {"a.talon": "pit: a()\nbanana: a()\nbit: b()"},
    "vosk": {"a.json": '["pit", "banana", "bit"]'},
}


@pytest.mark.parametrize(
    "name", [e.name for e in textcomp.Session().registry.all("command-format")]
)
def test_advice_reads_every_command_format(write, name):
    folder = write(PRODUCTS[name])
    assert "banana" in textcomp.shortlist(folder, count=2)["chosen"]["word"]
    assert list(
        textcomp.shortlist(["fit", "tomato"], count=1, against=folder)["chosen"]["word"]
    ) == ["tomato"]
    assert (
        textcomp.synonyms(folder, candidates=[["pit", "tomato"]])["chosen"]["chosen"][0] == "tomato"
    )
    chosen = set(textcomp.synonyms(folder)["chosen"]["chosen"])
    assert chosen == ({"pit", "banana", "bit"} if name == "vosk" else {"banana", "bit"})


@pytest.mark.parametrize("seed", range(5))
def test_no_single_swap_beats_a_local_search(seed, monkeypatch):
    random = np.random.default_rng(seed)
    likelihoods = random.random((30, 30)) ** 8 + np.eye(30)
    odds = random.random((2, 30)) / 20
    chooser = shortlists.Chooser(likelihoods, [np.arange(30)] * 6, random.random(6), list(odds))
    monkeypatch.setattr(shortlists, "RESTARTS", 0)
    best, is_exact = chooser.best(np.arange(6), seed, interchangeable=True)
    others = set(range(30)) - set(best)
    swaps = (np.where(best == old, new, best) for old in best for new in others)
    assert not is_exact
    assert min(map(chooser.error, swaps)) > chooser.error(best) - 1e-9
