"""Praat TextGrids, long and short: the tiers that hold the transcript."""

import re
from collections.abc import Iterator
from typing import Any

import textcomp
from textcomp import Document, Input
from textcomp.errors import some

from .speech import conversation, split_at_pauses, without_noises

_SILENCES = {"", "sil", "sp", "spn", "pau", "_", "#"}
# Tiers by their names, in order of preference.
_KINDS = (
    r"\b(utterance|sentence|phrase|transcript(ion)?|text)s?$",
    r"\b(words?|ort(ho\w*)?(-mau)?)$",
    r"^(?!.*\b(phon|segment|syll|mau\b))",
    r"",
)


def read(source: Input) -> Iterator[Document]:
    tiers = _chosen(source, _interval_tiers(source))
    turns = sorted(
        (start, _speaker(tier["name"], len(tiers)), text)
        for tier in tiers
        for start, text in _sentences(tier)
    )
    yield from conversation(source, source.name, [(who or None, text) for _, who, text in turns])


def recognises(source: Input) -> bool:
    return source.extension == ".textgrid" or source.head.startswith('File type = "ooTextFile')


def _interval_tiers(source: Input) -> list[dict[str, Any]]:
    from praatio.utilities.textgrid_io import parseTextgridStr

    text = source.text()
    try:
        tiers = parseTextgridStr(text.strip() + "\n")["tiers"]
        for tier in (tiers := [tier for tier in tiers if tier["class"] == "IntervalTier"]):
            tier["entries"] = [(float(a), float(b), label) for a, b, label in tier["entries"]]
    except Exception as error:  # the parser has no one kind of error
        raise source.error("not a whole TextGrid. Save it from Praat as a text file.") from error
    return tiers


def _chosen(source: Input, tiers: list[dict[str, Any]]) -> list[dict[str, Any]]:
    wanted = source.options.text_column
    for kind in [rf"(^| - ){re.escape(wanted)}$"] if wanted else _KINDS:
        if found := [tier for tier in tiers if re.search(kind, tier["name"].strip('" '), re.I)]:
            return found
    names = some(tier["name"] for tier in tiers) or "none"
    raise source.error(f"no such interval tier; it has {names}. Name one with --text-column.")


def _speaker(tier: str, tiers: int) -> str:
    """Aligners call a tier `Ann - words`, and people call it `Ann`."""
    speaker, dash, _ = tier.rpartition(" - ")
    return speaker if dash else tier if tiers > 1 else ""


def _sentences(tier: dict[str, Any]) -> list[tuple[float, str]]:
    """An interval is a sentence, unless the tier has one word in each."""
    labelled = [(start, end, without_noises(label)) for start, end, label in tier["entries"]]
    spoken = [interval for interval in labelled if interval[2] not in _SILENCES]
    if 10 * sum(" " in text or "。" in text for *_, text in spoken) > len(spoken):
        return [(start, text) for start, _, text in spoken]
    return split_at_pauses(spoken)


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    register(
        textcomp.Reader(
            "textgrid",
            "Praat TextGrids",
            read=read,
            extensions=[".textgrid"],
            recognises=recognises,
        )
    )
