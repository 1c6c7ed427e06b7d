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
from textcomp.vocabularies.expansions import Origin
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.wordings import Wordings

from .comparing import Comparison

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
    numbers = [each for each in found if is_numeric(each.words, language)]
    words = [each for each in found if not is_numeric(each.words, language)]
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
    texts, shares = comparison.listed.texts, comparison.lineup.shares
    spoken, heard, probability = comparison.prediction.pairs
    pairs = list(zip(spoken.tolist(), heard.tolist(), strict=True))
    costs = [comparison.cost(*pair) for pair in pairs] if comparison.costs.factors else 1
    own = comparison.listed.frequencies[spoken] / _total(comparison) * probability * costs
    searched = np.array([shares.get(pair, 0) for pair in pairs]) * probability * costs
    weights = np.maximum(own, searched)
    order = np.argsort(-weights, kind="stable")
    order = order[(weights[order] > LEAST_SHARE * weights.sum()) | (probability[order] > LIKELY)]
    found: dict[frozenset[str], _Finding] = {}
    changes: dict[frozenset[str], set[frozenset[str]]] = defaultdict(set)
    intents = comparison.listed.intents
    for at in np.r_[
        order[:MOST_PAIRS], order[MOST_PAIRS:][searched[order[MOST_PAIRS:]] > 0]
    ].tolist():
        v, w = pairs[at]
        change = frozenset(change_of(intents[v], intents[w])) if intents else frozenset()
        places = differences(texts[v], texts[w])
        within = (pair for a, b in places for pair in product(a.split() or [""], b.split() or [""]))
        known = [found[key] for key in map(frozenset, places) if key in found]
        known += (
            found[k] for k in map(frozenset, within) if change and change in changes.get(k, ())
        )
        if not (finding := max(known, key=lambda each: each.weight, default=None)):
            words = cause_of(texts[v], texts[w])
            finding = found.setdefault(frozenset(words), _Finding(words, v, w, probability[at]))
        changes[frozenset(finding.words)].add(change)
        finding.listed += own[at]
        finding.searched += searched[at]
    return list(found.values())


def _total(comparison: Comparison) -> float:
    """The frequency of all utterances, of which a search lists only some."""
    return 1.0 if comparison.sample else comparison.listed.frequencies.sum()


def _sides(listed: WordList, v: int, w: int, words: Sides) -> tuple[list[str], list[Origin]]:
    """The meanings of two entries in the contexts that they share, and where their words are."""
    if isinstance(listed, Wordings):
        listed, v, w = listed.meeting(v, w), 0, 1
    labels = [listed.intents[v], listed.intents[w]] if listed.intents else []
    return labels, [listed.origin(v, words[0]), listed.origin(w, words[1])]


def _table(
    found: list[_Finding], comparison: Comparison, caption: str, preview: int, *without: str
) -> Table:
    listed, total, rows = comparison.listed, sum(each.weight for each in found) or 1, []
    for each in found:
        v, w = each.spoken, each.heard
        is_clash = listed.texts[v] == listed.texts[w]
        labels, places = _sides(listed, v, w, ("", "") if is_clash else each.words)
        change = shown(change_of(*labels), " > ") if labels else None
        words = f"{listed.texts[v]} (two meanings)" if is_clash else shown(each.words)
        where = [cell for file, line in places for cell in (file and str(file), line)]
        example = (listed.texts[v], listed.texts[w], change)
        message = describe(listed.texts[v], listed.texts[w], each.probability, change)
        rows.append((words, each.weight / total, each.probability, *example, *where, message))
    names = ["words", "share", "probability", "example", "heard", "change"]
    hidden = ["probability"] * (not without) + [
        "message",
        "heard",
        "heard_file",
        "heard_line",
        *["change"] * (not listed.intents),
    ]
    names += ["file", "line", "heard_file", "heard_line", "message"]
    return Table(
        {name: [row[at] for row in rows] for at, name in enumerate(names) if name not in without},
        caption=caption,
        preview=preview,
        percent=["share", "probability"],
        hidden=hidden + ["file", "line"] * (listed.file is None),
    )
