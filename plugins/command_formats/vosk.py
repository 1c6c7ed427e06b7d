"""The JSON list of phrases to which a Vosk recogniser is limited."""

from textcomp.vocabularies import CommandFiles, Expansion, Grammar

from .documents import load


def read(files: CommandFiles) -> Grammar:
    """Each phrase means itself. `[unk]` stands for all other speech, and is no command."""
    phrases = [
        Expansion.words(said).at(*phrase.origin)
        for path, text in files.texts.items()
        for phrase in load(path, text).texts("items")
        if (said := phrase.replace("[unk]", "").strip())
    ]
    return Grammar(Expansion.choice(phrases))
