"""Praat TextGrids, long and short: the tiers that hold the transcript."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from textcomp import Document, Input
from textcomp.errors import some
from textcomp.text import without_marks

from .speech import conversation, split_at_pauses

_SILENCES = {"", "sil", "sp", "spn", "pau", "_", "#"}
# Tiers by their names, in order of preference.
_KINDS = (
    r"\b(utt(erance)?|sentence|phrase|transcript(ion)?|text)s?\b",
    r"\b(words?|ort(ho\w*)?|orthograph\w+)\b",
    r"^(?!.*\b(phon|segment|syll|mau\b|tones?\b|breaks?\b))",
    r"",
)
_ANNOTATION = r"\b(phon|syll|pos\b|tags?\b|gloss|transl|lemma)"
# Praat reads only the strings, numbers and flags that stand free; the rest is comment.
_VALUE = re.compile(
    r'"((?:[^"]|"")*+)"|![^\n]*|(?<![^\s=])([-+]?\.?\d[\d.]*(?:[eE][-+]?\d+)?|<\w+>)(?!\S)'
)

Interval = tuple[float, float, str]


class Tier(NamedTuple):
    name: str
    intervals: list[Interval]


def read(source: Input) -> Iterator[Document]:
    try:
        tiers = list(_interval_tiers(source.text()))
    except ValueError as error:
        raise source.error("not a whole TextGrid. Save it from Praat as a text file.") from error
    tiers = _chosen(source, tiers)
    turns = sorted(
        (start, _speaker(tier.name, len(tiers)), text)
        for tier in tiers
        for start, text in _sentences(tier)
    )
    yield from conversation(source, source.name, [(who or None, text) for _, who, text in turns])


def _interval_tiers(text: str) -> Iterator[Tier]:
    values = (m[2] or m[1].replace('""', '"') for m in _VALUE.finditer(text) if m[0][0] != "!")
    _, kind, _, _, flag = islice(values, 5)
    if kind != "TextGrid":
        raise ValueError(kind)
    [count] = islice(values, 1) if flag == "<exists>" else ["0"]
    for _ in range(int(count)):
        kind, name, _, _, size = islice(values, 5)
        width = 3 if kind == "IntervalTier" else 2
        items = [list(islice(values, width)) for _ in range(min(int(size), len(text)))]
        if kind == "IntervalTier":
            yield Tier(name, [(float(start), float(end), label) for start, end, label in items])


def _chosen(source: Input, tiers: list[Tier]) -> list[Tier]:
    if wanted := "|".join(map(re.escape, source.options.text_fields)):
        ending = re.compile(rf"(^|[ _/.-])(?:{wanted})$", re.IGNORECASE)
        choices = [[tier for tier in tiers if ending.search(tier.name.strip())]]
    else:
        plain = [tier for tier in tiers if not re.search(_ANNOTATION, _words(tier.name))] or tiers
        choices = [
            [tier for tier in plain if re.search(kind, _words(tier.name))] for kind in _KINDS
        ]
    if found := next(filter(None, choices), None):
        return found
    names = some(tier.name for tier in tiers) or "none"
    raise source.error(f"no such interval tier; it has {names}. Name one with --text-column.")


def _words(name: str) -> str:
    """`A_word`, `spk1Words` and `A - words` all say that they hold words."""
    return re.sub(r"[\d_]|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def _speaker(tier: str, tiers: int) -> str:
    """Aligners call a tier `Ann - words` or `Ann_word`, and people call it `Ann`."""
    speaker, dash, _ = tier.rpartition(" - ")
    if dash or tiers == 1:
        return speaker
    parts = re.split(r"[ _/.-]+", tier)
    return " ".join(p for p in parts if not re.search("|".join(_KINDS[:2]), p.lower())) or tier


def _sentences(tier: Tier) -> list[tuple[float, str]]:
    """An interval is a sentence, unless the tier has one word in each."""
    labelled = [(start, end, without_marks(label)) for start, end, label in tier.intervals]
    spoken = [interval for interval in labelled if interval[2] not in _SILENCES]
    if 10 * sum(" " in text or "。" in text for *_, text in spoken) > len(spoken):
        return [(start, text) for start, _, text in spoken]
    return split_at_pauses(spoken)
