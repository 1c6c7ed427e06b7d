"""`vocab`: which words of a list will be confused."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table
from textcomp.phonetics import Likelihoods, Prediction, Word
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.lists import Listing, WordList
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.speech import Speech, pronounced

from . import tables
from .comparing import CommandSet, Comparison, Gate, compare
from .recognisers import Recogniser


@dataclass(frozen=True)
class Commands(CommandSet):
    """Commands.

    Args:
        add: New commands to check against the list. Put quotes around a phrase.
    """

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
    recogniser: Recogniser,
    limit: Gate,
) -> Result:
    """Predict which voice commands or intents will be confused, before recording any audio.

    It reads a list, or a command set of Home Assistant, Talon, Alexa, Rasa, JSGF or SRGS. Where
    commands have intents, only a change of intent or slot value is an error. The equivalent size
    is how many the recogniser still hesitates among after listening: 1 is perfect. To replace the
    worst commands, see `synonyms` and `shortlist`.

    Args:
        words: A command set's file or folder, or a list: one word or phrase a line, or a table
            with the columns command, intent and frequency. Without it, every word of --lexicon.

    Example:
        textcomp vocab commands.txt --add "lights out" --fail-above 0.05
    """
    old, listed, said = _read(words, commands, speech, session, limit)
    comparison = compare(listed, said, recogniser, session, [])
    model, prediction = comparison.model, comparison.prediction
    inseparable, warning = tables.homophones(model, listed)
    confusions = tables.confusion_tables(comparison)
    found = {"summary": _summary(comparison)}
    headline = warning + tables.verdict(comparison) + tables.advice(comparison, confusions)
    if commands.add:
        before = Comparison.of(old, model.of(said[: len(old.texts)]), session)
        found["additions"], news = _additions(model, prediction, before.prediction)
        headline = f"{news}\n{headline}"
    found |= confusions | {"words": tables.words_table(comparison)} | inseparable
    if model.bound:
        session.notes.add(f"Pruning moved at most {model.bound:.2%} of any word's probability.")
    return Result(found, headline, charts=tables.charts(found), failure=limit.failure(comparison))


def _read(
    words: Listing | None, commands: Commands, speech: Speech, session: Session, gate: Gate
) -> tuple[WordList, WordList, list[Word]]:
    """The commands without those of --add and with them, and the pronunciations of all."""
    if words is None:
        if not speech.lexicon:
            raise textcomp.UsageError("give a list of commands. See `textcomp vocab --help`.")
        entries = list(speech.phonemizer(session).lexicon)
        old = WordList(entries, np.ones(len(entries)))
    elif not (found := commands.read(words, session, speech.given_language(session))).listed:
        network = Network(Automaton(found))
        old, said, phonemizer = commands.commands(network, speech, session, gate, commands.add)
        added = pronounced(phonemizer, commands.add, session)
        return old, _with_additions(old, commands.add), said + added
    else:
        old = found.listed
    listed = _with_additions(old, commands.add)
    return old, listed, speech.words_of(session, listed)


def _with_additions(listed: WordList, add: Sequence[str]) -> WordList:
    """A new command has an intent of its own, and is said as often as an average one."""
    seen = set(map(spoken_key, listed.texts)) if add else set()
    for text in add:
        if spoken_key(text) in seen:
            raise textcomp.TextcompError(f"'{text}' is in the list already. Add another command.")
        seen.add(spoken_key(text))
    if not add:
        return listed
    return WordList(
        texts=[*listed.texts, *add],
        frequencies=np.r_[listed.frequencies, [listed.frequencies.mean()] * len(add)],
        intents=listed.intents and [*listed.intents, *(f"new: {text}" for text in add)],
    )


def _summary(comparison: Comparison) -> Table:
    listed, prediction = comparison.listed, comparison.prediction
    figures = {
        "words": len(listed.texts),
        **({"intents": len(set(listed.intents))} if listed.intents else {}),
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


def _additions(model: Likelihoods, after: Prediction, before: Prediction) -> tuple[Table, str]:
    rivals, rows = after.rivals(), []
    spoken, heard, probability = after.pairs
    for new in range(len(before.priors), len(after.priors)):
        taken = np.flatnonzero((heard == new) & (probability > 0))
        victim = spoken[taken[probability[taken].argmax()]] if len(taken) else None
        others = (model.words[w].text if w is not None else None for w in (rivals.get(new), victim))
        rows.append((model.words[new].text, after.risks[new], *others))
    old, now = before.information.equivalent_size, after.information.equivalent_size
    names = ["word", "risk", "heard_as", "heard_for", "equivalent_size_change"]
    caption = "`heard_for` is the command likeliest to be taken for the new one."
    table = Table.from_rows(
        names, [(*row, now - old) for row in rows], caption=caption, percent=["risk"]
    )
    word, risk, rival, _ = rows[after.risks[len(before.priors) :].argmax()]
    news = (
        f"'{word}' would be misheard {risk:.1%} of the time"
        + f", mostly as '{rival}'" * bool(rival)
        + ". "
        f"The equivalent size goes from {old:.2f} to {now:.2f}, and errors from "
        f"{before.error_rate:.1%} to {after.error_rate:.1%}."
    )
    return table, news
