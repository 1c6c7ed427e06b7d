"""Phonological rules, such as `T -> DX / <vowel> _ <vowel> : 0.7`, that make surface forms."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from textcomp.errors import TextcompError
from textcomp.phonetics.phones import describe, unstressed
from textcomp.phonetics.words import BOUNDARY, Form, Forms, likeliest
from textcomp.reading.inputs import read_text

Test = Callable[[str], bool]

NOTHING = {"0", "∅", "<eps>"}
_FRICATIVES = {"fricative", "sibilant"}
_SONORANTS = {"nasal", "lateral", "rhotic", "tap", "glide"}
CLASSES = {
    "<vowel>": {"vowel"},
    "<consonant>": {"stop", "affricate"} | _FRICATIVES | _SONORANTS,
    "<stop>": {"stop"},
    "<fricative>": _FRICATIVES,
    "<nasal>": {"nasal"},
    "<sonorant>": _SONORANTS,
}
_RULE = re.compile(r"(?P<old>[^/]+?) (?:->|→|>) (?P<new>[^/]+?)(?: / (?P<around>[^/]+))?")
_ITEM = re.compile(r"\{[^{}]*\}|\S+")


@dataclass(frozen=True)
class Rule:
    """`old` becomes `new` between `left` and `right`, at each place with `probability`."""

    left: list[Test]
    old: list[Test]
    right: list[Test]
    new: Form
    probability: float

    def apply(self, form: Form) -> Forms:
        forms: Forms = {(): 1.0}
        choices = ((self.new, self.probability), (None, 1 - self.probability))
        done = 0
        for at in range(1, len(form)):
            if at >= done and self._matches(form, at):
                before, old = form[done:at], form[at : at + len(self.old)]
                forms = likeliest(
                    (start + before + (old if new is None else new), p * q)
                    for start, p in forms.items()
                    for new, q in choices
                )
                done = at + len(old)
        return {start + form[done:]: p for start, p in forms.items()}

    def _matches(self, form: Form, at: int) -> bool:
        tests, start = [*self.left, *self.old, *self.right], at - len(self.left)
        if start < 0 or start + len(tests) > len(form):
            return False
        return all(test(phone) for test, phone in zip(tests, form[start:], strict=False))


def apply_rules(rules: Sequence[Rule], forms: Forms) -> Forms:
    """Apply each rule in turn, to forms with `BOUNDARY` around every word."""
    for rule in rules:
        forms = likeliest(
            (new, p * q) for old, p in forms.items() for new, q in rule.apply(old).items()
        )
    return forms


def read_rules(path: Path, encoding: str | None = None) -> list[Rule]:
    """The phonological rules in a file, one a line."""
    rules = []
    for line, text in enumerate(read_text(path, encoding).split("\n"), 1):
        if (tidy := " ".join(text.partition(";")[0].split())) and not tidy.startswith("#"):
            try:
                rules.append(_rule(tidy))
            except ValueError as error:
                raise TextcompError(
                    f"{error}. Write a rule as in: T -> DX / <vowel> _ <vowel> : 0.7",
                    file=path,
                    line=line,
                ) from error
    return rules


def _rule(text: str) -> Rule:
    body, _, chance = text.partition(" :")
    if len(text) > 1000 or not (parts := _RULE.fullmatch(body)):
        raise ValueError("this is not a rule")
    left, place, right = f" {parts['around'] or '_'} ".partition(" _ ")
    if not place:
        raise ValueError("the context has no _ between spaces")
    if not re.fullmatch(r" ?(1(\.0*)?|0?\.\d+|0)|", chance):
        raise ValueError(f"'{chance.strip()}' is not a probability from 0 to 1")
    new = tuple(phone for phone in parts["new"].split() if phone not in NOTHING)
    if any(phone[0] in "<{" for phone in new):
        raise ValueError("a rule gives phones, not classes")
    return Rule(_tests(left), _tests(parts["old"]), _tests(right), new, float(chance or 1))


def _tests(text: str) -> list[Test]:
    return [_test(item) for item in _ITEM.findall(text) if item not in NOTHING]


def _test(item: str) -> Test:
    names = set(item.strip("{}").replace(",", " ").split())
    manners: set[str] = set()
    for name in sorted(name for name in names if name.startswith("<")):
        if name not in CLASSES:
            raise ValueError(f"there is no class {name}, only {', '.join(CLASSES)}")
        manners |= CLASSES[name]

    def test(symbol: str) -> bool:
        phone = None if symbol == BOUNDARY else describe(symbol)
        return bool({symbol, unstressed(symbol)} & names or (phone and phone.manner in manners))

    return test
