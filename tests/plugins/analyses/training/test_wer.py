import json
import re
import shutil
import subprocess

import jiwer
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import textcomp
from textcomp import TextcompError
from textcomp.scoring import alignment

COUNTS = ("words", "substitutions", "deletions", "insertions")


def counts(result, row=0):
    return [result.first.rows()[row][name] for name in COUNTS]


def sclite(ref, hyp, *flags):
    if not shutil.which("sctk"):
        pytest.skip("needs sctk")
    kinds = [path.suffix[1:] if path.suffix in (".stm", ".ctm") else "trn" for path in (ref, hyp)]
    command = ["sctk", "sclite", "-r", ref, kinds[0], "-h", hyp, kinds[1], "-e", "utf-8", *flags]
    command += ["-i", "rm"] if kinds[0] == "trn" else []
    report = subprocess.run([*command, "-o", "rsum", "stdout"], capture_output=True, text=True)
    _, words, _, *errors = re.findall(r"\d+", re.search(r"\| +Sum .*", report.stdout)[0])
    return [int(number) for number in (words, *errors[:3])]


def noisy(texts, rate, seed):
    random = np.random.default_rng(seed)

    def heard(word):
        other = f"w{random.integers(6)}"
        return random.choice([word, "", other, f"{word} {other}"], p=[1 - rate, *[rate / 3] * 3])

    return [" ".join(" ".join(map(heard, text.split())).split()) for text in texts]


def spoken(count, length=9, seed=0):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, length, count)
    return [" ".join(f"w{n}" for n in random.integers(6, size=size)) for size in sizes]


def trn(texts):
    return "".join(f"{text} (s_{number})\n" for number, text in enumerate(texts))


def with_alternations(texts):
    return [re.sub(r"w1 (w\d)", r"{ w1 \1 / w2 / { w3 / @ } }", text) for text in texts]


def test_rates_equal_jiwer(either_mode):
    said = spoken(60)
    heard = noisy(said, 0.5, 1)
    [row] = textcomp.wer(said, heard, normalise="none").first
    assert row["wer"] == pytest.approx(jiwer.wer(said, heard))
    assert row["cer"] == pytest.approx(jiwer.cer(said, heard))


def test_counts_equal_sclite_with_alternations_on_both_sides(write):
    said = spoken(400, 14)
    texts = {"ref.trn": said, "hyp.trn": noisy(said, 0.6, 1)}
    folder = write({name: trn(with_alternations(lines)) for name, lines in texts.items()})
    ref, hyp = folder / "ref.trn", folder / "hyp.trn"
    assert counts(textcomp.wer(ref, hyp, normalise="none", sclite_costs=True)) == sclite(ref, hyp)


@pytest.mark.parametrize(
    ("ref", "hyp", "flags", "options"),
    [
        ("csrnab.ref", "csrnab.hyp", [], {}),
        ("tests.ref", "tests.hyp", [], {}),
        ("tests.ref", "tests.hyp", ["-D"], {"optional_words": True}),
        ("lvc_ref.stm", "lvc_hyp.ctm", [], {}),
        ("lvc_ref.stm", "lvc_hypc.ctm", [], {}),
        ("tima_ref.ctm", "tima_hyp.ctm", [], {}),
        ("test.vietnamese.ref.trn", "test.vietnamese.hyp.trn", ["babel_vietnamese"], {}),
        ("test.vietnamese.ref.trn", "test.vietnamese.hyp.trn", ["-s"], {"keep_case": True}),
    ],
)
def test_nists_samples_equal_sclite(data, ref, hyp, flags, options):
    ref, hyp = (data / "formats/nist" / name for name in (ref, hyp))
    result = textcomp.wer(ref, hyp, normalise="none", **options)
    assert counts(result) == sclite(ref, hyp, *flags)
    if "optional_words" not in options:
        texts = (list(result["utterances"][side]) for side in ("reference", "hypothesis"))
        assert result.first["wer"][0] == pytest.approx(jiwer.wer(*texts))


