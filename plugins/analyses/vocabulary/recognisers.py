"""The options that name a recogniser: its channel and its word model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import textcomp
from textcomp import Channel, Option, Session
from textcomp.errors import unknown
from textcomp.phonetics import Overlap, Positional, Word, WordModel, own_classes, segment_types
from textcomp.safety import database_place
from textcomp.vocabularies import (
    load_stored,
)

from ...channels.statistical import channel_of


@dataclass(frozen=True)
class Scoring:
    """The word model.

    Args:
        model: overlap aligns words of any length and predicts best; positional is the paper's.
        anchors: The phones that the positional model compares: all, paper (stressed vowels,
            stops and fricatives), or a list of phones.
        tolerance: In large vocabularies, skip far-fetched words that hold at most this much of
            any word's probability. 0 skips none.
    """

    model: Literal["overlap", "positional"] = "overlap"
    anchors: Annotated[Sequence[str], Option(metavar="PHONE")] = ("all",)
    tolerance: float = 0.001

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < 1:
            raise textcomp.UsageError("--tolerance is a fraction. Give one from 0 to under 1.")
        if self.model != "positional" and list(self.anchors) != ["all"]:
            raise textcomp.UsageError("--anchors belongs to --model positional. Add that.")

    def under(self, words: Sequence[Word], channel: Channel) -> WordModel:
        if self.model == "positional":
            return Positional(words, channel, self.anchors)
        return Overlap(words, channel, self.tolerance)


@dataclass(frozen=True)
class Recogniser(Scoring):
    """The recogniser.

    Args:
        channel: How phones are misheard: articulatory, a matrix or list of counts in a file,
            acoustic:FILE, or DB.duckdb:NAME. See `textcomp channel --help`.
        classes: Hear only working classes of phones: segments, or a file of your own.
    """

    channel: Annotated[Path | Channel, Option(metavar="CHANNEL")] = Path("articulatory")
    classes: Annotated[Path | None, Option(metavar="CLASSES")] = None

    def listening_to(
        self, words: Sequence[Word], session: Session, also: Sequence[Word] = ()
    ) -> WordModel:
        """The model of `words`, under a channel that is built for the words in `also` too."""
        channel = open_channel(self.channel, [*words, *also], session)
        model = self.under(words, reduced(channel, self.classes))
        if self.model == "overlap" and Channel.GAP not in model.channel.heard:
            session.notes.add(
                "The channel has no <eps> counts, so a gap is taken to be as confusable as an "
                "average phone."
            )
        return model


Recogniser.__doc__ = (Recogniser.__doc__ or "").rstrip() + (Scoring.__doc__ or "").partition(
    "Args:"
)[2]


def open_channel(given: Path | Channel, words: Iterable[Word], session: Session) -> Channel:
    """A channel by its source's name, or from a database or a file of counts."""
    if isinstance(given, Channel):
        return given
    sources = {source.name: source for source in session.registry.all("channel")}
    name, _, argument = str(given).partition(":")
    if name not in sources:
        if place := database_place(given):
            name, rows = load_stored(session, "channel", *place)
            return channel_of(f"{place[0].name}:{name}", rows)
        if str(given).isidentifier() and not given.exists():
            raise unknown("channel or file", name, sources)
        name, argument = "statistical", str(given)
    phones = sorted({phone for word in words for form in word.forms for phone in form})
    return sources[name].build(argument, phones)


def reduced(channel: Channel, classes: Path | None) -> Channel:
    if classes is None:
        return channel
    return segment_types(channel) if str(classes) == "segments" else own_classes(channel, classes)
