"""Keeps the turns of one role in chats."""

from collections.abc import Iterable, Iterator

from textcomp.errors import some
from textcomp.reading.columns import as_text, find_column
from textcomp.reading.inputs import Input
from textcomp.records import Document

ROLE_COLUMNS = ("role", "from", "author.role", "speaker")
SAME_ROLES = {"human": "user", "prompter": "user", "gpt": "assistant", "model": "assistant"}


def role_of(document: Document) -> str | None:
    """In lower case, and as `user` or `assistant` where it is another name for those."""
    metadata = document.metadata or {}
    place = find_column(metadata, *ROLE_COLUMNS)
    return None if place is None else _usual(as_text(list(metadata.values())[place]))


def of_role(source: Input, documents: Iterable[Document]) -> Iterator[Document]:
    """The documents that have the role which the options name. An input without roles is whole."""
    wanted, roles = _usual(source.options.role or ""), dict[str, None]()
    for document in documents:
        if role := role_of(document):
            roles |= {role: None} if len(roles) < 100 or role == wanted else {}
        if role == wanted or not roles:
            yield document
    if roles and wanted not in roles:
        raise source.error(f"nobody has the role '{wanted}'. Choose from {some(roles)}.")


def _usual(role: str) -> str:
    return SAME_ROLES.get(role := role.strip().casefold(), role)
