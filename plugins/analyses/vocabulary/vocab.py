"""`vocab`: which words of a list will be confused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table, TextcompError, UsageError
from textcomp.phonetics.prediction import Prediction
from textcomp.vocabularies.formats import visible_files
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.lists import Listing, WordList
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.pronunciation import Speech

from . import tables
from .comparison import CommandSet, Comparison, Judge, without_collecting
from .gates import Gate, judge_changes
from .recogniser import Hearing


@dataclass(frozen=True)
class Commands(CommandSet):
    """Commands.

    Args:
        baseline: An earlier version of the commands. Only confusions that are new or clearly
            worse are then reported, and they make the exit status 1.
        add: New commands to judge in the same way. Put quotes around a phrase.
    """

    baseline: Annotated[Listing | None, Option(metavar="OLD")] = None
    add: Annotated[Sequence[str], Option(metavar="COMMAND")] = ()


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("vocab", vocab))


def vocab(
    words: Listing | None = None,
    *,
    session: Session,
    commands: Commands,
    speech: Speech,
    hearing: Hearing,
    limit: Gate,
) -> Result:
    """Predict which voice commands or intents will be confused, before recording any audio.

    It reads a list, or a product's own files: Home Assistant, Talon, Alexa, Rasa, Rhasspy, Rhino,
    OpenVoiceOS, Vosk, JSGF or SRGS. Where commands have intents,
    only a change of intent or slot value is an error. The equivalent size
    is how many the recogniser still hesitates among after listening: 1 is perfect. To replace the
    worst commands, see `synonyms` and `shortlist`.

    Args:
        words: A command set's file or folder, or a list: one word or phrase a line, or a table
            with the columns command, intent and frequency. Without it, every word of --lexicon.

    Example:
        textcomp vocab sentences/ --baseline main/sentences/
    """
    judge = Judge(commands, speech, hearing, session)
    with without_collecting():
        grammar, old = _read(words, commands, speech, session)
        if old:
            return judge_changes(_adding(grammar, commands.add), old, judge, limit.risk_limit)
        if commands.add:
            return _with_additions(grammar, commands.add, judge, limit)
        comparison = judge.of_set(grammar, limit.fail_above is not None)
        result = _audit(comparison, grammar, judge)
        result.failure = limit.failure(comparison)
        return result


def _read(
    words: Listing | None, commands: Commands, speech: Speech, session: Session
) -> tuple[Grammar, Grammar | None]:
    """The commands and their baseline. One file beside a baseline's folder is a change to it."""
    language, baseline = speech.given_language(session), commands.baseline
    if words is None:
        if not speech.lexicon or baseline:
            raise UsageError("give a list of commands. See `textcomp vocab --help`.")
        entries = list(speech.phonemizer(session).lexicon)
        return Grammar.of_list(WordList(entries, np.ones(len(entries)))), None
    if baseline is None:
        return commands.read(words, session, language), None
    files = commands.files(session, language)
    before = replace(files, has_values={})
    if (
        isinstance(words, Path)
        and isinstance(baseline, Path)
        and words.is_file()
        and baseline.is_dir()
    ):
        files.replaced, words = {_counterpart(words, baseline): words}, baseline
    new, old = commands.read_into(files, words), commands.read_into(before, baseline)
    commands.check(files, new)
    return new, old


def _counterpart(file: Path, folder: Path) -> Path:
    """The file in a folder of which another is a version, or the place for it if it is new."""
    backwards = file.absolute().parts[::-1]

    def shared(path: Path) -> int:
        return len(list(takewhile(bool, map(str.__eq__, path.absolute().parts[::-1], backwards))))

    namesakes = [path for path in visible_files(folder) if path.name == file.name]
    best = [path for path in namesakes if shared(path) == max(map(shared, namesakes))]
    if best[1:]:
        message = f"{folder} has several files of this name. Give the whole new folder instead."
        raise TextcompError(message, file=file)
    return best[0] if best else folder / file.name


