"""The error rates that `wer` reports, their intervals, and the test between systems."""

from itertools import combinations
from typing import Any

import numpy as np

from textcomp import Coded, Table
from textcomp.scoring.errors import KINDS
from textcomp.scoring.scores import Scores
from textcomp.scoring.significance import paired_test, rate_interval
from textcomp.scoring.speakers import has_speakers, speaker_counts

from .texts import counted

FEWEST_UNITS = 8  # with fewer, a test could hardly ever find a difference
RATES = ("wer", "low", "high", "cer", "raw_wer", "cpwer")
RATIO = ("errors", "words")
COLUMNS = ("system", "words", *KINDS, *RATES, "wrong_speaker", "utterances")


class Rates:
    """Sums the counts of each stretch. `raw` has the scores without normalisation."""

    def __init__(self, scores: Scores, raw: Scores | None) -> None:
        self.scores, self.raw = scores, raw or scores
        self.stretches = stretches = scores.stretches
        self.counts = {name: _counts(scores, name) for name in scores.systems}
        for name in filter(lambda name: has_speakers(scores, name), scores.systems):
            self.counts[name] |= speaker_counts(scores, name)
        self.raw_counts = {name: _counts(raw, name) for name in raw.systems} if raw else self.counts
        # The kinds of unit that may be independent, the largest first.
        self.levels = {"utterance": stretches.utterances}
        if len(stretches.speakers.values) < stretches.starts_turn.sum():
            self.levels = {"speaker": stretches.speakers.codes, **self.levels}

    def summary(self, by: str | None) -> Table:
        systems = {name: self._with_characters(name, by) for name in self.counts}
        stacked = {name: np.stack(list(own.values())).astype(int) for name, own in systems.items()}
        raw_groups, rows = _groups(self.raw, by), []
        for group, own in sorted(_groups(self.scores, by).items()):
            units, utterances = self._units(own)[0], self.stretches.utterances[own]
            for name, counts in systems.items():
                total = dict(zip(counts, stacked[name][:, own].sum(1).tolist(), strict=True))
                wrong, words = (np.bincount(units, counts[key][own]) for key in RATIO)
                raw = (self.raw_counts[name][key][raw_groups.get(group, [])].sum() for key in RATIO)
                total |= zip(("low", "high"), rate_interval(wrong, words), strict=True)
                total |= {
                    "group": group,
                    "system": name,
                    "wer": rate(total["errors"], total["words"]),
                    "cer": rate(total["character_errors"], total["characters"]),
                    "raw_wer": rate(*raw),
                    "utterances": np.count_nonzero(np.diff(utterances)) + 1,
                }
                if "cp_errors" in total:
                    total["cpwer"] = rate(total["cp_errors"], total["words"])
                rows.append(total)
        return self._table(rows, by)

    def comparisons(self, seed: int) -> Table:
        units, unit = self._units(np.arange(len(self.stretches.starts)))
        wrong = {name: np.bincount(units, own["errors"]) for name, own in self.counts.items()}
        rates = {name: rate(wrong[name].sum(), c["words"].sum()) for name, c in self.counts.items()}
        pairs = list(combinations(sorted(rates, key=rates.__getitem__), 2))
        p = np.array([paired_test(wrong[a] - wrong[b], seed) for a, b in pairs])
        order = np.argsort(p)
        p[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)  # Holm
        return Table.from_rows(
            ["a", "b", "difference", "p"],
            [(a, b, rates[a] - rates[b], own) for (a, b), own in zip(pairs, p, strict=True)],
            caption=f"The error rate of a less that of b. p is from a paired test over "
            f"{counted(int(units.max()) + 1, unit)}, adjusted for the number of pairs.",
            percent=["difference"],
        )

    def _table(self, rows: list[dict[str, Any]], by: str | None) -> Table:
        unit = "word" if self.scores.unit == "word" else "character or Latin word"
        caption = (
            f"wer is errors per {unit} of the reference, and low and high are its 95% interval. "
            "cer is the same rate for characters, and raw_wer is wer without normalisation."
        )
        names = [name for name in COLUMNS if any(name in row for row in rows)]
        if "cpwer" in names:
            caption += " cpwer also counts the words that were given to a wrong speaker."
        columns: dict[str, Any] = {name: [row.get(name) for row in rows] for name in names}
        groups = [row["group"] for row in rows]
        if by:
            columns = {"group" if by in COLUMNS else by: groups, **columns}
        else:
            columns["target"] = groups
        return Table(columns, caption=caption, percent=RATES, hidden=["target"] * (not by))

    def _with_characters(self, system: str, by: str | None) -> dict[str, np.ndarray]:
        """Characters are aligned by utterance, or by turn for the rates of speakers."""
        stretches = self.stretches
        is_first = np.diff(stretches.utterances, prepend=-1) > 0
        is_first = stretches.starts_turn if _is_speaker(by) else is_first
        counts = dict(self.counts[system])
        found = self.scores.systems[system].character_counts(stretches.starts[is_first])
        for name, values in found.items():
            counts[name] = np.zeros(len(is_first), np.int64)
            counts[name][is_first] = values
        return counts

    def _units(self, rows: np.ndarray) -> tuple[np.ndarray, str]:
        """The unit of each of some stretches: the largest kind of which there are enough."""
        for kind, codes in self.levels.items():
            distinct, units = np.unique(codes[rows], return_inverse=True)
            if len(distinct) >= FEWEST_UNITS or len(distinct) == len(rows):
                return units, kind
        return np.arange(len(rows)), "passage"


def rate(errors: Any, words: Any) -> Any:
    return errors / np.where(words, words, np.nan)


def _counts(scores: Scores, system: str) -> dict[str, np.ndarray]:
    counts = scores.systems[system].counts(scores.stretches.starts)
    return counts | {"errors": np.sum([counts[kind] for kind in KINDS], 0)}


def _is_speaker(by: str | None) -> bool:
    return (by or "").lower() == "speaker"


def _groups(scores: Scores, by: str | None) -> dict[str, np.ndarray]:
    """The stretches of each group."""
    stretches = scores.stretches
    if by is None:
        return {scores.paired.name: np.arange(len(stretches.starts))}
    groups = stretches.speakers
    if not _is_speaker(by):
        groups = Coded.of(scores.paired.column(by))[stretches.utterances]
    members = np.split(groups.codes.argsort(kind="stable"), np.bincount(groups.codes).cumsum())
    return {name: own for name, own in zip(groups.values, members, strict=False) if len(own)}
