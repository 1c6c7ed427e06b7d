"""The English voices of CMU's Flite, where that program is installed."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import textcomp
from textcomp import TextcompError
from textcomp.errors import unknown
from textcomp.speech import Voice
from textcomp.speech.audio import RATE, read_audio
from textcomp.speech.engines import Listening, Speak


@textcomp.hookimpl
def register_voices(register: textcomp.Register) -> None:
    summary = "A voice of the program flite, in English: flite:slt, awb, rms or kal16"
    register(Voice("flite", summary, load=load))


def load(speaker: str, listening: Listening) -> Speak:
    if not (flite := shutil.which("flite")):
        raise TextcompError("flite is not installed. Install it, or use --voice espeak.")
    if not listening.language.startswith("en"):
        raise TextcompError("flite speaks only English. Use --voice espeak, or a Piper voice.")
    speaker = speaker or "slt"
    listed = subprocess.run([flite, "-lv"], capture_output=True, text=True).stdout
    if speaker not in (known := listed.partition(":")[2].split()) and not Path(speaker).is_file():
        raise unknown("flite voice", speaker, known)  # flite itself would take its default

    def speak(text: str) -> tuple[np.ndarray, int]:
        with tempfile.TemporaryDirectory() as folder:
            source, wav = Path(folder, "text.txt"), Path(folder, "speech.wav")
            source.write_text(f"{text}\n", "utf-8")
            command = [flite, "-voice", speaker, "-f", str(source), "-o", str(wav)]
            subprocess.run(command, check=True, capture_output=True)
            return read_audio(wav), RATE

    return speak
