"""Japanese tags and lemmas from UniDic's, by the conventions of Universal Dependencies."""

from typing import NamedTuple

import numpy as np

import textcomp
from textcomp.ragged import offsets_of
from textcomp.text.mecab import BLANK, analyse

FIELDS = r"%F-[0,1,2]\t%f[10]"  # the class, and the base form as it is spelt

# The longest start of a UniDic class decides.
UNIVERSAL = {
    "名詞": "NOUN",
    "名詞-固有名詞": "PROPN",
    "名詞-数詞": "NUM",
    "名詞-助動詞語幹": "AUX",
    "代名詞": "PRON",
    "動詞": "VERB",
    "形容詞": "ADJ",
    "形状詞": "ADJ",
    "形状詞-助動詞語幹": "AUX",
    "連体詞": "ADJ",
    "副詞": "ADV",
    "接続詞": "CCONJ",
    "感動詞": "INTJ",
    "助動詞": "AUX",
    "助詞": "ADP",
    "助詞-接続助詞": "SCONJ",
    "助詞-準体助詞": "SCONJ",
    "助詞-終助詞": "PART",
    "接頭辞": "NOUN",
    "接尾辞": "PART",
    "接尾辞-名詞的": "NOUN",
    "接尾辞-形容詞的": "AUX",
    "記号": "NOUN",
    "補助記号": "PUNCT",
    "補助記号-ＡＡ": "SYM",
}
DETERMINERS = {"この", "その", "あの", "どの", "此の", "其の"}
TAGS = sorted({*UNIVERSAL.values(), "DET", "X"})
KEPT_BEFORE_NOUNS = [TAGS.index("PROPN"), TAGS.index("PRON")]  # 東京都, 私たち


class Unit(NamedTuple):
    surface: str
    kind: str = ""
    base: str = ""

    @property
    def tag(self) -> str:
        if not self.kind:
            return guessed_tag(self.surface)
        if self.kind == "連体詞" and self.surface in DETERMINERS:
            return "DET"
        levels = self.kind.split("-")
        return UNIVERSAL.get("-".join(levels[:2])) or UNIVERSAL.get(levels[0], "X")

    @property
    def inflects(self) -> bool:
        return self.kind.startswith(("動詞", "形容詞", "助動詞", "接尾辞-形容詞的"))


def guessed_tag(surface: str) -> str:
    if surface.isnumeric():
        return "NUM"
    if not any(map(str.isalnum, surface)):
        return "PUNCT"
    return "PROPN" if surface[0].isupper() else "NOUN"


def tags_in_context(units: list[Unit], codes: np.ndarray) -> np.ndarray:
    """Each unit's tag. UniDic says what a word can be, and its neighbours say what it is."""

    def kind(*parts: str) -> np.ndarray:
        return np.array([any(part in unit.kind for part in parts) for unit in units])[codes]

    def base(*forms: str) -> np.ndarray:
        return np.array([unit.base in forms for unit in units])[codes]

    tags = np.array([TAGS.index(unit.tag) for unit in units], np.int32)[codes]
    verbal_noun = kind("普通名詞-サ変") & np.roll(base("する", "できる", "出来る", "いたす"), -1)
    attributive = np.array([unit.surface in ("な", "に") for unit in units])[codes] & base("だ")
    conjunctive = base("て", "で") & kind("接続助詞")
    tags[kind("形状詞可能") & np.roll(attributive, -1)] = TAGS.index("ADJ")
    tags[verbal_noun] = TAGS.index("VERB")
    tags[kind("非自立可能") & np.roll(verbal_noun | conjunctive | base("だ"), 1)] = TAGS.index(
        "AUX"
    )
    return tags


def tag(words: textcomp.Words, _: textcomp.Texts) -> textcomp.Tags:
    """Tag tokens of any segmentation: MeCab may split a token, but never joins two."""
    # A blank token needs a unit too, and an empty unit keeps sentences apart.
    forms = [BLANK.sub("", form) or "_" for form in words.tokens.values]
    tokens = textcomp.Coded(forms, words.tokens.codes)
    if not len(tokens):
        return textcomp.Tags(tokens, tokens)
    sentences = textcomp.Words(tokens, words.offsets)
    lines = textcomp.Coded.of(
        line for sentence in sentences for line in [*analyse(" ".join(sentence), FIELDS), ""]
    )
    units = [Unit(*line.split("\t")) for line in lines.values]
    tags = tags_in_context(units, lines.codes)

    unit_ends = np.cumsum(np.array([len(unit.surface) for unit in units])[lines.codes])
    edges = offsets_of(np.array([len(form) for form in forms])[tokens.codes])
    first = np.searchsorted(unit_ends, edges[:-1], "right")
    last = np.searchsorted(unit_ends, edges[1:])
    prefix = np.array([unit.kind == "接頭辞" for unit in units])[lines.codes[first]]
    head = np.minimum(first + prefix, last)
    ending = lines.codes[last]
    adjectival = np.array([unit.kind == "接尾辞-形状詞的" for unit in units])[ending]
    nominal = np.array([unit.tag == "NOUN" for unit in units])[ending] & (last > first)
    pos = np.select(
        [adjectival & (last > first), nominal & ~np.isin(tags[head], KEPT_BEFORE_NOUNS)],
        [TAGS.index("ADJ"), TAGS.index("NOUN")],
        tags[head],
    )

    inflected = np.array([unit.inflects for unit in units])[lines.codes[head]] & ~nominal
    lemmas = textcomp.Coded.of([*words.tokens.values, *(unit.base for unit in units)])
    rows = np.where(inflected, len(forms) + lines.codes[head], tokens.codes)
    return textcomp.Tags(textcomp.Coded(TAGS, pos.astype(np.int32)), lemmas[rows])


@textcomp.hookimpl
def register_taggers(register: textcomp.Register) -> None:
    summary = "Japanese, by MeCab with UniDic"
    register(textcomp.Tagger("japanese", summary, tag=tag, languages=["ja"]))
