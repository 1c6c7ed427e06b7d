"""TalkBank CHAT transcripts: the words of the main tiers, as they were spoken."""

import re
from collections.abc import Iterator

from textcomp import Document, Input
from textcomp.text import without_marks

from .speech import Turn, conversation

_CODES = r"\x15[^\x15]*\x15|\[[^\[\]]*\]|\([\d:.]+\)|[<>‹›]"  # times, notes, pauses
# A word or a <group of words>, any codes of its own, and how often it was said.
_REPEATED = r"(<[^<>]*>|(?<![^\s<])[^\s<>\[\]]+)(?:\s*\[[^\[\]]*\])*?\s*\[[x×] ?(\d{1,2})\]"
_NOT_WORD = r"(?:xxx|yyy|www)\b|0|&(?!-)|\+"  # unheard, unsaid, events, linkers
_INSIDE_WORD = (
    r"↫[^↫]*↫|[@$].*|^&-"  # a stutter, a form marker, the mark of a filler
    r"|[():^ˈˌ≠↑↓∙∾↻Ἡ⌈⌉⌊⌋∆∇⁎°▁▔☺♋⁇∬Ϋ∮⇗↗→↘⇘≋≈∞≡§◉↺⁑⤇⤆‡„\x01-\x04]"  # how it was said
)


def read(source: Input) -> Iterator[Document]:
    turns: list[Turn] = []
    metadata = {}
    for tier, text in _tiers(source):
        if tier.startswith("*"):
            turns.append((tier[1:], _spoken(text)))
        elif tier in ("@Languages", "@Date", "@Situation", "@Media"):
            metadata[tier[1:].lower()] = text
    yield from conversation(source, source.name, turns, metadata)


def _tiers(source: Input) -> list[tuple[str, str]]:
    """Each tier's name and text. An indented line continues the one before."""
    tiers: list[tuple[str, list[str]]] = []
    for number, line in enumerate(source.lines(), 1):
        if line.startswith(("*", "%", "@")):
            name, _, text = line.partition(":")
            tiers.append((name.strip(), [text.strip()]))
        elif tiers and line[:1].isspace():
            tiers[-1][1].append(line.strip())
        elif line.strip():
            raise source.error("a CHAT line starts with @, *, % or a tab. Mend the line.", number)
    return [(name, " ".join(lines).strip()) for name, lines in tiers]


def _spoken(tier: str) -> str:
    tier = re.sub(_REPEATED, lambda said: f"{said[1]} " * int(said[2]), tier)
    words = [word for word in re.sub(_CODES, " ", tier).split() if not re.match(_NOT_WORD, word)]
    text = " ".join(re.sub(_INSIDE_WORD, "", word) for word in words)
    return without_marks(re.sub("[+_]", " ", text))
