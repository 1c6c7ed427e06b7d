"""The options that name a recogniser: its channel and its word model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from textcomp import Channel, Option, Session, UsageError
from textcomp.phonetics import Likelihoods, ModelOptions, Word
from textcomp.phonetics.calibration import CLARITIES, calibrated
from textcomp.phonetics.classes import own_classes, segment_types
from textcomp.phonetics.prediction import predict
from textcomp.vocabularies.channels import DEFAULT_CHANNEL, open_channel

MEASURED_UP_TO = 150  # words in the largest list whose error rate was measured


@dataclass(frozen=True)
class Scoring:
    """The word model.

    Args:
        model: overlap aligns words of any length and predicts best; positional is the paper's.
            Plugins add more.
        anchors: The phones that the positional model compares: all, paper (stressed vowels,
            stops and fricatives), or a list of phones.
        tolerance: In large vocabularies, skip far-fetched words that hold at most this much of
            any word's probability. 0 skips none.
        clarity: Above 1 for a recogniser that errs less than the channel says, below 1 for one
            that errs more.
    """

    model: Annotated[str, Option(metavar="NAME")] = "overlap"
    anchors: Annotated[Sequence[str], Option(metavar="PHONE")] = ("all",)
    tolerance: float = 0.001
    clarity: float = 1.0

    def __post_init__(self) -> None:
        if not 0 <= self.tolerance < 1:
            raise UsageError("--tolerance is a fraction. Give one from 0 to under 1.")
        if self.model == "overlap" and list(self.anchors) != ["all"]:
            raise UsageError("--anchors belongs to --model positional. Add that.")
        if not CLARITIES[0] <= self.clarity <= CLARITIES[1]:
            raise UsageError("--clarity takes a number from {} to {}.".format(*CLARITIES))

    def likelihoods(self, words: Sequence[Word], channel: Channel, session: Session) -> Likelihoods:
        options = ModelOptions(self.anchors, self.tolerance, self.clarity)
        return session.registry.get("word-model", self.model).likelihoods(words, channel, options)


def _plain_error_rate(model: Likelihoods) -> float:
    return predict(model, np.ones(len(model.words))).error_rate


@dataclass(frozen=True)
class Hearing(Scoring):
    """The recogniser.

    Args:
        channel: How phones are misheard: general, articulatory, a matrix or list of counts in a
            file, acoustic:FILE, or DB.duckdb:NAME. See `textcomp channel`.
        classes: Hear only working classes of phones: segments, or a file of your own.
        measured_error_rate: Your recogniser's error rate on this list, as in 0.12. It sets
            --clarity, and a note gives the value to use on other lists.
    """

    channel: Annotated[Path | Channel, Option(metavar="CHANNEL")] = Path(DEFAULT_CHANNEL)
    classes: Annotated[Path | None, Option(metavar="CLASSES")] = None
    measured_error_rate: Annotated[float | None, Option(metavar="RATE")] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.measured_error_rate is None:
            return
        if not 0 < self.measured_error_rate < 1:
            raise UsageError(
                "--measured-error-rate takes a fraction above 0 and below 1: 0.12 for 12%."
            )
        if self.clarity != 1:
            raise UsageError("--measured-error-rate sets --clarity. Give only one.")

    def model_of(
        self, words: Sequence[Word], session: Session, also: Sequence[Word] = ()
    ) -> Likelihoods:
        """The model of `words`, under a channel that is built for the words in `also` too."""
        channel = open_channel(self.channel, [*words, *also], session)
        return self.likelihoods(words, reduced(channel, self.classes), session)

    def listening_to(
        self,
        words: Sequence[Word],
        session: Session,
        also: Sequence[Word] = (),
        error_rate: Callable[[Likelihoods], float] = _plain_error_rate,
    ) -> Likelihoods:
        """The same, calibrated, and with notes on what it assumes.

        `error_rate` gives the figure that --measured-error-rate is a measurement of.
        """
        model = self.model_of(words, session, also)
        if self.model == "overlap" and Channel.GAP not in model.channel.heard:
            session.notes.add(
                "The channel has no <eps> counts, so a gap is taken to be as confusable as an "
                "average phone."
            )
        if self.measured_error_rate is not None:
            model = calibrated(model, self.measured_error_rate, error_rate)
            session.notes.add(
                f"The measured error rate is met at --clarity {model.options.clarity:.3f}. Give "
                "that for other lists on the same recogniser."
            )
        elif len(words) > MEASURED_UP_TO:
            session.notes.add(f"Rates were checked only on lists of up to {MEASURED_UP_TO} words.")
        session.notes.add(_assumption(model))
        return model


Hearing.__doc__ = (Hearing.__doc__ or "").rstrip() + (Scoring.__doc__ or "").partition("Args:")[2]


def check_rate(option: str, rate: float | None) -> None:
    if rate is not None and not 0 <= rate <= 1:
        raise UsageError(f"{option} takes a fraction from 0 to 1: 0.05 for 5%.")


def reduced(channel: Channel, classes: Path | None) -> Channel:
    if classes is None:
        return channel
    return segment_types(channel) if str(classes) == "segments" else own_classes(channel, classes)


def _assumption(model: Likelihoods) -> str:
    name, clarity = model.channel.name, model.options.clarity
    if name == DEFAULT_CHANNEL and clarity == 1:
        return (
            "Assumes the general channel, a typical recogniser in some noise: trust the ranking "
            "more than the rates, or give --measured-error-rate."
        )
    return f"Assumes the channel {name}" + f", at clarity {clarity:.3g}" * (clarity != 1) + "."
