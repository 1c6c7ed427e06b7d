"""The sentences.ini of Rhasspy and voice2json, with the files of its slots."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from textcomp.vocabularies import CommandFiles, Expansion, Grammar

from .bnf import Syntax, numbers, rules
from .documents import Text, lines_of

_SECTION = re.compile(r"\[([^\s\[\]|]+)\]\s*(?:[#;].*)?")
_TOKENS = r"""(?P<skip>\s+|![\w/,!-]+)|(?P<rule>\*|<[\w.-]+>|\$[\w/,.-]+|-?\d+\.\.-?\d+(?:,\d+)?)
    |(?P<tag>\{[^{}]*\}|(?<=[^\s(\[|]):(?:\([^()]*\)|[^\s|()\[\]{}!]*))|(?P<mark>[|()\[\]])
    |(?P<word>[^\s|()\[\]<>{}:!]+)"""
_RULE = re.compile(r"([\w-]+)\s*=(.*)")


def recognises(text: str) -> bool:
    """Sections, as in any INI file, but with lines that set no key."""
    lines = [line for line in lines_of(Path(), text[:100_000], ("#", ";")) if not line[0].isspace()]
    has_sentence = any(
        not re.match(r"[\w. -]+=|[\w.-]+ *: ", line) and not _SECTION.fullmatch(line)
        for line in lines
    )
    return bool(lines and _SECTION.fullmatch(lines[0]) and has_sentence)


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely, and so is each of its sentences."""
    profile, sentences = _Profile(files), defaultdict(list)
    for path, text in files.texts.items():
        intent = ""
        for line in lines_of(path, text, ("#", ";")):
            if section := _SECTION.fullmatch(line):
                intent = section[1]
            elif rule := _RULE.fullmatch(line.strip()):
                profile.definitions[f"{intent}.{rule[1]}"] = line.edited(rule[2])
            else:
                sentences[intent].append(line.edited(line.strip().removeprefix("\\")))
    intents = (
        Expansion.choice(profile.parse(line, intent) for line in lines).meaning(intent)
        for intent, lines in sentences.items()
    )
    return Grammar(Expansion.choice(intents))


class _Profile:
    """The rules and slots that sentences share. `outputs` has what `said:output` substitutes."""

    def __init__(self, files: CommandFiles) -> None:
        self.files, self.slot = files, cache(self._slot)
        self.syntax = Syntax(_TOKENS, allows_nothing=True, tagged=self._tagged)
        self.definitions: dict[str, Text] = {}
        self.rule = rules(lambda name: self.parse(self.definitions[name], name.partition(".")[0]))
        self.outputs: dict[Expansion, str] = {}

    def parse(self, line: Text, intent: str) -> Expansion:
        spaced = re.sub(r"(?<![^\s(\[|]):", "():", line)  # `:output` substitutes for nothing
        return self.syntax.parse(line.edited(spaced), lambda token: self._reference(token, intent))

    def _reference(self, token: Text, intent: str) -> Expansion:
        if token == "*":
            return self.files.free_text("wildcard")
        text = re.sub(r"^\$rhasspy/number,(-?\d+),(-?\d+)", r"\1..\2", token)
        if text[0] == "$":
            return self.slot(text[1:].partition(",")[0])
        if text[0] != "<":
            ends = map(int, re.findall(r"-?\d+", text))
            return Expansion.choice(map(Expansion.words, numbers(token.origin, *ends)))
        if (name := text[1:-1] if "." in text else f"{intent}.{text[1:-1]}") in self.definitions:
            return self.rule(name)
        raise token.origin.error(f"the rule {text} is not defined. Define it.")

    def _tagged(self, node: Expansion, tag: str) -> Expansion:
        if tag[0] == ":":
            return self._substituted(node, tag[1:].strip("()"))
        slot, colon, value = tag[1:-1].partition("!")[0].strip().partition(":")
        return node.meaning(value, slot) if colon else node.as_values(slot, self.outputs)

    def _substituted(self, node: Expansion, output: str) -> Expansion:
        self.outputs[wrapped := Expansion("sequence", parts=[node])] = output
        return wrapped

    def _slot(self, name: str) -> Expansion:
        """The user's values, or the lines of the file slots/NAME. No slot program is run."""
        given = self.files.given(name)
        values = [self._substituted(Expansion.words(said), value) for said, value, _ in given]
        folders = (folder for path in self.files.texts for folder in path.parents[:2])
        paths = (folder / "slots" / name for folder in folders if ".." not in name)
        if not values and (path := next(filter(Path.is_file, paths), None)):
            values = [self.parse(line, "") for line in lines_of(path, self.files.read(path))]
        return Expansion.choice(values) if values else self.files.slot(name)
