"""Runs a tagger over stored sentences."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textcomp.errors import blame
from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, Texts, Words, offsets_of
from textcomp.records import Tags
from textcomp.text.normal import are_words, normalised
from textcomp.text.tokenising import WordRules, tokens_as_written

# The database stores a kind as its place in this list, so only add to its end.
KINDS = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "CONTENT"),
)


@dataclass(frozen=True)
class TaggingJob:
    """Sentences, each known by its document and number, with their texts and stored words."""

    tagger: str
    tokenizer: str | None
    rules: WordRules
    documents: np.ndarray
    numbers: np.ndarray
    texts: Texts
    words: Words


def kind_numbers(tags: Iterable[str]) -> np.ndarray:
    return np.array([KINDS.index(tag) if tag in KINDS else 0 for tag in tags], np.int32)


def tag(registry: Registry, job: TaggingJob) -> Tags:
    """A tag and a lemma for each stored word. The tagger also sees case and punctuation."""
    written, keep = _as_written(registry, job)
    with blame(job.tagger):
        tags = registry.get("tagger", job.tagger).tag(written, job.texts)
        if not len(tags.pos) == len(tags.lemmas) == len(keep):
            raise ValueError(f"it gave {len(tags.pos)} tags for {len(keep)} tokens")
        lemmas = Coded(normalised(tags.lemmas.values, job.rules.keep_case), tags.lemmas.codes)
        return Tags(tags.pos[keep], lemmas[keep])


def _as_written(registry: Registry, job: TaggingJob) -> tuple[Words, np.ndarray]:
    """Split the texts again. Where that does not give the stored words, use those."""
    stored = job.words
    if job.tokenizer is None or ("tokenizer", job.tokenizer) not in registry.origins:
        return stored, np.ones(len(stored.tokens), bool)
    written, keep = tokens_as_written(registry, job.tokenizer, job.texts, job.rules)
    agrees = np.diff(offsets_of(keep)[written.offsets]) == np.diff(stored.offsets)
    if agrees.all():
        return written, keep
    pairs = zip(written, stored, agrees, strict=True)
    mixed = Words.of(fresh if same else old for fresh, old, same in pairs)
    is_stored = ~agrees.repeat(np.diff(mixed.offsets))
    return mixed, is_stored | are_words(mixed.tokens, job.rules.keep_punctuation)
