"""The tables of `match` for a log that says what was meant."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from textcomp import Table
from textcomp.matching.interpreter import Match, Matching
from textcomp.matching.outcomes import (
    REJECTED,
    RIGHT,
    WRONG,
    Intention,
    is_meant,
    outcome,
    threshold_curve,
)
from textcomp.vocabularies.acceptance import unbeaten

OTHER = "(no command)"
RATES = ["accuracy", "error_rate", "rejection_rate"]


class Log:
    """Transcripts, their matches, and what each may rightly be taken for."""

    def __init__(self, texts: list[str], matches: list[Match], meant: list[list[Intention]]):
        self.texts, self.matches, self.meant = texts, matches, meant
        self.labels = [str(own[0]) if own else OTHER for own in meant]
        self.outcomes = list(map(outcome, matches, meant))
        self.commands = [row for row, own in enumerate(meant) if own]
        self.others = [row for row, own in enumerate(meant) if not own]

    def report(self, used: Matching, max_error: float) -> tuple[dict[str, Table], str]:
        right, wrong, rejected = self._rates(self.commands)
        exact = self._rates(self.commands, only_exact=True)[0]
        false_accepts = self._rates(self.others)[1]
        thresholds, advice = self._thresholds(used, max_error)
        summary = Table.from_rows(
            ["commands", *RATES, "exact_accuracy", "others", "false_accept_rate"],
            [(len(self.commands), right, wrong, rejected, exact, len(self.others), false_accepts)],
            caption="An error is an accepted wrong intent or slot. `others` are no commands.",
            percent=[*RATES, "exact_accuracy", "false_accept_rate"],
        )
        headline = ""
        if self.commands:
            headline = (
                f"Of {len(self.commands):,} commands, {right:.1%} are understood, {wrong:.1%} are "
                f"taken wrongly and {rejected:.1%} are rejected. Exact matching understands "
                f"{exact:.1%}. "
            )
        if self.others:
            headline += (
                f"Of {len(self.others):,} other utterances, {false_accepts:.1%} are accepted. "
            )
        tables = {"summary": summary, "intents": self._intents(), "confusions": self._confusions()}
        return tables | thresholds, headline + advice

    def _rates(self, rows: Sequence[int], only_exact: bool = False) -> list[float]:
        counts = Counter(self.outcomes[r] for r in rows if self.matches[r].exact or not only_exact)
        return [counts[kind] / len(rows) if rows else np.nan for kind in (RIGHT, WRONG, REJECTED)]

    def _intents(self) -> Table:
        groups = defaultdict(list)
        for row in self.commands:
            groups[self.meant[row][0].intent or self.labels[row]].append(row)
        rows: list[tuple] = [
            (name, len(own), *self._rates(own), self._taken_for(own))
            for name, own in groups.items()
        ]
        return Table.from_rows(
            ["intent", "utterances", *RATES, "taken_for"],
            sorted(rows, key=lambda row: (row[2], -row[1])),
            caption="The least understood first. `taken_for` is the intent of most wrong actions.",
            percent=RATES,
            preview=10,
        )

    def _taken_for(self, rows: list[int]) -> str | None:
        counts = Counter(self.matches[row].intent for row in rows if self.outcomes[row] == WRONG)
        return counts.most_common(1)[0][0] if counts else None

    def _confusions(self) -> Table:
        groups = defaultdict(list)
        for row, (meant, match) in enumerate(zip(self.meant, self.matches, strict=True)):
            if self.outcomes[row] == WRONG or (self.outcomes[row] == REJECTED and meant):
                got = Intention(match.intent or "", match.slots)
                said = str(meant[0].less(got)) if meant else OTHER
                taken = str(got.less(meant[0]) if meant else got)
                groups[said, taken if match else "(rejected)"].append(row)
        rows = [
            (*pair, len(own), Counter(self.texts[row] for row in own).most_common(1)[0][0])
            for pair, own in groups.items()
        ]
        return Table.from_rows(
            ["meant", "taken_for", "count", "heard"],
            sorted(rows, key=lambda row: (row[1] == "(rejected)", -row[2])),
            caption="Wrong actions, then rejections, with the slots that differ and a transcript.",
            preview=8,
        )

    def _thresholds(self, used: Matching, max_error: float) -> tuple[dict[str, Table], str]:
        """Without other speech in the log, nothing would show the cost of lower thresholds."""
        curve = threshold_curve(self.matches, list(map(is_meant, self.matches, self.meant)))
        if not self.others:
            curve = curve[(curve[:, 0] >= Matching.min_score) & (curve[:, 1] >= Matching.min_lead)]
        change = abs(curve[:, :2] - (used.min_score, used.min_lead)).sum(axis=1)
        score, lead, right, wrong = curve[unbeaten(-curve[:, 2], curve[:, 3], change)].T
        size = len(self.matches)
        columns = {
            "min_score": score,
            "min_lead": lead,
            "accuracy": right / len(self.commands) if self.commands else right * np.nan,
            "wrong_action_rate": wrong / size,
        }
        within = np.flatnonzero(wrong <= max_error * size)
        choice = within[0] if len(within) else len(wrong) - 1
        table = Table(
            columns | {"chosen": np.arange(len(wrong)) == choice},
            caption="The thresholds that no others beat. Wrong actions are of all utterances.",
            percent=["accuracy", "wrong_action_rate"],
        )
        flags = f"--min-score {score[choice]:g} --min-lead {lead[choice]:g}"
        advice = (
            f"For at most {max_error:.1%} wrong actions, use {flags}."
            if len(within)
            else f"No thresholds bring wrong actions to {max_error:.1%}; {flags} comes nearest."
        )
        return {"thresholds": table}, advice
