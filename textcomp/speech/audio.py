"""Recordings as mono samples at 16 kHz, and noise to mix them with."""

import wave
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, require

RATE = 16_000
EXTENSIONS = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff", ".au", ".sph")
LONGEST = 600  # seconds of a recording, or of the noise that is used from one file
COLOURS = {"white": 0.0, "pink": 0.5}  # how fast the amplitude falls with the frequency
LEVEL = 0.06  # the root mean square of speech in noise
PAUSE = RATE // 4  # before and after a voice speaks


def recordings_in(path: Path) -> list[Path]:
    """The audio files in a folder and its subfolders, or the one file."""
    if not path.exists():
        raise TextcompError("no such file or folder. Check the path.", file=path)
    files = sorted(path.rglob("[!.]*")) if path.is_dir() else [path]
    if found := [file for file in files if file.suffix.lower() in EXTENSIONS and file.is_file()]:
        return found
    raise TextcompError(f"there is no audio here. Give {', '.join(EXTENSIONS)} files.", file=path)


def read_audio(path: Path, *, cut: bool = False) -> np.ndarray:
    """A file's samples. One that is too long is refused, or else `cut`."""
    soundfile = require("soundfile", extra="speech", purpose="reading audio")
    try:
        with soundfile.SoundFile(path) as file:
            if file.frames > LONGEST * file.samplerate and not cut:
                message = f"it is over {LONGEST} s long, the limit. Cut it into utterances."
                raise TextcompError(message, file=path)
            frames = min(file.frames, LONGEST * file.samplerate)
            return resampled(file.read(frames, "float32", True).mean(axis=1), file.samplerate)
    except soundfile.LibsndfileError as error:
        message = f"this is no audio that can be read ({error.error_string}) Save it as WAV."
        raise TextcompError(message, file=path) from error


def resampled(samples: np.ndarray, rate: int) -> np.ndarray:
    if rate == RATE or not len(samples):
        return samples.astype(np.float32)
    from scipy.signal import resample_poly

    return resample_poly(samples, RATE, rate).astype(np.float32)


def pcm(samples: np.ndarray) -> bytes:
    """Samples as 16-bit little-endian integers."""
    return np.round(samples * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def write_wav(path: Path, samples: np.ndarray) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm(samples))


class Noise:
    """Pink or white noise, or the user's recordings of noise."""

    def __init__(self, source: Path) -> None:
        self.slope = COLOURS.get(str(source))
        files: Sequence[Path] = recordings_in(source) if self.slope is None else ()
        self.recordings = [read_audio(file, cut=True) for file in files]
        for file, samples in zip(files, self.recordings, strict=True):
            if not samples.any():
                raise TextcompError("this noise is silent. Give another recording.", file=file)

    def mixed(self, speech: np.ndarray, snr: float, random: np.random.Generator) -> np.ndarray:
        """`snr` is the mean power of the speech, less its silent ends, to the noise's, in dB."""
        if not speech.any():
            return speech
        loud = np.flatnonzero(abs(speech) > 0.02 * abs(speech).max())
        noise = self._stretch(len(speech), random)
        noise = noise / max(_level(noise), 1e-9) * 10 ** (-snr / 20)
        mixture = LEVEL * (speech / _level(speech[loud[0] : loud[-1] + 1]) + noise)
        return (mixture / max(abs(mixture).max(), 1)).astype(np.float32)

    def _stretch(self, length: int, random: np.random.Generator) -> np.ndarray:
        if self.slope is None:
            recording = self.recordings[random.integers(len(self.recordings))]
            return recording.take(np.arange(length) + random.integers(len(recording)), mode="wrap")
        hertz = np.fft.rfftfreq(length, 1 / RATE).clip(50)  # flat below what speech uses
        return np.fft.irfft(np.fft.rfft(random.normal(size=length)) / hertz**self.slope, length)


def _level(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(samples, dtype=float))))
