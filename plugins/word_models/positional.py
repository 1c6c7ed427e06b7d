"""Objelean's word model: forms with equally many anchor phones, compared position by position."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

import textcomp
from textcomp import Channel, TextcompError
from textcomp.errors import unknown
from textcomp.phonetics import Likelihoods, ModelOptions, Word, WordModel
from textcomp.phonetics.phones import describe
from textcomp.phonetics.symbols import find


@textcomp.hookimpl
def register_word_models(register: textcomp.Register) -> None:
    summary = "Objelean's: compares words of equal length, phone by phone"
    register(WordModel("positional", summary, likelihoods=Positional))


class Positional(Likelihoods):
    """L(w | v) = Σ_k Σ_l P(v_k) P(w_l) Π_t P(w_l[t] | v_k[t]), over the anchor phones."""

    def __init__(
        self, words: Sequence[Word], channel: Channel, options: ModelOptions | None = None
    ) -> None:
        super().__init__(words, channel, options)
        kept = _anchors(list(self.numbers), self.options.anchors, channel)
        phones = {phone: number for number, phone in enumerate(kept)}
        rows, columns = find(kept, channel.spoken), find(kept, channel.heard)
        table = np.pad(channel.probabilities, (0, 1))  # a phone that is never heard gets zeros
        self.table = table[np.ix_([rows[p] for p in kept], [columns.get(p, -1) for p in kept])]
        self.skeletons = [[phones[p] for p in form if p in phones] for form in self.forms]
        groups = defaultdict(list)
        for number, skeleton in enumerate(self.skeletons):
            groups[len(skeleton)].append(number)
        self.groups = {
            length: (np.array(forms), np.array([self.skeletons[form] for form in forms], int))
            for length, forms in groups.items()
        }

    def of_forms(self, spoken: np.ndarray) -> np.ndarray:
        block = np.zeros((len(self.words), len(spoken)))
        lengths = np.array([len(self.skeletons[form]) for form in spoken])
        for length in set(lengths.tolist()):
            lanes = np.flatnonzero(lengths == length)
            said = np.array([self.skeletons[form] for form in spoken[lanes]], int)
            forms, heard = self.groups[length]
            product = np.repeat(self.shares[forms, None], len(lanes), axis=1)
            for position in range(length):
                product *= self.table[said[:, position]].T[heard[:, position]]
            owners, starts = np.unique(self.owners[forms], return_index=True)
            block[np.ix_(owners, lanes)] = np.add.reduceat(product, starts)
        return block


def _anchors(phones: list[str], anchors: Sequence[str], channel: Channel) -> list[str]:
    named = " ".join(anchors).replace(",", " ").split()
    if named in (["all"], []):
        return phones
    if named == ["paper"]:
        return list(filter(_is_stable, phones))
    places = find(named, channel.phones)
    if lacking := [phone for phone in named if phone not in places]:
        raise unknown("anchor phone", lacking[0], ["all", "paper", *channel.phones])
    return [phone for phone, at in find(phones, channel.phones).items() if at in places.values()]


def _is_stable(symbol: str) -> bool:
    """Stressed vowels, stops and fricatives. Without stress marks, schwas count as unstressed."""
    if (phone := describe(symbol)) is None:
        raise TextcompError(
            f"--anchors paper cannot tell what kind of phone '{symbol}' is. List the anchors."
        )
    if phone.manner == "vowel":
        return not symbol.endswith("0") and symbol not in ("AH", "AX", "AXR", "IX", "ə", "ɚ")
    return phone.manner in ("stop", "fricative", "sibilant", "affricate")
