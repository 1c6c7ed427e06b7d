"""`match`: the command that each transcript was meant as."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import textcomp
from textcomp import Option, Result, Session, Table, TextcompError, UsageError
from textcomp.errors import some
from textcomp.kernels.threads import in_threads
from textcomp.matching.interpreter import Interpreter, Match, Matching
from textcomp.matching.outcomes import Intention, intentions_of
from textcomp.reading.columns import as_text, find_column
from textcomp.scoring.transcripts import Transcript, read_transcript
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lists import Listing
from textcomp.vocabularies.pronunciation import Speech

from .match_scores import Log

SLOT_COLUMNS = ("slots", "entities")
SAID_COLUMNS = ("said", "spoken", "reference")


@dataclass(frozen=True)
class Tuning(Matching):
    """Matching.

    Args:
        max_error: For a log that says what was meant, find the thresholds that reject least with
            at most this share of wrong actions.
    """

    max_error: Annotated[float, Option(metavar="RATE")] = 0.02

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.max_error <= 1:
            raise UsageError("--max-error takes a fraction from 0 to 1: 0.02 for 2%.")


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("match", match))


def match(
    commands: Listing,
    heard: Path,
    *,
    session: Session,
    matching: Tuning,
    sets: SetOptions,
    speech: Speech,
) -> Result:
    """Find the command that each of a recogniser's transcripts was meant as, by its sound.

    It gives the intent, the slots and their probability, and rejects what seems to be no command.
    A log with the columns intent and slots, or said and heard, is scored too. In a program, use
    `textcomp.Matcher`.

    Args:
        commands: A command set's file or folder, or a list, as in `vocab`.
        heard: Transcripts: one a line, or a table with the column text or heard.

    Example:
        textcomp match sentences.yaml transcripts.csv
    """
    transcript = read_transcript(heard, session.runtime, session.reading, is_hypothesis=True)
    texts = _texts(transcript)
    if len(texts) <= 1 and not any(map(str.strip, texts.values())) and transcript.format:
        raise TextcompError("there is no transcript. Give one a line.", file=transcript.file)
    grammar = sets.read(commands, session, speech.given_language(session), wildcards=True)
    interpreter = Interpreter(grammar, session, speech, matching)
    distinct, waiting = dict[str, Match](), list(dict.fromkeys(texts.values()))
    with session.progress("Matching", len(waiting)) as advance:
        for text, found in zip(waiting, in_threads(interpreter.match, waiting), strict=True):
            distinct[text] = found
            advance(1)
    matches = [distinct[text] for text in texts.values()]
    columns: dict[str, Any] = {
        "id": list(texts),
        "text": list(texts.values()),
        "command": [each.command for each in matches],
        "intent": [each.intent for each in matches],
        "slots": [json.dumps(each.slots, ensure_ascii=False) for each in matches],
        "probability": [each.probability for each in matches],
        "lead": [each.lead for each in matches],
        "accepted": [each.accepted for each in matches],
    }
    look: dict[str, Any] = {
        "caption": "Act only on what is `accepted`. The others show the nearest command.",
        "percent": ["probability", "lead"],
        "hidden": ["id", "lead", "intent", "slots", "meant", "outcome"],
    }
    if (meant := _meant(transcript, list(texts), interpreter, session)) is None:
        exact, accepted = sum(each.exact for each in matches), sum(map(bool, matches))
        headline = (
            f"Of {len(matches):,} transcripts, {exact:,} are commands as they stand, "
            f"{accepted - exact:,} more are understood by their sound, and "
            f"{len(matches) - accepted:,} are rejected."
        )
        return Result({"matches": Table(columns, **look)}, headline)
    log = Log(list(texts.values()), matches, meant)
    columns |= {"meant": log.labels, "outcome": log.outcomes}
    tables, headline = log.report(matching, matching.max_error)
    return Result({"matches": Table(columns, preview=5, **look), **tables}, headline)


def _texts(transcript: Transcript) -> dict[str, str]:
    """By id, or else by line number."""
    if transcript.lines is None or transcript.texts or transcript.starts_with_ids():
        return transcript.by_first_field().texts
    lines = enumerate(transcript.lines, 1)
    return {str(number): line for number, line in lines if line.strip() or not transcript.format}


def _meant(
    transcript: Transcript, ids: list[str], interpreter: Interpreter, session: Session
) -> list[list[Intention]] | None:
    """What each utterance may be taken for, if the log tells. That is nothing for other speech."""

    def column(*names: str) -> Mapping[str, Any] | None:
        known = list(transcript.metadata)
        place = find_column(known, *names)
        return None if place is None else transcript.metadata[known[place]]

    if (intents := column("intent")) is None:
        if (said := column(*SAID_COLUMNS)) is None:
            return None
        wordings = [as_text(said.get(id_)) for id_ in ids]
        if not any(wordings):
            return None
        senses = {text: intentions_of(text, interpreter) for text in set(wordings)}
        if strays := sorted(text for text in senses if text and not senses[text]):
            session.notes.add(f"Said, but no commands, so to be rejected: {some(strays, 3)}.")
        return [senses[text] for text in wordings]
    slots = column(*SLOT_COLUMNS)
    meant = [
        Intention(
            as_text(intents.get(id_)).strip(),
            None if slots is None else _slots(slots.get(id_), id_, transcript.file),
        )
        for id_ in ids
    ]
    known = {name: interpreter.has_intent(name) for name in {each.intent for each in meant}}
    if strays := sorted(name for name in known if name and not known[name]):
        session.notes.add(
            f"The commands lack these intents, so they are to be rejected: {some(strays)}."
        )
    return [[each] if known[each.intent] else [] for each in meant]


def _slots(cell: object, id_: str, file: str) -> Mapping[str, Any]:
    try:
        slots = json.loads(cell.strip() or "{}") if isinstance(cell, str) else cell or {}
    except ValueError:
        slots = None
    if not isinstance(slots, Mapping):
        message = f'the slots of {id_} are no JSON object. Write them as {{"room": "hall"}}.'
        raise TextcompError(message, file=file)
    return slots
