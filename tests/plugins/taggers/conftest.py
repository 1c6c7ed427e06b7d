import gzip
import re

import numpy as np
import pytest

import textcomp


@pytest.fixture(scope="session")
def tagged():
    """Run a tagger on lists of tokens, and get the tags and the lemmas."""

    def run(tag, sentences):
        found = tag(textcomp.Words.of(sentences), textcomp.Texts.of(map(" ".join, sentences)))
        return found.pos.tolist(), found.lemmas.tolist()

    return run


@pytest.fixture(scope="session")
def accuracy(data, tagged):
    """A tagger's share of right tags and of right lemmas on a treebank."""

    def run(tag, file):
        blocks = gzip.decompress((data / file).read_bytes()).decode().strip().split("\n\n")
        gold = [re.findall(r"(?m)^\d+\t(.*?)\t(.*?)\t(.*?)\t", block) for block in blocks]
        tags, lemmas = tagged(tag, [[word[0] for word in words] for words in gold])
        _, gold_lemmas, gold_tags = np.concatenate(gold).T
        same = np.char.lower(gold_lemmas) == np.char.lower(lemmas)
        return np.mean(gold_tags == (tags or "")), same[gold_tags != "PUNCT"].mean()

    return run
