"""The grammar: the one form of a command set, whether it came from a list or a product's files."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.vocabularies.expansions import Expansion, Origin
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.meanings import COMMAND, CONDITION, DEFAULT, Tags

DEEPEST_COMMAND = 100  # choices within choices, below which a grammar is not taken apart
# Where one command may follow another in a breath, the conditions of those that may be the first
# and the second.
LEADS, FOLLOWS = "chain~first", "chain~second"


@dataclass(frozen=True, eq=False)
class Command:
    """One of a grammar's top-level alternatives, with the `tags` of all its phrases."""

    expansion: Expansion
    tags: Tags
    origin: Origin

    @cached_property
    def _places(self) -> dict[str, Origin]:
        places: dict[str, Origin] = {}
        waiting, seen = [(self.expansion, self.origin)], set()
        for node, outer in waiting:
            if node not in seen:
                seen.add(node)
                waiting += ((part, node.origin or outer) for part in node.parts)
                if node.kind == "text":
                    places.setdefault(node.text.strip().lower(), node.origin or outer)
        return places

    def has(self, word: str) -> bool:
        return word.lower() in self._places

    def origin_of(self, words: str) -> Origin:
        """Where one of these words is written: in the command, or in a rule or list of it."""
        found = (self._places.get(word) for word in words.lower().split())
        return next(filter(None, found), self.origin)


@dataclass(frozen=True)
class Grammar:
    """A command set: all that can be said from `start`, and the `language` that its files declare.

    textcomp fills in the rest: the `path` that was read, the slots that are `left_out` for lack of
    values, those whose values are `ignored`, and the commands as they were `listed`, if they were.
    """

    start: Expansion
    language: str | None = None
    path: Path | str | None = None
    left_out: Sequence[str] = ()
    ignored: Collection[str] = ()
    listed: WordList | None = None

    @classmethod
    def of_list(cls, listed: WordList) -> "Grammar":
        """A choice among plain commands. Its expansions are made only if they are needed."""
        return cls(Expansion.choice([]), path=listed.file, listed=listed)

    def error(self, message: str) -> TextcompError:
        return TextcompError(message, file=self.path)

    @property
    def omission(self) -> str:
        """A sentence that says what is left out, if anything is."""
        if not self.left_out:
            return ""
        names = some((f"{{{name}}}" for name in self.left_out), 12)
        return (
            f"Left out, for lack of values: everything with {names}. Give some, as in "
            f"--slot {self.left_out[0]}=one,two or --slot {self.left_out[0]}=FILE."
        )

    @property
    def slots(self) -> set[str]:
        """The names of the slots that have values."""
        names = {slot.removeprefix(DEFAULT) for node in self._whole.walk() for slot, _ in node.tags}
        return {name for name in names if name and name.isprintable()}

    @property
    def meanings(self) -> set[str]:
        """Its intents, and its slots with their values, in lower case."""
        tags = {tag for node in self._whole.walk() for tag in node.tags}
        return {"=".join(filter(None, tag)).removeprefix(DEFAULT).lower() for tag in tags}

    def adding(self, texts: Sequence[str]) -> "Grammar":
        """The same with more commands, each as likely as an average one."""
        labels = [f"new: {text}" for text in texts]
        if listed := self.listed:
            more = replace(
                listed,
                texts=[*listed.texts, *texts],
                frequencies=np.pad(listed.frequencies, (0, len(texts)), "mean"),
                intents=listed.intents and listed.intents + labels,
                lines=listed.lines and [*listed.lines, *[None] * len(texts)],
            )
            return Grammar.of_list(more)
        added = [Expansion.words(text).at("--add", None) for text in texts]
        if any(command.tags for command in self.commands):
            added = list(map(Expansion.meaning, added, labels))
        added = [new.only_if(LEADS, FOLLOWS) for new in added] if self.has_chains else added
        weights = [len(self.commands), *[1] * len(added)]
        return replace(self, start=Expansion.choice([self._whole, *added], weights))

    def renaming(self, words: Mapping[str, str]) -> "Grammar":
        """The same with some whole words replaced, wherever they are written."""
        others = {word.lower(): other for word, other in words.items()}

        def renamed(node: Expansion) -> Expansion:
            if not (other := others.get(node.text.strip().lower())):
                return node
            parts = [Expansion.letters(other + " " * node.text.endswith(" "))]
            return replace(node, kind="sequence", text="", parts=parts)

        return replace(self, start=self._whole.with_texts(renamed), listed=None)

    @property
    def has_chains(self) -> bool:
        return any((CONDITION, LEADS) in command.tags for command in self.commands)

    @property
    def top(self) -> Expansion:
        """The choices of `start` that lead to its commands, with a numbered node for each."""
        return self._taken_apart[0]

    @property
    def commands(self) -> list[Command]:
        return self._taken_apart[1]

    @cached_property
    def fingerprints(self) -> list[int]:
        """For each command, a number that changes with what it says or means."""
        hashes: dict[Expansion, int] = {}
        is_recursive = False
        for node in self.top.walk():
            parts = tuple(map(hashes.get, node.parts))
            is_recursive |= None in parts
            hashes[node] = hash(
                (node.kind, node.text, node.tags, parts, tuple(map(bool, node.weights)))
            )
        everything = is_recursive and hashes[self.top]  # a loop hides some parts from a hash
        return [hash((each.tags, hashes[each.expansion], everything)) for each in self.commands]

    @cached_property
    def _whole(self) -> Expansion:
        if (listed := self.listed) is None:
            return self.start
        parts = [
            Expansion.words(text).at(*listed.origin(at)) for at, text in enumerate(listed.texts)
        ]
        if listed.intents:
            parts = list(map(Expansion.meaning, parts, listed.intents))
        rarely = 1e-12 * listed.frequencies.max()  # a command that was never said is still a rival
        return Expansion.choice(parts, listed.frequencies.clip(rarely).tolist())

    @cached_property
    def _taken_apart(self) -> tuple[Expansion, list[Command]]:
        commands: list[Command] = []
        seen: set[Expansion] = set()

        def apart(node: Expansion, tags: Tags, origin: Origin, depth: int) -> Expansion:
            origin = node.origin or origin
            is_wrapper = node.kind in ("sequence", "rule") and len(node.parts) == 1
            if (is_wrapper or node.kind == "choice") and node not in seen and depth:
                seen.add(node)
                parts = [apart(part, tags + node.tags, origin, depth - 1) for part in node.parts]
                return parts[0] if is_wrapper else Expansion.choice(parts, node.weights)
            number, tags = str(len(commands)), tags + node.tags
            node = replace(node, tags=()) if node.tags else node
            commands.append(Command(node, tags, origin))
            return Expansion("command", number, [node], tags=((COMMAND, number), *tags))

        return apart(self._whole, (), Origin(self.path), DEEPEST_COMMAND), commands
