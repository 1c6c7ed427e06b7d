"""Has voices speak and a recogniser listen, and caches both, an utterance at a time."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, UsageError, blame
from textcomp.executor import map_locally
from textcomp.kernels.threads import in_threads
from textcomp.runtime import Runtime
from textcomp.speech.audio import PAUSE, Noise, pcm, read_audio, resampled, write_wav
from textcomp.speech.engines import Listening, Speak, Transcribe, fingerprint


@dataclass(frozen=True)
class Trial:
    """One recording, played once: in noise at `snr` decibels, or as it is."""

    id: str
    said: str | None
    audio: Path
    voice: str | None = None
    snr: float | None = None


@dataclass(frozen=True)
class Studio:
    """Speech and transcripts, kept in the folder `cache` under a hash of all that made them."""

    runtime: Runtime
    listening: Listening
    cache: Path
    is_fresh: bool = False  # whether to transcribe again what is in the cache

    def record(self, voice: str, texts: Sequence[str]) -> list[Path]:
        """The files in which a voice, NAME or NAME:SPEAKER, says each text."""
        name, _, speaker = voice.partition(":")
        registry = self.runtime.registry
        made_by = (voice, registry.version("voice", name), self.listening.language, _stamp(speaker))
        files = [self.cache / "audio" / f"{_digest(*made_by, text)}.wav" for text in texts]
        if new := {
            file: text for file, text in zip(files, texts, strict=True) if not file.exists()
        }:
            with blame(name):
                speak = registry.get("voice", name).load(speaker, self.listening)
            with self.runtime.progress(f"Speaking with {voice}", len(new)) as advance:
                for _ in in_threads(partial(_record, name, speak), new.items()):
                    advance()
        return files

    def recogniser(self, given: str) -> Callable[[Sequence[Trial], Noise, int], list[str]]:
        """Load NAME or NAME:MODEL. The result hears trials, given the noise and a seed."""
        name, _, model = given.partition(":")
        recogniser = self.runtime.registry.get("recogniser", name)
        if self.listening.lm and not recogniser.takes_lm:
            raise UsageError(f"{name} takes no language model. Use --recogniser pocketsphinx.")
        listening = replace(self.listening, dependencies=[])
        with blame(name):
            transcribe = recogniser.load(model, listening)
        version = self.runtime.registry.version("recogniser", name)
        key = _digest(given, version, listening.language, _stamp(model), *listening.dependencies)

        def hear(trials: Sequence[Trial], noise: Noise, seed: int) -> list[str]:
            files: list[Path] = []

            def unheard(advance: Callable[..., None]) -> Iterator[tuple[Path, np.ndarray]]:
                for trial in trials:
                    samples = _played(trial, noise, seed)
                    files.append(self.cache / "transcripts" / f"{_digest(key, pcm(samples))}.txt")
                    if files[-1].exists() and not self.is_fresh:
                        advance()
                    else:
                        yield files[-1], samples

            work = partial(_transcribe, name, transcribe)
            with self.runtime.progress(f"Listening with {name}", len(trials)) as advance:
                gil = recogniser.holds_gil
                for _ in map_locally(work, unheard(advance), lambda _: gil, self.runtime.registry):
                    advance()
            return [file.read_text("utf-8") for file in files]

        return hear


def spoken(name: str, speak: Speak, text: str) -> np.ndarray:
    """What a voice says, checked."""
    with blame(name):
        samples, rate = speak(text)
        samples = np.asarray(samples)
        if samples.ndim != 1 or samples.dtype.kind != "f" or not np.isfinite(samples).all():
            raise TypeError("a voice must return one channel of finite floats, and their rate")
        if not isinstance(rate, int | np.integer) or not 4000 <= rate <= 192_000:
            raise TypeError("a voice's rate must be a whole number of hertz, from 4000 to 192000")
    if not samples.any():
        raise TextcompError(f"the voice {name} says nothing for '{text}'. Choose another --voice.")
    return resampled(samples * (0.5 / abs(samples).max()), rate)


def transcribed(name: str, transcribe: Transcribe, samples: np.ndarray) -> str:
    """What a recogniser hears, checked and on one line."""
    with blame(name):
        if not isinstance(text := transcribe(samples), str):
            raise TypeError(f"a recogniser must return a string, not {type(text).__name__}")
    return " ".join(text.split())


def _record(name: str, speak: Speak, job: tuple[Path, str]) -> None:
    samples = np.pad(spoken(name, speak, job[1]), PAUSE)
    with _kept(job[0]) as draft:
        write_wav(draft, samples)


def _transcribe(name: str, transcribe: Transcribe, job: tuple[Path, np.ndarray]) -> None:
    text = transcribed(name, transcribe, job[1]) if len(job[1]) else ""
    with _kept(job[0]) as draft:
        draft.write_text(text, "utf-8", errors="replace")


def _played(trial: Trial, noise: Noise, seed: int) -> np.ndarray:
    """The noise depends on the recording, not on its place among the trials."""
    samples = read_audio(trial.audio)
    if trial.snr is None:
        return samples
    own = int(_digest(pcm(samples), f"{seed} {trial.snr:g}"), 16)
    return noise.mixed(samples, trial.snr, np.random.default_rng(own))


@contextmanager
def _kept(path: Path) -> Iterator[Path]:
    """A file that appears whole and at once, so that an interrupted run keeps it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            yield (draft := Path(folder, path.name))
            draft.replace(path)
    except OSError as error:
        message = f"the cache cannot be written ({error.strerror}). Name another with --cache."
        raise TextcompError(message, file=path.parent) from error


def _stamp(model: str) -> str:
    return fingerprint(Path(model)) if os.path.exists(model) else ""  # noqa: PTH110 (any text)


def _digest(*parts: str | bytes) -> str:
    joined = b"\0".join(p if isinstance(p, bytes) else p.encode(errors="replace") for p in parts)
    return hashlib.sha256(joined).hexdigest()[:32]
