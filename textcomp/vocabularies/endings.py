"""The endings that a spoken phrase has in common with one that is heard in its place.

A position is the state of the spoken phrase, with the point of the heard one in its low bits.
"""

from collections.abc import Callable, Sized

import numpy as np

from textcomp.phonetics.neighbours import ranges
from textcomp.vocabularies.dfa import LOW, MOST_WORDS, Network
from textcomp.vocabularies.nfa import Phrase

NEGLIGIBLE = 1e-12  # the probability of an ending that is not taken round a loop again


class Endings:
    """The ending `found[i]` is one of those from the position `starts[start[i]]`.

    Its `key` is a position's place with the number, in `ends`, of the groups in which both phrases
    end, and its `share` is how likely the spoken phrase is to end so.
    """

    def __init__(self, network: Network, starts: np.ndarray, ends: dict) -> None:
        table, self._words = network.automaton.table, list(network.automaton.numbers)
        positions, source, target, move = _reached(network, starts)
        state, point = positions >> 32, positions & LOW
        last = np.flatnonzero(table.final[state])
        last = last[network.follow(point[last], 0 * last) >= 0]
        pairs = zip(state[last].tolist(), point[last].tolist(), strict=True)
        groups = ((network.automaton.groups[s], network.ends(p)) for s, p in pairs)
        key = last << 32 | np.array([ends.setdefault(each, len(ends)) for each in groups], int)
        levels = [(key, table.final[state[last]], 0 * key, key)]
        entering = np.argsort(target)
        offsets = np.r_[target[entering].searchsorted(positions), len(target)]
        source = positions.searchsorted(source)
        # Of equally short endings, the first is shown, in the order of the side with fewer words.
        is_sorted = _sizes(network.moves, point) <= _sizes(network.automaton.moves, state)
        while len(levels[-1][0]) and len(levels) < MOST_WORDS:  # each has endings a word longer
            key, share = levels[-1][:2]
            is_kept = share > NEGLIGIBLE
            if not is_kept.all():  # an ending that is new is followed however unlikely it is
                is_kept |= ~np.isin(key, np.hstack([key[:0], *(each[0] for each in levels[:-1])]))
            kept = np.flatnonzero(is_kept)
            row, step = ranges(offsets[key[kept] >> 32], offsets[(key[kept] >> 32) + 1])
            row, step = kept[row], entering[step]
            order = np.lexsort((move[step], table.word[move[step]] * is_sorted[source[step]]))
            row, step = row[order], step[order]
            longer = source[step] << 32 | key[row] & LOW
            first, share = summed(longer, share[row] * table.probability[move[step]])
            levels.append((longer[first], share, table.word[move[step[first]]], key[row[first]]))
        key, share, word, rest = map(np.concatenate, zip(*levels, strict=True))
        first, self.share = summed(key, share)
        self.key, self._word = key[first], word[first].tolist()
        self._rest = self.key.searchsorted(rest[first]).tolist()
        owners = np.r_[positions[self.key >> 32], 1 << 62]
        alive = np.flatnonzero(owners[places := owners.searchsorted(starts)] == starts)
        row, self.found = ranges(places[alive], owners.searchsorted(starts[alive], "right"))
        self.start = alive[row]

    def suffix(self, ending: int) -> Phrase:
        """The shortest words of an ending."""
        words = []
        while word := self._word[ending]:
            words.append(self._words[word])
            ending = self._rest[ending]
        return tuple(words)


def _reached(network: Network, starts: np.ndarray) -> tuple[np.ndarray, ...]:
    """The positions that some lead to, and each step among them: source, target and move."""
    table, steps = network.automaton.table, list[tuple]()
    positions = fresh = _distinct(starts)
    while len(fresh) or not steps:
        spans = (table.offsets[(fresh >> 32) + side] for side in (0, 1))
        row, move, point = network.spelling(fresh & LOW, *spans, phrases=table.word[None])
        steps.append((fresh[row], table.target[move] << 32 | point, move))
        fresh = np.setdiff1d(_distinct(steps[-1][1]), positions, assume_unique=True)
        positions = np.sort(np.r_[positions, fresh], kind="stable")
    return positions, *map(np.concatenate, zip(*steps, strict=True))


def _sizes(moves: Callable[[int], Sized], places: np.ndarray) -> np.ndarray:
    sizes = np.bincount(places)
    sizes[sizes > 0] = [len(moves(place)) for place in np.flatnonzero(sizes).tolist()]
    return sizes[places]


def _distinct(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_counts=True)[0]  # which sorts; numpy hashes such keys slowly


def summed(keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each key in order, its first place and the sum of its weights."""
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return first, np.bincount(places, weights)
