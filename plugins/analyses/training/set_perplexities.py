"""Each target's perplexity under each set's trigram model, over one vocabulary."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from textcomp import Coded, Corpus
from textcomp.kernels import in_threads
from textcomp.kernels.numbering import packed
from textcomp.language_models import KneserNey, Vocabulary, windows
from textcomp.language_models.vocabulary import sentence_sums
from textcomp.ragged import offsets_of

from .bootstrap import NORMAL_FROM, RESAMPLES, interval, mean_shifts, share_lowest
from .texts import sentences_of

ORDER = 3
BYTES_PER_TOKEN = 100  # while a model is trained
TOGETHER_TOKENS = 50_000
PARTS = 5  # of a set, whose own models show how much the set's model owes to chance
CONTENDERS = 3  # the closest sets of each target, which are cut into parts
PARTED_SENTENCES = 20_000  # at most
OWN_SENTENCES = 2_000  # of a set are held out, to see how well it predicts itself
UNLIKE = 2  # times that perplexity


class SetPerplexities:
    """The perplexities of targets, in the order of `target_names`. Losses are -log10 p."""

    def __init__(self, target: Corpus, source: Corpus, sets: Coded) -> None:
        self.sizes = np.bincount(sets.codes, source.sizes > 0).astype(int)
        wanted, self._found = sentences_of(target), sentences_of(source)
        words = Vocabulary.of(wanted.words, self._found.words)
        self._size, self._text = len(words), words.encode(self._found.words)
        self._target = words.encode(wanted.words)
        # Each model looks up the distinct windows, in the order of its own n-grams.
        seen = np.array(windows(self._target, ORDER))
        order = packed(seen[::-1], self._size)[0].argsort()
        is_new = np.diff(seen[:, order], prepend=-1).any(axis=0)
        self._windows, self._places = seen.take(order[is_new], axis=1), np.empty_like(order)
        self._places[order] = is_new.cumsum() - 1
        edges = offsets_of(np.bincount(wanted.document, minlength=len(target))).tolist()
        self._spans = [slice(None)] * (len(target) > 1) + [slice(*e) for e in pairwise(edges)]
        owners = sets.codes[self._found.document]
        cuts = np.cumsum(np.bincount(owners, minlength=len(sets.values)))[:-1]
        self._sentences = np.split(np.argsort(owners, kind="stable"), cuts)
        self._resources, self._parts = source.runtime.resources, cache(self._measure_parts)

    def values(self) -> np.ndarray:
        """Targets × sets."""
        return 10 ** self._means(self._losses)

    def estimates(self, seed: int) -> np.ndarray:
        """The intervals come from resampling each target's sentences.

        To be the closest, a set must also lead by more than its own parts differ.
        """
        means, random = self._means(self._losses), np.random.default_rng(seed)
        low, high, wins = np.full((3, *means.shape), np.nan)
        for row, span in enumerate(self._spans):
            if len(self._target.lengths[span]) < 2:
                continue
            draws = means[row, :, None] + mean_shifts(self._deviations(span, means[row]), random)
            low[row], high[row] = 10 ** interval(draws)
            for code in np.argsort(means[row], kind="stable")[:CONTENDERS].tolist():
                if parts := self._parts(code):
                    error = parts[0][row].std(ddof=1) / np.sqrt(PARTS)
                    draws[code] += error * random.standard_t(PARTS - 1, RESAMPLES)
            wins[row] = np.where(np.isnan(means[row]), np.nan, share_lowest(draws))
        return np.stack([10**means, low, high, wins])

    def is_unlike(self, row: int, code: int) -> bool:
        """Whether a set predicts a target far worse than it does its own text."""
        parts = self._parts(code)
        return bool(parts and parts[0][row].mean() > parts[1] + np.log10(UNLIKE))

    @cached_property
    def _losses(self) -> np.ndarray:
        """Sets × the targets' sentences."""
        tokens = np.array([self._text.lengths[rows].sum() for rows in self._sentences])
        self._resources.check_fits(
            BYTES_PER_TOKEN * tokens.max() + 8 * len(self._target) * len(self._sentences),
            "the sets' language models",
            "Narrow the texts with --where, or use -m word:jensen-shannon.",
        )
        # Small sets are counted together, since a query for each would take longer than its model.
        filled = np.flatnonzero(tokens)
        is_apart = np.diff(tokens[filled].cumsum() // TOGETHER_TOKENS, prepend=0) > 0
        groups = np.split(filled, np.flatnonzero(is_apart[1:] | is_apart[:-1]) + 1)

        def measured(codes: np.ndarray) -> list[np.ndarray]:
            return list(map(self._on_targets, self._models([self._sentences[n] for n in codes])))

        losses = np.full((len(tokens), len(self._target)), np.nan)
        for codes, own in zip(groups, in_threads(measured, groups), strict=True):
            losses[codes] = own
        return losses

    def _models(self, sets: list[np.ndarray]) -> Iterable[KneserNey]:
        text = self._text.take(np.concatenate(sets))
        if len(sets) == 1:
            return [KneserNey(text, ORDER, self._size, self._resources)]
        return KneserNey.each(text, np.array(list(map(len, sets))), ORDER, self._size)

    def _on_targets(self, model: KneserNey) -> np.ndarray:
        return -sentence_sums(model.log10(self._windows)[self._places], self._target)

    def _means(self, losses: np.ndarray) -> np.ndarray:
        """Targets × models, per word or sentence end."""
        counts = self._target.lengths + 1
        return np.array([losses[:, s].sum(1) / (counts[s].sum() or np.nan) for s in self._spans])

    def _deviations(self, span: slice, means: np.ndarray) -> np.ndarray:
        """Sets × sentences, or bundles of them if they are many: what each adds to the mean."""
        counts = self._target.lengths[span] + 1
        starts = np.unique(np.linspace(0, len(counts), NORMAL_FROM - 1, False, dtype=int))
        excess = np.add.reduceat(self._losses[:, span] - np.outer(means, counts), starts, axis=1)
        return excess * len(starts) / counts.sum()

    def _measure_parts(self, code: int) -> tuple[np.ndarray, float] | None:
        """The mean losses of the models of a set's parts: as targets × parts, and on its own text.

        Texts stay whole if there are enough of them.
        """
        if len(rows := self._sentences[code]) < PARTS:
            return None
        rows = rows[:: len(rows) // PARTED_SENTENCES + 1]
        texts = np.unique(self._found.document[rows], return_inverse=True)[1]
        part = (texts if texts.max() + 1 >= PARTS else np.arange(len(rows))) % PARTS
        on_targets, on_itself = [], []
        for number, model in enumerate(self._models([rows[part == n] for n in range(PARTS)])):
            others = rows[part != number]
            held_out = self._text.take(others[:: len(others) * PARTS // OWN_SENTENCES + 1])
            on_targets.append(self._on_targets(model))
            on_itself.append(-model.log10(windows(held_out, ORDER)).mean())
        return self._means(np.array(on_targets)), float(np.mean(on_itself))
