import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textcomp_plugins.tokenizers import japanese

import textcomp
from textcomp.text.mecab import mecab


def split(*sentences):
    return list(japanese.split(textcomp.Texts.of(sentences)))


def test_one_character_words_count():
    assert split("猫が好き。", "", "犬が\u3000好き。") == [
        ["猫", "が", "好き", "。"],
        [],
        ["犬", "が", "好き", "。"],
    ]


def test_a_line_break_inside_a_word():
    with textcomp.Session(prose=True).open({"t": "図書\n館で勉\r\n強する"}) as corpus:
        assert list(corpus.words().words) == split("図書館で勉強する")


def test_numbers_and_marks_stay_whole():
    assert split("<unk>は3.5円[noise]") == [["<unk>", "は", "3.5", "円", "[noise]"]]


def test_a_line_break_between_latin_words():
    assert split("New\nYorkへ") == [["New", "York", "へ"]]


@given(st.text() | st.text("猫がアｱ。 \0\n\ta1", max_size=1500))
def test_every_character_is_kept(text):
    assert "".join(split(text)[0]) == re.sub(r"[\s\0]", "", text)


def test_a_long_sentence_is_cut_at_pauses():
    assert split("図書館で勉強して、" * 5000) == [split("図書館で勉強して、")[0] * 5000]


def test_without_the_extra(monkeypatch):
    mecab.cache_clear()
    monkeypatch.setitem(sys.modules, "fugashi", None)
    with pytest.raises(textcomp.TextcompError, match="needs the 'ja' extra"):
        split("猫")
