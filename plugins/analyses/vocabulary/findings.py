"""Confusions grouped by their cause: one row for each pair of words."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

from textcomp import Table
from textcomp.vocabularies.causes import (
    Sides,
    cause_of,
    change_of,
    describe,
    differences,
    is_numeric,
    shown,
)

from .comparison import Comparison

MOST_PAIRS = 50_000  # the costliest confusions that are grouped
LEAST_SHARE = 1e-4  # of the errors, in a pair that is unlikely too
LIKELY = 1e-3


@dataclass
class _Finding:
    """A cause with its costliest pair of entries, and two counts of its errors.

    `listed` sums the pairs at hand, and `searched` those that stand for a whole grammar.
    """

    words: Sides
    spoken: int
    heard: int
    probability: float
    listed: float = 0
    searched: float = 0

    @property
    def weight(self) -> float:
        return max(self.listed, self.searched)


def findings(comparison: Comparison, language: str | None, preview: int) -> dict[str, Table]:
    """`contrasts`, and `numbers` if any numbers are confused with each other."""
    found = sorted(_grouped(comparison), key=lambda each: -each.weight)
    words, numbers = list[_Finding](), list[_Finding]()
    for each in found:
        (numbers if is_numeric(each.words, language) else words).append(each)
    caption = (
        "The words that are confused, with their `share` of the errors that are not between "
        "numbers. `change` is that of meaning in the costliest `example`."
    )
    tables = {"contrasts": _table(words, comparison, caption, preview if words else 0)}
    if numbers:
        caption = "Numbers that are confused. They cannot be renamed: confirm them, or allow fewer."
        numbers.sort(key=lambda each: (-round(each.probability * 20), len(shown(each.words))))
        tables["numbers"] = _table(numbers, comparison, caption, min(preview, 3), "share")
    return tables


def _grouped(comparison: Comparison) -> list[_Finding]:
    """A confusion joins a costlier finding whose words it has too, with the same effect."""
    listed, shares = comparison.listed, comparison.lineup.shares
    texts, intents = listed.texts, listed.intents
    spoken, heard, probability = comparison.prediction.pairs
    pairs = list(zip(spoken.tolist(), heard.tolist(), strict=True))
    costs = [comparison.cost(*pair) for pair in pairs] if comparison.costs.factors else 1
    total = 1.0 if comparison.sample else listed.frequencies.sum()  # a search lists only some
    own = listed.frequencies[spoken] / total * probability * costs
    searched = np.array([shares.get(pair, 0) for pair in pairs]) * probability * costs
    weights = np.maximum(own, searched)
    order = np.argsort(-weights, kind="stable")
    order = order[(weights[order] > LEAST_SHARE * weights.sum()) | (probability[order] > LIKELY)]
    found: dict[frozenset[str], _Finding] = {}
    changes: dict[frozenset[str], set[frozenset[str]]] = defaultdict(set)
    for at in order[(np.arange(len(order)) < MOST_PAIRS) | (searched[order] > 0)].tolist():
        v, w = pairs[at]
        change = frozenset(change_of(intents[v], intents[w])) if intents else frozenset()
        places = differences(texts[v], texts[w])
        within = (pair for a, b in places for pair in product(a.split() or [""], b.split() or [""]))
        known = [found[key] for key in map(frozenset, places) if key in found]
        known += (found[k] for k in map(frozenset, within) if change and change in changes[k])
        if not (finding := max(known, key=lambda each: each.weight, default=None)):
            words = cause_of(texts[v], texts[w])
            finding = found.setdefault(frozenset(words), _Finding(words, v, w, probability[at]))
        changes[frozenset(finding.words)].add(change)
        finding.listed += own[at]
        finding.searched += searched[at]
    return list(found.values())


def _table(
    found: list[_Finding], comparison: Comparison, caption: str, preview: int, *without: str
) -> Table:
    total, rows = sum(each.weight for each in found) or 1, []
    for each in found:
        pair = comparison.listed.meeting(each.spoken, each.heard)
        (spoken, heard), labels = pair.texts, pair.intents
        change = shown(change_of(*labels), " > ") if labels else None
        words = f"{spoken} (two meanings)" if spoken == heard else shown(each.words)
        own, other = (pair.origin(at, each.words[at] * (spoken != heard)).cells for at in (0, 1))
        row = (words, each.weight / total, each.probability, spoken, heard, change, *own, *other)
        rows.append((*row, describe(spoken, heard, each.probability, change)))
    names = ["words", "share", "probability", "example", "heard", "change", "file", "line"]
    names += ["heard_file", "heard_line", "message"]
    hidden = ["probability"] * (not without) + ["message", "heard", "heard_file", "heard_line"]
    hidden += ["change"] * (not comparison.listed.intents)
    return Table(
        {name: [row[at] for row in rows] for at, name in enumerate(names) if name not in without},
        caption=caption,
        preview=preview,
        percent=["share", "probability"],
        hidden=hidden + ["file", "line"] * (comparison.listed.file is None),
    )