def test_a_long_utterance_aligns_in_blocks_as_it_does_whole(monkeypatch):
    said = spoken(3, 500, seed=3)
    texts = with_alternations(said), with_alternations(noisy(said, 0.4, 1))
    whole = textcomp.wer(*texts)
    monkeypatch.setattr(alignment, "TABLE_CELLS", 10)
    blocked = textcomp.wer(*texts)
    assert all(blocked[name].rows() == whole[name].rows() for name in ("utterances", "errors"))


@pytest.mark.parametrize("change", ["none", "cut", "loop", "swap"])
def test_a_long_utterance_has_the_fewest_errors(change):
    random = np.random.default_rng(0)
    said = [f"w{n}" for n in random.zipf(1.3, 24_000) % 5_000]
    heard = [word if random.random() > 0.2 else "x" for word in said if random.random() > 0.03]
    start, middle, end = heard[:8_000], heard[8_000:15_000], heard[15_000:]
    middle = {"cut": [], "loop": middle + ["thank", "you"] * 2_000}.get(change, middle)
    heard = end + middle + start if change == "swap" else start + middle + end
    result = textcomp.wer([" ".join(said)], [" ".join(heard)], normalise="none")
    assert sum(counts(result)[1:]) == Levenshtein.distance(said, heard)


def test_a_database_scores_as_its_file_does(write):
    folder = write(
        {"r.csv": "id,text,room\nb,Not now. Later,car\na,,hall\n", "h.txt": "a oh\nb not\n"}
    )
    textcomp.add(folder / "r.duckdb", folder / "r.csv")
    stored, read = (
        textcomp.wer(folder / r, folder / "h.txt", by="room") for r in ("r.duckdb", "r.csv")
    )
    assert [counts(stored, row) for row in (0, 1)] == [[3, 0, 2, 0], [0, 0, 0, 1]]
    assert stored.first.rows() == read.first.rows()
    textcomp.add(folder / "r.duckdb", folder / "r.csv", corpus="again")
    with pytest.raises(TextcompError, match="texts of the same name"):
        textcomp.wer(folder / "r.duckdb", folder / "h.txt")


def manifest(**texts):
    return "".join(
        json.dumps({"audio_filepath": f"x/{id_}.wav", **fields}) + "\n"
        for id_, fields in texts.items()
    )


SAID = {
    "text": "u_1 turn the lamp on\nu_2 close it\n",
    "r.txt": "u_1\tTurn the lamp on.\r\n\r\nu_2\tClose it!\r\n",
    "r.transcription": "<s> turn the(2) lamp on </s> (u_1)\n<s> close [noise] it </s> (u_2)\n",
    "r.csv": "id,text\nu_1,turn the lamp on\nu_2,close it\n",
    "r.json": manifest(u_1={"text": "turn the lamp on"}, u_2={"text": "close it"}),
}
HEARD = {
    "h.match": "close it now (u_2 -2300)\nturn a lamp (u_1 -1200)\n",
    "h.txt": "U_2 close it now\nU_1 turn a {NOISE} lamp\n",
    "h.tsv": "u_1.wav\tturn a lamp\nu_2.wav\tclose it now\n",
    "lines.txt": "turn a lamp\nclose it now\n",
    "h.ctm": "".join(
        f"{id_} 1 {at} 1 {word}\n"
        for id_, text in [("u_1", "turn a lamp"), ("u_2", "close it now")]
        for at, word in enumerate(text.split())
    ),
    "h.json": manifest(
        u_1={"text": "turn the lamp on", "pred_text": "turn a lamp"},
        u_2={"text": "close it", "pred_text": "close it now"},
    ),
}


@pytest.mark.parametrize("ref", SAID)
@pytest.mark.parametrize("hyp", HEARD)
def test_any_format_pairs_with_any_other(write, ref, hyp):
    folder = write(SAID | HEARD)
    assert counts(textcomp.wer(folder / ref, folder / hyp)) == [6, 1, 1, 1]


