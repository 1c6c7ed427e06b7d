import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textcomp
from textcomp.reading.decoding import decoded
from textcomp.reading.inputs import read_text

FRENCH = "Le café était très élevé à Noël, n’est-ce pas ?\n"
JAPANESE = "吾輩は猫である。名前はまだ無い。\n"


def decode(data, encoding=None, size=1 << 20):
    blocks = (data[start : start + size] for start in range(0, len(data), size))
    return "".join(decoded(blocks, encoding, "f"))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    "text", ["é", "Ã©", "猫", "ɡ θ ʃ", "😀", "\x1b[1mé", "é \x151_2\x15", "a\0"]
)
def test_short_and_odd_utf8(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(text, code) for text in (FRENCH, JAPANESE) for code in ("utf-8", "utf-8-sig", "utf-16")]
    + [(FRENCH, code) for code in ("cp1252", "utf-16-le", "utf-16-be")]
    + [(text, "cp1252") for text in ("it’s", "élève", "café", "Größe", "£5 “x”", "déjà vu")]
    + [(text, "cp932") for text in (JAPANESE, "猫が好き。", "ID番号,名前", "はい", "東京")]
    + [("\ufeff" + JAPANESE, "utf-16-be")],
)
@pytest.mark.parametrize("times", [1, 3000])
def test_encodings(text, encoding, times):
    text = " ".join([text] * times)
    assert decode(text.encode(encoding)) == text.replace("\ufeff", "")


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


def test_a_stray_byte_in_utf8_is_named_not_misread():
    with pytest.raises(textcomp.TextcompError, match=r"f:3: .*--encoding"):
        decode(FRENCH.encode() * 2 + b"caf\xe9\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Привет, как дела", "cp1251"), (JAPANESE, "euc_jp"), ("今天天气很好，我们去公园", "gbk")],
)
def test_other_encodings_need_the_option(text, encoding):
    with pytest.raises(textcomp.TextcompError, match="--encoding"):
        decode(text.encode(encoding))
    assert decode(text.encode(encoding), encoding) == text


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
