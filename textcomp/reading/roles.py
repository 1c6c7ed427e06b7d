"""Keeps the turns of one role in chats."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from textcomp.errors import some
from textcomp.reading.batches import DocumentBatch, each_document
from textcomp.reading.columns import as_text, find_key, plain_name
from textcomp.reading.inputs import Input
from textcomp.records import Document

ROLE_COLUMNS = ("role", "from", "author.role", "speaker")
MOST_ROLES = 100  # that are remembered for a message
SAME_ROLES = {"human": "user", "prompter": "user", "gpt": "assistant", "model": "assistant"}


def role_of(document: Document) -> str | None:
    """In lower case, and as `user` or `assistant` where it is another name for those."""
    metadata = document.metadata or {}
    key = find_key(metadata, *ROLE_COLUMNS)
    return None if key is None else _usual(as_text(metadata[key]))


def of_role(source: Input, parts: Iterable[Document | DocumentBatch]) -> Iterator[Document]:
    """The turns that have the role which the options name. An input without roles is whole.

    A chat without such a turn is an empty text, so that its record is not lost.
    """
    wanted, roles = _usual(source.options.role or ""), dict[str, None]()
    for record, own in groupby(parts, _record_of):
        is_said = False
        for turn in each_document(own):
            if (role := role_of(turn)) and (len(roles) < MOST_ROLES or role == wanted):
                roles[role] = None
            if role == wanted or not roles:
                is_said = True
                yield turn
            elif source.is_rewritten and not record:  # a turn with a row of its own
                yield replace(turn, text="", sentences=None)
        if record and not is_said:
            yield replace(turn, text="", sentences=None, metadata=None)
    if roles and wanted not in roles:
        raise source.error(f"nobody has the role '{wanted}'. Choose from {some(roles)}.")


def _record_of(part: Document | DocumentBatch) -> tuple[int | None, str] | None:
    return (part.line, part.record) if isinstance(part, Document) and part.record else None


def _usual(role: str) -> str:
    return SAME_ROLES.get(role := plain_name(role).strip(".:"), role)