def _adding(grammar: Grammar, texts: Sequence[str]) -> Grammar:
    if not texts:
        return grammar
    automaton, seen = Automaton(grammar), set()
    for text, key in zip(texts, map(spoken_key, texts), strict=True):
        if key in seen or automaton.parses[automaton.parse(key.split())]:
            raise TextcompError(f"'{text}' is in the list already. Add another command.")
        seen.add(key)
    return grammar.adding(texts)


def _audit(comparison: Comparison, grammar: Grammar, judge: Judge) -> Result:
    model = comparison.model
    confusions, inseparable, headline = tables.report(comparison, judge.language_of(grammar))
    words = {"words": tables.words_table(comparison)}
    found = {"summary": _summary(comparison)} | confusions | words | inseparable
    if model.bound and not comparison.lineup.pairs and not model.is_sparse:
        judge.session.notes.add(
            f"Pruning moved at most {model.bound:.2%} of any word's probability."
        )
    return Result(found, f"{headline}\n{grammar.omission}".strip(), charts=tables.charts(found))


def _summary(comparison: Comparison) -> Table:
    listed, prediction = comparison.listed, comparison.overall
    said = comparison.commands.tolist()
    figures = {
        "words": len(said),
        **({"intents": len({listed.intents[at] for at in said})} if listed.intents else {}),
        **prediction.information.figures(),
        "error_rate": prediction.error_rate,
        "channel": comparison.model.channel.name,
    }
    caption = (
        "Before listening, the choice is among `effective_size` equally likely "
        f"{'meanings' if listed.intents else 'words'}; after, among `equivalent_size`. Entropies "
        "are in bits."
    )
    return tables.one_row(figures, caption, ["error_rate"])


def _with_additions(old: Grammar, texts: Sequence[str], judge: Judge, limit: Gate) -> Result:
    """The audit of a set with more commands, gated on those."""
    new = _adding(old, texts)
    comparison = judge.of_set(new)
    result = _audit(comparison, new, judge)
    verdict = judge_changes(new, old, judge, limit.risk_limit)
    additions, news = _additions(comparison, judge.of_set(old, finds=False).prediction, texts)
    found = {"summary": result["summary"], "additions": additions, "changes": verdict["changes"]}
    result.tables, result.failure = found | result.tables, verdict.failure
    result.headline = f"{news}\n{result.headline}"
    return result


def _additions(
    comparison: Comparison, before: Prediction, added: Sequence[str]
) -> tuple[Table, str]:
    texts, prediction, after = comparison.listed.texts, comparison.prediction, comparison.overall
    (spoken, heard, probability), rows = prediction.pairs, []
    places = {spoken_key(text): at for at, text in enumerate(texts)}

    def likeliest(side: np.ndarray, entry: int, other: np.ndarray) -> tuple[str | None, float]:
        pairs = np.flatnonzero((side == entry) & (probability > 0)).tolist()
        best = max(pairs, key=probability.__getitem__, default=None)
        return (None, 0.0) if best is None else (texts[other[best]], probability[best])

    old, now = before.information.equivalent_size, after.information.equivalent_size
    for text in added:
        entry = places[spoken_key(text)]
        rival, victim = likeliest(spoken, entry, heard), likeliest(heard, entry, spoken)[0]
        rows.append((text, prediction.risks[entry], *rival, victim, now - old))
    names = ["word", "risk", "heard_as", "probability", "heard_for", "equivalent_size_change"]
    caption = "`heard_for` is the command likeliest to be taken for the new one."
    word, risk, likeliest_rival, share, *_ = max(rows, key=lambda row: row[1])
    news = (
        f"'{word}' would be misheard {risk:.1%} of the time"
        + f"; its likeliest rival, '{likeliest_rival}', takes {share:.1%}" * bool(likeliest_rival)
        + f". The equivalent size goes from {old:.2f} to {now:.2f}, and errors from "
        f"{before.error_rate:.1%} to {after.error_rate:.1%}."
    )
    return Table.from_rows(names, rows, caption=caption, percent=["risk", "probability"]), news
