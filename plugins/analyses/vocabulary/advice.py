"""`synonyms` and `shortlist`: the least confusable choice of commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table
from textcomp.errors import unknown
from textcomp.phonetics import Information, Likelihoods, confusion_matrix, row_totals
from textcomp.safety import atomic_path, database_place
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lexicons import SHEETS, spoken_key
from textcomp.vocabularies.lists import Listing, read_synonyms
from textcomp.vocabularies.shortlists import Chooser
from textcomp.vocabularies.speech import Speech
from textcomp.vocabularies.storage import save_stored

from . import tables
from .recognisers import Recogniser


@dataclass(frozen=True)
class Search:
    """The search.

    Args:
        save: Write the chosen commands as a list for `vocab`, or into DB.duckdb:NAME.
        seed: For the search's random restarts.
    """

    save: Annotated[Path | None, Option(metavar="FILE", writes=True, stores=True)] = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise textcomp.UsageError("--seed cannot be negative.")
        if self.save and self.save.suffix.lower() in SHEETS[1:] and not database_place(self.save):
            raise textcomp.UsageError("--save writes a text file. For a table, use --output.")

    def keep_list(self, texts: list[str], frequencies: np.ndarray, session: Session) -> str:
        """Save the chosen commands if that was asked for, and say so."""
        if not self.save:
            return ""
        counts = frequencies.tolist()
        if place := database_place(self.save):
            rows = [(text, None, count) for text, count in zip(texts, counts, strict=True)]
            save_stored(session, "command_list", *place, rows)
        else:
            ends = [f"\t{count:.10g}\n" if np.ptp(frequencies) else "\n" for count in counts]
            with atomic_path(self.save) as path:
                path.write_text("".join(map(str.__add__, texts, ends)), "utf-8")
        return f" Saved in {self.save}."


@dataclass(frozen=True, kw_only=True)
class Shortlisting(Search):
    """The shortlist.

    Args:
        count: How many to choose.
        keep: Candidates that must be among them.
    """

    count: Annotated[int, Option(short="-k", metavar="K")]
    keep: Annotated[Sequence[str], Option(metavar="WORD")] = ()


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
    search: Search,
) -> Result:
    """Choose one wording for each voice command, so that the set is confused least.

    Args:
        commands: A command a line, the present wording first: `stop | halt | cancel`. A line
            may have just one wording, and may end in its frequency: `= 40`. Or a table with
            the columns command and intent.
        changes: Change at most this many commands, those that help most.

    Example:
        textcomp synonyms synonyms.txt --changes 5 --save commands.txt
    """
    if (changes or 0) < 0:
        raise textcomp.UsageError("--changes cannot be negative.")
    listed, groups = read_synonyms(commands, session.reading.encoding, session.notes)
    model = recogniser.listening_to(speech.words_of(session, listed), session)
    start = np.array([group[0] for group in groups])
    frequencies = listed.frequencies[start]
    chooser = _chooser(model, list(map(np.array, groups)), frequencies)
    if changes is None:
        chosen = _best(chooser, start, search.seed, session)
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
    headline += search.keep_list([listed.texts[word] for word in chosen], frequencies, session)
    return _result(model, chosen, {"chosen": table, "summary": summary}, headline)


def shortlist(
    candidates: Listing,
    *,
    session: Session,
    speech: Speech,
    recogniser: Recogniser,
    search: Shortlisting,
) -> Result:
    """Choose the k words of a list that are confused least, as for a spelling alphabet.

    Args:
        candidates: One word or phrase a line. The chosen ones are taken to be equally likely.

    Example:
        textcomp shortlist candidates.txt -k 10
    """
    listed, count, keep, seed = (
        SetOptions().listed(candidates, session, speech.given_language(session)),
        search.count,
        search.keep,
        search.seed,
    )
    if listed.intents:
        raise listed.error("these have intents. To choose a wording for each, use `synonyms`.")
    places = {spoken_key(text): place for place, text in enumerate(listed.texts)}
    for text in keep:
        if spoken_key(text) not in places:
            raise unknown("candidate", text, listed.texts)
    kept = sorted({places[spoken_key(text)] for text in keep})
    if not max(1, len(kept)) <= count <= len(places):
        raise textcomp.UsageError(
            f"-k takes a number from {max(1, len(kept))} to the {len(places)} candidates."
        )
    model = recogniser.listening_to(speech.words_of(session, listed), session)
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
    headline += search.keep_list([listed.texts[word] for word in chosen], np.ones(count), session)
    return _result(model, chosen, found, headline)


def _chooser(model: Likelihoods, slots: list[np.ndarray], frequencies: np.ndarray) -> Chooser:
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
    model: Likelihoods, chooser: Chooser, start: np.ndarray, chosen: np.ndarray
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
    model: Likelihoods, chosen: np.ndarray, found: dict[str, Table], headline: str
) -> Result:
    inseparable, warning = tables.homophones(model.of([model.words[word] for word in chosen]))
    return Result(found | inseparable, warning + headline)
