"""`synonyms` and `shortlist`: the least confusable choice of commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table
from textcomp.errors import unknown
from textcomp.phonetics import Information, WordModel, confusion_matrix, row_totals
from textcomp.safety import atomic_path
from textcomp.vocabularies import Chooser, Listing, folded, read_list, read_synonyms

from . import tables
from .options import Speech
from .recognisers import Recogniser

Save = Annotated[Path | None, Option(metavar="FILE", writes=True)]


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("synonyms", synonyms))
    register(textcomp.Analysis("shortlist", shortlist))


def synonyms(
    commands: Path | Sequence[Sequence[str]],
    *,
    session: Session,
    speech: Speech,
    recogniser: Recogniser,
    changes: Annotated[int | None, Option(metavar="N")] = None,
    save: Save = None,
    seed: int = 0,
) -> Result:
    """Choose one wording for each voice command, so that the set is confused least.

    Args:
        commands: A command a line, the present wording first: `stop | halt | cancel`. A line
            may have just one wording, and may end in its frequency: `= 40`.
        changes: Change at most this many commands, those that help most.
        save: Write the chosen commands as a list for `vocab`.
        seed: For the search's random restarts.

    Example:
        textcomp synonyms synonyms.txt --changes 5 --save commands.txt
    """
    if min(changes or 0, seed) < 0:
        raise textcomp.UsageError("--changes and --seed cannot be negative.")
    listed, groups = read_synonyms(commands, session)
    model = recogniser.listening_to(speech.words(session, listed.texts), session)
    start = np.array([group[0] for group in groups])
    frequencies = listed.frequencies[start]
    chooser = _chooser(model, list(map(np.array, groups)), frequencies)
    if changes is None:
        chosen = _best(chooser, start, seed, session)
    else:
        chosen = chooser.best_changes(start, min(changes, len(start)))
    rows, summary = _compared(model, chooser, start, chosen)
    was = 1 - confusion_matrix(model, chooser.likelihoods, start).diagonal()
    risks = 1 - rows.diagonal()
    order = np.lexsort((risks - was, chosen == start))
    columns = {
        "command": [listed.texts[word] for word in start[order]],
        "chosen": [listed.texts[word] for word in chosen[order]],
        "risk_before": was[order],
        "risk": risks[order],
    }
    changed = int((chosen != start).sum())
    table = Table(
        columns,
        caption="The changes first.",
        preview=changed or 10,
        percent=["risk_before", "risk"],
    )
    before, after = summary["error_rate"]
    headline = f"Change {changed} of the {len(start)} commands: "
    headline += f"errors fall from {before:.1%} to {after:.1%}."
    if not changed:
        headline = f"No synonym helps: errors stay at {before:.1%}."
    return _result(
        model,
        recogniser,
        chosen,
        frequencies,
        {"chosen": table, "summary": summary},
        headline,
        save,
    )


def shortlist(
    candidates: Listing,
    *,
    session: Session,
    speech: Speech,
    recogniser: Recogniser,
    count: Annotated[int, Option(short="-k", metavar="K")],
    keep: Annotated[Sequence[str], Option(metavar="WORD")] = (),
    save: Save = None,
    seed: int = 0,
) -> Result:
    """Choose the k words of a list that are confused least, as for a spelling alphabet.

    Args:
        candidates: One word or phrase a line. The chosen ones are taken to be equally likely.
        count: How many to choose.
        keep: Candidates that must be among them.
        save: Write the chosen words as a list for `vocab`.
        seed: For the search's random restarts.

    Example:
        textcomp shortlist candidates.txt -k 10
    """
    listed = read_list(candidates, session)
    places = {folded(text): place for place, text in enumerate(listed.texts)}
    for text in keep:
        if folded(text) not in places:
            raise unknown("candidate", text, listed.texts)
    kept = sorted({places[folded(text)] for text in keep})
    if not max(1, len(kept)) <= count <= len(places) or seed < 0:
        raise textcomp.UsageError(
            f"-k takes a number from {max(1, len(kept))} to the {len(places)} candidates, and "
            "--seed one of 0 or more."
        )
    model = recogniser.listening_to(speech.words(session, listed.texts), session)
    pool, free = np.setdiff1d(np.arange(len(places)), kept), count - len(kept)
    chooser = _chooser(model, [np.array([word]) for word in kept] + [pool] * free, np.ones(count))
    start = np.array([*kept, *pool[:free]])
    chosen = np.sort(_best(chooser, start, seed, session, True) if 0 < free < len(pool) else start)
    rows, summary = _compared(model, chooser, start, chosen)
    columns = {"word": [listed.texts[word] for word in chosen], "risk": 1 - rows.diagonal()}
    before, after = summary["error_rate"]
    headline = f"These {count} of the {len(places)} give {after:.1%} errors; "
    headline += f"the first {count} give {before:.1%}."
    found = {"chosen": Table(columns, preview=min(count, 60), percent=["risk"]), "summary": summary}
    return _result(model, recogniser, chosen, chooser.priors, found, headline, save)


def _chooser(model: WordModel, slots: list[np.ndarray], frequencies: np.ndarray) -> Chooser:
    likelihoods = model.matrix()
    row_totals(model, np.arange(len(likelihoods)), likelihoods.diagonal())
    return Chooser(likelihoods, slots, frequencies / frequencies.sum())


def _best(
    chooser: Chooser, start: np.ndarray, seed: int, session: Session, interchangeable: bool = False
) -> np.ndarray:
    chosen, is_exact = chooser.best(start, seed, interchangeable)
    if not is_exact:
        session.notes.add(
            "There are too many choices to try all: this is the best of a local search."
        )
    return chosen


def _compared(
    model: WordModel, chooser: Chooser, start: np.ndarray, chosen: np.ndarray
) -> tuple[np.ndarray, Table]:
    """The confusions of the chosen words, and the figures of both sets."""
    figures = []
    for name, words in (("before", start), ("chosen", chosen)):
        rows = confusion_matrix(model, chooser.likelihoods, words)
        size = Information.of_rows(chooser.priors, rows).equivalent_size
        figures.append((name, len(words), size, max(chooser.error(words), 0.0)))
    names = ["set", "words", "equivalent_size", "error_rate"]
    return rows, Table.from_rows(names, figures, percent=["error_rate"])


def _result(
    model: WordModel,
    recogniser: Recogniser,
    chosen: np.ndarray,
    frequencies: np.ndarray,
    found: dict[str, Table],
    headline: str,
    save: Path | None,
) -> Result:
    words = [model.words[word] for word in chosen]
    inseparable, warning = tables.homophones(recogniser.under(words, model.channel))
    if save:
        counts = [f"\t{count:.10g}" if np.ptp(frequencies) else "" for count in frequencies]
        with atomic_path(save) as path:
            lines = (f"{word.text}{count}\n" for word, count in zip(words, counts, strict=True))
            path.write_text("".join(lines), "utf-8")
        headline += f" Saved in {save}."
    return Result(found | inseparable, warning + headline, [tables.assumption(model)])
