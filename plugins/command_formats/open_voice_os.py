"""The .intent files of OpenVoiceOS and Mycroft skills, with their .entity and .voc files."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from pathlib import Path

import textcomp
from textcomp.errors import some
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .bnf import ExpansionParser, Token
from .documents import Text, lines_of


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    summary = "The .intent files of OpenVoiceOS and Mycroft"
    register(CommandFormat("openvoiceos", summary, read=read, extensions=[".intent"]))


def read(files: CommandFiles) -> Grammar:
    """A file's name is its intent, and a folder such as locale/en-us gives its language."""
    language = files.language_among(map(_locale, files.texts))
    paths = [path for path in files.texts if _locale(path) in (language, None)]
    near = [*files.beside(".entity"), *files.beside(".voc")]
    shared = {path.name: path for path in near if _locale(path) in (language, None)}
    used: set[str] = set()

    def lines(path: Path) -> list[Expansion]:
        used.add(path.name)
        found = lines_of(path, files.read(path), ("#", "//"))
        return [_Template(line, reference).whole() for line in found]

    @cache
    def reference(folder: Path, text: str) -> Expansion:
        name = text.strip("{}<> ").rpartition(":")[2]
        own = folder / f"{name}.{'voc' if text[0] == '<' else 'entity'}"
        path = own if own.is_file() else shared.get(own.name)
        values = lines(path) if path else []
        if not values:
            return files.free_text(name)
        return Expansion.choice(values) if text[0] == "<" else files.slot(name, values)

    intents = (Expansion.choice(lines(path)).meaning(path.stem) for path in paths)
    grammar = Grammar(Expansion.choice(intents), language)
    if unused := sorted(name for name in shared if name.endswith(".voc") and name not in used):
        files.note(f"Intents that Python builds from keywords are left out: {some(unused, 4)}.")
    return grammar


def _locale(path: Path) -> str | None:
    folders = path.absolute().parts[:-1]
    for parent, name in reversed(list(pairwise(folders))):
        if parent in ("locale", "vocab") and re.fullmatch(r"[a-z]{2,3}([-_]\w{2,4})?", name):
            return name
    return None


class _Template(ExpansionParser):
    """`light(s|)` is one word, so spaces are kept."""

    PATTERN = re.compile(
        r"""(?P<skip>:0)|(?P<rule>\{+[\w :.-]+\}+|<[\w.-]+>)|(?P<mark>[|()\[\]])
        |(?P<word>[^|()\[\]<>{}:]+|:)|(?P<stray>.)""",
        re.VERBOSE,
    )
    ALLOWS_NOTHING = True

    def __init__(self, line: Text, resolve: Callable[[Path, str], Expansion]) -> None:
        super().__init__(line.origin.file, line, line.origin.line or 1)
        self.resolve = resolve

    def whole(self) -> Expansion:
        return Expansion.sequence([super().whole(), Expansion.letters(" ")]).at(
            self.path, self.next.line
        )

    def words(self, text: str) -> Expansion:
        return Expansion.letters(re.sub(r"(?:[\s,!?;¿¡]|[.:](?!\w))+", " ", text))

    def reference(self, token: Token) -> Expansion:
        return self.resolve(Path(str(self.path)).parent, token.text)
