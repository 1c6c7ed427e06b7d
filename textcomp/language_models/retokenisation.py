"""Cuts sentences to suit a model: its words stay whole, and numbers may be spelt out."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.language_models.vocabulary import MARKERS
from textcomp.ragged import Coded, Texts, Words
from textcomp.sentences import Sentences
from textcomp.text.marks import MARK
from textcomp.text.normal import normalised
from textcomp.text.options import TextOptions
from textcomp.text.scan import split_at
from textcomp.text.tokenising import split_phrases

_BRACKETS = '"“”„«»()[]{},;:!?…*_'
_NUMBER = re.compile(r"[\d¼-¾$£€¥%&+=°@]|\b[IVX]{2,}\b")  # or a sign that is spoken
_TYPOGRAPHY = re.compile(r"--+|(?<!\d) - |[_\[\]{}<>|]|(?<![\d ]) ?[*/]|[*/](?! ?\d)")
_MARKS = re.compile(f"({MARK.pattern})")


@dataclass(frozen=True)
class Recutting:
    """A second cut, in which `known` words such as x-ray stay whole and `spell` reads numbers."""

    registry: Registry
    options: TextOptions  # by which the text was cut
    known: Collection[str] = ()
    spell: Callable[[str], str] | None = None

    def words(self, found: Sentences) -> Words:
        options, listed = self.options, self._altered() if self.known else {}
        if not listed and not self.spell:
            return found.words
        texts = list(found.texts)
        if options.tokenizer == "whitespace":  # a treebank's tokens are not those of its text
            texts = [" ".join("_".join(word.split()) for word in words) for words in found.words]
        strings = split_at(Texts.of(texts), " \t\n\xa0")
        distinct = strings.tokens.values
        whole = _whole_strings(distinct, listed, options)
        matters = np.array([string in whole or self._has_numbers(string) for string in distinct])
        places = np.flatnonzero(matters[strings.tokens.codes])
        rows = np.unique(strings.offsets.searchsorted(places, "right") - 1).tolist()
        runs = [list(self._runs(texts[row].split(), whole)) for row in rows]
        phrases = [run for own in runs for run in own if isinstance(run, str)]
        cuts = iter(split_phrases(self.registry, phrases, options))
        sentences = Words.of(
            [word for run in own for word in (next(cuts) if isinstance(run, str) else run)]
            for own in runs
        )
        return _replaced(found.words, rows, sentences, listed)

    def _altered(self) -> dict[str, str]:
        """The known words that the tokenizer would not give, by their own and normal spellings."""
        options, words = self.options, [word for word in self.known if word not in MARKERS]
        normal = dict(zip(words, normalised(words, options.keep_case), strict=True))
        odd = [word for word in words if word != normal[word] or not word.isalpha()]
        cuts = zip(odd, split_phrases(self.registry, odd, options), strict=True)
        # A name with digits, such as mp3, is not read as a number.
        odd = [w for w, cut in cuts if cut != [w] or (w[0].isalpha() and self._has_numbers(w))]
        return {normal[w]: w for w in odd if normal[w] not in normal} | {w: w for w in odd}

    def _has_numbers(self, text: str) -> bool:
        return self.spell is not None and bool(_NUMBER.search(text))

    def _runs(self, strings: list[str], whole: dict[str, str]) -> Iterator[str | list[str]]:
        """Stretches of text for the tokenizer, and lists of finished words."""
        words = list(map(whole.get, strings))
        if (last := words[-1]) and last.endswith(".") and last[:-1] in self.known:
            words[-1] = last[:-1]  # the stop ends the sentence
        for is_whole, pairs in groupby(zip(strings, words, strict=True), lambda p: bool(p[1])):
            if is_whole:
                yield [word for _, word in pairs if word]
            else:
                yield self._spelt(" ".join(string for string, _ in pairs))

    def _spelt(self, text: str) -> str:
        pieces = _MARKS.split(text)
        for place in range(0, len(pieces), 2):
            if self.spell and self._has_numbers(pieces[place]):
                pieces[place] = self.spell(_TYPOGRAPHY.sub(" ", pieces[place]))
        return " ".join(pieces)


def _whole_strings(
    strings: Collection[str], listed: dict[str, str], options: TextOptions
) -> dict[str, str]:
    """The listed word that each string between spaces is, punctuation around it aside."""
    whole = {}
    for string, normal in zip(strings, normalised(list(strings), options.keep_case), strict=True):
        forms = [string, normal]
        for form in () if options.keep_punctuation else (string, normal):
            bare = form.strip(_BRACKETS)
            forms += bare, bare.rstrip("."), bare.strip(_BRACKETS + ".'‘’")
        if word := next(filter(None, map(listed.get, forms)), None):
            whole[string] = word
    return whole


def _replaced(words: Words, rows: list[int], new: Words, listed: dict[str, str]) -> Words:
    """The sentences with some replaced, and with each term once and spelt as listed."""
    both, places = words + new, np.arange(len(words))
    places[rows] = len(words) + np.arange(len(new))
    tokens = Coded([listed.get(term, term) for term in both.tokens.values], both.tokens.codes)
    return Words(Coded.joined([tokens]), both.offsets).take(places)
