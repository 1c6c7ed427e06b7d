"""Reads commands from wherever they are kept: a list, a command set, a database or Python."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from textcomp.errors import TextcompError, UsageError
from textcomp.options import Option
from textcomp.reading.inputs import file_input
from textcomp.safety.databases import database_place
from textcomp.vocabularies.expansions import Grammar
from textcomp.vocabularies.formats import CommandFiles, Values, read_grammar
from textcomp.vocabularies.lexicons import SHEETS
from textcomp.vocabularies.lists import Listing, WordList, list_of, read_plain_list
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.sampling import all_commands
from textcomp.vocabularies.storage import load_stored
from textcomp.vocabularies.workspace import Workspace

MOST_LISTED = 20_000  # phrases of a command set that is read as a list, or values of a range


@dataclass(frozen=True)
class SetOptions:
    """Command sets.

    Args:
        slot: The values of a slot, as area=kitchen,hall or minutes=1..60 or name=FILE. Repeat it
            for each slot.
        rule: Start from these rules of a JSGF or SRGS grammar, not from its public or root ones.
        command_format: The format of the files, where their content does not tell. `textcomp
            plugins` lists the formats.
    """

    slot: Annotated[Sequence[str], Option(metavar="NAME=VALUES", repeats=True)] = ()
    rule: Annotated[Sequence[str], Option(metavar="NAME")] = ()
    command_format: Annotated[str | None, Option(metavar="NAME")] = None

    def read(
        self, listing: Listing, workspace: Workspace, language: str | None
    ) -> Grammar | WordList:
        """A command set, or a list from a file, from DB:NAME or from Python."""
        if not isinstance(listing, Path) or database_place(listing):
            self._refuse_options()
            return _stored(listing, workspace) if isinstance(listing, Path) else list_of(listing)
        if listing.is_dir():
            if grammar := self.grammar(listing, workspace, language):
                return grammar
            raise TextcompError(
                "this folder has no command set in a format that `textcomp plugins` lists. Name a "
                "file with one command a line.",
                file=listing,
            )
        source = file_input(listing, workspace.reading)  # once, since it may be a pipe
        text = "" if source.extension in SHEETS else source.text()
        grammar = self.grammar(listing, workspace, language, text)
        return grammar or read_plain_list(source, workspace.notes)

    def grammar(
        self, path: Path, workspace: Workspace, language: str | None, text: str | None = None
    ) -> Grammar | None:
        """The command set in a folder, or in a file with this `text`, if there is one."""
        slots: dict[str, Values] = {}
        for name, _, values in (given.partition("=") for given in self.slot):
            slots[name] = [*slots.get(name, ()), *_values(name, values, workspace)]
        files = CommandFiles(
            {} if text is None else {path: text}, workspace, slots, self.rule, language
        )
        if (grammar := read_grammar(path, files, self.command_format)) is None:
            self._refuse_options()
        return grammar

    def _refuse_options(self) -> None:
        if self.slot or self.rule or self.command_format:
            raise UsageError(
                "--slot, --rule and --command-format are for a grammar or command set, and no "
                "such file was found."
            )


def read_list(listing: Listing, workspace: Workspace) -> WordList:
    """Commands from a list, from DB:NAME, from Python, or from a command set of modest size."""
    found = SetOptions().read(listing, workspace, workspace.text.language)
    if isinstance(found, WordList):
        return found
    if listed := all_commands(Automaton(found), MOST_LISTED):
        return listed
    raise found.error(
        f"this set has over {MOST_LISTED:,} commands, too many to list. Check it with `vocab`."
    )


def _stored(place: Path, workspace: Workspace) -> WordList:
    path, name = database_place(place) or (place, None)
    _, rows = load_stored(workspace, "command_list", path, name)
    texts, intents, frequencies = ([row[at] for row in rows] for at in range(3))
    labels = [intent or text for text, intent, _ in rows] if any(intents) else None
    return WordList(texts, np.array(frequencies, float), labels, file=path).checked().merged()


def _values(name: str, given: str, workspace: Workspace) -> Values:
    if ends := re.fullmatch(r"(-?\d{1,12})\.\.(-?\d{1,12})", given):
        numbers = range(int(ends[1]), int(ends[2]) + 1)
        if not 0 < len(numbers) <= MOST_LISTED:
            raise UsageError(f"the range {given} needs from 1 to {MOST_LISTED:,} numbers.")
        return [(str(number), str(number)) for number in numbers]
    if not given.strip(", "):
        raise UsageError(f"--slot {name} has no values. Write --slot {name}=one,two.")
    is_file = "," not in given and bool(
        re.search(r"/|\.[a-z]{3,4}$", given) or Path(given).is_file()
    )
    listing = Path(given) if is_file else [said for said in given.split(",") if said.strip()]
    listed = read_list(listing, workspace)
    return list(zip(listed.texts, listed.intents or listed.texts, strict=True))
