"""Tags a batch. Python sees each distinct word once; the rest is done on arrays."""

import numpy as np

import textcomp
from textcomp.ragged import offsets_of

from .lemmas import lemma
from .lexicon import MOST_TAGS, candidates, pieces
from .model import model
from .universal import Tagged, universal_tags
from .viterbi import best_tags

CAPITAL = (False, True, None)
OPENERS = {'"', "“", "‘", "'", "(", ":", ".", "?", "!"}


def distinct(keys: np.ndarray) -> tuple[list[int], np.ndarray]:
    """`np.unique` with its inverse, without sorting, for small integers."""
    present = np.zeros(keys.max() + 1, bool)
    present[keys] = True
    return np.flatnonzero(present).tolist(), (np.cumsum(present, dtype=np.int32) - 1).take(keys)


def letter_case(words: textcomp.Words) -> np.ndarray:
    """Each token's index in `CAPITAL`. Case says nothing at a start or in a one-case sentence."""
    forms, codes = words.tokens.values, words.tokens.codes
    capital = np.array([form[:1].isupper() for form in forms]).take(codes)
    lower = np.array([form.islower() for form in forms]).take(codes)
    capitals, lowers = (np.diff(offsets_of(x)[words.offsets]) for x in (capital, lower))
    silent = np.repeat((capitals == 0) | (lowers == 0), np.diff(words.offsets))
    opens = np.roll(np.array([form in OPENERS for form in forms]).take(codes), 1)
    opens[words.offsets[:-1] % len(codes)] = True
    return np.where(silent | (opens & capital), CAPITAL.index(None), capital)


def split_clitics(tokens: textcomp.Coded) -> tuple[textcomp.Coded, np.ndarray]:
    """The tokens' pieces, and where each token's start."""
    parts = textcomp.Words.of(map(pieces, tokens.values))
    spread = parts.take(tokens.codes)
    codes, starts = spread.tokens.codes, spread.offsets
    return textcomp.Coded(parts.tokens.values, codes), starts


def c5_tags(words: textcomp.Coded, case: np.ndarray, offsets: np.ndarray) -> textcomp.Coded:
    hmm = model()
    keys, rows = distinct(words.codes * 3 + case)
    options = [candidates(words.values[key // 3], CAPITAL[key % 3]) for key in keys]
    options.append([(hmm.tags[-1], 0.0)])
    choices = np.array([len(option) for option in options], np.uint8)
    used = np.arange(MOST_TAGS) < choices[:, None]
    tags, scores = np.zeros(used.shape, np.uint8), np.zeros(used.shape, np.float32)
    index = {name: row for row, name in enumerate(hmm.tags)}
    tags[used] = [index[name] for option in options for name, _ in option]
    scores[used] = [score for option in options for _, score in option]
    longest, lexicon = int(np.diff(offsets).max()), (choices, tags, scores)
    codes = best_tags(rows, offsets, longest, *lexicon, hmm.transitions, work=10 * len(rows))
    return textcomp.Coded(hmm.tags, codes)


def lemmas_of(words: textcomp.Coded, tags: textcomp.Coded) -> textcomp.Coded:
    width = len(tags.values)
    keys, rows = distinct(words.codes * width + tags.codes)
    found = (lemma(words.values[key // width], tags.values[key % width]) for key in keys)
    return textcomp.Coded.of(found)[rows]


def tag(words: textcomp.Words, _: textcomp.Texts) -> textcomp.Tags:
    """A contraction takes the tag and lemma of its first part."""
    if not len(words.tokens):
        return textcomp.Tags(words.tokens, words.tokens)
    parts, starts = split_clitics(words.tokens)
    heads, offsets = starts[:-1], starts[words.offsets]
    case = np.full(len(parts), CAPITAL.index(None), np.int32)
    case[heads] = letter_case(words)
    tags = c5_tags(parts, case, offsets)
    pos = universal_tags(Tagged(parts, tags, case == CAPITAL.index(True), offsets))
    return textcomp.Tags(pos[heads], lemmas_of(parts[heads], tags[heads]))


@textcomp.hookimpl
def register_taggers(register: textcomp.Register) -> None:
    summary = "English, by a trigram model and rules"
    register(textcomp.Tagger("english", summary, tag=tag, languages=["en"], holds_gil=False))
