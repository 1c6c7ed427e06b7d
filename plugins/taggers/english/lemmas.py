"""Lemmas: LemmInflect's table of open-class words, then spelling rules."""

import functools
import gzip
import importlib.util
import re
from pathlib import Path

CLASSES = {"NN": "noun", "VV": "verb", "AJ": "adj"}
AUXILIARIES = {"VB": "be", "VH": "have", "VD": "do"}
INFLECTED = ("NN2", "VVZ", "VVD", "VVN", "VVG", "AJC", "AJS")
CLOSED = {
    "an": "a",
    "me": "i",
    "him": "he",
    "us": "we",
    "them": "they",
    "these": "this",
    "those": "that",
    "whom": "who",
    "n't": "not",
    "'ll": "will",
    "'d": "would",
    "ca": "can",
    "wo": "will",
    "sha": "shall",
}
EXCEPTIONS = {
    ("her", "PNP"): "she",
    ("gon", "VVG"): "go",
    ("wan", "VVB"): "want",
    ("wan", "VVI"): "want",
    ("leaves", "NN2"): "leaf",
    ("calories", "NN2"): "calorie",
}
STEM = r"(.*[aeiouy].*?)"
# For words outside the table, the first pattern that fits gives the lemma.
RULES = {
    ("NN2", "VVZ"): [(r"(..+)ies", r"\1y"), (r"(.+(?:ss|x|zz|ch|sh))es|(.+[^su])s", r"\1\2")],
    ("VVD", "VVN", "VVG"): [
        (r"(..+)ied", r"\1y"),
        (STEM + r"([bgmnprt])\2(?:ed|ing)", r"\1\2"),
        (r"(.+(?:[cuv]|[^aeo][aiouy][sz]|[^eo]at|[^aeilorw]l|[dr]g))(?:ed|ing)", r"\1e"),
        (STEM + r"(?:ed|ing)", r"\1"),
    ],
}


@functools.cache
def table() -> dict[str, dict[str, str]]:
    """By class and form, `lemma/lemma` with the likeliest first.

    Importing LemmInflect itself would load spaCy.
    """
    package = importlib.util.find_spec("lemminflect")
    assert package and package.origin
    path = Path(package.origin).with_name("resources") / "lemma_lu.csv.gz"
    fields = gzip.decompress(path.read_bytes()).decode().strip().replace("\n", ",").split(",")
    found: dict[str, dict[str, str]] = {kind: {} for kind in sorted(set(fields[1::3]))}
    for form, kind, lemmas in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        found[kind][form] = lemmas
    return found


def lemma(word: str, tag: str) -> str:
    """The lemma of a lower-case word with a C5 tag."""
    if tag[:2] in AUXILIARIES:
        return AUXILIARIES[tag[:2]]
    if (word, tag) in EXCEPTIONS:
        return EXCEPTIONS[word, tag]
    if tag not in INFLECTED:
        return word if tag == "NP0" else CLOSED.get(word, word)
    if known := table()[CLASSES[tag[:2]]].get(word):
        return known.partition("/")[0]
    for tags, rules in RULES.items():
        for pattern, replacement in rules if tag in tags and len(word) < 40 else ():
            if match := re.fullmatch(pattern, word):
                return match.expand(replacement)
    return word
