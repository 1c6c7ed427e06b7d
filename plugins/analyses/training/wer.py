"""`wer`: score the output of recognisers against a reference."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import numpy as np

import textcomp
from textcomp import Bars, Coded, Option, Result, Session, Table
from textcomp.scoring import (
    Errors,
    Paired,
    ScoringRules,
    count_errors,
    pair_transcripts,
    paired_test,
    rate_interval,
)

from .texts import counted

FEWEST_UNITS = 8  # with fewer, a test could hardly ever find a difference
SIGNIFICANCE = 0.05
KINDS = ("substitutions", "deletions", "insertions")
RATES = ("wer", "low", "high", "cer")
SUMMARY = ("system", "words", *KINDS, *RATES, "utterances")


@dataclass(frozen=True)
class ScoringOptions:
    """What is scored, and how.

    Args:
        hyp_column: The column or JSON key of the hypotheses, where it is not that of the reference.
        optional_words: Count a word in (brackets) as correct if it is left out, like sclite -D.
        sclite_costs: Align with sclite's costs, 4 for a substitution and 3 for a deletion or an
            insertion (default: the fewest errors).
    """

    hyp_column: Annotated[str | None, Option(metavar="COLUMN")] = None
    optional_words: bool = False
    sclite_costs: bool = False


def wer(
    session: Session,
    ref: Path,
    hyp: Sequence[Path],
    *,
    by: Annotated[str | None, Option(metavar="COLUMN")] = None,
    scoring: ScoringOptions,
    seed: int = 0,
) -> Result:
    """Score speech recognisers by word and character error rate (WER, CER), and compare them.

    Utterances are paired by id, by time (stm with ctm) or, in plain files
    without ids, by line. One that a system lacks counts as deleted. Case,
    punctuation around words and marks such as [noise] are ignored.

    Args:
        ref: What was said, in any transcript format.
        hyp: What each system heard.
        by: Give a row for each speaker, or for each value of another metadata column.
        seed: The seed of the test between systems.

    Example:
        textcomp wer examples/scoring/said.txt examples/scoring/general.txt --by speaker
    """
    text, heard = session.text, _systems(hyp)
    layout: Any = "lines" if text.lines else "prose" if text.prose else None
    paired = pair_transcripts(
        ref, heard, session.runtime, session.reading, layout, scoring.hyp_column
    )
    rules = ScoringRules(
        text.keep_case,
        text.keep_punctuation,
        text.language,
        scoring.optional_words,
        scoring.sclite_costs,
    )
    systems = count_errors(paired, rules, session.notes)
    utterances = next(iter(systems.values())).stretches["utterance"]
    levels = {"utterance": utterances}
    if len((speakers := Coded.of(paired.column("speaker"))).values) < len(speakers):
        levels = {"speaker": speakers.codes[utterances], **levels}
    everything = Coded([paired.name], np.zeros(len(speakers), int))
    overall = _summary(None, everything, systems, levels)
    tables = {"summary": overall}
    if by:
        groups = _summary(by, Coded.of(paired.column(by)), systems, levels)
        tables = {"summary": groups, "overall": overall}
    if len(systems) > 1:
        tables["comparisons"] = _comparisons(systems, levels, seed)
    tables |= {"errors": _commonest(systems), "utterances": _utterances(paired, systems)}
    labels = (tables["summary"].names[0], "system") if by else ("system",)
    chart = Bars("Word error rate", "summary", labels, "wer", terminal=False)
    return Result(tables, _headline(overall, tables.get("comparisons")), charts=[chart])


def _systems(hyp: Any) -> Sequence[Any] | Mapping[str, Any]:
    """From Python, one system may stand alone, and several may be named by a dictionary."""

    def is_transcript(value: Any) -> bool:
        return not isinstance(value, str | None) or os.path.isfile(value or "")  # noqa: PTH113

    values = hyp.values() if isinstance(hyp, Mapping) else hyp
    is_several = isinstance(hyp, Mapping | list | tuple) and any(map(is_transcript, values))
    return hyp if is_several else [hyp]


def _units(levels: Mapping[str, np.ndarray], rows: np.ndarray) -> tuple[np.ndarray, str]:
    """The unit of each of some stretches: the largest kind of which there are enough."""
    for kind, codes in levels.items():
        distinct, units = np.unique(codes[rows], return_inverse=True)
        if len(distinct) >= FEWEST_UNITS or len(distinct) == len(rows):
            return units, kind
    return np.arange(len(rows)), "passage"


def _rate(errors: Any, words: Any) -> Any:
    return errors / np.where(words, words, np.nan)


def _summary(
    by: str | None, groups: Coded, systems: dict[str, Errors], levels: Mapping[str, np.ndarray]
) -> Table:
    sums = {
        name: {
            key: np.bincount(groups.codes, own).astype(int) for key, own in errors.counts.items()
        }
        for name, errors in systems.items()
    }
    codes, sizes = groups.codes[levels["utterance"]], np.bincount(groups.codes)
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)))
    rows = []
    for code, group in sorted(enumerate(groups.values), key=lambda pair: pair[1]):
        units = _units(levels, own := members[code])[0]
        for name, errors in systems.items():
            wrong, words = (
                np.bincount(units, errors.stretches[k][own]) for k in ("errors", "words")
            )
            total = {key: int(values[code]) for key, values in sums[name].items()}
            cer = _rate(total["character_errors"], total["characters"])
            counts = (total[key] for key in ("words", *KINDS))
            rates = (_rate(wrong.sum(), words.sum()), *rate_interval(wrong, words), cer)
            row = (name, *counts, *rates, int(sizes[code]))
            rows.append((group, *row) if by else (*row, group))
    return Table.from_rows(
        ["group" if by in SUMMARY else by, *SUMMARY] if by else [*SUMMARY, "target"],
        rows,
        caption="wer is errors over reference words, and low and high are its 95% interval. "
        "cer is the same rate for characters.",
        percent=RATES,
    )


def _comparisons(systems: dict[str, Errors], levels: Mapping[str, np.ndarray], seed: int) -> Table:
    units, unit = _units(levels, np.arange(len(levels["utterance"])))
    wrong = {name: np.bincount(units, own.stretches["errors"]) for name, own in systems.items()}
    rates = {name: _rate(wrong[name].sum(), e.counts["words"].sum()) for name, e in systems.items()}
    pairs = list(combinations(sorted(systems, key=rates.__getitem__), 2))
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


def _commonest(systems: dict[str, Errors]) -> Table:
    found = [errors.confusions for errors in systems.values()]
    spoken, heard, count = (np.concatenate([own[key] for own in found]) for key in found[0])
    system = np.arange(len(found)).repeat([len(own["count"]) for own in found])
    order = np.argsort(-count, kind="stable")
    columns: dict[str, Any] = {
        "system": Coded(list(systems), system),
        "error": Coded([kind[:-1] for kind in KINDS], (heard == "") + 2 * (spoken == "")),
        "spoken": np.where(spoken == "", None, spoken),  # type: ignore[call-overload]
        "heard": np.where(heard == "", None, heard),  # type: ignore[call-overload]
        "count": count,
    }
    ordered = {name: column[order] for name, column in columns.items()}
    return Table(ordered, caption="The commonest errors.", preview=8)


def _utterances(paired: Paired, systems: dict[str, Errors]) -> Table:
    def block(name: str, errors: Errors) -> dict[str, Any]:
        return {
            "id": paired.ids,
            "system": Coded([name], np.zeros(len(paired.ids), np.int32)),
            **{key: errors.counts[key] for key in ("words", *KINDS)},
            "wer": _rate(sum(errors.counts[kind] for kind in KINDS), errors.counts["words"]),
            "reference": errors.reference,
            "hypothesis": errors.hypothesis,
        }

    blocks = [block(name, errors) for name, errors in systems.items()]
    size = len(blocks) * len(paired.ids)
    return Table.streamed(list(blocks[0]), size, lambda: blocks, preview=0, percent=["wer"])


def _headline(overall: Table, comparisons: Table | None) -> str:
    if not overall["words"].any():
        raise textcomp.TextcompError("the reference has no words. Give what was said.")
    best = min((row for row in overall if row["words"]), key=lambda row: row["wer"])
    interval = "" if best["low"] is None else f" ({best['low']:.1%} to {best['high']:.1%})"
    rate = f"{best['wer']:.1%}{interval} on {counted(best['words'], 'word')}"
    if comparisons is None:
        return f"The word error rate is {rate}. The character error rate is {best['cer'] or 0:.1%}."
    closest = comparisons.rows()[0]
    verdict = "is more than chance" if closest["p"] < SIGNIFICANCE else "could be chance"
    return (
        f"{best['system']} has the lowest word error rate, {rate}. Its lead over {closest['b']} "
        f"{verdict} (p = {closest['p']:.2g})."
    )


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("wer", wer))
