"""A channel from measured parameters: phones are confused as far as their measurements overlap."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import textcomp
from textcomp import Channel
from textcomp.phonetics.phones import names_in
from textcomp.phonetics.symbols import MOST_PHONES
from textcomp.reading import read_table, read_text

PHONE_COLUMNS = ("phone", "vowel", "phoneme", "symbol", "label")
SPEAKER_COLUMNS = ("speaker", "talker")
OTHER_COLUMNS = ("id", "token", "index", "item", "trial", "repetition", "year", "age")
# Hillenbrand's files name a token by its talker and vowel, as in m01ae.
HILLENBRAND = names_in("ae=AE ah=AA aw=AO eh=EH er=ER ei=EY ih=IH iy=IY oa=OW oo=UH uh=AH uw=UW")
_TOKEN = re.compile(rf"^([mwbg]\d\d)({'|'.join(HILLENBRAND)})((?: +\d+)+) *$", re.MULTILINE)


@textcomp.hookimpl
def register_channels(register: textcomp.Register) -> None:
    summary = "From a table of formants or other measurements of each phone: acoustic:FILE"
    register(textcomp.ChannelSource("acoustic", summary, build=build))


def build(argument: str, phones: Sequence[str] = ()) -> Channel:
    if not argument:
        raise textcomp.UsageError("the acoustic channel needs a table: acoustic:FILE.")
    tokens = _TOKEN.findall(read_text(argument)) if argument.endswith(".dat") else []
    if len({len(figures.split()) for _, _, figures in tokens}) == 1:
        speakers, vowels, figures = zip(*tokens, strict=True)
        labels = [HILLENBRAND[vowel] for vowel in vowels]
        values = np.array([row.split() for row in figures], float)
    else:
        labels, speakers, values = _read(argument)
    return acoustic_channel(f"acoustic:{Path(argument).name}", labels, speakers, values)


def acoustic_channel(
    name: str, labels: Sequence[str], speakers: Sequence[str], values: np.ndarray
) -> Channel:
    """Each phone is a Gaussian with a shared covariance; its row is its tokens' mean posterior."""
    phones, phone = np.unique(labels, return_inverse=True)
    if not 1 < len(phones) <= MOST_PHONES:
        raise textcomp.TextcompError(f"'{name}' needs from 2 to {MOST_PHONES:,} different phones.")
    values = _normalised(values, phone, np.unique(speakers, return_inverse=True)[1])
    means = _means(values, phone)
    scatter = values - means[phone]
    if len(values) >= 2 * len(phones) and scatter.any():
        covariance = scatter.T @ scatter / (len(values) - len(phones))
        covariance += np.eye(len(covariance)) * np.trace(covariance) / len(values)
    else:  # no spread was measured, so put a typical nearest neighbour 2.5 deviations away
        gaps = np.sort(np.linalg.norm(means[:, None] - means, axis=2), axis=1)[:, 1]
        covariance = np.eye(values.shape[1]) * max(np.median(gaps) / 2.5, 0.01) ** 2
    weights = np.linalg.solve(covariance, means.T)
    scores = values @ weights - (means.T * weights).sum(axis=0) / 2
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    rows = _means(odds / odds.sum(axis=1, keepdims=True), phone)
    return Channel(name, phones.tolist(), phones.tolist(), rows)


def _read(path: str) -> tuple[list[str], tuple[str, ...], np.ndarray]:
    sheet = read_table(path, PHONE_COLUMNS)
    phone, speaker = sheet.find(*PHONE_COLUMNS) or 0, sheet.find(*SPEAKER_COLUMNS)
    skipped = {phone, speaker, *map(sheet.find, OTHER_COLUMNS)}
    columns = [
        sheet.numbers(place, missing=np.nan)
        for place, name in enumerate(sheet.header)
        if name and place not in skipped
        if any(re.fullmatch(r"[-+−]?[\d.,]*\d.*", cell) for cell in sheet.texts(place))
    ]
    if not columns:
        raise sheet.error("no column has numbers. Give a `phone` column, then one per parameter.")
    for line, cells in sheet.rows:
        if not cells[phone]:
            raise sheet.error("the row has no phone. Add one or remove the row.", line)
    speakers = [""] * len(sheet.rows) if speaker is None else sheet.texts(speaker)
    return sheet.texts(phone), tuple(speakers), np.column_stack(columns)


def _normalised(values: np.ndarray, phone: np.ndarray, speaker: np.ndarray) -> np.ndarray:
    """Frequencies and durations go on a log scale, where 0 means not measured. Speakers align."""
    values = values.copy()
    for column in values.T:
        if not ((column < 10) & (column != 0)).any():
            column[:] = np.log(np.where(column > 0, column, np.nan))
    values = values[:, np.isfinite(values).any(axis=0)]
    typical = _means(values, phone)
    typical = np.where(np.isnan(typical), np.nanmean(values, axis=0), typical)[phone]
    values = np.where(np.isnan(values), typical, values)
    if speaker.max() < len(values) / 3:
        values -= _means(values - typical, speaker)[speaker]
    return (values - values.mean(axis=0)) / values.std(axis=0).clip(1e-9)


def _means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    sums, counts = np.zeros((2, groups.max() + 1, values.shape[1]))
    np.add.at(sums, groups, np.nan_to_num(values))
    np.add.at(counts, groups, ~np.isnan(values))
    return sums / np.where(counts, counts, np.nan)
