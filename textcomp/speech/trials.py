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


def _record(name: str, speak: Speak, job: tuple[Path, str]) -> None:
    file, text = job
    with blame(name):
        samples, rate = speak(text)
    if not samples.any():
        raise TextcompError(f"the voice {name} says nothing for '{text}'. Choose another --voice.")
    with _kept(file) as draft:
        write_wav(draft, np.pad(resampled(samples * (0.5 / abs(samples).max()), rate), PAUSE))


def _transcribe(name: str, transcribe: Transcribe, job: tuple[Path, np.ndarray]) -> None:
    file, samples = job
    with blame(name):
        text = transcribe(samples) if samples.any() else ""  # some make words of pure silence
    with _kept(file) as draft:
        draft.write_text(" ".join(text.split()), "utf-8", errors="replace")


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
