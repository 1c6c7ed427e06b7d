"""Fits the weights of `match`."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sets import CommandSet

from textcomp.matching.error_model import ErrorModel
from textcomp.matching.outcomes import Intention
from textcomp.matching.rejection import NO_COMMAND, Differences

# How often each kind of utterance is taken to occur, beside each source of commands.
SHARES = {"near misses": 0.2, "one word swapped": 0.05, "other requests": 0.45, "other talk": 0.25}
SIZE, RIDGE = 300, 0.4
# Evidence that can only speak for the command. All other can only speak against it.
FOR_THE_COMMAND = {
    "phones",
    "phones right",
    "log cost elsewhere",
    "same stem",
    "no word",
    "only function words",
    "a new function word",
}
STEPS = {"flatness": 0.1, "extra phone": 0.3, "dropped phone": 0.3}


class Example(NamedTuple):
    explanations: list
    is_command: bool
    is_right: bool
    weight: float


def is_meant(candidate, meant: list[Intention]) -> bool:
    own = Intention(candidate.intent or "", candidate.meaning.slots)
    return any(str(own).casefold() == str(each).casefold() for each in meant)


def inexact(each: CommandSet, utterances: Iterable) -> list:
    interpreter = each.interpreter
    words = ((interpreter.words(text), meant) for text, meant in utterances)
    return [(interpreter.decoder.hear(w), m) for w, m in words if not interpreter.parser.parse(w)]


def use_hearing(sets: Iterable[CommandSet], weights: dict) -> None:
    for each in sets:
        decoder = each.interpreter.decoder
        decoder.hearing = ErrorModel(each.interpreter.channel, decoder.graph.words, weights)


def fit_hearing(sets: list[CommandSet], start: dict) -> dict:
    """A coordinate search for the likelihood of the true meanings, on synthetic voices alone."""
    heard = [(each.interpreter.decoder, inexact(each, each.commands["voices"])) for each in sets]
    steps = {name: STEPS.get(name, 0.6) for name in start}

    def loss(weights: dict) -> float:
        use_hearing(sets, weights)
        shares = (
            sum(found.share for found in decoder.search(text) if is_meant(found, meant))
            for decoder, own in heard
            for text, meant in own
        )
        moved = sum(((weights[name] - start[name]) / step) ** 2 for name, step in steps.items())
        return 0.3 * moved - sum(math.log(share + 0.003) for share in shares)

    best, least = start, loss(start)
    for scale in (1, 0.5):
        for name, step in steps.items():
            for change in (scale * step, -scale * step):
                while (now := loss(tried := best | {name: round(best[name] + change, 3)})) < least:
                    best, least = tried, now
    return best


def examples(each: CommandSet) -> list[Example]:
    """The utterances that the model decides."""
    found, decoder = [], each.interpreter.decoder
    for kind, utterances in (each.commands | each.others).items():
        for heard, meant in inexact(each, utterances):
            if candidates := decoder.search(heard):
                differences = Differences(decoder, heard, candidates[0])
                weight = SHARES.get(kind, 1) * SIZE / len(utterances)
                is_right = is_meant(candidates[0], meant)
                found.append(Example(differences.explanations(), bool(meant), is_right, weight))
    return found


def fit_rejection(examples: list[Example]) -> dict:
    """By maximum likelihood, with a ridge, and with the sign of each weight fixed."""
    rows = [
        (number, {(kind, name): value for name, value in {"bias": 1, **evidence}.items()})
        for number, example in enumerate(examples)
        for kind, evidence in example.explanations
    ]
    names = list(dict.fromkeys(name for _, row in rows for name in row))
    table = np.array([[row.get(name, 0) for name in names] for _, row in rows], float)
    owners = np.array([number for number, _ in rows])
    is_command, is_right, weights = np.array([example[1:] for example in examples]).T
    is_other = np.array([kind in NO_COMMAND for each in examples for kind, _ in each.explanations])
    is_true = (is_right[owners] == 0) & (is_other != is_command[owners])
    offsets = is_other * math.log(sum(SHARES.values()))
    is_bias = np.array([name == "bias" for _, name in names])
    ridge = np.where(is_bias, 0.01, RIDGE)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((table @ values + offsets).clip(-50, 50))
        every, true = 1 + np.bincount(owners, odds), is_right + np.bincount(owners, odds * is_true)
        slopes = weights[owners] * odds * (1 / every[owners] - is_true / true[owners])
        total = weights @ np.log(every / true) + ridge @ values**2
        return total, table.T @ slopes + 2 * ridge * values

    bounds = [
        (None, None) if name == "bias" else (None, 0) if name in FOR_THE_COMMAND else (0, None)
        for _, name in names
    ]
    fitted: dict = {}
    values = minimize(loss, -3.0 * is_bias, jac=True, bounds=bounds).x.round(2).tolist()
    for (kind, name), value in zip(names, values, strict=True):
        fitted.setdefault(kind, {})[name] = value
    return fitted
