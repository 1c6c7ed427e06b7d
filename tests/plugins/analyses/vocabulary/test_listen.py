"""`listen`, with real voices and recognisers."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import textcomp
from textcomp.speech import Recogniser, Voice
from textcomp.speech.audio import read_audio
from textcomp.testing import check_recogniser, check_voice

COMMANDS = ["turn on the kitchen lights", "stop the music", "set a timer for 15 minutes"]
needs_flite = pytest.mark.skipif(not shutil.which("flite"), reason="needs flite")
# It "hears" the next line of a file, and so counts its calls.
SCRIPTED = """
import pathlib, sys, wave
assert wave.open(sys.argv[1]).getparams()[:3] == (1, 2, 16000)
script = pathlib.Path(__file__).with_name("script.txt")
first, _, rest = script.read_text().partition("\\n")
if not first:
    sys.exit("the script has ended")
script.write_text(rest)
print(first)
"""


@pytest.fixture
def listen(tmp_path):
    return partial(textcomp.listen, cache=tmp_path / "cache")


@pytest.fixture
def scripted(write, listen):
    def run(commands, lines, **options):
        (folder / "script.txt").write_text("".join(f"{line}\n" for line in lines))
        program = shlex.join([sys.executable, "-I", "-S", str(folder / "hear.py")])
        options = {"voice": "espeak"} | options
        return listen(commands, recogniser=f"program:{program}", threads=1, **options)

    folder = write({"hear.py": SCRIPTED}, "my program")
    return run


@pytest.fixture
def whisper():
    if not (folder := os.environ.get("TEXTCOMP_TEST_WHISPER")):
        pytest.skip("needs a Whisper model: see .ci/install-speech")
    return folder


def test_what_fails_and_what_match_recovers(scripted):
    heard = [
        "Turn on the kitchen likes.",
        "Thanks for watching!",
        "Set a timer for fifteen minutes.",
    ]
    result = scripted(COMMANDS, heard)
    rows = {row["command"]: row for row in result["commands"]}
    assert [rows[text]["error_rate"] for text in COMMANDS] == [1, 1, 0]
    assert [rows[text]["recovered"] for text in COMMANDS] == [1, 0, 0]
    assert result["trials"]["command"].tolist() == [COMMANDS[0], None, COMMANDS[2]]
    words = {row["word"]: (row["error_rate"], row["heard_as"]) for row in result["words"]}
    assert (words["lights"], words["the"][0], words["timer"]) == ((1, "likes"), 0.5, (0, None))


def test_the_prediction_is_vocabs(scripted):
    words = ["bat", "pat", "umbrella"]
    risks = {row["word"]: row["risk"] for row in textcomp.vocab(words)["words"]}
    predicted = {row["command"]: row["predicted"] for row in scripted(words, words).first}
    assert predicted == pytest.approx(risks)


def test_a_run_that_stops_loses_nothing_and_the_next_does_only_the_rest(scripted):
    with pytest.raises(textcomp.TextcompError, match=r"status 1 \(the script has ended"):
        scripted(COMMANDS, ["one", "two"])
    assert scripted(COMMANDS, ["three"])["trials"]["heard"].tolist() == ["one", "two", "three"]
    more = scripted(["go home", COMMANDS[1]], ["four"])
    assert more["trials"]["heard"].tolist() == ["four", "two"]
    assert scripted(["go home"], ["five"], fresh=True)["trials"]["heard"].tolist() == ["five"]
    assert scripted(["go home"], ["six"], snr=3)["trials"]["heard"].tolist() == ["six"]


def test_the_trials_feed_wer_channel_and_match(scripted, tmp_path):
    heard = ["turn on the kitchen likes", " ", COMMANDS[2]]
    scripted(COMMANDS, heard).only("trials").save(trials := tmp_path / "trials.csv")
    assert textcomp.wer(trials, trials).first["wer"][0] == pytest.approx(4 / 14)
    assert textcomp.match(COMMANDS, trials)["summary"]["accuracy"][0] == pytest.approx(2 / 3)
    textcomp.channel(ref=trials, hyp=trials, words=True, save=(own := tmp_path / "channel.csv"))
    assert textcomp.Matcher(COMMANDS, channel=own)(heard[0])


def test_stored_trials_feed_match(cli, examples, tmp_path):
    commands, database = examples / "vocabulary/phrases.txt", tmp_path / "lab.duckdb"
    options = ["--recogniser", "program:true", "--voice", "espeak", "--sample", 2]
    assert cli("listen", commands, *options, "--cache", tmp_path, "--store", database).status == 0
    assert textcomp.match(commands, f"{database}:listen_trials")["summary"]["commands"] == [2]
    assert textcomp.wer(f"{database}:listen_trials").first["wer"] == [1]


def test_a_sample_is_predicted_against_the_whole_grammar(listen, write):
    rule = "public <a> = (bat | pat) " + "(one | two | umbrella | window | kitchen) " * 5
    grammar = write({"a.gram": f"#JSGF V1.0;\ngrammar g;\n{rule};"}) / "a.gram"
    result = listen(grammar, recogniser="program:true", voice="espeak", sample=2)
    assert (result.first["predicted"] > 0.02).all()


def test_no_shell_sees_a_command(scripted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voices = ["espeak", "flite"][: 1 + bool(shutil.which("flite"))]
    scripted(["go; touch made & `touch made`"], ["go"] * 2, voice=voices)
    assert not (tmp_path / "made").exists()


@needs_flite
def test_pocketsphinx_is_held_to_a_grammar(listen, examples):
    result = listen(examples / "vocabulary/cafe.yaml", recogniser="pocketsphinx", sample=4, snr=30)
    assert set(result["trials"]["voice"]) == {"flite:awb", "flite:rms", "flite:slt"}
    assert result["summary"]["error_rate"][0] < 0.5
    matcher = textcomp.Matcher(examples / "vocabulary/cafe.yaml")
    assert all(matcher(text).exact for text in result["trials"]["heard"])


@needs_flite
def test_pocketsphinx_decodes_new_sentences_under_a_model(listen, tmp_path):
    training = ["book a flight to boston", "i need a room on friday", "a flight on monday"]
    textcomp.lm({"training": training * 3}, arpa=(model := tmp_path / "model.arpa"))
    options = {"recogniser": "pocketsphinx", "lm": model, "voice": "flite:slt", "noise": "none"}
    trials = listen(["book a room on monday", "book a zebra"], **options)["trials"]
    assert trials["heard"][0] == "book a room on monday"
    assert "zebra" not in trials["heard"][1]


def test_recordings_of_people(listen, data, tmp_path):
    digits = ["zero", "one", "two", "three", "four"]
    (folder := tmp_path / "takes").mkdir()
    for file in data.glob("fsdd/**/[0-4]_jackson_[01].wav"):
        shutil.copy(file, folder)
    result = listen(digits, recogniser="pocketsphinx", audio=folder)
    assert {row["command"]: row["trials"] for row in result.first} == dict.fromkeys(digits, 2)
    assert result["summary"]["error_rate"][0] <= 0.3


def test_what_a_recording_says(scripted, tmp_path, write):
    scripted(COMMANDS, COMMANDS)
    takes = [file.read_bytes() for file in (tmp_path / "cache/audio").iterdir()]
    names = ["stop the music/1.wav", "b.wav", "c.WAV"]
    folder = write(dict(zip(names, takes, strict=True)) | {"b.txt": "Go home.\n"})
    trials = scripted(COMMANDS, "xyz", audio=folder, voice=())["trials"]
    said = {"b": "Go home.", "c": None, "stop the music/1": "stop the music"}
    assert dict(zip(trials["id"], trials["said"], strict=True)) == said
    table = write({"said.csv": "file,text\nc.wav,hello\n"}, "labels") / "said.csv"
    trials = scripted(COMMANDS, [], audio=folder, said=table, voice=())["trials"]
    assert trials["said"].tolist() == [None, "hello", None]


def test_whisper_hears_piper(listen, whisper):
    options = {"recogniser": f"whisper:{whisper}", "voice": "piper:en_US-john-medium", "snr": 30}
    assert listen(COMMANDS[::2], **options)["summary"]["match_accuracy"][0] == 1


@pytest.fixture
def wyoming_server(whisper, tmp_path):
    """Home Assistant's own Whisper server, on loopback."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--uri", f"tcp://127.0.0.1:{port}", "--model", whisper, "--data-dir", tmp_path]
    command = [sys.executable, "-m", "wyoming_faster_whisper", *options, "--beam-size", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Ready" in line for line in server.stderr)
            while not is_open(port):
                assert server.poll() is None
                time.sleep(0.1)
            yield port
        finally:
            server.kill()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@needs_flite
def test_a_wyoming_server(listen, wyoming_server):
    options = {"recogniser": f"wyoming:127.0.0.1:{wyoming_server}", "noise": "none"}
    assert listen(COMMANDS[1:2], voice="flite:rms", **options).first["error_rate"].tolist() == [0]


def test_a_server_that_refuses(listen):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(textcomp.TextcompError, match="Check the address"):
            listen(COMMANDS, recogniser=f"wyoming:127.0.0.1:{closed.getsockname()[1]}")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--recogniser", "wisper"], 1, "Did you mean 'whisper'"),
        (["--recogniser", "whisper:./missing"], 1, "no such folder"),
        (["--recogniser", "wyoming"], 2, "HOST:10300"),
        (["--recogniser", "program:./missing"], 1, "no program"),
        (["--recogniser", "program:true", "--lm", __file__], 2, "takes no language model"),
        (["--lm", __file__], 1, "no ARPA model"),
        (["--voice", "espeak:xx"], 1, "no voice 'xx'"),
        (["--noise", "missing.wav"], 1, "no such file"),
        (["--audio", Path(__file__).parent], 1, "no audio"),
        (["--sample", "0"], 2, "--sample"),
    ],
)
def test_mistakes(cli, examples, tmp_path, options, status, message):
    common = ["--recogniser", "pocketsphinx", "--cache", tmp_path]
    run = cli("listen", examples / "vocabulary/phrases.txt", *common, *options)
    assert (run.status, message in run.err) == (status, True), run.err


