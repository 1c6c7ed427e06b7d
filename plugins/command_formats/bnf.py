"""Parses the rule expansions that JSGF, ABNF, Talon and others write in much the same way."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from textcomp.vocabularies import Expansion
from textcomp.vocabularies.expansions import MOST_VALUES, Origin

from .documents import Text

MOST_NESTING = 100
MOST_REPEATS = 100
MARKS = "()[]|"  # a group, an option and a choice
_ITEMS = ("word", "quoted", "rule", "tag", "(", "[")
_ASSIGNMENT = re.compile(r"(?:(?:out|this|\$)\.?)?([\w.$]*) ?= ?(.+)")

Reference = Callable[[Text], Expansion]


class Token(NamedTuple):
    kind: str
    text: Text


def scripted(node: Expansion, script: str) -> Expansion:
    """`{on}`, `{out="on"}` and `{ out = 'on'; }` all mean on, and `{out.room="hall"}` is a slot.

    A tag follows those within its node, as it does in the text. No script is run.
    """
    marks = []
    for statement in " ".join(script.split()).split(";"):
        assignment = _ASSIGNMENT.fullmatch(statement.strip())
        slot, value = assignment.groups() if assignment else ("", statement)
        if value := value.strip(" \"'"):
            marks.append((slot, value))
    if node.kind == "text":
        return replace(node, tags=(*node.tags, *marks))
    return Expansion.sequence([node, Expansion("sequence", tags=tuple(marks))])


def _braced(node: Expansion, tag: str) -> Expansion:
    return scripted(node, re.sub(r"^\{(!\{)?|(\}!)?\}$", "", tag))


class Syntax(NamedTuple):
    """How a format writes expansions.

    The groups of the verbose `pattern` are skip, word, quoted, rule, tag, weight, repeat and mark.
    """

    pattern: str
    allows_nothing: bool = False  # as an alternative, as in (please|)
    words: Callable[[str], Expansion] = Expansion.words
    tagged: Callable[[Expansion, str], Expansion] = _braced
    marks: str = MARKS  # as the format writes them

    def parse(self, text: Text, reference: Reference) -> Expansion:
        """The expansion that is all of a text."""
        expansion = (parser := Parser(self, text, reference)).expansion()
        parser.expect("end", "the end of the command")
        return expansion


class Parser:
    """A recursive descent. `reference` says what a token of the kind `rule` stands for."""

    def __init__(self, syntax: Syntax, text: Text, reference: Reference) -> None:
        self.syntax, self.reference, self._tokens = syntax, reference, _tokens(syntax, text)
        self.next = next(self._tokens)

    def expansion(self, depth: int = 0) -> Expansion:
        if depth > MOST_NESTING:
            message = f"brackets nest over {MOST_NESTING} deep, which is the limit. Flatten them."
            raise self.next.text.origin.error(message)
        parts, weights = list[Expansion](), []
        while not parts or self.next.kind == "|":
            if parts:
                self.skip()
            weights.append(_weight(self.skip()) if self.next.kind == "weight" else 1.0)
            origin = self.next.text.origin
            items = [] if self.syntax.allows_nothing else [self._item(depth)]
            while self.next.kind in _ITEMS:
                items.append(self._item(depth))
            parts.append(Expansion.sequence(items).at(*origin))
        return parts[0] if weights == [1] else Expansion.choice(parts, weights)

    def skip(self) -> Text:
        text, self.next = self.next.text, next(self._tokens, self.next)
        return text

    def take(self, text: str) -> bool:
        return self.next.text == text and bool(self.skip())

    def expect(self, kind: str, wanted: str) -> Text:
        if self.next.kind != kind:
            text, hint = self.next.text, self.next.kind == "="
            found = f"'{text[:40]}'" if text else "the end"
            advice = "Is a ';' missing before this rule?" if hint else "Correct it."
            raise text.origin.error(f"expected {wanted} but found {found}. {advice}")
        return self.skip()

    def _item(self, depth: int) -> Expansion:
        node = Expansion.sequence([]) if self.next.kind == "tag" else self._atom(depth)
        while (kind := self.next.kind) in ("*", "+", "repeat", "tag"):
            text = self.skip()
            if kind == "tag":
                node = self.syntax.tagged(node, text)
            else:
                counts = {"*": "0-", "+": "1-"}.get(kind) or text[1:-1].partition("/")[0]
                node = repeated(node, counts, text.origin)
        return node

    def _atom(self, depth: int) -> Expansion:
        kind = self.next.kind
        text = self.expect(kind if kind in _ITEMS else "word", "a word or a rule")
        if closer := {"(": ")", "[": "]"}.get(kind):
            is_empty = kind == "(" and self.next.kind == ")"
            node = Expansion.sequence([]) if is_empty else self.expansion(depth + 1)
            self.expect(closer, f"'{self.syntax.marks[MARKS.index(closer)]}'")
            return node if kind == "(" else node.optional()
        if kind == "rule":
            return self.reference(text)
        return self.syntax.words(re.sub(r"\\(.)", r"\1", text[1:-1]) if kind == "quoted" else text)


def _tokens(syntax: Syntax, text: Text) -> Iterator[Token]:
    origin, kinds = text.origin, str.maketrans(syntax.marks, MARKS)
    for match in re.finditer(f"(?sx){syntax.pattern}|(?P<stray>.)", text):
        if match.lastgroup == "stray":
            raise origin.error(f"'{match[0]}' has no partner. Close or remove it.")
        if match.lastgroup != "skip":
            kind = match[0].translate(kinds) if match.lastgroup == "mark" else match.lastgroup
            yield Token(str(kind), Text.at(match[0], origin))
        if breaks := match[0].count("\n"):
            origin = Origin(origin.file, (origin.line or 1) + breaks)
    yield Token("end", Text.at("", origin))


def _weight(text: Text) -> float:
    figure = re.fullmatch(r"(?i)/\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)f?\s*/", text)
    if not figure or not (float(figure[1]) == 0 or 1e-30 < float(figure[1]) < 1e30):
        raise text.origin.error(f"{text} is not a weight. Give 0 or more, as in /2.5/.")
    return float(figure[1])


def rules(body: Callable[..., Expansion]) -> Callable[..., Expansion]:
    """A cache of the rules that a function builds from a name, which may refer to themselves."""
    known: dict[tuple, Expansion] = {}

    def rule(*key: Any) -> Expansion:
        if key not in known:
            known[key] = node = Expansion("rule", key[0])
            node.parts = [body(*key)]
        return known[key]

    return rule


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
