"""Judges the language of texts, by py3langid.

Its model takes most of a second to load, so plain English and the scripts that need a tokenizer of
their own are recognised without it.
"""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

SAMPLE = 1500  # characters of a text
LONG = 200  # characters from which a row is judged without its file
PROBES = 60  # rows from which a file is judged
GOLDEN_RATIO = (1 + 5**0.5) / 2
UNKNOWN = "und"

ENGLISH_SHARE = 0.3  # of a text's words in the two lists below, from which it is English
FOREIGN_SHARE = 0.15  # the same, below which a row of an English file may be foreign
FOREIGN_ROWS = 0.05  # of rows in other languages, from which a file is mixed
COMMON_WORDS, SHARED_WORDS = 20, 3  # a long row with so many of a file's commonest is like it
SURELY_ENGLISH = 6  # different words of the first list below, near the start of a row
TELLING_WORDS, TELLING_LETTERS = 4, 4
FEW_WORDS, DICTIONARIES_TRIED = 8, 2  # for a text that leaves the model in doubt
# ASCII text is English unless two other languages together are clear, or one is likely.
CLEAR, LIKELY, ODDS_AGAINST_ENGLISH = 0.7, 0.3, 20
SURE = 0.9  # the probability at which a short row overrules its file

# Common English words that other languages lack, and those that they share.
ENGLISH = frozenset(
    re.findall(
        r"\w+",
        "the and you that it with this are what not she they from which would there their were "
        "his how your please about could should when where who why does did our out them these "
        "those its into than then some any many much very more now one two three been has had him "
        "can get got know need want like make take tell show give going good time today tomorrow "
        "turn play open close call book find next off up down light lights music flight flights "
        "hello thanks thank yes right left back new here world little because",
    )
)
SHARED = frozenset(
    re.findall(
        r"\w+",
        "a i s t to of in is on at an as be by do go he if me my no or so us we am all but for "
        "was have her will set stop",
    )
)
# Of two similar languages, a few words are likelier to be in the one that is written more.
WIDELY_WRITTEN = frozenset(
    re.findall(
        r"\w+",
        "ar bg bn ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv nl no pl pt ro "
        "ru sk sl sr sv th tr uk ur vi zh",
    )
)
RARE_PRIOR = 0.25
VARIETIES = {"pcm": "en", "wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "zxx": UNKNOWN}

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_OTHER_SCRIPT = re.compile("[\u0370-\u1cff\u3040-\ud7ff\uff66-\uff9d]")
_HIRAGANA = re.compile("[\u3040-\u309f]+")
_KANA = re.compile("[\u3040-\u30ff\uff66-\uff9d]+")
_HAN = re.compile("[\u3400-\u9fff]+")
_CHINESE_GRAMMAR = re.compile("[她們這很嗎]|[我他][是的叫在喜]")
_SCRIPTS = {"ko": re.compile("[\uac00-\ud7a3\u1100-\u11ff]+"), "th": re.compile("[\u0e00-\u0e7f]+")}


def language_code(language: str) -> str:
    """`en-US` and `EN` are `en`."""
    return language.lower().replace("_", "-").partition("-")[0]


def sample_of(text: str) -> str:
    """Parts from across a long text, since its start may be a header in another language."""
    if len(text) <= SAMPLE:
        return text
    return " ".join(text[at : at + SAMPLE // 3] for at in range(0, len(text) - 2, len(text) // 3))


def judge_language(text: str) -> str:
    """A language code. Text that says too little is `en` if it is ASCII."""
    sample = sample_of(text)
    if language := _at_a_glance(sample):
        return language
    probabilities, words = _probabilities(sample), _WORD.findall(sample)
    (best, first), (_, second) = probabilities.most_common(2)
    if not all(map(str.isascii, words)):
        return best
    is_likely = len(words) >= TELLING_WORDS and best in WIDELY_WRITTEN and first >= LIKELY
    is_clear = best != UNKNOWN and (is_likely or first + second >= CLEAR)
    if is_clear and first > ODDS_AGAINST_ENGLISH * probabilities["en"]:
        return best
    return _by_dictionary(words, probabilities) or "en"


def _by_dictionary(words: list[str], probabilities: Any) -> str | None:
    """The likely language that has all of a few words, if English lacks one that is no name."""
    likely = [
        language
        for language, probability in probabilities.most_common(DICTIONARIES_TRIED)
        if language in WIDELY_WRITTEN and probability > probabilities["en"]
    ]
    if not likely or not 1 < len(words) <= FEW_WORDS:
        return None
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    is_known = functools.partial(simplemma.is_known, low_memory=True)
    common = [words[0], *filter(str.islower, words)]
    if all(len(word) < TELLING_LETTERS or is_known(word, "en") for word in common):
        return None
    tried = filter(SUPPORTED_LANGUAGES.__contains__, likely)
    return next((code for code in tried if all(is_known(word, code) for word in words)), None)


def judge_pooled(texts: Sequence[str]) -> str:
    """The language of some short texts, taken together."""
    return judge_language(" ".join(map(sample_of, _spread(texts))))


class FileLanguages:
    """Judges the texts of one file. A short one has the file's language, unless that has many."""

    def __init__(self) -> None:
        self._probes: list[str] = []

    def of(self, texts: Sequence[str]) -> list[str]:
        self._probes = probes = [*self._probes, *map(sample_of, _spread(texts))][-2 * PROBES :]
        usual = judge_pooled(probes)
        if len(probes) == 1:
            return [usual]
        if others := _other_languages(probes, usual):
            return [_among(text, [usual, *others]) for text in texts]
        pool = " ".join(probe[:LONG] for probe in probes)
        common = [word for word, _ in Counter(pool.split()).most_common(COMMON_WORDS)]
        languages = [usual] * len(texts)
        is_long = np.fromiter(map(len, texts), int, len(texts)) >= LONG
        for row in _without(common, texts, np.flatnonzero(is_long).tolist()):
            if not (usual == "en" and _is_surely_english(texts[row])):
                languages[row] = _unless_plausible(sample_of(texts[row]), usual)
        is_ascii = np.fromiter(map(str.isascii, texts), bool, len(texts))
        for row in np.flatnonzero(~is_ascii & ~is_long).tolist() if _is_latin(pool) else ():
            if _OTHER_SCRIPT.search(texts[row]) and not _is_latin(texts[row]):
                languages[row] = judge_language(texts[row])
        return languages


def _without(common: list[str], texts: Sequence[str], rows: list[int]) -> list[int]:
    """The rows that start with too few of the common words. The commonest are tried first."""
    if len(common) >= SHARED_WORDS:
        a, b, c = (f" {word} " for word in common[:SHARED_WORDS])
        starts = (texts[row][: 3 * LONG] for row in rows)
        rows = [n for n, s in zip(rows, starts, strict=True) if not (a in s and b in s and c in s)]
    known = frozenset(common)
    return [n for n in rows if len(known.intersection(texts[n][:LONG].split())) < SHARED_WORDS]


def _is_surely_english(text: str) -> bool:
    return len(ENGLISH.intersection(text[: 3 * LONG].split())) >= SURELY_ENGLISH


def _spread(texts: Sequence[str]) -> Sequence[str]:
    """Some of the texts, at uneven steps, since languages may take turns."""
    if len(texts) <= PROBES:
        return texts
    return [texts[int(len(texts) * (n * GOLDEN_RATIO % 1))] for n in range(PROBES)]


def _other_languages(probes: list[str], usual: str) -> list[str]:
    """Those that enough rows surely have. English rows that look it are not asked about."""
    asked = list(filter(_may_be_foreign, probes)) if usual == "en" else probes
    fewest = FOREIGN_ROWS * len(probes)
    judged = map(sure_language, asked) if len(asked) >= fewest else ()
    found = [language for language in judged if language and language != usual]
    return sorted(set(found)) if len(found) >= fewest else []


def _may_be_foreign(text: str) -> bool:
    if _is_surely_english(text):
        return False
    words = _WORD.findall(text.lower())
    is_telling = len(words) >= TELLING_WORDS or not all(map(str.isascii, words))
    return is_telling and sum(map(_is_english, words)) < FOREIGN_SHARE * len(words)


def sure_language(text: str) -> str | None:
    """A short text's language, if there is little doubt."""
    if language := _at_a_glance(text, or_else=None):
        return None if language == "zh" and len(text) < LONG // 10 else language  # or all kanji
    [(best, probability)] = _probabilities(text).most_common(1)
    return best if probability >= SURE and best != UNKNOWN else None


def _unless_plausible(sample: str, usual: str) -> str:
    """The text's own language, unless it may well be in the usual one."""
    is_usual = not _at_a_glance(sample) and _probabilities(sample)[usual] > 1 - SURE
    return usual if is_usual else judge_language(sample)


def _among(text: str, languages: list[str]) -> str:
    """The text's own language where that is sure, or else the likeliest of some."""
    sample = sample_of(text)
    return sure_language(sample) or max(languages, key=_probabilities(sample).__getitem__)


def _at_a_glance(sample: str, or_else: str | None = "en") -> str | None:
    """`or_else` is for ASCII text without words, such as numbers or single letters."""
    if not sample.isascii() and (language := _by_script(sample)):
        return language
    words = _WORD.findall(sample.lower() if sample.isupper() else sample[:1].lower() + sample[1:])
    accented = 0 if sample.isascii() else len(words) - sum(map(str.isascii, words))
    own = sum(map(ENGLISH.__contains__, words))
    if own > accented and own + sum(map(SHARED.__contains__, words)) >= ENGLISH_SHARE * len(words):
        return "en"
    return None if accented or any(len(word) > 1 for word in words) else or_else


def _is_english(word: str) -> bool:
    return word in ENGLISH or word in SHARED


def _letters(script: re.Pattern[str], text: str) -> int:
    return sum(map(len, script.findall(text)))


def _is_latin(text: str) -> bool:
    return 2 * _letters(_LATIN, text) >= _letters(_WORD, text)


def _by_script(sample: str) -> str | None:
    """A character of these scripts says as much as several Latin letters."""
    if not _OTHER_SCRIPT.search(sample):
        return None
    least = _letters(_LATIN, sample) / 4
    kana, han = _letters(_KANA, sample), _letters(_HAN, sample)
    for language, script in _SCRIPTS.items():
        if _letters(script, sample) > max(least, kana + han):
            return language
    if kana + han <= max(least, (_letters(_WORD, sample) - kana - han) / 4):
        return None
    if not kana or not han:
        return "ja" if kana else "zh"
    # Japanese grammar is written in hiragana throughout; a quoted name is one run of kana.
    if len(_HIRAGANA.findall(sample)) > 2 and 3 * kana > han:
        return "ja"
    if _CHINESE_GRAMMAR.search(sample) or b"?" in "".join(_HAN.findall(sample)).encode(
        "cp932", "replace"
    ):
        return "zh"  # with characters that Japanese does not use
    return max(("ja", "zh"), key=_probabilities(sample).__getitem__)


@functools.lru_cache(4)
def _probabilities(sample: str) -> Any:
    """A `Counter` of each language's probability. Repeating a word makes nothing surer."""
    weights: Any = Counter()
    words = dict.fromkeys(sample.split())
    for label, probability in _identifier().rank(" ".join(words)):
        language = VARIETIES.get(label, label)
        is_usual = language in WIDELY_WRITTEN or language == UNKNOWN
        weights[language] += probability * (1 if is_usual else RARE_PRIOR)
    total = weights.total()
    return Counter({language: weight / total for language, weight in weights.items()})


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
