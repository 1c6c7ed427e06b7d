"""The tables and sentences that describe a prediction."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from textcomp import Bars, Coded, Graph, Table
from textcomp.charts import Chart
from textcomp.errors import some
from textcomp.phonetics import Likelihoods
from textcomp.phonetics.information import Information
from textcomp.phonetics.prediction import COMPLETE_UP_TO, KEEP_ABOVE
from textcomp.vocabularies.causes import own_words
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.wordings import Wordings

from .comparison import Comparison, inseparable
from .findings import findings

FIRST_ALIGNED, ALIGNED_AT_ONCE = 100, 4096  # rows; a terminal shows only some of the first
SHORT_LIST = 20  # commands with intents; the confusions of more are shown as contrasts
STANDS_OUT = 0.01  # the probability of a confusion that is worth advice


def before_and_after(*sets: tuple[int, Information, float]) -> Table:
    """From the size, information and error rate of a set, and of the one that was chosen."""
    rows = [
        (name, size, information.equivalent_size, rate)
        for name, (size, information, rate) in zip(("before", "chosen"), sets, strict=True)
    ]
    names = ["set", "words", "equivalent_size", "error_rate"]
    return Table.from_rows(names, rows, percent=["error_rate"])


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


def report(
    comparison: Comparison, language: str | None, figures: str = ""
) -> tuple[dict[str, Table], dict[str, Table], str]:
    """The tables of confusions, that of homophones if there are any, and the headline."""
    listed, size = comparison.listed, len(comparison.listed.texts)
    is_grouped = listed.intents or comparison.costs.factors or any(" " in t for t in listed.texts)
    is_long = size > (SHORT_LIST if listed.intents else COMPLETE_UP_TO)
    is_summed_up = comparison.sample or comparison.costs.factors or (is_grouped and is_long)
    found = {"confusions": _confusions(comparison, 0 if is_summed_up else 10)}
    if is_summed_up or is_grouped:
        found |= findings(comparison, language, 10 if is_summed_up else 0)
    alike, warning = homophones(comparison.model, listed, comparison.inseparable)
    return found, alike, warning + (figures or _verdict(comparison)) + _advice(comparison, found)


def _confusions(comparison: Comparison, preview: int) -> Table:
    listed, (spoken, heard, probability) = comparison.listed, comparison.prediction.pairs
    caption = "The costliest first. In `phones`, P>B is P heard as B, and - is nothing."
    if len(listed.texts) > COMPLETE_UP_TO:
        caption += f" Has each word's likeliest confusion, and all above {KEEP_ABOVE:.0%}."
    texts, model, places = Coded.of(listed.texts), comparison.model, _places(listed, spoken)
    starts = [0, *range(FIRST_ALIGNED, len(spoken), ALIGNED_AT_ONCE), len(spoken)]
    batches: list[dict[str, Any]] = [
        {"spoken": texts[spoken[at]], "heard": texts[heard[at]], "probability": probability[at]}
        | {"phones": _Alignments(model, spoken[at], heard[at])}
        | {name: column[at] for name, column in places.items()}
        for at in starmap(slice, pairwise(starts))
    ]
    hidden = ["file"] * (not isinstance(listed, Wordings))
    look = {"caption": caption, "preview": preview, "percent": ["probability"], "hidden": hidden}
    return Table.streamed(list(batches[0]), len(spoken), lambda: batches, **look)


def words_table(comparison: Comparison) -> Table:
    listed, model, prediction = comparison.listed, comparison.model, comparison.prediction
    order = np.argsort(-prediction.risks, kind="stable")
    order = order[np.isin(order, comparison.commands)]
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
    columns |= _places(listed, order)
    caption, hidden = "`risk` is the chance that the word is misheard.", ["file", "line"]
    preview = 0 if listed.intents else 10
    return Table(columns, caption=caption, preview=preview, percent=["risk"], hidden=hidden)


def _places(listed: WordList, entries: np.ndarray) -> dict[str, Any]:
    """The columns `file` and `line`, for commands that came from files."""
    if listed.file is None:
        return {}
    files, lines = zip(*map(listed.origin, range(len(listed.texts))), strict=True)
    numbers = np.array(lines, object if None in lines else int)
    return {"file": Coded.of(map(str, files))[entries], "line": numbers[entries]}


def homophones(
    model: Likelihoods, listed: WordList, groups: dict[str, list[int]] | None = None
) -> tuple[dict[str, Table], str]:
    """A table and a sentence, if any words sound the same and do not mean the same."""
    if not (groups := inseparable(model, listed) if groups is None else groups):
        return {}, ""
    columns: dict[str, Any] = {
        "words": list(groups),
        "phones": [" ".join(model.forms[forms[0]]) for forms in groups.values()],
    }
    if intents := listed.intents:
        meanings = (dict.fromkeys(intents[w] for w in model.owners[f]) for f in groups.values())
        columns["intents"] = [" | ".join(each) for each in meanings]
    if listed.file:
        for side, at in (("", 0), ("heard_", -1)):
            owners = [model.owners[[forms[at], forms[-1 - at]]] for forms in groups.values()]
            places = [
                listed.origin(v, own_words(listed.texts[v], listed.texts[w])) for v, w in owners
            ]
            columns[f"{side}file"] = [str(place.file) for place in places]
            columns[f"{side}line"] = [place.line for place in places]
    caption = "These are inseparable: said this way, they sound the same to this channel."
    wordings = {name: set(name.split(" = ")) for name in groups}
    alike = [name for name, own in wordings.items() if len(own) > 1]
    clashing = [f"'{min(own)}'" for own in wordings.values() if len(own) == 1]
    sentence = f"Inseparable, as they sound the same: {some(alike, 4)}. " * bool(alike)
    sentence += f"With two meanings: {some(clashing, 4)}. " * bool(clashing)
    hidden = ["phones", "heard_file", "heard_line"] * bool(listed.intents)
    return {"homophones": Table(columns, caption=caption, preview=10, hidden=hidden)}, sentence


def charts(found: dict[str, Table]) -> list[Chart]:
    """A terminal draws only those whose tables it shows."""
    graph = ("Likeliest confusions", "confusions", "spoken", "heard", "probability")
    drawn: list[Chart] = [Graph(*graph, terminal=bool(found["confusions"].preview))]
    if "words" in found:
        is_shown = bool(found["words"].preview)
        drawn.append(Bars("Risk of being misheard", "words", ("word",), "risk", terminal=is_shown))
    return drawn


def _advice(comparison: Comparison, found: dict[str, Table]) -> str:
    """Which words to change first."""
    texts, (spoken, heard, probability) = comparison.listed.texts, comparison.prediction.pairs
    worst: dict[frozenset[int], str] = {}
    for v, w, p in zip(spoken[:6], heard[:6], probability, strict=False):
        if p >= STANDS_OUT and texts[v] != texts[w]:
            worst.setdefault(frozenset((v, w)), f"'{texts[v]}' / '{texts[w]}'")
    if not worst and not (probability >= STANDS_OUT).any():
        return " No pair stands out."
    if "contrasts" in found and found["contrasts"].preview:
        named = ", ".join(f"'{words}'" for words in found["contrasts"]["words"][:3])
        most = "Numbers aside, most" if "numbers" in found else "Most"
        return f"\n{most} errors come from {named}."
    return f"\nFirst change one of each pair: {', '.join(list(worst.values())[:3])}." * bool(worst)


def _verdict(comparison: Comparison) -> str:
    listed, prediction, size = comparison.listed, comparison.overall, len(comparison.commands)
    errors = "errors of intent or slot value" if listed.intents else "errors"
    among = "per command" if comparison.sample else f"among {size:,} command{'s' * (size != 1)}"
    return (
        f"Expect {prediction.error_rate:.1%} {errors} {among} (equivalent size "
        f"{prediction.information.equivalent_size:.2f}; 1 is perfect)."
    )
