"""`Matcher`: what `match` does, for a program that answers one transcript at a time."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from textcomp.extend.registry import Plugin
from textcomp.extend.signature import take_group
from textcomp.matching.interpreter import Interpreter, Match, Matching
from textcomp.matching.search import lattice
from textcomp.safety.ledger import recording
from textcomp.session import Session
from textcomp.text.verbalisation.cache import forgetting
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lists import Listing
from textcomp.vocabularies.pronunciation import Speech


class Matcher:
    """Finds the command that a transcript was meant as. Build it once, and call it for each.

    `commands` and the options are those of `match`, such as `slot="area=hall,kitchen"` or
    `min_score=0.7`. `notes` say what was left out or guessed. Threads can share a matcher, and it
    keeps no transcript.
    """

    def __init__(self, commands: str | Listing, *, plugins: Iterable[Plugin] = (), **options: Any):
        sets, speech, matching = (take_group(g, options) for g in (SetOptions, Speech, Matching))
        session = Session(plugins, **options)
        listing: Any = Path(commands) if isinstance(commands, str | os.PathLike) else commands
        with recording():
            grammar = sets.read(listing, session, speech.language, wildcards=True)
            self._interpreter = Interpreter(grammar, session, speech, matching)
        self.notes = session.notes.messages
        # So that the first answer is as quick as the others, load what is loaded on first use.
        lattice.native()
        word = self._interpreter.decoder.graph.words[0].text
        self.match(f"{word} frabjous brillig 12")

    def match(self, text: str) -> Match:
        """The likeliest command, which is true only if it is accepted."""
        if not isinstance(text, str):
            raise TypeError(f"a transcript is a string, not a {type(text).__name__}")
        with forgetting():
            return self._interpreter.match(text)

    __call__ = match
