"""Phones, noisy channels, and models of which words a recogniser confuses."""

from textcomp.phonetics.models import Likelihoods, ModelOptions, WordModel
from textcomp.phonetics.words import Form, Word

__all__ = ["Form", "Likelihoods", "ModelOptions", "Word", "WordModel"]
