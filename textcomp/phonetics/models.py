"""Word models: how well each word of a vocabulary fits each spoken word, under a channel."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from textcomp.errors import TextcompError
from textcomp.kernels.threads import in_threads
from textcomp.phonetics.alignment import Strings
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.symbols import number_phones
from textcomp.phonetics.words import Word
from textcomp.ragged import offsets_of

LANES = 128  # spoken forms that are scored at once
MOST_IN_MATRIX = 5000

Value = TypeVar("Value")


class WordModel(ABC):
    """Likelihoods L(heard | spoken). Scaled to sum to 1 over any set of rivals, they are P."""

    bound = 0.0  # the most probability that pruning takes from any spoken word's row

    def __init__(self, words: Sequence[Word], channel: Channel) -> None:
        self.words, self.channel = words, channel
        self.forms = [form for word in words for form in word.forms]
        examples = {phone: word.text for word in words for form in word.forms for phone in form}
        self.numbers = number_phones(examples, channel)
        self.strings = Strings.of(self.forms, self.numbers)
        self.shares = np.array([share for word in words for share in word.forms.values()])
        self.starts = offsets_of(np.array([len(word.forms) for word in words]))
        self.owners = np.repeat(np.arange(len(words)), np.diff(self.starts))

    @abstractmethod
    def of_forms(self, spoken: np.ndarray) -> np.ndarray:
        """L for some spoken forms: a row for each heard word, a column for each form."""

    def blocks(self, digest: Callable[[np.ndarray, np.ndarray], Value]) -> Iterator[Value]:
        """Call `digest(spoken words, L[heard, spoken])` on blocks that cover the vocabulary."""

        def of_words(rows: np.ndarray) -> Value:
            forms = np.concatenate([np.arange(*self.starts[row : row + 2]) for row in rows])
            block = self.of_forms(forms)
            if len(forms) > len(rows):
                mix = (self.owners[forms, None] == rows) * self.shares[forms, None]
                block = block @ mix.astype(block.dtype)
            return digest(rows, block)

        return in_threads(of_words, self._batches())

    def matrix(self) -> np.ndarray:
        """L[spoken, heard] in full."""
        if len(self.words) > MOST_IN_MATRIX:
            raise TextcompError(
                f"{len(self.words):,} words are too many for this; the limit is "
                f"{MOST_IN_MATRIX:,}. Shorten the list."
            )
        full = np.empty((len(self.words), len(self.words)))
        for rows, block in self.blocks(lambda rows, block: (rows, block)):
            full[rows] = block.T
        return full

    def homophones(self) -> list[list[int]]:
        """For each string of channel symbols that several words share, a form of each."""
        alike: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
        for number, (form, owner) in enumerate(zip(self.forms, self.owners.tolist(), strict=True)):
            alike[tuple(map(self.numbers.__getitem__, form))].setdefault(owner, number)
        groups = {tuple(forms): list(forms.values()) for forms in alike.values() if len(forms) > 1}
        return list(groups.values())

    def _batches(self) -> Iterator[np.ndarray]:
        """Words of like length together, since a block takes as long as its longest form."""
        sizes = np.diff(self.starts)
        longest = np.maximum.reduceat(self.strings.lengths, self.starts[:-1])
        order = np.lexsort(
            (self.strings.codes[self.strings.offsets[self.starts[:-1]]], longest, sizes > 1)
        )
        start = used = 0
        for at, size in enumerate(sizes[order].tolist()):
            if used + size > LANES:
                yield order[start:at]
                start, used = at, 0
            used += size
        yield order[start:]
