from pathlib import Path

import numpy as np
import pytest
import soundfile
from scipy.signal import welch

from textcomp import TextcompError
from textcomp.speech.audio import RATE, Noise, read_audio, write_wav

TONE = 0.3 * np.sin(2 * np.pi * 440 * np.arange(RATE) / RATE)


@pytest.mark.parametrize("snr", [0, 12.5])
@pytest.mark.parametrize("source", ["pink", "white", "own"])
def test_the_ratio_of_speech_to_noise(tmp_path, source, snr):
    write_wav(tmp_path / "own.wav", np.random.default_rng(1).uniform(-0.5, 0.5, 3000))
    speech = np.pad(TONE, 4000)
    noise = Noise(tmp_path if source == "own" else Path(source))
    mixed = noise.mixed(speech, snr, np.random.default_rng(0))
    gain = mixed @ speech / (speech @ speech)
    ratio = np.mean((gain * TONE) ** 2) / np.mean((mixed - gain * speech) ** 2)
    assert 10 * np.log10(ratio) == pytest.approx(snr, abs=0.3)


def test_pink_noise_falls_by_3_decibels_an_octave():
    mixed = Noise(Path("pink")).mixed(np.tile(TONE, 20), -40, np.random.default_rng(0))
    hertz, power = welch(mixed, RATE)
    assert np.polyfit(np.log(hertz[10:-1]), np.log(power[10:-1]), 1)[0] == pytest.approx(
        -1, abs=0.05
    )


@pytest.mark.parametrize(("name", "rate"), [("a.flac", 44_100), ("a.wav", 8000)])
def test_any_rate_and_stereo(tmp_path, name, rate):
    tone = 0.3 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
    soundfile.write(tmp_path / name, np.c_[tone, tone], rate)
    assert read_audio(tmp_path / name)[200:-200] == pytest.approx(TONE[200:-200], abs=0.003)


def test_damaged_audio_is_named(write):
    with pytest.raises(TextcompError, match=r"a\.wav: this is no audio"):
        read_audio(write({"a.wav": "text"}) / "a.wav")
