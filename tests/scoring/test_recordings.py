"""Whole recordings: their files, their speakers, and where their errors are."""

import json
from pathlib import Path

import jiwer
import numpy as np
import pandas
import pytest

import textcomp

INPUTS = Path(__file__).parent / "inputs"
SAID = "please water the roses before noon then feed the cat"
FIRST, SECOND = " Please water the roses before noon.", " Then feed the cat."
COUNTS = ("words", "substitutions", "deletions", "insertions")
OUTPUTS = {
    "whisper.json": json.dumps(
        {
            "text": FIRST + SECOND,
            "segments": [
                {"id": 0, "start": 0.0, "end": 2.0, "text": FIRST},
                {"id": 1, "start": 2.0, "end": 4.0, "text": SECOND},
            ],
        }
    ),
    "cpp.json": json.dumps(
        {
            "systeminfo": "AVX = 1",
            "transcription": [
                {"offsets": {"from": 0, "to": 2000}, "text": FIRST},
                {"offsets": {"from": 2000, "to": 4000}, "text": SECOND},
            ],
        },
        indent="\t",
    ),
    "a.tsv": f'start\tend\ttext\n0\t2000\t"{FIRST}\n2000\t4000\t{SECOND}\n',
    "a.csv": f'start,end,text\n0,2000,"{FIRST}"\n2000,4000,"{SECOND}"\n',
    "a.lrc": f"[by:whisper.cpp]\n[00:00.00]{FIRST}\n[00:02.00]{SECOND}\n",
    "short.txt": f"[00:00.000 --> 00:02.000] {FIRST}\n[00:02.000 --> 00:04.000] {SECOND}\n",
    "faster.txt": f"[0.00s -> 2.00s] {FIRST}\n[2.00s -> 4.00s] {SECOND}\n",
    "speakers.txt": f"[SPEAKER_00]:{FIRST}\n[SPEAKER_01]:{SECOND}\n",
    "seglst.json": json.dumps(
        [
            {"session_id": "s", "speaker": "b", "start_time": "10.0", "words": SECOND},
            {"session_id": "s", "speaker": "a", "start_time": "9.0", "words": FIRST},
        ]
    ),
    "a.nlp": "token|speaker|ts|endTs|punctuation\n"
    + "".join(f"{word}|1|||\n" for word in f"<inaudible> {SAID}".split()),
    **{name: (INPUTS / name).read_text() for name in ("stamped.txt", "highlight.srt")},
}


def counts(result):
    return [result.first.rows()[0][name] for name in COUNTS]


@pytest.mark.parametrize("name", OUTPUTS)
def test_every_command_gets_the_same_words(write, name):
    path = write({name: OUTPUTS[name]}) / name
    assert counts(textcomp.wer(INPUTS / "said.txt", path)) == [10, 0, 0, 0]
    words = textcomp.sql(path, "SELECT word FROM tokens ORDER BY sentence, position").first["word"]
    assert " ".join(words) == SAID


def test_a_highlighted_cue_that_is_said_twice_counts_twice(write):
    cues = ["<u>Go</u> on", "Go on", "Go <u>on</u>", "<u>Go</u> on", "Go <u>on</u>"]
    srt = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues))
    assert counts(textcomp.wer(["go on go on"], write({"a.srt": srt}) / "a.srt")) == [4, 0, 0, 0]


@pytest.mark.parametrize("folder", ["whisperx", "whisper-tsv"])
def test_folders_pair_by_file(folder):
    assert counts(textcomp.wer(INPUTS / "calls", INPUTS / folder)) == [7, 0, 0, 0]


def test_a_recording_in_several_formats_is_one(write):
    heard = write(
        {"a.json": OUTPUTS["whisper.json"], "a.tsv": OUTPUTS["a.tsv"], "a.txt": SAID}, "h"
    )
    assert counts(textcomp.wer(write({"a.txt": SAID}, "r"), heard)) == [10, 0, 0, 0]


