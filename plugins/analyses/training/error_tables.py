"""The tables in which `wer` shows what went wrong, and where."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import textcomp
from textcomp import Coded, Table
from textcomp.reading.inputs import read_text
from textcomp.reading.tables import read_table
from textcomp.records import Notes
from textcomp.scoring import error_analysis as analysis
from textcomp.scoring.errors import DELETION, INSERTION, KINDS, Alignment
from textcomp.scoring.networks import EMPTY
from textcomp.scoring.scores import Scores

from .error_rates import rate
from .texts import counted

BLOCK = 256  # rows of the aligned view that are written at once
SHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def error_tables(scores: Scores) -> dict[str, Table]:
    """The tables of errors. `runs` is there only if it has rows."""
    hidden = ["time"] * all(np.isnan(own).all() for own in scores.times.values())
    runs = _runs(scores, hidden)
    return {
        "errors": _commonest(scores),
        **({"runs": runs} if len(runs) else {}),
        "alignments": _alignments(scores, hidden),
        "utterances": _utterances(scores),
    }


def read_terms(source: Any, encoding: str | None) -> list[str]:
    """The lines of a file, or a table's column `term`, or else its first, or a Python list."""
    if not isinstance(source, Path):
        lines, source = list(map(str, source)), None
    elif source.suffix.lower() in SHEETS:
        sheet = read_table(source, ["term"], encoding=encoding)
        lines = [cells[sheet.find("term", "name", "word") or 0] for _, cells in sheet.rows]
    else:
        lines = read_text(source, encoding).split("\n")
    terms = [term for line in lines if (term := line.strip()) and not term.startswith("# ")]
    if not terms:
        raise textcomp.TextcompError("there are no terms. Write one on each line.", file=source)
    return terms


def term_table(scores: Scores, listed: Sequence[str], notes: Notes) -> Table:
    """The terms that were missed most often come first."""
    terms = list({term.casefold(): term for term in reversed(listed)}.values())[::-1]
    found = []
    for language in dict.fromkeys(scores.languages):
        networks = scores.builder.networks(terms, [language] * len(terms), {})
        found += list(analysis.occurrences(scores.said, networks))
    found = list(dict.fromkeys(found))
    counts, rows = Counter(row for row, *_ in found), []
    for system, alignment in scores.systems.items():
        wrong = analysis.misheard(alignment, found)
        for row, term in enumerate(terms):
            missed = wrong[row].total()
            heard = [f"{text or '(nothing)'} ({n})" for text, n in wrong[row].most_common(3)]
            recall = 1 - missed / counts[row] if counts[row] else None
            rows.append((term, system, counts[row], recall, missed, ", ".join(heard) or None))
        if found:
            recall = 1 - sum(own.total() for own in wrong.values()) / len(found)
            notes.add(f"{system} got {recall:.1%} of {counted(len(found), 'occurrence')} of terms.")
    return Table.from_rows(
        ["term", "system", "count", "recall", "missed", "heard"],
        sorted(rows, key=lambda row: (-row[4], -row[2])),
        caption="How often each term was said, the share heard right, and what else was heard.",
        percent=["recall"],
        preview=10,
    )


def _commonest(scores: Scores) -> Table:
    found = list(map(analysis.confusions, scores.systems.values()))
    system = np.arange(len(found)).repeat([len(counts) for *_, counts in found])
    spoken, heard, count = map(np.concatenate, zip(*found, strict=True))
    words = np.where(scores.spellings == "", None, scores.spellings)  # type: ignore[call-overload]
    columns: dict[str, Any] = {
        "system": Coded(list(scores.systems), system),
        "error": Coded([kind[:-1] for kind in KINDS], (heard == EMPTY) + 2 * (spoken == EMPTY)),
        "spoken": words[spoken],
        "heard": words[heard],
        "count": count,
    }
    order = np.argsort(-count, kind="stable")
    ordered = {name: column[order] for name, column in columns.items()}
    return Table(ordered, caption="The commonest errors, outside long runs.", preview=8)


