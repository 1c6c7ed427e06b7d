"""The one way in for commands: a list, a product's files, a database or Python become a grammar."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from textcomp.errors import TextcompError, UsageError, ambiguous, unknown
from textcomp.options import Option
from textcomp.reading.inputs import Input, file_input
from textcomp.records import Notes
from textcomp.safety.databases import database_place
from textcomp.vocabularies.expansions import MOST_VALUES, Origin
from textcomp.vocabularies.formats import CommandFiles, Values, read_grammar
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lexicons import SHEETS
from textcomp.vocabularies.lists import Listing, WordList, list_of, read_plain_list
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.storage import load_stored
from textcomp.vocabularies.wordings import all_commands
from textcomp.vocabularies.workspace import Workspace

MOST_LISTED = 20_000  # phrases of a command set that is read as a list

ListReader = Callable[[Input, Notes], WordList]


@dataclass(frozen=True)
class SetOptions:
    """Command sets.

    Args:
        slot: The values of a slot, as area=kitchen,hall or minutes=1..60 or name=FILE. Repeat it
            for each slot.
        ignore_slot: A slot that is only a filler, so that a change of its value is no error.
        rule: Start from these rules of a JSGF or SRGS grammar, not from its public or root ones.
        command_format: The format of the files, where their content does not tell. `textcomp
            plugins` lists the formats.
    """

    slot: Annotated[Sequence[str], Option(metavar="NAME=VALUES", repeats=True)] = ()
    ignore_slot: Annotated[Sequence[str], Option(metavar="NAME", repeats=True)] = ()
    rule: Annotated[Sequence[str], Option(metavar="NAME")] = ()
    command_format: Annotated[str | None, Option(metavar="NAME")] = None

    def read(
        self,
        listing: Listing,
        workspace: Workspace,
        language: str | None,
        wildcards: bool = False,
        plain: ListReader = read_plain_list,
    ) -> Grammar:
        """The grammar of a command set, or of a list from a file, from DB:NAME or from Python.

        With `wildcards`, a slot of free text is the word `*`, with the value `*`. `plain` reads a
        file that is in no command format.
        """
        files = replace(self.files(workspace, language), wildcards=wildcards)
        grammar = self.read_into(files, listing, plain)
        self.check(files, grammar)
        return grammar

    def listed(self, listing: Listing, workspace: Workspace, language: str | None) -> WordList:
        """The same as a list of all its phrases, which must be of modest size."""
        grammar = self.read(listing, workspace, language)
        if listed := grammar.listed or all_commands(Automaton(grammar), MOST_LISTED):
            if grammar.left_out:
                workspace.notes.add(grammar.omission)
            return listed
        raise grammar.error(
            f"this set has over {MOST_LISTED:,} commands, too many to list. Check it with `vocab`."
        )

    def files(self, workspace: Workspace, language: str | None) -> CommandFiles:
        slots: dict[str, Values] = {}
        for name, _, values in (given.partition("=") for given in self.slot):
            slots[name] = [*slots.get(name, ()), *_values(name, values, workspace)]
        return CommandFiles({}, workspace, slots, self.rule, language)

    def read_into(
        self, files: CommandFiles, listing: Listing, plain: ListReader = read_plain_list
    ) -> Grammar:
        """As `read`, but without checking that the options were of use."""
        workspace = files.workspace
        if not isinstance(listing, Path):
            return Grammar.of_list(list_of(listing))
        if database_place(listing):
            return Grammar.of_list(_stored(listing, workspace))
        if not listing.is_dir():
            source = file_input(listing, workspace.reading)  # once, since it may be a pipe
            files.texts = {listing: "" if source.extension in SHEETS else source.text()}
        if grammar := read_grammar(listing, files, self.command_format):
            return replace(grammar, ignored=frozenset(self.ignore_slot))
        if listing.is_dir():
            raise NoCommandsError(
                "this folder has no command set in a format that `textcomp plugins` lists. Name a "
                "file with one command a line.",
                file=listing,
            )
        return Grammar.of_list(plain(source, workspace.notes))

    def check(self, files: CommandFiles, grammar: Grammar) -> None:
        """Refuse options that the commands have no use for."""
        if grammar.listed and (self.slot or self.ignore_slot or self.rule or self.command_format):
            raise UsageError(
                "--slot, --ignore-slot, --rule and --command-format are for a grammar or command "
                "set, and no such file was found."
            )
        for name in sorted(files.slots.keys() - files.asked):
            raise UsageError(str(unknown("slot", name, sorted(files.asked))))
        if self.ignore_slot:
            slots = {*grammar.slots, *grammar.left_out}
            for name in sorted(set(self.ignore_slot) - slots):
                raise UsageError(str(unknown("slot", name, sorted(slots))))


class NoCommandsError(TextcompError):
    """A folder holds no command set."""


def _stored(place: Path, workspace: Workspace) -> WordList:
    path, name = database_place(place) or (place, None)
    _, rows = load_stored(workspace, "command_list", path, name)
    texts, intents, frequencies = ([row[at] for row in rows] for at in range(3))
    labels = [intent or text for text, intent, _ in rows] if any(intents) else None
    return WordList(texts, np.array(frequencies, float), labels, file=path).checked().merged()


def _values(name: str, given: str, workspace: Workspace) -> Values:
    if ends := re.fullmatch(r"(-?\d{1,12})\.\.(-?\d{1,12})", given):
        numbers = range(int(ends[1]), int(ends[2]) + 1)
        if not 0 < len(numbers) <= MOST_VALUES:
            raise UsageError(f"the range {given} needs from 1 to {MOST_VALUES:,} numbers.")
        return [(str(number), str(number), Origin()) for number in numbers]
    if not given.strip(", "):
        raise UsageError(f"--slot {name} has no values. Write --slot {name}=one,two.")
    is_file = "," not in given and bool(re.search(r"/|\.[a-z]{3,4}$", given))
    if not is_file and "," not in given and Path(given).is_file():
        if not Path(given).suffix:
            raise ambiguous(given, f"a value of the slot {name}")
        is_file = True
    listing = Path(given) if is_file else [said for said in given.split(",") if said.strip()]
    listed = SetOptions().listed(listing, workspace, None)
    origins = map(listed.origin, range(len(listed.texts)))
    return list(zip(listed.texts, listed.intents or listed.texts, origins, strict=True))
