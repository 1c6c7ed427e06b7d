import gzip
import random
import re
import textwrap

import pytest
import sentencex
from hypothesis import given
from hypothesis import strategies as st

import textcomp
from textcomp.text import batches
from textcomp.text.sentences import split_sentences


def sentences(text, layout=None, language="en"):
    return list(split_sentences([text], [layout], language).texts)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "Mr. Smith paid 3.5 dollars.|Dr. Who did not."),
        ("en", "Hello there!|how are you?|Fine."),
        ("ru", "— Где он? — спросила она.|Никто не знал."),
        ("en", "the cat sat.|the dog ran!|did it?"),
        ("en", "J. K. Rowling saw the U.S. Army, e.g. at No. 5.|She said no.|So did I.|Fine."),
        ("en", "He left at 5 p.m. on Monday.|We met at 6 p.m.|Then it rained."),
        ("en", 'He said "Stop."|(It was late.)|Wait... what?!|See example.com/a?b=c now.'),
        ("en", "It was the 1st.|It was Tom's.|Apples, pears, etc., are fruit."),
        ("en", "Ray et al. (2004) agree.|See Fig. 3 and pp. 4-5.|Ray et al. found more."),
        ("en", '"Why?" he asked.|I live in the U.S.|They do not.|Get a Ph.D. in it.'),
        ("en", "1. Take a pan.|Heat it to 200 °C.|Serve."),
        ("en", "<s> the lamp </s>|<s> is on </s>"),
        ("de", "Wir fahren am 3. Mai los.|Wir brauchen z. B. Brot."),
        ("de", "Es war im 19. Jahrhundert, d. h. früh.|Er wurde 25.|Dann kam 1990.|Peter ging."),
        ("de", "„Komm!“, rief sie.|»Wohin?«|Er zahlte ca. 5 Euro bzw. Dollar."),
        ("fr", "M. Dupont dit : « Je pars. »|Il arrive à 7 h 30.|Pourquoi ?|Voir p. 3."),
        ("es", "El Sr. García llegó.|¿Dónde está la Dra. Ruiz?|¡No sé!"),
        ("cs", "Narodil se 3. května 1990.|Byl to např. Jan.|Je to tzv. Velký vůz."),
        ("fi", "Se oli 3. toukokuuta.|Ostin mm. leipää."),
        ("pl", "Było to w 1990 r.|Mieszka przy ul. Długiej, m.in. z psem."),
        ("ru", "А. С. Пушкин родился в 1799 г.|Он жил в г. Москве, т. е. дома."),
        ("tr", '2. Dünya Savaşı bitti.|Ali "Geldim." dedi.|19. yüzyıl uzundu.'),
        ("el", "Τι κάνεις;|Είμαι καλά."),
        ("ja", "猫が好き。|３．５円です！|「はい。」と言った。|「はい。」"),
        ("zh", "他说：“好。”|我们走吧！"),
        ("hi", "यह घर है।|هل أنت هنا؟|Да."),
    ],
)
def test_sentence_ends(language, expected):
    text = expected.replace("|", "" if language in ("ja", "zh") else " ")
    assert sentences(text, None, language) == expected.split("|")


@pytest.mark.parametrize(
    "name", ["pud/en", "pud/ja", *(f"languages/{x}" for x in ["fr", "pl", "ru", "tr"])]
)
def test_more_true_sentences_than_sentencex(data, name):
    conllu = gzip.decompress((data / f"{name}_pud-ud-test.conllu.gz").read_bytes()).decode()
    gold, language = re.findall("(?m)^# text = (.*)", conllu), name[-2:]
    paragraphs = [" ".join(gold[start : start + 10]) for start in range(0, len(gold), 10)]
    ours = split_sentences(paragraphs, [None] * len(paragraphs), language).texts
    theirs = [each.strip() for text in paragraphs for each in sentencex.segment(language, text)]
    assert len(set(gold) & set(ours)) >= max(len(set(gold) & set(theirs)), 960)
    assert sentences("\n".join(gold), None, language) == gold


