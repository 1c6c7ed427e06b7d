"""Regions, tones, liaison and figures in languages other than English."""

from itertools import product

import pytest

import textcomp
from textcomp.text.verbalisation.figures import read_figures
from textcomp.text.verbalisation.numbers import every_form
from textcomp.vocabularies.phonemizer import Phonemizer


def phones(text, language):
    return [" ".join(form) for form in Phonemizer(language=language).word(text).forms]


def readings(text, language):
    ways = product(*(reading.ways for reading in read_figures(text, language)))
    return [" ".join(" ".join(way).split()) for way in ways]


@pytest.mark.parametrize(
    ("language", "written", "said"),
    [
        ("fr", "3e", "troisième"),
        ("fr", "1re", "première"),
        ("fr", "2 000", "deux mille"),
        ("fr", "6h30", "six heures trente"),
        ("fr", "3,50 €", "trois euros cinquante"),
        ("fr", "-5 °C", "moins cinq degrés"),
        ("fr", "1 minute", "une minute"),
        ("fr", "2nde", "seconde"),
        ("fr", "2 000 000 €", "deux millions d'euros"),
        ("es", "$3 millones", "tres millones de dólares"),
        ("es", "1.°", "primero"),
        ("es", "21°", "veintiún grados"),
        ("it", "1° piano", "primo piano"),
        ("de", "1/2", "ein halb"),
        ("de", "24/7", "vierundzwanzig sieben"),
        ("fr-be", "70", "septante"),
        ("de", "6:00 Uhr", "sechs Uhr"),
        ("de", "6.30 Uhr", "sechs Uhr dreißig"),
        ("de", "1 Uhr", "ein Uhr"),
        ("de", "1 Minute", "eine Minute"),
        ("de", "1", "eins"),
        ("de", "1.000 kg", "eintausend Kilogramm"),
        ("es", "50%", "cincuenta por ciento"),
        ("es-mx", "1,000", "mil"),
        ("nl", "3e", "derde"),
        ("pl", "2,5", "dwa przecinek pięć"),
        ("ru", "2,5", "две целых пять десятых"),
        ("ru", "5%", "пять процентов"),
        ("tr", "%50", "yüzde elli"),
        ("zh", "50%", "百分之 五十"),
        ("zh", "2024年", "二 零 二 四 年"),
    ],
)
def test_the_usual_reading(language, written, said):
    assert readings(written, language)[0] == said


@pytest.mark.parametrize("language", ["de", "fr", "ja", "lt", "ru", "sl", "zh"])
def test_no_two_numbers_have_the_same_words(language):
    meanings = {}
    for value in [*range(111), 1000, 2000, 2001, 2010, 3000, 20_000, 100_000]:
        for kind in ("cardinal", "year") if 2000 <= value < 2100 else ("cardinal",):
            for said in every_form(value, language, kind):
                assert meanings.setdefault(said, value) == value


@pytest.mark.parametrize(
    ("language", "are_alike"), [("es-MX", True), ("es_AR", True), ("es", False), ("es-ES", False)]
)
def test_seseo(language, are_alike):
    assert (phones("casa", language) == phones("caza", language)) == are_alike


def test_hong_kong_speaks_cantonese():
    assert (
        phones("七", "zh-HK") == phones("7", "zh-HK") == phones("七", "yue") != phones("七", "zh")
    )


def test_mandarin_has_four_tones_and_reads_words_whole():
    assert "homophones" not in textcomp.vocab(["七", "其", "起", "气"], language="zh").tables
    assert phones("七", "zh-CN") == phones("期", "zh") == phones("7", "zh") == ["tɕʰ i˥"]
    assert phones("银行", "zh") == phones("银航", "zh")
    assert phones("打开TV", "zh") == ["t a˨˩˦ kʰ aɪ˥ T IY V IY"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("deux heures", "d ø z œ ʁ"),
        ("2 heures", "d ø z œ ʁ"),
        ("Les amis", "l e z a m i"),
        ("dix minutes", "d i m i n y t"),
        ("les haricots", "l e a ʁ i k o"),
        ("deux", "d ø"),
        ("vingt-deux heures", "v ɛ̃ t d ø z œ ʁ"),
        ("c'est ici", "s ɛ t i s i"),
    ],
)
def test_french_liaison(text, expected):
    assert phones(text, "fr") == [expected]