def test_a_download_is_announced_once(tmp_path, monkeypatch, whisper):
    """It asks for `whisper` because only a machine with that can reach the hub."""
    from textcomp.speech.downloads import hub_files

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    told = []
    for _ in range(2):
        [file] = hub_files("openai/whisper-tiny", ["tokenizer.json"], told.append)
    assert told == [
        f"Downloading tokenizer.json ({file.stat().st_size / 1e6:.1f} MB) from "
        "openai/whisper-tiny on the Hugging Face hub."
    ]


def test_espeak_speaks_other_languages_and_leaves_the_pronouncer_alone(listen, tmp_path):
    before = textcomp.pronounce(["Küche"], language="de").first["phones"]
    listen(["bonjour"], recogniser="program:true", language="fr")
    assert all(len(read_audio(file)) > 12_000 for file in (tmp_path / "cache/audio").iterdir())
    assert textcomp.pronounce(["Küche"], language="de").first["phones"] == before


def test_the_checks_pass_built_ins_and_name_faults():
    registry = textcomp.Session().registry
    check_voice(registry.get("voice", "espeak"))
    check_recogniser(registry.get("recogniser", "pocketsphinx"))
    with pytest.raises(AssertionError, match="must return a str"):
        check_recogniser(Recogniser("faulty", "", load=lambda *_: lambda samples: None))
    with pytest.raises(AssertionError, match="one channel"):
        check_voice(Voice("faulty", "", load=lambda *_: lambda text: (np.ones((9, 2)), 8000)))
