"""Tags from the spaCy pipeline that is installed for a text's language."""

import functools
import importlib.metadata
import importlib.util
import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import textcomp
from textcomp.errors import require

SETTING = "TEXTCOMP_SPACY_MODEL"  # a package or folder to use for its language
SIZES = ("sm", "md", "lg", "trf")
# The languages of spaCy's own pipelines, by the genre in their names.
GENRES = {
    "web": "en zh",
    "news": "ca da de el es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk",
}
LONGEST_DOC = 5000  # tokens that spaCy gets at once


def find_pipeline(language: str) -> str:
    """The pipeline that `SETTING` names if it is for this language, or else the largest."""
    code = "nb" if language == "no" else language
    if (named := os.environ.get(SETTING)) and language_of(named) in (code, "xx"):
        return named
    entries = importlib.metadata.entry_points(group="spacy_models")
    names = sorted(entry.name for entry in entries if entry.name.startswith(f"{code}_"))
    has_spacy = bool(importlib.util.find_spec("spacy"))
    if names and has_spacy:
        return max(names, key=lambda name: [name.endswith(size) for size in reversed(SIZES)])
    for genre, languages in GENRES.items():
        if code in languages.split():
            extra = "" if has_spacy else "pip install '.[spacy]' && "
            command = f"{extra}python -m spacy download {code}_core_{genre}_sm"
            place = "" if has_spacy else ", in textcomp's folder"
            raise textcomp.TextcompError(f"Install a spaCy pipeline with `{command}`{place}.")
    raise textcomp.TextcompError(
        f"spaCy publishes no pipeline for '{language}'. Install another's, or add a tagger plugin."
    )


def language_of(name: str) -> str:
    meta = Path(name, "meta.json")
    return json.loads(meta.read_bytes())["lang"] if meta.is_file() else name.partition("_")[0]


def model(language: str) -> str:
    """A package is known by its version, and a folder by its files."""
    name = find_pipeline(language)
    with suppress(importlib.metadata.PackageNotFoundError):
        return f"{name} {importlib.metadata.version(name)}"
    checksum = 0
    for file in sorted(filter(Path.is_file, Path(name).rglob("*"))):
        checksum = zlib.crc32(file.read_bytes(), checksum)
    return f"{checksum:08x}"


@functools.cache
def pipeline(name: str, version: str) -> Any:
    """`version` keeps a pipeline that has changed from being taken from the cache."""
    spacy = require("spacy", extra="spacy", purpose="Tagging by spaCy")
    try:
        return spacy.load(name, exclude=["parser", "ner"])
    except OSError as error:
        raise textcomp.TextcompError(
            f"spaCy cannot load '{name}'. Run `python -m spacy download {name}`, "
            f"or set {SETTING} to another pipeline's name or folder."
        ) from error


def tag(words: textcomp.Words, _: textcomp.Texts, language: str) -> textcomp.Tags:
    """spaCy splits a contraction, whose first part gives its tag and lemma."""
    nlp = pipeline(find_pipeline(language), model(language))
    from spacy.tokens import Doc

    parts = {
        form: [part.text for part in nlp.tokenizer(form)] if {"'", "’"} & set(form[:-1]) else [form]
        for form in words.tokens.values
    }
    pieces = [
        sentence[start : start + LONGEST_DOC]
        for sentence in words
        for start in range(0, len(sentence), LONGEST_DOC)
    ]
    docs = (Doc(nlp.vocab, [part for form in forms for part in parts[form]]) for forms in pieces)
    pos, lemmas = [], []
    for forms, doc in zip(pieces, nlp.pipe(docs), strict=True):
        first = 0
        for form in forms:
            pos.append(doc[first].pos_ or "X")
            lemma = doc[first].lemma_
            lemmas.append(lemma if lemma.strip("-") else form)  # German has -- for none
            first += len(parts[form])
    return textcomp.Tags(textcomp.Coded.of(pos), textcomp.Coded.of(lemmas))


@textcomp.hookimpl
def register_taggers(register: textcomp.Register) -> None:
    summary = "The spaCy pipeline that is installed for each text's language"
    register(textcomp.Tagger("spacy", summary, tag=tag, model=model))
