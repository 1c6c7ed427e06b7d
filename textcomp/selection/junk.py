"""Tells junk from text: stuffed keywords, word salad, loops and broken encodings.

Junk on the target's topic has more of its words than real text does, so it would come first.
"""

import re

import numpy as np

from textcomp.kernels.numbering import number_keys
from textcomp.language_models import KneserNey, Vocabulary, windows
from textcomp.language_models.vocabulary import END, START, UNKNOWN, Windows, sentence_sums
from textcomp.ragged import Coded, Ragged, Texts, Words
from textcomp.selection.relevance import Likeness
from textcomp.selection.units import Units, first_tokens
from textcomp.selection.word_classes import WordClasses

JUNK_SHARE = 1 / 3  # of a document's tokens make it junk
GENERAL_TOKENS = 200_000
BLOCK_TOKENS = 40_000  # are judged at once
FUNCTION_WORDS, FUNCTION_SHARE = 100, 0.5  # the commonest words: at most so many, and of the text
COMMON_WORDS = 200  # are word classes of their own
STUFFED_RATES = (0.02, 0.15, 0.3)  # of function words among stuffed keywords
PRIOR_TOKENS = 50  # of general text fill in for a small target's habits
TARGET_WEIGHTS = (0.1, 0.5, 0.9)  # in a mixture of the target's bigrams and general ones
# Stuffing and salad, as log likelihood ratios; the share in loops; its company's stuffing.
LIMITS = (6.0, 6.0, 0.3, 0.7)
PRIOR_USES, PRIOR_BIGRAMS = 3, 1  # keep rare bigrams, and short sentences, from counting for much
OWN_QUANTILE, OWN_SENTENCES = 0.995, 5_000  # a limit also lets this much of the target through
USUAL_TAIL, USUAL_DECAY = 0.03, 0.8  # the share of real text above a ratio of 0, and how it falls
# Times the sentences that real text would have: to call a pool dirty, and then to drop them.
CLEAR_EXCESS, EXCESS = 4, 2
LEAST_EXCESS = 10  # sentences
LOWEST_LIMIT = -3
_RESIDUE = re.compile(
    rb"&(?:#\d+|#x[\da-fA-F]+|amp|quot|apos|nbsp|[lr][sd]quo|[lg]t);|\xef\xbf\xbd"
)


