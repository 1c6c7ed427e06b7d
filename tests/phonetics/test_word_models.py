"""The word models against a plain aligner, and the compiled sweep against the exact result."""

import random
import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from textcomp_plugins.pronouncers.english import dictionary

from textcomp.phonetics import overlap, prediction
from textcomp.phonetics.alignment import FIRST, LAST, MIDDLE, align, numbered
from textcomp.phonetics.articulation import articulatory_channel
from textcomp.phonetics.general import general_channel
from textcomp.phonetics.models import ModelOptions
from textcomp.phonetics.overlap import Overlap
from textcomp.phonetics.prediction import predict
from textcomp.phonetics.words import Word
from textcomp.vocabularies.phonemizer import Phonemizer

CHANNEL = general_channel()
CHANNELS = [CHANNEL, articulatory_channel("articulatory", ())]
forms = st.lists(st.sampled_from(["P", "B", "S", "N", "AA", "IY"]), min_size=1, max_size=6).map(
    tuple
)


def plain_distance(steps, a, b):
    @cache
    def best(i, j):
        own = FIRST if i == 1 else LAST if i == len(a) else MIDDLE
        after = FIRST if i == 0 else LAST if i == len(a) else MIDDLE
        options = [best(i - 1, j - 1) + steps[own, a[i - 1], b[j - 1]]] if i and j else []
        options += [best(i - 1, j) + steps[own, a[i - 1], -1]] if i else []
        options += [best(i, j - 1) + steps[after, -1, b[j - 1]]] if j else []
        return min(options, default=0)

    return best(len(a), len(b))


def rows_of(model):
    likelihoods = model.matrix()
    return likelihoods / likelihoods.sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def words():
    """Single words, some with several forms, and long phrases, which is where pruning bites."""
    draw, known = random.Random(0), re.findall(r"(?m)^[^ (]+(?= )", dictionary.entries())
    texts = draw.sample(known, 280) + [" ".join(draw.sample(known, 3)) for _ in range(120)]
    return list(map(Phonemizer().word, texts))


@given(st.lists(forms, min_size=2, max_size=5), st.sampled_from(CHANNELS))
def test_overlap_is_a_plain_weighted_alignment(strings, channel):
    model = Overlap([Word(str(at), {form: 1}) for at, form in enumerate(strings)], channel)
    costs, codes = model.costs, [[model.numbers[phone] for phone in form] for form in strings]
    distances = np.array([[plain_distance(costs.steps, a, b) for b in codes] for a in codes])
    pulls = np.array([costs.pull[form].sum() for form in codes])
    assert model.matrix() == pytest.approx(
        np.exp(pulls - pulls[:, None] - costs.penalty(distances))
    )
    steps = align(*(numbered([form], model.numbers) for form in strings[:2]), costs.steps)
    assert costs.steps[steps[1:]].sum() == pytest.approx(distances[0, 1])


def compiled(monkeypatch, *arguments):
    monkeypatch.setattr(overlap, "COMPILE_ABOVE", 0)
    return Overlap(*arguments)


@pytest.mark.parametrize("channel", CHANNELS, ids=lambda channel: channel.name)
@pytest.mark.parametrize(("tolerance", "clarity"), [(0, 1), (0, 0.3), (0.001, 1), (0.3, 2)])
def test_pruning_keeps_its_bound(words, monkeypatch, channel, tolerance, clarity):
    options = ModelOptions(tolerance=tolerance, clarity=clarity)
    exact = rows_of(Overlap(words, channel, options))
    swept = rows_of(compiled(monkeypatch, words, channel, options))
    assert abs(swept - exact).sum(axis=1).max() / 2 <= tolerance + 1e-5
    assert (swept == 0).any() == bool(tolerance)


@pytest.mark.parametrize("intents", [None, np.arange(400) % 7])
def test_compiled_sums_equal_numpys(words, monkeypatch, intents):
    monkeypatch.setattr(prediction, "COMPLETE_UP_TO", 10)
    frequencies = np.arange(400.0)
    exact = predict(Overlap(words, CHANNEL), frequencies, intents=intents)
    fast = predict(compiled(monkeypatch, words, CHANNEL), frequencies, intents=intents)
    assert fast.information.equivocation == pytest.approx(exact.information.equivocation, rel=1e-4)
    assert fast.risks == pytest.approx(exact.risks, rel=1e-3)
    assert all(fast.rivals()[word] == exact.rivals()[word] for word in range(280))


def test_blocks_sum_to_the_figures_of_the_full_matrix(words, monkeypatch):
    monkeypatch.setattr(prediction, "COMPLETE_UP_TO", 10)
    model, frequencies = Overlap(words[:200], CHANNEL), np.arange(200.0)
    found, rows = predict(model, frequencies), rows_of(model)
    joint = rows * frequencies[:, None] / frequencies.sum()
    assert found.information.equivocation == pytest.approx(
        joint.sum(axis=0) @ entropy(joint, base=2)
    )
    assert found.error_rate == pytest.approx(1 - joint.trace())
    np.fill_diagonal(rows, 0)
    assert found.rivals() == dict(enumerate(rows.argmax(axis=1)))
    assert (found.pairs.probability >= 0.01).sum() == (rows >= 0.01).sum()


@given(forms, st.lists(forms, max_size=4), st.sampled_from(CHANNELS))
def test_homophones_are_never_told_apart(form, others, channel):
    words = [Word(str(at), {each: 1}) for at, each in enumerate([form, form, *others])]
    rows = rows_of(Overlap(words, channel))
    assert rows[0] == pytest.approx(rows[1])
    assert rows[0, 0] == pytest.approx(rows[0, 1])
