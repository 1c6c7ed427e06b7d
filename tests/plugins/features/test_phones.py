"""The features `phone` and `phone-N`, and the sample that covers them."""

from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest

import textcomp
from textcomp.vocabularies.phonemizer import Phonemizer


def counted(source, features, **options):
    with textcomp.Session(**options).open(source) as corpus:
        counts = corpus.counts(features)
        return dict(zip(counts.spell(counts.columns), counts.counts.tolist(), strict=True))


def test_sequences_cross_words_but_not_sentences_or_unknown_words():
    text = {"a": "Go 2. See стоп me, and then the end."}
    assert counted(text, "phone")["IY"] == 2
    pairs = counted(text, "phone-2")
    assert {"G OW", "OW T", "T UW", "S IY", "M IY"} <= pairs.keys()
    assert not {"UW S", "IY M"} & pairs.keys()


def test_the_language_and_its_region_decide():
    assert counted({"a": "la caza"}, "phone", language="es-MX") == {"l": 1, "a": 3, "k": 1, "s": 1}
    assert "θ" in counted({"a": "la caza es una actividad muy antigua"}, "phone")


def test_stored_phones_are_kept_up(write, tmp_path):
    folder, database = write({"a.txt": "go on", "b.txt": "no go"}), tmp_path / "c.duckdb"
    textcomp.add(database, folder / "a.txt", corpus="c", features=["phone"])
    textcomp.add(database, folder / "b.txt", corpus="c")
    query = "SELECT sum(count)::INT AS n FROM ngrams WHERE features = 'phone' AND ngram = 'OW'"
    assert textcomp.sql(database, query).first["n"][0] == 3


def test_a_cover_names_what_it_lacks():
    texts = {"a": "red red red", "b": "red blue green", "c": "pink pink gold", "d": "tan red red"}
    result = textcomp.sample(texts, n=2, cover="word")
    assert [(row["document"], row["new"]) for row in result.first] == [("b", 3), ("c", 2)]
    assert result["missing"].rows() == [{"ngram": "tan", "count": 1}]
    assert sorted(textcomp.sample(texts, n=4, cover="word").first["document"]) == list(texts)
    with pytest.raises(textcomp.TextcompError, match="Lower -n"):
        textcomp.sample(texts, n=5, cover="word")


def test_a_script_has_more_diphones_than_a_random_choice(data):
    source = sorted((data / "sotu").rglob("*19[89]*"))[:4]
    with textcomp.Session().open(source) as corpus:
        found = corpus.words()
        keys = zip([corpus.names[row] for row in found.document], found.sentence, strict=True)
        sentences = dict(zip(keys, found.words, strict=True))
    words = list({word for own in sentences.values() for word in own})
    phones = {w: next(iter(p.forms)) for w, p in zip(words, Phonemizer().many(words), strict=True)}

    def diphones(chosen):
        return Counter(
            pair for own in chosen for pair in pairwise(p for w in own for p in phones[w])
        )

    result = textcomp.sample(source, n=60, cover="phone-2")
    script = [sentences[row["document"], row["sentence"]] for row in result.first]
    assert len(diphones(script)) == sum(result.first["new"])
    assert len(diphones(script)) + len(result["missing"]) == len(diphones(sentences.values()))
    listed, random = list(sentences.values()), np.random.default_rng(0)
    draws = [random.choice(len(listed), 60, replace=False) for _ in range(20)]
    by_chance = np.mean([len(diphones(listed[row] for row in rows)) for rows in draws])
    assert len(diphones(script)) >= 1.3 * by_chance


def test_a_cover_is_the_best_of_all_choices_from_a_small_pool():
    random, letters = np.random.default_rng(0), list("abcdefghijklmnopqrstuvwxyz")
    for _ in range(5):
        texts = [set(random.choice(letters, 6, replace=False)) for _ in range(20)]
        named = {f"t{n}": " ".join(sorted(text)) for n, text in enumerate(texts)}
        most = max(len(set.union(*chosen)) for chosen in combinations(texts, 4))
        assert sum(textcomp.sample(named, n=4, cover="word").first["new"]) == most
