"""Numbers, money, units, dates and symbols in English, and other languages through eSpeak NG."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textcomp
from textcomp.vocabularies.phonemizer import Phonemizer

ENGLISH = Phonemizer()


@pytest.mark.parametrize(
    ("written", "readings"),
    [
        ("$3 million", ["three million dollars"]),
        ("$1.5bn", ["one point five billion dollars"]),
        ("$2.50", ["two dollars fifty", "two fifty"]),
        ("$1", ["one dollar"]),
        ("$0.99", ["ninety nine cents"]),
        ("£20", ["twenty pounds"]),
        ("5 €", ["five euros"]),
        ("1/2 cup", ["half a cup"]),
        ("¾ cup", ["three quarters cup", "three quarters of a cup"]),
        ("1½ hours", ["one and a half hours"]),
        (".5", ["point five"]),
        ("80s", ["eighties"]),
        ("the 1990s", ["the nineteen nineties"]),
        ("10 mg", ["ten milligrams"]),
        ("1kg", ["one kilogram"]),
        ("6 ft", ["six feet"]),
        ("72°F", ["seventy two degrees fahrenheit"]),
        ("-5 °C", ["minus five degrees celsius"]),
        ("World War II", ["world war two"]),
        ("Henry VIII", ["henry the eighth"]),
        ("911", ["nine one one", "nine eleven", "nine hundred eleven"]),
        ("room 101", ["room one oh one", "room one hundred one"]),
        ("555-1204", ["five five five one two zero four", "five five five one two oh four"]),
        ("(212) 555-1234", ["two one two five five five one two three four"]),
        ("100-1000", ["one hundred to one thousand"]),
        ("March 3", ["march third"]),
        ("4 Jul", ["the fourth of july"]),
        ("2024-03-05", ["march fifth twenty twenty four"]),
        ("7:30pm", ["seven thirty p.m."]),
        ("play C#", ["play c sharp"]),
        ("track #2", ["track number two"]),
        ("volume -", ["volume minus"]),
        ("press *", ["press star"]),
    ],
)
def test_each_usual_reading_is_a_surface_form(written, readings):
    forms = ENGLISH.word(written).forms
    assert all(next(iter(ENGLISH.word(reading).forms)) in forms for reading in readings)


def test_a_guessed_reading_says_so():
    rows = textcomp.pronounce(["room 101", "room 12", "10 mg"]).first
    assert {row["word"]: (row["source"], row["reading"]) for row in rows} == {
        "room 101": ("guessed", "room one hundred one"),
        "room 12": ("dictionary", "room twelve"),
        "10 mg": ("guessed", "ten milligrams"),
    }


@pytest.mark.parametrize("command", ["vocab", "phrases"])
def test_symbols_tell_commands_apart(command):
    listed = ["play C", "play C#", "play C++", "volume", "volume -", "volume +", "volume ?"]
    assert "homophones" not in textcomp.run(command, listed).tables


@given(st.characters(categories=["S", "P"]))
def test_no_symbol_that_stands_alone_is_silently_dropped(symbol):
    try:
        forms = ENGLISH.word(f"press {symbol}").forms
    except textcomp.TextcompError:
        return
    assert symbol == "…" or forms != ENGLISH.word("press").forms


@given(st.text("0123456789$€.,:/-%' apmst", min_size=1, max_size=12))
def test_any_figure_is_read_or_refused(text):
    try:
        assert all(ENGLISH.word(text).forms)
    except textcomp.TextcompError as error:
        assert "pronounce" in str(error)


def test_stress_reaches_the_word():
    word = ENGLISH.word("about")
    assert (word.phones, word.stress(("AH", "B", "AW", "T"))) == ("AH B AW T", (0, 0, 1, 0))


def test_many_words_and_spelling_out():
    found = ENGLISH.many(["go", "zorblax's", "стоп"], guess=False)
    assert [word and word.phones for word in found] == ["G OW", None, None]
    assert ENGLISH.spell_out("pay $21 on May 2") == "pay twenty one dollars on may second"
    assert Phonemizer(language="de").spell_out("21,5 Grad") == "einundzwanzig Komma fünf Grad"


@pytest.mark.parametrize(
    ("language", "words"),
    [("de", "mehr Meer Rad Rat"), ("es", "hola ola vaca baca"), ("fr-FR", "vert verre mer mère")],
)
def test_homophones_of_other_languages(cli, write, language, words):
    a, b, c, d = words.split()
    path = write({"a.txt": words.replace(" ", "\n")}) / "a.txt"
    found = cli("vocab", path, "--language", language, "--format", "json").json
    assert [row["words"] for row in found["homophones"]] == [f"{a} = {b}", f"{c} = {d}"]
    plain = cli("vocab", path)
    assert plain.status == 1
    assert f"--language {language[:2]}" in plain.err


@pytest.mark.parametrize(
    "words",
    [
        "ja,nein,links,rechts",
        "Licht an,Licht aus",
        "Seite,Saite,Wal,Wahl",
        "mehr,Meer,Rad,Rat,off",
        "si,no,alto,casa",
        "oui,non,gauche,droite",
        "anno,hanno,cane,pane",
        "zij,zei,hart,hard",
        "sim,não",
    ],
)
def test_a_short_foreign_list_is_refused_without_its_language(words):
    with pytest.raises(textcomp.TextcompError, match="do not look English"):
        textcomp.vocab(words.split(","))


@pytest.mark.parametrize(
    "words",
    [
        "Alexa,Siri,Cortana,Bixby",
        "Spotify,Netflix,YouTube,Hulu",
        "Sonos,Roku,Chromecast,Plex,Zigbee",
        "play Spotify,open Netflix",
        "Google,YouTube",
        "John,Mary,Garcia,Nguyen,Schmidt",
        "Paris,Berlin,Madrid,Roma",
        "kubectl,grep,sudo,chmod,npm",
        "ibuprofen,lisinopril,metformin,atorvastatin",
        "latte,espresso,cappuccino,macchiato",
        "taco,burrito,quesadilla,salad",
    ],
)
def test_names_and_loanwords_are_english(words):
    assert "espeak" not in set(textcomp.pronounce(words.split(",")).first["source"])


def test_a_plainly_foreign_list_is_refused_without_its_language():
    listed = ["schalte das Licht ein", "öffne die Rollläden", "wie spät ist es", "nächstes Lied"]
    with pytest.raises(textcomp.TextcompError, match="Give --language de"):
        textcomp.vocab(listed)
    assert textcomp.vocab(listed, language="en").first["words"][0] == 4
    assert not any("--language" in note for note in textcomp.vocab(["go", "stop", "Spotify"]).notes)


def test_ordinals_and_units_of_other_languages_are_shown_as_guesses():
    sources = [Phonemizer(language="de").word(t).source for t in ("3. März", "10 kg", "10 Grad")]
    assert sources == ["guessed", "guessed", "espeak"]


def test_tones_tell_words_apart():
    assert "homophones" not in textcomp.vocab(["ma", "mà", "má", "mạ"], language="vi").tables


def test_an_unknown_language_is_named():
    with pytest.raises(textcomp.TextcompError, match="no language 'xx'"):
        textcomp.vocab(["a", "b"], language="xx")
