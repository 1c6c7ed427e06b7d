"""Over a hundred languages in IPA, from the eSpeak NG library (GPL), which is an extra."""

import ctypes
import re
import threading
from collections.abc import Iterator
from functools import cache, lru_cache

import textcomp
from textcomp.errors import require
from textcomp.phonetics import Form, describe
from textcomp.vocabularies import Pronouncer

# From speak_lib.h
_SYNCHRONOUS, _DO_NOT_EXIT, _UTF8, _IPA = 2, 0x8000, 1, 2
_SEPARATOR = "_"
_VOICES = {"zh": "cmn", "no": "nb"}  # where eSpeak's name is not the usual code
_TONES = dict(zip("12ɜ34567", "˩˨˧˧˦˥˪˫", strict=True))  # its IPA writes tone 3 as a vowel
_lock = threading.Lock()  # the library has one current voice


@textcomp.hookimpl
def register_pronouncers(register: textcomp.Register) -> None:
    summary = "Any other language, by eSpeak NG (the extra `espeak`)"
    register(Pronouncer("espeak", summary, pronounce=pronounce, source="espeak"))


def pronounce(word: str, language: str) -> list[Form]:
    library, clauses = _library(), []
    text = ctypes.pointer(ctypes.c_char_p(word.encode(errors="replace")))
    with _lock:
        _choose_voice(language)
        while text.contents.value:
            clauses.append(library.espeak_TextToPhonemes(text, _UTF8, _IPA | ord(_SEPARATOR) << 8))
    ipa = re.sub(r"\([\w-]+\)", "", b" ".join(clauses).decode())  # a switch of language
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
    for name in (language, _VOICES.get(main, main)):
        if re.fullmatch(r"[a-z\d-]+", name) and not _library().espeak_SetVoiceByName(name.encode()):
            return
    raise textcomp.TextcompError(
        f"eSpeak NG has no language '{language}'. Give a code such as de, es or pt-br."
    )
