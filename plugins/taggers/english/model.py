"""HanTa's English model: word and tag-trigram probabilities, with the C5 tags of CLAWS."""

import functools
import importlib.resources
from dataclasses import dataclass

import numpy as np

START, END = 1, 2  # HanTa's numbers for the edges of a sentence


@dataclass(frozen=True)
class Model:
    """Log probabilities. A tag is its index in `tags`: in order, then the edge of a sentence."""

    tags: list[str]
    transitions: np.ndarray  # of the third tag, given the first two
    index: dict[str, int]
    prior: np.ndarray
    case: np.ndarray  # that a word has no capital or has one, given its tag
    words: dict[str, list[tuple[int, float]]]  # of a word together with each tag that `names` names
    names: dict[int, str]


@functools.cache
def model() -> Model:
    from HanTa.HanoverTagger import HanoverTagger

    hanta = HanoverTagger(str(importlib.resources.files("HanTa") / "morphmodel_en.pgz"))
    numbers = [*sorted(hanta.LP_wtag, key=hanta.int2tag.get), END]
    index = {number: row for row, number in enumerate(numbers)} | {0: -1, START: -1}
    transitions = np.full((len(numbers),) * 3, -30, np.float32)
    for (first, second), following in hanta.LP_trans_word.items():
        if END not in (first, second):
            transitions[index[first], index[second]] = [following[tag] for tag in numbers]
    # The model comes from prose, where few sentences are commands.
    transitions[-1, -1, index[hanta.tag2int["VVB"]]] += 1.5
    names = hanta.int2tag
    return Model(
        tags=[names[number] for number in numbers],
        transitions=transitions,
        index={names[number]: row for row, number in enumerate(numbers)},
        prior=np.array([hanta.LP_wtag[number] for number in numbers[:-1]]),
        case=np.array([[hanta.LP_case_t[n][case] for case in (False, True)] for n in numbers[:-1]]),
        words=hanta.cache,
        names=names,
    )
