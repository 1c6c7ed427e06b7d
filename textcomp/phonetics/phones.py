"""What ARPAbet and IPA symbols mean: how the vocal tract forms each phone."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cache


def names_in(text: str) -> dict[str, str]:
    """A table that is written as `symbol=name`, with spaces between."""
    return dict(pair.split("=") for pair in text.split())


ARPABET = names_in(
    "AA=ɑ AE=æ AH=ʌ AO=ɔ AW=aʊ AY=aɪ B=b CH=tʃ D=d DH=ð EH=ɛ ER=ɝ EY=eɪ F=f G=ɡ HH=h IH=ɪ IY=i "
    "JH=dʒ K=k L=l M=m N=n NG=ŋ OW=oʊ OY=ɔɪ P=p R=ɹ S=s SH=ʃ T=t TH=θ UH=ʊ UW=u V=v W=w Y=j "
    "Z=z ZH=ʒ"
)
_TIMIT = names_in("AX=ə AXR=ɚ DX=ɾ EL=l̩ EM=m̩ EN=n̩ ENG=ŋ̩ HV=ɦ IX=ɨ NX=ɾ̃ Q=ʔ UX=ʉ WH=ʍ")
_TO_ARPABET = {ipa: name for name, ipa in ARPABET.items()} | names_in(
    "ə=AH ɚ=ER aj=AY aw=AW ej=EY ow=OW ɔj=OY əʊ=OW iː=IY uː=UW ɑː=AA ɔː=AO ɜː=ER ɫ=L"
)
_RESPELT = str.maketrans(names_in("g=ɡ :=ː ʧ=tʃ ʤ=dʒ ʦ=ts ʣ=dz ˈ= ˌ= \u0361= \u035c="))
SILENCES = frozenset({"SIL", "SP", "SPN", "NSN", "PAU", "H#", "<SIL>", "<S>", "</S>"})

# The IPA chart, a manner a line. Columns are places: bilabial, labiodental, dental, alveolar,
# postalveolar, retroflex, palatal, velar, uvular, pharyngeal, glottal. Voiceless comes first.
_PLACES = (0, 0.5, 1.5, 2, 2.7, 3, 3.4, 4, 4.5, 5, 5.5)
_CONSONANTS = {
    "stop": "pb -- -- td -- ʈɖ cɟ kɡ qɢ ʡ- ʔ-",
    "fricative": "ɸβ fv θð ɬɮ -- -- çʝ xɣ χʁ ħʕ hɦ",
    "sibilant": "-- -- -- sz ʃʒ ʂʐ ɕʑ -- -- -- --",
    "nasal": "-m -ɱ -- -n -- -ɳ -ɲ -ŋ -ɴ -- --",
    "lateral": "-- -- -- -l -- -ɭ -ʎ -ɫ -ʟ -- --",
    "rhotic": "-ʙ -ⱱ -- -r -ɹ -ɻ -- -- -ʀ -- --",
    "tap": "-- -- -- -ɾ -ɺ -ɽ -- -- -- -- --",
    "glide": "ʍw -ʋ -- -- -ɥ -- -j -ɰ -- -- --",
}
# From close to open; front, central and back; unrounded comes first.
_VOWELS = ("iy ɨʉ ɯu", "ɪʏ ᵻ- -ʊ", "eø ɘɵ ɤo", "-- ə- --", "ɛœ ɜɞ -ɔ", "æ- ɐ- --", "-ɶ a- ɑɒ")
_NEAREST_VOWEL = names_in("j=i w=u ɥ=y ɰ=ɯ ʍ=u ɹ=ɝ ɻ=ɝ l=o ɫ=o")

Tongue = tuple[float, float, float]  # openness, backness and rounding, each from 0 to 1


@dataclass(frozen=True)
class Phone:
    """A phone's articulation. A diphthong's tongue moves from `start` to `end`."""

    manner: str
    voiced: bool = True
    place: float = 0
    start: Tongue | None = None
    end: Tongue | None = None
    long: bool = False
    rhotic: bool = False
    marks: frozenset[str] = frozenset()  # aspiration, palatalisation, tone and the like


def unstressed(symbol: str) -> str:
    """A symbol without its stress mark or Kaldi's word-position suffix, in one spelling."""
    if symbol[-2:] in ("_B", "_I", "_E", "_S"):
        symbol = symbol[:-2]
    if symbol[:-1].upper() in ARPABET and symbol[-1] in "012":
        return symbol[:-1]
    return unicodedata.normalize("NFC", symbol.strip("ˈˌ")) or symbol


def respelt(symbol: str) -> str:
    """One spelling for an IPA symbol that has several, such as g and ɡ."""
    return symbol.translate(_RESPELT)


def is_arpabet(symbol: str) -> bool:
    """Whether a symbol is ARPAbet, in either case."""
    return (name := unstressed(symbol).upper()) in ARPABET or name in _TIMIT


def is_silence(symbol: str) -> bool:
    return symbol.upper() in SILENCES or (len(symbol) > 2 and symbol[0] == symbol[-1] == "+")


def english_name(symbol: str) -> str:
    """The ARPAbet name of an IPA phone of English. Any other symbol only loses its stress."""
    plain = unstressed(symbol)
    return _TO_ARPABET.get(respelt(plain), plain)


@cache
def describe(symbol: str) -> Phone | None:
    """The articulation of an upper-case ARPAbet or an IPA symbol, or None if it is neither."""
    plain = unstressed(symbol)
    ipa = ARPABET.get(plain) or _TIMIT.get(plain) or respelt(plain)
    characters = unicodedata.normalize("NFD", ipa).replace("c\u0327", "ç")
    marks = {c for c in characters if unicodedata.category(c) in ("Mn", "Lm", "Sk")}
    parts = [_chart().get(c) for c in characters if c not in marks]
    known = [part for part in parts if part]
    if not 0 < len(known) == len(parts) <= 3:
        return None
    first, last = known[0], known[-1]
    if first.manner == "vowel" and len(known) > 1:
        first = replace(first, end=last.end or first.end, long=True, rhotic=last.rhotic)
    elif first.manner == "stop" and last.manner in ("sibilant", "fricative"):
        first = replace(last, manner="affricate")
    elif len(known) > 1:
        marks.add(characters[1:])
    return replace(
        first,
        long=first.long or "ː" in marks,
        rhotic=first.rhotic or "˞" in marks,
        marks=frozenset(marks - {"ː", "˞"}),
    )


@cache
def _chart() -> dict[str, Phone]:
    chart = {}
    for row, line in enumerate(_VOWELS):
        for column, pair in enumerate(line.split()):
            for rounded, letter in enumerate(pair):
                tongue = (row / 6, column / 2, rounded)
                chart[letter] = Phone("vowel", start=tongue, end=tongue, long=letter in "iuɑɔæ")
    chart["ʌ"] = Phone("vowel", start=(4 / 6, 0.7, 0), end=(4 / 6, 0.7, 0))  # as English has it
    chart["ɚ"] = replace(chart["ə"], rhotic=True)
    chart["ɝ"] = replace(chart["ə"], rhotic=True, long=True)
    for manner, line in _CONSONANTS.items():
        for place, pair in zip(_PLACES, line.split(), strict=True):
            for voiced, letter in enumerate(pair):
                near = chart[_NEAREST_VOWEL[letter]].start if letter in _NEAREST_VOWEL else None
                chart[letter] = Phone(
                    manner, bool(voiced), place, near, near, rhotic=letter in "ɹɻ"
                )
    del chart["-"]
    return chart
