"""Japanese pronunciations: UniDic's readings, in IPA. Long sounds are written twice."""

import re

import textcomp
from textcomp.phonetics import Form
from textcomp.text.mecab import analyse
from textcomp.vocabularies import Pronouncer

SCRIPT = r"(?=\d*[々-〇ぁ-ヺ㐀-鿿])[\d々-〇ぁ-ヴー㐀-鿿]+"
_KATAKANA = re.compile(r"[ァ-ヴー]+")
_FROM_HIRAGANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゔ") + 1)}
_VOWELS = "aiɯeo"
_ROWS = {  # a row of the syllabary, and the consonant of each kana
    "アイウエオ": "- - - - -",
    "カキクケコ": "k kʲ k k k",
    "ガギグゲゴ": "ɡ ɡʲ ɡ ɡ ɡ",
    "サシスセソ": "s ɕ s s s",
    "ザジズゼゾ": "z dʑ z z z",
    "タチツテト": "t tɕ ts t t",
    "ダヂヅデド": "d dʑ z d d",
    "ナニヌネノ": "n ɲ n n n",
    "ハヒフヘホ": "h ç ɸ h h",
    "バビブベボ": "b bʲ b b b",
    "パピプペポ": "p pʲ p p p",
    "マミムメモ": "m mʲ m m m",
    "ヤ-ユ-ヨ": "j - j - j",
    "ラリルレロ": "ɾ ɾʲ ɾ ɾ ɾ",
    "ワヰヴヱヲ": "w - b - -",
}
_SYLLABLES = {
    kana: (consonant, vowel)
    for row, consonants in _ROWS.items()
    for kana, consonant, vowel in zip(row, consonants.split(), _VOWELS, strict=True)
}
_SMALL = dict(zip("ァィゥェォャュョヮ", "aiɯeoaɯoa", strict=True))


@textcomp.hookimpl
def register_pronouncers(register: textcomp.Register) -> None:
    register(
        Pronouncer(
            "japanese",
            "Japanese, from UniDic's readings (the extra `ja`)",
            languages=["ja"],
            pronounce=lambda text, language: [pronounce(text)],
            script=SCRIPT,
            source="japanese",
        )
    )


def pronounce(text: str) -> Form:
    """The phones of a run of kana, kanji and digits."""
    if _KATAKANA.fullmatch(text):
        return _phones(text)
    reading = ""
    for line in analyse(re.sub(r"\d+", lambda digits: _in_kanji(digits[0]), text), "%f[9]"):
        surface, _, sounds = line.partition("\t")
        kana = sounds if _KATAKANA.fullmatch(sounds) else surface.translate(_FROM_HIRAGANA)
        if not _KATAKANA.fullmatch(kana):
            raise textcomp.TextcompError(
                f"the reading of '{surface}' is not known. Write it in kana, or use --lexicon."
            )
        reading += kana
    return _phones(reading)


def _phones(katakana: str) -> Form:
    phones: list[str] = []
    for doubled, kana, small in re.findall(
        r"(ッ(?=[^ッンー]))?(.)([ァィゥェォャュョヮ]?)", katakana
    ):
        if kana in "ンッー":
            phones += {"ン": ["ɴ"], "ッ": ["ʔ"], "ー": phones[-1:]}[kana]
            continue
        consonant, vowel = _SYLLABLES.get(kana) or ("-", _SMALL[kana])
        if small and consonant == "-" and kana in "イウ" and _SMALL[small] != vowel:
            consonant = "j" if kana == "イ" else "w"
        vowels = [vowel, vowel] if _SMALL.get(small) == vowel else [_SMALL.get(small, vowel)]
        phones += [consonant] * (consonant != "-") * (1 + bool(doubled)) + vowels
    return tuple(phones)


def _in_kanji(digits: str) -> str:
    """The analyser reads digits one by one, but numerals in kanji as numbers."""
    if int(digits[0]) == 0 or len(digits) > 8:
        return "".join("ゼロ" if int(d) == 0 else "〇一二三四五六七八九"[int(d)] for d in digits)
    high, low = divmod(int(digits), 10_000)
    parts = [
        "〇一二三四五六七八九"[int(digit)] * (digit != "1" or not unit) + unit
        for digit, unit in zip(f"{low:04}", ("千", "百", "十", ""), strict=True)
        if digit != "0"
    ]
    return (_in_kanji(str(high)) + "万" if high else "") + "".join(parts)
