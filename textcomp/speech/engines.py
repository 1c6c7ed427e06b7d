"""What recogniser and voice plugins register, and what they are told."""

import sys
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

import numpy as np

from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.phonemizer import Phonemizer

Transcribe = Callable[[np.ndarray], str]
Speak = Callable[[str], tuple[np.ndarray, int]]


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@dataclass
class Listening:
    """What a recogniser or a voice is loaded for.

    `commands` and `phonemizer` are for a recogniser that can be held to a grammar, and `lm` is the
    user's language model. `announce` tells the user something at once, such as a download.
    """

    language: str = "en"
    commands: Automaton | None = None
    phonemizer: Phonemizer | None = None
    lm: Path | None = None
    announce: Callable[[str], None] = _tell
    dependencies: list[str] = field(default_factory=list)

    def depends_on(self, *things: str | Path) -> None:
        """Name texts, files or folders whose change makes cached transcripts out of date."""
        self.dependencies += map(fingerprint, things)


@dataclass(frozen=True)
class Recogniser:
    """A speech recogniser, for `listen --recogniser NAME` or `NAME:MODEL`.

    `load(model, listening)` returns a function from samples (mono, 16 kHz, floats from -1 to 1) to
    text. Several threads call it at once or, with `holds_gil`, several processes. With `takes_lm`
    it can decode under `listening.lm`. For an `offline` one, no default voice is downloaded.
    """

    name: str
    summary: str
    _: KW_ONLY
    load: Callable[[str, Listening], Transcribe]
    holds_gil: bool = False
    takes_lm: bool = False
    offline: bool = False


@dataclass(frozen=True)
class Voice:
    """A speech synthesiser, for `listen --voice NAME` or `NAME:SPEAKER`.

    `load(speaker, listening)` returns a function from a text to its mono samples, as floats, and
    their rate. Several threads call it at once.
    """

    name: str
    summary: str
    _: KW_ONLY
    load: Callable[[str, Listening], Speak]


def fingerprint(thing: str | Path) -> str:
    """A text itself, or the sizes and dates of a file or of a folder's files."""
    if isinstance(thing, str):
        return thing
    files = sorted(thing.iterdir()) if thing.is_dir() else [thing]
    stats = ((file.resolve(), file.stat()) for file in files if file.is_file())
    return " ".join(f"{file}:{stat.st_size}:{stat.st_mtime_ns}" for file, stat in stats)
