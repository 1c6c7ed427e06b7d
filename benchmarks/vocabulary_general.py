"""Fits the general channel, and how far a channel of word transcripts corrects it."""

from pathlib import Path

import numpy as np
from vocabulary_data import (
    FOLDS,
    MEASURED,
    drawn_vocabularies,
    large_recognisers,
    listeners,
    vocabularies,
    word_channel,
)
from vocabulary_evidence import (
    PHONES,
    Evidence,
    closed_choices,
    flat,
    minimum,
    open_choices,
    slopes,
    spoken_in,
)
from vocabulary_phones import GUESSED_WEIGHTS

from textcomp import Channel
from textcomp.phonetics.general import borrow, general_costs
from textcomp.phonetics.word_costs import PLACES, closest_prior, corrected_costs, placed_costs

NEURAL = {"wav2vec2": "recognition-neural", "wav2vec2, human speech": "recognition-neural/people"}
# How much the errors of each set count: PocketSphinx's three, wav2vec2's two, the listeners and
# the large recognisers. The neural weights leave the last two out.
SAYS = {
    "general": (0.5, 0.5, 0.15, 1.2, 1.0, 0.7, 0.4),
    "neural": (0.1, 0.1, 0.05, 1.3, 1.6),
}
DRAWN = 120  # vocabularies from the scores of each wav2vec2 set
KINDS = [
    f"{place} {kind}" for place in PLACES.values() for kind in ("consonant", "vowel", "deletion")
]
# By group of weights: where the fit starts, and how hard it is drawn back there.
GUESSES = {
    "features": {name: 0.6 * weight for name, weight in GUESSED_WEIGHTS.items()},
    "spoken": dict.fromkeys([*PHONES, Channel.GAP], 0.0),
    "heard": dict.fromkeys([*PHONES, Channel.GAP], 0.0),
    "constants": dict.fromkeys([*KINDS, "length"], 0.0) | {"pull": 0.3, "margin": 0.5},
}
RIDGES = {"features": 0.002, "spoken": 0.01, "heard": 0.01, "constants": 0.02}
LEVEL_RIDGE = 0.05
GUESSED_TRUST = {"log prior count": 5.0, "same way": 0.35, "other way": 0.0}
GUESSED_TRUST |= {"log scale": 0.0, "accuracy": 0.0, "length": 0.0}
# These transcripts repeat few words, so a free fit would trust even plentiful counts too little.
TRUST_RIDGE = np.array([0.3 if name == "same way" else 0.003 for name in GUESSED_TRUST])


class Training:
    """All the measurements, and the channels of each fold's word transcripts."""

    def __init__(self, data: Path):
        self.folders = {name: data / folder for name, folder in NEURAL.items()}
        self.drawn = {name: drawn_vocabularies(f, DRAWN, 0) for name, f in self.folders.items()}
        self.closed = [
            vocabularies(data / "recognition/confusions.csv"),
            vocabularies(MEASURED / "synthetic.csv"),
            vocabularies(MEASURED / "human.csv", "fit"),
            *self.drawn.values(),
        ]
        self.open = [listeners(data), large_recognisers(data)]
        self.channels = {
            name: [borrow(word_channel(folder, fold), PHONES)[0] for fold in range(FOLDS)]
            for name, folder in self.folders.items()
        }

    def fit_both(self, without_fold=None) -> dict:
        return {name: self.fit_weights(name, without_fold) for name in SAYS}

    def fit_weights(self, name: str, without_fold=None) -> dict:
        """Each set has its own clarity and bonus. The closed sets' mean level is the default's."""
        choices = [closed_choices(each, without_fold) for each in self.closed]
        choices += [open_choices(each, without_fold) for each in self.open if name == "general"]
        sets = list(zip(map(Evidence, choices), SAYS[name], strict=True))
        start = np.array([value for group in GUESSES.values() for value in group.values()])
        ridge = np.repeat(list(RIDGES.values()), [len(group) for group in GUESSES.values()])
        size, centring = len(start), np.eye(len(sets))
        centring[: len(self.closed), : len(self.closed)] -= 1 / len(self.closed)

        def objective(values):
            costs = default_costs(_grouped(values[:size]))
            levels = centring @ values[size:].reshape(-1, 2)
            loss, by_cost, by_level = 0, 0, []
            for (evidence, say), level in zip(sets, levels, strict=True):
                own = [say / evidence.errors * part for part in evidence.loss(costs, *level)]
                loss, by_cost = loss + own[0], by_cost + own[1]
                by_level.append(own[2])
            by_value = slopes(lambda at: flat(default_costs(_grouped(at))), values[:size]) @ by_cost
            return loss, np.r_[by_value, (centring @ by_level).ravel()]

        levels = np.zeros(2 * len(sets))
        found = minimum(
            objective, np.r_[start, levels], np.r_[ridge, levels + LEVEL_RIDGE], None, 70
        )
        return _grouped(found[:size].round(2))

    def fit_trust(self, by_fold: list[dict], without_fold=None) -> dict[str, float]:
        """On words that neither the channel nor the weights in `by_fold` have seen."""
        parts = [
            (
                Evidence(spoken_in(fold, closed_choices(self.drawn[name], without_fold))),
                self.channels[name][fold].square(PHONES),
                closest_prior(self.channels[name][fold], by_fold[fold]),
            )
            for name in NEURAL
            for fold in range(FOLDS)
            if fold != without_fold
        ]

        def of_part(values, evidence, counts, prior):
            def costs(at):
                trust = dict(zip(GUESSED_TRUST, at, strict=True))
                return corrected_costs(counts, prior, PHONES, trust)

            loss, by_cost, _ = evidence.loss(costs(values))
            return (
                np.r_[loss, slopes(lambda at: flat(costs(at)), values) @ by_cost] / evidence.errors
            )

        def objective(values):
            mean = np.mean([of_part(values, *part) for part in parts], axis=0)
            return mean[0], mean[1:]

        found = minimum(objective, np.array(list(GUESSED_TRUST.values())), TRUST_RIDGE, None, 20)
        return dict(zip(GUESSED_TRUST, found.round(2).tolist(), strict=True))


def default_costs(weights: dict):
    return placed_costs(general_costs(PHONES, weights), PHONES, weights["constants"])


def _grouped(values: np.ndarray) -> dict:
    left = iter(values.tolist())
    return {group: {name: next(left) for name in names} for group, names in GUESSES.items()}
