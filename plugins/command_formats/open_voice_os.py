"""The .intent files of OpenVoiceOS and Mycroft skills, with their .entity and .voc files."""

import re
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from textcomp.errors import some
from textcomp.vocabularies import CommandFiles, Expansion, Grammar

from .bnf import Syntax
from .documents import lines_of

_SYNTAX = Syntax(  # `light(s|)` is one word, so spaces are kept
    r"""(?P<skip>:0)|(?P<rule>\{+[\w :.-]+\}+|<[\w.-]+>)|(?P<mark>[|()\[\]])
    |(?P<word>[^|()\[\]<>{}:]+|:)""",
    allows_nothing=True,
    words=lambda text: Expansion.letters(re.sub(r"(?:[\s,!?;¿¡]|[.:](?!\w))+", " ", text)),
)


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
        parsed = ((_SYNTAX.parse(line, partial(reference, path.parent)), line) for line in found)
        space = Expansion.letters(" ")
        return [Expansion.sequence([said, space]).at(*line.origin) for said, line in parsed]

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
