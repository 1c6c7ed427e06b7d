"""The interaction model of an Alexa skill."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import textcomp
from textcomp.errors import some
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .documents import laid_out_as, load

KIND = "an Alexa interaction model"


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "alexa",
            "Alexa skills' interaction models",
            read=read,
            extensions=[".json"],
            recognises=lambda text: re.search(r'"languageModel"\s*:', text),
        )
    )


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely. A file's name, such as de-DE.json, gives its language."""
    language = files.language_among(map(_locale, files.texts))
    intents: list[Expansion] = []
    for path, text in files.texts.items():
        if _locale(path) in (language, None):
            document = load(path, text)
            with laid_out_as(KIND, path):
                intents += _intents(
                    document.get("interactionModel", document)["languageModel"], files
                )
    return Grammar(Expansion.choice(intents), language)


def _locale(path: Path) -> str | None:
    return path.stem if re.fullmatch(r"[a-z]{2}-[A-Z]{2}", path.stem) else None


def _intents(model: dict[str, Any], files: CommandFiles) -> Iterator[Expansion]:
    types = {each["name"]: each.get("values", []) for each in model.get("types", [])}
    if silent := [intent["name"] for intent in model["intents"] if not intent.get("samples")]:
        files.note(f"These intents have no samples, and are left out: {some(silent)}.")
    for intent in model["intents"]:
        kinds = {slot["name"]: slot.get("type", "") for slot in intent.get("slots", [])}
        slots = {
            name: files.slot(name, _values(types.get(kind, []), name), [kind])
            for name, kind in kinds.items()
        }
        samples = [_sample(sample, slots, files) for sample in intent.get("samples", [])]
        yield Expansion.choice(samples).meaning(intent["name"])


def _values(values: list[dict[str, Any]], slot: str) -> Iterator[Expansion]:
    for value in values:
        names = [value["name"]["value"], *value["name"].get("synonyms", [])]
        yield Expansion.choice(map(Expansion.words, names)).meaning(names[0], slot)


def _sample(sample: str, slots: dict[str, Expansion], files: CommandFiles) -> Expansion:
    pieces = re.split(r"\{(?:[^{}|]*\|)?\s*([^{}]*?)\s*\}", sample)
    if re.search("[{}]", "".join(pieces)):
        raise ValueError(f"the braces of '{sample}' do not pair up")
    return Expansion.sequence(
        (slots.get(piece) or files.slot(piece)) if at % 2 else Expansion.words(piece)
        for at, piece in enumerate(pieces)
    )
