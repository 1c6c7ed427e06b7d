import gzip
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textcomp
from textcomp.reading.decoding import Decoder, noting_encodings
from textcomp.reading.inputs import read_text
from textcomp.records import Notes

FRENCH = "Le café était très élevé à Noël, n’est-ce pas ?\n"
JAPANESE = "吾輩は猫である。名前はまだ無い。\n"


def decode(data, encoding=None, size=1 << 20):
    blocks = [data[start : start + size] for start in range(0, len(data), size)]
    return "".join(Decoder("f", encoding).pieces(blocks.__iter__))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "text", ["é", "Ã©", "猫", "ɡ θ ʃ", "😀", "\x1b[1mé", "é \x151_2\x15", "a b " * 9 + "\0"]
)
def test_short_and_odd_utf8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, code) for text in (FRENCH, JAPANESE) for code in ("utf-8", "utf-8-sig", "utf-16")]
    + [(FRENCH, code) for code in ("cp1252", "utf-16-le", "utf-16-be")]
    + [(text, "cp1252") for text in ("it’s", "élève", "café", "Größe", "It costs £5, “x” said")]
    + [(text, "cp1252") for text in ("Add ½ cup of sugar. It was déjà vu.", "the piñata broke")]
    + [(text, "cp932") for text in (JAPANESE, "猫が好き。", "ID番号,名前", "はい", "東京")]
    + [("\ufeff" + JAPANESE, "utf-16-be")],
)
@pytest.mark.parametrize("times", [1, 3000])
def test_encodings(text, encoding, times):
    text = " ".join([text] * times)
    assert decode(text.encode(encoding)) == text.replace("\ufeff", "")


@pytest.mark.parametrize("text", ["déjà vu", "£5 “x”", "naïve", "£20"])
def test_an_unsure_guess_is_an_error_that_shows_both_readings(text):
    with pytest.raises(textcomp.TextcompError, match=r"f: .* in cp1252, and .*--encoding") as error:
        decode(text.encode("cp1252"))
    assert f"'{text.split()[0]}" in str(error.value)
    assert decode(text.encode("cp1252"), "cp1252") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Byłem w Łodzi.", "cp1250"),
        ("Żółta łódź płynie, śmieje się.", "iso8859-2"),
    ],
)
def test_a_few_words_in_a_code_page_are_shown_in_the_error(text, encoding):
    with pytest.raises(textcomp.TextcompError, match=rf"{text.split()[-1]}' in {encoding}\."):
        decode(text.encode(encoding))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("dit à la", "cp1252"),  # once Russian
        ("policy. “I don’t", "cp1252"),  # once Japanese
        ("się", "cp1250"),
        ("и", "cp1251"),
        ("gerektiğini", "cp1254"),
        ("構築することができ", "cp932"),
    ],
)
def test_a_guess_with_a_close_rival_is_an_error(text, encoding):
    with pytest.raises(textcomp.TextcompError, match=r"unclear.*--encoding"):
        decode(text.encode(encoding))


def test_a_declared_encoding_needs_no_guess(reading, file):
    page = '<meta charset="windows-1250"><p>Byłem'.encode("cp1250")
    assert reading.texts(file("a.html", page)) == {"a": "Byłem"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("start", [19_999, 50_000])
def test_the_first_accent_may_come_late(encoding, start):
    text = "a" * start + "é b"
    assert decode(text.encode(encoding), size=20_000) == text


@pytest.mark.parametrize("text", ["あ" * 30_000, "a" + "😀" * 9000, "ab" + "жи" * 9000])
def test_a_long_line_without_ascii(text):
    assert decode(text.encode(), size=20_000) == text


def test_line_ends_across_blocks():
    assert decode(b"a\r\nb\rc\n\x1a", size=2) == "a\nb\nc\n"


@pytest.mark.parametrize("after", [0, 2])
@pytest.mark.parametrize("before", [0, 2, 2000])
def test_a_stray_byte_in_utf8_is_named_not_misread(before, after):
    with pytest.raises(textcomp.TextcompError, match=rf"f:{before + 1}: .*--encoding"):
        decode(FRENCH.encode() * before + b"caf\xe9 " + FRENCH.encode() * (after + 1))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("İki ışık yandı, çünkü güneş battı.", "cp1254"),
        ("Byłem Łodzi. Było ładnie.", "cp1250"),
        ("да нет стоп", "cp1251"),
        ("Привет, как дела", "koi8-r"),
        (
            "Wczoraj byłem w Łodzi, gdzie spotkałem się z przyjaciółmi ze szkoły, którzy już od "
            "dawna mieszkają tam razem ze swoimi rodzinami.",
            "cp1250",
        ),
        (JAPANESE, "euc_jp"),
        (JAPANESE, "iso2022_jp"),
        ("はい", "cp932"),
        ("今天天气很好，我们去公园", "gbk"),
        ("안녕하세요 반갑습니다", "cp949"),
    ],
)
@pytest.mark.parametrize("before", ["", "a line of plain English\n" * 2000])
def test_code_pages_are_guessed_and_noted(file, text, encoding, before):
    with noting_encodings(notes := Notes()):
        assert read_text(file("a.txt", (before + text).encode(encoding))) == before + text
    [note] = notes.messages
    assert re.match(r"Guessed the encoding \S+ for .*a\.txt", note)


def test_unicode_and_named_encodings_need_no_note(file):
    with noting_encodings(notes := Notes()):
        read_text(file("a.txt", FRENCH.encode("utf-16")))
        read_text(file("b.txt", FRENCH))
        assert read_text(file("c.txt", FRENCH.encode("mac_roman")), "mac_roman") == FRENCH
    assert not notes.messages


def test_an_input_knows_its_encoding_once_it_is_read(reading, write):
    folder = write({"a.txt": b"a\n" * 50_000 + FRENCH.encode("cp1252"), "b.txt": "plain"})
    inputs = reading.inputs(folder)
    for source in inputs:
        source.text()
    assert [source.encoding for source in inputs] == ["cp1252", "utf-8"]


def test_utf8_does_not_load_the_detector(file):
    program = "import sys, textcomp.reading as r; r.read_text(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", program, file("a.txt", FRENCH)]
    assert "chardet" not in subprocess.check_output(command, text=True).split()


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256)), bytes(99)])
def test_binary(data):
    with pytest.raises(textcomp.TextcompError, match="binary"):
        decode(data)


@pytest.mark.parametrize("name", ["klingon", "zlib"])
def test_unknown_encoding(name):
    with pytest.raises(textcomp.UsageError, match=name):
        decode(b"a", name)


def test_read_text_unpacks_and_names_damage(write):
    packed = gzip.compress(FRENCH.encode("cp1252"))
    folder = write({"a.txt.gz": packed, "cut.txt.gz": packed[:-12]})
    assert read_text(folder / "a.txt.gz") == FRENCH
    with pytest.raises(textcomp.TextcompError, match=r"cut\.txt\.gz: it cannot be read"):
        read_text(folder / "cut.txt.gz")
