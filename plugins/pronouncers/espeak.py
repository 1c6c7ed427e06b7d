"""Over a hundred languages in IPA, from the eSpeak NG library (GPL), which is an extra."""

import ctypes
import re
import threading
from collections.abc import Iterator
from functools import cache, lru_cache

import textcomp
from textcomp.errors import require
from textcomp.phonetics import Form
from textcomp.phonetics.phones import describe
from textcomp.vocabularies import Pronouncer

# From speak_lib.h
_SYNCHRONOUS, _DO_NOT_EXIT, _UTF8, _IPA = 2, 0x8000, 1, 2
_SEPARATOR = "_"
_VOICES = {"zh": "cmn", "no": "nb", "es-es": "es", "es-gq": "es"}  # where eSpeak has another name
# French words that always link to a vowel, or whose last consonant falls silent before another.
_LINKING = re.compile(
    "[cdlmst]es|[mst]on|[nv]o(u?s)|leurs|aux|un|aucun|quel(le)?s|quelques|plusieurs|tou[st]|toutes|"
    "deux|trois|six|huit|neuf|dix|vingts?|cents?|premier|dernier|on|ils|elles|en|dans|chez|sans|"
    "sous|très|plus|bien|est|quand|petite?s?|grande?s?|gros|bons?|autres"
)
_TONES = dict(zip("12ɜ34567", "˩˨˧˧˦˥˪˫", strict=True))  # its IPA writes tone 3 as a vowel
_lock = threading.Lock()  # the library has one current voice


@textcomp.hookimpl
def register_pronouncers(register: textcomp.Register) -> None:
    summary = "Any other language, by eSpeak NG (the extra `espeak`)"
    register(Pronouncer("espeak", summary, pronounce=pronounce, liaison=liaison, source="espeak"))


def pronounce(word: str, language: str) -> list[Form]:
    return _forms(_ipa(word, language))


def liaison(word: str, following: str, language: str) -> list[Form]:
    """In French, `deux` ends in z before `heures`, and `dix` has no s before `minutes`."""
    if language.partition("-")[0] != "fr" or not _LINKING.fullmatch(
        re.split("[-']", word.lower())[-1]
    ):
        return []
    size, together = (
        len(_ipa(word, language).split()),
        _ipa(f"{word} {following}", language).split(),
    )
    return _forms(" ".join(together[:size])) if together[size:] else []


def _ipa(word: str, language: str) -> str:
    library, clauses = _library(), []
    text = ctypes.pointer(ctypes.c_char_p(word.encode(errors="replace")))
    with _lock:
        _choose_voice(language)
        while text.contents.value:
            clauses.append(library.espeak_TextToPhonemes(text, _UTF8, _IPA | ord(_SEPARATOR) << 8))
    return re.sub(r"\([\w-]+\)", "", b" ".join(clauses).decode())  # a switch of language


def _forms(ipa: str) -> list[Form]:
    form = tuple(phone for symbol in re.split(r"[_\s]+", ipa) for phone in _phones(symbol))
    return [form] if form else []


def _phones(symbol: str) -> Iterator[str]:
    """A symbol without eSpeak's own marks, in parts if it is no single phone."""
    symbol = re.sub(r"(?<=[^ˈˌ])[1-7ɜ]$", lambda tone: _TONES[tone[0]], symbol)
    symbol = re.sub(r'[-\d.#^"`?:]', "", symbol)
    if symbol and describe(symbol):
        yield symbol
    else:
        yield from filter(describe, re.findall(r"[ˈˌ]?[^ˈˌ][ʰ-˿\u0300-\u036f]*", symbol))


@cache
def _library() -> ctypes.CDLL:
    loader = require("espeakng_loader", extra="espeak", purpose="pronouncing this language")
    library = ctypes.CDLL(loader.get_library_path())
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    if (
        library.espeak_Initialize(_SYNCHRONOUS, 0, loader.get_data_path().encode(), _DO_NOT_EXIT)
        < 0
    ):
        raise textcomp.TextcompError("eSpeak NG did not start. Install espeakng-loader again.")
    return library


@lru_cache(maxsize=1)
def _choose_voice(language: str) -> None:
    main = language.partition("-")[0]
    regional = "es-419" if main == "es" and language != main else language  # Latin America
    for name in (_VOICES.get(language, regional), _VOICES.get(main, main)):
        if re.fullmatch(r"[a-z\d-]+", name) and not _library().espeak_SetVoiceByName(name.encode()):
            return
    raise textcomp.TextcompError(
        f"eSpeak NG has no language '{language}'. Give a code such as de, es or pt-br."
    )
