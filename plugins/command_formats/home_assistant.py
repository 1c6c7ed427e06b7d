"""Home Assistant's sentences: custom ones, its repository, or those of speech-to-phrase."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from textcomp.vocabularies import CommandFiles, Expansion, Grammar

from .documents import Record, Text, declared_language, load
from .hassil_templates import Scope, Templates


def recognises(text: str) -> object:
    has_blocks = re.search(r"(?m)^(intents|data):", text)
    has_sentences = has_blocks and ("sentences:" in text or declared_language(text))
    return has_sentences or re.search(r"(?m)^(lists|expansion_rules):", text)


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely, and so is each of its templates."""
    language = files.language_among(map(declared_language, files.texts.values()))
    own = {
        path: None
        for path, text in files.texts.items()
        if declared_language(text) in (language, None)
    }
    named = {path.absolute() for path in own}
    needed = _shared_files([*own, *files.replaced], language)
    documents = {
        path: load(path, files.read(path))
        for path in [*(path for path in needed if path.absolute() not in named), *own]
    }
    templates, shared = Templates(files), Scope.of(*documents.values())
    intents = defaultdict(list)
    places = {new: old for old, new in files.replaced.items() if old.exists()}
    for path in own:
        for intent, block in _blocks(places.get(path, path), documents[path]):
            scope = shared.within(block, bool(intent))
            for sentence in block.needing("sentences").texts("sentences"):
                command = _with_fixed_slots(templates.parse(sentence, scope), block)
                intents[intent or sentence].append(command.only_if(*scope.needs.conditions()))
    start = Expansion.choice(Expansion.choice(own).meaning(name) for name, own in intents.items())
    return Grammar(start, language)


def _shared_files(paths: list[Path], language: str | None) -> Iterator[Path]:
    """The lists and rules that a part of either repository depends on."""
    folders = {folder: path for path in paths for folder in path.absolute().parents[:3]}
    patterns = ("lists/*", "lists/{}/*", "rules/{}/*", "sentences/{}/_common", "shared_lists")
    for folder in sorted(folder for folder in folders if folder.name == "sentences"):
        is_below = not folders[folder].is_absolute() and folder.parent.is_relative_to(Path.cwd())
        root = folder.parent.relative_to(Path.cwd()) if is_below else folder.parent
        for pattern in patterns:
            yield from sorted(root.glob(f"{pattern.format(language)}.yaml"))


def _blocks(path: Path, document: Record) -> Iterator[tuple[str | None, Record]]:
    """Each block of sentences with its intent.

    In Home Assistant's repository a file's folder names the intent. speech-to-phrase has none.
    """
    intents = document.record("intents")
    for name in intents:
        yield from ((name, block) for block in intents.record(name).needing("data").records("data"))
    blocks = document.listed("data")
    language = str(document.get(Text("language"))).replace("_", "-")
    is_nameless = path.stem.replace("_", "-") == language
    is_nameless |= any(isinstance(block, Text) or "domains" in block for block in blocks)
    for block in blocks:
        record = Record(block.origin, {"sentences": block}) if isinstance(block, Text) else block
        yield None if is_nameless else path.absolute().parent.name, record


def _with_fixed_slots(sentence: Expansion, block: Record) -> Expansion:
    slots = block.record("slots")
    fixed = {"domain": block.texts("inferred_domain")} | {str(s): slots.listed(s) for s in slots}
    for slot, values in fixed.items():
        if values:
            sentence = sentence.meaning(" ".join(map(str, values)), slot, is_default=True)
    return sentence
