"""The decoding graph: a grammar's automaton and its pronunciations, as the search's arrays."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from textcomp.matching.search import SLACK
from textcomp.phonetics.alignment import numbered
from textcomp.phonetics.words import Word
from textcomp.ragged import offsets_of
from textcomp.vocabularies.expansions import postorder
from textcomp.vocabularies.meanings import COMMAND, CONDITION, Tags
from textcomp.vocabularies.nfa import Automaton


class DecodingGraph:
    """The states in the order of speaking, each with its arcs, the likeliest first.

    `arcs` has each arc's word, target, prior and tags, and `endings` the ways to end in a state.
    Whatever needs a word that is not among `words` is left out.
    """

    def __init__(self, automaton: Automaton, words: Sequence[Word], phones: Mapping[str, int]):
        self.words = words
        places = {word.text: place for place, word in enumerate(words)}

        def targets(state: int) -> list[int]:
            moves = automaton.moves(state).items()
            return [target for word, ways in moves if word in places for target, _ in ways]

        @cache
        def meaningful(tags: Tags) -> Tags:
            ignored = (COMMAND, CONDITION, *automaton.grammar.ignored)
            return tuple(tag for tag in tags if tag[0] not in ignored)

        order = list(postorder(automaton.start, targets))[::-1]
        states = {state: number for number, state in enumerate(order)}
        self.arcs: list[tuple[int, int, float, Tags]] = []
        self.endings: list[dict[Tags, float]] = []
        sizes = []
        for state in order:
            own: dict[tuple[int, int, Tags], float] = defaultdict(float)
            endings: dict[Tags, float] = defaultdict(float)
            self.endings.append(endings)
            for word, ways in automaton.moves(state).items():
                for (target, tags), prior in ways.items():
                    if word in places:
                        own[places[word], states[target], meaningful(tags)] += prior
                    elif not word and state != automaton.start:  # silence is no command
                        endings[meaningful(tags)] += prior
            arcs = ((word, target, prior, tags) for (word, target, tags), prior in own.items())
            self.arcs += sorted(arcs, key=lambda arc: -arc[2])
            sizes.append(len(own))
        self.arrays = (
            offsets_of(np.array(sizes, np.int64)),
            np.array([arc[0] for arc in self.arcs], np.int32),
            np.array([arc[1] for arc in self.arcs], np.int32),
            np.array([arc[2] for arc in self.arcs], float),
            np.array([sum(endings.values()) for endings in self.endings], float),
        )
        forms = numbered([form for word in words for form in word.forms], phones)
        self.lexicon = (
            offsets_of(np.array([len(word.forms) for word in words], np.int64)),
            forms.offsets,
            forms.values,
            np.array([p / max(word.forms.values()) for word in words for p in word.forms.values()]),
            np.array([2 * max(map(len, word.forms)) + SLACK for word in words]),
        )
