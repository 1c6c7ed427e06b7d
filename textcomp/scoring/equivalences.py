"""A user's own equivalences: groups of phrases that count as the same."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from textcomp.errors import TextcompError
from textcomp.reading.inputs import read_text
from textcomp.scoring.networks import CLOSE, READINGS, either
from textcomp.text.characters import UNSPACED_SCRIPTS

# The first of these that a line has stands between its phrases.
_SEPARATORS = [r"=>|->|→", r"\t", "=", r"\|", ";", ","]
_HEADER = re.compile(r"from|to|source|target|written|spoken|word|variants?|replacement|said|heard")
_GLM_CONTEXT = re.compile(r"\s/\s*\[[^\]]*\]\s*_+\s*\[[^\]]*\].*|\s;;.*")
_UNSPACED = UNSPACED_SCRIPTS.pattern
_TOKEN = re.compile(
    rf"{_UNSPACED}|(?:(?!{_UNSPACED})\w(?:['’](?=\w))?)+|[&+#@%$€£{READINGS}-{CLOSE}]"
)


def read_equivalences(source: Any, encoding: str | None = None) -> list[list[str]]:
    """The groups in a file with one on each line, in a JSON object, or in a dictionary."""
    if isinstance(source, Mapping):
        return [[key, *([own] if isinstance(own, str) else own)] for key, own in source.items()]
    text = read_text(source, encoding)
    if Path(source).suffix.lower() == ".json":
        return read_equivalences(_json_object(text, source))
    groups: list[list[str]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line.strip(",;\t") or line.startswith(("# ", ";;", "* ")) or line == "#":
            continue
        line = _GLM_CONTEXT.sub("", line)
        separator = next((each for each in _SEPARATORS if re.search(each, line)), r"\s+")
        # Several phrases may stand on the right, as in NIST's and fstalign's files.
        pattern = separator if separator in (";", ",") else rf"{separator}|;|\s/\s|(?<=\}})"
        group = [cell for each in re.split(pattern, line) if (cell := each.strip(' "[]{}'))]
        is_dropped = len(group) == 1 and separator != r"\s+"
        if len(group) != 2 and separator == r"\s+":
            raise TextcompError(
                "expected phrases that are the same, as in `wifi = why fie`. Mend the line.",
                file=source,
                line=number,
            )
        if groups or not all(_HEADER.fullmatch(cell.lower()) for cell in group):
            groups.append(group + [""] * is_dropped)
    return groups


def _json_object(text: str, file: Path) -> dict[str, Any]:
    try:
        found = json.loads(text)
    except ValueError as error:
        line = getattr(error, "lineno", None)
        raise TextcompError("not valid JSON. Mend it.", file=file, line=line) from error
    values = found.values() if isinstance(found, dict) else [None]
    if not all(
        isinstance(own, str | list) and all(isinstance(x, str) for x in own) for own in values
    ):
        raise TextcompError('expected phrases by phrase, as in {"wifi": "wi-fi"}.', file=file)
    return found


class Equivalences:
    """Writes each listed phrase of a text as an alternation over its group."""

    def __init__(self, groups: Iterable[Sequence[str]]) -> None:
        self._others: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for group in groups:
            for phrase in group:
                if key := tuple(map(_key, _TOKEN.findall(phrase))):
                    self._others[key] += [other for other in group if other != phrase]
        self._firsts = {key[0] for key in self._others}
        self._longest = max(map(len, self._others), default=0)

    def marked(self, text: str) -> str:
        found = list(_TOKEN.finditer(text))
        keys = [_key(token[0]) for token in found]
        parts, done, free = [], 0, 0
        for at in [at for at, key in enumerate(keys) if key in self._firsts]:
            for end in range(min(at + self._longest, len(keys)), at, -1) if at >= free else ():
                if others := self._others.get(tuple(keys[at:end])):
                    start, stop = found[at].start(), found[end - 1].end()
                    if _is_in_number(text, start, stop):
                        continue
                    ways = sorted([text[start:stop], *others], key=bool)
                    parts += [text[done:start], either(*ways)]
                    done, free = stop, end
                    break
        return " ".join([*parts, text[done:]])


def _key(token: str) -> str:
    return token.casefold().replace("’", "'")


def _is_in_number(text: str, start: int, stop: int) -> bool:
    edges = (text[max(start - 2, 0) : start + 1], text[stop - 1 : stop + 2])
    return any(re.fullmatch(r"\d[.,:]\d", edge) for edge in edges)
