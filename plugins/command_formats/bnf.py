"""Parses the rule expansions that JSGF, SRGS's ABNF and Talon write in much the same way."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from textcomp import TextcompError
from textcomp.vocabularies import Expansion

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

    def __init__(self, path: Path, text: str, line: int = 1) -> None:
        self.path = path
        self._tokens = self._scan(text, line)
        self.next = next(self._tokens)

    @abstractmethod
    def reference(self, token: Token) -> Expansion:
        """What a token of the kind `rule` stands for."""

    def error(self, message: str, line: int | None = None) -> TextcompError:
        return TextcompError(message, file=self.path, line=line)

    def expansion(self, depth: int = 0) -> Expansion:
        if depth > MOST_NESTING:
            message = f"brackets nest over {MOST_NESTING} deep, which is the limit. Flatten them."
            raise self.error(message, self.next.line)
        parts: list[Expansion] = []
        weights = []
        while not parts or self.take("|"):
            weights.append(self._weight() if self.next.kind == "weight" else 1.0)
            items = [self._item(depth)]
            while self.next.kind in _ITEMS:
                items.append(self._item(depth))
            parts.append(Expansion.sequence(items))
        return Expansion.choice(parts, weights)

    def take(self, text: str) -> bool:
        if found := self.next.text == text:
            self.next = next(self._tokens)
        return found

    def expect(self, kind: str, wanted: str) -> Token:
        token = self.next
        if token.kind != kind:
            found = f"'{token.text[:40]}'" if token.text else "the end"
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
                node = tagged(node, re.sub(r"^\{(!\{)?|(\}!)?\}$", "", text))
            else:
                counts = {"*": "0-", "+": "1-"}.get(kind) or text[1:-1].partition("/")[0]
                node = repeated(node, counts, self.path, line)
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
        return Expansion.words(
            re.sub(r"\\(.)", r"\1", token.text[1:-1]) if is_quoted else token.text
        )

    def _scan(self, text: str, line: int) -> Iterator[Token]:
        for match in self.PATTERN.finditer(text):
            kind = match[0] if match.lastgroup == "mark" else str(match.lastgroup)
            if kind == "stray":
                raise self.error(f"'{match[0]}' has no partner. Close or remove it.", line)
            if kind != "skip":
                yield Token(kind, match[0], line)
            line += match[0].count("\n")
        yield Token("end", "", line)


def repeated(node: Expansion, counts: str, path: Path, line: int | None = None) -> Expansion:
    """`counts` is `2`, `0-3` or `1-`."""
    found = re.fullmatch(r"(\d{1,3})(-(\d{1,3})?)?", counts.replace(" ", ""))
    least = int(found[1]) if found else -1
    most = least if not found or not found[2] else int(found[3]) if found[3] else None
    if not 0 <= least <= (least if most is None else most) <= MOST_REPEATS:
        message = f"'{counts}' is no number of repeats up to {MOST_REPEATS}. Write 2, 0-3 or 1-."
        raise TextcompError(message, file=path, line=line)
    return node.repeated(least, most)
