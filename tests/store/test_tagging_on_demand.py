import pytest

import textcomp

TEXTS = {"a": "The dogs were barking at the gate."}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT lemma AS found FROM tokens WHERE position = 2", "dog"),
        ("SELECT hit AS found FROM concordance('be', features := 'lemma')", "were"),
        ("SELECT hit AS found FROM concordance('g*', tags := 'NOUN')", "gate"),
    ],
)
def test_a_query_on_files_gets_the_tags_that_it_asks_for(query, expected):
    assert textcomp.sql(TEXTS, query).first["found"].tolist() == [expected]
