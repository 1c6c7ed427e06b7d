"""`triggers`: which stretches of ordinary text would set off a wake word or command."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import numpy as np

import textcomp
from textcomp import (
    Channel,
    Coded,
    Corpus,
    Option,
    Result,
    Session,
    Table,
    TextcompError,
    UsageError,
    Words,
)
from textcomp.errors import some
from textcomp.phonetics import Form, Word
from textcomp.phonetics.neighbours import ranges
from textcomp.phonetics.spotting import Spotter
from textcomp.ragged import Ragged, offsets_of, tally
from textcomp.vocabularies.channels import DEFAULT_CHANNEL, open_channel
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.lists import Listing
from textcomp.vocabularies.phonemizer import Phonemizer
from textcomp.vocabularies.pronunciation import Pronunciation, pronounced

from .comparison import without_collecting

MOST_GUESSED = 200  # the commonest words outside the dictionary; guessing is slow
MOST_ALIKE = 20  # more of them, for each word of a command, by their spelling
MOSTLY_KNOWN = 0.8  # the share of an English text's words that the dictionary has, at least
MOST_COST = 10.0  # about four wrong phones
# A detector is trained to reject talk, so it is stricter than a choice among words. At 1, the
# many far-fetched stretches would outweigh the near ones in every rate.
STEEPNESS = 2.0
ROWS_SHOWN = 15


@dataclass(frozen=True)
class Detector:
    """The detector.

    Args:
        channel: How phones are misheard, as in `vocab`.
        sensitivity: The share of real commands that it detects. A higher one means more triggers.
        most_rows: List at most this many stretches for each command. The rates count them all.
    """

    channel: Annotated[Path | Channel, Option(metavar="CHANNEL")] = Path(DEFAULT_CHANNEL)
    sensitivity: Annotated[float, Option(metavar="RATE")] = 0.95
    most_rows: Annotated[int, Option(metavar="N")] = 20_000

    def __post_init__(self) -> None:
        if not 0 < self.sensitivity < 1:
            raise UsageError("--sensitivity takes a fraction above 0 and below 1.")
        if self.most_rows < 1:
            raise UsageError("--most-rows must be 1 or more.")

    def probability(self, cost: np.ndarray) -> np.ndarray:
        odds = self.sensitivity / (1 - self.sensitivity) * np.exp(-STEEPNESS * cost)
        return odds / (1 + odds)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("triggers", triggers))


def triggers(
    words: Listing,
    source: Corpus,
    *,
    session: Session,
    sets: SetOptions,
    speech: Pronunciation,
    detector: Detector,
) -> Result:
    """Find the false triggers of a wake word or command in running text, and rank wake words.

    A stretch may cross word boundaries, as "a lexicon" does for "Alexa". `per_million` is the
    number of triggers to expect in a million words of such text.

    Args:
        words: Wake words or commands, one a line.
        source: Text like the talk that the device will overhear.

    Example:
        textcomp triggers wake-words.txt transcripts/
    """
    listed = sets.listed(words, session, session.text.language)
    text, counts = _spoken(source.words().words)
    phonemizer = speech.phonemizer(session, [*listed.texts, *text.tokens.values], listed.language)
    with without_collecting():
        terms = _pronounce(text, counts, phonemizer, listed.texts)
    is_known = counts @ np.array(list(map(bool, terms))) >= MOSTLY_KNOWN * counts.sum()
    commands = pronounced(phonemizer, listed.texts, session, are_names=is_known)
    others = Word("", dict.fromkeys(chain.from_iterable(terms), 1))
    channel = open_channel(detector.channel, commands, session, also=[others])
    spotter = Spotter(Ragged(text.tokens.codes, text.offsets), terms, channel)
    searched = _searched(spotter.is_searched, text, counts, session)
    found, rates = [], []
    with session.progress("Searching the text", len(commands)) as advance:
        for command in commands:
            own, (costs, hits) = spotter.search(command, MOST_COST, detector.most_rows)
            found.append(own)
            likeliest = next(iter(_written(text, own.start[:1], own.length[:1])), None)
            expected = hits @ detector.probability(costs)
            rates.append((command.text, 1e6 * expected / searched, likeliest))
            advance(1)
    start, length, count, cost = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(cost, kind="stable")
    owners = np.arange(len(found)).repeat([len(own.cost) for own in found])
    columns: dict[str, Any] = {
        "command": Coded(listed.texts, owners[order]),
        "heard": _written(text, start[order], length[order]),
        "count": count[order],
        "probability": (probability := detector.probability(cost[order])),
        "per_million": 1e6 * count[order] * probability / searched,
    }
    caption = "The likeliest first. `probability` is for each time that `heard` is said."
    stretches = Table(columns, caption=caption, preview=ROWS_SHOWN, percent=["probability"])
    rates.sort(key=lambda row: row[1])
    ranking = Table.from_rows(
        ["rank", "command", "per_million", "likeliest"],
        [(rank, *row) for rank, row in enumerate(rates, 1)],
        caption="The safest first, by the triggers to expect in a million words.",
    )
    note = f"Assumes the channel {channel.name}. No real detector was measured: trust the ranking."
    return Result({"triggers": stretches, "commands": ranking}, _headline(rates, searched), [note])


def _spoken(text: Words) -> tuple[Words, np.ndarray]:
    """Without the punctuation that a corpus may have kept, and the count of each word."""
    is_word = np.array([w.isalnum() or any(map(str.isalnum, w)) for w in text.tokens.values], bool)
    counts = tally(text.tokens.codes, len(is_word)) * is_word
    if not counts.any():
        raise TextcompError("the text has no words. Give some talk to search.")
    if counts.sum() < len(text.tokens):
        kept = is_word[text.tokens.codes]
        ends = text.offsets - np.flatnonzero(~kept).searchsorted(text.offsets)
        text = Words(text.tokens[kept], ends)
    return text, counts


def _pronounce(
    text: Words, counts: np.ndarray, phonemizer: Phonemizer, commands: Sequence[str]
) -> list[Sequence[Form]]:
    """The forms of each distinct word of the text.

    Of those in no dictionary, the commonest are guessed, and those spelt most like a command.
    """
    from rapidfuzz import fuzz, process

    spelt = text.tokens.values
    used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    ordered = sorted(used, key=spelt.__getitem__)  # which keeps a dictionary in the cache
    found = dict(zip(ordered, phonemizer.listed_forms(spelt[at] for at in ordered), strict=True))
    unknown = {at: spelt[at].casefold() for at in used if not found[at]}
    chosen = list(unknown)[:MOST_GUESSED]
    for command in map(spoken_key, commands):
        for part in dict.fromkeys([command.replace(" ", ""), *command.split()]):
            alike = process.extract(
                part, unknown, scorer=fuzz.ratio, limit=MOST_ALIKE, score_cutoff=50
            )
            chosen += (at for _, _, at in alike)
    for at in dict.fromkeys(chosen):
        found[at] = [form for word in phonemizer.many([spelt[at]]) if word for form in word.forms]
    return [found.get(at, []) for at in range(len(spelt))]


def _searched(is_searched: np.ndarray, text: Words, counts: np.ndarray, session: Session) -> int:
    """How many words of the text could be pronounced. A note names the others."""
    searched, skipped = int(counts @ is_searched), counts * ~is_searched
    if not searched:
        raise TextcompError(
            "no word of the text can be pronounced. Give its --language, or a --lexicon."
        )
    if skipped.any():
        commonest = np.argsort(-skipped, kind="stable")[: np.count_nonzero(skipped)]
        session.notes.add(
            f"{skipped.sum():,} of the {counts.sum():,} words have no pronunciation, and were "
            f"not searched: {some(Coded(text.tokens.values, commonest).tolist(), 3)}."
        )
    return searched


def _written(text: Words, start: np.ndarray, length: np.ndarray) -> list[str]:
    places = ranges(start, start + length)[1]
    return list(map(" ".join, Words(text.tokens[places], offsets_of(length))))


def _headline(rates: list[tuple[str, float, str | None]], searched: int) -> str:
    (safest, lowest, _), (worst, highest, likeliest) = rates[0], rates[-1]
    if likeliest is None:
        return f"Nothing in these {searched:,} words is likely to set off a command."
    headline = (
        f"In these {searched:,} words, '{worst}' is set off about {highest:,.1f} times per "
        f"million, most easily by '{likeliest}'."
    )
    return headline + f" The safest is '{safest}', at {lowest:,.1f}." * (len(rates) > 1)
