"""The tables and sentences that describe a prediction."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from textcomp import Coded, Table
from textcomp.errors import some
from textcomp.phonetics import (
    COMPLETE_UP_TO,
    KEEP_ABOVE,
    Form,
    Overlap,
    Prediction,
    Strings,
    WordModel,
    align,
)

ALIGNED_ROWS = 100


def one_row(figures: dict, caption: str = "", percent: Sequence[str] = ()) -> Table:
    return Table(
        {name: [value] for name, value in figures.items()}, caption=caption, percent=percent
    )


def confusions_table(model: WordModel, prediction: Prediction) -> Table:
    spoken, heard, probability = prediction.pairs
    texts = [word.text for word in model.words]
    shown = zip(spoken[:ALIGNED_ROWS].tolist(), heard[:ALIGNED_ROWS].tolist(), strict=True)
    aligned = [alignment(model, *pair) for pair in shown]
    caption = "The costliest first. In `phones`, P>B is P heard as B, and - is nothing."
    if len(texts) > COMPLETE_UP_TO:
        caption += f" Has each word's likeliest confusion, and all above {KEEP_ABOVE:.0%}."
    columns: dict[str, Any] = {
        "spoken": Coded(texts, spoken.astype(np.int32)),
        "heard": Coded(texts, heard.astype(np.int32)),
        "probability": probability,
        "phones": aligned + [None] * (len(spoken) - len(aligned)),
    }
    return Table(columns, caption=caption, preview=10, percent=["probability"])


def words_table(model: WordModel, prediction: Prediction) -> Table:
    order = np.argsort(-prediction.risks, kind="stable")
    words, rivals = [model.words[row] for row in order], prediction.rivals()
    columns: dict[str, Any] = {
        "word": [word.text for word in words],
        "risk": prediction.risks[order],
        "heard_as": [model.words[rivals[v]].text if v in rivals else None for v in order.tolist()],
        "phones": [word.phones for word in words],
        "source": [word.source for word in words],
    }
    caption = "`risk` is the chance that the word is misheard."
    return Table(columns, caption=caption, preview=10, percent=["risk"])


def homophones(model: WordModel) -> tuple[dict[str, Table], str]:
    """A table and a sentence, if any words sound the same."""
    groups = model.homophones()
    if not groups:
        return {}, ""
    names = [
        " = ".join(model.words[owner].text for owner in model.owners[forms]) for forms in groups
    ]
    columns = {"words": names, "phones": [" ".join(model.forms[forms[0]]) for forms in groups]}
    caption = "These are inseparable: said this way, they sound the same to this channel."
    sentence = f"Inseparable, as they sound the same: {some(names, 4)}. "
    return {"homophones": Table(columns, caption=caption, preview=10)}, sentence


def assumption(model: WordModel) -> str:
    name = model.channel.name
    if name == "articulatory":
        return (
            "Assumes the articulatory channel, a small recogniser in some noise: trust the "
            "ranking more than the rates."
        )
    return f"Assumes the channel {name}."


def alignment(model: WordModel, spoken: int, heard: int) -> str:
    """The closest forms of two words, with the phones that differ marked."""

    def apart(pair: tuple[Form, Form]) -> tuple[int, bool]:
        a, b = ([model.numbers[phone] for phone in form] for form in pair)
        return ((Counter(a) - Counter(b)) + (Counter(b) - Counter(a))).total(), a != b

    said, got = min(product(model.words[spoken].forms, model.words[heard].forms), key=apart)
    edits = np.stack([1 - np.eye(len(model.channel.phones) + 1)] * 3)
    costs = model.costs.steps + edits / 100 if isinstance(model, Overlap) else edits
    steps = align(Strings.of([said], model.numbers), Strings.of([got], model.numbers), costs)
    left, right, marks = iter(said), iter(got), []
    for a, b in zip(steps.spoken.tolist(), steps.heard.tolist(), strict=True):
        first, second = next(left) if a >= 0 else "-", next(right) if b >= 0 else "-"
        marks.append(first if a == b else f"{first}>{second}")
    return " ".join(marks)
