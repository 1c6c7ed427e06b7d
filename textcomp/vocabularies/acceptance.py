"""The two thresholds at which a recogniser accepts its best word: its score and its lead."""

from collections import defaultdict
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from textcomp.phonetics.models import Likelihoods
from textcomp.phonetics.prediction import confusion_matrix
from textcomp.reading.tables import Sheet, read_table
from textcomp.records import Notes
from textcomp.vocabularies.lexicons import spoken_key

Scale = Literal["auto", "probability", "log", "log10", "cost"]

LEVELS = np.arange(0, 100, 2) / 100
TRIALS, FEWEST_TRIALS = 40_000, 8  # simulated utterances in all, and of each word


class Trials(NamedTuple):
    """For each utterance: its weight, the two best probabilities, and whether the best is right."""

    weight: np.ndarray
    best: np.ndarray
    second: np.ndarray
    right: np.ndarray

    def rates(self) -> tuple[np.ndarray, np.ndarray]:
        """The shares of utterances rejected, and wrongly accepted, by [score, lead] in `LEVELS`."""
        passed = [
            LEVELS.searchsorted(np.round(x, 12)) for x in (self.best, self.best - self.second)
        ]
        accepted = np.zeros((2, len(LEVELS) + 1, len(LEVELS) + 1))
        # A threshold of 0 is no threshold. Any other must be exceeded.
        places = (np.where(self.best > 0, passed[0].clip(1), 0), passed[1].clip(1))
        np.add.at(accepted[0], places, self.weight)
        np.add.at(accepted[1], places, self.weight * ~self.right)
        above = accepted[:, ::-1, ::-1].cumsum(axis=1).cumsum(axis=2)[:, -2::-1, -2::-1]
        above /= self.weight.sum()
        return np.round(1 - above[0], 12).clip(0), np.round(above[1], 12)


def unbeaten(losses: np.ndarray, errors: np.ndarray, *ties: np.ndarray) -> np.ndarray:
    """The places that no other beats on both figures, the one with the least loss first."""
    order = np.lexsort((*ties, errors, losses))
    return order[errors[order] < np.minimum.accumulate(np.r_[np.inf, errors[order][:-1]])]


def predicted_trials(
    model: Likelihoods,
    matrix: np.ndarray,
    frequencies: np.ndarray,
    intents: np.ndarray | None,
    seed: int,
) -> Trials:
    """Log probabilities plus Gumbel noise, whose best word follows the predicted confusions.

    With `intents`, numbered from 0, the thresholds apply to the summed scores of each intent.
    """
    size, random = len(frequencies), np.random.default_rng(seed)
    meanings = np.arange(size) if intents is None else intents
    order = np.argsort(meanings, kind="stable")
    firsts = np.flatnonzero(np.diff(meanings[order], prepend=-1))
    rows = confusion_matrix(model, matrix, np.arange(size))
    groups = [model.owners[forms] for forms in model.homophones()]
    groups = [g for g in groups if np.allclose(rows[:, g], rows[:, g[:1]], rtol=1e-4, atol=1e-20)]
    each, found = max(FEWEST_TRIALS, TRIALS // size), []
    for spoken, row in enumerate(rows):
        scores = row / random.exponential(size=(each, size))
        right = meanings[scores.argmax(axis=1)] == meanings[spoken]
        for group in groups:  # words that always sound the same always score the same
            scores[:, group] = scores[:, group].mean(axis=1, keepdims=True)
        if intents is not None:
            scores = np.add.reduceat(scores[:, order], firsts, axis=1)
        scores = np.pad(scores / scores.sum(axis=1, keepdims=True), ((0, 0), (1, 0)))
        second, best = np.partition(scores, -2, axis=1)[:, -2:].T.copy()
        found.append((np.full(each, frequencies[spoken]), best, second, right))
    return Trials(*map(np.concatenate, zip(*found, strict=True)))


def measured_trials(path: Path, scale: Scale, notes: Notes, encoding: str | None) -> Trials:
    """From a table with a row for each hypothesis: utterance, spoken, heard, score."""
    sheet = read_table(path, ["utterance", "spoken"], encoding=encoding)
    names = sheet.texts(sheet.column("utterance", "id", "utt"))
    spoken = sheet.texts(sheet.column("spoken", "ref", "reference"))
    heard = sheet.texts(sheet.column("heard", "hyp", "hypothesis"))
    scores = sheet.numbers(sheet.column("score", "probability", "confidence", "cost"), np.nan)
    lists: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    scale = _scale_of(scores, sheet) if scale == "auto" else scale
    notes.add(f"Scores are read as: {scale}. Change that with --scores.")
    for row, name, said, word, score in zip(sheet.rows, names, spoken, heard, scores, strict=True):
        hypotheses = lists[name, spoken_key(said)]
        if word and (np.isnan(score) or (scale == "probability" and not 0 <= score <= 1)):
            raise sheet.error(
                f"'{word}' has no score, or one that is no {scale}. Correct it.", row.line
            )
        if word:
            value = score * {"log10": np.log(10), "cost": -1}.get(scale, 1)
            hypotheses[spoken_key(word)] = max(value, hypotheses.get(spoken_key(word), -np.inf))
    trials = [_trial(said, hypotheses, scale) for (_, said), hypotheses in lists.items()]
    return Trials(np.ones(len(trials)), *map(np.array, zip(*trials, strict=True)))


def _scale_of(scores: np.ndarray, sheet: Sheet) -> Scale:
    if sheet.find("cost") is not None and sheet.find("score") is None:
        return "cost"
    if not (scores > 0).any():
        return "log"
    if not ((scores < 0) | (scores > 1)).any():
        return "probability"
    raise sheet.error("the scores are neither probabilities nor their logarithms. Give --scores.")


def _trial(said: str, hypotheses: dict[str, float], scale: Scale) -> tuple[float, float, bool]:
    if not hypotheses:
        return 0, 0, False
    scores = np.array(sorted(hypotheses.values(), reverse=True))
    if scale != "probability":
        scores = np.exp(scores - scores[0]) / np.exp(scores - scores[0]).sum()
    best, second, *_ = [*scores, 0]
    return best, second, max(hypotheses, key=hypotheses.__getitem__) == said
