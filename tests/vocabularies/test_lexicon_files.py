"""Lexicons as people keep them, and as recognisers load them."""

from pathlib import Path

import pytest
from pocketsphinx import Decoder

import textcomp
from textcomp.vocabularies.lexicons import read_lexicon

INPUTS = Path(__file__).parent / "inputs"


def test_noise_lines_change_nothing(write):
    lines = (INPUTS / "lower-case.lexicon").read_text().splitlines(keepends=True)
    clean = write({"lexicon": "".join(lines[3:])}) / "lexicon"
    noisy, plain = (textcomp.vocab(lexicon=path) for path in (INPUTS / "lower-case.lexicon", clean))
    assert noisy["words"].rows() == plain["words"].rows()


@pytest.mark.parametrize(
    ("line", "phones"),
    [
        ("oeuf\t9 f", "9 f"),
        ("oeuf 9 f", "9 f"),
        ("oeuf\t0.5\t9 f", "9 f"),
        ("oeuf 1.0 9 f", "9 f"),
        ("oeuf 1 9 f", "9 f"),
        ("oeuf\t2", "2"),
        ("oeuf 3 AH F", "AH F"),
    ],
)
def test_a_digit_can_be_a_phone(write, line, phones):
    assert read_lexicon(write({"a": line}) / "a") == {"oeuf": {tuple(phones.split()): 1}}


@pytest.mark.parametrize("command", ["vocab", "phrases"])
def test_a_narrow_ipa_lexicon_meets_the_dictionary(command):
    listed = ["two", "too", "key", "quay", "cup", "bottle"]
    found = textcomp.run(command, listed, lexicon=INPUTS / "partial-ipa.dict")
    groups = {frozenset(words.split(" = ")) for words in found["homophones"]["words"]}
    assert groups == {frozenset({"two", "too"}), frozenset({"key", "quay"})}


def test_a_whole_ipa_lexicon_keeps_its_phones():
    found = textcomp.pronounce(["two"], lexicon=INPUTS / "partial-ipa.dict")
    assert found.first["phones"].tolist() == ["tʰ ʉː"]


def test_pocketsphinx_loads_a_saved_dictionary(write, tmp_path):
    own = write({"own": "zorb Z AO1 R B\n"}) / "own"
    textcomp.pronounce(["read it!", "zorb", "channel 5"], lexicon=own, save=tmp_path / "a.dict")
    decoder = Decoder(dict=str(tmp_path / "a.dict"), lm=None, loglevel="FATAL")
    found = [decoder.lookup_word(word) for word in ("read", "read(2)", "it", "zorb", "5")]
    assert found == ["R EH D", "R IY D", "IH T", "Z AO R B", "F AY V"]


@pytest.mark.parametrize(
    ("name", "options", "text"),
    [
        ("lexicon.txt", {}, "read R EH D\nread R IY D\n"),
        ("a.txt", {"save_as": "cmudict"}, "read R EH D\nread(2) R IY D\n"),
        ("lexiconp.txt", {}, "read\t1.000000\tR EH D\nread\t1.000000\tR IY D\n"),
    ],
)
def test_the_forms_of_a_saved_lexicon(tmp_path, name, options, text):
    textcomp.pronounce(["read"], save=tmp_path / name, **options)
    assert (tmp_path / name).read_text() == text
