"""The one form that every command set is read into: rule expansions with semantic tags."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from textcomp.errors import TextcompError
from textcomp.vocabularies.lexicons import without_punctuation

Tag = tuple[str, str]  # a slot and its value; an intent has no slot name
Tags = tuple[Tag, ...]


@dataclass(eq=False)
class Expansion:
    """A part of a grammar. Build one with the class methods.

    Two phrases mean the same if they pass the same `tags`; one that passes none means itself.
    The one part of a `rule` is the expansion that it refers to, which may be filled in later.
    """

    kind: Literal["text", "sequence", "choice", "repeat", "rule"]
    text: str = ""  # a space ends a word; letters without one join the next text
    parts: list["Expansion"] = field(default_factory=list)
    weights: Sequence[float] = ()
    tags: Tags = ()

    @classmethod
    def words(cls, text: str) -> "Expansion":
        """Whole words, said in order."""
        return cls.letters(f"{without_punctuation(text)} ")

    @classmethod
    def letters(cls, text: str) -> "Expansion":
        """Text whose ends may be parts of words, as in `light[s]`."""
        return cls.sequence(cls("text", piece) for piece in re.findall(r"[^ ]+ ?| ", text))

    @classmethod
    def sequence(cls, parts: Iterable["Expansion"]) -> "Expansion":
        listed = list(parts)
        return listed[0] if len(listed) == 1 else cls("sequence", parts=listed)

    @classmethod
    def choice(cls, parts: Iterable["Expansion"], weights: Sequence[float] = ()) -> Self:
        """One of `parts`, by default equally likely. A choice of none cannot be said."""
        listed = list(parts)
        return cls("choice", parts=listed, weights=weights or [1.0] * len(listed))

    def optional(self) -> "Expansion":
        return Expansion.choice([self, Expansion("sequence")])

    def repeated(self, least: int = 1, most: int | None = None) -> "Expansion":
        """From `least` to `most` times, or without end."""
        rest = Expansion("repeat", parts=[self]).optional() if most is None else None
        for _ in range((most or 0) - least):
            rest = Expansion.sequence(filter(None, [self, rest])).optional()
        return Expansion.sequence(filter(None, [*[self] * least, rest]))

    def meaning(self, value: object, slot: str = "") -> "Expansion":
        """The same with an intent, or with a value for a `slot`."""
        tags = ((slot, str(value)),)
        if self.kind == "text":
            return Expansion("text", self.text, tags=tags + self.tags)
        return Expansion("sequence", parts=[self], tags=tags)


@dataclass(frozen=True)
class Grammar:
    """A command set: all that can be said, and the `language` that its files declare.

    With `has_contexts`, the product decides among the meanings of one wording, so they do not
    clash.
    """

    start: Expansion
    language: str | None = None
    has_contexts: bool = False
    path: Path | None = None

    def error(self, message: str) -> TextcompError:
        return TextcompError(message, file=self.path)


def label_of(tags: Tags) -> str:
    """A meaning as it is shown: the intent, then the slots in any order of speaking."""
    ordered = sorted(tags, key=lambda tag: tag[0])
    return ", ".join("=".join(filter(None, tag)) for tag in ordered)
