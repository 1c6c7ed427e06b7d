"""`reuse`: the passages that texts share."""

from functools import cache, lru_cache
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Table, TextcompError, UsageError
from textcomp.kernels.hashing import fingerprints
from textcomp.overlap.passages import Passages, shared_passages
from textcomp.overlap.shingles import hashed
from textcomp.ragged import Ragged, offsets_of
from textcomp.store.corpus import check_word_rules
from textcomp.store.engine.connection import script
from textcomp.text.normal import normalised

LEAST_WORDS = 3
SHOWN = 150  # characters of a passage in a terminal
LONGEST_GAP = 60  # characters between two words of a sentence


def reuse(
    source: Corpus,
    *,
    among: Annotated[Corpus | None, Option(flag="--in")] = None,
    min_words: int = 10,
) -> Result:
    """Find text reuse: the passages that two texts share, such as quotations and plagiarism.

    A passage runs on across small edits. The longest come first, and a second
    table says how much of each text is in such passages.

    Args:
        source: The texts.
        among: Look for the passages of SOURCE in these texts only.
        min_words: The fewest words that a passage must have in common.

    Example:
        textcomp reuse examples/training/pool --min-words 4
    """
    if min_words < LEAST_WORDS:
        raise UsageError(f"--min-words must be {LEAST_WORDS} or more.")
    if among is None and len(source) < 2:
        raise TextcompError("`reuse` compares two texts or more. Give more, or give --in.")
    sides = [_Side(source), *([_Side(among)] if among is not None else [])]
    check_word_rules(*(side.corpus.word_rules for side in sides))
    texts = Ragged.joined([side.texts for side in sides])
    split = len(source) if among is not None else 0
    found = shared_passages(source.runtime, texts, min_words, split)
    if among is not None:
        found = _between_others(found, texts, [*_origins(source), *_origins(among)])
    names = [name for side in sides for name in side.corpus.names]
    shift = int(texts.offsets[split])
    a_at, a_text = sides[0].quoted(found.starts[0], found.ends[0])
    b_at, b_text = sides[-1].quoted(found.starts[1] - shift, found.ends[1] - shift)
    passages = Table(
        {
            "a": Coded(names, found.texts[0]),
            "b": Coded(names, found.texts[1]),
            "words": found.ends[0] - found.starts[0],
            "a_text": a_text,
            "b_text": b_text,
            "a_at": a_at,
            "b_at": b_at,
            "matching": found.matches,
        },
        caption="a_at, b_at: the number of the sentence in which the passage starts.",
        preview=3,
        hidden=["matching"],
    )
    passages.longest_cell = SHOWN
    shares = _shares(found, texts, names[: split or None])
    return Result({"passages": passages, "texts": shares}, _headline(passages, min_words))


def _origins(corpus: Corpus) -> list[str | None]:
    """The file of each text, if it has one."""
    return [row[0] for row in corpus.database.rows(script("overlap/origins"))]


def _between_others(found: Passages, texts: Ragged, origins: list[str | None]) -> Passages:
    """A text that is on both sides has not borrowed from itself."""
    keys = enumerate(zip(origins, fingerprints(texts).tolist(), strict=True))
    firsts: dict[object, int] = {}
    rows = np.array([firsts.setdefault(key, n) if key[0] else n for n, key in keys])
    kept = rows[found.texts[0]] != rows[found.texts[1]]
    return Passages(*(column[..., kept] for column in vars(found).values()))


class _Side:
    """A corpus's words in order, and the way back to its text as written."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.sentences = corpus, corpus.words()
        self.texts = Ragged(hashed(self.sentences.words).values, offsets_of(corpus.sizes))

    def quoted(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """The number of the sentence in which each span of words starts, and its text."""
        all_, offsets = self.sentences, self.sentences.words.offsets
        first, last = (np.searchsorted(offsets, at, "right") - 1 for at in (starts, ends - 1))
        rows = np.flatnonzero(_covered(first, last + 1, len(all_)))
        found = self.corpus.texts_at(all_.document[rows], all_.sentence[rows]) if len(rows) else ()
        written = dict(zip(rows.tolist(), found, strict=True))

        @lru_cache(maxsize=4096)
        def spans(row: int) -> list[tuple[int, int]]:
            return _word_spans(written[row], all_.words.row(row).tolist())

        @lru_cache(maxsize=4096)
        def text(start: int, end: int, first: int, last: int) -> str:
            parts = [written[row] for row in range(first, last + 1)]
            if end < offsets[last + 1]:
                parts[-1] = parts[-1][: spans(last)[end - offsets[last] - 1][1]]
            if start > offsets[first]:
                parts[0] = parts[0][spans(first)[start - offsets[first]][0] :]
            return " ".join(parts)

        places = (each.tolist() for each in (starts, ends, first, last))
        return all_.sentence[first], list(map(text, *places))


def _word_spans(text: str, words: list[str]) -> list[tuple[int, int]]:
    """Where each word stands in its sentence. One that is spelt otherwise there has no width."""
    folded = text.lower() if text.isascii() else "".join(map(_folded, text))
    spans, at = [], 0
    for word in words:
        start = folded.find(word := word.lower(), at, at + len(word) + LONGEST_GAP)
        start, at = (at, at) if start < 0 else (start, start + len(word))
        spans.append((start, at))
    return spans


@cache
def _folded(character: str) -> str:
    return normalised([character], keep_case=False)[0][:1] or character


def _covered(starts: np.ndarray, ends: np.ndarray, size: int) -> np.ndarray:
    """Which places lie in some span."""
    changes = np.zeros(size + 1, np.int32)
    np.add.at(changes, starts, 1)
    np.add.at(changes, ends, -1)
    return np.cumsum(changes[:-1], dtype=np.int32) > 0


def _shares(found: Passages, texts: Ragged, names: list[str]) -> Table:
    places = np.flatnonzero(_covered(found.starts.ravel(), found.ends.ravel(), len(texts.values)))
    offsets = texts.offsets[: len(names) + 1]
    shared, tokens = np.diff(np.searchsorted(places, offsets)), np.diff(offsets)
    share = shared / np.where(tokens > 0, tokens, np.nan)
    order = np.argsort(-share, kind="stable")
    return Table(
        {
            "document": Coded(names, order),
            "tokens": tokens[order],
            "shared": shared[order],
            "share": share[order],
        },
        caption="share: how much of the text is in passages that another text has too.",
        preview=8,
        percent=["share"],
    )


def _headline(passages: Table, least: int) -> str:
    if not len(passages):
        return f"No two texts share a passage of {least} words or more."
    top, count = next(iter(passages)), len(passages)
    return (
        f"Found {count:,} shared passage{'s' * (count > 1)}. The longest has {top['words']:,} "
        f"words, in {top['a']} and {top['b']}."
    )


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("reuse", reuse))
