"""The default word model. Its alignments are in the framework, where `triggers` shares them."""

import textcomp
from textcomp.phonetics import WordModel
from textcomp.phonetics.overlap import Overlap


@textcomp.hookimpl
def register_word_models(register: textcomp.Register) -> None:
    summary = "Aligns words of any length; predicts measured confusions best"
    register(WordModel("overlap", summary, likelihoods=Overlap))
