import gzip
import json
import random
from pathlib import Path

import numpy as np
import pandas
import pytest

import textcomp

BENCHMARK = Path(__file__).resolve().parents[4] / "benchmarks/matching"
HOME = BENCHMARK / "commands/home.yaml"
LOG = """id,text,intent,slots
a,Turn on the kitchen lights.,TurnOn,"{""room"": ""Kitchen""}"
b,dem the hall lights,Dim,"{""room"": ""hall""}"
c,turn off the fan,TurnOn,"{""device"": ""fan""}"
d,,Goodnight,
e,set a timer for 15 minutes,StartTimer,"{""minutes"": 50}"
f,what a lovely day,,
g,open the gate,oos,
"""


def test_the_example(cli, examples):
    files = (examples / "vocabulary" / name for name in ("cafe.yaml", "orders.txt"))
    rows = cli("match", *files, "--format", "json").json["matches"]
    assert [row["accepted"] for row in rows] == [True, True, True, False, False]
    assert rows[0]["command"] == "can i have a twelve ounce light roast coffee"
    assert json.loads(rows[1]["slots"]) == {"drink": "latte", "milk": "skim", "size": "large"}
    assert (rows[2]["id"], rows[2]["intent"]) == ("3", "Cancel")


def test_a_log_is_scored(write):
    result = textcomp.match(HOME, write({"log.csv": LOG}) / "log.csv")
    assert " ".join(result.first["outcome"]) == "right right wrong rejected wrong rejected wrong"
    assert result["summary"].rows() == [
        {
            "commands": 5,
            "accuracy": 0.4,
            "error_rate": 0.4,
            "rejection_rate": 0.2,
            "exact_accuracy": 0.2,
            "others": 2,
            "false_accept_rate": 0.5,
        }
    ]
    assert {row["intent"]: row["taken_for"] for row in result["intents"]}["TurnOn"] == "TurnOff"
    confusions = {(row["meant"], row["taken_for"]) for row in result["confusions"]}
    assert {
        ("TurnOn", "TurnOff"),
        ("StartTimer, minutes=50", "StartTimer, minutes=15"),
    } < confusions


def test_said_and_heard_from_python():
    rows = [
        {"said": "please dim the lights", "heard": "dem the lights"},
        {"said": "good luck", "heard": "good night"},
    ]
    assert textcomp.match(HOME, pandas.DataFrame(rows)).first["outcome"].tolist() == [
        "right",
        "wrong",
    ]


def test_the_thresholds_give_what_they_promise():
    log = BENCHMARK / "heard/home.csv"
    for row in textcomp.match(HOME, log)["thresholds"]:
        limits = {name: row[name] for name in ("min_score", "min_lead")}
        [summary] = textcomp.match(HOME, log, **limits)["summary"]
        assert summary["accuracy"] == pytest.approx(row["accuracy"])
        assert summary["error_rate"] == pytest.approx(row["wrong_action_rate"])


@pytest.mark.parametrize(
    ("log", "message"),
    [("id,text,intent,slots\na,dim the lights,Dim,room=hall\n", "slots of a"), ("\n\n", "log.csv")],
)
def test_bad_logs(cli, write, log, message):
    run = cli("match", HOME, write({"log.csv": log}) / "log.csv")
    assert run.status == 1
    assert message in run.err


def test_short_commands_and_near_misses():
    """The weights were fitted on these, so this only guards them. The benchmark holds sets out."""
    [summary] = textcomp.match(HOME, BENCHMARK / "heard/home.csv")["summary"]
    assert summary["accuracy"] >= 0.82
    assert summary["error_rate"] <= 0.04
    assert textcomp.match(HOME, BENCHMARK / "near_misses/home.txt").first["accepted"].mean() <= 0.2


@pytest.mark.parametrize(("model", "by_letters"), [("tiny", 0.884), ("base", 0.897)])
def test_half_the_errors_of_the_nearest_phrase_by_letters(data, model, by_letters):
    result = textcomp.match(data / "coffee/rhino.yaml", data / f"coffee/whisper-{model}.csv")
    assert 1 - result["summary"]["accuracy"][0] <= (1 - by_letters) / 2
    rows = [row for row in result.first if row["accepted"]]
    right = np.mean([row["outcome"] == "right" for row in rows])
    assert np.mean([row["probability"] for row in rows]) == pytest.approx(right, abs=0.04)


def test_other_requests_are_rejected(data):
    clinc = json.loads(gzip.decompress((data / "clinc/data_full.json.gz").read_bytes()))
    others = [text for text, intent in clinc["test"] if intent not in ("smart_home", "timer")]
    found = textcomp.match(HOME, random.Random(0).sample(others, 500))
    assert found.first["accepted"].mean() <= 0.02
