"""The keyword spotter against a search of every span of phones."""

from itertools import combinations, product

import numpy as np
import pytest

from textcomp.phonetics import Word, spotting
from textcomp.phonetics.alignment import MIDDLE, align, numbered
from textcomp.phonetics.general import general_channel
from textcomp.phonetics.spotting import Spotter
from textcomp.ragged import Ragged

CHANNEL = general_channel()
NUMBERS = {phone: number for number, phone in enumerate(CHANNEL.phones)}


def random_word(random, forms):
    strings = (random.choice(["P", "S", "N", "AA", "IY"], random.integers(1, 4)) for _ in forms)
    return Word("", dict(zip((tuple(s.tolist()) for s in strings), forms, strict=True)))


def cheapest(steps, said, command):
    costs = np.stack([steps[MIDDLE]] * 3)
    costs[:, -1] *= spotting.MISSING_FACTOR
    totals = []
    for forms, wanted in product(product(*(word.forms for word in said)), command.forms):
        phones, edges = sum(forms, ()), np.cumsum([0, *map(len, forms)])
        for start, end in combinations(range(len(phones) + 1), 2):
            path = align(numbered([phones[start:end]], NUMBERS), numbered([wanted], NUMBERS), costs)
            cuts = (start not in edges) + (end not in edges)
            totals.append(costs[path[1:]].sum() + spotting.MID_WORD * cuts)
    nothing = min(costs[0, -1, [NUMBERS[p] for p in form]].sum() for form in command.forms)
    return min(*totals, nothing)


@pytest.mark.parametrize("seed", range(12))
def test_the_best_stretch_is_the_cheapest_span(either_mode, seed):
    random = np.random.default_rng(seed)
    said = [random_word(random, [0.5] * random.integers(1, 3)) for _ in range(3)]
    command = Word("", {("S", "IY", "N", "AA"): 0.5, ("P", "IY", "N"): 0.5})
    spotter = Spotter(
        Ragged(np.arange(3, dtype=np.int32), np.array([0, 3])),
        [list(w.forms) for w in said],
        CHANNEL,
    )
    expected = spotter.costs.penalty(cheapest(spotter.costs.steps, said, command))
    assert spotter.search(command, 50, 1)[0].cost[0] == pytest.approx(expected, abs=0.01)


def test_blocks_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    words = [random_word(random, [1]) for _ in range(8)]
    text = Ragged(random.integers(0, 8, 300, np.int32), np.arange(0, 301, 10))
    spotter, command = (
        Spotter(text, [list(w.forms) for w in words], CHANNEL),
        Word("", {("S", "IY", "N", "AA"): 1}),
    )
    whole = spotter.search(command, 8, 300)[0]
    monkeypatch.setattr(spotting, "BLOCK_WORDS", 25)
    assert whole.occurrences.max() > 1
    assert np.array_equal(whole, spotter.search(command, 8, 300)[0])


@pytest.mark.parametrize("most", [1, 3, 10])
def test_the_cheapest_stretches_are_counted_in_full(most):
    random = np.random.default_rng(1)
    words = [list(random_word(random, [1]).forms) for _ in range(6)]
    text = Ragged(random.integers(0, 6, 600, np.int32), np.arange(0, 601, 10))
    spotter, command = Spotter(text, words, CHANNEL), Word("", {("S", "IY", "N", "AA"): 1})
    whole, costs = spotter.search(command, 12, 600)
    assert len(whole.cost) > 10
    assert whole.occurrences @ whole.cost == pytest.approx(costs.hits @ costs.cost)
    assert np.array_equal(spotter.search(command, 12, most)[0], np.array(whole)[:, :most])


def test_tables_of_frequent_words_change_nothing(either_mode, monkeypatch):
    random = np.random.default_rng(2)
    words = [list(random_word(random, [0.5, 0.5]).forms) for _ in range(11)] + [[]]
    text = Ragged(random.integers(0, 12, 300, np.int32), np.arange(0, 301, 10))
    spotter, command = Spotter(text, words, CHANNEL), Word("", {("S", "IY", "N", "AA"): 1})
    assert spotter.counts.min() < 20 <= spotter.counts.max()
    found, costs = spotter.search(command, 12, 300)
    monkeypatch.setattr(spotting, "MOST_TABULATED", 0)
    assert np.array_equal(found, spotter.search(command, 12, 300)[0])
    assert np.array_equal(costs, spotter.search(command, 12, 300)[1])
