"""The interaction model of an Alexa skill."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from textcomp.errors import some
from textcomp.vocabularies import CommandFiles, Expansion, Grammar

from .documents import Record, Text, load

# What Amazon's reference lists for its standard intents in English.
BUILT_IN = {
    "AMAZON.CancelIntent": ("cancel", "never mind", "forget it"),
    "AMAZON.HelpIntent": ("help", "help me", "can you help me"),
    "AMAZON.LoopOffIntent": ("loop off",),
    "AMAZON.LoopOnIntent": ("loop", "loop on"),
    "AMAZON.NextIntent": ("next", "skip", "skip forward"),
    "AMAZON.NoIntent": ("no", "no thanks"),
    "AMAZON.PauseIntent": ("pause", "pause that"),
    "AMAZON.PreviousIntent": ("go back", "skip back", "back up"),
    "AMAZON.RepeatIntent": ("repeat", "say that again", "repeat that"),
    "AMAZON.ResumeIntent": ("resume", "continue", "keep going"),
    "AMAZON.ShuffleOffIntent": ("stop shuffling", "shuffle off", "turn off shuffle"),
    "AMAZON.ShuffleOnIntent": ("shuffle", "shuffle on", "shuffle the music"),
    "AMAZON.StartOverIntent": ("start over", "restart", "start again"),
    "AMAZON.StopIntent": ("stop", "off", "shut up"),
    "AMAZON.YesIntent": ("yes", "yes please", "sure"),
}
NUMBERS = range(101)  # those that stand for AMAZON.NUMBER


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely. A file's name, such as de-DE.json, gives its language."""
    language = files.language_among(map(_locale, files.texts))
    intents: list[Expansion] = []
    for path, text in files.texts.items():
        if _locale(path) in (language, None):
            document = load(path, text)
            model = document.record("interactionModel") or document
            is_english = (language or files.language or "en").startswith("en")
            model = model.needing("languageModel").record("languageModel")
            intents += _intents(model, files, is_english)
    return Grammar(Expansion.choice(intents), language)


def _locale(path: Path) -> str | None:
    return path.stem if re.fullmatch(r"[a-z]{2}-[A-Z]{2}", path.stem) else None


def _intents(model: Record, files: CommandFiles, is_english: bool) -> Iterator[Expansion]:
    types = {each.text("name"): each.records("values") for each in model.records("types")}
    intents, silent = model.needing("intents").records("intents"), []
    taken = {sample.lower() for intent in intents for sample in intent.texts("samples")}
    for intent in intents:
        name = intent.text("name")
        kinds = {slot.text("name"): slot.texts("type") for slot in intent.records("slots")}
        slots = {str(slot): _slot(slot, kind, types, files) for slot, kind in kinds.items()}
        built_in = (said for said in BUILT_IN.get(name, ()) if is_english and said not in taken)
        samples = intent.texts("samples") + [Text.at(said, name.origin) for said in built_in]
        silent += [name] * (not samples)
        yield Expansion.choice(_sample(sample, slots, files) for sample in samples).meaning(name)
    if silent:
        files.note(f"These intents have no samples, and are left out: {some(silent)}.")


def _slot(
    name: str, kinds: Sequence[str], types: Mapping[Text, list[Record]], files: CommandFiles
) -> Expansion:
    if "AMAZON.SearchQuery" in kinds:
        return files.free_text(name, kinds)
    if "AMAZON.NUMBER" in kinds:
        return files.slot(name, map(str, NUMBERS), kinds)
    values = [_value(value, name) for kind in types if kind in kinds for value in types[kind]]
    return files.slot(name, values, kinds)


def _value(value: Record, slot: str) -> Expansion:
    name = value.needing("name").record("name")
    names = [name.text("value"), *name.texts("synonyms")]
    wordings = (Expansion.words(said).at(*said.origin) for said in names)
    return Expansion.choice(wordings).meaning(names[0], slot)


def _sample(sample: Text, slots: dict[str, Expansion], files: CommandFiles) -> Expansion:
    pieces = re.split(r"\{(?:[^{}|]*\|)?\s*([^{}]*?)\s*\}", sample)
    if re.search("[{}]", "".join(pieces)):
        raise sample.origin.error(f"the braces of '{sample}' do not pair up. Correct them.")
    return Expansion.sequence(
        (slots.get(piece) or files.slot(piece)) if at % 2 else Expansion.words(piece)
        for at, piece in enumerate(pieces)
    ).at(*sample.origin)
