"""The tables of `listen`: which commands and words fail, beside what `vocab` predicts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from textcomp import Bars, Result, Table
from textcomp.matching.interpreter import Interpreter, Match
from textcomp.matching.outcomes import RIGHT, WRONG, intentions_of, outcome
from textcomp.speech.trials import Trial
from textcomp.text.marks import without_marks
from textcomp.vocabularies.causes import NOTHING
from textcomp.vocabularies.lexicons import spoken_key

from .listen_predictions import Predictions


class _Judged(NamedTuple):
    """A trial whose words are known, with them and the transcript's as they are compared."""

    said: list[str]
    heard: list[str]
    outcome: str

    @property
    def is_error(self) -> bool:
        return "".join(self.said) != "".join(self.heard)


def report(
    trials: Sequence[Trial], heard: Sequence[str], interpreter: Interpreter, predicted: Predictions
) -> Result:
    matches = list(map(interpreter.match, heard))
    meant = {t.said: intentions_of(t.said, interpreter) for t in trials if t.said is not None}
    commands: dict[str, list[_Judged]] = defaultdict(list)
    for trial, text, match in zip(trials, heard, matches, strict=True):
        if trial.said is not None:
            said, got = (interpreter.parser.keys(without_marks(t)) for t in (trial.said, text))
            commands[trial.said].append(_Judged(said, got, outcome(match, meant[trial.said])))
    judged = [each for own in commands.values() for each in own]
    if not judged:
        counts = Counter(match.command for match in matches if match)
        rows = ((*pair, np.nan) for pair in counts.most_common())
        table = Table.from_rows(["command", "trials", "error_rate"], rows, preview=0)
        headline = f"`match` takes {counts.total():,} of {len(trials):,} recordings for commands."
        return Result(
            {"commands": table, "trials": _trials(trials, heard, matches, None)}, headline
        )
    tables = {
        "commands": _commands(commands, predicted.of_commands()),
        "words": _words(judged, predicted.of_words()),
        "trials": _trials(trials, heard, matches, 0),
    }
    errors = [each for each in judged if each.is_error]
    recovered = sum(each.outcome == RIGHT for each in errors)
    wrong = sum(each.outcome == WRONG for each in judged)
    rates = ["error_rate", "match_accuracy", "match_error_rate"]
    right = sum(each.outcome == RIGHT for each in judged)
    figures = (len(judged), recovered, *(n / len(judged) for n in (len(errors), right, wrong)))
    tables["summary"] = Table.from_rows(
        ["trials", "recovered", *rates], [figures], percent=rates, preview=0
    )
    headline = f"The recogniser got {len(errors):,} of {len(judged):,} trials wrong"
    if errors:
        worst = tables["commands"].rows()[0]
        headline += (
            f" ({len(errors) / len(judged):.0%}). `match` recovers {recovered:,} of those, and "
            f"takes {wrong:,} for another command. The worst command is '{worst['command']}', "
            f"heard as '{worst['heard_as']}'"
        )
    chart = Bars("Errors by command", "commands", ("command",), "error_rate", terminal=False)
    return Result(tables, f"{headline}.", charts=[chart])


def _commands(commands: dict[str, list[_Judged]], predicted: dict[str, float]) -> Table:
    rows = []
    for text, own in commands.items():
        errors = [each for each in own if each.is_error]
        recovered = sum(each.outcome == RIGHT for each in errors)
        became = _commonest([" ".join(each.heard) for each in errors])
        rate, left = len(errors) / len(own), (len(errors) - recovered) / len(own)
        rows.append(
            (text, len(own), rate, recovered, left, predicted.get(spoken_key(text)), became)
        )
    return Table.from_rows(
        ["command", "trials", "error_rate", "recovered", "after_match", "predicted", "heard_as"],
        sorted(rows, key=lambda row: (-row[2], -row[4])),
        caption="An error is a transcript with other words. `after_match` is the rate that `match` "
        "leaves, and `predicted` is `vocab`'s risk of another command.",
        percent=["error_rate", "after_match", "predicted"],
        hidden=["trials", "recovered"],
        preview=12,
    )


def _words(judged: list[_Judged], predicted: dict[str, float]) -> Table:
    trials, errors = Counter(word for each in judged for word in each.said), defaultdict(list)
    for each in judged:
        for word, became in _misheard(each.said, each.heard):
            errors[word].append(became)
    rows = [
        (word, count, len(errors[word]) / count, predicted.get(word), _commonest(errors[word]))
        for word, count in trials.items()
    ]
    return Table.from_rows(
        ["word", "trials", "error_rate", "predicted", "heard_as"],
        sorted(rows, key=lambda row: -row[2] * row[1] / (row[1] + 5)),
        caption="The surest failures first. `predicted` is `vocab`'s risk among the words alone.",
        percent=["error_rate", "predicted"],
        preview=10,
    )


def _trials(
    trials: Sequence[Trial], heard: Sequence[str], matches: Sequence[Match], preview: int | None
) -> Table:
    rows = (
        (t.id, t.said, text, m.command if m else None, m.probability, t.voice, t.snr)
        for t, text, m in zip(trials, heard, matches, strict=True)
    )
    return Table.from_rows(
        ["id", "said", "heard", "command", "probability", "voice", "snr"],
        rows,
        caption="`command` is what `match` accepts.",
        percent=["probability"],
        hidden=["said", "voice", "snr"],
        preview=preview,
    )


def _misheard(said: list[str], heard: list[str]) -> Iterator[tuple[str, str]]:
    """Each word that is wrong, with what stands in the place of it and its wrong neighbours."""
    at = to = 0
    for block in Levenshtein.opcodes(said, heard).as_matching_blocks():
        words, became = said[at : block.a], heard[to : block.b]
        if len(words) == len(became):
            yield from zip(words, became, strict=True)
        elif "".join(words) != "".join(became):
            yield from ((word, " ".join(became)) for word in words)
        at, to = block.a + block.size, block.b + block.size


def _commonest(texts: list[str]) -> str | None:
    return Counter(texts).most_common(1)[0][0] or NOTHING if texts else None
