"""From C5 tags to universal ones, by the conventions of Universal Dependencies."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np

import textcomp

# The C5 tags, or their starts, that each universal tag usually stands for.
USUAL = {
    "ADJ": "AJ ORD",
    "ADP": "PR AVP",
    "ADV": "AV0 AVQ",
    "AUX": "VB VM",
    "CCONJ": "CJC",
    "DET": "AT0 DT0",
    "INTJ": "ITJ",
    "NOUN": "NN ZZ0",
    "NUM": "CRD",
    "PART": "POS TO0 XX0",
    "PRON": "PN DPS DTQ EX0",
    "PROPN": "NP0",
    "PUNCT": "PU",
    "SCONJ": "CJS CJT",
    "SYM": "",
    "VERB": "VV VH VD",
}
TAGS = list(USUAL)
SYMBOLS = "$ £ € ¥ % ° + = < > / # @ × § ©"
QUANTITIES = "many much more most few fewer less least little several such same own former latter"
PREPOSITIONS = "as like than after before since until till for"
# Every word that a rule names, after one that stands for all others.
NAMED = [
    "",
    *dict.fromkeys(
        f"{SYMBOLS} {QUANTITIES} {PREPOSITIONS} let used need dare this that these those whose "
        "other today tomorrow yesterday tonight one so please well , because of when where "
        "whenever wherever back away along around about round due to including according "
        "following regarding concerning based".split()
    ),
]


class Tagged:
    """Words with C5 tags, and questions about all of them at once.

    Words and tags are bytes, which numpy compares far faster than it looks them up in a table.
    `capital` marks the capitals that are not owed to a word's place.
    """

    def __init__(
        self, words: textcomp.Coded, tags: textcomp.Coded, capital: np.ndarray, offsets: np.ndarray
    ) -> None:
        self.words, self.tags, self.capital = words, tags, capital
        self.is_inner = np.ones(len(capital) + 1, bool)  # not the start of a sentence
        self.is_inner[offsets] = False

    def word(self, listed: str) -> np.ndarray:
        return _among(self.words.codes, map(self.words.values.index, listed.split()))

    def tag(self, starts: str) -> np.ndarray:
        chosen = tuple(starts.split())
        codes = [code for code, tag in enumerate(self.tags.values) if tag.startswith(chosen)]
        return _among(self.tags.codes, codes)

    def before(self, found: np.ndarray, skipping: str = "", most: int = 3) -> np.ndarray:
        """Whether `found` holds next in the sentence, or after a few words with those tags."""
        result = np.zeros_like(found)
        np.logical_and(found[1:], self.is_inner[1:-1], out=result[:-1])
        if skipping:
            skipped = self.tag(skipping)
            for _ in range(most):
                result = self.before(found | (skipped & result))
        return result

    def after(self, found: np.ndarray) -> np.ndarray:
        result = np.zeros_like(found)
        np.logical_and(found[:-1], self.is_inner[1:-1], out=result[1:])
        return result


def _among(codes: np.ndarray, chosen: Iterable[int]) -> np.ndarray:
    """One comparison for each run of consecutive codes."""
    found = np.zeros(len(codes), bool)
    for _, pairs in groupby(enumerate(sorted(chosen)), lambda pair: pair[1] - pair[0]):
        run = [code for _, code in pairs]
        found |= codes - run[0] < len(run) if len(run) > 1 else codes == run[0]
    return found


def exceptions(text: Tagged) -> list[tuple[str, np.ndarray]]:
    """Where a word does not take its usual tag. A later rule overrules an earlier one."""
    word, tag, before, after = text.word, text.tag, text.before, text.after
    finite = tag("VVB VVD VVZ VBB VBD VBZ VHB VHD VHZ VDB VDD VDZ VM0")
    subject = "AT0 DPS DT0 AJ NN NP0 POS CRD PN EX0"
    modifies = before(tag("NN NP0 AJ CRD ORD"))
    clause = before(finite, subject + " AV0", 5) | before(tag("VVG VBG VHG VDG"), "AV0 XX0", 1)
    inverted = ~after(tag("PNP NN NP0 TO0 VM0 AV0 XX0 PNQ CJT CJC"))
    participle = tag("VVN VVD VBN VHN VDN")
    infinitive = tag("VVI VVB VHI VHB VDI")
    return [
        ("AUX", tag("VH") & before(participle, "AV0 XX0 PNP DT0")),
        ("AUX", tag("VHB VHZ VHD") & inverted & before(participle, subject)),
        ("AUX", tag("VDB VDZ VDD") & (before(tag("XX0 PNP")) | before(infinitive, "AV0"))),
        ("AUX", tag("VDB VDZ VDD") & before(infinitive, subject + " AV0", 5)),
        ("VERB", tag("VB") & (after(tag("EX0")) | after(tag("VM0 VH") & after(tag("EX0"))))),
        ("VERB", tag("VM0") & word("let used need dare")),
        ("PRON", tag("DT0") & word("this that these those") & ~modifies),
        ("DET", tag("DTQ") & ~word("whose") & modifies & ~after(tag("NN NP0 PUN PR"))),
        ("PRON", tag("CJT") & before(finite, "AV0", 1)),
        ("ADJ", tag("DT0") & word(QUANTITIES)),
        ("ADJ", tag("AV0") & word(QUANTITIES) & before(tag("NN PRF") | word("than"))),
        ("ADJ", tag("AV0") & word("few same other")),
        ("NOUN", word("today tomorrow yesterday tonight")),
        ("NOUN", tag("PNI") & word("one") & after(tag("AJ DT0 AT0 ORD"))),
        ("ADV", word("so") & ~before(word("that"))),
        ("INTJ", word("please") & ~after(tag("TO0 VM0"))),
        ("INTJ", word("well like") & before(word(",")) & ~after(~tag("PU ITJ CJC"))),
        ("ADP", tag("CJS") & word(PREPOSITIONS) & ~clause),
        ("SCONJ", tag("PR") & before(tag("VVG VBG VHG VDG"))),
        ("ADV", word("as") & before(before(word("as")) & tag("AJ0 AV0 DT0"))),
        ("ADP", word("because") & before(word("of"))),
        ("ADV", word("when where whenever wherever")),
        ("ADV", tag("AVP") & word("back away along around about round")),
        ("ADJ", word("such due") & before(word("as to"))),
        ("VERB", word("including according following regarding concerning based") & tag("PR")),
        ("NUM", word("one") & tag("PNI") & before(word("of"))),
        ("PROPN", tag("NN ZZ0") & text.capital),
        ("SYM", word(SYMBOLS)),
    ]


def universal_tags(text: Tagged) -> textcomp.Coded:
    starts = [tuple(usual.split()) for usual in USUAL.values()]
    usual = [np.argmax([tag.startswith(start) for start in starts]) for tag in text.tags.values]
    codes = np.array(usual, np.uint8).take(text.tags.codes)
    for name, where in exceptions(text):
        codes[where] = TAGS.index(name)
    return textcomp.Coded(TAGS, codes)
