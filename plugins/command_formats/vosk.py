"""The JSON list of phrases to which a Vosk recogniser is limited."""

import re

import textcomp
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .documents import load


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "vosk",
            "Vosk's lists of phrases",
            read=read,
            extensions=[".json"],
            recognises=lambda text: re.match(r'\s*\[\s*"[^{}]*\Z', text),
        )
    )


def read(files: CommandFiles) -> Grammar:
    """Each phrase means itself. `[unk]` stands for all other speech, and is no command."""
    phrases = [
        Expansion.words(said).at(*phrase.origin)
        for path, text in files.texts.items()
        for phrase in load(path, text).texts("items")
        if (said := phrase.replace("[unk]", "").strip())
    ]
    return Grammar(Expansion.choice(phrases))
