"""`triggers`: stretches of text that sound like a command."""

import pytest

import textcomp

TALK = """They lost the election in the spring. That bill is unacceptable. We drove to Montana.
Watch the pitcher and the zone. Please bring more bread. My uncle grows apples and plums."""


def heard(command, text, **options):
    found = textcomp.triggers([command], {"talk": text}, **options)
    return {row["heard"]: row for row in found["triggers"]}


@pytest.mark.parametrize(
    ("command", "accidents"),
    [("Alexa", ["election", "unacceptable"]), ("Cortana", ["montana"]), ("Amazon", ["the zone"])],
)
def test_published_accidents_come_first(command, accidents):
    first = list(heard(command, TALK))[: len(accidents)]
    assert all(accident in stretch for accident, stretch in zip(accidents, first, strict=True))


def test_stretches_cross_words_but_not_sentences():
    assert heard("ice cream", "Then I scream.")["i scream"]["probability"] == pytest.approx(0.95)
    assert "i scream" not in heard("ice cream", "Here am I! Scream now.")


def test_counts_and_rates_by_hand():
    text = "Alexa Alexa. Who knew Alexa?"
    found = textcomp.triggers(["zucchini muffin", "alexa"], {"talk": text}, sensitivity=0.8)
    rate = pytest.approx(1e6 * 3 * 0.8 / 5)
    assert tuple(found.first.rows()[0].values()) == ("alexa", "alexa", 3, pytest.approx(0.8), rate)
    assert [tuple(row.values()) for row in found["commands"]] == [
        (1, "zucchini muffin", 0, None),
        (2, "alexa", rate, "alexa"),
    ]


def test_a_command_inside_a_word_is_less_likely_than_the_word():
    rows = heard("stop", "Stop. An unstoppable force.")
    assert rows["stop"]["probability"] > rows["unstoppable"]["probability"] > 0.01


def test_the_rate_counts_rows_that_are_not_listed():
    whole, cut = (textcomp.triggers(["go"], {"talk": TALK}, most_rows=n) for n in (100, 1))
    assert len(whole.first) > len(cut.first) == 1
    assert cut["commands"]["per_million"][0] == pytest.approx(whole.first["per_million"].sum())


def test_a_word_without_a_pronunciation_is_named_and_never_bridged():
    found = textcomp.triggers(["ice cream"], {"talk": "Now I привет scream"}, language="en")
    assert not any("привет" in stretch for stretch in found.first["heard"])
    assert any("1 of the 4 words" in note and "привет" in note for note in found.notes)


def test_another_language():
    rows = heard("Meer", "Wir wollen mehr Brot.", language="de")
    assert rows["mehr"]["probability"] == pytest.approx(0.95)


def test_a_database_gives_the_same(cli, write):
    folder = write({"words.txt": "alexa\n", "talk/a.txt": TALK})
    cli("add", folder / "d.duckdb", folder / "talk", "--corpus", "talk")
    sources = (folder / "talk", folder / "d.duckdb")
    files, stored = (cli("triggers", folder / "words.txt", s, "--format", "json") for s in sources)
    assert files.json == stored.json
    assert files.json["triggers"][0]["heard"] == "election"


@pytest.mark.parametrize("option", ["--sensitivity=1", "--sensitivity=nan", "--most-rows=0"])
def test_bad_options_are_refused(cli, write, option):
    folder = write({"words.txt": "alexa\n", "talk.txt": TALK})
    assert cli("triggers", folder / "words.txt", folder / "talk.txt", option).status == 2


def test_kept_punctuation_changes_nothing():
    text = "Well, I, scream! Then (stop)."
    assert heard("ice cream", text, keep_punctuation=True) == heard("ice cream", text)
    with pytest.raises(textcomp.TextcompError, match="no words"):
        heard("ice cream", "...", keep_punctuation=True)


def test_an_invented_word_is_found_among_commoner_unknown_ones():
    others = [f"qu{a}{b}{c}th" for a in "aeiou" for b in "bdgkmpvz" for c in "aeiouylr"]
    rows = heard("zorblax", " ".join(others * 2) + ". Hello zorblax.")
    assert rows["zorblax"]["probability"] == pytest.approx(0.95)
