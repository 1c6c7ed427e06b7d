"""What transcripts hold besides words."""

import re

_MARK = re.compile(
    r"(?<!\S)(?:</?s>|<[\w/:-]{2,}>|\[\w[\w -]{2,40}\]|\{\w[\w-]+\}|\+\+?\w+\+\+?|!SIL|\(\( ?\)\))"
    r"(?![^\s.,;:!?])|(?<=[^\s()])\(\d{1,2}\)(?!\S)"
)
_MAY_HAVE_MARK = re.compile(r"[<\[{+!(]").search


def without_marks(text: str) -> str:
    """Drop the likes of `<s>`, `[laughter]`, `{NOISE}` and `++BREATH++`, and the 2 of `the(2)`."""
    return " ".join((_MARK.sub("", text) if _MAY_HAVE_MARK(text) else text).split())