class JunkFilter:
    """Judges sentences by a target and a random sample of the pool."""

    def __init__(self, target: Words, background: Words) -> None:
        background = first_tokens(background, 2 * GENERAL_TOKENS)
        scores = Likeness(target, background)(background)
        general = background.take(np.flatnonzero(scores >= np.median(scores))).compacted()
        common, shares = _commonest(general)
        function_words = common[: min(int((shares <= FUNCTION_SHARE).sum()), FUNCTION_WORDS)]
        self._classes = WordClasses(common)
        self._general_pairs = self._classes.counts(general)
        self._words = Vocabulary([*target.tokens.used(), *function_words])
        self._is_function = np.zeros(len(self._words), bool)
        self._is_function[self._words.ids(function_words)] = True
        self._is_function[[UNKNOWN, START, END]] = False
        own, usual = self._words.encode(target), self._words.encode(general)
        self._general = KneserNey(usual, 2, len(self._words))
        self._habits = self._transitions(own, 0) + self._transitions(usual, PRIOR_TOKENS)
        self._habits = np.log(self._habits / self._habits.sum(axis=1, keepdims=True))
        # Each half of the target is judged by the other, to see what such text really scores.
        halves = [np.arange(n, min(len(own), OWN_SENTENCES), 2) for n in (0, 1)]
        found = [np.full((len(LIMITS), 1), -1.0)]
        for seen, unseen in (halves, halves[::-1]) if len(own) > 1 else ():
            self._learn(target.take(seen))
            found.append(self.suspicions(target.take(unseen)))
        self._usual = np.hstack(found)
        self._limits = np.maximum(LIMITS, np.quantile(self._usual, OWN_QUANTILE, axis=1))
        self._limits[-1] = LIMITS[-1]  # a target is too small to show its sentences' company
        self._learn(target)

    def __call__(self, words: Words, texts: Texts) -> np.ndarray:
        """Which sentences are plain junk, of the kinds that could fill a whole shortlist."""
        (stuffed, _, looping, _), marks = self._limits, []
        blocks = (each.blocks(BLOCK_TOKENS) for each in (self._words.encode(words), _ids(words)))
        for text, ids in zip(*blocks, strict=True):
            is_stuffed = self._stuffing(text, windows(text, 2)) > stuffed
            marks.append(is_stuffed | (_Bigrams(ids).looping() > looping))
        return np.concatenate(marks) | is_garbled(texts)

    def judged(self, suspicions: np.ndarray, likeliest: np.ndarray) -> np.ndarray:
        """Which sentences are junk, or of a doubtful kind that the likeliest have too many of.

        So a limit falls only as far as the pool is dirty, and a clean one loses nothing.
        """
        marks = (suspicions > self._limits[:, None]).any(axis=0)
        levels = np.arange(LOWEST_LIMIT, LIMITS[0], 0.5)
        for own, found in zip(self._usual[:2], suspicions, strict=False):
            usual = np.maximum(
                (own > levels[:, None]).mean(axis=1), USUAL_TAIL * np.exp(-USUAL_DECAY * levels)
            )
            counts = (found[likeliest] > levels[:, None]).sum(axis=1)
            excess = counts / (usual * len(likeliest)) * (counts >= LEAST_EXCESS)
            if excess.max() >= CLEAR_EXCESS:
                marks |= found > levels[excess >= EXCESS].min()
        return marks

    def _learn(self, words: Words) -> None:
        text = self._words.encode(words)
        self._pairs = self._general_pairs + self._classes.counts(words)
        self._own = KneserNey(text, 2, len(self._words))
        counts = np.bincount(windows(text, 1)[0], minlength=len(self._words)).astype(float)
        counts[UNKNOWN] = (counts == 1).sum() / 2 + 1
        self._unigrams = np.log(np.maximum(counts, 0.1) / counts.sum())

    def suspicions(self, words: Words) -> np.ndarray:
        """For each sentence: stuffing, salad, loops and its company's stuffing, in a row each."""
        text = self._words.encode(words)
        seen = windows(text, 2)
        stuffing = self._stuffing(text, seen)
        salad = (self._salad(text, seen) + self._classes.disorder(words, self._pairs)) / 2
        bigrams = _Bigrams(_ids(words))
        return np.array([stuffing, salad, bigrams.looping(), bigrams.company(stuffing)])

    def _stuffing(self, text: Ragged, seen: Windows) -> np.ndarray:
        """How much better a lack of function words explains a sentence than the target's habits."""
        state, is_function = self._states(seen[0]), self._is_function.take(seen[1])
        natural = sentence_sums(self._habits[state, is_function * 1] * (seen[1] != END), text)
        count = sentence_sums(is_function, text)
        others = text.lengths - count
        stuffed = [count * np.log(rate) + others * np.log1p(-rate) for rate in STUFFED_RATES]
        return np.max(stuffed, axis=0) - natural

    def _salad(self, text: Ragged, seen: Windows) -> np.ndarray:
        """How much better the target's words in random order explain it than any bigram model."""
        own, general = (
            np.exp(np.float32(np.log(10)) * m.log10(seen).astype(np.float32))
            for m in (self._own, self._general)
        )
        mixtures = (weight * own + (1 - weight) * general for weight in TARGET_WEIGHTS)
        fluent = np.max([sentence_sums(np.log(each), text) for each in mixtures], axis=0)
        return sentence_sums(self._unigrams.take(seen[1]), text) - fluent

    def _states(self, before: np.ndarray) -> np.ndarray:
        """0 after a content word, 1 after a function word and 2 at the start."""
        return self._is_function.take(before) + 2 * (before == START)

    def _transitions(self, text: Ragged, tokens: int) -> np.ndarray:
        """How often each state leads to each class of word, scaled to some tokens if not 0."""
        before, word = windows(text, 2)
        cells = (2 * self._states(before) + self._is_function.take(word))[word != END]
        counts = np.bincount(cells, minlength=6).reshape(3, 2) + 0.5
        return counts * (tokens / counts.sum() if tokens else 1)


