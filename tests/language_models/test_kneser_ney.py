import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from textcomp import Words
from textcomp.language_models import KneserNey, Vocabulary, windows
from textcomp.language_models.vocabulary import START, UNKNOWN
from textcomp.ragged import Ragged

SENTENCES = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=6), min_size=1)


def train(sentences, order):
    words = Words.of(sentences)
    vocabulary = Vocabulary(words.tokens.values)
    text = vocabulary.encode(words)
    return KneserNey(text, order, len(vocabulary)), vocabulary, windows(text, order)


def textbook(sentences, order):
    """Chen and Goodman's recursion, with dictionaries."""
    padded = [("<s>", *sentence, "</s>") for sentence in sentences]
    raw = Counter(
        s[i : i + n] for s in padded for n in range(1, order + 1) for i in range(len(s) - n + 1)
    )
    before = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == order or g[0] == "<s>" else before[g] for g, c in raw.items()}
    del counts["<s>",]

    def probability(gram):
        if not gram:
            return 1 / (sum(len(g) == 1 for g in counts) + 1)
        n = Counter(c for g, c in counts.items() if len(g) == len(gram))
        y = n[1] / (n[1] + 2 * n[2])
        d = [0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))]
        after = [c for g, c in counts.items() if g[:-1] == gram[:-1]]
        if not after:
            return probability(gram[1:])
        own = counts.get(gram, 0)
        spare = sum(d[min(c, 3)] for c in after)
        return (own - d[min(own, 3)] + spare * probability(gram[1:])) / sum(after)

    return probability


@pytest.mark.parametrize("order", [1, 2, 3])
def test_probabilities_follow_the_textbook_recursion(order):
    random = np.random.default_rng(1)
    sentences = [
        [f"w{n % 150}" for n in random.zipf(1.4, random.integers(1, 8))] for _ in range(330)
    ]
    model, vocabulary, _ = train(sentences[:300], order)
    assert all(model.discounts)
    expected = textbook(sentences[:300], order)
    for sentence in sentences[300:]:
        padded = ("<s>", *sentence, "</s>")
        grams = [padded[max(0, end - order) : end] for end in range(2, len(padded) + 1)]
        found = model.log10(windows(vocabulary.encode(Words.of([sentence])), order))
        assert found == pytest.approx([math.log10(expected(gram)) for gram in grams])


@given(SENTENCES, st.integers(1, 10))
@example(sentences=[["a"]], order=5)  # its two highest orders are empty
def test_every_context_sums_to_one_however_little_text(sentences, order):
    model, vocabulary, seen = train(sentences, order)
    words = np.delete(np.arange(len(vocabulary)), START)
    for context in {*zip(*seen[:-1], strict=True), (UNKNOWN,) * (order - 1)}:
        probabilities = 10 ** model.log10([*(np.full(len(words), w) for w in context), words])
        assert probabilities.sum() == pytest.approx(1)
        assert probabilities.min() > 0


def test_markers_and_spaces_in_text_cannot_break_a_model():
    vocabulary = Vocabulary(["b", "</s>", "new york", "new_york", "a"])
    assert vocabulary.words == ["<unk>", "<s>", "</s>", "a", "b", "new_york"]
    assert vocabulary.ids(["</s>", "new york", "zebra"]).tolist() == [UNKNOWN, 5, UNKNOWN]


@given(st.lists(SENTENCES, min_size=1, max_size=3), st.integers(1, 4))
@settings(max_examples=20, deadline=None)
def test_texts_that_are_counted_together_get_their_own_models(texts, order):
    vocabulary = Vocabulary("abcde")
    encoded = [vocabulary.encode(Words.of(text)) for text in texts]
    whole, sizes = Ragged.joined(encoded), np.array(list(map(len, texts)))
    together, seen = KneserNey.each(whole, sizes, order, len(vocabulary)), windows(whole, order)
    for text, model in zip(encoded, together, strict=True):
        assert (model.log10(seen) == KneserNey(text, order, len(vocabulary)).log10(seen)).all()
