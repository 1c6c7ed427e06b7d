"""One pass over a pool, which keeps a shortlist, a random sample and some totals."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from textcomp.errors import blame
from textcomp.kernels.hashing import fingerprints, word_hashes
from textcomp.kernels.threads import in_threads
from textcomp.ragged import Ragged, Words
from textcomp.selection.junk import JunkFilter, mostly
from textcomp.selection.plan import Plan
from textcomp.selection.shortlist import WORST, Shortlist, priorities
from textcomp.selection.task import Score
from textcomp.selection.units import Units, shuffled_keys
from textcomp.sentences import Sentences
from textcomp.store.stream.files import with_origins

SKETCH = 1 << 17  # the lowest hashes of words are kept, to count the vocabulary
LISTED_JUNK = 100_000  # units; earlier ones are only counted


@dataclass
class Harvest:
    """What is kept of the text so far. `eligible` counts the units that could be chosen."""

    candidates: Shortlist
    sample: Shortlist
    sketch: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    totals: Counter[str] = field(default_factory=Counter)  # tokens, barred, eligible, junk
    shortest: float = np.inf  # unit, in tokens
    word_limit: int = WORST
    # The priorities of the junk that would have got on the shortlist, as orders × units.
    junk: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.uint64))

    def emptied(self) -> "Harvest":
        """One for more text, which knows what can no longer get in."""
        return Harvest(self.candidates.emptied(), self.sample.emptied(), word_limit=self.word_limit)

    def absorb(self, later: "Harvest") -> None:
        self.candidates.absorb(later.candidates)
        self.sample.absorb(later.sample)
        self.sketch = np.concatenate([self.sketch, later.sketch])
        if len(self.sketch) > 4 * SKETCH:
            self.sketch = _lowest(self.sketch)
            self.word_limit = self.sketch[-1] if len(self.sketch) == SKETCH else self.word_limit
        if later.junk.size:
            junk = np.hstack([self.junk, later.junk]) if self.junk.size else later.junk
            junk = junk[:, self.candidates.admits(junk)]
            self.junk = junk[:, -LISTED_JUNK:]
            self.totals["junk"] += junk.shape[1] - self.junk.shape[1]
        self.totals.update(later.totals)
        self.shortest = min(self.shortest, later.shortest)

    def likely_junk(self) -> int:
        """How many units were kept off the shortlist as junk."""
        listed = len(self.candidates.admits(self.junk)) if self.junk.size else 0
        return listed + self.totals["junk"]

    def vocabulary_size(self, others: Words) -> int:
        """How many words the pool and some other text have: exactly, or within about 1%."""
        lowest = _lowest(np.concatenate([self.sketch, word_hashes(others.compacted())]))
        return len(lowest) if len(lowest) < SKETCH else int(SKETCH * 2.0**64 / lowest[-1])


@dataclass(frozen=True)
class Scan:
    """A pass over the pool. Each of `scores` orders the candidates; None is a random order.

    It `is_tentative` if the scores were fitted on only a part of the pool.
    """

    plan: Plan
    scores: Sequence[Score | None]
    junk: JunkFilter | None
    is_tentative: bool = False

    def __call__(self, batches: Iterable[Sentences], harvest: Harvest) -> Harvest:
        """Read some of the pool into a harvest. It may be repeated, on any machine."""
        for found in in_threads(self._harvest, ((each, harvest.emptied()) for each in batches)):
            harvest.absorb(found)
        return harvest

    def _harvest(self, job: tuple[Sentences, Harvest]) -> Harvest:
        batch, found = job
        hashes = word_hashes(batch.words)
        used = hashes[np.flatnonzero(np.bincount(batch.words.tokens.codes))]
        found.sketch = used[used <= found.word_limit]
        found.totals["tokens"] = len(batch.words.tokens)
        hashed = Ragged(hashes.take(batch.words.tokens.codes), batch.words.offsets)
        is_barred, is_dropped = self.plan.bar(batch, hashed)
        found.totals["barred"] = int(is_barred.sum())
        units = Units.of(batch.words, fingerprints(hashed))
        if len(allowed := np.flatnonzero(~is_dropped)):
            found.sample.draw(units := units.take(allowed), self.plan.seed)
            self._add_candidates(batch, allowed, units, found)
        return found

    def _add_candidates(
        self, batch: Sentences, rows: np.ndarray, units: Units, found: Harvest
    ) -> None:
        """`units` are the batch's sentences in these `rows`."""
        if self.plan.by_document:
            edges = np.r_[np.flatnonzero(np.diff(batch.document[rows], prepend=-1)), len(units)]
            units = Units(units.sentences, edges, fingerprints(Ragged(units.keys, edges)))
        chance, lengths = shuffled_keys(units.keys, self.plan.seed), units.lengths
        with blame(self.plan.selector.name):
            orders = [priorities(units.scored(s), chance) if s else chance for s in self.scores]
        ranks, fits = np.array(orders), lengths <= (self.plan.budget or np.inf)
        found.shortest, found.totals["eligible"] = int(lengths.min()), int(fits.sum())
        admitted = found.candidates.admits(ranks)
        admitted = admitted[fits[admitted]]
        if self.junk and len(admitted):
            tried, texts = units.take(admitted), batch.texts.take(rows[units.rows(admitted)])
            is_junk = mostly(self.junk(tried.words.compacted(), texts), tried)
            found.junk, admitted = ranks[:, admitted[is_junk]], admitted[~is_junk]
        if len(admitted):
            kept = with_origins(batch, rows[units.rows(admitted)])
            found.candidates.put(replace(units.take(admitted), sentences=kept), ranks[:, admitted])


def _lowest(hashes: np.ndarray) -> np.ndarray:
    """The distinct ones. Asked for counts too, numpy sorts, which beats its hash table."""
    return np.unique(hashes, return_counts=True)[0][:SKETCH]
