"""Exact matches: transcripts that are commands, apart from how they are written."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import accumulate

from textcomp.matching.candidates import Candidate, by_meaning
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.meanings import Meaning, Tags
from textcomp.vocabularies.nfa import Automaton, Phrase
from textcomp.vocabularies.phonemizer import Phonemizer

FREE = "*"  # the word, and the value, of a slot that takes any text
MOST_PARSES = 2000  # kept at one place, in a grammar that is very ambiguous
# Factors on a parse, for each letter that it takes as free text and each space that it moves.
FREE_LETTER, MOVED_SPACE = 0.05, 1e-6


class Parser:
    """Case, punctuation, spaces and the spelling of numbers do not matter."""

    def __init__(self, automaton: Automaton, phonemizer: Phonemizer) -> None:
        self.automaton, self.phonemizer = automaton, phonemizer
        self.spellings = {word: self.keys(word) for word in automaton.vocabulary()}
        self.has_free_text = any(
            value == FREE for node in automaton.grammar.start.walk() for _, value in node.tags
        )
        if self.has_free_text:
            self.spellings.pop(FREE, None)
        self._spelt: dict[str, list[str]] = defaultdict(list)
        for word, keys in self.spellings.items():
            self._spelt["".join(keys)].append(word)
        self._beginnings = {text[:end] for text in self._spelt for end in range(len(text) + 1)}

    def words(self, text: str) -> list[str]:
        """A text's words as they are said."""
        return list(filter(spoken_key, self.phonemizer.spell_out(text).replace("-", " ").split()))

    def keys(self, text: str) -> list[str]:
        return list(map(spoken_key, self.words(text)))

    def keys_of(self, phrase: Sequence[str]) -> list[str]:
        return [key for word in phrase for key in self.spellings[word]]

    def parse(self, words: Sequence[str]) -> list[Candidate]:
        keys = list(map(spoken_key, words))
        letters, moves = "".join(keys), self.automaton.moves
        spaces = {at: number for number, at in enumerate(accumulate(map(len, keys), initial=0))}
        paths: dict[int, dict[tuple[int, Tags, Phrase], float]] = defaultdict(dict)
        paths[0][self.automaton.start, (), ()] = 1.0
        for at in range(len(letters)):
            if not paths.get(at):
                continue
            here = nlargest(MOST_PARSES, paths[at].items(), key=lambda path: path[1])
            steps = list(self._written(letters, at, spaces))
            if self.has_free_text and any(FREE in moves(state) for (state, _, _), _ in here):
                steps += _free(words, at, spaces)
            for word, text, end, factor in steps:
                for (state, tags, said), share in here:
                    for (target, more), prior in moves(state).get(word, {}).items():
                        filled = tuple((k, text if v == FREE == word else v) for k, v in more)
                        key = (target, tags + filled, (*said, text))
                        paths[end][key] = paths[end].get(key, 0) + max(
                            share * prior * factor, 1e-250
                        )
        return by_meaning(
            Candidate(Meaning.of(tags + more, self.automaton.grammar.ignored), share * prior, said)
            for (state, tags, said), share in paths[len(letters)].items()
            for (_, more), prior in moves(state).get("", {}).items()
            if said
        )

    def _written(self, letters: str, at: int, spaces: dict[int, int]) -> Iterator[tuple]:
        """The grammar's words that start here: each twice, with its end and a factor."""
        end = at + 1
        while end <= len(letters) and letters[at:end] in self._beginnings:
            for word in self._spelt.get(letters[at:end], ()):
                is_apart = at in spaces and end in spaces
                is_same = is_apart and spaces[end] - spaces[at] == len(self.spellings[word])
                yield word, word, end, 1 if is_same else MOVED_SPACE
            end += 1


def _free(words: Sequence[str], at: int, spaces: dict[int, int]) -> Iterator[tuple]:
    """The same for free text, which is whole words."""
    for end, number in spaces.items() if at in spaces else ():
        if end > at:
            yield FREE, " ".join(words[spaces[at] : number]), end, FREE_LETTER ** (end - at)
