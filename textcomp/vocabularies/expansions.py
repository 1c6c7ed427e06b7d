"""Rule expansions with semantic tags: the parts of which every command set is built."""

import re
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeVar

from textcomp.errors import TextcompError
from textcomp.vocabularies.lexicons import without_punctuation
from textcomp.vocabularies.meanings import CONDITION, DEFAULT, Tags

MOST_VALUES = 20_000  # of one slot

Node = TypeVar("Node", bound=Hashable)


class Origin(NamedTuple):
    """The file and line at which something is written, as far as they are known."""

    file: Path | str | None = None
    line: int | None = None

    @property
    def cells(self) -> tuple[str | None, int | None]:
        return (str(self.file) if self.file else None), self.line

    def error(self, message: str) -> TextcompError:
        return TextcompError(message, file=self.file, line=self.line)


@dataclass(eq=False)
class Expansion:
    """A part of a grammar. Build one with the class methods.

    Two phrases mean the same if they pass the same `tags`; one that passes none means itself.
    The one part of a `rule` is the expansion that it refers to, which may be filled in later.
    """

    kind: Literal["text", "sequence", "choice", "repeat", "rule", "command"]
    text: str = ""  # a space ends a word; letters without one join the next text
    parts: list["Expansion"] = field(default_factory=list)
    weights: Sequence[float] = ()
    tags: Tags = ()
    origin: Origin | None = None

    @classmethod
    def words(cls, text: str) -> "Expansion":
        """Whole words, said in order."""
        if not isinstance(text, str):
            raise TypeError(f"Expansion.words takes one string, not {text!r}")
        return cls.letters(f"{text if text.isalnum() else without_punctuation(text)} ")

    @classmethod
    def letters(cls, text: str) -> "Expansion":
        """Text whose ends may be parts of words, as in `light[s]`."""
        return cls.sequence(cls("text", piece) for piece in re.findall(r"[^ ]+ ?| ", text))

    @classmethod
    def sequence(cls, parts: Iterable["Expansion"]) -> "Expansion":
        listed = _checked(parts)
        return listed[0] if len(listed) == 1 else cls("sequence", parts=listed)

    @classmethod
    def choice(cls, parts: Iterable["Expansion"], weights: Sequence[float] = ()) -> Self:
        """One of `parts`, by default equally likely. A choice of none cannot be said."""
        listed = _checked(parts)
        if weights and (len(weights) != len(listed) or not min(weights) >= 0):
            raise ValueError("a choice needs a weight of 0 or more for each of its parts")
        return cls("choice", parts=listed, weights=weights or [1.0] * len(listed))

    def optional(self) -> "Expansion":
        return Expansion.choice([self, Expansion("sequence")])

    def repeated(self, least: int = 1, most: int | None = None) -> "Expansion":
        """From `least` to `most` times, or without end."""
        if not 0 <= least <= (least if most is None else most):
            raise ValueError(f"a part cannot be repeated from {least} to {most} times")
        rest = Expansion("repeat", parts=[self]).optional() if most is None else None
        for _ in range((most or 0) - least):
            rest = Expansion.sequence(filter(None, [self, rest])).optional()
        return Expansion.sequence(filter(None, [*[self] * least, rest]))

    def meaning(self, value: object, slot: str = "", is_default: bool = False) -> "Expansion":
        """The same with an intent, or with a value for a `slot`. A default yields to one said."""
        return self._tagged(((DEFAULT * is_default + slot, str(value)),))

    def only_if(self, *conditions: str) -> "Expansion":
        """The same, active only in a context. Commands compete if they can be active together.

        `app=a|b` is for a key that has one value at a time, `tag~a` for one that may have many,
        and `tag!a` is a negation.
        """
        return self._tagged(tuple((CONDITION, each) for each in conditions)) if conditions else self

    def at(self, file: Path | str | None, line: int | None) -> "Expansion":
        """The same, with the place in a file that findings are to name."""
        if file is None:
            return self
        if self.kind == "text":
            return Expansion("text", self.text, tags=self.tags, origin=Origin(file, line))
        return Expansion("sequence", parts=[self], origin=Origin(file, line))

    def walk(self) -> Iterator["Expansion"]:
        """Each expansion within this one, after its parts."""
        return postorder(self, attrgetter("parts"))

    def with_texts(self, change: Callable[["Expansion"], "Expansion"]) -> "Expansion":
        """A copy in which each text is changed."""
        copies = {n: change(n) if n.kind == "text" else replace(n) for n in self.walk()}
        for node, copy in copies.items():
            if node.parts:
                copy.parts = [copies[part] for part in node.parts]
        return copies[self]

    def verbatim(self, slot: str) -> "Expansion":
        """The same with each of its words as a value of a `slot`."""
        return self.with_texts(lambda node: node.meaning(node.text.strip().lower(), slot))

    def as_values(self, slot: str, outputs: dict["Expansion", str] | None = None) -> "Expansion":
        """A choice among its wordings, each of which is the value of a `slot`.

        In the value, the parts that are in `outputs` are replaced.
        """
        spelt: dict[Expansion, list[tuple[str, str, Tags]]] = {}
        for node in self.walk():
            if node.kind == "repeat" or not all(part in spelt for part in node.parts):
                raise TextcompError(f"the values of the slot '{slot}' are endless. List them.")
            parts = [spelt[part] for part in node.parts]
            ways = [[way] for part in parts for way in part] if node.kind == "choice" else None
            spelt[node] = [
                (
                    node.text * (node.kind == "text") + "".join(said for said, _, _ in way),
                    f" {outputs[node]} "
                    if outputs and node in outputs
                    else node.text * (node.kind == "text") + "".join(out for _, out, _ in way),
                    sum((tags for _, _, tags in way), node.tags),
                )
                for way in islice(product(*parts) if ways is None else ways, MOST_VALUES + 1)
            ]
            if len(spelt[node]) > MOST_VALUES:
                raise TextcompError(f"the slot '{slot}' has over {MOST_VALUES:,} values. Cut some.")
        values = (
            Expansion.letters(said)._tagged(
                (*tags, (slot, " ".join(out.split()))) if out.strip() else tags
            )
            for said, out, tags in spelt[self]
        )
        return Expansion.choice(values)

    def _tagged(self, tags: Tags) -> "Expansion":
        if self.kind == "text":
            return replace(self, tags=tags + self.tags)
        return Expansion("sequence", parts=[self], tags=tags)


def _checked(parts: Iterable[Expansion]) -> list[Expansion]:
    for part in (listed := list(parts)):
        if not isinstance(part, Expansion):
            raise TypeError(f"{part!r:.60} is no Expansion. Words go through Expansion.words")
    return listed


def postorder(
    first: Node, children: Callable[[Node], Iterable[Node]], done: Container[Node] = ()
) -> Iterator[Node]:
    """The nodes of a graph that are not `done`, each after its children unless they form a loop."""
    seen, path = {first}, [(first, iter(children(first)))]
    while path:
        for child in path[-1][1]:
            if child not in seen and child not in done:
                seen.add(child)
                path.append((child, iter(children(child))))
                break
        else:
            yield path.pop()[0]
