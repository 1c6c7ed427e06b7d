"""Judges matches against what was meant, and finds the thresholds that suit a log."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from textcomp.matching.interpreter import Interpreter, Match
from textcomp.matching.rejection import Differences

RIGHT, WRONG, REJECTED = "right", "wrong", "rejected"
SCORES, LEADS = np.arange(20) / 20, np.arange(10) / 10


class Intention(NamedTuple):
    """An intent, with its slots unless they are not known. Case and spaces do not matter."""

    intent: str
    slots: Mapping[str, Any] | None = None

    def is_met_by(self, match: Match) -> bool:
        if _plain(self.intent) != _plain(match.intent or ""):
            return False
        return self.slots is None or _values(self.slots) == _values(match.slots)

    def less(self, other: "Intention") -> "Intention":
        """Without the slots that the other has too."""
        shared = _values(other.slots or {}).items()
        own = (self.slots or {}).items()
        return self._replace(slots={k: v for k, v in own if (_plain(k), _plain(v)) not in shared})

    def __str__(self) -> str:
        slots = sorted((self.slots or {}).items())
        return ", ".join(filter(None, [self.intent, *(f"{k}={v}" for k, v in slots)]))


def intentions_of(said: str, interpreter: Interpreter) -> list[Intention]:
    """What some words can mean: nothing, unless they are a command, perhaps with a "please"."""
    decoder = interpreter.decoder
    if not (found := interpreter.parser.parse(words := interpreter.words(said))):
        near = decoder.search(heard := decoder.hear(words))[:1]
        compared = (Differences(decoder, heard, each) for each in near)
        found = [each.best for each in compared if not each.places and not each.is_contradicted]
    return [Intention(each.intent or "", each.meaning.slots) for each in found]


def is_meant(match: Match, meant: Sequence[Intention]) -> bool:
    return match.command is not None and any(each.is_met_by(match) for each in meant)


def outcome(match: Match, meant: Sequence[Intention]) -> str:
    return REJECTED if not match else RIGHT if is_meant(match, meant) else WRONG


def threshold_curve(matches: Sequence[Match], are_meant: Sequence[bool]) -> np.ndarray:
    """For each pair of thresholds, a row: both, and how many are accepted rightly and wrongly."""
    is_exact = np.array([match.exact for match in matches])
    may_pass = np.array([match.passes(0, 0) for match in matches])
    scores, leads = np.array([(match.probability, match.lead) for match in matches]).T
    rows, is_right = [], np.array(are_meant)
    for score in SCORES:
        for lead in LEADS[score >= LEADS]:
            taken = is_exact | (may_pass & (scores >= score) & (leads >= lead))
            rows.append((score, lead, (taken & is_right).sum(), (taken & ~is_right).sum()))
    return np.array(rows)


def _values(slots: Mapping[str, Any]) -> dict[str, str]:
    return {_plain(k): _plain(v) for k, v in slots.items() if v is not None and v != ""}


def _plain(value: object) -> str:
    return " ".join(str(value).casefold().split()).removesuffix(".0")
