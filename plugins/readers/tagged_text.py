"""What the readers of tokenised corpora share."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from textcomp import Document, Sentence
from textcomp.text.tagging import KINDS

UNIVERSAL = {tag: tag for tag in KINDS} | {"SUBST": "NOUN"}  # as the BNC has it
PART = 1000  # sentences handed on at a time, so that a huge document needs little memory

Placed = tuple[str, dict[str, str], Sentence]  # with its document's name and metadata


def in_parts(name: str, sentences: Iterable[Sentence], **fields: Any) -> Iterator[Document]:
    """One document, in parts. It is there even with no sentences."""
    rest = iter(sentences)
    yield Document(name, sentences=list(islice(rest, PART)), **fields)
    while part := list(islice(rest, PART)):
        yield Document(name, sentences=part, **fields)


def in_documents(placed: Iterable[Placed], label_key: str | None = None) -> Iterator[Document]:
    """A document for each run of sentences that have the same name and metadata."""
    for (name, metadata), group in groupby(placed, lambda each: each[:2]):
        sentences, label = (each[2] for each in group), label_key and metadata.get(label_key)
        yield from in_parts(name, sentences, label=label, metadata=metadata or None)


def is_punctuation(word: str) -> bool:
    return not any(character.isalnum() for character in word)
