import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from textcomp_plugins.taggers.english.lemmas import lemma
from textcomp_plugins.taggers.english.tagger import tag
from textcomp_plugins.taggers.english.viterbi import best_tags


@pytest.mark.parametrize(
    ("text", "tags", "lemmas"),
    [
        ("The geese were better .", "DET NOUN AUX ADJ PUNCT", "the goose be good ."),
        ("She saw the saw", "PRON VERB DET NOUN", "she see the saw"),
        ("He leaves the leaves", "PRON VERB DET NOUN", "he leave the leaf"),
        ("We have had it", "PRON AUX VERB PRON", "we have have it"),
        ("Did you do that ?", "AUX PRON VERB PRON PUNCT", "do you do that ?"),
        ("John’s dog doesn't bark", "PROPN NOUN AUX VERB", "john dog do bark"),
        ("I won’t pay $ 3.50", "PRON AUX VERB SYM NUM", "i will pay $ 3.50"),
        ("i dont wanna go", "PRON AUX VERB VERB", "i do want go"),
        ("book a flight to boston", "VERB DET NOUN ADP PROPN", "book a flight to boston"),
        ("SHOW ME THE FARES", "VERB PRON DET NOUN", "show i the fare"),
        ("They met Bill Baker", "PRON VERB PROPN PROPN", "they meet bill baker"),
        ("She blorfed the wugs", "PRON VERB DET NOUN", "she blorf the wug"),
    ],
)
def test_sentences(tagged, text, tags, lemmas):
    assert tagged(tag, [text.split()]) == (tags.split(), lemmas.split())


@pytest.mark.parametrize(
    ("word", "c5", "expected"),
    [
        ("zorbies", "NN2", "zorby"),
        ("zorches", "VVZ", "zorch"),
        ("zobbed", "VVD", "zob"),
        ("zorbizing", "VVG", "zorbize"),
        ("zorbus", "NN2", "zorbus"),
    ],
)
def test_lemmas_of_unknown_words(word, c5, expected):
    assert lemma(word, c5) == expected


@pytest.mark.parametrize(
    ("file", "tags", "lemmas"),
    [
        ("pud/en_pud-ud-test.conllu.gz", 0.95, 0.98),
        ("gum/en_gum-ud-test.conllu.gz", 0.94, 0.97),
        ("atis/en_atis-ud-test.conllu.gz", 0.87, 0.96),
    ],
)
def test_treebanks(accuracy, file, tags, lemmas):
    found_tags, found_lemmas = accuracy(tag, file)
    assert found_tags > tags
    assert found_lemmas > lemmas


WORDS = st.sampled_from(["have", "Do", "that", "there", "is", "done", "n't", "as", ",", "it's"])


@given(st.lists(st.lists(WORDS | st.text(min_size=1), max_size=6), max_size=5))
def test_a_sentence_does_not_depend_on_its_batch(tagged, sentences):
    alone = [tagged(tag, [sentence]) for sentence in sentences]
    tags, lemmas = tagged(tag, sentences)
    assert len(tags) == len(lemmas) == sum(map(len, sentences))
    assert tags == [one for found, _ in alone for one in found]
    assert lemmas == [one for _, found in alone for one in found]


def test_long_sentences_and_tokens(tagged):
    tags, _ = tagged(tag, [["the", "dog", "barked", "and"] * 20_000, ["a" * 200_000]])
    assert tags[:-2] == (["DET", "NOUN", "VERB", "CCONJ"] * 20_000)[:-1]


def test_viterbi_agrees_with_trying_every_sequence(either_mode):
    random = np.random.default_rng(0)
    choices = np.array([1, 2, 3, 3, 1], np.uint8)
    tags = np.array([[0, 0, 0], [1, 2, 0], [0, 1, 3], [3, 2, 1], [4, 0, 0]], np.uint8)
    scores = random.normal(size=(5, 3)).astype(np.float32)
    scores[4] = 0
    transitions = random.normal(size=(5, 5, 5)).astype(np.float32)
    sentences = [random.integers(4, size=size, dtype=np.int32) for size in [1, 5, 0, 2, 6, 3]]

    def likelihood(words, picks):
        path = [4, 4, *tags[words, picks], 4]
        return scores[words, picks].sum() + transitions[path[:-2], path[1:-1], path[2:]].sum()

    expected = []
    for words in filter(len, sentences):
        every = itertools.product(*map(range, choices[words]))
        expected += list(tags[words, max(every, key=lambda picks: likelihood(words, picks))])
    offsets = np.cumsum([0, *map(len, sentences)])
    words = np.concatenate(sentences)
    lexicon = np.zeros(5, [("choices", "u1"), ("tags", "u1", 3), ("scores", "f4", 3)])
    lexicon["choices"], lexicon["tags"], lexicon["scores"] = choices, tags, scores
    assert best_tags(words, offsets, lexicon, transitions).tolist() == expected
