import pytest
import regex
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import textcomp
from textcomp import Texts
from textcomp.runtime import Runtime
from textcomp.text import TextOptions, split_phrases, split_words
from textcomp.text.scan import split_at


def words(text, **options):
    with textcomp.Session(**options).open({"t": text}) as corpus:
        return [word for sentence in corpus.words().words for word in sentence]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t say 'dogs' well-known a_b 3.5", "don't say dogs well known a b 3.5"),
        ("Café cafe\u0301 ﬁn ＡＢＣ soft\u00adware", "café café fin abc software"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("مَرْحَبًا بالعالم", "مَرْحَبًا بالعالم"),
        ("한국어 문장입니다", "한국어 문장입니다"),
        ("我爱北京abc", "我 爱 北 京 abc"),
        ("น้ำที่", "น้ ํา ที่"),
        ("ΟΔΟΣ 😀 x", "οδος x"),
        ("猫が好き。", "猫 が 好き"),
        (
            "Pay 3.5, 1,250.50 or .5 at 7:30; 1/2 of 10\u202f000.",
            "pay 3.5 1,250.50 or .5 at 7:30 1/2 of 10000",
        ),
        ("It was 1990. 5, 6 and 7: 8", "it was 1990 5 6 and 7 8"),
        ("don´t don`t don‘t 'quoted'", "don't don't don't quoted"),
        ('צה״ל צה"ל "שלום"', "צה״ל צה״ל שלום"),
        ("instal·lar", "instal·lar"),
        ("agree\u00ad\nment and agree\u00ad\r\n  ment", "agreement and agreement"),
        ("L'arbre d’arbre un arbre aujourd'hui", "l' arbre d' arbre un arbre aujourd'hui"),
        ("Qu'il vienne jusqu'à quelqu'un", "qu' il vienne jusqu' à quelqu'un"),
        ("L'acqua dell'isola è un'altra cosa", "l' acqua dell' isola è un' altra cosa"),
        ("It is o'clock for d'Artagnan", "it is o'clock for d'artagnan"),
        ("İki ışık yandı. Işık iki gün yandı.", "iki ışık yandı ışık iki gün yandı"),
        ("I was in İzmir with them", "i was in izmir with them"),
        ("<s> the lamp <unk> is on </s>", "the lamp <unk> is on"),
        ("[noise] the {BREATH} lamp<sil> ++UM++ [UNK] [vocalized-noise]", "the lamp <unk>"),
        ("if a < b and c > d [12] of the [long note]", "if a b and c d 12 of the long note"),
    ],
)
def test_words_of_every_script(text, expected):
    assert words(text) == expected.split()


def test_case_and_punctuation_can_be_kept():
    assert words("Hi, you.", keep_case=True, keep_punctuation=True) == ["Hi", ",", "you", "."]


def test_text_that_is_already_normalised():
    text = "<s> an x-ray at 7 a.m. [noise] <unk>\u3000c++ </s>"
    expected = ["an", "x-ray", "at", "7", "a.m.", "[noise]", "<unk>", "c++"]
    assert words(text, tokenizer="whitespace", lines=True) == expected


def test_a_list_is_cut_like_the_text():
    cut = split_phrases(Runtime().registry, ["Well-known", "", "L'eau"], TextOptions(language="fr"))
    assert list(cut) == [["well", "known"], [], ["l'", "eau"]]


def test_a_stop_list_finds_its_words():
    with textcomp.Session().open({"t": "A well-known 3.5 is here"}) as corpus:
        assert corpus.counts("word", stop_words=["well-known", "3.5"]).shape == (1, 3)
    with textcomp.Session(language="fr").open({"t": "L'arbre d'ici qu'il voit"}) as corpus:
        assert corpus.counts("word", stop_words=["l'", "d", "qu’il"]).shape == (1, 3)


@given(st.text("ab é\t\n-", max_size=30))
def test_fields_agree_with_split(text):
    assert list(split_at(Texts.of([text]), " \t\n")) == [text.split()]
    assert list(split_at(Texts.of([text]), "-")) == [list(filter(None, text.split("-")))]


@given(st.text("abzAZ09 .'’-é\u0301ßжह्ि😀", max_size=60))
@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_tokens_agree_with_a_regular_expression(either_mode, text):
    joint = r"['’]|(?<=\d)\.(?=\d)"
    pattern = rf"(?:(?<!\S)\.(?=\d))?[\p{{L}}\p{{M}}\d]+(?:(?:{joint})[\p{{L}}\p{{M}}\d]+)*|\S"
    assert next(iter(split_words(Texts.of([text])))) == regex.findall(pattern, text)


def test_a_large_vocabulary_outgrows_the_first_table():
    distinct = [f"longword{n}" for n in range(70_000)]
    assert next(iter(split_words(Texts.of([" ".join(distinct * 2)])))) == distinct * 2
