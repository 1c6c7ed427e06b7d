"""Dictionaries, numbers, guesses, Japanese, lexicon files and rules."""

import pytest

import textcomp
from textcomp.vocabularies.lexicons import read_lexicon
from textcomp.vocabularies.phonemizer import Phonemizer
from textcomp.vocabularies.rules import read_rules


def forms(text, phonemizer=None):
    found = (phonemizer or Phonemizer()).word(text).forms
    return {" ".join(form): share for form, share in found.items()}


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("b", "bee"),
        ("B.", "bee"),
        ("a", "a."),
        ("channel 42", "channel forty two"),
        ("1,005", "one thousand five"),
        ("21st", "twenty first"),
        ("30th", "thirtieth"),
        ("3.14", "three point one four"),
        ("007", "zero zero seven"),
        ("7:05", "seven oh five"),
        ("-5", "minus five"),
        ("50%", "fifty percent"),
        ("$20", "twenty dollars"),
        ("What’s up?", "what's up"),
        ("lights_on", "lights on"),
        ("café", "cafe"),
        ("HDMI", "h d m i"),
    ],
)
def test_written_forms_are_read_aloud(written, said):
    assert forms(written) == forms(said)


def test_a_year_has_two_readings():
    assert {*forms("nineteen eighty four"), *forms("one thousand nine hundred eighty four")} == {
        *forms("1984")
    }


def test_an_unknown_word_is_generated_and_says_so():
    word = Phonemizer().word("play zorblax")
    assert (word.phones, word.source) == ("P L EY Z AO R B L AE K S", "generated")


@pytest.mark.parametrize(
    ("text", "message"), [("?!", "nothing to"), ("стоп", "lexicon"), ("a" * 400, "over 300")]
)
def test_what_cannot_be_pronounced_is_refused(text, message):
    with pytest.raises(textcomp.TextcompError, match=message):
        Phonemizer().word(text)


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("東京", "t o o kʲ o o"),
        ("ちょっと待って", "tɕ o t t o m a t t e"),
        ("猫は", "n e k o w a"),
        ("ファイル", "ɸ a i ɾ ɯ"),
        ("ウィンドウ", "w i ɴ d o ɯ"),
        ("30秒", "s a ɴ dʑ ɯ ɯ bʲ o o"),
    ],
)
def test_japanese(text, phones):
    pytest.importorskip("fugashi")
    assert forms(text) == {phones: 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (";;; CMU\nREAD  R IY1 D\nREAD(2)  R EH1 D # past\n", {"R IY1 D": 0.5, "R EH1 D": 0.5}),
        ("<sil> sil\nread r iy d\nread\tr eh d\n", {"R IY D": 0.5, "R EH D": 0.5}),
        ("read 1.0\tR IY D\nread 0.25 R EH D\n", {"R IY D": 0.8, "R EH D": 0.2}),
        (
            "read\t0.9\t0.1\t1.0\t1.0\tɹ iː d\nread\t0.3\t0.1\t1\t1\tɹ ɛ d\n",
            {"ɹ iː d": 0.75, "ɹ ɛ d": 0.25},
        ),
    ],
)
def test_lexicon_forms(write, text, expected):
    lexicon = read_lexicon(write({"lexicon": text}) / "lexicon")
    assert list(lexicon) == ["read"]
    assert forms("Read", Phonemizer(lexicon)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "word", "phones"),
    [
        ("an4/an4.dic", "a", "EY"),
        ("kaldi/chime1/lexicon.txt", "green", "G R IY N"),
        ("kaldi/digits/lexiconp.txt", "one", "HH W AH N"),
        ("mfa/english_us_mfa_reduced.dict", "'ll", "ɫ̩"),
        ("mfa/test_mixed_format_dictionary.txt", "this", "DH IH S"),
        ("mfa/test_mixed_format_dictionary.txt", "corpus", "K AO R P AH S"),
    ],
)
def test_published_lexicons(data, name, word, phones):
    assert tuple(phones.split()) in read_lexicon(data / "lexicons" / name)[word]


@pytest.mark.parametrize("text", ["go G OW\nstop\n", "go G OW\nstop -1 S T AA P\n"])
def test_a_bad_entry_is_named(write, text):
    with pytest.raises(textcomp.TextcompError, match=":2: the entry 'stop'"):
        read_lexicon(write({"lexicon": text}) / "lexicon")


def test_rules_give_surface_forms_their_probabilities(examples, write):
    casual = Phonemizer(rules=read_rules(examples / "vocabulary/casual.rules"))
    assert forms("butter", casual) == pytest.approx({"B AH D ER": 0.7, "B AH T ER": 0.3})
    assert forms("best bet", casual) == pytest.approx(
        {"B EH S T B EH T": 0.7, "B EH S B EH T": 0.3}
    )
    inserting = Phonemizer(rules=read_rules(write({"r": "0 -> T / N _ S #\n"}) / "r"))
    assert forms("prince", inserting) == {"P R IH N T S": 1}


@pytest.mark.parametrize("rule", ["T D", "T -> D / AA", "T -> D : 7", "T -> D / <vowl> _"])
def test_a_bad_rule_is_named(write, rule):
    with pytest.raises(textcomp.TextcompError, match=":2: "):
        read_rules(write({"r": f"; comment\n{rule}\n"}) / "r")


def test_forms_are_learnt_from_a_recogniser_and_saved(write):
    heard = ["N OW G OW", "M OW G OW", "N OW G OW AH", "N OW K OW"]
    folder = write(
        {
            "ref": "".join(f"u{n} no go\n" for n in range(4)),
            "hyp": "".join(f"u{n} SIL {phones}\n" for n, phones in enumerate(heard)),
        }
    )
    for place in (folder / "lexiconp.txt", f"{folder}/lab.duckdb:learnt"):
        textcomp.run("pronounce", ref=folder / "ref", hyp=folder / "hyp", min_count=1, save=place)
        rows = textcomp.run("pronounce", ["no", "go"], lexicon=place).first
        found = {row["phones"]: row["probability"] for row in rows}
        expected = {"N OW": 0.75, "M OW": 0.25, "G OW": 0.5, "G OW AH": 0.25, "K OW": 0.25}
        assert found == pytest.approx(expected, abs=1e-5)
