import textwrap

import pytest
import regex
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import textcomp
from textcomp import Texts
from textcomp.text import batches
from textcomp.text.language import judge_language
from textcomp.text.scan import split_words
from textcomp.text.sentences import split_sentences


def sentences(text, layout=None):
    return list(split_sentences([text], [layout], "en").texts)


def words(text, **options):
    with textcomp.Session(**options).open({"t": text}) as corpus:
        return [word for sentence in corpus.words().words for word in sentence]


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. Smith paid 3.5 dollars.", "Dr. Who did not."],
        ["the cat sat.", "the dog ran!", "did it?"],
        ["J. K. Rowling saw the U.S. Army, e.g. at No. 5.", "She said no.", "So did I.", "Fine."],
        ["He left at 5 p.m. on Monday.", "We met at 6 p.m.", "Then it rained."],
        ['He said "Stop."', "(It was late.)", "Wait... what?!", "See example.com/a?b=c now."],
        ["It was the 1st.", "It was Tom's.", "Apples, pears, etc., are fruit."],
        ["猫が好き。", "３．５円です！", "「はい。」"],
        ["यह घर है।", "هل أنت هنا؟", "Да."],
    ],
)
def test_sentence_ends(expected, either_mode):
    assert sentences(" ".join(expected)) == expected


PROSE = (
    "It was a long night, and the rain did not stop. Nobody in the house could sleep at all. " * 9
)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (textwrap.fill(PROSE, 60), 18),
        (textwrap.fill(PROSE, 25), 18),
        ("Title\n\n\n\n" + textwrap.fill(PROSE * 2, 70).replace("\n", "\n\n"), 37),
        ("please tell me how long it would take to drive to the airport\n\n" * 20, 20),
        (textwrap.fill(PROSE.replace(". N", ", and n").replace(". ", "; ", 8), 70), 1),
        ("the quick brown\nfox jumps.", 1),
        ("A title\n\nFirst one here.\nThe second runs\nover two lines.", 3),
        ("book a flight at 5 p.m. today\nwhat time is it\nwake me at 7 a.m.\nstop", 4),
        ("what is it?\nplay music\nstop it.\ngo on\nhi", 5),
        ("turn it up\n" * 30 + "ok. go\n", 31),
        ("one\n \t\ntwo. three\n\n\n", 3),
    ],
)
def test_layout_is_judged(text, count, either_mode):
    assert len(sentences(text)) == count


def test_layout_can_be_overruled():
    assert sentences("a. b\nc", "lines") == ["a. b", "c"]
    assert sentences("a\nb\nc", "prose") == ["a b c"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t say 'dogs' well-known a_b 3.5", "don't say dogs well known a b 3 5"),
        ("Café cafe\u0301 ﬁn ＡＢＣ soft\u00adware", "café café fin abc software"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("مَرْحَبًا بالعالم", "مَرْحَبًا بالعالم"),
        ("한국어 문장입니다", "한국어 문장입니다"),
        ("我爱北京abc", "我 爱 北 京 abc"),
        ("น้ำที่", "น้ ํา ที่"),
        ("ΟΔΟΣ 😀 x", "οδος x"),
        ("猫が好き。", "猫 が 好き"),
    ],
)
def test_words_of_every_script(text, expected):
    assert words(text) == expected.split()


def test_case_and_punctuation_can_be_kept():
    assert words("Hi, you.", keep_case=True, keep_punctuation=True) == ["Hi", ",", "you", "."]


@given(st.text("abzAZ09 .'’-é\u0301ßжह्ि\n😀", max_size=60))
@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_tokens_agree_with_a_regular_expression(either_mode, text):
    pattern = r"[\p{L}\p{M}\p{N}]+(?:['’][\p{L}\p{M}\p{N}]+)*|\S"
    assert next(iter(split_words(Texts.of([text])))) == regex.findall(pattern, text)


@given(st.text(st.characters(exclude_categories=["C"], include_characters="\n.?"), max_size=80))
def test_splitting_loses_only_white_space(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_a_large_vocabulary_outgrows_the_first_table():
    distinct = [f"longword{n}" for n in range(70_000)]
    assert next(iter(split_words(Texts.of([" ".join(distinct * 2)])))) == distinct * 2


@pytest.mark.parametrize("text", [textwrap.fill(PROSE * 9 + "Mr. X came. " * 90), "go on\n" * 900])
def test_pieces_give_the_same_sentences_as_the_whole(text, monkeypatch):
    monkeypatch.setattr(batches, "PIECE", 700)
    monkeypatch.setattr(batches, "TAIL", 301)
    pieces = list(batches.whole_sentences(iter([text[:1234], text[1234:]]), None, "t"))
    assert len(pieces) > 3
    assert [each for piece, layout in pieces for each in sentences(piece, layout)] == sentences(
        text
    )


def test_an_endless_sentence_is_refused(monkeypatch):
    monkeypatch.setattr(batches, "PIECE", 100)
    monkeypatch.setattr(batches, "LONGEST_SENTENCE", 1000)
    with pytest.raises(textcomp.TextcompError, match="which is the limit"):
        list(batches.whole_sentences("word " * 1000, None, "t"))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("play jazz", "en"),
        ("a flight from los angeles to las vegas", "en"),
        ("flights los angeles las vegas", "en"),
        ("Das ist nicht mein Haus", "de"),
        ("iPhoneが好き", "ja"),
        ("我爱北京", "zh"),
        ("Это мой дом", "und"),
        ("The word ねこ means cat, and that is all there is to say about it", "en"),
    ],
)
def test_language(text, language):
    assert judge_language(text) == language