@pytest.mark.parametrize(
    ("ref", "hyp", "expected"),
    [
        ("the cat sat\nhello world\n", "the cat sit\nhello world\n", [5, 1, 0, 0]),
        ("a b\nc d\ne\n", "a b\n\ne\n\n", [5, 0, 2, 0]),
        ("first a b\nsecond c\n", "second c\nfirst a\n", [3, 0, 1, 0]),
        ("1 a b\n2 c\n", "", [3, 0, 3, 0]),
        ("1 2 3\n1 5\n1\n", "1 2\n1 5\n7\n", [6, 1, 1, 0]),
    ],
)
def test_plain_files_with_and_without_ids(write, ref, hyp, expected):
    folder = write({"r.txt": ref, "h.txt": hyp})
    assert counts(textcomp.wer(folder / "r.txt", folder / "h.txt")) == expected


def test_whole_recordings_pair_whatever_their_names(write):
    cues = "1\n00:00:01,000 --> 00:00:02,000\nTurn the\nlamp on.\n"
    folder = write({"a.srt": cues, "b.txt": "turn\nthe lamp\noff\n", "c.txt": "turn the lamp on"})
    assert counts(textcomp.wer(folder / "a.srt", folder / "b.txt")) == [4, 1, 0, 0]
    assert counts(textcomp.wer(folder / "c.txt", folder / "b.txt", prose=True)) == [4, 1, 0, 0]
    with pytest.raises(TextcompError, match="--prose"):
        textcomp.wer(folder / "c.txt", folder / "b.txt")


def test_folders_have_an_utterance_in_each_file(write):
    ref, hyp = write({"a.txt": "x y", "b.txt": "z"}, "r"), write({"a.txt": "x\ny"}, "h")
    assert counts(textcomp.wer(ref, hyp)) == [3, 0, 1, 0]


def test_timed_words_in_an_ignored_segment_do_not_count(write):
    stm = "r A S 0 1 one\nr A S 1 2 IGNORE_TIME_SEGMENT_IN_SCORING\nr A T 3 4 two\n"
    ctm = "r A 0.1 .2 one\nr A 1.4 .2 hum\nr A 2.4 .2 er\nr A 3.1 .2 two\nr A 5 .2 so\n"
    folder = write({"r.stm": stm, "h.ctm": ctm})
    ref, hyp = folder / "r.stm", folder / "h.ctm"
    assert counts(textcomp.wer(ref, hyp, normalise="none")) == sclite(ref, hyp) == [2, 0, 0, 2]


def test_a_missing_utterance_is_deleted_and_a_stray_one_is_named():
    result = textcomp.wer({"a": "x y", "b": "z z z"}, {"a": "x y", "c": "q"})
    assert counts(result) == [5, 0, 3, 0]
    assert [note[-2] for note in result.notes] == ["b", "c"]
    assert result["errors"].rows() == [
        {"system": "system1", "error": "deletion", "spoken": "z", "heard": None, "count": 3}
    ]


def test_groups_come_from_ids_or_metadata(write):
    said, heard = {"p-1": "a b", "p-2": "c", "q-1": "d"}, {"p-1": "a", "p-2": "c", "q-1": "e"}
    rows = textcomp.wer(said, {"new": heard, "perfect": said}, by="speaker").first
    assert [(row["speaker"], row["system"], row["wer"]) for row in rows] == [
        ("p", "new", pytest.approx(1 / 3)),
        ("p", "perfect", 0),
        ("q", "new", 1),
        ("q", "perfect", 0),
    ]
    table = write({"m.csv": "id,room\np-1,hall\np-2,car\nq-1,car\n"}) / "m.csv"
    rows = textcomp.wer(said, heard, by="room", metadata=table).first
    assert [(row["room"], row["words"]) for row in rows] == [("car", 2), ("hall", 2)]


def test_kaldis_speakers_are_used(write):
    ref = write({"text": "one a b\ntwo c\n", "utt2spk": "one x\ntwo y\n"}, "ref") / "text"
    rows = textcomp.wer(ref, write({"h.txt": "two c\n"}) / "h.txt", by="speaker").first
    assert [(row["speaker"], row["wer"]) for row in rows] == [("x", 1), ("y", 0)]


