"""Reads a grammar off bracketed trees, by relative frequency."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from textcomp.grammars.rules import Grammar, Rule, Word
from textcomp.text.penn import UNIVERSAL

_TOKEN = re.compile(r"\([^\s()]*|\)|[^\s()]+")
_TAGGED = re.compile(r"\(([^\s()]*) ([^()]+)\)")


def grammar_of(trees: Iterable[tuple[str, list[str]]]) -> Grammar:
    """The rules of some trees. Each comes with its stored words, which spell the terminals."""
    counts: Counter[Rule] = Counter()
    roots: Counter[str] = Counter()
    for tree, words in trees:
        if rules := list(_rules(tree, words)):
            counts.update(rules)
            roots[rules[-1].parent] += 1
    start = next(iter(roots))
    if len(roots) > 1:
        taken = {rule.parent for rule in counts}
        start = "START"
        while start in taken:
            start += "_"
        counts.update({Rule(start, (root,)): count for root, count in roots.items()})
    return Grammar.of(start, {rule: float(count) for rule, count in counts.items()})


def _rules(tree: str, words: list[str]) -> Iterator[Rule]:
    """The root's rule comes last. Punctuation goes if it has gone from the words."""
    leaves = sum(len(text.split()) for _, text in _TAGGED.findall(tree))
    spelt = iter(words)
    stack: list[tuple[str, list[str | Word]]] = [("", [])]
    for token in _TOKEN.findall(tree):
        label, children = stack[-1]
        if token[0] == "(":
            stack.append((token[1:], []))
        elif token == ")":
            stack.pop()
            if children:
                stack[-1][1].append(label)
                yield Rule(label, tuple(children))
        elif leaves == len(words) or UNIVERSAL.get(label, label) != "PUNCT":
            children.append(Word(next(spelt, token)))
