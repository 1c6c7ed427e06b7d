"""Tokenised sentences with their places: what tokenizers, files and databases all give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from textcomp.ragged import Words, joined

__all__ = ["Sentences"]


@dataclass(frozen=True)
class Sentences:
    """Sentences as parallel columns, of which all but `words` may be None.

    `document` numbers the document of each, and `sentence` is its number there, from 1. `texts`
    has them as written, and `columns` whatever else is known, such as a treebank's tags. In a
    stream of files, `records` has the rows or documents that the column "record" numbers.
    """

    words: Words
    document: Any = None
    sentence: Any = None
    texts: Any = None
    columns: Mapping[str, Any] = field(default_factory=dict)
    records: Sequence[Any] = ()

    def __len__(self) -> int:
        return len(self.words)

    def take(self, rows: np.ndarray) -> Self:
        """These sentences, in this order."""
        if len(rows) == len(self) and (np.diff(rows) > 0).all():
            return self
        own = {name: column.take(rows) for name, column in self._given().items()}
        return replace(self, **own, columns={k: v.take(rows) for k, v in self.columns.items()})

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The sentences of all the parts in turn, with the columns that they all have."""
        if len(parts) == 1:
            return parts[0]
        own = {name: joined([getattr(part, name) for part in parts]) for name in parts[0]._given()}
        shared = [name for name in parts[0].columns if all(name in p.columns for p in parts)]
        columns = {name: joined([part.columns[name] for part in parts]) for name in shared}
        records = {id(each): each for part in parts for each in part.records}
        return cls(**own, columns=columns, records=list(records.values()))

    def _given(self) -> dict[str, Any]:
        names = ("words", "document", "sentence", "texts")
        return {name: column for name in names if (column := getattr(self, name)) is not None}
