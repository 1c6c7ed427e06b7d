"""Chooses better words for a grammar, among candidates, against all that each competes with."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from textcomp.phonetics.models import Likelihoods
from textcomp.vocabularies.contrasts import contrasts
from textcomp.vocabularies.lineups import Selection


class Replacement(NamedTuple):
    """A `word`, the one `chosen` for it, and the chance that each is heard as another word."""

    word: str
    chosen: str
    risk_before: float
    risk: float


def best_replacements(
    selection: Selection, model: Likelihoods, candidates: Mapping[str, Sequence[str]], most: int
) -> list[Replacement]:
    """Make the most helpful change, then the next, up to `most`. The changes come first.

    `model` has the grammar's words, and then the `candidates` for some of them.
    """
    words = [word.text for word in selection.model.words]
    places = {word.text: at for at, word in reversed(list(enumerate(model.words)))}
    said, heard = _competition(selection, list(candidates), words)
    sounds = np.arange(len(words))  # the word of the model that stands in each one's place

    def errors(word: str, options: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each option, the errors per utterance that involve it, and its own risk."""
        rivals = np.flatnonzero(said[word] + heard[word])
        own, other = np.meshgrid([places[each] for each in options], sounds[rivals], indexing="ij")
        out, back = (
            model.odds(a.ravel(), b.ravel()).reshape(own.shape)
            for a, b in ((own, other), (other, own))
        )
        usage = said[word].max() or 1
        odds = out @ said[word][rivals] / usage
        risk = odds / (1 + odds)
        return usage * risk + (back / (1 + back)) @ heard[word][rivals], risk

    before = {word: errors(word, [word])[1][0] for word in candidates}
    chosen: dict[str, str] = {}
    while len(chosen) < min(most, len(candidates)):
        gains = []
        for word in (word for word in candidates if word not in chosen):
            options = [word, *(each for each in candidates[word] if each not in chosen.values())]
            costs = errors(word, options)[0]
            gains.append((costs[0] - costs.min(), word, options[costs.argmin()]))
        gain, word, best = max(gains)
        if gain <= 1e-12:
            break
        chosen[word], sounds[places[word]] = best, places[best]
    final = chosen | {word: chosen.get(word, word) for word in candidates}
    return [Replacement(w, new, before[w], errors(w, [new])[1][0]) for w, new in final.items()]


def _competition(
    selection: Selection, targets: Sequence[str], words: Sequence[str]
) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """For each target and word, the share of utterances whose meaning changes if one is the other.

    The first is for the target's being said, and the second for its being heard.
    """
    pairs = [*product(targets, words), *product(sorted(set(words) - set(targets)), targets)]
    causes = [((spoken,), (other,)) for spoken, other in pairs if spoken != other]
    places = {word: at for at, word in enumerate(words)}
    said, heard = ({target: np.zeros(len(words)) for target in targets} for _ in range(2))
    network = selection.network
    for each in contrasts(network, causes, network.visits, selection.book.differ):
        (spoken,), (other,) = each.cause
        if spoken in said:
            said[spoken][places[other]] += each.share
        if other in heard:
            heard[other][places[spoken]] += each.share
    return said, heard
