import numpy as np
import pytest
from scipy.sparse import csr_array

import textcomp
from textcomp.statistics.verification import COHESION, Verification


def test_closeness_is_that_of_a_loop_over_pairs():
    ngrams = np.random.default_rng(0).random((20, 30))
    given = np.array([0] * 6 + [1] * 6 + [2] * 6 + [-1] * 2)
    works, rows = np.arange(20) // 2, np.arange(20)
    labels, products = np.random.default_rng(1).integers(3, size=20), ngrams @ ngrams.T
    verification = Verification(csr_array(np.ones((20, 5))), works, given, labels, rows, rows)
    expected = []
    for row, label in enumerate(labels):
        rest = np.flatnonzero((given == label) & (works != works[row]))
        pairs = [products[a, b] for a in rest for b in rest if works[a] != works[b]]
        expected.append(products[row, rest].mean() - COHESION * np.mean(pairs))
    found = verification._closeness(csr_array(ngrams), rows, labels)
    np.testing.assert_allclose(found, expected, rtol=1e-5)


def author(number, words, seed):
    rates = np.exp(0.35 * np.random.default_rng(number).normal(size=2000)) / np.arange(1, 2001)
    drawn = np.random.default_rng([number, seed]).choice(2000, words, p=rates / rates.sum())
    return " ".join(f"w{word}" for word in drawn)


def known(works, words=3000):
    return [
        {"id": f"a{n}-{work}", "label": f"a{n}", "text": author(n, words, work)}
        for n, count in enumerate(works)
        for work in range(count)
    ]


@pytest.mark.parametrize(("learnt", "asked"), [(2500, 25_000), (15_000, 4000)])
def test_length_makes_nobody_fit_and_nobody_a_stranger(learnt, asked):
    texts = [{"id": f"q{n:02}", "text": author(n, asked, 99)} for n in range(26)]
    fits = textcomp.classify(known([2] * 6, learnt) + texts).first["fits"]
    assert (fits[:6].mean() >= 0.8, fits[6:].mean() <= 0.15) == (True, True)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("works", [(3, 1, 1), (2, 2, 1), (4, 1, 1, 1, 1)])
def test_labels_of_one_work_and_empty_texts(works):
    texts = [author(0, 3000, 99), author(2, 3000, 99), "...", "unheard of"]
    asked = [{"id": f"q{n}", "text": text} for n, text in enumerate(texts)]
    fits = textcomp.classify(known(works) + asked).first["fits"]
    assert fits.tolist() == [True, True, False, False]
