"""Measured word confusions, the models to compare with them, and how they are scored."""

import argparse
import csv
import gzip
import hashlib
import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

from textcomp.phonetics.fitting import fit_channel
from textcomp.phonetics.overlap import Overlap
from textcomp.phonetics.symbols import find
from textcomp.vocabularies.phonemizer import Phonemizer

HERE = Path(__file__).resolve().parent
MEASURED = HERE / "vocabulary_measured"
SCORES = "Pair AP | One-way AP | Spearman | Mean error, points | Bias, points"
FOLDS = 4
LEVENSHTEIN_SLOPE = 1.44  # fitted on PocketSphinx

pronounced = cache(Phonemizer().word)


@dataclass
class Vocabulary:
    """What was heard when only these words could be."""

    name: str
    words: list
    counts: np.ndarray  # [spoken, heard]
    trials: np.ndarray  # also those in which nothing was heard

    @property
    def error_rate(self) -> float:
        return 1 - (self.counts.diagonal() / self.trials).mean()


@dataclass
class Mishearings:
    """What was heard when any word could be: counts by the places of (spoken, heard)."""

    words: list
    counts: dict[tuple[int, int], int]


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("--data", type=Path, default=HERE.parents[1] / "shared/data")
    return parser


@cache
def fold_of(text: str) -> int:
    return hashlib.sha1(b"fold" + text.encode()).digest()[0] % FOLDS


def folds_of(words: list) -> np.ndarray:
    return np.array([fold_of(word.text) for word in words])


def vocabularies(path: Path, prefix: str = "") -> list[Vocabulary]:
    seen = defaultdict(Counter)
    for row in _rows(path):
        if row["vocabulary"].startswith(prefix):
            seen[row["vocabulary"]][row["spoken"], row["heard"]] += int(row["count"])
    found = []
    for name, counts in seen.items():
        texts = sorted({spoken for spoken, _ in counts})
        table = np.array([[counts[a, b] for b in [*texts, ""]] for a in texts])
        words = list(map(pronounced, texts))
        found.append(Vocabulary(name, words, table[:, :-1], table.sum(axis=1)))
    return found


def drawn_vocabularies(folder: Path, count: int, seed: int) -> list[Vocabulary]:
    """More vocabularies from each clip's scores: two in three at random, one of like words."""
    with gzip.open(folder / "scores.csv.gz", "rt") as file:
        (_, *texts), *rows = csv.reader(file)
    said, words = _transcripts(folder / "words.ref"), list(map(pronounced, texts))
    spoken = np.array([texts.index(" ".join(said[row[0]])) for row in rows])
    scores, edits = np.array([row[1:] for row in rows], float), edit_distances(words)
    random, found = np.random.default_rng(seed), []
    for number in range(count):
        size, order = random.choice([15, 30, 60, 100]), random.random(len(words))
        if number % 3 == 0:
            size, order = size // 2 + 5, 2 * order + random.choice(edits)
        chosen = np.argsort(order)[:size]
        answers = np.eye(size)[scores[:, chosen].argmax(axis=1)]
        counts = (chosen[:, None] == spoken) @ answers
        found.append(Vocabulary("", [words[at] for at in chosen], counts, counts.sum(axis=1)))
    return found


def listeners(data: Path) -> Mishearings:
    """Each recording's commonest wrong answer."""
    rows = _rows(data / "confusions/listeners.csv")
    return _mishearings(Counter((row["Target"], row["Confusion"]) for row in rows))


def large_recognisers(data: Path) -> Mishearings:
    """The pairs that five recognisers confused at least twice in all."""
    rows = (list(row.values()) for row in _rows(data / "confusions/recognisers.csv"))
    counts = {(spoken, heard): sum(map(int, each)) for spoken, heard, *each in rows}
    return _mishearings({pair: count for pair, count in counts.items() if count >= 2})


def fitted_channel(data: Path):
    """From PocketSphinx's phones, for 700 words that are in no vocabulary."""
    ref, hyp = (_transcripts(data / "recognition" / name) for name in ("phones.ref", "phones.hyp"))
    return fit_channel("fitted", list(ref.values()), [hyp[name] for name in ref])


def word_channel(folder: Path, without_fold: int | None):
    """What `channel --words` fits, on the utterances of the other folds."""
    ref, hyp = (_transcripts(folder / name) for name in ("words.ref", "words.hyp"))
    names = [name for name in ref if fold_of(" ".join(ref[name])) != without_fold]

    def phones(said):
        words = [pronounced(text, False) for text in said if any(map(str.isalpha, text))]
        return [phone for word in words for phone in next(iter(word.forms))]

    sides = ([phones(side[name]) for name in names] for side in (ref, hyp))
    return replace(fit_channel("fitted", *sides), of_words=True)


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


def edit_distances(words: list) -> np.ndarray:
    """Phone Levenshtein distances between the closest forms."""
    forms = [form for word in words for form in word.forms]
    starts = np.cumsum([0, *(len(word.forms) for word in words[:-1])])
    table = cdist(forms, forms, scorer=Levenshtein.distance, dtype=np.int32)
    return np.minimum.reduceat(np.minimum.reduceat(table, starts), starts, axis=1)


def levenshtein(words: list) -> np.ndarray:
    return np.exp(-LEVENSHTEIN_SLOPE * edit_distances(words))


def overlap(channel, costs=None):
    return lambda words: Overlap(words, channel, costs=costs).matrix()


def by_fold(models: list):
    """Each spoken word's row comes from the model that was fitted without its fold."""
    return lambda words: np.choose(folds_of(words)[:, None], [model(words) for model in models])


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
    rank = f"{spearmanr(rates, real)[0]:.2f}" if len(real) > 4 else ""
    gaps = 100 * (rates - real)
    return f"{pair:.3f} | {one_way:.3f} | {rank} | {abs(gaps).mean():.1f} | {gaps.mean():+.1f}"


def rank_scores(measured: Mishearings, model) -> str:
    """The heard word's mean reciprocal rank, and its share in the top 10. Ties are averaged."""
    table = np.where(edit_distances(measured.words) > 0, model(measured.words), -1)
    reciprocal, top = [], []
    for spoken, heard in measured.counts:
        row, own = table[spoken], table[spoken, heard]
        ranks = np.arange((row > own).sum(), (row >= own).sum()) + 1
        reciprocal.append((1 / ranks).mean())
        top.append((ranks <= 10).mean())
    return f"{np.mean(reciprocal):.3f} | {np.mean(top):.0%}"


def header(columns: str) -> str:
    return f"\n| {columns} |\n|" + " --- |" * (columns.count("|") + 1)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _transcripts(path: Path) -> dict[str, list[str]]:
    return {name: said for name, *said in map(str.split, path.read_text().splitlines())}


def _mishearings(counts) -> Mishearings:
    """Between dictionary words that are not homophones."""
    texts = sorted({text for pair in counts for text in pair if text.replace("'", "").isalpha()})
    known = zip(texts, Phonemizer().many(texts, guess=False), strict=True)
    words = {text: word for text, word in known if word and word.source == "dictionary"}
    kept = {
        (a, b): count
        for (a, b), count in counts.items()
        if a in words and b in words and not words[a].forms.keys() & words[b].forms.keys()
    }
    places = {text: at for at, text in enumerate(sorted({t for pair in kept for t in pair}))}
    numbered = {(places[a], places[b]): count for (a, b), count in kept.items()}
    return Mishearings([words[text] for text in places], numbered)
