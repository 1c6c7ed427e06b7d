"""Gives a transcript its command and probability, and accepts it by two thresholds."""

import json
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from textcomp.errors import UsageError
from textcomp.matching.candidates import Candidate
from textcomp.matching.decoder import NUMBERS, Decoder
from textcomp.matching.error_model import ErrorModel
from textcomp.matching.parser import Parser
from textcomp.matching.rejection import Differences, odds_against
from textcomp.options import Option
from textcomp.phonetics.channels import Channel
from textcomp.text.marks import without_marks
from textcomp.vocabularies.channels import DEFAULT_CHANNEL, open_channel
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.meanings import Meaning
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.pronunciation import Speech, pronounced
from textcomp.vocabularies.workspace import Workspace

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
LONGEST = 1000  # characters of a transcript that may be a command
RISKY_SCORE = 0.9  # what a command such as "unlock" needs, whatever the thresholds
CONTRADICTION = 3  # odds that it is meant as heard, given as much other speech as commands


@dataclass(frozen=True)
class Matching:
    """Matching.

    Args:
        channel: How phones are misheard, as in `vocab`: general, or your own from `channel`.
        min_score: Accept a command only if its probability is at least this.
        min_lead: And only if that is at least this much above the next command's.
        other_speech: The share of utterances that are no commands, which the probability allows
            for. Give 0 if only commands are ever said.
    """

    channel: Annotated[Path | Channel, Option(metavar="CHANNEL")] = Path(DEFAULT_CHANNEL)
    min_score: Annotated[float, Option(metavar="P")] = 0.6
    min_lead: Annotated[float, Option(metavar="P")] = 0.3
    other_speech: Annotated[float, Option(metavar="SHARE")] = 0.25

    def __post_init__(self) -> None:
        if not (0 <= self.min_score <= 1 and 0 <= self.min_lead <= 1):
            raise UsageError("--min-score and --min-lead are probabilities. Give 0 to 1.")
        if not 0 <= self.other_speech < 1:
            raise UsageError("--other-speech takes a share from 0 to under 1: 0.1 for a tenth.")


@dataclass(frozen=True)
class Match:
    """The likeliest command for a transcript. Act on it only if it is `accepted`, or true.

    A command without intent or slots is its own intent. `lead` is how far its `probability` is
    above the next command's. An `exact` one is the transcript itself, and is always accepted. One
    that is `unsafe` never is: the transcript contradicts it, or it is risky and not nearly certain.
    """

    command: str | None = None
    intent: str | None = None
    slots: dict[str, str] = field(default_factory=dict)
    probability: float = 0.0
    lead: float = 0.0
    accepted: bool = False
    exact: bool = False
    unsafe: bool = False

    def __bool__(self) -> bool:
        return self.accepted

    def passes(self, min_score: float, min_lead: float) -> bool:
        """Whether other thresholds would accept it."""
        is_sure = self.probability > 0 and self.probability >= min_score and self.lead >= min_lead
        return self.exact or (is_sure and not self.unsafe)


@cache
def shipped_weights() -> dict[str, Any]:
    """What `python benchmarks/matching fit` wrote."""
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))


class Interpreter:
    """A grammar that is ready for transcripts."""

    def __init__(self, grammar: Grammar, workspace: Workspace, speech: Speech, matching: Matching):
        self.matching, self.weights = matching, shipped_weights()
        self.automaton = Automaton(grammar)
        if grammar.left_out:
            workspace.notes.add(grammar.omission)
        texts = self.automaton.vocabulary()
        self.phonemizer = speech.phonemizer(workspace, texts, grammar.language)
        self.parser = Parser(self.automaton, self.phonemizer)
        texts = list(self.parser.spellings)
        spoken = [word.text for word in self.phonemizer.many(texts) if word]
        words = pronounced(self.phonemizer, spoken or texts, workspace, alone=False)
        # Transcripts have phones that no command has. The numbers supply most of them.
        others = filter(None, self.phonemizer.many(sorted(map(str, NUMBERS))))
        self.channel = open_channel(matching.channel, words, workspace, also=others)
        hearing = ErrorModel(self.channel, words, self.weights["hearing"])
        self.decoder = Decoder(self.parser, words, hearing)

    def words(self, text: str) -> list[str]:
        """The words of a transcript that may be a command."""
        return self.parser.words(without_marks(text)) if len(text) <= LONGEST else []

    def has_intent(self, name: str) -> bool:
        """Whether a match can have this intent."""
        found = self.parser.parse(self.words(name))
        return name.casefold() in self._intents or any(not each.meaning.label for each in found)

    @cached_property
    def _intents(self) -> set[str]:
        ways = [
            *(arc[3] for arc in self.decoder.graph.arcs),
            *chain(*self.decoder.graph.endings),
        ]
        ways += (command.tags for command in self.automaton.grammar.commands)
        names = {Meaning.of(tags).intent.casefold() for tags in set(ways)}
        return names - {""}

    def match(self, text: str) -> Match:
        if found := self.parser.parse(words := self.words(text)):
            if (tied := _tied(found)) > 1:
                return self._judged(Match(probability=1 / tied), found[0])
            chance = self.weights["exact"] * found[0].share
            return self._judged(
                Match(probability=chance, lead=_lead(found, chance), exact=True), found[0]
            )
        heard = self.decoder.hear(words)
        if not (found := self.decoder.search(heard)):
            return Match()
        differences = Differences(self.decoder, heard, found[0])
        explanations, weights = differences.explanations(), self.weights["rejection"]
        other_odds = self.matching.other_speech / (1 - self.matching.other_speech)
        against = odds_against(explanations, weights, other_odds)
        against += other_odds * CONTRADICTION * differences.is_contradicted
        chance = min(1 / (1 + against), self.weights["exact"])
        is_risky = self.decoder.cues.risky.search(" ".join(found[0].words).lower())
        unsafe = differences.is_contradicted or bool(is_risky and chance < RISKY_SCORE)
        return self._judged(
            Match(probability=chance, lead=_lead(found, chance), unsafe=unsafe), found[0]
        )

    def _judged(self, match: Match, best: Candidate) -> Match:
        accepted = match.passes(self.matching.min_score, self.matching.min_lead)
        command, slots = " ".join(best.words), best.meaning.slots
        return replace(match, command=command, intent=best.intent, slots=slots, accepted=accepted)


def _lead(found: list[Candidate], chance: float) -> float:
    return chance * (1 - found[1].share / found[0].share) if found[1:] else chance


def _tied(found: list[Candidate]) -> int:
    """How many intents the best parse's words have in its context."""
    best = found[0]
    same = (c for c in found if (c.words, c.meaning.context) == (best.words, best.meaning.context))
    return len({each.meaning.intent for each in same})
