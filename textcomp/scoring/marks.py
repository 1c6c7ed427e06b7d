import re

_MARK = r"(?<!\S)(?:</?s>|<[\w/:-]{2,}>|\[[\w-]{3,}\]|\{[A-Z_]{2,}\}|\+\+\w+\+\+|!SIL)(?!\S)"
_MARK += r"|(?<=\w)\(\d\d?\)(?!\S)"


def without_marks(text: str) -> str:
    return " ".join(re.sub(_MARK, "", text).split())
