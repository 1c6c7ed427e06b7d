"""Opens the channel that a user names: a plugin's, a stored one, or a file of counts."""

from collections.abc import Iterable
from pathlib import Path

from textcomp.errors import some, unknown
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.counts import channel_of
from textcomp.phonetics.general import borrow
from textcomp.phonetics.phones import describe
from textcomp.phonetics.symbols import phones_of
from textcomp.phonetics.words import Word
from textcomp.safety.databases import database_place
from textcomp.vocabularies.storage import load_stored
from textcomp.vocabularies.workspace import Workspace

DEFAULT_CHANNEL = "general"


def open_channel(
    given: Path | Channel, words: Iterable[Word], workspace: Workspace, also: Iterable[Word] = ()
) -> Channel:
    """A channel for `words`, and for those of the phones in `also` that are ARPAbet or IPA.

    A fitted channel borrows the phones that it lacks from the default.
    """
    phones = sorted(phones_of(words).union(filter(describe, phones_of(also))))
    channel, borrowed = borrow(_built(given, phones, workspace), phones)
    if borrowed:
        workspace.notes.add(
            f"The channel '{channel.name}' lacks {some(borrowed)}, so it borrows that from the "
            "general channel."
        )
    return channel


def _built(given: Path | Channel, phones: list[str], workspace: Workspace) -> Channel:
    """A channel by its source's name, or from a database or a file of counts."""
    if isinstance(given, Channel):
        return given
    sources = {source.name: source for source in workspace.registry.all("channel")}
    name, _, argument = str(given).partition(":")
    if name not in sources:
        if place := database_place(given):
            name, rows = load_stored(workspace, "channel", *place)
            return channel_of(f"{place[0].name}:{name}", rows)
        if str(given).isidentifier() and not given.exists():
            raise unknown("channel or file", name, sources)
        name, argument = "statistical", str(given)
    return sources[name].build(argument, phones)
