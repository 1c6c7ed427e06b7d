"""Word models: how well each word of a vocabulary fits each spoken word, under a channel."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import pairwise, product
from typing import Self, TypeVar

import numpy as np

from textcomp.errors import TextcompError
from textcomp.kernels.threads import in_threads
from textcomp.phonetics.alignment import align, numbered, unit_costs
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.neighbours import NEAREST, as_strings, near_pairs
from textcomp.phonetics.phones import unstressed
from textcomp.phonetics.sweep import LANES
from textcomp.phonetics.symbols import number_phones
from textcomp.phonetics.words import Word
from textcomp.ragged import offsets_of

MOST_ALIGNED = 4  # pairs of forms that are tried for two words
PROBES = 32
MOST_IN_MATRIX = 5000
COMPLETE_UP_TO = 500  # words for which every pair is kept

Value = TypeVar("Value")


@dataclass(frozen=True)
class ModelOptions:
    """The user's `--anchors`, `--tolerance` and `--clarity`, for the models that use them."""

    anchors: Sequence[str] = ("all",)
    tolerance: float = 0.0
    clarity: float = 1.0


class Likelihoods(ABC):
    """L(heard | spoken) among some words. Scaled to sum to 1 over a set of rivals, they are P.

    `forms` lists every word's pronunciations; `owners` has the word of each, `shares` its
    probability, and `strings` its phones as places in `channel.phones`. A subclass supplies
    `of_forms`.
    """

    bound = 0.0  # the most probability that pruning takes from any spoken word's row

    def __init__(
        self, words: Sequence[Word], channel: Channel, options: ModelOptions | None = None
    ) -> None:
        self.words, self.channel, self.options = words, channel, options or ModelOptions()
        self.forms = [form for word in words for form in word.forms]
        self.numbers = number_phones(words, channel)
        self.strings = numbered(self.forms, self.numbers)
        self.shares = np.array([share for word in words for share in word.forms.values()])
        self.starts = offsets_of(np.array([len(word.forms) for word in words]))
        self.owners = np.repeat(np.arange(len(words)), np.diff(self.starts))

    @abstractmethod
    def of_forms(self, spoken: np.ndarray) -> np.ndarray:
        """L for some spoken forms: a row for each heard word, a column for each form."""

    def of(self, words: Sequence[Word]) -> Self:
        """The same model, channel and options on other words."""
        return type(self)(words, self.channel, self.options)

    def at_clarity(self, clarity: float) -> Self:
        """The same for a recogniser whose log likelihoods are this many times as far apart."""
        return type(self)(self.words, self.channel, replace(self.options, clarity=clarity))

    def blocks(
        self, digest: Callable[[np.ndarray, np.ndarray], Value], spoken: np.ndarray | None = None
    ) -> Iterator[Value]:
        """Call `digest(spoken words, L[heard, spoken])` on blocks that cover `spoken`, or all."""

        def of_words(rows: np.ndarray) -> Value:
            forms = np.concatenate([np.arange(*self.starts[row : row + 2]) for row in rows])
            block = self.with_clarity(forms)
            if len(forms) > len(rows):
                mix = (self.owners[forms, None] == rows) * self.shares[forms, None]
                block = block @ mix.astype(block.dtype)
            return digest(rows, block)

        return in_threads(of_words, self._batches(spoken))

    def odds(self, spoken: np.ndarray, heard: np.ndarray) -> np.ndarray:
        """L(heard | spoken) / L(spoken | spoken), for some pairs of words."""
        odds, order = np.empty(len(spoken)), np.argsort(spoken, kind="stable")
        firsts = np.flatnonzero(np.diff(spoken[order], prepend=-1))
        for batch in filter(len, np.split(order, firsts[LANES // 4 :: LANES // 4])):
            used, places = np.unique([spoken[batch], heard[batch]], return_inverse=True)
            said, got = places.reshape(2, -1)
            model, table = self.of([self.words[at] for at in used]), np.empty((len(used),) * 2)
            for rows, block in model.blocks(lambda rows, block: (rows, block), said):
                table[rows] = block.T
            odds[batch] = table[said, got] / row_totals(model, said, table[said, said])
        return odds

    @property
    def is_sparse(self) -> bool:
        """Whether it is quicker to score only its `near_pairs`, and as good."""
        return False

    def near_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Every pair of a few words, or of many, those that sound near."""
        size = len(self.words)
        if size <= COMPLETE_UP_TO or not self.options.tolerance:
            spoken, heard = np.indices((size, size)).reshape(2, -1)
        else:
            alike = np.array(self.homophone_pairs(), np.int64)
            near = near_pairs(self._likeliest, self._likeliest, self._neighbours)
            pairs = np.hstack([near, alike.reshape(-1, 2).T])
            spoken, heard = np.divmod(np.unique([size, 1] @ pairs), size)
        return spoken[spoken != heard], heard[spoken != heard]

    @cached_property
    def _likeliest(self) -> list[str]:
        return as_strings([self.forms[at] for at in self.starts[:-1]])

    @cached_property
    def _neighbours(self) -> int:
        """How many rivals a word needs, for the risks of some probes to be within the tolerance."""
        strings, nearest = self._likeliest, NEAREST
        probes = np.linspace(0, len(strings) - 1, PROBES).astype(int)

        def accuracy(count: int) -> float:
            rows, heard = near_pairs([strings[at] for at in probes], strings, count)
            return float(np.mean(1 / np.bincount(rows, self.odds(probes[rows], heard))))

        while accuracy(nearest) - accuracy(8 * nearest) > self.options.tolerance * 0.75:
            nearest *= 4
        return nearest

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
        alike: dict[bytes, dict[int, int]] = defaultdict(dict)
        values = self.strings.values
        data, ends = values.tobytes(), self.strings.offsets * values.itemsize
        spans = zip(pairwise(ends.tolist()), self.owners.tolist(), strict=True)
        for form, ((start, end), owner) in enumerate(spans):
            alike[data[start:end]].setdefault(owner, form)
        groups = {tuple(forms): list(forms.values()) for forms in alike.values() if len(forms) > 1}
        return list(groups.values())

    def homophone_pairs(self) -> list[tuple[int, int]]:
        groups = (self.owners[forms].tolist() for forms in self.homophones())
        return [pair for group in groups for pair in product(group, group)]

    def aligned(self, spoken: np.ndarray, heard: np.ndarray) -> list[str]:
        """For pairs of words, their closest forms with the differences marked: `K AE>OW T`."""
        candidates = [
            (pair, *forms)
            for pair, (a, b) in enumerate(zip(spoken.tolist(), heard.tolist(), strict=True))
            for forms in self._forms_to_align(a, b)
        ]
        pairs, said, got = np.array(candidates, np.int64).reshape(-1, 3).T
        costs = self.step_costs()
        steps = align(self.strings.take(said), self.strings.take(got), costs)
        totals = np.bincount(steps.pair, costs[steps[1:]], len(pairs))
        closest = np.lexsort((totals, pairs))[np.flatnonzero(np.diff(pairs, prepend=-1))]
        ends = np.searchsorted(steps.pair, [closest, closest + 1]).T.tolist()
        sides = list(zip(steps.spoken.tolist(), steps.heard.tolist(), strict=True))
        return [
            _marked(self.forms[said[best]], self.forms[got[best]], sides[start:end])
            for best, (start, end) in zip(closest.tolist(), ends, strict=True)
        ]

    def _forms_to_align(self, spoken: int, heard: int) -> Iterable[tuple[int, int]]:
        """Of many pairs of forms, only one that sounds the same, or else the likeliest."""
        said, got = (range(self.starts[word], self.starts[word + 1]) for word in (spoken, heard))
        if len(said) * len(got) <= MOST_ALIGNED:
            return product(said, got)
        places = {self.forms[form]: form for form in got}
        alike = ((form, places[self.forms[form]]) for form in said if self.forms[form] in places)
        return [next(alike, (said[0], got[0]))]

    def step_costs(self) -> np.ndarray:
        """The costs under which `aligned` aligns."""
        return unit_costs(len(self.channel.phones))

    def with_clarity(self, spoken: np.ndarray) -> np.ndarray:
        """`of_forms` to the power of the clarity."""
        block, clarity = self.of_forms(spoken), self.options.clarity
        return block if clarity == 1 else block**clarity

    def _batches(self, spoken: np.ndarray | None) -> Iterator[np.ndarray]:
        """Words of like length together, since a block takes as long as its longest form."""
        sizes = np.diff(self.starts)
        longest = np.maximum.reduceat(self.strings.lengths, self.starts[:-1])
        order = np.lexsort(
            (self.strings.values[self.strings.offsets[self.starts[:-1]]], longest, sizes > 1)
        )
        if spoken is not None:
            order = order[np.isin(order, spoken)]
        start = used = 0
        for at, size in enumerate(sizes[order].tolist()):
            if used and used + size > LANES:
                yield order[start:at]
                start, used = at, 0
            used += size
        if len(order):
            yield order[start:]


@dataclass(frozen=True)
class WordModel:
    """A model that `--model NAME` can ask for. `likelihoods` is its subclass of `Likelihoods`."""

    name: str
    summary: str
    _: KW_ONLY
    likelihoods: type[Likelihoods]


def row_totals(model: Likelihoods, rows: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The totals, once it is sure that each word is heard as something."""
    if not totals.all():
        word = model.words[rows[totals.argmin()]]
        raise TextcompError(
            f"under the channel '{model.channel.name}', '{word.text}' ({word.phones}) is never "
            "heard as any word, itself included. Use the default model, or a fuller channel."
        )
    return totals


def _marked(spoken: Sequence[str], heard: Sequence[str], steps: list[tuple[int, int]]) -> str:
    left, right, marks = map(unstressed, spoken), map(unstressed, heard), []
    for a, b in steps:
        first, second = next(left) if a >= 0 else "-", next(right) if b >= 0 else "-"
        marks.append(first if a == b else f"{first}>{second}")
    return " ".join(marks)
