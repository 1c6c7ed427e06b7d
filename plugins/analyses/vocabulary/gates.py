"""The gates for CI: a limit on a whole set, or on what is new since a baseline."""

from dataclasses import dataclass
from typing import Annotated, Literal

from textcomp import Option, Result, Table, UsageError
from textcomp.errors import some
from textcomp.vocabularies.causes import cause_of, change_of, describe, shown
from textcomp.vocabularies.changes import Changes, Confusion, Risk, changed
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lineups import Lineup, Phrasebook
from textcomp.vocabularies.nfa import Automaton

from . import tables
from .comparison import Comparison, Judge
from .recogniser import check_rate

DEFAULT_LIMIT = 0.05  # on the risk of a command, where only what is new is judged
LEAST_LISTED = 0.002  # the probability of a new confusion that the table has


@dataclass(frozen=True)
class Gate:
    """The gate for CI.

    Args:
        fail_above: Exit with status 1 if the figure that --gate names is above this, as in 0.05,
            or if two commands of different intents sound the same. With --baseline or --add, it
            is the limit on the risk of a command that got worse (default: 0.05).
        gate: The error rate per command, the risk of the worst command, or the equivalent size.
    """

    fail_above: Annotated[float | None, Option(metavar="LIMIT")] = None
    gate: Literal["error-rate", "risk", "equivalent-size"] = "error-rate"

    def __post_init__(self) -> None:
        if self.fail_above is None:
            if self.gate != "error-rate":
                raise UsageError("--gate needs a limit. Give one with --fail-above.")
        elif self.gate != "equivalent-size":
            check_rate(f"--fail-above, with --gate {self.gate},", self.fail_above)
        elif not self.fail_above >= 1:
            raise UsageError("an equivalent size is at least 1. Give a higher --fail-above.")

    @property
    def risk_limit(self) -> float:
        if self.gate == "equivalent-size":
            raise UsageError("--baseline and --add limit a command's risk. Drop --gate.")
        return DEFAULT_LIMIT if self.fail_above is None else self.fail_above

    def failure(self, comparison: Comparison) -> str | None:
        """Why the gate on a whole set fails, if it does."""
        if self.fail_above is None:
            return None
        if groups := comparison.inseparable:
            names = some(groups, 3)
            return f"some commands are inseparable, at any limit: {names}. Change one of each."
        risks, overall = comparison.prediction.risks, comparison.overall
        worst = int(risks.argmax())
        what, figure, shape = {
            "error-rate": ("the error rate", overall.error_rate, ".2%"),
            "risk": (f"the risk of '{comparison.listed.texts[worst]}'", risks[worst], ".2%"),
            "equivalent-size": ("the equivalent size", overall.information.equivalent_size, ".3f"),
        }[self.gate]
        if figure <= self.fail_above:
            return None
        limit = f"{self.fail_above:{shape}}"
        return f"{what} is {figure:{shape}}, above the limit of {limit}. Change the worst words."


def judge_changes(new: Grammar, old: Grammar, judge: Judge, limit: float) -> Result:
    """The confusions that `new` has and `old` does not, and whether they fail the gate."""
    focus, rows, failed, unchecked = changed(new, old), [], [], set[int]()
    risks: list[Risk] = []
    if focus:
        selection = judge.selection(Automaton(new, focus))
        unchecked = focus - selection.automaton.sayable
        if judge.hearing.measured_error_rate is not None:
            judge.of_set(new, finds=False)
        changes = Changes(
            selection,
            Phrasebook(Network(Automaton(old, changed(old, new), may_be_empty=True))),
            lambda book: judge.selection(book.automaton),
            lambda lineup: _confusions(lineup, judge),
        )
        risks = sorted(changes.risks(limit), key=lambda risk: (risk.passes(limit), -risk.gained))
        failed = [risk for risk in risks if not risk.passes(limit)]
        rows = _rows(risks, limit, changes)
    figures = {
        "commands": len(new.commands),
        "changed": len(focus),
        "failing": len(failed),
        "added_risk": max((risk.gained for risk in risks), default=0.0),
        "limit": limit,
    }
    caption = "`added_risk` is the most that any command's risk of being misheard has grown."
    names = ["spoken", "heard", "probability", "before", "file", "line"]
    table = Table.from_rows(
        [*names, "risk", "words", "change", "fails", "message"],
        rows,
        caption="The new confusions, each cause once. `risk` is the spoken command's in all.",
        preview=10 if rows else 0,
        percent=["probability", "before", "risk"],
        hidden=["words", "change", "message"],
    )
    pairs: dict[frozenset[str], str] = {}
    for words in (row[7] for row in rows if row[9]):
        pairs.setdefault(frozenset(words.split(" / ")), words)
    inseparable = (each for risk in failed for each in risk.confusions if each.is_inseparable)
    alike = {frozenset(each.texts): each.equation for each in inseparable}
    count = f"{len(focus):,} new or changed command{'s' * (len(focus) != 1)}"
    headline = f"{count}: no confusion is new or clearly worse."
    headline = headline if focus else "No command is new or changed."
    failure = None
    if failed:
        headline = f"{count}, with confusions that are new or clearly worse. {rows[0][-1]}"
        failure = (
            f"some commands have become inseparable: {some(alike.values(), 3)}."
            if alike
            else f"new confusions put commands above {limit:.1%} risk: {some(pairs.values(), 4)}."
        ) + " Change the words, or list the pairs in a file for --accept."
    if unchecked:
        places = (new.commands[at].origin for at in sorted(unchecked))
        named = some(dict.fromkeys(f"{file}:{line}" for file, line in places), 4)
        judge.session.notes.add(f"Changed, but not checked for lack of slot values: {named}.")
        headline += f" {len(unchecked):,} could not be checked."
    found = {"summary": tables.one_row(figures, caption, ["added_risk", "limit"]), "changes": table}
    return Result(found, f"{headline} {new.omission}".strip(), failure=failure)


def _confusions(lineup: Lineup, judge: Judge) -> list[Confusion]:
    if not lineup.words:
        return []
    comparison = judge.compare(lineup)
    listed, model, pairs = comparison.listed, comparison.model, comparison.prediction.pairs
    said, labels = [tuple(text.split(" ")) for text in listed.texts], listed.intents or listed.texts
    alike, cost = set(model.homophone_pairs()), comparison.cost
    return [
        Confusion(said[v], said[w], (labels[v], labels[w]), p, cost(v, w), (v, w) in alike)
        for v, w, p in zip(*(side.tolist() for side in pairs), strict=True)
    ]


def _rows(risks: list[Risk], limit: float, changes: Changes) -> list[tuple]:
    """A failing command's confusions fail if they are its worst, or would be enough alone."""
    rows: dict[tuple, tuple] = {}
    for risk in risks:
        for rank, each in enumerate(risk.confusions):
            is_major = not rank or each.is_inseparable or each.probability * each.cost > limit / 2
            fails = is_major and not risk.passes(limit)
            if fails or each.probability >= LEAST_LISTED:
                cause, place = cause_of(*each.texts), changes.origin(each).cells
                change = shown(change_of(*each.labels), " > ")
                effect = change if each.labels != each.texts else None
                message = describe(*each.texts, each.probability, effect)
                row = (*each.texts, each.probability, each.before, *place, risk.total, shown(cause))
                rows.setdefault((cause, place), (*row, change, fails, message))
    return sorted(rows.values(), key=lambda row: (not row[9], -row[2]))
