"""Talon's .talon files and .talon-list files. A command's intent is its action."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import textcomp
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .bnf import ExpansionParser, Token

_NOT_SPOKEN = re.compile(r"(key|settings|tag|face|gamepad|noise|parrot|deck|action|midi)\(")

Lists = dict[str, list[Expansion]]


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    summary = "Talon's commands and lists"
    register(CommandFormat("talon", summary, read=read, extensions=[".talon", ".talon-list"]))


def read(files: CommandFiles) -> Grammar:
    """The entries of a list that no command uses are commands themselves."""
    lists: Lists = defaultdict(list)
    scripts, contexts = {}, set()
    for path, text in files.texts.items():
        header, body = _header_and_body(text)
        if ".talon-list" in path.name.lower():
            declared = (line[5:] for line in header if line.startswith("list:"))
            name = _plain_name(next(declared, path.name.partition(".")[0]))
            lists[name] += (_entry(line, name) for _, line in body)
        else:
            scripts[path] = body
            contexts.add(tuple(header))
    commands = [
        _Rule(path, line, rule, lists, files).whole().meaning(action)
        for path, body in scripts.items()
        for line, rule, action in _commands(path, body)
    ]
    commands += [entry for name in lists if name not in files.asked for entry in lists[name]]
    if len(contexts) > 1:
        files.note(
            "All files compete, whatever their context. Check apart those never active together."
        )
    return Grammar(Expansion.choice(commands), has_contexts=len(files.texts) > 1)


def _header_and_body(text: str) -> tuple[list[str], list[tuple[int, str]]]:
    numbered = enumerate(map(str.rstrip, text.split("\n")), 1)
    lines = [(at, line) for at, line in numbered if line and not line.lstrip().startswith("#")]
    dash = next((at for at, (_, line) in enumerate(lines) if not line.strip("-")), -1)
    return [line for _, line in lines[: max(dash, 0)]], lines[dash + 1 :]


def _plain_name(name: str) -> str:
    return re.sub(r"^(user|self)\.", "", name.strip())


def _entry(line: str, name: str) -> Expansion:
    said, _, value = (side.strip() for side in line.partition(":"))
    return Expansion.words(said).meaning(re.sub(r"""^(["'])(.*)\1$""", r"\2", value) or said, name)


def _commands(path: Path, body: list[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    """Each spoken rule, with its line and its script, which may go on in indented lines."""
    entries: list[tuple[int, str, list[str]]] = []
    for number, line in body:
        rule, colon, script = line.partition(":")
        if line[0].isspace() and entries:
            entries[-1][2].append(line)
        elif colon:
            entries.append((number, rule.strip(), [script]))
        else:
            message = "this is no command. Write what is said, a colon, then the action."
            raise textcomp.TextcompError(message, file=path, line=number)
    for number, rule, script_lines in entries:
        if not _NOT_SPOKEN.match(rule):
            yield number, rule, " ".join(" ".join(script_lines).split()) or rule


class _Rule(ExpansionParser):
    PATTERN = re.compile(
        r"""(?P<skip>[\s^$]+)|(?P<rule><[\w.]+>|\{[\w.]+\})|(?P<mark>[|*+()\[\]])
        |(?P<word>[^\s^$|*+()\[\]<>{}]+)|(?P<stray>.)""",
        re.VERBOSE,
    )

    def __init__(self, path: Path, line: int, rule: str, lists: Lists, files: CommandFiles) -> None:
        super().__init__(path, rule, line)
        self.lists, self.files = lists, files

    def whole(self) -> Expansion:
        expansion = self.expansion()
        self.expect("end", "a colon")
        return expansion

    def reference(self, token: Token) -> Expansion:
        """Captures are defined in Python, so one has the values of the list of its name."""
        name = _plain_name(token.text[1:-1])
        return self.files.slot(name, self.lists.get(name, ()), [token.text[1:-1]])
