"""Home Assistant's sentences: custom ones, its repository, or those of speech-to-phrase."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import textcomp
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .documents import Record, Text, load
from .hassil_templates import Requirements, Scope, Templates

DEFAULT_DOMAINS = ("light", "switch", "fan", "media_player", "input_boolean", "climate")


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "home-assistant",
            "Sentences of Home Assistant and speech-to-phrase",
            read=read,
            extensions=[".yaml", ".yml"],
            recognises=recognises,
        )
    )


def recognises(text: str) -> object:
    has_blocks = re.search(r"(?m)^(intents|data):", text)
    has_sentences = has_blocks and ("sentences:" in text or _language(text))
    return has_sentences or re.search(r"(?m)^(lists|expansion_rules):", text)


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely, and so is each of its templates."""
    language = files.language_among(map(_language, files.texts.values()))
    own = {path: None for path, text in files.texts.items() if _language(text) in (language, None)}
    named = {path.absolute() for path in own}
    needed = _shared_files([*own, *files.replaced], language)
    documents = {
        path: load(path, files.read(path))
        for path in [*(path for path in needed if path.absolute() not in named), *own]
    }
    templates, shared = Templates(files), Scope.of(*documents.values())
    intents, places = (
        defaultdict(list),
        {new: old for old, new in files.replaced.items() if old.exists()},
    )
    for path in own:
        for intent, block in _blocks(places.get(path, path), documents[path]):
            scope = replace(shared.within(block, _requirements(block)), has_intent=bool(intent))
            for sentence in block.needing("sentences").texts("sentences"):
                command = _with_fixed_slots(templates.parse(sentence, scope), block)
                intents[intent or sentence].append(command.only_if(*scope.needs.conditions()))
    start = Expansion.choice(Expansion.choice(own).meaning(name) for name, own in intents.items())
    return Grammar(start, language)


def _language(text: str) -> str | None:
    found = re.search(r"""(?m)^language: *["']?([\w-]+)""", text)
    return found[1] if found else None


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
    is_nameless = path.stem.replace("_", "-") == str(document.get(Text("language"))).replace(
        "_", "-"
    ) or any(isinstance(block, Text) or "domains" in block for block in blocks)
    for block in blocks:
        record = Record(block.origin, {"sentences": block}) if isinstance(block, Text) else block
        yield None if is_nameless else path.absolute().parent.name, record


def _requirements(block: Record) -> Requirements:
    required, excluded = (
        {
            key: each.record(key).texts("value") if isinstance(value, Record) else each.texts(key)
            for key, value in each.items()
        }
        for each in map(block.record, ("requires_context", "excludes_context"))
    )
    if domains := block.texts("name_domains") or block.texts("domains"):
        required[Text("domain")] = (
            list(map(Text, DEFAULT_DOMAINS)) if domains == ["default"] else domains
        )
    return Requirements(
        *(
            tuple((key, tuple(values)) for key, values in each.items())
            for each in (required, excluded)
        )
    )


def _with_fixed_slots(sentence: Expansion, block: Record) -> Expansion:
    slots = block.record("slots")
    fixed = {"domain": block.texts("inferred_domain")} | {str(s): slots.listed(s) for s in slots}
    for slot, values in fixed.items():
        if values:
            sentence = sentence.meaning(" ".join(map(str, values)), slot, is_default=True)
    return sentence
