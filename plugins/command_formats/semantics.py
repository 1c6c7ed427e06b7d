"""Reads the tags of JSGF and SRGS as intents and slot values, without running their scripts."""

import re
from collections.abc import Iterable
from dataclasses import replace

from textcomp.vocabularies import Expansion
from textcomp.vocabularies.expansions import postorder

_ASSIGNMENT = re.compile(r"(?:(?:out|this|\$)\.?)?([\w.$]*) ?= ?(.+)")
_RULE_VALUE = re.compile(r"""(?:rules\.|meta\.|rules\[["']|\$(?=[\w$]))([\w$-]+)""")
_LAST_RULE = {"latest", "current", "$"}


def tagged(node: Expansion, script: str) -> Expansion:
    """`{on}`, `{out="on"}` and `{ out = 'on'; }` all mean on, and `{out.room="hall"}` is a slot.

    A tag follows those within its node, as it does in the text.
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


def keep_words_as_values(rules: Iterable[Expansion]) -> None:
    """Where a script takes the value of a rule without tags, that is the words said."""
    for body in rules:
        nodes = list(postorder(body, lambda node: node.parts * (node.kind != "rule")))
        taken = {
            n for node in nodes for _, script in node.tags for n in _RULE_VALUE.findall(script)
        }
        for node in nodes:
            is_taken = node.kind == "rule" and not taken.isdisjoint({node.text, *_LAST_RULE})
            if is_taken and not any(inner.tags for inner in node.walk()):
                node.parts = [verbatim(node.parts[0], node.text)]


def verbatim(start: Expansion, slot: str) -> Expansion:
    """The same with each of its words as a value of `slot`."""
    copies = {
        node: node.meaning(node.text.strip().lower(), slot)
        if node.kind == "text"
        else replace(node)
        for node in start.walk()
    }
    for copy in copies.values():
        copy.parts = [copies[part] for part in copy.parts]
    return copies[start]
