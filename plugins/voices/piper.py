"""Piper's neural voices, by their names or from .onnx files."""

import json
import re
from pathlib import Path

import numpy as np

import textcomp
from textcomp import TextcompError
from textcomp.errors import require
from textcomp.speech import Voice
from textcomp.speech.downloads import hub_files
from textcomp.speech.engines import Listening, Speak

REPOSITORY = "rhasspy/piper-voices"
DEFAULT = "en_US-ljspeech-medium"


@textcomp.hookimpl
def register_voices(register: textcomp.Register) -> None:
    summary = f"A Piper voice by its name or file, as in piper:{DEFAULT} (the extra `speech`)"
    register(Voice("piper", summary, load=load))


def load(speaker: str, listening: Listening) -> Speak:
    piper = require("piper", extra="speech", purpose="a Piper voice")
    import onnxruntime

    if not speaker and not listening.language.startswith("en"):
        raise textcomp.UsageError(
            "name a voice of the language, as in piper:de_DE-thorsten-medium."
        )
    model, settings = _files(speaker or DEFAULT, listening)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # utterances run side by side instead
    voice = piper.PiperVoice(
        onnxruntime.InferenceSession(str(model), options, ["CPUExecutionProvider"]),
        piper.PiperConfig.from_dict(json.loads(settings.read_text("utf-8"))),
    )
    repeatable = piper.SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)

    def speak(text: str) -> tuple[np.ndarray, int]:
        # Its voices were trained on whole sentences, and slur the end of anything else.
        chunks = [chunk.audio_float_array for chunk in voice.synthesize(f"{text}.", repeatable)]
        return np.concatenate([np.zeros(0), *chunks]), voice.config.sample_rate

    return speak


def _files(speaker: str, listening: Listening) -> list[Path]:
    if name := re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", speaker):
        model = "{1}/{0}/{2}/{3}/".format(*name.groups()) + f"{speaker}.onnx"
        return hub_files(REPOSITORY, [model, f"{model}.json"], listening.announce)
    for file in (files := [Path(speaker).expanduser(), Path(f"{speaker}.json").expanduser()]):
        if not file.is_file():
            message = f"no such file. Give a voice's .onnx file, or a name such as {DEFAULT}."
            raise TextcompError(message, file=file)
    return files
