"""Rasa's NLU training data, in YAML or in the older Markdown."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import textcomp
from textcomp.errors import some
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .documents import as_list, laid_out_as, load

KIND = "Rasa's NLU data"
_SECTION = re.compile(r"(?m)^## *(intent|synonym|regex|lookup): *(.+)$")
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\(([^()]+)\)|(\{[^{}]*\}|\[\s*\{[^\[\]]*\]))")


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "rasa",
            KIND,
            read=read,
            extensions=[".yml", ".yaml", ".md"],
            recognises=lambda text: re.search(r"(?m)^nlu: *$|\A\s*## *intent:", text),
        )
    )


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely. Entities are slots, and synonyms share a value."""
    examples, synonyms = defaultdict(list), {}
    for path, text in files.texts.items():
        with laid_out_as(KIND, path):
            for kind, name, example in _examples(path, text):
                if kind == "intent":
                    examples[name].append((path, example))
                elif kind == "synonym":
                    synonyms[example.lower()] = name
    intents, typed = [], []
    for name, own in examples.items():
        wordings = []
        for path, example in own:
            if _is_typed(_ENTITY.sub(r"\1", example)):
                typed.append(example)
                continue
            with laid_out_as(KIND, path):
                wordings.append(_wording(example, synonyms))
        intents.append(Expansion.choice(wordings).meaning(name))
    if typed:
        files.note(f"These examples cannot be spoken, and are left out: {some(typed, 4)}.")
    return Grammar(Expansion.choice(intents), _language(files))


def _examples(path: Path, text: str) -> Iterator[tuple[str, str, str]]:
    """The kind and name of each section, with each of its examples."""
    _, *parts = _SECTION.split(text)
    sections = [
        {parts[at]: parts[at + 1], "examples": parts[at + 2]} for at in range(0, len(parts), 3)
    ]
    for section in as_list(load(path, text)["nlu"]) if re.search("(?m)^nlu:", text) else sections:
        listed = section.get("examples") or []
        if isinstance(listed, str):
            listed = re.findall(r"(?m)^\s*[-*] +(.+)", re.sub("<!--.*?-->", "", listed))
        for kind in {"intent", "synonym"} & set(section):
            for example in listed:
                said = example if isinstance(example, str) else example["text"]
                yield kind, section[kind].strip(), said.strip()


def _is_typed(example: str) -> bool:
    """Whether an example has an emoji or markup, or no word."""
    has_emoji = any(unicodedata.category(c) == "So" and c != "°" for c in example)
    return has_emoji or not re.search(r"\w", example) or bool(re.search(r"[\[\]{}<>]|^/", example))


def _wording(example: str, synonyms: dict[str, str]) -> Expansion:
    parts, at = [], 0
    for found in _ENTITY.finditer(example):
        said, short, long = found.groups()
        entity, _, value = (short or "").partition(":")
        if long:
            fields = as_list(json.loads(long))[0]
            entity = ".".join(str(fields[key]) for key in ("entity", "role") if key in fields)
            value = str(fields.get("value", ""))
        meant = (value or synonyms.get(said.lower(), said)).lower()
        parts += [
            Expansion.words(example[at : found.start()]),
            Expansion.words(said).meaning(meant, entity),
        ]
        at = found.end()
    return Expansion.sequence(
        [*parts, Expansion.words(example[at:].lstrip(".,!?;:") if at else example)]
    )


def _language(files: CommandFiles) -> str | None:
    """What the project's config.yml declares, which lies beside the folder of the data."""
    config = next(iter(files.texts)).absolute().parent.parent / "config.yml"
    found = config.is_file() and re.search(r"""(?m)^language: *["']?([\w-]+)""", files.read(config))
    return found[1] if found else None
