"""Reads and writes grammars in NLTK's notation: `NP -> Det N [0.7] | 'it' [0.3]`."""

import difflib
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.grammars.rules import Grammar, Rule, Word
from textcomp.reading.inputs import read_text
from textcomp.safety.writing import atomic_path

MAX_RULES = 500_000
MAX_CHILDREN = 500
SUM_TOLERANCE = 0.011  # rounded probabilities, such as three of 0.33
_ARROW = r"-{1,3}>|→|::=|=>"
_HEAD = re.compile(rf"([^\s|]+?)\s*(?:{_ARROW})(.*)")
_START = re.compile(r"%\s*start\s+(\S+)")
_TOKEN = re.compile(
    rf"""(?P<word>'(?:[^']|'')+'|"[^"]+"|‘.+?’(?!\w)|“[^”]+”)
    | \[(?P<probability>[^\]]*)\] | (?P<bar>\|) | (?P<comment>\#.*) | (?P<arrow>{_ARROW})
    | (?P<name>[^\s'"‘“|\[\]][^\s"|\[\]]*) | (?P<stray>\S)""",
    re.VERBOSE,
)


class _Written(NamedTuple):
    rule: Rule
    probability: float | None
    line: int


class _Fault(Exception):
    """Raised with the message and the line, for `read_grammar` to add the file."""


def read_grammar(path: Path, encoding: str | None = None) -> Grammar:
    """The grammar in a file in NLTK's notation."""
    start, written = None, list[_Written]()
    try:
        for number, line in _lines(read_text(path, encoding)):
            if named := _START.fullmatch(line):
                start = named[1]
                continue
            written += _alternatives(line, number, written[-1].rule.parent if written else None)
            if len(written) > MAX_RULES:
                raise _Fault(f"there are over {MAX_RULES:,} rules, the limit. Prune some.", number)
        return _grammar(start, written)
    except _Fault as fault:
        raise TextcompError(fault.args[0], file=path, line=fault.args[1]) from None


def write_grammar(grammar: Grammar, path: Path) -> None:
    """Write a grammar so that NLTK and `read_grammar` load it."""
    names = _plain_names(grammar)
    with atomic_path(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        file.write(f"%start {names[grammar.start]}\n")
        for rule, probability in zip(grammar.rules, grammar.probabilities, strict=True):
            children = (c if isinstance(c, Word) else names[c] for c in rule.children)
            number = np.format_float_positional(probability, trim="0")
            file.write(f"{Rule(names[rule.parent], tuple(children))} [{number}]\n")


def _plain_names(grammar: Grammar) -> dict[str, str]:
    """NLTK cannot read some treebank categories, so `PRP$` is written `PRP_x24`."""
    return {
        name: re.sub(r"^[^\w/]|[^\w/^<>-]", lambda odd: f"_x{ord(odd[0]):x}", name)
        for name in grammar.parents.values
    }


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines that say something, joined where one ends in a backslash."""
    pending = ""
    for number, line in enumerate([*text.splitlines(), ""], 1):
        if (line := line.strip()).startswith("#"):
            continue
        pending += line.removesuffix("\\") + " "
        if not line.endswith("\\"):
            if pending.strip():
                yield number, pending.strip()
            pending = ""


def _alternatives(line: str, number: int, previous: str | None) -> Iterator[_Written]:
    if line.startswith("|") and previous:
        parent, body = previous, line[1:]
    elif head := _HEAD.fullmatch(line):
        parent, body = head.groups()
    else:
        raise _Fault(f"'{line[:40]}' is not a rule. Write it like S -> NP VP [0.5].", number)
    tokens = ((t.lastgroup, t[t.lastgroup or 0]) for t in _TOKEN.finditer(body))
    children: list[str | Word] = []
    probability = None
    for kind, text in chain((token for token in tokens if token[0] != "comment"), [("bar", "|")]):
        if kind == "bar":
            if not children:
                advice = "Give the rules that use it a form without it"
                raise _Fault(f"{parent} rewrites to nothing. {advice}.", number)
            yield _Written(Rule(parent, tuple(children)), probability, number)
            children, probability = [], None
        elif kind in ("stray", "arrow") or probability is not None:
            raise _Fault(f"unexpected {text[:40]}. Check the quotes, brackets and bars.", number)
        elif len(children) > MAX_CHILDREN:
            raise _Fault(f"a rule has over {MAX_CHILDREN} symbols, the limit. Split it.", number)
        elif kind == "probability":
            probability = _probability(text, number)
        elif kind == "word":
            children.append(Word(text[1:-1].replace("''", "'") if text[0] == "'" else text[1:-1]))
        else:
            children.append(text)


def _probability(text: str, number: int) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise _Fault(f"[{text[:40]}] is not a probability. Give a number from 0 to 1.", number)
    return value


def _grammar(start: str | None, written: list[_Written]) -> Grammar:
    if not written:
        raise _Fault("there are no rules. Write them like S -> NP VP.", None)
    groups = defaultdict(list)
    for each in written:
        groups[each.rule.parent].append(each)
    if start and start not in groups:
        raise _Fault(f"the start symbol {start} has no rule. Add one or correct it.", None)
    quotes = any(isinstance(child, Word) for each in written for child in each.rule.children)
    weights: dict[Rule, float] = defaultdict(float)
    for group in groups.values():
        _check_probabilities(group)
        for (parent, children), probability, line in group:
            missing = [c for c in children if not isinstance(c, Word) and c not in groups]
            if missing and quotes:
                close = difflib.get_close_matches(missing[0], groups, 1)
                advice = f"Did you mean {close[0]}?" if close else "Add one, or quote it as a word."
                raise _Fault(f"{missing[0]} has no rule. {advice}", line)
            rule = Rule(parent, tuple(Word(str(c)) if c in missing else c for c in children))
            weights[rule] = 1 if probability is None else weights[rule] + probability
    return Grammar.of(start or written[0].rule.parent, weights)


def _check_probabilities(group: list[_Written]) -> None:
    given = [each.probability for each in group if each.probability is not None]
    parent = group[0].rule.parent
    if given and len(given) < len(group):
        line = next(each.line for each in group if each.probability is None)
        raise _Fault(f"only some rules of {parent} have a probability. Give all or none.", line)
    if given and abs(sum(given) - 1) > SUM_TOLERANCE:
        cause = f"the probabilities of {parent} add up to {sum(given):.4g}"
        raise _Fault(f"{cause}. Make that 1, or leave them out.", group[0].line)