def test_a_better_system_is_found_and_a_copy_is_not():
    said = spoken(200)
    good = noisy(said, 0.1, 1)
    result = textcomp.wer(said, {"bad": noisy(said, 0.3, 2), "good": good, "copy": good})
    p = {(row["a"], row["b"]): row["p"] for row in result["comparisons"]}
    assert p["good", "copy"] == 1
    assert p["good", "bad"] < 0.001


def test_one_long_utterance_is_tested_by_its_passages():
    said = [" ".join(spoken(600))]
    result = textcomp.wer(said, [noisy(said, rate, 1) for rate in (0.1, 0.3)])
    assert result["comparisons"]["p"][0] < 0.01
    for row in result.first:
        assert row["wer"] == pytest.approx(sum(row[kind] for kind in COUNTS[1:]) / row["words"])
        assert row["wer"] - 0.05 < row["low"] < row["wer"] < row["high"] < row["wer"] + 0.05


def test_one_table_may_hold_both_sides(write):
    table = write({"t.csv": "id,truth,guess\n1,a b,a\n2,c,d\n"}) / "t.csv"
    result = textcomp.wer(table, table, text_column="truth", hyp_column="guess")
    assert counts(result) == [3, 1, 1, 0]


def test_systems_that_differ_only_by_speaker_are_equal():
    """Each system suits some speakers, which a test over utterances would take for a lead."""
    random, found = np.random.default_rng(0), 0
    said = {f"s{n // 30}-{n}": "a b" for n in range(300)}
    for _ in range(40):
        wrong = random.random((2, 300)) < random.uniform(0, 0.8, (2, 10)).repeat(30, axis=1)
        heard = [dict(zip(said, np.where(row, "a", "a b"), strict=True)) for row in wrong]
        found += textcomp.wer(said, heard)["comparisons"]["p"][0] < 0.05
    assert found <= 4


@pytest.mark.parametrize(
    ("ref", "hyp", "message"),
    [
        ("u1 a\nu1 b\n", "u1 a\n", "the id 'u1' occurs twice"),
        ("u1 a\nu2 b\n", "v1 a\nv2 b\n", "none of its ids"),
        ("u1\nu2 [noise]\n", "u1 a\n", "no words"),
        ("", "u1 a\n", "no words"),
    ],
)
def test_bad_input(cli, write, ref, hyp, message):
    folder = write({"r.txt": ref, "h.txt": hyp})
    run = cli("wer", folder / "r.txt", folder / "h.txt")
    assert (run.status, message in run.err) == (1, True)


@pytest.mark.parametrize("name", ["h.txt", "h.srt"])
def test_an_empty_file_is_a_recording_in_which_nothing_was_heard(write, name):
    folder = write({"r.txt": "open the door\n", name: ""})
    assert counts(textcomp.wer(folder / "r.txt", folder / name)) == [3, 0, 3, 0]


def test_a_timed_file_of_comments_has_no_utterance(write):
    folder = write({"r.txt": "u1 open it\nu2 now\n", "h.ctm": ";; nothing was heard\n"})
    result = textcomp.wer(folder / "r.txt", folder / "h.ctm")
    assert (counts(result), len(result.notes)) == ([3, 0, 3, 0], 1)


def test_a_system_without_diarisation_is_named(write):
    turns = "call 1 {} 0 1 open the door\ncall 1 {} 1 2 not now\n"
    speakers = {"said.stm": ("ann", "bob"), "one.stm": ("x", "x"), "two.stm": ("x", "y")}
    folder = write({name: turns.format(*own) for name, own in speakers.items()})
    result = textcomp.wer(folder / "said.stm", [folder / "one.stm", folder / "two.stm"])
    assert list(result.first["cpwer"]) == [0.8, 0]
    assert [note.split()[0] for note in result.notes if "diarisation" in note] == ["one"]
