"""Tags a batch. Python sees each distinct word once; the rest is done on arrays."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

import textcomp

from .lemmas import lemma
from .lexicon import CANDIDATES, candidates, pieces
from .model import model
from .universal import NAMED, Tagged, universal_tags
from .viterbi import best_tags

OPENERS = {'"', "“", "‘", "'", "(", ":", ".", "?", "!"}
REMEMBERED = 300_000  # forms, and lemmas
CAPITAL, LOWER, OPENER, CONTRACTION = 1, 2, 4, 8
ENTRY = np.dtype([("flags", "u1"), ("named", "u1"), ("candidates", CANDIDATES, 2)])

_entries: dict[str, bytes] = {}
_lemmas: dict[str, dict[str, str]] = {}  # by tag, then form


def entries(forms: Sequence[str]) -> np.ndarray:
    """An `ENTRY` for each form as written. That of a contraction is about its first part."""
    if len(_entries) > REMEMBERED:
        _entries.clear()
        _lemmas.clear()
    known = list(map(_entries.get, forms))
    if new := list(
        dict.fromkeys(form for form, entry in zip(forms, known, strict=True) if not entry)
    ):
        parts = list(map(pieces, new))
        named = {word: code for code, word in enumerate(NAMED)}
        rows = np.zeros(len(new), ENTRY)
        rows["flags"] = [
            CAPITAL * form[:1].isupper()
            + LOWER * form.islower()
            + OPENER * (form in OPENERS)
            + CONTRACTION * (len(split) > 1)
            for form, split in zip(new, parts, strict=True)
        ]
        rows["named"] = [named.get(split[0], 0) for split in parts]
        rows["candidates"] = candidates([split[0] for split in parts], rows["flags"] & CAPITAL)
        made = dict(zip(new, rows.view(f"V{ENTRY.itemsize}").tolist(), strict=True))
        _entries.update(made)
        known = list(map(made.get, forms, known))
    return np.frombuffer(b"".join(known), ENTRY)  # type: ignore[arg-type]


def says_nothing(flags: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Where letter case is no evidence: a capital at a start, and all of a one-case sentence."""
    starts = offsets[:-1][np.diff(offsets) > 0]
    has_both = np.bitwise_or.reduceat(flags, starts) & (CAPITAL | LOWER) == CAPITAL | LOWER
    opens = np.roll(flags & OPENER > 0, 1)
    opens[starts] = True
    return ~has_both.repeat(np.diff(starts, append=len(flags))) | (opens & (flags & CAPITAL > 0))


def lemmas_of(words: textcomp.Coded, tags: textcomp.Coded) -> textcomp.Coded:
    """Each pair of a form and a tag that occurs has a place of its own."""
    keys = tags.codes * np.intp(len(words.values)) + words.codes
    occurs = np.zeros((len(tags.values), len(words.values)), bool)
    occurs.ravel()[keys] = True
    found: list[str] = []
    for tag, row in zip(tags.values, occurs, strict=True):
        known = _lemmas.setdefault(tag, {})
        forms = [words.values[code] for code in np.flatnonzero(row).tolist()]
        known.update({form: lemma(pieces(form)[0], tag) for form in forms if form not in known})
        found += map(known.__getitem__, forms)
    places = np.empty(occurs.size, np.int32)
    places[np.flatnonzero(occurs)] = np.arange(len(found))
    return textcomp.Coded(found, places.take(keys))


def tag(words: textcomp.Words, _: textcomp.Texts) -> textcomp.Tags:
    """A contraction takes the tag and lemma of its first part."""
    if not len(words.tokens):
        return textcomp.Tags(words.tokens, words.tokens)
    hmm, forms, codes = model(), words.tokens.values, words.tokens.codes
    known = entries(forms)
    flags = known["flags"].take(codes)
    silent = says_nothing(flags, words.offsets)

    # The second part of a contraction is a word of its own for the model.
    is_joined = known["flags"] & CONTRACTION > 0
    clitics = entries([pieces(form)[1] for form in compress(forms, is_joined.tolist())])
    joined = np.flatnonzero(flags & CONTRACTION > 0)
    clitic_codes = (len(forms) - 1 + np.cumsum(is_joined))[codes[joined]]
    rows = np.insert(2 * codes + silent, joined + 1, 2 * clitic_codes + 1).astype(np.int32)
    offsets = words.offsets + np.searchsorted(joined, words.offsets)
    known = np.concatenate([known, clitics])

    edge = np.array([(1, len(hmm.tags) - 1, 0)], CANDIDATES)
    tags = best_tags(rows, offsets, np.append(known["candidates"], edge), hmm.transitions)
    named = textcomp.Coded(NAMED, known["named"].repeat(2).take(rows))
    capital = np.insert((flags & CAPITAL > 0) & ~silent, joined + 1, False)
    pos = universal_tags(Tagged(named, textcomp.Coded(hmm.tags, tags), capital, offsets))
    added = joined + np.arange(1, len(joined) + 1)
    lemmas = lemmas_of(words.tokens, textcomp.Coded(hmm.tags, np.delete(tags, added)))
    return textcomp.Tags(textcomp.Coded(pos.values, np.delete(pos.codes, added)), lemmas)


@textcomp.hookimpl
def register_taggers(register: textcomp.Register) -> None:
    summary = "English, by a trigram model and rules"
    register(textcomp.Tagger("english", summary, tag=tag, languages=["en"], holds_gil=False))
