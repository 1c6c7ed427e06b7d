"""Which document each record of an input belongs to, and what language that is in."""

from collections.abc import Sequence
from itertools import chain

from textcomp.reading.batches import DocumentBatch
from textcomp.reading.inputs import Input
from textcomp.records import Document
from textcomp.store.ingestion.document_names import SeenNames
from textcomp.store.ingestion.records import Records
from textcomp.text.language import SAMPLE, FileLanguages, language_code, sample_of

SAMPLE_SENTENCES = 100


class InputDocuments:
    """The documents of one input so far, numbered from `first`.

    Labels must agree within a document if there is a place for its `late_labels`.
    """

    def __init__(
        self, source: Input, number: int, first: int, late_labels: dict[int, str] | None
    ) -> None:
        self.source, self.input, self._first, self._late = source, number, first, late_labels
        self._judge, self._names, self._last_name = FileLanguages(), SeenNames(), ""
        self._labels: list[str | None] = []
        self._languages: list[str] = []
        self._spellings: dict[str | None, str | None] = {}  # one copy of each label

    def __len__(self) -> int:
        return len(self._languages)

    def assign(self, records: Records, language: str | None) -> None:
        """Fill in the documents and languages of the next records."""
        records.oldest, self._last_name = self._first, records.names[-1]
        self._number(records)
        if self._late is not None:
            firsts = picked(records.labels, records.starts)
            self._labels += map(self._spellings.setdefault, firsts, firsts)
            if len(records.starts) < len(records):
                self._check_labels(records, self._late)
        if language:
            self._languages += [language_code(language)] * len(records.starts)
        elif records.starts:
            self._languages += self._judged(records)
        if isinstance(ids := records.documents, range):
            records.languages = self._languages[ids.start - self._first :]
        else:
            records.languages = [self._languages[each - self._first] for each in ids]

    def forget_before(self, records: Records) -> None:
        """Forget every document, unless these records go on with the last one."""
        if records.names[0] != self._last_name:
            self._first, self._names, self._languages = self._first + len(self), SeenNames(), []

    def _number(self, records: Records) -> None:
        names, start = records.names, self._first + len(self)
        records.documents, records.starts = range(start, start + len(names)), range(len(names))
        if isinstance(records.parts, DocumentBatch) and records.parts.is_numbered:
            return
        found = self._names.find(names)
        if max(found) >= 0 or len(set(names)) < len(names):
            fresh: dict[str, int] = {}
            for row, name in enumerate(names):
                if found[row] < 0:
                    fresh.setdefault(name, row)
            new, pairs = (
                dict(zip(fresh, records.documents, strict=False)),
                zip(names, found, strict=True),
            )
            records.documents = [new.get(name, self._first + old) for name, old in pairs]
            records.starts = list(fresh.values())
        self._names.add(picked(names, records.starts))

    def _judged(self, records: Records) -> list[str]:
        parts = records.parts
        if isinstance(parts, DocumentBatch):
            is_each_new = len(records.starts) == len(parts)
            return self._judge.of(parts.texts if is_each_new else _openings(parts.texts, records))
        told = [parts[row].language for row in records.starts]
        judged = (
            told if all(told) else self._judge.of(_openings(list(map(_sample, parts)), records))
        )
        return [language_code(own or other or "") for own, other in zip(told, judged, strict=True)]

    def _check_labels(self, records: Records, late: dict[int, str]) -> None:
        for row, (label, document) in enumerate(
            zip(records.labels, records.documents, strict=True)
        ):
            earlier = self._labels[document - self._first]
            if label and not earlier:
                self._labels[document - self._first] = late[document] = label
            elif label and label != earlier:
                parts = records.parts
                part = (parts if isinstance(parts, list) else list(parts.documents()))[row]
                raise self.source.error(
                    f"the document '{part.name}' has two labels, '{earlier}' and '{label}'. Give "
                    "each row an id of its own, or name another column with --name-column.",
                    part.line,
                )


def picked(column: Sequence, rows: Sequence[int]) -> Sequence:
    """Some rows of a column, in ascending order."""
    return column if len(rows) == len(column) else [column[row] for row in rows]


def _sample(part: Document) -> str:
    if part.sentences is not None:
        sentences = part.sentences[:SAMPLE_SENTENCES]
        return " ".join(each.text or " ".join(each.words) for each in sentences)
    if isinstance(part.text, str):
        return sample_of(part.text)
    piece = next(part.text, "")
    part.text = chain([piece], part.text)
    return sample_of(piece)


def _openings(samples: Sequence[str], records: Records) -> list[str]:
    """For each new document, the start of its records."""
    joined = {records.documents[row]: "" for row in records.starts}
    for document, sample in zip(records.documents, samples, strict=True):
        if document in joined and len(joined[document]) < SAMPLE:
            joined[document] += sample + " "
    return list(joined.values())
