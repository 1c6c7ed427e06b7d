"""Tags from a spaCy pipeline, in any language: `--tagger spacy`."""

import functools
import os
from typing import Any

import textcomp
from textcomp.errors import require

SETTING = "TEXTCOMP_SPACY_MODEL"


@functools.cache
def pipeline(name: str) -> Any:
    spacy = require("spacy", extra="spacy", purpose="--tagger spacy")
    try:
        return spacy.load(name, exclude=["parser", "ner"])
    except OSError as error:
        raise textcomp.TextcompError(
            f"spaCy cannot load '{name}'. Run 'python -m spacy download {name}', "
            f"or set {SETTING} to another pipeline's name or folder."
        ) from error


def tag(words: textcomp.Words, _: textcomp.Texts) -> textcomp.Tags:
    """spaCy splits a contraction, whose first part gives its tag and lemma."""
    nlp = pipeline(os.environ.get(SETTING, "en_core_web_sm"))
    from spacy.tokens import Doc

    parts = {
        form: [part.text for part in nlp.tokenizer(form)] if {"'", "’"} & set(form) else [form]
        for form in words.tokens.values
    }
    docs = (Doc(nlp.vocab, [part for form in forms for part in parts[form]]) for forms in words)
    pos, lemmas = [], []
    for sentence, doc in zip(words, nlp.pipe(docs), strict=True):
        first = 0
        for form in sentence:
            pos.append(doc[first].pos_ or "X")
            lemmas.append(doc[first].lemma_ or form)
            first += len(parts[form])
    return textcomp.Tags(textcomp.Coded.of(pos), textcomp.Coded.of(lemmas))


@textcomp.hookimpl
def register_taggers(register: textcomp.Register) -> None:
    summary = f"The spaCy pipeline that {SETTING} names"
    register(textcomp.Tagger("spacy", summary, tag=tag))
