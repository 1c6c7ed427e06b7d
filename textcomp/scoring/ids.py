"""The ids of utterances: telling them from words, and matching two tools' spellings of them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from textcomp.reading.columns import as_text, plain_name

SHARE_WITH_IDS = 0.9  # of its lines, for a plain file to have ids
# The columns that usually hold a table's ids, the likeliest first.
KEY_COLUMNS = (  # noqa: SIM905
    "uttid utteranceid utt segmentid segid key uid audioid fileid clipid sampleid file filename "
    "filepath path audio audiopath audiofile audiofilepath wav wavpath wavfilename recordingid name"
).split()
_ID = re.compile(r"[\w./\\~][^\s,;!?'\"%]*(?<![.:])")
_SURE_ID = re.compile(
    r"_|\d[-/\\.]\w*[^\W\d]|[^\W\d]\w*[-/\\.]?\d{3}|\d{3}[^\W\d]|\d-\d+-\d|^0\d|\d{5}"
)
_WORD_WITH_DIGITS = re.compile(
    r"q[1-4]|h[12]|fy\d\d|mp[34]|b6|b12|ps[1-5]|co2|h2o|[2-8][dgk]|covid-19|\d+(st|nd|rd|th|s|[ap]m)",
    re.IGNORECASE,
)


def look_like_ids(lines: Sequence[str]) -> bool:
    """Whether most lines start with an id of their own, such as utt7 or a_b, and not a word."""
    fields = [line.split()[0] for line in lines]
    allowed = (1 - SHARE_WITH_IDS) * len(lines)
    if len(fields) - len(set(fields)) - 1 > allowed:
        return False
    doubtful = [
        field
        for field, line in zip(fields, lines, strict=True)
        if "\t" not in line.strip(" ") and not (_ID.fullmatch(field) and _SURE_ID.search(field))
    ]
    if len(doubtful) <= allowed:
        return True
    if all(map(_WORD_WITH_DIGITS.fullmatch, doubtful)) or not any(" " in s.strip() for s in lines):
        return False
    if all(map(str.isdecimal, doubtful)):
        numbers = sorted(map(int, doubtful))
        is_counted = numbers[0] < 2 and numbers[-1] - numbers[0] < len(numbers)
        return len(numbers) > 4 or (is_counted and len(numbers) > 1)
    # Short ids, such as u1 and u2, share their start.
    coded = [field for field in doubtful if _ID.fullmatch(field) and re.search(r"\d|\w-\w", field)]
    starts = {re.split(r"[\d-]", field.casefold())[0] for field in coded}
    are_alike = 2 * len(starts) <= len(coded) or len(coded) > 4
    is_lone_id = len(coded) == 1 and re.fullmatch(r"[A-Za-z][\w-]*\d", coded[0])
    return len(doubtful) - len(coded) <= allowed and bool(are_alike or is_lone_id)


def key_columns(columns: Mapping[str, Mapping[str, Any]], rows: int) -> dict[str, list[str]]:
    """The columns that have a different name or whole number in each row, the likeliest first."""
    found = {}
    for name, cells in columns.items():
        values = [as_text(cell).strip() for cell in cells.values()]
        is_measure = any(isinstance(cell, float) and cell % 1 for cell in cells.values())
        if len(set(values) - {""}) == rows and not is_measure:
            found[name] = values

    def rank(name: str) -> int:
        if is_key_name(name):
            return KEY_COLUMNS.index(plain_name(name))
        return len(KEY_COLUMNS) + all(map(str.isdecimal, found[name][:100]))

    return {name: found[name] for name in sorted(found, key=rank)}


def is_key_name(column: str) -> bool:
    return plain_name(column) in KEY_COLUMNS


def _audio_name(id_: str) -> str:
    name = id_.casefold().replace("\\", "/").rpartition("/")[2]
    return re.sub(r"\.(wav|flac|mp[34]|ogg|opus|m4a|sph|webm)$", "", name)


def matching_ids(said: Collection[str], heard: Collection[str]) -> dict[str, str]:
    """Each id's match: the same, or else in another case, without a path or without a channel."""
    known = set(heard)
    best = {id_: id_ for id_ in said if id_ in known}
    keys: list[Callable[[str], str]] = [
        str.casefold,
        _audio_name,
        lambda id_: re.sub(r"-[ab01]$", "", _audio_name(id_)),
    ]
    for key in keys:
        if len(best) == min(len(said), len(heard)):
            break
        ours, theirs = ({key(id_): id_ for id_ in ids} for ids in (said, heard))
        found = {id_: theirs[plain] for plain, id_ in ours.items() if plain in theirs}
        if len(ours) == len(said) and len(theirs) == len(heard) and len(found) > len(best):
            best = found
    return best
