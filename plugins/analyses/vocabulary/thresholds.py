"""`thresholds`: what it costs in rejections to make fewer errors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table, UsageError
from textcomp.phonetics.prediction import predict
from textcomp.vocabularies.acceptance import (
    LEVELS,
    Scale,
    measured_trials,
    predicted_trials,
    unbeaten,
)
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lists import Listing
from textcomp.vocabularies.pronunciation import Speech

from . import tables
from .comparison import rival_matrix
from .recogniser import Hearing, check_rate

RATES = ("rejection_rate", "error_rate")


@dataclass(frozen=True)
class Acceptance:
    """The thresholds.

    Args:
        nbest: Measure the curve on a table with a row per hypothesis: utterance, spoken, heard,
            score.
        scores: What the scores of --nbest are. Logarithms and costs are scaled to probabilities
            that sum to 1 in each list.
        max_error: Find the thresholds that reject least at this error rate or under.
        seed: For the prediction's simulated utterances.
    """

    nbest: Annotated[Path | None, Option(metavar="FILE")] = None
    scores: Scale = "auto"
    max_error: Annotated[float, Option(metavar="RATE")] = 0.01
    seed: int = 0

    def __post_init__(self) -> None:
        check_rate("--max-error", self.max_error)
        if self.seed < 0:
            raise UsageError("--seed cannot be negative.")


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("thresholds", thresholds))


def thresholds(
    words: Listing | None = None,
    *,
    session: Session,
    acceptance: Acceptance,
    commands: SetOptions,
    speech: Speech,
    hearing: Hearing,
) -> Result:
    """Trade a recogniser's errors for rejections, with two confidence thresholds.

    A word is accepted if its probability is above `min_score`, and above the second word's by
    more than `min_lead`. Both rates are shares of all utterances.

    Args:
        words: Predict the curve for this list of words. With intents, only a change is an error.

    Example:
        textcomp thresholds commands.txt --max-error 0.01
    """
    nbest, max_error = acceptance.nbest, acceptance.max_error
    if (words is None) == (nbest is None):
        raise UsageError("give either a list of words or --nbest.")
    inseparable, warning = dict[str, Table](), ""
    if words is not None:
        listed = commands.listed(words, session, speech.given_language(session))
        frequencies, intents = listed.frequencies, listed.intent_numbers
        model = hearing.listening_to(
            speech.words_of(session, listed),
            session,
            error_rate=lambda model: predict(model, frequencies, intents=intents).error_rate,
        )
        matrix = rival_matrix(model, listed)
        trials = predicted_trials(model, matrix, frequencies, intents, acceptance.seed)
        inseparable, warning = tables.homophones(model, listed)
        session.notes.add("Real recognisers scale scores differently: set thresholds with --nbest.")
    elif nbest:
        trials = measured_trials(nbest, acceptance.scores, session.notes, session.reading.encoding)
    rejected, wrong = (rates.ravel() for rates in trials.rates())
    front = unbeaten(rejected, wrong)
    choice = next(iter(front[wrong[front] <= max_error]), front[-1])

    def table(cells: np.ndarray, caption: str, preview: int | None = 0) -> Table:
        score, lead = LEVELS[np.array(np.divmod(cells, len(LEVELS)))]
        rates = dict(zip(RATES, (rejected[cells], wrong[cells]), strict=True))
        columns = {"min_score": score, "min_lead": lead, **rates}
        return Table(columns, caption=caption, preview=preview, percent=RATES)

    found = {
        "summary": table(np.array([choice]), "The thresholds to use.", None),
        "curve": table(front, "The thresholds that no others beat on both rates."),
        "grid": table(np.arange(len(wrong)), "Every pair of thresholds."),
    }
    headline = (
        f"{warning}Without thresholds, {wrong[0]:.1%} of utterances are misheard. "
        + f"No thresholds bring that to {max_error:.1%}. " * bool(wrong[choice] > max_error)
        + f"With these, {wrong[choice]:.1%} are, and {rejected[choice]:.1%} are rejected."
    )
    chart = textcomp.Lines("Errors against rejections", "curve", *RATES, mark=rejected[choice])
    return Result(found | inseparable, headline, charts=[chart])
