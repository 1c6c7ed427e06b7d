"""The tags that a word can have, whatever its context."""

import math
import re
from collections.abc import Sequence
from itertools import chain

import numpy as np

from textcomp.ragged import offsets_of

from .lemmas import table
from .model import model

MOST_TAGS = 5
BEAM = 6.0  # a tag this much less likely than a word's best, in logs, is not tried
ONCE = 14.6  # minus the log probability of a word that the model saw once
UNSEEN = 0.5  # the count that a word's spelling is worth
# The tags that a word can have, each with log P(word | tag) up to a constant.
CANDIDATES = np.dtype([("choices", "u1"), ("tags", "u1", MOST_TAGS), ("scores", "f4", MOST_TAGS)])

CLITIC = re.compile(
    r"(.+?)(n't|'(?:s|m|d|re|ve|ll))|(can)(not)|(gon|wan)(na)|(got)(ta)"
    r"|(do|does|did|is|are|was|were|has|have|could|would|should|ca)(nt)"
)
JOINED_ENDS = ("not", "na", "ta", "nt")
# Words that the model's written sources of about 1990 lack, or have in other senses.
COUNTS = {
    "gon": {"VVG": 50},
    "wan": {"VVB": 20, "VVI": 10},
    "ta": {"TO0": 50},
    "na": {"TO0": 50},
    "nt": {"XX0": 50},
    "im": {"PNP": 5},
    "am": {"NN0": 100},
    "pm": {"NN0": 200},
    "please": {"ITJ": 300},
} | {
    word: {"ITJ": 100}
    for word in ("uh", "um", "uhm", "er", "erm", "hm", "hmm", "mhm", "okay", "ok")
}
# For a word that no table has, the first pattern that fits says how likely each tag is.
SHAPES = [
    (r"\d+(st|nd|rd|th)$", {"ORD": 1.0}),
    (r"\d+s$", {"NN2": 1.0}),
    (r"[\d.,:/-]*\d[\d.,:/-]*$", {"CRD": 1.0}),
    (r"..+ly$", {"AV0": 0.7, "AJ0": 0.1, "NP0": 0.2}),
    (r"..+ing$", {"VVG": 0.5, "AJ0": 0.2, "NN1": 0.2, "NP0": 0.1}),
    (r"..+ed$", {"VVN": 0.35, "VVD": 0.2, "AJ0": 0.4, "NP0": 0.05}),
    (r"..+(al|ble|ful|ic|ish|ive|less|ous|ary|ian|ese|est)$", {"AJ0": 0.7, "NN1": 0.1, "NP0": 0.2}),
    (r"..+(ize|ise|ify|ate)$", {"VVI": 0.3, "VVB": 0.2, "NN1": 0.2, "AJ0": 0.1, "NP0": 0.2}),
    (r"..+(ion|ity|ment|ness|ism|ist|ship|nce)$", {"NN1": 0.9, "NP0": 0.1}),
    (r".+[^su]s$", {"NN2": 0.65, "VVZ": 0.05, "NP0": 0.3}),
    (r"", {"NN1": 0.35, "AJ0": 0.07, "VVI": 0.02, "VVB": 0.02, "NP0": 0.54}),
]
SHAPE = re.compile("|".join(f"(?P<_{row}>{pattern})" for row, (pattern, _) in enumerate(SHAPES)))
TWINS = {"VVI": "VVB", "VVB": "VVI", "VVD": "VVN", "VVN": "VVD"}


def pieces(token: str) -> list[str]:
    """A token in lower case as the model knows it: "Don’t" is "do" and "n't"."""
    word = token.lower().replace("’", "'")
    if ("'" in word or word.endswith(JOINED_ENDS)) and (match := CLITIC.fullmatch(word)):
        return [piece for piece in match.groups() if piece]
    return [word]


def mark_tag(word: str) -> str:
    if word in ("$", "£", "€", "¥", "%", "°"):
        return "NN0"
    if word in ("(", "[", "{"):
        return "PUL"
    if word in (")", "]", "}"):
        return "PUR"
    return {"&": "CJC"}.get(word, "PUQ" if word.strip("\"'`“”‘«»") == "" else "PUN")


def listed_tags(word: str) -> dict[str, float]:
    """How likely each tag is, from the classes and lemmas that the table of lemmas gives."""
    found: dict[str, float] = {}
    for kind, forms in table().items():
        if word not in forms:
            continue
        plain = word in forms[word].split("/")
        if kind == "noun":
            found["NN1" if plain else "NN2"] = 1
        elif kind == "adj":
            found["AJ0" if plain else "AJS" if word.endswith("st") else "AJC"] = 1
        elif kind == "adv":
            found["AV0"] = 1 if word.endswith("ly") else 0.1
        elif plain:
            found |= {"VVI": 0.6, "VVB": 0.4}
        elif word.endswith(("ing", "s")):
            found["VVZ" if word.endswith("s") else "VVG"] = 1
        else:
            found |= {"VVN": 0.6, "VVD": 0.4}
    return found


def tag_counts(word: str) -> dict[str, float]:
    """How often the model saw a word with each tag, smoothed."""
    if not word.isalnum() and not any(map(str.isalnum, word)):
        return {mark_tag(word): 1}
    hmm = model()
    counts: dict[str, float] = dict(COUNTS.get(word, ()))
    for number, joint in hmm.words.get(word, ()):
        tag, count = hmm.names[number], math.exp(joint + ONCE)
        if tag not in ("UNC", "!!!", "IN", "NN", "UNKNOWN"):  # unclassified, or slips
            counts[tag] = counts.get(tag, 0) + count
            if tag in TWINS:
                counts[TWINS[tag]] = counts.get(TWINS[tag], 0) + count / 20
    if listed := listed_tags(word):
        guess = listed | {"NP0": 0.1}
    elif counts:
        guess = {"NP0": 0.1}
    else:
        shape = SHAPE.match(word[-40:])
        assert shape and shape.lastgroup
        guess = SHAPES[int(shape.lastgroup[1:])][1]
    for tag, share in guess.items():
        counts[tag] = counts.get(tag, 0) + UNSEEN * share
    return counts


def candidates(words: Sequence[str], capitals: np.ndarray) -> np.ndarray:
    """Each word's likeliest tags: where its capital or lack of one is evidence, and where not."""
    hmm = model()
    counted = list(map(tag_counts, words))
    sizes = np.fromiter(map(len, counted), np.intp, len(counted))
    owners, firsts = np.arange(len(words)).repeat(sizes), offsets_of(sizes)[:-1].repeat(sizes)
    tags = np.fromiter(map(hmm.index.get, chain.from_iterable(counted)), np.intp)
    logs = np.log(np.fromiter(chain.from_iterable(map(dict.values, counted)), float))
    found = np.zeros((len(words), 2), CANDIDATES)
    ranks = np.arange(len(tags)) - firsts
    for column, joint in enumerate([logs + hmm.case[tags, capitals[owners]], logs]):
        order = np.lexsort((-joint, owners))
        is_tried = (ranks < MOST_TAGS) & (joint[order] > joint[order[firsts]] - BEAM)
        tried, place = order[is_tried], (owners[is_tried], column, ranks[is_tried])
        found["tags"][place] = tags[tried]
        found["scores"][place] = joint[tried] - hmm.prior[tags[tried]]
        found["choices"][:, column] = np.bincount(owners[is_tried], minlength=len(words))
    return found