def _commonest(words: Words) -> tuple[list[str], np.ndarray]:
    """The words with most different neighbours, and their running share of the text.

    Spam can make any word frequent, but gives it few neighbours. Ties go by spelling.
    """
    tokens = words.tokens
    pairs = np.delete(
        tokens.codes[:-1].astype(np.int64) << 32 | tokens.codes[1:], words.offsets[1:-1] - 1
    )
    pairs = np.unique(pairs, return_counts=True)[0]
    counts = np.bincount(tokens.codes)
    variety = np.bincount(np.r_[pairs >> 32, pairs & 0xFFFFFFFF], minlength=len(counts))
    codes = np.flatnonzero(variety >= max(np.sort(variety)[-COMMON_WORDS:][0], 1)).tolist()
    codes = sorted(codes, key=lambda code: (-variety[code], tokens.values[code]))[:COMMON_WORDS]
    return [tokens.values[code] for code in codes], counts[codes].cumsum() / counts.sum()


def _ids(words: Words) -> Ragged:
    """A number for each word, above the markers. A tokenizer's list may have a word twice."""
    return Ragged(Coded.joined([words.tokens]).codes + (END + 1), words.offsets)


class _Bigrams:
    """The numbered bigrams of some sentences, with the first and last word's."""

    def __init__(self, text: Ragged) -> None:
        self._text, self._numbers = text, number_keys(np.array(windows(text, 2)))[0]
        self._rows = np.repeat(np.arange(len(text), dtype=np.int32), text.lengths + 1)

    def looping(self) -> np.ndarray:
        """The share of each sentence's bigrams that it has had before, the first two aside."""
        pairs = self._rows.astype(np.int64) << 32 | self._numbers
        pairs.sort()
        repeats = self._rows[1:][pairs[1:] == pairs[:-1]]
        return (np.bincount(repeats, minlength=len(self._text)) - 2) / self._text.lengths

    def company(self, scores: np.ndarray) -> np.ndarray:
        """The mean score of the other sentences that have a sentence's bigrams.

        Spam is made in bulk from a few parts, so a sign too faint in one line is clear in its like.
        """
        own = scores.take(self._rows)
        totals, uses = (np.bincount(self._numbers, weights) for weights in (own, None))
        means = (totals.take(self._numbers) - own) / (uses.take(self._numbers) - 1 + PRIOR_USES)
        return sentence_sums(means, self._text) / (self._text.lengths + 1 + PRIOR_BIGRAMS)


def mostly(marks: np.ndarray, units: Units) -> np.ndarray:
    """The units in which the marked sentences weigh enough."""
    tokens = np.add.reduceat(marks * units.words.lengths, units.edges[:-1])
    return tokens >= JUNK_SHARE * units.lengths


def is_garbled(texts: Texts) -> np.ndarray:
    """Which texts have mojibake, replacement characters or the entities of HTML."""
    found = np.zeros(len(texts), bool)
    places = [match.start() for match in _RESIDUE.finditer(texts.values.tobytes())]
    found[np.searchsorted(texts.offsets, places, "right") - 1] = True
    rows = np.unique(
        np.searchsorted(texts.offsets, np.flatnonzero(texts.values >= 0xC0), "right") - 1
    )
    if len(rows):
        from ftfy.badness import is_bad

        found[rows] |= np.fromiter(map(is_bad, texts.take(rows)), bool, len(rows))
    return found
