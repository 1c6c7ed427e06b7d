"""Reads the tags of JSGF and SRGS as intents and slot values, without running their scripts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from textcomp.vocabularies import Expansion

_ASSIGNMENT = re.compile(r"(?:(?:out|this|\$)\.?)?([\w.$]*) ?= ?(.+)")
_RULE_VALUE = re.compile(r"""(?:rules\.|meta\.|rules\[["']|\$(?=[\w$]))([\w$-]+)""")
_LAST_RULE = {"latest", "current", "$"}


def tagged(node: Expansion, script: str) -> Expansion:
    """`{on}`, `{out="on"}` and `{ out = 'on'; }` all mean on, and `{out.room="hall"}` is a slot."""
    for statement in reversed(" ".join(script.split()).split(";")):
        assignment = _ASSIGNMENT.fullmatch(statement.strip())
        slot, value = assignment.groups() if assignment else ("", statement)
        if value := value.strip(" \"'"):
            node = node.meaning(value, slot)
    return node


def keep_words_as_values(rules: Iterable[Expansion]) -> None:
    """Where a script takes the value of a rule without tags, that is the words said."""
    for body in rules:
        nodes = list(_walk(body, into_rules=False))
        taken = {
            n for node in nodes for _, script in node.tags for n in _RULE_VALUE.findall(script)
        }
        for node in nodes:
            is_taken = node.kind == "rule" and not taken.isdisjoint({node.text, *_LAST_RULE})
            if is_taken and not any(inner.tags for inner in _walk(node, into_rules=True)):
                node.parts = [_verbatim(node.parts[0], node.text)]


def _walk(start: Expansion, into_rules: bool) -> Iterator[Expansion]:
    seen, waiting = {start}, [start]
    for node in waiting:
        yield node
        if into_rules or node.kind != "rule":
            waiting += (fresh := [part for part in dict.fromkeys(node.parts) if part not in seen])
            seen.update(fresh)


def _verbatim(start: Expansion, slot: str) -> Expansion:
    copies = {
        node: node.meaning(node.text.strip().lower(), slot)
        if node.kind == "text"
        else replace(node)
        for node in _walk(start, into_rules=True)
    }
    for copy in copies.values():
        copy.parts = [copies[part] for part in copy.parts]
    return copies[start]