@pytest.mark.parametrize(
    ("ours", "theirs"), [("utt_id", "utt_id"), ("file", "path"), ("clip", "clip"), ("id", "File")]
)
def test_tables_pair_by_their_key(write, ours, theirs):
    folder = write(
        {
            "r.csv": f",{ours},text\n0,x.wav,red door\n1,y.wav,green gate\n",
            "h.csv": f",{theirs},text\n0,y.wav,green gate\n1,x.wav,red door\n",
        }
    )
    assert counts(textcomp.wer(folder / "r.csv", folder / "h.csv")) == [4, 0, 0, 0]


@pytest.mark.parametrize("name", [None, "t.json", "t.jsonl"])
def test_records_pair_by_their_key(write, name):
    def source(rows, folder):
        text = json.dumps(rows) if name == "t.json" else "\n".join(map(json.dumps, rows))
        return write({name: text}, folder) / name if name else rows

    rows = [{"file": "x", "text": "red door"}, {"file": "y", "text": "green gate"}]
    assert counts(textcomp.wer(source(rows, "r"), source(rows[::-1], "h"))) == [4, 0, 0, 0]


def test_keys_that_differ_are_refused(write):
    folder = write({"r.csv": "file,text\na,go\nb,on\n", "h.csv": "file,text\nc,go\nd,on\n"})
    with pytest.raises(textcomp.TextcompError, match="none of its ids"):
        textcomp.wer(folder / "r.csv", folder / "h.csv")


@pytest.mark.parametrize("index", [["x", "y"], None, pandas.Index(["x", "y"], name="utt")])
def test_frames_pair_by_their_index(index):
    frame = pandas.DataFrame({"text": ["red door", "green gate"]}, index=index)
    assert counts(textcomp.wer(frame, frame[::-1])) == [4, 0, 0, 0]


@pytest.mark.parametrize("rows", ["\non\nstop\n", "go\n\nstop\n", 'go\n""\nstop\n', "go\non\n\n"])
def test_an_empty_row_is_an_empty_utterance(write, rows):
    folder = write({"r.csv": "text\ngo\non\nstop\n", "h.csv": f"text\n{rows}"})
    assert counts(textcomp.wer(folder / "r.csv", folder / "h.csv")) == [3, 0, 1, 0]


@pytest.mark.parametrize(
    "text",
    [
        "mp3 player on\nb12 vitamin",
        "Q1 revenue was up",
        "Q1 was up\nQ2 was down",
        "15",
        "15 apples\n20 pears",
        "e-mail me\nwell-known words",
        "2020 was long",
    ],
)
def test_no_word_is_taken_for_an_id(write, text):
    path = write({"r.txt": text}) / "r.txt"
    assert textcomp.wer(path, path, normalise="none").first["words"][0] == len(text.split())


@pytest.mark.parametrize("name", ["t.csv", "t.tsv"])
def test_a_table_of_trials_is_scored_as_it_is(write, cli, name):
    rows = "id,said,heard,voice\n1,lamp on,lamp,a\n2,stop,,b\n"
    table = write({name: rows.replace(",", "\t" if "tsv" in name else ",")}) / name
    assert counts(textcomp.wer(table)) == counts(textcomp.wer(table, table)) == [3, 0, 2, 0]
    assert cli("wer", INPUTS / "said.txt").status == 2


def test_a_database_is_a_transcript(write, tmp_path):
    folder = write({"r.csv": "id,room,text\nu1,hall,Pay $5. Go on.\nu2,car,stop\n"})
    textcomp.add(tmp_path / "r.duckdb", folder / "r.csv", corpus="said")
    heard = {"u2": "shop", "u1": "pay five dollars go on"}
    rows = textcomp.wer(tmp_path / "r.duckdb", heard, by="room").first
    assert [(row["room"], row["wer"]) for row in rows] == [("car", 1), ("hall", 0)]


def test_words_in_a_gap_are_inserted_as_in_sclite():
    result = textcomp.wer(INPUTS / "gap.stm", INPUTS / "gap.ctm", normalise="none")
    assert counts(result) == [6, 0, 0, 2]


