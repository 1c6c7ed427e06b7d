"""Finds the commands that sound like a transcript, and how the best one differs from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np

from textcomp.matching.candidates import Candidate, by_meaning
from textcomp.matching.cues import cues_of
from textcomp.matching.error_model import ErrorModel
from textcomp.matching.graph import DecodingGraph
from textcomp.matching.parser import Parser
from textcomp.matching.search import EXTRA, lattice
from textcomp.phonetics.words import Form, Word
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.meanings import Meaning

MOST_PHONES = 250  # of a transcript that may be a command
PATHS_A_NODE = 4
NUMBERS = (*range(101), 1000)


class Step(NamedTuple):
    """A word of the command, or None for none, and the heard phones that stand for it."""

    word: Word | None
    start: int
    end: int
    likelihood: float
    prior: float


@dataclass(frozen=True)
class Heard:
    """A transcript's words, with their phones end to end."""

    keys: list[str]
    words: list[Word | None]
    phones: Form
    edges: list[int]  # where each word starts, and the last one ends
    courtesies: set[int]  # the starts of words such as "please"


class Decoder:
    """It is not changed by use, so threads can share it, and it keeps nothing that it hears."""

    def __init__(self, parser: Parser, words: Sequence[Word], hearing: ErrorModel) -> None:
        self.parser, self.hearing = parser, hearing
        self.cues = cues_of(parser.phonemizer.code)
        self.graph = DecodingGraph(parser.automaton, words, hearing.phones)
        self.numbers = {key for number in NUMBERS for key in parser.keys(str(number))}
        self._forms = {form for word in words for form in word.forms}

    def hear(self, said: Sequence[str]) -> Heard:
        if self.cues.is_unspaced:
            said = self.cues.courtesy.sub(" ", " ".join(said)).split()
        keys, words = list(map(spoken_key, said)), self.parser.phonemizer.forgetful().many(said)
        forms = list(map(self._form, words))
        edges = list(accumulate(map(len, forms), initial=0))
        columns = pairwise(accumulate((len(key) + 1 for key in keys), initial=0))
        spans = [found.span() for found in self.cues.courtesy.finditer(" ".join(keys))]
        courtesies = {
            edge
            for edge, (first, after) in zip(edges, columns, strict=False)
            if any(start <= first and after - 1 <= end for start, end in spans)
        }
        return Heard(keys, words, sum(forms, ()), edges, courtesies)

    def search(self, heard: Heard) -> list[Candidate]:
        """The likeliest meanings, the best first."""
        size, hearing, graph = len(heard.phones), self.hearing, self.graph
        if not 0 < size <= MOST_PHONES:
            return []
        sounds = np.array([hearing.phones.get(phone, hearing.other) for phone in heard.phones])
        is_edge = np.full(size + 1, self.cues.is_unspaced)
        is_edge[heard.edges] = True
        ends, extras = np.zeros(size + 1, int), np.zeros(size + 1)
        for start, end in pairwise(dict.fromkeys(heard.edges)):
            ends[start], extras[start] = end, hearing.extra(end - start, start in heard.courtesies)
        arrays = (sounds, is_edge, (ends, extras), np.empty(size + 1))
        work = size * (len(graph.endings) + 60 * len(graph.words))
        edges = lattice(graph.arrays, graph.lexicon, hearing.steps, arrays, work=work)
        return by_meaning(self._paths(edges, size))

    def steps(self, candidate: Candidate) -> list[Step]:
        words, arcs = self.graph.words, self.graph.arcs
        return [
            Step(None, start, end, likelihood, 1)
            if arc == EXTRA
            else Step(words[arcs[arc][0]], start, end, likelihood, arcs[arc][2])
            for start, _, arc, end, likelihood in candidate.path
        ]

    def _form(self, word: Word | None) -> Form:
        """Of a heard word's pronunciations, one that the grammar has, or else the likeliest."""
        forms = list(word.forms) if word else [()]
        return next(filter(self._forms.__contains__, forms), forms[0])

    def _paths(self, edges: list[tuple], size: int) -> Iterator[Candidate]:
        """Sum the lattice's paths by their tags, or by their words while they have none."""
        arcs, spellings = self.graph.arcs, self.graph.words
        # By node and by meaning so far: the sum of the paths, the best one's score, and that path.
        nodes: dict[tuple[int, int], dict] = defaultdict(dict)
        nodes[0, 0][(), ()] = [1.0, 1.0, ()]
        for node, own in groupby(edges, lambda edge: edge[:2]):
            paths = sorted(nodes[node].items(), key=lambda path: -path[1][0])[:PATHS_A_NODE]
            for edge in own:
                _, state, arc, end, likelihood = edge
                word, target, prior, more = (-1, state, 1, ()) if arc == EXTRA else arcs[arc]
                after, factor = nodes[end, target], prior * likelihood
                for (tags, words), (total, best, path) in paths:
                    tags += more
                    key = (tags, () if tags else words if arc == EXTRA else (*words, word))
                    kept = after.setdefault(key, [0.0, 0.0, ()])
                    kept[0] += total * factor
                    if best * factor >= kept[1]:
                        kept[1:] = best * factor, (*path, edge)
        for (at, state), ended in nodes.items():
            for more, prior in self.graph.endings[state].items() if at == size else ():
                for (tags, _), (total, _, path) in ended.items():
                    said = tuple(spellings[arcs[e[2]][0]].text for e in path if e[2] != EXTRA)
                    yield Candidate(Meaning.of(tags + more), total * prior, said, path)
