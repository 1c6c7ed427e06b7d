"""Transcribers' marks: what a text holds besides words."""

import re

_NAME = r"[^\W\d_][\w-]"
# A mark in any text. sql/macros/3_lines.sql has the same for concordances.
MARK = re.compile(rf"</?{_NAME}*>|\[{_NAME}+\]|\{{{_NAME}+\}}|\+\+{_NAME}*\+\+")
# In prose these may be words, so they are marks only in a file that is known to be a transcript.
_TRANSCRIPT_ONLY = r"<[\w/:-]{2,}>|\[\w[\w -]{2,40}\]|\{\w[\w-]+\}|\+\+?\w+\+\+?|!SIL|\(\( ?\)\)"
_VARIANT_NUMBER = r"(?<=[^\s()])\(\d{1,2}\)(?!\S)"
_IN_TRANSCRIPT = re.compile(
    rf"(?<!\S)(?:{MARK.pattern}|{_TRANSCRIPT_ONLY})(?![^\s.,;:!?])|{_VARIANT_NUMBER}"
)
_MAY_HAVE_MARK = re.compile(r"[<\[{+!(]").search


def is_mark(token: str) -> bool:
    """Whether a token is a transcriber's mark, such as `<s>`, `<unk>` or `[noise]`."""
    return bool(MARK.fullmatch(token))


def without_marks(text: str) -> str:
    """Drop the likes of `<s>`, `[laughter]`, `{NOISE}` and `++BREATH++`, and the 2 of `the(2)`."""
    return " ".join((_IN_TRANSCRIPT.sub("", text) if _MAY_HAVE_MARK(text) else text).split())
