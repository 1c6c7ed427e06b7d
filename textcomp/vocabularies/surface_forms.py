"""Pairs a recogniser's output with its reference, and learns surface forms from the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.phonetics.alignment import align, numbered, unit_costs
from textcomp.phonetics.phones import is_arpabet, is_silence, unstressed
from textcomp.phonetics.words import Form, Word, likeliest
from textcomp.reading.options import ReadOptions
from textcomp.records import Notes
from textcomp.runtime import Runtime
from textcomp.scoring.pairing import pair_transcripts
from textcomp.vocabularies.lexicons import folded
from textcomp.vocabularies.phonemizer import Phonemizer

LONGEST = 5000  # words or phones in an utterance; alignment grows with the square

Utterances = list[list[str]]


def read_pairs(
    ref: Path, hyp: Path, runtime: Runtime, reading: ReadOptions
) -> tuple[Utterances, Utterances]:
    """The words or phones of each utterance on both sides. A missing hypothesis is empty."""
    pairs = pair_transcripts(ref, [hyp], runtime, reading, layout="ids").plain()
    spoken, heard = (
        [text.split() for text in side] for side in (pairs.reference, *pairs.hypotheses.values())
    )
    for name, said, got in zip(pairs.ids, spoken, heard, strict=True):
        if max(len(said), len(got)) > LONGEST:
            raise TextcompError(
                f"the utterance '{name}' has over {LONGEST:,} words or phones, which is the "
                "limit. Cut it into shorter ones."
            )
    return spoken, heard


def tidy_phones(utterances: Sequence[Sequence[str]]) -> list[Form]:
    """Without silences and stress, and with ARPAbet in upper case."""
    symbols = {symbol for utterance in utterances for symbol in utterance}
    names = {symbol: unstressed(symbol) for symbol in symbols if not is_silence(unstressed(symbol))}
    if all(map(is_arpabet, names)) and len({n.islower() for n in names.values()}) == 1:
        names = {symbol: name.upper() for symbol, name in names.items()}
    return [tuple(names[s] for s in utterance if s in names) for utterance in utterances]


def phones_of_words(utterances: Utterances, phonemizer: Phonemizer, notes: Notes) -> list[Form]:
    """Each utterance in its words' likeliest forms."""
    words = _pronounced(utterances, phonemizer, notes)
    forms = {text: next(iter(word.forms)) for text, word in words.items()}
    return tidy_phones([[p for text in said for p in forms.get(text, ())] for said in utterances])


def observed_forms(
    spoken: Utterances,
    heard: Utterances,
    phonemizer: Phonemizer,
    notes: Notes,
    fewest: int,
) -> list[Word]:
    """Each word with the phones heard for it at least `fewest` times, or else its base forms."""
    words = _pronounced(spoken, phonemizer, notes)
    base = dict(zip(words, tidy_phones([next(iter(w.forms)) for w in words.values()]), strict=True))
    seen: dict[str, Counter[Form]] = defaultdict(Counter)
    said = [[text for text in utterance if text in words] for utterance in spoken]
    for text, form in _cut_into_words(said, base, tidy_phones(heard)):
        seen[folded(text)][form] += 1
    found = {}
    for text, word in words.items():
        forms = likeliest(pair for pair in seen[folded(text)].items() if pair[1] >= fewest)
        found[folded(text)] = Word(folded(text), forms, "observed") if forms else word
    return list(found.values())


def _pronounced(utterances: Utterances, phonemizer: Phonemizer, notes: Notes) -> dict[str, Word]:
    texts = sorted({text for said in utterances for text in said if any(map(str.isalnum, text))})
    words = {text: phonemizer.word(text, alone=False) for text in texts}
    if guessed := [text for text, word in words.items() if word.source == "generated"]:
        notes.add(f"Pronunciations were generated for {some(guessed)}.")
    return words


def _cut_into_words(
    said: Utterances, base: dict[str, Form], heard: list[Form]
) -> Iterator[tuple[str, Form]]:
    symbols = sorted({phone for form in (*base.values(), *heard) for phone in form})
    numbers = {phone: number for number, phone in enumerate(symbols)}
    spoken = numbered(
        [[phone for text in texts for phone in base[text]] for texts in said], numbers
    )
    steps = align(spoken, numbered(heard, numbers), unit_costs(len(symbols)))
    tokens = [text for texts in said for text in texts]
    owners = np.repeat(np.arange(len(tokens)), [len(base[text]) for text in tokens])
    # An inserted phone goes to the word before it, or to its utterance's first word.
    places = np.maximum(np.cumsum(steps.spoken >= 0) - 1, spoken.offsets[steps.pair])
    kept = (steps.heard >= 0) & (spoken.lengths[steps.pair] > 0)
    forms = defaultdict(list)
    for token, phone in zip(owners[places[kept]].tolist(), steps.heard[kept].tolist(), strict=True):
        forms[token].append(symbols[phone])
    return ((tokens[token], tuple(form)) for token, form in forms.items())
