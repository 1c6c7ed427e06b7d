"""What a language's words tell of a request, beyond their sound.

cues.json has regular expressions for some languages, which meet a text in lower case and without
punctuation. requests.tsv counts the words and word pairs of the 15,000 training requests of
CLINC150, by Stefan Larson and colleagues (CC BY 3.0).
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import stopwords

from textcomp.phonetics.words import Word

FUNCTION_WORD = 700  # the count from which a word is one, such as "the" or "with"
TYPICAL = 1.0  # the fluency of any pair, in a language without counts
SMOOTHING = 10  # pairs that each word is taken to have beside those counted
REQUESTS = 15_000


class Cues:
    """A language's courtesies, which change nothing, and the words that change everything."""

    def __init__(self, entry: dict[str, Any], counts: dict[str, int], stop_words: Iterable[str]):
        self.stop_words = set(stop_words)
        self.counts, self.is_unspaced = counts, bool(entry.get("unspaced"))
        self._tokens = sum(n for key, n in counts.items() if " " not in key)
        shape = "(?:{})" if self.is_unspaced else r"(?<!\S)(?:{})(?!\S)"
        self.courtesy, self.negation, self.question, self.statement, self.risky = (
            re.compile(shape.format(entry.get(kind, "(?!)")))
            for kind in ("courtesy", "negation", "question", "statement", "risky")
        )
        self.knows_negations = "negation" in entry
        self.opposites = [set(group.split()) for group in entry.get("opposites", "").split("|")]
        self.reversing = entry["reversing"].split("|") if "reversing" in entry else []

    def fluency(self, words: Sequence[str], places: Iterable[int]) -> list[float]:
        """The log counts of the pairs that hold one of these words."""
        padded = [".", *words, "."]
        pairs = {f"{padded[at + n]} {padded[at + n + 1]}" for at in places for n in (0, 1)}
        return [math.log1p(self.counts.get(pair, 0)) if self.counts else TYPICAL for pair in pairs]

    def cohesion(self, words: Sequence[str]) -> float:
        """The log of how much likelier the words are as pairs of requests than one by one."""
        if not self.counts:
            return 0
        count, total = self.counts.get, 0.0
        for a, b in pairwise([".", *words, "."]):
            alone = (count(b, 0) + 0.5) / self._tokens
            paired = (count(f"{a} {b}", 0) + SMOOTHING * alone) / (count(a, 0) + SMOOTHING)
            total += math.log(paired if b == "." else paired / alone)
        return total

    def is_function_word(self, word: str) -> bool:
        if self.counts:
            return self.counts.get(word, 0) >= FUNCTION_WORD
        return len(word) <= 3 and word in self.stop_words

    def is_no_word(self, word: Word | None) -> bool:
        """Only English has a dictionary to tell by. Elsewhere all phones are generated."""
        return bool(self.counts and word and word.source == "generated")

    def contradict(self, heard: str, command: str) -> bool:
        """Whether what was heard denies, asks about or reverses the command."""
        heard, command = (
            " ".join(self.courtesy.sub("", each).split()) for each in (heard, command)
        )
        if self._negations(heard) - self._negations(command):
            return True
        if self.question.search(heard) and not self.question.search(command):
            return True
        got, meant = set(heard.split()), set(command.split())
        return any(self._are_opposite(a, b) for a in got - meant for b in meant - got)

    def _negations(self, text: str) -> Counter[str]:
        found = (each[0] for each in self.negation.finditer(text))
        return Counter("not" if word.endswith("n't") else word for word in found)

    def _are_opposite(self, a: str, b: str) -> bool:
        longer = (a == prefix + b or b == prefix + a for prefix in self.reversing)
        return any(group >= {a, b} for group in self.opposites) or any(longer)


@cache
def cues_of(language: str) -> Cues:
    main = language.partition("-")[0]
    entries = json.loads(Path(__file__).with_name("cues.json").read_text("utf-8"))
    table = Path(__file__).with_name("requests.tsv").read_text("utf-8") if main == "en" else ""
    counts = {key: int(n) for key, n in (line.split("\t") for line in table.splitlines())}
    counts |= {".": REQUESTS} if counts else {}
    entry = entries.get("zh" if main == "yue" else main, {})
    return Cues(entry, counts, stopwords.safe_get_stopwords(main))
