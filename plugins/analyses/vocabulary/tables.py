"""The tables and sentences that describe a prediction."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from textcomp import Bars, Coded, Graph, Table
from textcomp.charts import Chart
from textcomp.errors import some
from textcomp.phonetics import COMPLETE_UP_TO, KEEP_ABOVE, Likelihoods
from textcomp.vocabularies.lists import WordList

from .comparing import Comparison, inseparable

FIRST_ALIGNED, ALIGNED_AT_ONCE = 100, 4096  # rows; a terminal shows only some of the first
CONTRASTED_PAIRS, LEAST_SHARE = 20_000, 1e-6  # of the confusions, and of the errors
SHORT_LIST = 20  # commands with intents; the confusions of more are shown as contrasts
STANDS_OUT = 0.01  # the probability of a confusion that is worth advice


def one_row(figures: dict, caption: str = "", percent: Sequence[str] = ()) -> Table:
    return Table(
        {name: [value] for name, value in figures.items()}, caption=caption, percent=percent
    )


class _Alignments(Sequence[str]):
    """A column of aligned phones, worked out when it is first read."""

    def __init__(self, model: Likelihoods, spoken: np.ndarray, heard: np.ndarray) -> None:
        self.model, self.spoken, self.heard = model, spoken, heard

    @cached_property
    def rows(self) -> list[str]:
        return self.model.aligned(self.spoken, self.heard)

    def __len__(self) -> int:
        return len(self.spoken)

    def __getitem__(self, place: Any) -> Any:
        return self.rows[place]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)


def confusion_tables(comparison: Comparison) -> dict[str, Table]:
    """The confused pairs of commands, and perhaps the words in which they differ."""
    listed = comparison.listed
    is_summed_up = listed.is_sample or bool(listed.intents and len(listed.texts) > SHORT_LIST)
    found = {"confusions": _confusions(comparison, 0 if is_summed_up else 10)}
    if is_summed_up or listed.intents:
        found["contrasts"] = _contrasts(comparison, 10 if is_summed_up else 0)
    return found


def _confusions(comparison: Comparison, preview: int) -> Table:
    listed, (spoken, heard, probability) = comparison.listed, comparison.prediction.pairs
    caption = "The costliest first. In `phones`, P>B is P heard as B, and - is nothing."
    if len(listed.texts) > COMPLETE_UP_TO:
        caption += f" Has each word's likeliest confusion, and all above {KEEP_ABOVE:.0%}."
    texts = Coded.of(listed.texts)
    columns: dict[str, Any] = {
        "spoken": texts[spoken],
        "heard": texts[heard],
        "probability": probability,
    }
    starts = [0, *range(FIRST_ALIGNED, len(spoken), ALIGNED_AT_ONCE), len(spoken)]
    batches = [
        {name: column[start:end] for name, column in columns.items()}
        | {"phones": _Alignments(comparison.model, spoken[start:end], heard[start:end])}
        for start, end in pairwise(starts)
    ]
    names, look = list(batches[0]), {"caption": caption, "preview": preview}
    return Table.streamed(names, len(spoken), lambda: batches, percent=["probability"], **look)


@dataclass
class _Contrast:
    words: tuple[str, str]
    example: str
    change: str | None
    share: float = 0


def _contrasts(comparison: Comparison, preview: int) -> Table:
    """A confusion joins a costlier one whose words it has too, if the change is the same."""
    listed, prediction = comparison.listed, comparison.prediction
    spoken, heard, probability = (side[:CONTRASTED_PAIRS] for side in prediction.pairs)
    shares = prediction.priors[spoken] * probability / (prediction.error_rate or 1)
    by_words: dict[frozenset[str], _Contrast] = {}
    by_change: dict[frozenset[str], list[frozenset[str]]] = defaultdict(list)
    for v, w, share in zip(spoken.tolist(), heard.tolist(), shares.tolist(), strict=True):
        if share < LEAST_SHARE:
            break
        words = _difference(listed.texts[v], listed.texts[w], " ")
        change = (
            _difference(listed.intents[v], listed.intents[w], ", ") if listed.intents else words
        )
        own, alike = _unordered(words), by_change[_unordered(change)]
        key = next((earlier for earlier in alike if earlier <= own), own)
        if key not in alike:
            alike.append(key)
        if key not in by_words:
            shown = _either(change, " > ") if listed.intents else None
            by_words[key] = _Contrast(words, listed.texts[v], shown)
        by_words[key].share += share
    ranked = sorted(by_words.values(), key=lambda contrast: -contrast.share)
    rows = [(_either(c.words, " / "), c.share, c.example, c.change) for c in ranked]
    caption = (
        "The words that are confused, with their `share` of all errors, the costliest `example`, "
        "and what would `change` in its meaning. One pair of numbers stands for all."
    )
    names = ["words", "share", "example", "change"]
    return Table.from_rows(names, rows, caption=caption, preview=preview, percent=["share"])


def _difference(said: str, heard: str, between: str) -> tuple[str, str]:
    a, b = said.split(between), heard.split(between)
    changes = [op for op in SequenceMatcher(None, a, b, False).get_opcodes() if op[0] != "equal"]
    first = [word for _, start, end, _, _ in changes for word in a[start:end]]
    second = [word for _, _, _, start, end in changes for word in b[start:end]]
    return between.join(first), between.join(second)


def _unordered(sides: tuple[str, str]) -> frozenset[str]:
    """The words of both sides, with all numbers alike. An empty side is a word too."""
    return frozenset(re.sub(r"\d[\d.,]*", "0", " ".join(sides)).split(" "))


def _either(sides: tuple[str, str], between: str) -> str:
    return between.join(side or "(nothing)" for side in sides)


def words_table(comparison: Comparison) -> Table:
    listed, model, prediction = comparison.listed, comparison.model, comparison.prediction
    order = np.argsort(-prediction.risks, kind="stable")
    order = order[listed.frequencies[order] > 0] if listed.is_sample else order
    words, rivals = [model.words[row] for row in order], prediction.rivals()
    columns: dict[str, Any] = {
        "word": [word.text for word in words],
        "risk": prediction.risks[order],
        "heard_as": [model.words[rivals[v]].text if v in rivals else None for v in order.tolist()],
        "phones": [word.phones for word in words],
        "source": [word.source for word in words],
    }
    if listed.intents:
        columns["intent"] = [listed.intents[row] for row in order]
    caption = "`risk` is the chance that the word is misheard."
    return Table(columns, caption=caption, preview=0 if listed.intents else 10, percent=["risk"])


def homophones(model: Likelihoods, listed: WordList | None = None) -> tuple[dict[str, Table], str]:
    """A table and a sentence, if any words sound the same and do not mean the same."""
    if not (groups := inseparable(model, listed)):
        return {}, ""
    columns = {
        "words": list(groups),
        "phones": [" ".join(model.forms[forms[0]]) for forms in groups.values()],
    }
    if listed and (intents := listed.intents):
        meanings = (dict.fromkeys(intents[w] for w in model.owners[f]) for f in groups.values())
        columns["intents"] = [" | ".join(each) for each in meanings]
    caption = "These are inseparable: said this way, they sound the same to this channel."
    sentence = f"Inseparable, as they sound the same: {some(groups, 4)}. "
    return {"homophones": Table(columns, caption=caption, preview=10)}, sentence


def charts(found: dict[str, Table]) -> list[Chart]:
    """A terminal draws only those whose tables it shows."""
    graph = ("Likeliest confusions", "confusions", "spoken", "heard", "probability")
    drawn: list[Chart] = [Graph(*graph, terminal=bool(found["confusions"].preview))]
    if "words" in found:
        is_shown = bool(found["words"].preview)
        drawn.append(Bars("Risk of being misheard", "words", ("word",), "risk", terminal=is_shown))
    return drawn


def advice(comparison: Comparison, found: dict[str, Table]) -> str:
    """Which words to change first."""
    texts, (spoken, heard, probability) = comparison.listed.texts, comparison.prediction.pairs
    worst: dict[frozenset[int], str] = {}
    for v, w, p in zip(spoken[:6], heard[:6], probability, strict=False):
        if p >= STANDS_OUT:
            worst.setdefault(frozenset((v, w)), f"'{texts[v]}' / '{texts[w]}'")
    if not worst:
        return " No pair stands out."
    if "contrasts" in found and found["contrasts"].preview:
        named = (
            "numbers such as " * bool(re.fullmatch(r"[\d.,]+ / [\d.,]+", words)) + f"'{words}'"
            for words in found["contrasts"]["words"][:3]
        )
        return f"\nMost errors come from {', '.join(named)}."
    return f"\nFirst change one of each pair: {', '.join(list(worst.values())[:3])}."


def verdict(comparison: Comparison) -> str:
    listed, prediction, size = comparison.listed, comparison.prediction, len(comparison.model.words)
    errors = "errors of intent or slot value" if listed.intents else "errors"
    among = "per command" if listed.is_sample else f"among {size:,} command{'s' * (size != 1)}"
    return (
        f"Expect {prediction.error_rate:.1%} {errors} {among} (equivalent size "
        f"{prediction.information.equivalent_size:.2f}; 1 is perfect)."
    )
