"""Who said what: the concatenated minimum-permutation word errors (cpWER) of each recording."""

from collections import defaultdict

import numpy as np

from textcomp.records import Segment
from textcomp.scoring.errors import HIT, SUBSTITUTION
from textcomp.scoring.networks import EMPTY
from textcomp.scoring.scores import Scores, Voice


def has_speakers(scores: Scores, system: str) -> bool:
    return all(any(name for _, name in scores.voices(side)) for side in (None, system))


def tells_speakers_apart(scores: Scores, system: str | None) -> bool:
    """Whether some recording has more than one speaker."""
    voices = set(scores.voices(system))
    return len(voices) > len(dict(voices))


def speaker_counts(scores: Scores, system: str) -> dict[str, np.ndarray]:
    """For each stretch, `cp_errors` and the words that were given to a `wrong_speaker`.

    A speaker's cp errors all go to the stretch in which they first speak.
    """
    sides = [_Voices(scores, side) for side in (None, system)]
    said, heard = sides
    rows, columns = _best_pairs(said, heard)
    pairs = scores.aligned(said.networks.take(rows), heard.networks.take(columns))
    errors = pairs.sums(pairs.is_wrong, pairs.said.offsets[:-1])

    whole, starts = scores.systems[system], scores.stretches.starts
    networks, firsts, voices = (whole.said, whole.heard), [], []
    for side, own, nodes, symbols in zip(sides, networks, whole.nodes, whole.symbols, strict=True):
        voices.append(side.codes[own.segments[nodes]])
        steps = np.flatnonzero(symbols != EMPTY)[::-1]
        firsts.append(np.zeros(len(side.networks), np.int64))
        firsts[-1][voices[-1][steps]] = whole.nodes[0][steps]
    nodes = np.where(rows == said.silent, firsts[1][columns], firsts[0][rows])
    partners = np.full(len(said.networks), -1)
    partners[rows] = columns
    is_wrong = np.isin(whole.kinds, (HIT, SUBSTITUTION)) & (partners[voices[0]] != voices[1])
    places = starts.searchsorted(nodes, "right") - 1
    return {
        "cp_errors": np.bincount(places, errors, len(starts)),
        "wrong_speaker": whole.sums(is_wrong, starts),
    }


class _Voices:
    """All that each speaker of each recording said, in time order. The last voice is silent."""

    def __init__(self, scores: Scores, system: str | None) -> None:
        paired = scores.paired
        by_row = paired.segments[system]
        texts = paired.reference if system is None else paired.hypotheses[system]
        spoken: dict[Voice, list[Segment]] = defaultdict(list)
        languages: dict[Voice, str] = {}
        for row, recording in enumerate(paired.recordings):
            for segment in by_row.get(row) or [Segment(None, texts[row])]:
                spoken[recording, segment.speaker].append(segment)
                languages[recording, segment.speaker] = scores.languages[row]
        self.recordings = [recording for recording, _ in spoken]
        self.silent = len(spoken)
        numbers = {voice: number for number, voice in enumerate(spoken)}
        self.codes = np.array([*map(numbers.get, scores.voices(system)), self.silent])  # by segment
        joined = [" ".join(each.text for each in _in_time(own)) for own in spoken.values()]
        self.networks = scores.builder.networks(
            [*joined, ""], [*languages.values(), scores.languages[0]], {}, system is not None
        )

    def words(self, voice: int) -> list[int]:
        return self.networks.symbols[self.networks.usual.row(voice)].tolist()


def _in_time(segments: list[Segment]) -> list[Segment]:
    are_timed = all(each.start is not None for each in segments)
    return sorted(segments, key=lambda each: each.start or 0) if are_timed else segments


def _best_pairs(said: _Voices, heard: _Voices) -> np.ndarray:
    """The pairs of voices with the fewest errors in their usual readings, as two rows."""
    from rapidfuzz.distance import Levenshtein
    from scipy.optimize import linear_sum_assignment

    recordings: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for place, side in enumerate((said, heard)):
        for voice, recording in enumerate(side.recordings):
            recordings[recording][place].append(voice)
    pairs = []
    for ours, theirs in recordings.values():
        size = max(len(ours), len(theirs))
        ours += [said.silent] * (size - len(ours))
        theirs += [heard.silent] * (size - len(theirs))
        others = list(map(heard.words, theirs))
        costs = [[Levenshtein.distance(own, b) for b in others] for own in map(said.words, ours)]
        pairs += [(ours[a], theirs[b]) for a, b in zip(*linear_sum_assignment(costs), strict=True)]
    return np.array(pairs).T
