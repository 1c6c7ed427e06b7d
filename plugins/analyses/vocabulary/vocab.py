"""`vocab`: which words of a list will be confused."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table
from textcomp.charts import Chart
from textcomp.phonetics import Prediction, WordModel, predict
from textcomp.vocabularies import Listing, WordList, folded, read_list

from . import tables
from .options import Speech, check_rate, failure
from .recognisers import Recogniser

Gate = Literal["error-rate", "risk", "equivalent-size"]

MEASURED_UP_TO = 150


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("vocab", vocab))


def vocab(
    words: Listing | None = None,
    *,
    session: Session,
    speech: Speech,
    recogniser: Recogniser,
    add: Annotated[Sequence[str], Option(metavar="COMMAND")] = (),
    fail_above: Annotated[float | None, Option(metavar="LIMIT")] = None,
    gate: Gate = "error-rate",
) -> Result:
    """Predict which voice commands will be confused, before recording any audio.

    The equivalent size is how many words the recogniser still hesitates among after listening:
    1 is perfect. To replace the worst commands, see `synonyms` and `shortlist`.

    Args:
        words: One word or phrase a line, with its frequency after a tab or comma if you like.
            Without it, every word of --lexicon.
        add: New commands to check against the list. Put quotes around a phrase.
        fail_above: Exit with status 1 if the figure that --gate names is above this, as in 0.05.
        gate: The error rate of the list, the risk of its worst word, or its equivalent size.

    Example:
        textcomp vocab commands.txt --add "lights out" --fail-above 0.05
    """
    if gate != "equivalent-size":
        check_rate(f"--fail-above, with --gate {gate},", fail_above)
    elif not (fail_above is None or fail_above >= 1):
        raise textcomp.UsageError("an equivalent size is at least 1. Give a higher --fail-above.")
    if words is None and not speech.lexicon:
        raise textcomp.UsageError("give a list of words, one a line. See `textcomp vocab --help`.")
    listed = read_list(
        list(speech.pronouncer(session).lexicon) if words is None else words, session
    )
    frequencies = _with_additions(listed, add)
    model = recogniser.listening_to(speech.words(session, [*listed.texts, *add]), session)
    with session.progress("Comparing words", len(frequencies)) as advance:
        prediction = predict(model, frequencies, advance)
    inseparable, warning = tables.homophones(model)
    found = {"summary": _summary(model, prediction)}
    headline = warning + _verdict(model, prediction)
    if add:
        old = recogniser.under(model.words[: len(listed.texts)], model.channel)
        found["additions"], news = _additions(model, prediction, predict(old, listed.frequencies))
        headline = f"{news}\n{headline}"
    found["confusions"] = tables.confusions_table(model, prediction)
    found["words"] = tables.words_table(model, prediction)
    if len(model.words) > MEASURED_UP_TO:
        session.notes.add(
            f"Rates were checked on up to {MEASURED_UP_TO} words, where they run high."
        )
    if model.bound:
        session.notes.add(f"Pruning moved at most {model.bound:.2%} of any word's probability.")
    charts: list[Chart] = [
        textcomp.Graph("Likeliest confusions", "confusions", "spoken", "heard", "probability"),
        textcomp.Bars("Risk of being misheard", "words", ("word",), "risk"),
    ]
    failed = _failure(model, prediction, gate, fail_above)
    return Result(found | inseparable, headline, [tables.assumption(model)], charts, failed)


def _with_additions(listed: WordList, add: Sequence[str]) -> np.ndarray:
    """A new command is said as often as an average one."""
    seen = set(map(folded, listed.texts)) if add else set()
    for text in add:
        if folded(text) in seen:
            raise textcomp.TextcompError(f"'{text}' is in the list already. Add another command.")
        seen.add(folded(text))
    return np.r_[listed.frequencies, [listed.frequencies.mean()] * len(add)]


def _summary(model: WordModel, prediction: Prediction) -> Table:
    figures = {
        "words": len(model.words),
        **prediction.information.figures(),
        "error_rate": prediction.error_rate,
        "channel": model.channel.name,
    }
    caption = (
        "Before listening, the choice is among `effective_size` equally likely words; after, "
        "among `equivalent_size`. Entropies are in bits."
    )
    return tables.one_row(figures, caption, ["error_rate"])


def _verdict(model: WordModel, prediction: Prediction) -> str:
    size, (spoken, heard, probability) = len(model.words), prediction.pairs
    verdict = (
        f"Expect {prediction.error_rate:.1%} errors among {size:,} command{'s' * (size != 1)} "
        f"(equivalent size {prediction.information.equivalent_size:.2f}; 1 is perfect)."
    )
    worst: dict[frozenset[int], str] = {}
    for v, w, p in zip(spoken[:6], heard[:6], probability, strict=False):
        if p >= 0.01:
            worst.setdefault(
                frozenset((v, w)), f"'{model.words[v].text}' / '{model.words[w].text}'"
            )
    if not worst:
        return f"{verdict} No pair stands out."
    return f"{verdict}\nFirst change one of each pair: {', '.join(list(worst.values())[:3])}."


def _additions(model: WordModel, after: Prediction, before: Prediction) -> tuple[Table, str]:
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


def _failure(
    model: WordModel, prediction: Prediction, gate: Gate, limit: float | None
) -> str | None:
    worst = int(prediction.risks.argmax())
    what, figure, shape = {
        "error-rate": ("the error rate", prediction.error_rate, ".2%"),
        "risk": (f"the risk of '{model.words[worst].text}'", prediction.risks[worst], ".2%"),
        "equivalent-size": ("the equivalent size", prediction.information.equivalent_size, ".3f"),
    }[gate]
    return failure(what, figure, limit, shape)
