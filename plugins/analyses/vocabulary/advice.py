"""`synonyms` and `shortlist`: the least confusable choice of commands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table, UsageError
from textcomp.errors import unknown
from textcomp.phonetics import Likelihoods
from textcomp.phonetics.information import Information
from textcomp.phonetics.models import MOST_IN_MATRIX
from textcomp.phonetics.neighbours import as_strings, near_pairs
from textcomp.phonetics.prediction import confusion_matrix
from textcomp.safety import atomic_path, database_place
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lexicons import SHEETS, spoken_key
from textcomp.vocabularies.lists import Listing, WordList, read_synonyms, synonyms_of
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.pronunciation import Speech
from textcomp.vocabularies.shortlists import Chooser
from textcomp.vocabularies.storage import save_stored
from textcomp.vocabularies.wordings import all_commands, main_wordings

from . import tables
from .comparison import CommandSet, Judge, rival_matrix, without_collecting
from .recogniser import Hearing
from .replacements import invitation, renamed, worst_words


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
            raise UsageError("--seed cannot be negative.")
        if self.save and self.save.suffix.lower() in SHEETS[1:] and not database_place(self.save):
            raise UsageError("--save writes a text file. For a table, use --output.")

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


@dataclass(frozen=True)
class Rewording(Search):
    """The wordings.

    Args:
        candidates: Other words for those of a product, the present one first: `pit | punk`. A
            word on a line of its own may replace any at the top of the audit.
        changes: Change at most this many commands, those that help most.
    """

    candidates: Annotated[Path | Sequence[Sequence[str]] | None, Option(metavar="FILE")] = None
    changes: Annotated[int | None, Option(metavar="N")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.changes or 0) < 0:
            raise UsageError("--changes cannot be negative.")


@dataclass(frozen=True, kw_only=True)
class Shortlisting(Search):
    """The shortlist.

    Args:
        count: How many to choose.
        keep: Candidates that must be among them.
        against: Commands that stay, as for `vocab`. The chosen words must differ from those too.
    """

    count: Annotated[int, Option(short="-k", metavar="K")]
    keep: Annotated[Sequence[str], Option(metavar="WORD")] = ()
    against: Annotated[Listing | None, Option(metavar="COMMANDS")] = None


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("synonyms", synonyms))
    register(textcomp.Analysis("shortlist", shortlist))


def synonyms(
    commands: Path | Sequence[Sequence[str]],
    *,
    session: Session,
    speech: Speech,
    hearing: Hearing,
    sets: SetOptions,
    search: Rewording,
) -> Result:
    """Choose one wording for each voice command, so that the set is confused least.

    Args:
        commands: A command a line, the present wording first: `stop | halt | cancel`. A line
            may have just one wording, and may end in its frequency: `= 40`. Or a table with
            the columns command and intent, or a product's own files, as for `vocab`.

    Example:
        textcomp synonyms synonyms.txt --changes 5 --save commands.txt
    """
    language = speech.given_language(session)
    changes, candidates = search.changes, search.candidates
    grammar = _with_synonyms(commands, sets, session, language)
    judge = Judge(CommandSet(seed=search.seed), speech, hearing, session)
    if candidates or not (
        listed := grammar.listed or all_commands(Automaton(grammar), MOST_IN_MATRIX)
    ):
        if search.save:
            raise UsageError("--save writes a list. Change the product's own files instead.")
        others = _with_synonyms(candidates, SetOptions(), session, language) if candidates else None
        with without_collecting():
            return renamed(grammar, others.listed if others else None, changes, judge)
    groups = listed.by_intent()
    model = hearing.listening_to(speech.words_of(session, listed), session)
    start = np.array([group[0] for group in groups])
    frequencies = np.array([listed.frequencies[group].sum() for group in groups])
    chooser = Chooser(rival_matrix(model, listed), list(map(np.array, groups)), frequencies)
    if changes is None:
        chosen = _best(chooser, start, search.seed, session)
    else:
        chosen = chooser.best_changes(start, min(changes, len(start)))
    was, risks = chooser.risks(start), chooser.risks(chosen)
    order = np.lexsort((risks - was, chosen == start))
    columns: dict[str, Any] = {
        "command": [listed.texts[word] for word in start[order]],
        "chosen": [listed.texts[word] for word in chosen[order]],
        "risk_before": was[order],
        "risk": risks[order],
    }
    changed = int((chosen != start).sum())
    rates, summary = ["risk_before", "risk"], _summary(model, chooser, start, chosen)
    table = Table(columns, caption="The changes first.", preview=changed or 10, percent=rates)
    before, after = summary["error_rate"]
    headline = f"Change {changed} of the {len(start)} commands: "
    headline += f"errors fall from {before:.1%} to {after:.1%}."
    if not changed:
        headline = f"No synonym helps: errors stay at {before:.1%}."
    if not grammar.listed:
        headline += invitation(worst_words(judge.of_list(listed, list(model.words)), language))
    headline += search.keep_list([listed.texts[word] for word in chosen], frequencies, session)
    headline = f"{headline}\n{grammar.omission}".strip()
    return _result(model, listed, chosen, {"chosen": table, "summary": summary}, headline)


def _with_synonyms(
    given: Path | Sequence[Sequence[str]], sets: SetOptions, session: Session, language: str | None
) -> Grammar:
    if isinstance(given, Path):
        return sets.read(given, session, language, plain=read_synonyms)
    rows = ([row] if isinstance(row, str) else row for row in given)
    return Grammar.of_list(synonyms_of(enumerate(rows, 1)))


def shortlist(
    candidates: Listing,
    *,
    session: Session,
    speech: Speech,
    hearing: Hearing,
    sets: SetOptions,
    search: Shortlisting,
) -> Result:
    """Choose the k words of a list that are confused least, as for a spelling alphabet.

    Args:
        candidates: One word or phrase a line, or a product's own files. The chosen ones are
            taken to be equally likely.

    Example:
        textcomp shortlist candidates.txt -k 10
    """
    language, count, keep = speech.given_language(session), search.count, search.keep
    listed = (SetOptions() if search.against else sets).listed(candidates, session, language)
    places = {spoken_key(text): place for place, text in enumerate(listed.texts)}
    for text in keep:
        if spoken_key(text) not in places:
            raise unknown("candidate", text, listed.texts)
    kept = sorted({places[spoken_key(text)] for text in keep})
    if not max(1, len(kept)) <= count <= len(places):
        raise UsageError(
            f"-k takes a number from {max(1, len(kept))} to the {len(places)} candidates."
        )
    staying = sets.read(search.against, session, language) if search.against else None
    listed = replace(listed, language=listed.language or (staying.language if staying else None))
    model = hearing.listening_to(speech.words_of(session, listed), session)
    pool, free = np.setdiff1d(list(places.values()), kept), count - len(kept)
    slots = [np.array([word]) for word in kept] + [pool] * free
    odds = _odds_against(staying, model, speech, hearing, session) if staying else ()
    chooser = Chooser(rival_matrix(model, listed), slots, np.ones(count), odds)
    start = np.array([*kept, *pool[:free]])
    is_open = 0 < free < len(pool)
    chosen = np.sort(_best(chooser, start, search.seed, session, True) if is_open else start)
    risks, summary = chooser.risks(chosen), _summary(model, chooser, start, chosen)
    columns: dict[str, Any] = {"word": [listed.texts[word] for word in chosen], "risk": risks}
    before, after = summary["error_rate"]
    headline = f"These {count} of the {len(places)} give {after:.1%} errors; "
    headline += f"the first {count} give {before:.1%}."
    found = {"chosen": Table(columns, preview=min(count, 60), percent=["risk"]), "summary": summary}
    headline += search.keep_list([listed.texts[word] for word in chosen], np.ones(count), session)
    return _result(model, listed, chosen, found, headline)


def _odds_against(
    grammar: Grammar, model: Likelihoods, speech: Speech, hearing: Hearing, session: Session
) -> tuple[np.ndarray, np.ndarray]:
    """For each of a model's words, the odds of its being heard as any command, and the reverse."""
    listed = grammar.listed
    texts = listed.texts if listed else list(map(" ".join, main_wordings(Automaton(grammar))))
    commands = speech.words(session, texts, grammar.language)
    both, size = hearing.model_of([*model.words, *commands], session), len(model.words)
    strings = as_strings([next(iter(word.forms)) for word in both.words])
    own, other = near_pairs(strings[:size], strings[size:])
    there, back = both.odds(own, other + size), both.odds(other + size, own)
    return np.bincount(own, there, size), np.bincount(own, back, size)


def _best(
    chooser: Chooser, start: np.ndarray, seed: int, session: Session, interchangeable: bool = False
) -> np.ndarray:
    chosen, is_exact = chooser.best(start, seed, interchangeable)
    if not is_exact:
        session.notes.add(
            "There are too many choices to try all: this is the best of a local search."
        )
    return chosen


def _summary(model: Likelihoods, chooser: Chooser, *choices: np.ndarray) -> Table:
    def figures(words: np.ndarray) -> tuple[int, Information, float]:
        rows, priors = confusion_matrix(model, chooser.likelihoods, words), chooser.priors
        error_rate = max(float(priors @ chooser.risks(words)), 0.0)
        return len(words), Information.of_rows(priors, rows), error_rate

    return tables.before_and_after(*map(figures, choices))


def _result(
    model: Likelihoods, listed: WordList, chosen: np.ndarray, found: dict[str, Table], headline: str
) -> Result:
    kept = model.of([model.words[word] for word in chosen])
    inseparable, warning = tables.homophones(kept, listed.take(chosen.tolist()))
    return Result(found | inseparable, warning + headline)
