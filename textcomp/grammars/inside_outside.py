"""Sentence probabilities under a grammar, and how often each rule is expected to be used."""

from functools import partial

import numpy as np

from textcomp.grammars.parser import Layout, Weights
from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.threads import thread_count
from textcomp.ragged import Ragged
from textcomp.runtime import Runtime

BLOCK_TOKENS = 1_000
SMALLEST = 1e-300  # the scaled probability of a sentence that can still be inverted
MAX_WORDS = 150
"""The longest sentence that is parsed. Beyond it, probabilities can leave the range of floats."""

Pair = tuple[np.ndarray, np.ndarray]


def parse(runtime: Runtime, layout: Layout, weights: Weights, text: Ragged, *, count: bool) -> Pair:
    """Each sentence's natural log probability, and with `count` the rules' expected counts."""
    chart_bytes = 8 * int(text.lengths.max(initial=0)) ** 2 * layout.items  # two half charts
    runtime.resources.check_fits(chart_bytes * thread_count(), "parsing", "Lower --max-words.")
    log_probabilities, counts = [np.empty(0)], np.zeros(len(weights.probability))
    parse_block = partial(_block, layout, weights, count)
    for block, block_counts in runtime.map(parse_block, text.blocks(BLOCK_TOKENS)):
        log_probabilities.append(block)
        counts += block_counts
    return np.concatenate(log_probabilities), counts


def _block(layout: Layout, weights: Weights, count: bool, text: Ragged) -> Pair:
    longest, work = text.lengths.max(), float((text.lengths**3).sum()) * layout.items
    charts = tuple(np.empty((2, longest, longest + 1, layout.items)))
    return _sentences(layout, weights, (text.values, text.offsets), count, charts, work=work)


@inlined
def _extend(g: Layout, left: np.ndarray, right: np.ndarray, cell: np.ndarray) -> None:
    steps = cell[g.symbols :]
    for at, item in enumerate(g.extended):
        value = left[item]
        if value > 0:
            for step in range(np.uint64(g.step_offsets[at]), np.uint64(g.step_offsets[at + 1])):
                steps[step] += value * right[g.step_symbol[step]]


@inlined
def _inside(g: Layout, w: Weights, words: np.ndarray, chart: np.ndarray) -> None:
    """`chart[i, j, item]` becomes the probability that the item gives `words[i:j]`."""
    direct = np.empty(g.categories)  # by a rule that is not unary
    for width in range(1, len(words) + 1):
        for i in range(len(words) - width + 1):
            j, word = i + width, words[i]
            cell = chart[i, j]
            cell[:] = 0
            direct[:] = 0
            if width == 1:
                for rule in g.lexical[g.lexical_offsets[word] : g.lexical_offsets[word + 1]]:
                    direct[g.parent[rule]] += w.probability[rule] * w.word_scale[word]
                if g.word_symbol[word] >= 0:
                    cell[g.word_symbol[word]] = w.word_scale[word]
            for k in range(i + 1, j):
                _extend(g, chart[i, k], chart[k, j], cell)
            for rule in g.phrasal:
                direct[g.parent[rule]] += w.probability[rule] * cell[g.item[rule]]
            for at, chain in enumerate(w.chain):
                cell[w.above[at]] += chain * direct[w.below[at]]


@inlined
def _share_out(g: Layout, cell: np.ndarray, inside: Pair, outside: Pair) -> None:
    """`_extend` backwards, given the cells of the two halves."""
    (left, right), (to_left, to_right) = inside, outside
    steps = cell[g.symbols :]
    for at, item in enumerate(g.extended):
        value = left[item]
        if value > 0:
            total = 0.0
            for step in range(np.uint64(g.step_offsets[at]), np.uint64(g.step_offsets[at + 1])):
                total += steps[step] * right[g.step_symbol[step]]
                to_right[g.step_symbol[step]] += steps[step] * value
            to_left[item] += total


@inlined
def _outside(g: Layout, w: Weights, words: np.ndarray, charts: Pair, counts: np.ndarray) -> None:
    """The outside chart becomes the derivative of the log probability by each inside value."""
    (inside, outside), n = charts, len(words)
    for i in range(n):
        outside[i, i + 1 : n + 1] = 0
    outside[0, n, g.start] = 1 / inside[0, n, g.start]
    direct = np.empty(g.categories)
    for width in range(n, 0, -1):
        for i in range(n - width + 1):
            j, word = i + width, words[i]
            cell = outside[i, j]
            direct[:] = 0
            for at, chain in enumerate(w.chain):
                direct[w.below[at]] += chain * cell[w.above[at]]
            if not cell.any():
                continue
            for rule in g.unary:
                flow = direct[g.parent[rule]] * w.probability[rule]
                counts[rule] += flow * inside[i, j, g.item[rule]]
            for rule in g.phrasal:
                flow = direct[g.parent[rule]] * w.probability[rule]
                counts[rule] += flow * inside[i, j, g.item[rule]]
                cell[g.item[rule]] += flow
            if width == 1:
                for rule in g.lexical[g.lexical_offsets[word] : g.lexical_offsets[word + 1]]:
                    counts[rule] += (
                        direct[g.parent[rule]] * w.probability[rule] * w.word_scale[word]
                    )
            for k in range(i + 1, j):
                _share_out(g, cell, (inside[i, k], inside[k, j]), (outside[i, k], outside[k, j]))


@compiled
def _sentences(g: Layout, w: Weights, text: Pair, count: bool, charts: Pair) -> Pair:
    (ids, offsets), inside = text, charts[0]
    out, counts = np.empty(len(offsets) - 1), np.zeros(len(w.probability))
    for row in range(len(out)):
        words = ids[offsets[row] : offsets[row + 1]]
        _inside(g, w, words, inside)
        scaled = inside[0, len(words), g.start]
        out[row] = np.log(scaled) if scaled else -np.inf
        for word in words:
            out[row] -= np.log(w.word_scale[word])
        if count and scaled > SMALLEST:
            _outside(g, w, words, charts, counts)
    return out, counts
