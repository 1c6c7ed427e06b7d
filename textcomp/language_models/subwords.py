"""Cuts words into a decoder's own units: characters, or a SentencePiece model's pieces."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, require
from textcomp.ragged import Coded, Words, offsets_of
from textcomp.safety.ledger import note_read
from textcomp.text.marks import is_mark

UNSPACED = ("bo", "ja", "km", "lo", "my", "th", "yue", "zh")  # languages written without spaces
SPACE = "▁"  # as SentencePiece writes it


def characters(words: Words, boundary: str) -> Words:
    """Each word's characters, with `boundary` between words. A mark such as `<unk>` is one unit."""
    ends = [boundary] if boundary else []
    units = spread(words, ([*([w] if is_mark(w) else w), *ends] for w in words.tokens.values))
    if not boundary:
        return units
    last = units.offsets[1:][units.lengths > 0] - 1
    tokens = Coded(units.tokens.values, np.delete(units.tokens.codes, last))
    return Words(tokens, offsets_of(np.maximum(units.lengths - 1, 0)))


class Pieces:
    """A SentencePiece model."""

    def __init__(self, path: Path) -> None:
        library = require("sentencepiece", extra="sentencepiece", purpose="--pieces")
        try:
            self._model = model = library.SentencePieceProcessor(model_file=str(path))
        except (OSError, RuntimeError) as error:
            advice = "Name the .model file that SentencePiece wrote."
            raise TextcompError(f"this is no SentencePiece model. {advice}", file=path) from error
        note_read(path)
        self._pieces: list[str] = model.id_to_piece(list(range(len(model))))
        self._pieces[model.unk_id()] = "<unk>"
        ordinary = [piece for piece in self._pieces if not piece.startswith("<")]
        self.is_in_capitals = "".join(ordinary).isupper()
        # In the usual model, a word's pieces do not depend on its neighbours.
        is_within_words = not any(SPACE in piece[1:] for piece in ordinary)
        self._cuts_by_word = is_within_words and model.encode("a a") == 2 * model.encode("a")

    def of(self, words: Words, space: str) -> Words:
        """The pieces of each sentence, whose words are joined by `space`."""
        if space and self._cuts_by_word:
            return spread(words, self._encoded(words.tokens.values))
        return Words.of(self._encoded(list(map(space.join, words))))

    def _encoded(self, texts: Sequence[str]) -> Iterable[list[str]]:
        for text, ids in zip(texts, self._model.encode(list(texts)), strict=True):
            yield [text] if text == "<unk>" else [self._pieces[id_] for id_ in ids]


def spread(words: Words, parts: Iterable[Sequence[str]]) -> Words:
    """The sentences, with each of `words.tokens.values` replaced by its parts."""
    table = Words.of(parts)
    blocks = [(table.take(block.tokens.codes), block.offsets) for block in words.blocks(1 << 18)]
    codes = np.concatenate([own.tokens.codes for own, _ in blocks])
    lengths = np.concatenate([np.diff(own.offsets[offsets]) for own, offsets in blocks])
    return Words(Coded(table.tokens.values, codes), offsets_of(lengths))
