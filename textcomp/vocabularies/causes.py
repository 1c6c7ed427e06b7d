"""Why two commands are confused and what that changes, and the team's say on both."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations, filterfalse
from pathlib import Path

from textcomp.errors import UsageError
from textcomp.reading.inputs import read_text
from textcomp.text.verbalisation.numbers import number_in_words
from textcomp.vocabularies.expansions import Origin
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.rivals import is_numeral

NOTHING = "(nothing)"

Sides = tuple[str, str]  # of what was said, and of what was heard


def differences(spoken: str, heard: str) -> list[Sides]:
    """The words of both phrases, at each place where they differ. A clash differs as a whole."""
    a, b = spoken.split(), heard.split()
    while a and b and a[-1] == b[-1]:
        del a[-1], b[-1]
    while a and b and a[0] == b[0]:
        del a[0], b[0]
    if set(a).isdisjoint(b):
        return [(" ".join(a), " ".join(b)) if a or b else (spoken, heard)]
    steps = SequenceMatcher(None, a, b, False).get_opcodes()
    return [(" ".join(a[i:j]), " ".join(b[k:m])) for kind, i, j, k, m in steps if kind != "equal"]


def cause_of(spoken: str, heard: str) -> Sides:
    """The words in which two phrases differ, at all such places."""
    said, got = zip(*differences(spoken, heard), strict=True)
    return " … ".join(filter(None, said)), " … ".join(filter(None, got))


def own_words(spoken: str, heard: str) -> str:
    """The words of one phrase that another does not have."""
    return cause_of(spoken, heard)[0] * (spoken != heard)


def change_of(spoken: str, heard: str) -> Sides:
    """The intents and slot values that only one of two meanings has."""
    a, b = (dict.fromkeys(re.split(", | or ", label)) for label in (spoken, heard))
    said, got = (", ".join(filterfalse(other.__contains__, own)) for own, other in ((a, b), (b, a)))
    return (said, got) if said or got else (spoken, heard)


def shown(sides: Sides, between: str = " / ") -> str:
    return between.join(side or NOTHING for side in sides)


def describe(spoken: str, heard: str, probability: float, change: str | None) -> str:
    """A confusion in one sentence."""
    what = f"would be heard as '{heard}' {probability:.1%} of the time"
    sentence = f"'{spoken}' {'has two meanings' if spoken == heard else what}"
    return f"{sentence} ({change})." if change else f"{sentence}."


def is_numeric(cause: Sides, language: str | None) -> bool:
    """Whether only numbers differ, in digits or in words."""
    words = " ".join(cause).replace("…", " ").replace("-", " ").split()
    return all(is_numeral(word) or word in _number_words(language or "en") for word in words)


@cache
def _number_words(language: str) -> set[str]:
    numbers = [*range(20), *range(20, 101, 10)]
    return {word for number in numbers for word in number_in_words(number, language).split()}


class AcceptedPairs:
    """The confusions that a team has decided to live with, as pairs of words or of commands."""

    def __init__(self, pairs: Iterable[Sides] = ()) -> None:
        self.pairs = set(map(_key, pairs))
        self.words = {word for pair in self.pairs for side in pair for word in side.split()}

    @classmethod
    def read(cls, path: Path, encoding: str | None) -> "AcceptedPairs":
        """From a file with a pair a line, as the tables write them."""
        pairs: list[Sides] = []
        for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
            if text := re.sub(r"(^|\s)#(\s.*|$)|^#.*", "", line).strip():
                splits = (re.split(mark, text) for mark in (r" / | = ", r"\t+", "[|;,]", "[/=>]"))
                sides = next((each for each in splits if len(each) > 1), text.split())
                if len(sides) != 2 and " = " not in text:
                    advice = "Write two words or commands, as in on / off."
                    raise Origin(path, number).error(f"'{text[:60]}' is no pair. {advice}")
                pairs += combinations(sides, 2)
        return cls(pairs)

    def covers(self, spoken: str, heard: str) -> bool:
        """Whether two commands are accepted, or the words in which they differ."""
        if not self.pairs:
            return False
        spoken, heard = spoken_key(spoken), spoken_key(heard)
        if self.words.isdisjoint(f"{spoken} {heard}".split()):
            return False
        places = differences(spoken, heard)
        candidates = [(spoken, heard), cause_of(spoken, heard), *places]
        return any(_key(pair) in self.pairs for pair in candidates)


def _key(pair: Sides) -> frozenset[str]:
    return frozenset(spoken_key(side.replace(NOTHING, "").replace("…", " ")) for side in pair)


class Costs:
    """How much worse than others an error is that involves some intent, slot value or word."""

    def __init__(self, given: Sequence[str] = ()) -> None:
        self.factors: dict[str, float] = {}
        for each in given:
            name, _, factor = each.rpartition("=")
            if not name or not re.fullmatch(r"\d{1,9}(\.\d+)?|\.\d+", factor) or not float(factor):
                raise UsageError(
                    f"--cost takes a name and a factor above 0, as in unlock=10, not '{each}'."
                )
            self.factors[name.strip().lower()] = float(factor)

    def of(self, commands: Iterable[tuple[str, str]]) -> float:
        """The highest cost among some commands, each a text with its meaning."""
        found: list[float] = []
        for text, label in commands if self.factors else ():
            parts, words = (
                {label.lower(), *re.split(", | or |; ", label.lower())},
                f" {text.lower()} ",
            )
            found += (
                f for name, f in self.factors.items() if name in parts or f" {name} " in words
            )
        return max(found, default=1.0)
