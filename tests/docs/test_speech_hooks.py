"""The documented examples of the hooks for recognisers and voices."""

import numpy as np

import textcomp
from textcomp.extend.registry import Registry


def test_register_recognisers(plugins):
    transcribe = Registry(plugins).get("recogniser", "stopwatch").load("", textcomp.Listening())
    assert transcribe(np.zeros(8000)) == "stop"


def test_register_voices(plugins):
    samples, rate = Registry(plugins).get("voice", "beeps").load("", textcomp.Listening())("stop")
    assert len(samples) / rate == 0.4
