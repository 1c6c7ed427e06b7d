"""Checks of recognisers and voices."""

import tempfile
from pathlib import Path

import numpy as np

from textcomp.results import Result
from textcomp.speech.audio import RATE, read_audio, write_wav
from textcomp.speech.engines import Listening, Recogniser, Voice
from textcomp.speech.trials import Studio
from textcomp.testing.harness import WORDS, expect, registered


def check_recogniser(recogniser: Recogniser, model: str = "") -> Result:
    """Check that a recogniser gives text for a hiss and for a tone, and the same text twice."""
    tone = 0.1 * np.sin(np.arange(RATE) * 0.2)
    with (
        registered("recogniser", recogniser) as (session, name),
        tempfile.TemporaryDirectory() as f,
    ):
        write_wav(Path(f, "hiss.wav"), np.random.default_rng(0).normal(0, 0.01, RATE))
        write_wav(Path(f, "tone.wav"), tone)
        options = {"recogniser": f"{name}:{model}", "audio": f, "cache": f, "fresh": True}
        first, second = (session.run("listen", WORDS, **options) for _ in range(2))
    expect(
        first["trials"].rows() == second["trials"].rows(), "the same audio must give the same text"
    )
    return first


def check_voice(voice: Voice, speaker: str = "", language: str = "en") -> None:
    """Check that a voice gives audio, and more of it for a longer text."""
    with registered("voice", voice) as (session, name), tempfile.TemporaryDirectory() as folder:
        studio = Studio(session.runtime, Listening(language), Path(folder))
        short, long = map(
            read_audio, studio.record(f"{name}:{speaker}", [WORDS[0], " ".join(WORDS)])
        )
    expect(len(long) > len(short), "a longer text must take longer to say")
