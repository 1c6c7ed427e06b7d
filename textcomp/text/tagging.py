"""Runs a tagger over stored sentences."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textcomp.errors import blame
from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, Ragged, Texts, Words, row_places
from textcomp.records import Tags
from textcomp.text.normal import normalised
from textcomp.text.tokenising import Splitter, WordRules

# The database stores a kind as its place in this list, so only add to its end.
KINDS = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "CONTENT"),
)


@dataclass(frozen=True)
class TaggingPlan:
    """A tagger, and how the texts for it were cut. `tokenizer` is None if they came tokenised."""

    tagger: str
    tokenizer: str | None
    language: str
    rules: WordRules


@dataclass(frozen=True)
class TaggingJob:
    """Sentences, each known by its document and number, with their texts and stored words."""

    documents: np.ndarray
    numbers: np.ndarray
    texts: Texts
    words: Words


def kind_numbers(tags: Iterable[str]) -> np.ndarray:
    return np.array([KINDS.index(tag) if tag in KINDS else 0 for tag in tags], np.int32)


def tag(registry: Registry, plan: TaggingPlan, job: TaggingJob) -> Tags:
    """A tag and a lemma for each stored word. The tagger also sees case and punctuation."""
    written, keep = _as_written(registry, plan, job)
    tagger = registry.get("tagger", plan.tagger)
    with blame(plan.tagger):
        tags = tagger.tag(written, job.texts, *([plan.language] if tagger.model else []))
        places = np.flatnonzero(keep)
        lemmas = normalised(tags.lemmas.values, plan.rules.keep_case, plan.language)
        pos = tags.pos[places] if tagger.gives_pos else Coded.of(())
        return Tags(pos, Coded(lemmas, tags.lemmas.codes.take(places)))


def _as_written(registry: Registry, plan: TaggingPlan, job: TaggingJob) -> tuple[Words, np.ndarray]:
    """Split the texts again. Where that does not give the stored words, use those."""
    stored = job.words
    if plan.tokenizer is None or not registry.has("tokenizer", plan.tokenizer):
        return Words(compact(stored.tokens), stored.offsets), np.ones(len(stored.tokens), bool)
    tokenizer = registry.get("tokenizer", plan.tokenizer)
    written, keep = Splitter(tokenizer, plan.language, plan.rules).tokens(job.texts)
    agrees = np.diff(np.searchsorted(np.flatnonzero(keep), written.offsets)) == stored.lengths
    if agrees.all():
        return written, keep
    forms, codes = written.tokens.values, written.tokens.codes
    old = stored.take(np.flatnonzero(~agrees))
    tokens = compact(old.tokens)
    both = Ragged(codes, written.offsets) + Ragged(tokens.codes + len(forms), old.offsets)
    rows = np.where(agrees, np.arange(len(agrees)), len(agrees) + np.cumsum(~agrees) - 1)
    mixed = both.take(rows)
    keep = np.append(keep, np.ones(len(tokens), bool))[row_places(both.offsets, rows)]
    return Words(compact(Coded([*forms, *tokens.values], mixed.values)), mixed.offsets), keep


def compact(tokens: Coded) -> Coded:
    """The same column, with each value that it uses once and no others."""
    return Coded.joined([tokens.compacted()])
