import numpy as np
import pytest

from textcomp import Words
from textcomp.language_models import KneserNey, Vocabulary
from textcomp.language_models.pruning import prune
from textcomp.language_models.stationary_distribution import Flows
from textcomp.language_models.vocabulary import END, START


def trigram_model(seed):
    random = np.random.default_rng(seed)
    steps = (random.zipf(2, random.integers(1, 6)) for _ in range(200))
    words = Words.of([f"w{n % 6}" for n in np.cumsum(own)] for own in steps)
    vocabulary = Vocabulary(words.tokens.values)
    text = vocabulary.encode(words)
    return KneserNey(text, 3, len(vocabulary))


def table(model):
    """P(c | a b) for all words."""
    size = len(model.levels[0])
    return 10 ** model.log10(np.indices([size] * 3).reshape(3, -1)).reshape([size] * 3)


def histories(model):
    """The stationary distribution of the last two words, by dense power iteration."""
    after = table(model)
    pairs = np.zeros(after.shape[:2])
    pairs[START, START] = 1
    for _ in range(200):
        pairs = np.einsum("ab,abc->bc", pairs, after)
        pairs[START, START], pairs[:, END] = pairs[:, END].sum(), 0
    return pairs


def test_word_frequencies_follow_from_the_flows():
    flows = Flows(model := trigram_model(0))
    expected = np.einsum("ab,abc->c", histories(model), table(model))
    assert flows.folded(flows.stationary()[1])[0] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_the_relative_entropy_falls_to_nothing_as_more_is_kept(seed):
    model = trigram_model(seed)
    own, weights = table(model), histories(model)[:, :, None]
    sizes = np.linspace(len(model.levels[0]), len(model) - 1, 6).astype(int)
    losses = [(weights * own * np.log(own / table(prune(model, n)))).sum() for n in sizes]
    assert losses == sorted(losses, reverse=True)
    assert losses[-1] < 1e-4 < 0.1 < losses[0]