def _places(scores: Scores, system: str, steps: np.ndarray, is_inserted: bool = False) -> list:
    """Where steps are: in which utterance, after how many of its words, and at what time.

    The time is the reference's, or the system's if only that has one or it inserted.
    """
    alignment, said = scores.systems[system], scores.said
    rows = said.utterance_of(nodes := alignment.nodes[0][steps])
    ours = scores.times[None][said.segments[nodes]]
    theirs = scores.times[system][alignment.heard.segments[alignment.nodes[1][steps]]]
    first, second = (theirs, ours) if is_inserted else (ours, theirs)
    before = said.usual.values.searchsorted(nodes + is_inserted) - said.usual.offsets[rows]
    return [rows, before + 1, np.where(np.isnan(first), second, first)]


def _runs(scores: Scores, hidden: list[str]) -> Table:
    rows: list[tuple[Any, ...]] = []
    for system, alignment in scores.systems.items():
        for side, (error, kind) in enumerate([("deletion", DELETION), ("insertion", INSERTION)]):
            found = analysis.runs(alignment, kind)
            places = _places(scores, system, found[:, 0], kind == INSERTION)
            for (first, end, size), row, *place in zip(found.tolist(), *places, strict=True):
                words = alignment.spellings[alignment.symbols[side][first:end]].tolist()
                text = alignment.closed_up(analysis.shortened(words, analysis.PASSAGE))
                rows.append((system, scores.paired.ids[row], *place, error, size, text))
    return Table.from_rows(
        ["system", "id", "position", "time", "error", "words", "text"],
        sorted(rows, key=lambda row: -row[5]),
        caption="Long runs of words that were left out or made up. position counts the reference's "
        "words, and time is in seconds.",
        preview=5,
        hidden=hidden,
    )


def _alignments(scores: Scores, hidden: list[str]) -> Table:
    starts, names = analysis.passage_starts(scores.said), list(scores.systems)
    errors = np.stack([own.sums(own.is_wrong, starts) for own in scores.systems.values()])
    order = np.argsort(-errors, axis=None, kind="stable")[: np.count_nonzero(errors)]
    bounds = [own.bounds(starts) for own in scores.systems.values()]
    columns = ["system", "id", "position", "time", "errors", "alignment"]

    def row(system: int, passage: int) -> tuple[Any, ...]:
        name, steps = names[system], bounds[system][passage : passage + 2]
        utterance, *place = (own[0] for own in _places(scores, name, steps[:1]))
        text = analysis.marked(scores.systems[name], *steps.tolist())
        return name, scores.paired.ids[utterance], *place, errors[system, passage], text

    def blocks() -> Iterator[dict[str, Any]]:
        for at in range(0, len(order), BLOCK):
            rows = (row(*divmod(cell, len(starts))) for cell in order[at : at + BLOCK].tolist())
            cells = zip(columns, zip(*rows, strict=True), strict=True)
            yield {k: np.array(v) if k in columns[2:5] else list(v) for k, v in cells}

    hidden = (
        hidden + ["position"] * (len(starts) == len(scores.said)) + ["system"] * (len(names) == 1)
    )
    caption = "The worst utterances or passages first, with each error as [said → heard]."
    return Table.streamed(columns, len(order), blocks, caption=caption, preview=5, hidden=hidden)


def _utterances(scores: Scores) -> Table:
    ids, starts = scores.paired.ids, scores.said.offsets[:-1]

    def block(name: str, alignment: Alignment) -> dict[str, Any]:
        counts = alignment.counts(starts)
        reference, hypothesis = alignment.texts(alignment.bounds(starts)[:-1])
        return {
            "id": ids,
            "system": Coded([name], np.zeros(len(ids), np.int32)),
            **counts,
            "wer": rate(sum(counts[kind] for kind in KINDS), counts["words"]),
            "reference": reference,
            "hypothesis": hypothesis,
        }

    return Table.streamed(
        ["id", "system", "words", *KINDS, "wer", "reference", "hypothesis"],
        len(scores.systems) * len(ids),
        lambda: map(block, scores.systems, scores.systems.values()),
        preview=0,
        percent=["wer"],
    )
