"""The beam search, against a sum over every phrase and every alignment."""

import math
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textcomp
from textcomp.matching.interpreter import Interpreter, Matching
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.pronunciation import Speech

SLOTS = (["lock", "block", "stop"], ["the", "that"], ["door", "drawer", "store"])
COUNTS = {" ".join(words): 1 + number % 4 for number, words in enumerate(product(*SLOTS))}


@cache
def decoder():
    session = textcomp.Session()
    return Interpreter(
        SetOptions().read(COUNTS, session, "en"), session, Speech(), Matching()
    ).decoder


def likelihood(phrase, heard):
    """Over all ways to share the heard phones among the words, with none left over."""
    hearing = decoder().hearing
    swap, deletion, insertion, garbled, dropped, inside = hearing.steps
    sounds = [hearing.phones[phone] for phone in heard.phones]
    words = {word.text: word for word in decoder().graph.words}

    @cache
    def channel(said, got):
        total = float(not said and not got)
        if said and got:
            total += swap[said[0], got[0]] * channel(said[1:], got[1:])
        if said:
            total += deletion[said[0]] * channel(said[1:], got)
        if got:
            total += insertion[got[0]] * channel(said, got[1:])
        return total

    def word(text, start, end):
        got, forms = tuple(sounds[start:end]), words[text].forms
        ways = [dropped[len(form)] for form in forms if not got]
        for form, share in forms.items():
            said = tuple(hearing.phones[phone] for phone in form)
            ways.append(
                share / max(forms.values()) * (garbled * channel(said, got) + (said == got))
            )
        return max(ways) * (inside if got and end not in heard.edges else 1)

    first, second, third = phrase.split()
    size = len(sounds)
    cuts = ((a, b) for a in range(size + 1) for b in range(a, size + 1))
    return sum(word(first, 0, a) * word(second, a, b) * word(third, b, size) for a, b in cuts)


def check(words):
    heard = decoder().hear(words)
    expected = {phrase: count * likelihood(phrase, heard) for phrase, count in COUNTS.items()}
    total = math.fsum(expected.values())
    found = {candidate.label: candidate.share for candidate in decoder().search(heard)}
    for phrase, score in expected.items():
        assert found.get(phrase, 0) == pytest.approx(score / total, abs=0.02)


def test_shares_are_the_posterior_in_either_mode(either_mode):
    check(["clock", "that", "tour"])


@given(
    st.sampled_from(["luck", "blog", "top", "clock", "lock"]),
    st.sampled_from(["that", "they", "hat"]),
    st.sampled_from(["tour", "draw", "star", "door", "floor"]),
)
def test_shares_are_the_posterior(a, b, c):
    check([a, b, c])
