"""Measured word confusions, the models to compare with them, and how they are scored."""

import argparse
import csv
import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score
from textcomp_plugins.word_models.positional import Positional

from textcomp.phonetics.costs import CONSTANTS, step_costs
from textcomp.phonetics.fitting import fit_channel
from textcomp.phonetics.overlap import Overlap
from textcomp.phonetics.symbols import find
from textcomp.vocabularies.pronouncer import Pronouncer

HERE = Path(__file__).resolve().parent
MEASURED = HERE / "vocabulary_measured"
SCORES = "Spearman | Mean error, points | Bias, points | Pair AP | One-way AP"


@dataclass
class Vocabulary:
    name: str
    words: list
    counts: np.ndarray  # [spoken, heard]
    trials: np.ndarray  # also those in which nothing was heard

    @property
    def error_rate(self) -> float:
        return 1 - (self.counts.diagonal() / self.trials).mean()


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("--data", type=Path, default=HERE.parents[1] / "shared/data")
    return parser


def vocabularies(path: Path, prefix: str = "") -> list[Vocabulary]:
    seen = defaultdict(Counter)
    with path.open() as file:
        for row in csv.DictReader(file):
            if row["vocabulary"].startswith(prefix):
                seen[row["vocabulary"]][row["spoken"], row["heard"]] += int(row["count"])
    found = []
    for name, counts in seen.items():
        texts = sorted({spoken for spoken, _ in counts})
        table = np.array([[counts[a, b] for b in [*texts, ""]] for a in texts])
        words = list(map(Pronouncer().word, texts))
        found.append(Vocabulary(name, words, table[:, :-1], table.sum(axis=1)))
    return found


def fitted_channel(data: Path):
    files = [data / "recognition" / name for name in ("phones.ref", "phones.hyp")]
    ref, hyp = ([line.split()[1:] for line in file.read_text().splitlines()] for file in files)
    return fit_channel("fitted", ref, hyp)


def miller_nicely(data: Path) -> tuple[list[str], np.ndarray]:
    study = json.loads((data / "phonetics/miller_nicely_1955.json").read_text())
    return study["inventory"], np.array(study["matrix"])


def among(channel, phones):
    """The channel when only these phones can be the answer, as for the listeners."""
    rows, columns = find(phones, channel.spoken), find(phones, channel.heard)
    table = channel.probabilities[np.ix_([rows[p] for p in phones], [columns[p] for p in phones])]
    return table / table.sum(axis=1, keepdims=True)


def both_ways(table: np.ndarray) -> np.ndarray:
    return (table + table.T)[np.triu_indices(len(table), 1)]


def levenshtein(words: list) -> np.ndarray:
    def edits(a, b):
        return min(Levenshtein.distance(x, y) for x in a.forms for y in b.forms)

    return np.exp(-1.44 * np.array([[edits(a, b) for b in words] for a in words]))


def overlap(channel, constants=CONSTANTS):
    costs = step_costs(channel, constants)
    return lambda words: Overlap(words, channel, costs=costs).matrix()


def positional(channel):
    return lambda words: Positional(words, channel).matrix()


def predicted(measured: list[Vocabulary], model) -> list[np.ndarray]:
    likelihoods = [model(vocabulary.words) for vocabulary in measured]
    return [table / table.sum(axis=1, keepdims=True) for table in likelihoods]


def scores(measured: list[Vocabulary], predictions: list[np.ndarray]) -> str:
    """Average precision is for pairs confused twice or more: both ways together, and one way."""
    real = np.array([vocabulary.error_rate for vocabulary in measured])
    rates = np.array([1 - rows.diagonal().mean() for rows in predictions])

    def precision(cells) -> float:
        twice = np.concatenate([cells(vocabulary.counts) for vocabulary in measured]) >= 2
        return average_precision_score(twice, np.concatenate(list(map(cells, predictions))))

    pair = precision(both_ways)
    one_way = precision(lambda table: table[~np.eye(len(table), dtype=bool)])
    rank = f"{spearmanr(rates, real)[0]:.3f}" if len(real) > 4 else ""
    gaps = 100 * (rates - real)
    return f"{rank} | {abs(gaps).mean():.1f} | {gaps.mean():+.1f} | {pair:.3f} | {one_way:.3f}"


def header(columns: str) -> str:
    return f"\n| {columns} |\n|" + " --- |" * (columns.count("|") + 1)