def test_a_whole_recording_has_a_row_for_each_speaker():
    result = textcomp.wer(INPUTS / "meeting.stm", INPUTS / "meeting-hyp.stm", by="speaker")
    rows = [(r["speaker"], r["words"], r["wer"], r["wrong_speaker"]) for r in result.first]
    assert rows == [("alice", 7, 0, 0), ("bob", 6, 0, 2)]
    assert result["overall"]["cpwer"][0] == pytest.approx(4 / 13)


@pytest.mark.parametrize("seed", range(4))
def test_cpwer_equals_meeteval(write, seed):
    meeteval = pytest.importorskip("meeteval")
    random = np.random.default_rng(seed)

    def segments(speakers):
        return [
            {
                "session_id": f"m{at % 2}",
                "speaker": str(random.choice(speakers)),
                "start_time": int(at),
                "end_time": int(at) + 1,
                "words": " ".join(random.choice(["go", "on", "up", "in"], random.integers(1, 6))),
            }
            for at in random.permutation(16)
        ]

    said, heard = segments(["ann", "bob", "cy"]), segments(list("pqrs")[: seed + 1])
    folder = write({"r.json": json.dumps(said), "h.json": json.dumps(heard)})
    expected = sum(meeteval.wer.cpwer(*map(meeteval.io.SegLST, (said, heard))).values())
    found = textcomp.wer(folder / "r.json", folder / "h.json", normalise="none").first["cpwer"]
    assert found[0] == pytest.approx(expected.error_rate)


def test_a_loop_is_one_finding_with_its_place_and_time(write):
    loop = " Thank you for watching." * 6
    text = f"[00:00.000 --> 00:02.000]{FIRST}\n[01:02.500 --> 01:30.000]{loop}\n"
    path = write({"h.txt": f"{text}[01:30.000 --> 01:32.000] Then feed a cat."}) / "h.txt"
    result = textcomp.wer(INPUTS / "said.txt", path)
    [run] = result["runs"]
    assert (run["error"], run["words"], run["position"], run["time"]) == ("insertion", 24, 7, 62.5)
    assert [(row["spoken"], row["heard"]) for row in result["errors"]] == [("the", "a")]


def test_the_aligned_view_has_the_worst_first(cli, write, tmp_path):
    folder = write(
        {"r.txt": "go on\nturn the lamp on\nstop\n", "h.txt": "go on now\nturn a lamp\nstop"}
    )
    files = folder / "r.txt", folder / "h.txt"
    views = ["turn [the → a] lamp [on →]", "go on [→ now]"]
    assert list(textcomp.wer(*files)["alignments"]["alignment"]) == views
    assert (
        views[0] in cli("wer", *files, "--output", tmp_path / "a.html").out + cli("wer", *files).out
    )
    assert views[0] in (tmp_path / "a.html").read_text()


def test_terms_have_their_recall_and_what_they_were_heard_as(write):
    terms = write({"terms.txt": "Acme Labs\nR&D\nZebra\nacme labs\n"}) / "terms.txt"
    said = ["Acme Labs grew", "at acme labs, R&D grew", "acme", "labs"]
    heard = ["acne labs grew", "at Acme Labs r and d grew", "acme", "labs"]
    rows = textcomp.wer(said, heard, terms=terms)["terms"]
    assert [(row["term"], row["count"], row["recall"], row["heard"]) for row in rows] == [
        ("Acme Labs", 2, 0.5, "acne labs (1)"),
        ("R&D", 1, 1, None),
        ("Zebra", 0, None, None),
    ]


@pytest.mark.parametrize("kept", [0.85, 0.0])
def test_a_long_recording_has_the_fewest_errors(kept):
    random = np.random.default_rng(0)
    said = [f"w{n}" for n in random.zipf(1.3, 4000) % 500]
    heard = [word if random.random() < kept else "x" for word in said if random.random() < 0.95]
    texts = " ".join(said), " ".join(heard[:1000] + ["loop"] * 1500 + heard[1000:])
    [row] = textcomp.wer([texts[0]], [texts[1]], normalise="none").first
    assert (row["wer"], row["cer"]) == pytest.approx((jiwer.wer(*texts), jiwer.cer(*texts)))
