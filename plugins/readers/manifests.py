"""Lhotse and NeMo manifests: an utterance is a document."""

import re
from collections.abc import Iterator
from typing import Any

from textcomp import Document, Input
from textcomp.reading import DocumentBatch
from textcomp.reading.nested_records import Records

from .json_files import items
from .speech import utterances


def read_lhotse(source: Input) -> Iterator[Document | DocumentBatch]:
    return utterances(Records(source).documents(items(source)))


def is_lhotse(source: Input) -> bool:
    return _has_key(source, "supervisions") or _has_key(source, "recording_id")


def read_nemo(source: Input) -> Iterator[Document | DocumentBatch]:
    """An utterance is named by its audio file, with the folders if two files share a name."""
    paths = {_audio(item) for block in items(source) for item in block.values}
    is_enough = len({path.rpartition("/")[2] for path in paths}) == len(paths)

    def named(item: Any) -> Any:
        if not (path := _audio(item)):
            return item
        offset = f"@{item['offset']}" if item.get("offset") else ""
        return {"id": (path.rpartition("/")[2] if is_enough else path) + offset} | item

    blocks = (block._replace(values=list(map(named, block.values))) for block in items(source))
    return utterances(Records(source).documents(blocks))


def is_nemo(source: Input) -> bool:
    return _has_key(source, "audio_filepath")


def _audio(item: Any) -> str:
    path = str(item.get("audio_filepath") or "") if isinstance(item, dict) else ""
    return re.sub(r"\.\w+$", "", path.replace("\\", "/"))


def _has_key(source: Input, key: str) -> bool:
    """With a text key too, which a manifest of recordings alone lacks."""
    if f'"{key}"' not in source.head or not source.head.lstrip().startswith(("{", "[")):
        return False
    return any(f'"{name}"' in source.head for name in source.options.text_fields or ["text"])