PROSE = (
    "It was a long night, and the rain did not stop. Nobody in the house could sleep at all. " * 9
)
FOUR = "Turn on the light\nPlay some music\nSet a timer\nWhat time is it"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (textwrap.fill(PROSE, 60), 18),
        (textwrap.fill(PROSE, 25), 18),
        (textwrap.fill(PROSE, 70).lower(), 18),
        (textwrap.fill(PROSE, 70).upper(), 18),
        (textwrap.fill(PROSE, 70) + "\n" + "word " * 200, 19),
        ("Title\n\n\n\n" + textwrap.fill(PROSE * 2, 70).replace("\n", "\n\n"), 37),
        ("Title\n" + PROSE + "\nAnother title\n" + PROSE, 38),
        ("please tell me how long it would take to drive to the airport\n\n" * 20, 20),
        (textwrap.fill(PROSE.replace(". N", ", and n").replace(". ", "; ", 8), 70), 1),
        ("the quick brown\nfox jumps.", 1),
        ("The cat sat on\nthe mat. The dog\nbarked.", 2),
        ("A title\n\nFirst one here.\nThe second runs\nover two lines.", 3),
        ("book a flight at 5 p.m. today\nwhat time is it\nwake me at 7 a.m.\nstop", 4),
        ("what is it?\nplay music\nstop it.\ngo on\nhi", 5),
        ("turn on the light\nplay some music.\nset the timer now.", 3),
        ("turn it up\n" * 30 + "ok. go\n", 31),
        ("one\n \t\ntwo. three\n\n\n", 3),
        *((case(FOUR) + end, 4) for case in (str, str.lower, str.upper) for end in ("", "?", ".")),
    ],
)
def test_layout_is_judged(text, count, either_mode):
    assert len(sentences(text)) == count


@pytest.mark.parametrize("edit", ["ok. {}", "Ok. {}", "all right. {}", "{}. thanks", "{}.", "{}?"])
@pytest.mark.parametrize("case", [str.lower, str.capitalize])
@pytest.mark.parametrize("spread", [0, 6], ids=["even", "ragged"])
def test_no_number_of_edited_requests_joins_two_lines(edit, case, spread):
    draw = random.Random(0)
    plain = [
        case(f"please set the alarm {n}" + " now" * draw.randint(0, spread)) for n in range(100)
    ]
    order = draw.sample(range(100), 100)
    texts = [
        "\n".join(edit.format(line) if order[n] < edited else line for n, line in enumerate(plain))
        for edited in range(101)
    ]
    found = list(split_sentences(texts, [None] * len(texts), "en").texts)
    assert max(sentence.count("alarm") for sentence in found) == 1
    assert len(found) == 100 * len(texts)


def test_layout_can_be_overruled():
    assert sentences("a. b\nc", "lines") == ["a. b", "c"]
    assert sentences("a\nb\nc", "prose") == ["a b c"]


TEXTS = st.text(
    st.characters(exclude_categories=["C", "Mn"], include_characters="\n.?"), max_size=80
)


@given(
    st.lists(TEXTS | st.text('aB1 .?"\n»。猫', max_size=30), max_size=4),
    st.sampled_from(["en", "de"]),
)
def test_a_text_loses_only_white_space_whatever_its_batch(texts, language):
    alone = [sentences(text, None, language) for text in texts]
    assert ["".join("".join(each).split()) for each in alone] == ["".join(t.split()) for t in texts]
    together = split_sentences(texts, [None] * len(texts), language)
    assert list(together.texts) == [sentence for each in alone for sentence in each]


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(PROSE * 9 + "Mr. X came. " * 90),
        "go on\n" * 900,
        PROSE * 9,
        (PROSE + "\n") * 9,
    ],
    ids=["wrapped", "lines", "one line", "paragraphs"],
)
def test_pieces_give_the_same_sentences_as_the_whole(text, monkeypatch):
    monkeypatch.setattr(batches, "PIECE", 700)
    monkeypatch.setattr(batches, "TAIL", 301)
    pieces = list(batches.whole_sentences(iter([text[:1234], text[1234:]]), None, "t"))
    assert len(pieces) > 3
    found = [each for piece, layout in pieces for each in sentences(piece, layout)]
    assert found == sentences(text)


def test_an_endless_sentence_is_refused(monkeypatch):
    monkeypatch.setattr(batches, "PIECE", 100)
    monkeypatch.setattr(batches, "LONGEST_SENTENCE", 1000)
    with pytest.raises(textcomp.TextcompError, match="which is the limit"):
        list(batches.whole_sentences("word " * 1000, None, "t"))
