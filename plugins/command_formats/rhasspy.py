"""The sentences.ini of Rhasspy and voice2json, with the files of its slots."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import textcomp
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .bnf import ExpansionParser, Token, numbers
from .documents import Text, lines_of

_SECTION = re.compile(r"\[([^\s\[\]|]+)\]\s*(?:[#;].*)?")
_RULE = re.compile(r"([\w-]+)\s*=(.*)")


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    summary = "Rhasspy's sentences.ini"
    register(
        CommandFormat("rhasspy", summary, read=read, extensions=[".ini"], recognises=recognises)
    )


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
                profile.definitions[f"{intent}.{rule[1]}"] = Text.at(rule[2], line.origin)
            else:
                sentences[intent].append(Text.at(line.strip().removeprefix("\\"), line.origin))
    intents = (
        Expansion.choice(_Template(line, intent, profile).whole() for line in lines).meaning(intent)
        for intent, lines in sentences.items()
    )
    return Grammar(Expansion.choice(intents))


class _Profile:
    """The rules and slots that sentences share. `outputs` has what `said:output` substitutes."""

    def __init__(self, files: CommandFiles) -> None:
        self.files, self.slot = files, cache(self._slot)
        self.definitions: dict[str, Text] = {}
        self.rules: dict[str, Expansion] = {}
        self.outputs: dict[Expansion, str] = {}

    def rule(self, name: str) -> Expansion:
        if name not in self.rules:
            self.rules[name] = rule = Expansion("rule", name)
            rule.parts = [_Template(self.definitions[name], name.partition(".")[0], self).whole()]
        return self.rules[name]

    def substituted(self, node: Expansion, output: str) -> Expansion:
        self.outputs[wrapped := Expansion("sequence", parts=[node])] = output
        return wrapped

    def _slot(self, name: str) -> Expansion:
        """The user's values, or the lines of the file slots/NAME. No slot program is run."""
        given = self.files.given(name)
        values = [self.substituted(Expansion.words(said), value) for said, value, _ in given]
        folders = (folder for path in self.files.texts for folder in path.parents[:2])
        paths = (folder / "slots" / name for folder in folders if ".." not in name)
        if not values and (path := next(filter(Path.is_file, paths), None)):
            lines = lines_of(path, self.files.read(path))
            values = [_Template(line, "", self).whole() for line in lines]
        return Expansion.choice(values) if values else self.files.slot(name)


class _Template(ExpansionParser):
    PATTERN = re.compile(
        r"""(?P<skip>\s+|![\w/,!-]+)|(?P<rule>\*|<[\w.-]+>|\$[\w/,.-]+|-?\d+\.\.-?\d+(?:,\d+)?)
        |(?P<tag>\{[^{}]*\}|(?<=[^\s(\[|]):(?:\([^()]*\)|[^\s|()\[\]{}!]*))|(?P<mark>[|()\[\]])
        |(?P<word>[^\s|()\[\]<>{}:!]+)|(?P<stray>.)""",
        re.VERBOSE,
    )
    ALLOWS_NOTHING = True

    def __init__(self, line: Text, intent: str, profile: _Profile) -> None:
        spaced = re.sub(r"(?<![^\s(\[|]):", "():", line)  # `:output` substitutes for nothing
        super().__init__(line.origin.file, spaced, line.origin.line or 1)
        self.intent, self.profile = intent, profile

    def reference(self, token: Token) -> Expansion:
        if token.text == "*":
            return self.profile.files.free_text("wildcard")
        text = re.sub(r"^\$rhasspy/number,(-?\d+),(-?\d+)", r"\1..\2", token.text)
        if text[0] == "$":
            return self.profile.slot(text[1:].partition(",")[0])
        if text[0] != "<":
            ends = map(int, re.findall(r"-?\d+", text))
            return Expansion.choice(map(Expansion.words, numbers(self.origin(token.line), *ends)))
        name = text[1:-1] if "." in text else f"{self.intent}.{text[1:-1]}"
        if name not in self.profile.definitions:
            raise self.error(f"the rule {text} is not defined. Define it.", token.line)
        return self.profile.rule(name)

    def tagged(self, node: Expansion, tag: str) -> Expansion:
        if tag[0] == ":":
            return self.profile.substituted(node, tag[1:].strip("()"))
        slot, colon, value = tag[1:-1].partition("!")[0].strip().partition(":")
        return node.meaning(value, slot) if colon else node.as_values(slot, self.profile.outputs)
