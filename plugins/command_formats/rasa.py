"""Rasa's NLU training data, in YAML or in the older Markdown."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from textcomp.errors import some
from textcomp.vocabularies import CommandFiles, Expansion, Grammar

from .documents import Text, declared_language, lines_of, load

MOST_LOOKED_UP = 50_000  # values in all the examples of one entity
_SECTION = re.compile(r"## *(intent|synonym|regex|lookup): *(.+)")
_EMOTICON = re.compile(r"(?<!\S)([:;=][-']?[()\[\]DPpO/|*]+|<3|[^\w\s&%+$€£]+)(?!\S)|[:;]-?[()]+$")
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\(([^()]+)\)|(\{[^{}]*\}|\[\s*\{[^\[\]]*\]))")


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely. Entities are slots, and synonyms share a value."""
    sections: dict[str, dict[str, list[Text]]] = defaultdict(lambda: defaultdict(list))
    for path, text in files.texts.items():
        for kind, name, example in _examples(path, text):
            sections[kind][name].append(example)
    entities = _Entities(sections["synonym"], sections["lookup"], files)
    intents, typed = [], []
    for name, examples in sections["intent"].items():
        spoken = [each for each in examples if not _is_typed(_ENTITY.sub(r"\1", each))]
        typed += sorted(set(examples) - set(spoken))
        intents.append(Expansion.choice(_wording(each, entities) for each in spoken).meaning(name))
    if typed:
        files.note(f"These examples cannot be spoken, and are left out: {some(typed, 4)}.")
    config = next(iter(files.texts)).absolute().parent.parent / "config.yml"  # beside data/
    language = declared_language(files.read(config)) if config.is_file() else None
    return Grammar(Expansion.choice(intents), language)


def _examples(path: Path, text: str) -> Iterator[tuple[str, str, Text]]:
    """The kind and name of each section, with each of its examples."""
    if not re.search("(?m)^nlu:", text):
        kind = name = ""
        for line in lines_of(path, text, ()):
            if heading := _SECTION.match(line):
                kind, name = heading.groups()
            yield from ((kind, name.strip(), example) for example in _bullets(line))
        return
    for section in load(path, text).records("nlu"):
        is_block = isinstance(section.get(Text("examples")), Text)
        for kind in {"intent", "synonym", "lookup"} & set(section):
            for item in section.listed("examples"):
                said = item if isinstance(item, Text) else item.text("text")
                for example in _bullets(said if is_block else Text.at(f"- {said}", said.origin)):
                    yield kind, section.text(kind).strip(), example


def _bullets(block: Text) -> Iterator[Text]:
    for number, line in enumerate(block.split("\n"), block.origin.line or 1):
        if found := re.match(r"\s*[-*] +(.+)", re.sub("<!--.*?-->", "", line)):
            said = _EMOTICON.sub("", found[1]).strip() or found[1]
            yield Text.at(said, block.origin._replace(line=number))


class _Entities:
    """An entity in an example may also be any value of its lookup table, or of --slot."""

    def __init__(
        self, synonyms: dict[str, list[Text]], lookups: dict[str, list[Text]], files: CommandFiles
    ) -> None:
        self.synonyms = {said.lower(): name for name, own in synonyms.items() for said in own}
        self.lookups, self.files, self.size = lookups, files, Counter[str]()
        self._tables: dict[str, Expansion] = {}

    def expansion(self, said: str, value: str, slot: str) -> Expansion:
        entity, own = slot.partition(".")[0], self._value(said, value, slot)
        table = self.lookups.get(entity, [])
        if not (table or self.files.given(slot, entity)):
            return own
        if slot not in self._tables:
            values = (self._value(each, "", slot).at(*each.origin) for each in table)
            self._tables[slot] = self.files.slot(slot, values, [entity])
        if self.size[slot] > MOST_LOOKED_UP:
            self.files.note(f"The table '{entity}' is long, so only its first examples take it.")
            return own
        self.size[slot] += (size := len(self._tables[slot].parts))
        return Expansion.choice([own, self._tables[slot]], [1, size])

    def _value(self, said: str, value: str, slot: str) -> Expansion:
        meant = value or self.synonyms.get(said.lower(), said)
        return Expansion.words(said).meaning(meant.lower(), slot)


def _is_typed(example: str) -> bool:
    """Whether an example has an emoji or markup, or no word."""
    has_emoji = any(unicodedata.category(c) == "So" and c != "°" for c in example)
    return has_emoji or not re.search(r"\w", example) or bool(re.search(r"[\[\]{}<>]|^/", example))


def _wording(example: Text, entities: _Entities) -> Expansion:
    parts, at = [], 0
    for found in _ENTITY.finditer(example):
        said, short, long = found.groups()
        entity, _, value = (short or "").partition(":")
        if long:
            try:
                fields = json.loads(f"[{long.strip('[]')}]")[0]
            except json.JSONDecodeError as error:
                raise example.origin.error(
                    f"{long} is no JSON: {error.msg}. Correct it."
                ) from error
            entity = ".".join(str(fields[key]) for key in ("entity", "role") if key in fields)
            value = str(fields.get("value", ""))
        parts.append(Expansion.words(example[at : found.start()]))
        parts.append(entities.expansion(said, value, entity))
        at = found.end()
    rest = Expansion.words(example[at:].lstrip(".,!?;:") if at else example)
    return Expansion.sequence([*parts, rest]).at(*example.origin)
