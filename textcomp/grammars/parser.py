"""A grammar laid out for the chart: rules of any length become shared binary steps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from textcomp.errors import TextcompError
from textcomp.grammars.rules import Grammar, Word
from textcomp.ragged import Coded, offsets_of

# Each word's best rule counts as this, so that long sentences stay within floating point.
WORD_SCALE = 30.0
MAX_CHAINED = 2_000  # categories that are both parent and only child; their chains grow as a square


class Layout(NamedTuple):
    """A chart cell holds the categories, the words inside longer rules, and then the steps.

    A step is the start of a right side: an earlier item followed by one more symbol.
    """

    start: int
    categories: int
    symbols: int
    items: int
    parent: np.ndarray  # of each rule
    item: np.ndarray  # that each rule's right side is
    phrasal: np.ndarray  # rules with several children
    unary: np.ndarray  # rules with one category as their child
    lexical: np.ndarray  # rules with one word as their child, sorted by word
    lexical_offsets: np.ndarray
    word_symbol: np.ndarray  # or -1
    extended: np.ndarray  # the items that some step continues
    step_offsets: np.ndarray  # where the steps of each of those start
    step_symbol: np.ndarray


class Weights(NamedTuple):
    """A grammar's probabilities, in the form that the chart uses."""

    probability: np.ndarray
    word_scale: np.ndarray
    above: np.ndarray  # with `below` and `chain`: the total probability of unary chains
    below: np.ndarray
    chain: np.ndarray


class Parser:
    """A grammar laid out for parsing. `spell` gives the words that a terminal stands for."""

    def __init__(self, grammar: Grammar, spell: Callable[[str], Sequence[str]]) -> None:
        self.words: dict[str, int] = {}
        categories = {name: number for number, name in enumerate(grammar.parents.values)}

        def symbols(child: str | Word) -> list[int]:
            """Words are negative for now."""
            if isinstance(child, Word):
                return [~self.words.setdefault(w, len(self.words)) for w in spell(child.text)]
            return [categories[child]]

        sides = [[s for child in rule.children for s in symbols(child)] for rule in grammar.rules]
        self.layout = _layout(sides, grammar.parents, categories[grammar.start], len(self.words))

    def weights(self, probability: np.ndarray) -> Weights:
        layout = self.layout
        best = np.where(layout.word_symbol >= 0, 1, 1e-100)
        word = np.repeat(np.arange(len(best)), np.diff(layout.lexical_offsets))
        np.maximum.at(best, word, probability[layout.lexical])
        return Weights(probability, WORD_SCALE / best, *_chains(layout, probability))


def _layout(sides: list[list[int]], parents: Coded, start: int, words: int) -> Layout:
    categories = len(parents.values)
    inner = sorted({~s for side in sides if len(side) > 1 for s in side if s < 0})
    word_symbol = np.full(words, -1)
    word_symbol[inner] = categories + np.arange(len(inner))
    symbols = categories + len(inner)
    lengths = np.array([len(side) for side in sides])
    offsets = offsets_of(lengths)
    written = np.array([s for side in sides for s in side])
    flat = np.where(written < 0, word_symbol[np.maximum(~written, 0)], written)
    item, first = flat[offsets[:-1]], written[offsets[:-1]]
    steps = np.empty(0, np.int64)  # earlier item * symbols + next symbol, which comes out sorted
    for depth in range(1, lengths.max()):
        longer = np.flatnonzero(lengths > depth)
        keys = item[longer] * symbols + flat[offsets[longer] + depth]
        new, which = np.unique(keys, return_inverse=True)
        item[longer] = symbols + len(steps) + which
        steps = np.concatenate([steps, new])
    extended, fan = np.unique(steps // symbols, return_counts=True)
    lexical = np.flatnonzero((lengths == 1) & (first < 0))
    return Layout(
        start,
        categories,
        symbols,
        symbols + len(steps),
        parents.codes,
        item,
        phrasal=np.flatnonzero(lengths > 1),
        unary=np.flatnonzero((lengths == 1) & (first >= 0)),
        lexical=lexical[np.argsort(~first[lexical], kind="stable")],
        lexical_offsets=offsets_of(np.bincount(~first[lexical], minlength=words)),
        word_symbol=word_symbol,
        extended=extended,
        step_offsets=offsets_of(fan),
        step_symbol=(steps % symbols).astype(np.uint32),
    )


def _chains(layout: Layout, probability: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """I + U + U² + ..., cycles included. Squaring never subtracts, so zeros stay exact."""
    from scipy import sparse

    rules, size = layout.unary, layout.categories
    places = (layout.parent[rules], layout.item[rules])
    if len(np.intersect1d(*places)) > MAX_CHAINED:
        raise TextcompError(
            f"over {MAX_CHAINED:,} categories are links in chains like A -> B -> C, the limit. "
            "Merge some."
        )
    power = sparse.csr_array((probability[rules], places), shape=(size, size))
    total = sparse.eye_array(size, format="csr")
    for _ in range(64):
        if not power.data.any():
            break
        total, power = total + total @ power, power @ power
    total = total.tocoo()
    return total.row.astype(np.int64), total.col.astype(np.int64), total.data
