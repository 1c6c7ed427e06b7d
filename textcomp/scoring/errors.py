"""Counts the word and character errors of each utterance."""

from dataclasses import dataclass

import numpy as np

from textcomp.errors import TextcompError
from textcomp.ragged import offsets_of
from textcomp.records import Notes
from textcomp.scoring.alignment import EDIT_COSTS, SCLITE_COSTS, UNPAIRED, UNUSED, align
from textcomp.scoring.networks import EMPTY, FIRST_WORD, START, Alphabet, Networks, ScoringRules
from textcomp.scoring.pairing import Paired
from textcomp.text.characters import UNSPACED_SCRIPTS

LONGEST = 200_000  # words in an utterance: about twenty hours of speech
STRETCH = 200  # words, which is about a minute of speech
LONGEST_MEAN_WORD = 4  # characters, in Chinese, Japanese or Thai text that is segmented
COUNTS = ("words", "substitutions", "deletions", "insertions", "characters", "character_errors")


@dataclass(frozen=True)
class Errors:
    """One system's errors.

    `counts` has a value for each utterance under words, substitutions, deletions, insertions,
    characters and character_errors. `reference` and `hypothesis` are the texts that were scored.
    `confusions` has the columns spoken, heard and count, with "" for no word. `stretches` has
    utterance, words and errors for each stretch of 200 reference words or shorter utterance.
    """

    counts: dict[str, np.ndarray]
    reference: list[str]
    hypothesis: list[str]
    confusions: dict[str, np.ndarray]
    stretches: dict[str, np.ndarray]


def count_errors(paired: Paired, rules: ScoringRules, notes: Notes) -> dict[str, Errors]:
    """Align each system's utterances with the reference's."""
    alphabet = Alphabet(rules, paired.is_nist)
    said, *heard = map(alphabet.networks, [paired.reference, *paired.hypotheses.values()])
    for networks in [said, *heard]:
        if (lengths := np.diff(networks.offsets)).max() > LONGEST + 1:
            raise TextcompError(
                f"the utterance '{paired.ids[lengths.argmax()]}' has over {LONGEST:,} words, "
                "which is the limit. Cut it into shorter ones."
            )
    if alphabet.has_punctuation:
        notes.add("Punctuation around words is ignored; --keep-punctuation counts it.")
    if alphabet.has_optional_words and not rules.optional_words:
        notes.add("Words in (brackets) are scored as written; --optional-words forgives them.")
    sample = " ".join(paired.reference[:100])[:10_000]
    if len(UNSPACED_SCRIPTS.findall(sample)) > LONGEST_MEAN_WORD * len(sample.split()):
        notes.add("This script has no spaces between words, so go by cer, or segment the files.")
    words = np.array(list(alphabet.words), object)
    costs = SCLITE_COSTS if rules.sclite_costs else EDIT_COSTS
    return {
        name: _errors(said, system, align(said, system, costs), words)
        for name, system in zip(paired.hypotheses, heard, strict=True)
    }


def _errors(
    said: Networks, heard: Networks, partners: tuple[np.ndarray, np.ndarray], words: np.ndarray
) -> Errors:
    from rapidfuzz.distance import Levenshtein

    spoken, written = (
        (side.symbols >= FIRST_WORD) & (own != UNUSED)
        for side, own in zip((said, heard), partners, strict=True)
    )
    deleted, inserted = spoken & (partners[0] == UNPAIRED), written & (partners[1] == UNPAIRED)
    heard_as = np.where(partners[0] >= 0, heard.symbols.take(partners[0], mode="clip"), EMPTY)
    substituted = spoken & ~deleted & (heard_as != said.symbols)
    reference = _texts(said, spoken & ~(deleted & said.is_optional), words)
    hypothesis = _texts(heard, written & ~(inserted & heard.is_optional), words)
    deleted &= ~said.is_optional
    inserted &= ~heard.is_optional
    counts = [
        *(_sums(marked, said) for marked in (spoken, substituted, deleted)),
        _sums(inserted, heard),
        np.fromiter(map(len, reference), np.int64),
        np.fromiter(map(Levenshtein.distance, reference, hypothesis), np.int64),
    ]
    wrong, size = substituted | deleted, np.int64(len(words))
    keys = np.r_[
        said.symbols[wrong] * size + heard_as[wrong], EMPTY * size + heard.symbols[inserted]
    ]
    kinds, times = np.unique(keys, return_counts=True)
    spoken_words, heard_words = (words[symbols] for symbols in np.divmod(kinds, size))
    confusions = {"spoken": spoken_words, "heard": heard_words, "count": times}
    # An inserted word goes with the last paired word before it, or else with its START.
    anchors = partners[1].copy()
    anchors[heard.offsets[:-1]] = said.offsets[:-1]
    places = np.append(np.flatnonzero(wrong), np.maximum.accumulate(anchors)[inserted])
    stretches = _stretches(said, spoken, places)
    by_name = dict(zip(COUNTS, counts, strict=True))
    return Errors(by_name, reference, hypothesis, confusions, stretches)


def _stretches(said: Networks, spoken: np.ndarray, errors: np.ndarray) -> dict[str, np.ndarray]:
    """`errors` has the reference node of each."""
    each = np.maximum(np.diff(said.offsets) // STRETCH, 1)
    utterances = np.arange(len(each)).repeat(each)
    within = np.arange(len(utterances)) - offsets_of(each)[utterances]
    starts = said.offsets[utterances] + within * STRETCH
    return {
        "utterance": utterances,
        "words": np.add.reduceat(spoken, starts, dtype=np.int64),
        "errors": np.bincount(starts.searchsorted(errors, "right") - 1, minlength=len(starts)),
    }


def _sums(marked: np.ndarray, networks: Networks) -> np.ndarray:
    return np.add.reduceat(marked, networks.offsets[:-1], dtype=np.int64)


def _texts(networks: Networks, chosen: np.ndarray, words: np.ndarray) -> list[str]:
    """The chosen words of each utterance. START is spelt as a line end."""
    symbols = networks.symbols[chosen | (networks.symbols == START)]
    return list(map(str.strip, " ".join(words[symbols].tolist()).split("\n")[1:]))
