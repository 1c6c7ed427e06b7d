from functools import partial

import pytest
from textcomp_plugins.taggers.simplemma import tag

import textcomp


def lemmas(texts, **options):
    session = textcomp.Session(**options)
    with session.open(texts) as corpus:
        return [" ".join(sentence) for sentence in corpus.words("lemma").words]


def test_each_text_gets_its_own_lemmas():
    texts = {
        "en": "The geese were here.",
        "fr": "Les chevaux mangeaient l'herbe.",
        "ru": "Дети читали интересные книги.",
    }
    expected = ["the goose be here", "le cheval manger le herbe", "ребенок читать интересный книга"]
    assert lemmas(texts) == expected


def test_a_language_without_a_dictionary():
    with pytest.raises(
        textcomp.TextcompError, match="no tagger gives lemmas for the language 'yo'"
    ):
        lemmas({"t": "ile"}, language="yo")


def test_lemmas_are_stored_without_parts_of_speech(tmp_path):
    result = textcomp.add(tmp_path / "t.duckdb", {"t": "Les chevaux sont là."}, tag=True)
    assert "spacy download fr_core_news_sm" in " ".join(result.notes)
    rows = textcomp.sql(
        tmp_path / "t.duckdb", "SELECT hit FROM concordance('cheval', features := 'lemma')"
    )
    assert [row["hit"] for row in rows.first] == ["chevaux"]


def test_a_treebank(accuracy):
    assert accuracy(partial(tag, language="fr"), "languages/fr_pud-ud-test.conllu.gz")[1] > 0.9


def test_texts_without_parts_of_speech_are_named_beside_others():
    session = textcomp.Session()
    with session.open({"en": "The geese were here.", "fr": "Les chevaux sont là."}) as corpus:
        assert corpus.counts("noun").shape == (2, 1)
    assert "language 'fr', as in fr" in " ".join(session.runtime.notes.messages)
