"""`channel`: fitting, working classes and storage."""

import pytest

import textcomp


def cells(result):
    return {(row["spoken"], row["heard"]): row["count"] for row in result["confusions"]}


def test_fitting_counts_each_kind_of_step_and_pairs_by_id(write):
    ref = "u1 P AA1 T\nu2\tP AA T\nu3 P AA T\nu4 S IY\nonly S IY\n"
    hyp = "u4\nU3 p aa t s\nu2 sil b aa t\nu1 p aa t\n"
    folder = write({"ref": ref, "hyp": hyp})
    result = textcomp.run("channel", ref=folder / "ref", hyp=folder / "hyp")
    kept = {("P", "P"): 2, ("AA", "AA"): 3, ("T", "T"): 3, ("<eps>", "<eps>"): 18}
    lost = {("P", "B"): 1, ("<eps>", "S"): 1, ("S", "<eps>"): 2, ("IY", "<eps>"): 2}
    assert cells(result) == kept | lost
    assert any("deleted: only" in note for note in result.notes)


def test_a_recurring_merge_is_found(write):
    pairs = [("AA T SH IY", "AA CH IY")] * 5 + [("T AA SH IY T", "T AA SH IY T")] * 30
    ref, hyp = ("".join(f"u{n} {p[side]}\n" for n, p in enumerate(pairs)) for side in (0, 1))
    folder = write({"ref": ref, "hyp": hyp})
    joins = textcomp.run("channel", ref=folder / "ref", hyp=folder / "hyp")["joins"].rows()
    assert joins == [{"kind": "merge", "spoken": "T SH", "heard": "CH", "count": 5}]


def test_words_go_through_the_lexicon(examples):
    files = {"ref": examples / "vocabulary/spoken.txt", "hyp": examples / "vocabulary/heard.txt"}
    assert cells(textcomp.run("channel", words=True, **files))["G", "N"] == 1
    with pytest.raises(textcomp.TextcompError, match="--words"):
        textcomp.run("channel", **files)


def test_the_fitted_channel_of_the_recognition_data(data):
    folder = data / "recognition"
    phones = textcomp.run("channel", ref=folder / "phones.ref", hyp=folder / "phones.hyp")["phones"]
    assert (phones["phone"][0], round(phones["correct"][0], 2)) == ("K", 0.03)


@pytest.mark.parametrize("channel", ["articulatory", "general"])
@pytest.mark.parametrize("place", ["saved.tsv", "saved.csv", "lab.duckdb", "lab.duckdb:o'clock"])
def test_a_saved_channel_predicts_the_same(tmp_path, place, channel):
    textcomp.run("channel", channel, classes="segments", save=tmp_path / place)
    words = ["pat", "cat", "go", "stop"]
    saved = textcomp.run("vocab", words, channel=tmp_path / place)
    direct = textcomp.run("vocab", words, channel=channel, classes="segments")
    assert saved.first["equivalent_size"] == pytest.approx(direct.first["equivalent_size"])
    assert saved["homophones"]["words"].tolist() == ["pat = cat"]


def test_saved_channels_are_a_table(tmp_path):
    for name in ("a", "b", "a"):
        textcomp.run("channel", "articulatory", save=tmp_path / f"lab.duckdb:{name}")
    query = "SELECT channel, count(*) AS n FROM channels GROUP BY 1"
    assert textcomp.run("sql", tmp_path / "lab.duckdb", query).first["n"].tolist() == [1600] * 2
    with pytest.raises(textcomp.TextcompError, match="one of a, b"):
        textcomp.run("channel", tmp_path / "lab.duckdb")


def test_own_classes_sum_rows_and_columns(write):
    folder = write(
        {"c.csv": ",P,B,T\nP,6,4,0\nB,4,5,1\nT,0,2,8\n", "k": "lips: p b\n", "bad": "x: P Q\n"}
    )
    result = textcomp.run("channel", folder / "c.csv", classes=folder / "k")
    assert cells(result) == {
        ("lips", "lips"): 19,
        ("lips", "T"): 1,
        ("T", "lips"): 2,
        ("T", "T"): 8,
    }
    with pytest.raises(textcomp.TextcompError, match=":1: the phone 'Q'"):
        textcomp.run("channel", folder / "c.csv", classes=folder / "bad")


def test_there_are_seven_segment_types():
    classes = textcomp.run("channel", "articulatory", classes="segments")["classes"]["class"]
    assert set(classes) == {"vowel", "transitional", "sonorant", "low", "high", "noisy", "silence"}


def test_the_best_classes_keep_only_the_contrasts_that_the_words_need(write):
    channel = ",P,B,AA,IY\nP,6,4,0,0\nB,4,6,0,0\nAA,0,0,10,0\nIY,0,0,0,10\n"
    folder = write({"c.csv": channel})
    options = {"classes": "best", "vocab": ["pa", "pea"], "model": "positional"}
    result = textcomp.run("channel", folder / "c.csv", **options)
    assert result["curve"]["classes"].tolist() == [4, 3, 2, 1]
    assert result["curve"]["equivalent_size"].tolist() == [1, 1, 1, 2]
    groups = [set(phones.split()) for phones in result["classes"]["phones"]]
    assert len(groups) == 2
    assert not any({"AA", "IY"} <= group for group in groups)


@pytest.mark.parametrize("option", ["--save", "-o"])
def test_saving_never_replaces_an_input(cli, write, option):
    path = write({"f.csv": "phone,F1\nAA,700\nIY,300\n"}) / "f.csv"
    assert cli("channel", f"acoustic:{path}", option, path).status == 1
    assert path.read_text().startswith("phone,F1")


def test_sphinx_files_pair_by_id_although_hypotheses_have_scores(write):
    ref = "<s> turn it on </s> (a1)\n<s> stop </s> (a2)\n"
    folder = write({"s.transcription": ref, "s.match": "stop (a2 -812)\nturn it off (a1 -4120)\n"})
    result = textcomp.channel(ref=folder / "s.transcription", hyp=folder / "s.match", words=True)
    found = cells(result)
    assert (found["N", "F"], found["P", "P"], found["T", "T"]) == (1, 1, 3)
    assert sum(count for (a, b), count in found.items() if "<eps>" in (a, b) and a != b) == 0


def test_punctuation_in_an_nbest_list_is_no_error(write):
    table = "utterance,spoken,heard,score\n1,go,go.,0.9\n1,go,no.,0.1\n2,Stop!,stop,1\n"
    grid = textcomp.thresholds(nbest=write({"n.csv": table}) / "n.csv")["grid"]
    assert grid["error_rate"].max() == 0


def test_thresholds_count_only_a_change_of_intent():
    commands = {"light on": "on", "lights on": "on", "cancel everything": "cancel"}
    by_word, by_intent = (textcomp.thresholds(each)["grid"] for each in (list(commands), commands))
    assert by_word["error_rate"][0] > 0.02
    assert by_intent["error_rate"][0] < 0.001


@pytest.mark.parametrize("place", ["lab.tsv", "lab.db", "lab.duckdb"])
def test_saving_never_replaces_a_database(cli, write, place):
    folder = write({"a.txt": "some words"})
    cli("add", folder / "made.duckdb", folder / "a.txt", "--corpus", "c")
    (folder / "made.duckdb").rename(folder / place)
    cli("channel", "general", "--save", folder / place)
    (folder / place).rename(folder / "made.duckdb")
    assert textcomp.sql(folder / "made.duckdb", "FROM documents").first["tokens"].tolist() == [2]
