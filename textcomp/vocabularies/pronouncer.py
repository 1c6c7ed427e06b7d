from textcomp.vocabularies.phonemizer import Phonemizer as Pronouncer

__all__ = ["Pronouncer"]
