"""eSpeak NG's formant voices, in over a hundred languages."""

import subprocess
import sys

import numpy as np

import textcomp
from textcomp import TextcompError
from textcomp.errors import require
from textcomp.speech import Voice
from textcomp.speech.engines import Listening, Speak

_LANGUAGES = {"en": "en-us", "zh": "cmn", "no": "nb"}  # where eSpeak's name is not the usual code
# The library has one current voice, which the pronouncer uses, and each utterance changes the
# next. So it speaks in a process of its own. The numbers are from speak_lib.h.
_SPEAKER = """
import ctypes as c, sys
library, data, *voices = sys.argv[1:]
espeak, out, text = c.CDLL(library), sys.stdout.buffer, sys.stdin.buffer.read() + b"\\0"
out.write(espeak.espeak_Initialize(2, 0, data.encode(), 0x8000).to_bytes(4, "little"))
if all(espeak.espeak_SetVoiceByName(voice.encode()) for voice in voices):
    sys.exit(1)
@c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_int, c.c_void_p)
def write(samples, count, events):
    out.write(c.string_at(samples, 2 * count) if samples else b"")
    return 0
espeak.espeak_SetSynthCallback(write)
espeak.espeak_SetParameter(1, 150, 0)
espeak.espeak_Synth(text, c.c_size_t(len(text)), 0, 1, 0, 1, None, None)
"""


@textcomp.hookimpl
def register_voices(register: textcomp.Register) -> None:
    summary = "eSpeak NG in the commands' language, or as in espeak:+f3 or espeak:en-gb"
    register(Voice("espeak", summary, load=load))


def load(speaker: str, listening: Listening) -> Speak:
    loader = require("espeakng_loader", extra="speech", purpose="an eSpeak NG voice")
    named, plus, variant = speaker.partition("+")
    languages = [named] if named else [listening.language, listening.language.partition("-")[0]]
    voices = [_LANGUAGES.get(code, code) + plus + variant for code in languages]
    places = [loader.get_library_path(), loader.get_data_path()]

    def speak(text: str) -> tuple[np.ndarray, int]:
        command = [sys.executable, "-I", "-S", "-c", _SPEAKER, *places, *voices]
        done = subprocess.run(command, input=text.encode(errors="replace"), capture_output=True)
        if done.returncode:
            raise TextcompError(f"eSpeak NG has no voice '{voices[0]}'. Give one such as en-gb+f3.")
        rate = int.from_bytes(done.stdout[:4], "little")
        return np.frombuffer(done.stdout, np.int16, offset=4) / 32768, rate

    return speak
