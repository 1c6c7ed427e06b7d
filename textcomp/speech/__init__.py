"""Real recognisers and synthetic voices: audio, noise, model downloads and cached trials."""

from textcomp.speech.engines import Listening, Recogniser, Voice

__all__ = ["Listening", "Recogniser", "Voice"]
