"""Reads CQL, the corpus query language of CWB and Sketch Engine."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NoReturn

from textcomp.errors import TextcompError, some

ATTRIBUTES = ("word", "lemma", "pos", "tag", "feats", "deprel")
SYNONYMS = {"lc": "word", "form": "word", "upos": "pos", "xpos": "tag", "lemma_lc": "lemma"}
MOST_REPEATS, DEEPEST = 100, 20
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|</?s ?/?>|!?==?|%\w+|\w+|\S""")
_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}


@dataclass(frozen=True)
class Value:
    """A token whose attribute matches a regular expression, or with `is_literal` equals it."""

    attribute: str
    pattern: str
    any_case: bool = False
    is_literal: bool = False

    def __str__(self) -> str:
        return f'{self.attribute}="{self.pattern}"'


@dataclass(frozen=True)
class Logic:
    """A token that meets all, any or none of some conditions. All of none is any token."""

    needs: Literal["all", "any", "none"]
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True)
class Edge:
    """The start or the end of a sentence."""

    is_start: bool


@dataclass(frozen=True)
class Repeat:
    """A pattern from `least` to `most` times in a row."""

    part: "Pattern"
    least: int
    most: int | None


@dataclass(frozen=True)
class Choice:
    """Any one of some sequences of patterns."""

    branches: tuple[tuple["Pattern", ...], ...]


Condition = Value | Logic
Pattern = Condition | Edge | Repeat | Choice


def is_cql(query: str) -> bool:
    """Whether a query is CQL, and no phrase. A transcript's mark, such as [noise], is a phrase."""
    opens = re.match(r"""\s*(\(\s*)*(\[(?![\w-]+\](\s|$))|<s>)""", query)
    return bool(opens or re.search(r"""\[\s*\w+\s*!?=+\s*["']|" *\[\]""", query))


def parse(query: str) -> Choice:
    """A query as a tree, or an error that says where it goes wrong."""
    reader = _Reader(re.sub("[“”„]", '"', query))
    found = reader.choice()
    if reader.take("within") and not (reader.take("s") or reader.take("<s/>", "<s />", "<s>")):
        reader.fail("<s/>, since a hit always lies within one sentence")
    reader.take(";")
    if reader.next:
        reader.fail('a token, such as [word="rain"]')
    if _may_be_empty(found):
        raise TextcompError(f"the query {query} matches no word at all. Make one token required.")
    return found


def values(pattern: Pattern, is_negated: bool = False) -> Iterator[tuple[Value, bool]]:
    """Each test of an attribute, and whether it is negated."""
    match pattern:
        case Value():
            yield pattern, is_negated
        case Logic(needs, parts):
            for part in parts:
                yield from values(part, is_negated != (needs == "none"))
        case Repeat(repeated):
            yield from values(repeated)
        case Choice(branches):
            for each in (each for branch in branches for each in branch):
                yield from values(each)


def _may_be_empty(pattern: Pattern) -> bool:
    match pattern:
        case Repeat(part, least):
            return least == 0 or _may_be_empty(part)
        case Choice(branches):
            return any(all(map(_may_be_empty, branch)) for branch in branches)
    return isinstance(pattern, Edge)


class _Reader:
    """Recursive descent over a query's tokens."""

    def __init__(self, query: str) -> None:
        self.query, self.tokens, self.depth = query, list(_TOKEN.finditer(query))[::-1], 0

    @property
    def next(self) -> str:
        return self.tokens[-1][0] if self.tokens else ""

    def take(self, *wanted: str) -> str:
        return self.tokens.pop()[0] if self.next in wanted else ""

    def expect(self, wanted: str) -> None:
        if not self.take(wanted):
            self.fail(wanted)

    def fail(self, expected: str) -> NoReturn:
        rest = self.query[self.tokens[-1].start() :] if self.tokens else ""
        place = f"at {rest[:30]}" if rest else "at its end"
        raise TextcompError(f"the query is not CQL {place}: expected {expected}.")

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise TextcompError(f"the query nests over {DEEPEST} brackets. Write it more simply.")

    def choice(self) -> Choice:
        branches = [self.sequence()]
        while self.take("|"):
            branches.append(self.sequence())
        return Choice(tuple(branches))

    def sequence(self) -> tuple[Pattern, ...]:
        found = [self.repeated()]
        while self.next and self.next[0] in "[(<\"'":
            found.append(self.repeated())
        return tuple(found)

    def repeated(self) -> Pattern:
        part = self.element()
        if sign := self.take(*_REPEATS):
            return Repeat(part, *_REPEATS[sign])
        if not self.take("{"):
            return part
        least = self.number() or 0
        most = self.number() if self.take(",") else least
        if max(least, most or 0) > MOST_REPEATS or (most is not None and most < max(least, 1)):
            self.fail(f"a range such as {{0,2}}, from 0 to {MOST_REPEATS}")
        self.expect("}")
        return Repeat(part, least, most)

    def number(self) -> int | None:
        return int(self.take(self.next)) if self.next.isdecimal() else None

    def element(self) -> Pattern:
        if edge := self.take("<s>", "</s>"):
            return Edge(edge == "<s>")
        if self.take("("):
            self.descend()
            inner = self.choice()
            self.expect(")")
            self.depth -= 1
            return inner
        if not self.take("["):
            return self.value("word")
        condition = Logic("all") if self.next == "]" else self.either()
        self.expect("]")
        return condition

    def either(self) -> Condition:
        parts = [self.both()]
        while self.take("|"):
            parts.append(self.both())
        return Logic("any", tuple(parts))

    def both(self) -> Condition:
        parts = [self.test()]
        while self.take("&"):
            parts.append(self.test())
        return Logic("all", tuple(parts))

    def test(self) -> Condition:
        if sign := self.take("!", "("):
            self.descend()
            inner = Logic("none", (self.test(),)) if sign == "!" else self.either()
            if sign == "(":
                self.expect(")")
            self.depth -= 1
            return inner
        if (attribute := SYNONYMS.get(self.next.lower(), self.next.lower())) not in ATTRIBUTES:
            self.fail(f"one of {some(ATTRIBUTES)}")
        is_folded = self.take(self.next).lower().endswith("lc")
        sign = self.take("=", "!=", "==", "!==") or self.fail("= or !=")
        value = self.value(attribute, is_folded, sign.endswith("=="))
        return Logic("none", (value,)) if sign[0] == "!" else value

    def value(self, attribute: str, any_case: bool = False, is_literal: bool = False) -> Value:
        if len(self.next) < 2 or self.next[0] not in "\"'":
            self.fail('a value in quotes, as in [lemma="be"]')
        pattern = self.take(self.next)[1:-1]
        if self.next.startswith("%") and self.next not in ("%c", "%l", "%cl", "%lc"):
            self.fail("the flag %c, for any letter case, or %l, for a literal")
        flags = self.take("%c", "%l", "%cl", "%lc")
        return Value(attribute, pattern, any_case or "c" in flags, is_literal or "l" in flags)
