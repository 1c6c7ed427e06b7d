"""The texts of a stream that are kept or dropped whole: its documents, or its sentences."""

from collections.abc import Iterator
from operator import eq
from typing import Any, NamedTuple

import numpy as np

from textcomp.kernels.hashing import SEED, stirred
from textcomp.overlap.shingles import hashed
from textcomp.ragged import Ragged, Texts, joined
from textcomp.reading.batches import DocumentBatch
from textcomp.store.ingestion.records import Records
from textcomp.store.stream.pieces import Piece

PIECE_BITS = 40  # an id is a piece's number, and below it the number of a record or sentence
# What tells `2+2` from `2*2`, and one emoji from another: ASCII signs, and the first bytes of the
# blocks of Latin-1's signs, of symbols and of emoji.
_IS_SIGN = bytes(byte in b"#$%&*+-/<=>@^|~!\xc2\xc3\xe2\xf0" for byte in range(256))
_LATIN_SIGNS = [int.from_bytes(sign.encode(), "little") for sign in "¢£¥¬°±²³×÷"]
_NOT_EQUAL = int.from_bytes(b"!=", "little")
_PUNCTUATION_BLOCK = 0x80  # after \xe2


class Hashed(NamedTuple):
    """Texts as hashed words, with ascending ids and a hash of each one's signs."""

    words: Ragged
    ids: np.ndarray
    signs: np.ndarray
    columns: dict[str, Any] | None = None  # the place and text of sentences


class FirstRecords:
    """Gives each record the number of the first of its document, in a piece's order.

    A document here is a run of records with one name. A row that is repeated starts another.
    """

    def __init__(self) -> None:
        self._latest: Records | None = None
        self._firsts = np.zeros(0, np.int64)

    def of(self, records: Records) -> np.ndarray:
        latest = self._latest
        if records is latest:
            return self._firsts
        firsts, names = records.first + np.arange(len(records)), records.names
        if not (isinstance(records.parts, DocumentBatch) and records.parts.is_numbered):
            for row in np.flatnonzero(list(map(eq, names[1:], names))).tolist():
                firsts[row + 1] *= _is_repeat(_row(records, row), _row(records, row + 1))
            goes_on = latest and (latest.piece, latest.input) == (records.piece, records.input)
            if latest and goes_on and latest.names[-1] == names[0]:
                is_repeat = _is_repeat(_row(latest, len(latest) - 1), _row(records, 0))
                firsts[0] = firsts[0] if is_repeat else self._firsts[-1]
        self._latest, self._firsts = records, np.maximum.accumulate(firsts)
        return self._firsts


def _row(records: Records, row: int) -> tuple[str | None, int | None]:
    """A record as it was written, and what tells its row from any other."""
    if isinstance(parts := records.parts, DocumentBatch):
        return parts.record(row) if parts.record else None, records.first + row
    return parts[row].record, id(parts[row].record)


def _is_repeat(a: tuple[str | None, int | None], b: tuple[str | None, int | None]) -> bool:
    return a[0] is not None and a[0] == b[0] and a[1] != b[1]


def document_units(piece: Piece) -> Iterator[Hashed]:
    """A piece's documents. The last of each batch waits for the next, in which it may go on."""
    firsts, held = FirstRecords(), list[Hashed]()
    for batch in piece:
        ids = batch.columns["record"].astype(np.int64)
        if batch.records:
            ids = np.concatenate(list(map(firsts.of, batch.records)))[ids - batch.records[0].first]
        held.append(
            Hashed(hashed(batch.words), ids | piece.number << PIECE_BITS, _signs(batch.texts))
        )
        if held[0].ids[0] != held[-1].ids[-1]:
            whole = _documents(held)
            last, end = len(whole.ids) - 1, whole.words.offsets[-2]
            words = Ragged(whole.words.values[:end], whole.words.offsets[:-1])
            yield Hashed(words, whole.ids[:last], whole.signs[:last])
            held = [
                Hashed(whole.words.take(np.array([last])), whole.ids[last:], whole.signs[last:])
            ]
    if held:
        yield _documents(held)


def sentence_units(piece: Piece) -> Iterator[Hashed]:
    base = count = piece.number << PIECE_BITS
    for batch in piece:
        ids = np.arange(count, count := count + len(batch))
        records = batch.columns["record"].astype(np.int64) | base
        columns = {"record": records, "sentence": batch.sentence, "text": batch.texts}
        yield Hashed(hashed(batch.words), ids, _signs(batch.texts), columns)


def _documents(parts: list[Hashed]) -> Hashed:
    """The units with one id as one."""
    words, ids, signs = map(joined, list(zip(*parts, strict=True))[:3])
    starts = np.flatnonzero(np.diff(ids, prepend=-1))
    offsets = np.append(words.offsets[starts], len(words.values))
    return Hashed(Ragged(words.values, offsets), ids[starts], np.add.reduceat(signs, starts))


def _signs(texts: Texts) -> np.ndarray:
    """A hash of each text's signs, each with the one before it so that their order counts."""
    data, sums = texts.values, np.zeros(len(texts), np.uint64)
    places = np.flatnonzero(np.frombuffer(data.tobytes().translate(_IS_SIGN), bool))
    lead, *rest = (data.take(places + n, mode="clip").astype(np.uint64) for n in range(4))
    is_pair = (lead == ord("!")) | (lead == 0xC2) | (lead == 0xC3)
    signs = lead | (is_pair | (lead >= 0xE2)) * (rest[0] << 8) | (lead >= 0xE2) * (rest[1] << 16)
    signs |= (lead == 0xF0) * (rest[2] << 24)
    is_sign = (lead != 0xE2) | (rest[0] != _PUNCTUATION_BLOCK)
    is_sign &= ~is_pair | np.isin(signs, [*_LATIN_SIGNS, _NOT_EQUAL])
    signs, rows = signs[is_sign], np.searchsorted(texts.offsets, places[is_sign], "right") - 1
    before = np.roll(signs, 1) * (np.diff(rows, prepend=-1) == 0)
    np.add.at(sums, rows, stirred(stirred(np.uint64(SEED), before), signs))
    return sums
