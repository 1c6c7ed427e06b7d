"""The word models against a plain aligner, and the compiled sweep against the exact result."""

import random
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from textcomp_plugins.channels import articulatory

from textcomp.phonetics import prediction
from textcomp.phonetics.alignment import FIRST, LAST, MIDDLE, align, numbered
from textcomp.phonetics.models import ModelOptions
from textcomp.phonetics.overlap import Overlap
from textcomp.phonetics.prediction import predict
from textcomp.phonetics.words import Word
from textcomp.vocabularies import english
from textcomp.vocabularies.pronouncer import Pronouncer

CHANNEL = articulatory.build("", ())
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
    draw, known = random.Random(0), [word for word in english.entries() if "(" not in word]
    texts = draw.sample(known, 280) + [" ".join(draw.sample(known, 3)) for _ in range(120)]
    return [Pronouncer().word(text) for text in texts]


@given(st.lists(forms, min_size=2, max_size=5))
def test_overlap_is_a_plain_weighted_alignment(strings):
    model = Overlap([Word(str(at), {form: 1}) for at, form in enumerate(strings)], CHANNEL)
    costs, codes = model.costs, [[model.numbers[phone] for phone in form] for form in strings]
    distances = np.array([[plain_distance(costs.steps, a, b) for b in codes] for a in codes])
    pulls = np.array([costs.pull[form].sum() for form in codes])
    assert model.matrix() == pytest.approx(
        np.exp(pulls - pulls[:, None] - costs.penalty(distances))
    )
    steps = align(*(numbered([form], model.numbers) for form in strings[:2]), costs.steps)
    assert costs.steps[steps[1:]].sum() == pytest.approx(distances[0, 1])


@pytest.mark.parametrize("tolerance", [0, 0.001, 0.3])
def test_pruning_keeps_its_bound(words, tolerance):
    exact = rows_of(Overlap(words, CHANNEL, compile_above=np.inf))
    swept = rows_of(Overlap(words, CHANNEL, ModelOptions(tolerance=tolerance), compile_above=0))
    assert abs(swept - exact).sum(axis=1).max() / 2 <= tolerance + 1e-5
    skipped = ((swept < 1e-24) & (exact > 1e-20)).sum()
    assert bool(skipped) == bool(tolerance)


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


@given(forms, st.lists(forms, max_size=4))
def test_homophones_are_never_told_apart(form, others):
    words = [Word(str(at), {each: 1}) for at, each in enumerate([form, form, *others])]
    rows = rows_of(Overlap(words, CHANNEL))
    assert rows[0] == pytest.approx(rows[1])
    assert rows[0, 0] == pytest.approx(rows[0, 1])
