"""Meanings: the intent, slot values and context that the tags on a phrase's path add up to."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

Tag = tuple[str, str]  # a slot and its value; an intent has no slot name
Tags = tuple[Tag, ...]
Context = frozenset[str]  # conditions, as `Expansion.only_if` takes them

# The names of the tags that are no slots. A default value's slot starts with the last.
COMMAND, CONDITION, DEFAULT = "\0command", "\0condition", "\0default "


class Meaning(NamedTuple):
    """What a phrase does. One without `intent` or slot `values` means only itself.

    `command` is its place in the grammar's commands, and `context` says when it is active.
    """

    intent: str
    values: Tags
    context: Context
    command: int

    @classmethod
    def of(cls, tags: Tags, ignored: Collection[str] = ()) -> "Meaning":
        """From the tags of a whole path, without the `ignored` slots."""
        intents, values, defaults, context, command = [], [], {}, [], -1
        for slot, value in tags:
            if not slot:
                intents.append(value)
            elif slot == COMMAND:
                command = int(value)
            elif slot == CONDITION:
                context.append(value)
            elif slot.startswith(DEFAULT):
                defaults[slot.removeprefix(DEFAULT)] = value
            else:
                values.append((slot, value))
        values += (pair for pair in defaults.items() if pair[0] not in dict(values))
        kept = sorted((pair for pair in values if pair[0] not in ignored), key=lambda pair: pair[0])
        return cls(", ".join(intents), tuple(kept), frozenset(context), command)

    @property
    def slots(self) -> dict[str, str]:
        """The value of each slot. Those of a slot that is said several times are joined."""
        slots: dict[str, str] = {}
        for slot, value in self.values:
            slots[slot] = f"{slots[slot]} {value}" if slot in slots else value
        return slots

    @property
    def label(self) -> str:
        """As tables show it: the intent, then the slots, in any order of speaking."""
        return ", ".join(filter(None, [self.intent, *map("=".join, self.values)]))


@lru_cache(100_000)
def can_hold(context: Context) -> bool:
    """Whether all these conditions can be true at once."""
    for (key, kind, values), (other, its_kind, its) in permutations(map(_parsed, context), 2):
        if key == other and kind != "!":
            if its_kind == "!" and values <= its:
                return False
            if kind == its_kind == "=" and values.isdisjoint(its):
                return False
    return True


@lru_cache(100_000)
def _parsed(condition: str) -> tuple[str, str, frozenset[str]]:
    key, kind, values = [*re.split(r"([=~!])", condition, maxsplit=1), "~", ""][:3]
    return key, kind, frozenset(values.split("|"))
