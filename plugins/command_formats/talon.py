"""Talon's .talon and .talon-list files. A command's intent is its action."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from textcomp.errors import TextcompError, some
from textcomp.vocabularies import CommandFiles, Expansion, Grammar
from textcomp.vocabularies.grammar import FOLLOWS, LEADS

from .bnf import Syntax
from .documents import Text, lines_of
from .talon_python import conditions_of, declarations

_SYNTAX = Syntax(
    r"""(?P<skip>[\s^$]+)|(?P<rule><[\w.]+>|\{[\w.]+\})|(?P<mark>[|*+()\[\]])
    |(?P<word>[^\s^$|*+()\[\]<>{}]+)"""
)
_NOT_SPOKEN = re.compile(r"(key|settings|tag|face|gamepad|noise|parrot|deck|action|midi)\(")
_DICTATION = re.compile(r"<(phrase|word|user\.(text|prose))>")


def read(files: CommandFiles) -> Grammar:
    """Each command is equally likely. One that is only a list counts once for each entry."""
    names, scripts = _Names(files), list[tuple[Text, str, list[str]]]()
    for path, text in files.texts.items():
        header, body = _header_and_body(path, text)
        conditions = conditions_of(header)
        if ".talon-list" in path.name.lower():
            declared = (line[5:] for line in header if line.startswith("list:"))
            name = _plain_name(next(declared, path.name.partition(".")[0]))
            for line in body:
                names.add(name, *_entry(line), conditions)
        else:
            has_mode = any(re.match(r"mode[=~]", each) for each in conditions)
            is_always = any(re.fullmatch(r"mode: *all", line) for line in header)
            conditions += ["mode=command"] * (not has_mode and not is_always)
            conditions += [f"header~{' '.join(sorted(header))}"] * bool(header)  # settles a clash
            scripts += ((rule, action, conditions) for rule, action in _commands(body))
    commands, weights = [], []
    for rule, action, conditions in scripts:
        chains = [LEADS] * (not rule.endswith("$")) + [FOLLOWS] * (not rule.startswith("^"))
        said = _SYNTAX.parse(rule, names.expansion)
        commands.append(said.meaning(action).only_if(*conditions, *chains))
        alone = re.fullmatch(r"\^?[<{]([\w.]+)[>}]\$?", rule)
        weights.append((alone and len(names.lists.get(_plain_name(alone[1]), ()))) or 1)
    entries = names.entries_as_commands()
    return Grammar(Expansion.choice(commands + entries, weights + [1] * len(entries)))


class _Names:
    """The lists and captures of a command set. Python files are parsed, and never run."""

    def __init__(self, files: CommandFiles) -> None:
        self.files = files
        self.lists: dict[str, dict[tuple[str, ...], Expansion]] = defaultdict(dict)
        self.captures: dict[str, Text] = {}
        self._known: dict[str, Expansion] = {}
        for path in files.beside(".py"):
            captures, entries = declarations(path, files.read(path))
            for name, rule in captures:
                self.captures.setdefault(_plain_name(name), rule)
            for name, said, value, conditions in entries:
                self.add(_plain_name(name), said, value, conditions)

    def add(self, name: str, said: Text, value: str, conditions: list[str]) -> None:
        """In one context a list has one value for a wording, the last that it was given."""
        entry = Expansion.words(said).meaning(value, name).at(*said.origin)
        self.lists[name][(said, *conditions)] = entry.only_if(*conditions)

    def expansion(self, reference: str) -> Expansion:
        """What `{list}` or `<capture>` stands for. An unknown capture takes its name's list."""
        name = _plain_name(full := reference[1:-1])
        if (key := reference[0] + name) not in self._known:
            self._known[key] = node = Expansion("rule", name)
            rule = self.captures.get(name) if reference[0] == "<" else None
            if _DICTATION.search(rule or reference):
                node.parts = [self.files.free_text(name, [full])]
            elif rule and not self.files.given(name, full) and (body := self._parsed(rule)):
                node.parts = [body if re.search("[<{]", rule) else body.verbatim(name)]
            else:
                node.parts = [self.files.slot(name, self.lists.get(name, {}).values(), [full])]
        return self._known[key]

    def _parsed(self, rule: Text) -> Expansion | None:
        """A Python file may have a `capture` that is not Talon's, or a rule that it completes."""
        with suppress(TextcompError):
            return _SYNTAX.parse(rule, self.expansion)
        return None

    def entries_as_commands(self) -> list[Expansion]:
        """Those of the lists that nothing uses, unless a capture that was not read may use them."""
        used = {key[1:] for key in self._known}
        unread = (name for name, has in self.files.has_values.items() if not has)
        hints = {word for name in unread for word in _stems(name)}
        unused = [name for name in self.lists if name not in used]
        kept = [name for name in unused if not self.captures and hints.isdisjoint(_stems(name))]
        if others := [name for name in unused if name not in kept]:
            self.files.note(f"No command that was read uses these lists: {some(others)}.")
        return [entry for name in kept for entry in self.lists[name].values()]


def _stems(name: str) -> list[str]:
    return [word.removesuffix("s") for word in name.split("_")]


def _header_and_body(path: Path, text: str) -> tuple[list[Text], list[Text]]:
    lines = list(lines_of(path, text))
    dash = next((at for at, line in enumerate(lines) if not line.strip("-")), -1)
    return lines[: max(dash, 0)], lines[dash + 1 :]


def _plain_name(name: str) -> str:
    return re.sub(r"^(user|self)\.", "", name.strip())


def _entry(line: Text) -> tuple[Text, str]:
    said, _, value = (side.strip() for side in line.partition(":"))
    value = re.sub(r"""^(["'])(.*)\1$""", r"\2", value)
    return line.edited(said), value or said


def _commands(body: list[Text]) -> Iterator[tuple[Text, str]]:
    """Each spoken rule with its script, which may go on in indented lines."""
    entries: list[tuple[Text, list[str]]] = []
    for line in body:
        rule, colon, script = line.partition(":")
        if line[0].isspace() and entries:
            entries[-1][1].append(line)
        elif colon:
            entries.append((line.edited(rule.strip()), [script]))
        else:
            message = "this is no command. Write what is said, a colon, then the action."
            raise line.origin.error(message)
    for said, script_lines in entries:
        if not _NOT_SPOKEN.match(said):
            yield said, " ".join(" ".join(script_lines).split()) or said
