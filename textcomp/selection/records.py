"""The records of a stream of files: their documents, sentence numbers and sources."""

from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np

from textcomp.ragged import Coded
from textcomp.reading.batches import DocumentBatch
from textcomp.selection.sentences import Origin
from textcomp.store.ingestion.batches import Described

REMEMBERED_NAMES = 200_000
LONGEST_KEPT = 600  # characters of a record
RING = 1 << 22  # the latest documents, whose sentences are being counted


class Numbering:
    """Numbers documents and their sentences in flat memory, by forgetting old ones."""

    def __init__(self) -> None:
        self.records = self.sentences = 0
        self._ids: dict[str, int] = {}
        self._counts = np.zeros(RING, np.int32)

    def forget_names(self) -> None:
        self._ids.clear()

    def documents(self, names: Sequence[str], may_repeat: bool) -> np.ndarray:
        """A document has the number of its first record."""
        fresh = np.arange(self.records, self.records + len(names))
        self.records += len(names)
        self._counts[fresh % RING] = 0
        if not may_repeat:
            return fresh
        if len(self._ids) > REMEMBERED_NAMES:
            self._ids = dict([self._ids.popitem()])
        return np.fromiter(map(self._ids.setdefault, names, fresh.tolist()), np.int64, len(names))

    def sentence_numbers(self, documents: np.ndarray) -> np.ndarray:
        """Count each document's sentences on from its last."""
        self.sentences += len(documents)
        order = np.argsort(documents, kind="stable")
        ordered, numbers = documents[order] % RING, np.empty(len(documents), np.int64)
        starts = np.flatnonzero(np.diff(ordered, prepend=-1))
        sizes = np.diff(starts, append=len(ordered))
        earlier = self._counts[ordered[starts]]
        numbers[order] = np.arange(1, len(ordered) + 1) + np.repeat(earlier - starts, sizes)
        self._counts[ordered[starts]] = earlier + sizes
        return numbers


class Records:
    """Consecutive documents or rows of one input.

    The source of each is its corpus, else its label, else its file, else its name.
    """

    def __init__(
        self, described: Described, place: Origin, is_file: bool, numbering: Numbering
    ) -> None:
        self.first, self._names, parts = described.first, described.names, described.parts
        self._place = place
        self.record: Callable[[int], str | None]
        if isinstance(parts, DocumentBatch):
            self.record, self.has_records = parts.record or (lambda row: None), bool(parts.record)
        else:
            lines = [part.record for part in parts]
            self.record, self.has_records = lines.__getitem__, any(lines)
        is_numbered = isinstance(parts, DocumentBatch) and parts.is_numbered
        self.documents = numbering.documents(self._names, may_repeat=not is_numbered)
        if place.source or (is_file and not any(described.labels)):
            self.sources = Coded([place.source or place.file], np.zeros(len(self), np.int32))
        else:
            names = repeat(place.file) if is_file else self._names
            self.sources = Coded.of(a or b for a, b in zip(described.labels, names, strict=False))

    def __len__(self) -> int:
        return len(self._names)

    def origins(self, rows: np.ndarray, is_divided: np.ndarray) -> list[Origin]:
        """A long record is not kept for the sake of one sentence: it is read again if chosen."""
        listed, is_divided = rows.tolist(), is_divided & self.has_records
        origins = list(
            map(
                Origin,
                map(self._names.__getitem__, listed),
                self.sources[rows].tolist(),
                repeat(self._place.file),
                repeat(self._place.piece),
                map(self.record, listed),
                is_divided.tolist(),
            )
        )
        for at in np.flatnonzero(is_divided).tolist():
            if len(origins[at].record or "") > LONGEST_KEPT:
                origins[at] = origins[at]._replace(record=None, left_out=self.first + listed[at])
        return origins
