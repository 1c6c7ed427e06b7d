"""The phones of the words' likeliest pronunciations, and their sequences."""

from collections.abc import Sequence

import textcomp
from textcomp import Features
from textcomp.runtime import Runtime

# A word that cannot be pronounced has one empty phone, which as NULL voids its sequences.
PHONES = """
WITH lines AS (
    SELECT t.corpus, t.document,
           flatten(list_select(list(p.parts), list_grade_up(list(position)))) AS phones
    FROM tokens t
    JOIN documents d ON d.corpus = t.corpus AND d.name = t.document
    JOIN (SELECT * REPLACE ([nullif(x, '') FOR x IN parts] AS parts) FROM word_parts) p
      ON p.language = d.language AND p.word = t.word
    GROUP BY t.corpus, t.document, sentence
)
SELECT corpus, document, unnest(list_reduce(
    [phones[start:] FOR start IN range(1, {n} + 1)],
    lambda runs, following: [runs[i] || ' ' || phone FOR phone, i IN following]
)) AS ngram
FROM lines
"""


def phones(words: Sequence[str], language: str, runtime: Runtime) -> list[Sequence[str]]:
    from textcomp.errors import some
    from textcomp.vocabularies.phonemizer import Phonemizer

    found = Phonemizer(language=language, registry=runtime.registry).many(words)
    if unknown := sorted(
        w for w, word in zip(words, found, strict=True) if not word and w.isalnum()
    ):
        runtime.notes.add(f"No phones for {some(unknown, 5)}, in the language '{language}'.")
    return [next(iter(word.forms)) if word else () for word in found]


@textcomp.hookimpl
def register_features(register: textcomp.Register) -> None:
    register(Features("phone", "Phones of the words", sql=PHONES.format(n=1), parts=phones))
    register(Features("phone-N", "N phones in a row", sql=PHONES, parts=phones))
