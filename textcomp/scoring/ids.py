"""Matches the ids of utterances that two tools spell differently."""

import re
from collections.abc import Callable, Mapping
from typing import Any


def _audio_name(id_: str) -> str:
    return re.sub(r"\.(wav|flac|mp3|ogg|opus|m4a|sph)$", "", id_.casefold().rpartition("/")[2])


def matching_ids(said: Mapping[str, Any], heard: Mapping[str, Any]) -> dict[str, str]:
    """Each id's match: the same, or else in another case, without a path or without a channel."""
    best = {id_: id_ for id_ in said if id_ in heard}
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
