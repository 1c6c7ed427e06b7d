"""What JSGF and SRGS share: files of named rules that refer to one another."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from textcomp.errors import unknown
from textcomp.vocabularies import CommandFiles, Expansion, Grammar
from textcomp.vocabularies.expansions import Origin, postorder

from .documents import Text

_RULE_VALUE = re.compile(r"""(?:rules\.|meta\.|rules\[["']|\$(?=[\w$]))([\w$-]+)""")
_LAST_RULE = {"latest", "current", "$"}


class GrammarFile(ABC):
    """A file's rules. Once it is linked, the one part of each reference is its rule."""

    def __init__(self, path: Path, files: CommandFiles) -> None:
        self.path, self.files, self.name = path, files, ""
        self.language: str | None = None
        self.root: str | None = None
        self.rules: dict[str, Expansion] = {}
        self.public: list[str] = []
        self.references: list[tuple[Expansion, Text]] = []
        self.parse(Text.at(files.read(path), Origin(path, 1)))

    @abstractmethod
    def parse(self, text: Text) -> None: ...

    @abstractmethod
    def link(self, known: list[Self], imported: Callable[[Path], Self]) -> None:
        """Resolve the references, to the `known` files or to others."""

    def define(self, name: Text, body: Expansion, is_public: bool) -> None:
        if name in self.rules:
            raise name.origin.error(f"<{name}> is defined twice. Join the two.")
        self.rules[name] = body
        self.public += [name] * is_public

    def refer(self, name: str, address: Text) -> Expansion:
        if name in ("NULL", "VOID") and address.lstrip("#") == name:
            return Expansion.sequence([]) if name == "NULL" else Expansion.choice([])
        self.references.append((node := Expansion("rule", name), address))
        return node

    @classmethod
    def read(cls, files: CommandFiles) -> Grammar:
        """The commands are the root or the public rules of the files that no other imports."""
        parsed = [cls(path, files) for path in files.texts]
        language = files.language_among(each.language for each in parsed)
        parsed = [each for each in parsed if each.language in (language, None)]
        known, by_path, imports = list(parsed), {e.path.resolve(): e for e in parsed}, set()

        def imported(path: Path) -> Any:
            if (path := path.resolve()) not in by_path:
                known.append(by_path.setdefault(path, cls(path, files)))
            imports.update({by_path[path]} - {user})
            return by_path[path]

        for user in known:  # which grow meanwhile
            user.link(known, imported)
        for body in (body for each in known for body in each.rules.values()):
            _keep_words_as_values(body)
        rules = {name: rule for each in parsed for name, rule in each.rules.items()}
        starts = [_rule(rules, name.strip("<>$#")) for name in files.rules] or [
            _rule(each.rules, name)
            for each in [each for each in parsed if each not in imports] or parsed
            for name in ([each.root] if each.root else each.public)
        ]
        if not starts:
            message = "no rule is public, or the root. Declare one, or give --rule."
            raise Origin(parsed[0].path).error(message)
        return Grammar(Expansion.choice(Expansion("rule", parts=[s]) for s in starts), language)


def _rule(rules: dict[str, Expansion], name: str) -> Expansion:
    if name not in rules:
        raise unknown("rule", name, rules)
    return rules[name]


def _keep_words_as_values(body: Expansion) -> None:
    """Where a script takes the value of a rule without tags, that is the words said."""
    nodes = list(postorder(body, lambda node: node.parts * (node.kind != "rule")))
    taken = {n for node in nodes for _, script in node.tags for n in _RULE_VALUE.findall(script)}
    for node in nodes:
        is_taken = node.kind == "rule" and not taken.isdisjoint({node.text, *_LAST_RULE})
        if is_taken and not any(inner.tags for inner in node.walk()):
            node.parts = [node.parts[0].verbatim(node.text)]
