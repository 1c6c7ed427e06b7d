"""Bracketed phrase-structure trees, as in the Penn Treebank: a file is one document."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from textcomp import Document, Input, Sentence
from textcomp.reading.limits import MAX_NESTING
from textcomp.text.penn import universal_tag

from .tagged_text import in_parts

_TOKEN = re.compile(r"\(\s*[^\s()]*|\)|[^\s()]+")
START = r"\s*\(\s*(?:[A-Z][\w=-]*\s*)?(?:\([A-Z][\w=$-]*\s*)*\([^\sa-z()]+ [^\s()]+\)\s*[()]"
# Traces, Switchboard's marks of disfluency and of turns, and the ids of the historical corpora.
_UNSPOKEN = frozenset(["-NONE-", "-DFL-", "CODE", "ID"])
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class Node(NamedTuple):
    """A category over other nodes, or a tag over one word."""

    label: str
    children: list["Node"]
    words: list[str]


def read(source: Input) -> Iterator[Document]:
    return in_parts(source.name, map(_sentence, _trees(source)))


def _trees(source: Input) -> Iterator[Node]:
    """Each tree, without function tags, unspoken nodes or outer brackets with no label."""
    stack: list[Node] = []
    start = 0
    for number, line in enumerate(source.lines(), 1):
        if not stack and line.lstrip().startswith(("#", "*", ";", "<")):
            continue
        for token in map(re.Match.group, _TOKEN.finditer(line)):
            if token[0] == "(":
                start = start if stack else number
                stack.append(Node(_category(token), [], []))
                if len(stack) > MAX_NESTING:
                    cause = f"the tree is over {MAX_NESTING} levels deep, the limit"
                    raise source.error(f"{cause}. Check its brackets.", start)
            elif not stack:
                raise source.error(f"'{token[:40]}' is outside a tree. Check the brackets.", number)
            elif token != ")":
                stack[-1].words.append(token)
            elif (node := stack.pop()).words and node.children:
                raise source.error("a word has no tag. Write each as (TAG word).", number)
            elif node.label not in _UNSPOKEN and (node.words or node.children):
                if stack:
                    stack[-1].children.append(node)
                else:
                    yield _unwrapped(node)
    if stack:
        raise source.error("the tree is never closed. Check its brackets.", start)


@lru_cache(maxsize=4096)
def _category(opening: str) -> str:
    """`(NP-SBJ=1` gives `NP`."""
    label = opening[1:].strip()
    return label if label.startswith("-") else re.split("[-=]", label)[0] or label


def _unwrapped(tree: Node) -> Node:
    if tree.label:
        return tree
    return tree.children[0] if len(tree.children) == 1 else tree._replace(label="ROOT")


def _sentence(tree: Node) -> Sentence:
    words: list[str] = []
    tags: list[str] = []
    own_tags: list[str] = []
    rules: list[str] = []

    def visit(node: Node, parent: str, later: list[str]) -> str:
        for word in node.words:
            words.append(_ESCAPES.get(word) or word.replace("\\/", "/").replace("\\*", "*"))
            tags.append(universal_tag(node.label, word, parent, later))
            own_tags.append(node.label)
        if labels := [child.label for child in node.children]:
            rules.append(f"{node.label} -> {' '.join(labels)}")
        inner = [
            visit(child, node.label, labels[at : at + 4])
            for at, child in enumerate(node.children, 1)
        ]
        return f"({node.label} {' '.join(inner or node.words)})"

    brackets = visit(tree, "", [])
    return Sentence(words, pos=tags, rules=rules, tree=brackets, xpos=own_tags)
