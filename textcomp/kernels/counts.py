"""Sparse counts of n-grams in texts."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from textcomp.kernels.numbering import number_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Ngrams:
    """Counts as SQL gives them: text `rows[i]` has the term ids `keys[:, i]`, `counts[i]` times."""

    rows: np.ndarray
    keys: np.ndarray
    counts: np.ndarray
    read_terms: Callable[[], list[str]]

    @cached_property
    def terms(self) -> list[str]:
        return self.read_terms()

    def numbered(self, texts: int) -> "Counts":
        columns, width = number_keys(self.keys)

        @cache
        def examples() -> np.ndarray:
            entries = np.empty(width, np.int32)
            entries[columns] = np.arange(len(columns), dtype=np.int32)
            return entries

        def spell(chosen: np.ndarray) -> list[str]:
            terms, keys = self.terms, self.keys[:, examples()[chosen]].T.tolist()
            return [" ".join([terms[term] for term in key]) for key in keys]

        return Counts((texts, width), self.rows, columns, self.counts, spell)


@dataclass(frozen=True)
class Counts:
    """A sparse texts × features matrix.

    Text `rows[i]` has feature `columns[i]`, `counts[i]` times. Entries come in no order.
    """

    shape: tuple[int, int]
    rows: np.ndarray
    columns: np.ndarray
    counts: np.ndarray
    spell: Callable[[np.ndarray], list[str]]  # the n-grams of some columns
    full_totals: np.ndarray | None = None  # `totals` before `top` narrowed the features
    known_totals: np.ndarray | None = None  # `totals`, if these are only a range of the features

    def per_row(self, values: np.ndarray) -> np.ndarray:
        """Each text's sum of a value given for each entry."""
        return row_sums(self.rows, values, self.shape[0])

    def per_column(self, values: np.ndarray) -> np.ndarray:
        """Each feature's sum of a value given for each entry."""
        sums = np.zeros(self.shape[1])
        for columns, given in _slices(self.columns, values):
            np.add.at(sums, columns.astype(np.intp), given)
        return sums

    @cached_property
    def totals(self) -> np.ndarray:
        """N of each text: how many features it has, repeats included."""
        return self.per_row(self.counts) if self.known_totals is None else self.known_totals

    @cached_property
    def texts_with(self) -> np.ndarray:
        """How many texts have each feature."""
        found = np.zeros(self.shape[1], np.int32)
        np.add.at(found, self.columns, np.int32(1))
        return found

    @property
    def filled(self) -> int:
        """How many texts have any feature."""
        return int(np.count_nonzero(self.totals))

    @property
    def shares(self) -> np.ndarray:
        """P of each entry: its count over its text's total."""
        totals = self.totals[self.rows]
        return np.divide(self.counts, totals, out=totals)

    def top(self, most: int) -> "Counts":
        """Only the most frequent features. Ties go by spelling."""
        totals = self.totals if self.full_totals is None else self.full_totals
        if most >= self.shape[1]:
            return replace(self, full_totals=totals)
        frequency = self.per_column(self.counts)
        least = np.partition(frequency, -most)[-most]
        chosen, tied = np.flatnonzero(frequency > least), np.flatnonzero(frequency == least)
        by_spelling = [column for _, column in sorted(zip(self.spell(tied), tied, strict=True))]
        chosen = np.concatenate([chosen, by_spelling[: most - len(chosen)]])
        places = np.full(self.shape[1], -1, np.int32)
        places[chosen] = np.arange(most)
        keep = (columns := places[self.columns]) >= 0
        entries = (self.rows[keep], columns[keep], self.counts[keep])
        return Counts((self.shape[0], most), *entries, lambda c: self.spell(chosen[c]), totals)

    def merged(self, groups: Sequence[Sequence[int] | np.ndarray]) -> "Counts":
        """One row for each group of rows, as if its texts were one. Groups may overlap."""
        from scipy.sparse import csr_array

        members = np.concatenate([np.asarray(group, np.int64) for group in groups])
        owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        shape = (len(groups), self.shape[0])
        joiner = csr_array((np.ones(len(members), np.int64), (owners, members)), shape)
        summed = (joiner @ self.to_scipy()).tocoo()
        return replace(
            self,
            shape=summed.shape,
            rows=summed.row.astype(np.int32),
            columns=summed.col.astype(np.int32),
            counts=summed.data,
            full_totals=None if self.full_totals is None else joiner @ self.full_totals,
        )

    def without_spellings(self) -> "Counts":
        """Without the n-grams' spellings, which take memory and need the database."""
        bare = copy(self)  # unlike `replace`, it keeps the sums that are known
        object.__setattr__(bare, "spell", np.ndarray.tolist)
        return bare

    def to_scipy(self, values: np.ndarray | None = None) -> "csr_array":
        """The counts, or another value for each entry, as a texts × features matrix."""
        from scipy.sparse import csr_array

        data = self.counts if values is None else values
        order = np.argsort(self.rows, kind="stable")  # scipy would also sort within each row
        starts = np.searchsorted(self.rows[order], np.arange(self.shape[0] + 1, dtype=np.int32))
        kind = np.int32 if len(order) < 1 << 31 else np.int64
        return csr_array((data[order], self.columns[order], starts.astype(kind)), self.shape)


def row_sums(rows: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """Each row's sum. A row's entries mostly stand in runs, which add up faster than one by one."""
    sums = np.zeros(size)
    for some, given in _slices(rows, values):
        starts = np.flatnonzero(np.append(True, some[1:] != some[:-1]))
        np.add.at(sums, some[starts], np.add.reduceat(given, starts))
    return sums


def _slices(index: np.ndarray, values: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The values as floats, in slices, since a cast of the whole array would double the memory."""
    for start in range(0, len(index), step := 1 << 16):
        yield index[start : start + step], values[start : start + step].astype(float, copy=False)
