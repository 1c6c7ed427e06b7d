"""Parses the rule expansions that JSGF, ABNF, Talon and others write in much the same way."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar, NamedTuple

from textcomp import TextcompError
from textcomp.vocabularies import Expansion
from textcomp.vocabularies.expansions import MOST_VALUES, Origin

from .semantics import tagged

MOST_NESTING = 100
MOST_REPEATS = 100
_ITEMS = ("word", "quoted", "rule", "tag", "(", "[")


class Token(NamedTuple):
    kind: str
    text: str
    line: int


class ExpansionParser(ABC):
    """A recursive descent over the tokens of a subclass's `PATTERN`.

    Its groups are skip, word, quoted, rule, tag, weight, repeat, mark, and stray for the rest.
    """

    PATTERN: re.Pattern[str]
    ALLOWS_NOTHING = False  # as an alternative, as in (please|)
    AS_WRITTEN: ClassVar[dict[int, int]] = {}  # the file's marks, where they were translated

    def __init__(self, path: Path | str | None, text: str, line: int = 1) -> None:
        self.path = path
        self._tokens = self._scan(text, line)
        self.next = next(self._tokens)

    @abstractmethod
    def reference(self, token: Token) -> Expansion:
        """What a token of the kind `rule` stands for."""

    def error(self, message: str, line: int | None = None) -> TextcompError:
        return TextcompError(message, file=self.path, line=line)

    def origin(self, line: int) -> Origin:
        return Origin(self.path, line)

    def words(self, text: str) -> Expansion:
        return Expansion.words(text)

    def tagged(self, node: Expansion, tag: str) -> Expansion:
        return tagged(node, re.sub(r"^\{(!\{)?|(\}!)?\}$", "", tag))

    def whole(self) -> Expansion:
        """The expansion that is all of the text."""
        expansion = self.expansion()
        self.expect("end", "the end of the command")
        return expansion

    def expansion(self, depth: int = 0) -> Expansion:
        if depth > MOST_NESTING:
            message = f"brackets nest over {MOST_NESTING} deep, which is the limit. Flatten them."
            raise self.error(message, self.next.line)
        parts: list[Expansion] = []
        weights = []
        while not parts or self.take("|"):
            weights.append(self._weight() if self.next.kind == "weight" else 1.0)
            line, items = self.next.line, [] if self.ALLOWS_NOTHING else [self._item(depth)]
            while self.next.kind in _ITEMS:
                items.append(self._item(depth))
            parts.append(Expansion.sequence(items).at(self.path, line))
        return parts[0] if weights == [1] else Expansion.choice(parts, weights)

    def take(self, text: str) -> bool:
        if found := self.next.text == text:
            self.next = next(self._tokens)
        return found

    def expect(self, kind: str, wanted: str) -> Token:
        token = self.next
        if token.kind != kind:
            wanted = wanted.translate(self.AS_WRITTEN)
            found = f"'{token.text[:40].translate(self.AS_WRITTEN)}'" if token.text else "the end"
            hint = " Is a ';' missing before this rule?" if token.kind == "=" else " Correct it."
            raise self.error(f"expected {wanted} but found {found}.{hint}", token.line)
        self.next = next(self._tokens, token)
        return token

    def _weight(self) -> float:
        _, text, line = self.expect("weight", "")
        figure = re.fullmatch(r"/\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)f?\s*/", text, re.IGNORECASE)
        if not figure or not (float(figure[1]) == 0 or 1e-30 < float(figure[1]) < 1e30):
            raise self.error(f"{text} is not a weight. Give 0 or more, as in /2.5/.", line)
        return float(figure[1])

    def _item(self, depth: int) -> Expansion:
        node = Expansion.sequence([]) if self.next.kind == "tag" else self._atom(depth)
        while self.next.kind in ("*", "+", "repeat", "tag"):
            kind, text, line = self.expect(self.next.kind, "")
            if kind == "tag":
                node = self.tagged(node, text)
            else:
                counts = {"*": "0-", "+": "1-"}.get(kind) or text[1:-1].partition("/")[0]
                node = repeated(node, counts, self.origin(line))
        return node

    def _atom(self, depth: int) -> Expansion:
        kind = self.next.kind
        token = self.expect(kind if kind in _ITEMS else "word", "a word or a rule")
        if kind in ("(", "["):
            is_empty = kind == "(" and self.next.kind == ")"
            node = Expansion.sequence([]) if is_empty else self.expansion(depth + 1)
            self.expect(closer := ")" if kind == "(" else "]", f"'{closer}'")
            return node if kind == "(" else node.optional()
        if kind == "rule":
            return self.reference(token)
        is_quoted = kind == "quoted"
        return self.words(re.sub(r"\\(.)", r"\1", token.text[1:-1]) if is_quoted else token.text)

    def _scan(self, text: str, line: int) -> Iterator[Token]:
        for match in self.PATTERN.finditer(text):
            kind = match[0] if match.lastgroup == "mark" else str(match.lastgroup)
            if kind == "stray":
                raise self.error(f"'{match[0]}' has no partner. Close or remove it.", line)
            if kind != "skip":
                yield Token(kind, match[0], line)
            line += match[0].count("\n")
        yield Token("end", "", line)


def repeated(node: Expansion, counts: str, origin: Origin) -> Expansion:
    """`counts` is `2`, `0-3` or `1-`."""
    found = re.fullmatch(r"(\d{1,3})(-(\d{1,3})?)?", counts.replace(" ", ""))
    least = int(found[1]) if found else -1
    most = least if not found or not found[2] else int(found[3]) if found[3] else None
    if not 0 <= least <= (least if most is None else most) <= MOST_REPEATS:
        message = f"'{counts}' is no number of repeats up to {MOST_REPEATS}. Write 2, 0-3 or 1-."
        raise origin.error(message)
    return node.repeated(least, most)


def numbers(origin: Origin, first: int, last: int, step: int = 1) -> list[str]:
    """The numbers of a range in a template, with both its ends."""
    if step < 1 or not 0 <= (last - first) // step < MOST_VALUES:
        raise origin.error(f"the range {first}..{last} needs from 1 to {MOST_VALUES:,} numbers.")
    return list(map(str, range(first, last + 1, step)))
