"""Finds the surface forms of any word or phrase, and says where they came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import groupby, islice, product
from typing import NamedTuple, Self

from textcomp.errors import TextcompError, blame
from textcomp.extend.registry import Registry, registry_with
from textcomp.phonetics.words import BOUNDARY, MOST_FORMS, Form, Forms, Word, in_sequence, likeliest
from textcomp.text.verbalisation.figures import SILENT, read_figures
from textcomp.text.verbalisation.readings import spoken_language, tidied
from textcomp.vocabularies.lexicons import Lexicon, folded
from textcomp.vocabularies.pronouncers import Pronouncer
from textcomp.vocabularies.rules import Rule, apply_rules

LONGEST = 300  # characters in a word or phrase
DEFAULT_LANGUAGE = "en"
_PLAIN = re.compile(r"[a-z]+([-'][a-z]+)*")
_LONG_FIGURE = re.compile(r"\d[\d,.]{3,20}\d")
_DOUBT = {"lexicon": 0, "guessed": 2, "generated": 3}  # a phrase has its least sure source


class _Part(NamedTuple):
    forms: Forms
    source: str
    said: str


@dataclass
class Phonemizer:
    """Pronounces words and phrases: by the user's lexicon, the language's plugin, or a guess."""

    lexicon: Lexicon = field(default_factory=dict)
    rules: Sequence[Rule] = ()
    language: str | None = None
    registry: Registry = field(default_factory=lambda: registry_with(()))
    most_forms: int = MOST_FORMS  # of a phrase

    def __post_init__(self) -> None:
        self.code = spoken_language(self.language or DEFAULT_LANGUAGE)
        self.pronouncer = self._serving(self.code)
        self._by_script: list[Pronouncer] = []
        if self.pronouncer.script:
            self.pronouncer = self._serving(DEFAULT_LANGUAGE)
        if DEFAULT_LANGUAGE in self.pronouncer.languages:
            self._by_script = [each for each in self.registry.all("pronouncer") if each.script]
        self._known: dict[str, _Part | None] = {}
        self._read_as: dict[tuple, list[_Part]] = {}

    def word(self, text: str, alone: bool = True) -> Word:
        """A word or phrase. Said `alone`, "a" is the letter and never the article."""
        if len(text) > LONGEST:
            raise TextcompError(
                f"'{text[:40]}...' is over {LONGEST} characters long. Give one command a line."
            )
        parts = self._parts(text, alone)
        marked = self._joined([part.forms for part in parts]) if parts else {}
        plain = {form: self._without_stress(form) for form in marked if form}
        if not plain:
            raise TextcompError(
                f"'{text}' has nothing to pronounce. Spell it out, or add it to a --lexicon."
            )
        weighted = [(plain[form], marked[form]) for form in plain]
        forms = likeliest(weighted) if weighted[1:] else {weighted[0][0]: 1.0}
        source = max([part.source for part in parts], key=lambda name: _DOUBT.get(name, 1))
        is_spelt_out = source == "guessed" or any(map(str.isdecimal, text))
        reading = " ".join(part.said for part in parts) if is_spelt_out else None
        return Word(text, forms, source, reading, {plain[form]: form for form in reversed(plain)})

    def many(self, words: Iterable[str], guess: bool = True) -> list[Word | None]:
        """Words of running text, with None for those that cannot be pronounced.

        Without `guess`, which is slow, that includes every word that no dictionary has.
        """
        self._look_up("a")  # a missing language or extra is an error, not a list of None
        found: list[Word | None] = []
        for text in words:
            try:
                is_word = text.replace("'", "").isalpha()
                needs_guess = not guess and is_word and not self._look_up(text)
                found.append(None if needs_guess else self.word(text, alone=False))
            except TextcompError:
                found.append(None)
        return found

    def listed_forms(self, words: Iterable[str]) -> list[list[Form]]:
        """Only the forms of what `many` gives without guessing, which is several times quicker.

        A long figure has only its usual reading.
        """
        plain = cache(lambda phone: self._without_stress((_marked(phone),))[0])

        @cache
        def listed(text: str) -> list[Form]:
            forms = [tuple(map(plain, form)) for form in self.pronouncer.pronounce(text, self.code)]
            if not forms and "-" in text:
                joined = product(*map(listed, text.split("-")))
                forms = [sum(parts, ()) for parts in islice(joined, MOST_FORMS)]
            return list(dict.fromkeys(forms))

        def in_full(text: str) -> list[Form]:
            if is_plain and _LONG_FIGURE.fullmatch(text):
                parts = list(map(listed, self.spell_out(text).split()))
                if all(parts):
                    return [sum((forms[0] for forms in parts), ())]
            return next((list(word.forms) for word in self.many([text], guess=False) if word), [])

        self._look_up("a")
        is_plain = not (self.rules or self.lexicon or self.pronouncer.liaison)
        with blame(self.pronouncer.name):
            return [listed(w) if is_plain and _PLAIN.fullmatch(w) else in_full(w) for w in words]

    def forgetful(self) -> Self:
        """A copy that shares the lexicon, and whose words this one will not remember."""
        twin = copy(self)
        twin._known, twin._read_as, twin._own_phones = {}, {}, self._own_phones
        return twin

    def borrows_english(self, texts: Iterable[str]) -> bool:
        """Whether any of these needs the English dictionary beside the lexicon."""
        sources = (part.source for text in texts for part in self._parts(text, alone=False))
        is_english = DEFAULT_LANGUAGE in self.pronouncer.languages
        return is_english and any(source in ("dictionary", "generated") for source in sources)

    def spell_out(self, text: str) -> str:
        """The usual reading of a text, with its numbers, money, units and dates in words."""
        read = self._serving(self.code).read_aloud or partial(read_figures, language=self.code)
        return " ".join(filter(None, (each.ways[0] for each in read(tidied(text)))))

    def _serving(self, code: str) -> Pronouncer:
        """Of several for one language, the last one loaded, so that a plugin can replace ours."""
        latest_first = self.registry.all("pronouncer")[::-1]
        codes = (code, code.partition("-")[0])
        named = [each for wanted in codes for each in latest_first if wanted in each.languages]
        return (named or [each for each in latest_first if not each.languages])[0]

    def _parts(self, text: str, alone: bool) -> list[_Part]:
        if (key := folded(text)) in self.lexicon:
            return [_Part(self.lexicon[key], "lexicon", text)]
        if alone and len(key) == 1 and "a" <= key <= "z" and (letter := self._look_up(f"{key}.")):
            return [letter]
        if key.isalpha() and (known := self._look_up(text)):
            return [known]
        is_one_script = text.isascii() or not self._by_script
        if is_one_script and text.islower() and text.replace(" ", "").isalpha():
            return self._in_a_row(text.split())
        parts: list[_Part] = []
        for is_listed, tokens in groupby(tidied(text).split(), self._is_listed):
            run = list(tokens)
            parts += map(self._one_word, run) if is_listed else self._read(" ".join(run))
        return parts

    def _is_listed(self, token: str) -> bool:
        """Whether the lexicon decides how a number or symbol is read."""
        return not token.isalpha() and token.casefold() in self.lexicon

    def _read(self, text: str) -> Iterator[_Part]:
        for pronouncer in self._by_script:
            if found := re.search(pronouncer.script or "", text):
                yield from self._read(text[: found.start()].strip(SILENT))
                yield self._one_word(found[0])
                yield from self._read(text[found.end() :].strip(SILENT))
                return
        read = self.pronouncer.read_aloud or partial(read_figures, language=self.code)
        readings = list(read(text))
        for place, (ways, guessed) in enumerate(readings, 1):
            following = readings[place].ways[0].partition(" ")[0] if readings[place:] else ""
            if (key := (following, guessed, *ways)) not in self._read_as:
                said = [self._in_a_row(way.split(), following) for way in ways[:MOST_FORMS]]
                is_sure = len(said) == 1 and not guessed
                self._read_as[key] = said[0] if is_sure else [_any_of(said, ways[0])]
            yield from self._read_as[key]

    def _in_a_row(self, words: list[str], following: str = "") -> list[_Part]:
        """Each word as it is said before the next."""
        parts = list(map(self._one_word, words))
        if (liaison := self.pronouncer.liaison) and (following or words[1:]):
            with blame(self.pronouncer.name):
                for at, (part, after) in enumerate(
                    zip(parts, [*words[1:], following], strict=False)
                ):
                    is_free = after and part.source != "lexicon"
                    if is_free and (forms := liaison(part.said, after, self.code)):
                        parts[at] = part._replace(forms=dict.fromkeys(forms, 1 / len(forms)))
        return parts

    def _one_word(self, word: str) -> _Part:
        if known := self._look_up(word):
            return known
        if self.pronouncer.guess and (form := self.pronouncer.guess(word, self.code)):
            self._known[word] = guess = _Part({tuple(map(_marked, form)): 1.0}, "generated", word)
            return guess
        way_out = "Give its --language" if word.isalpha() else "Write it in words"
        raise TextcompError(
            f"'{word}' cannot be pronounced in the language '{self.code}'. {way_out}, or give its "
            "phones in a --lexicon."
        )

    def _look_up(self, word: str) -> _Part | None:
        if word not in self._known:
            self._known[word] = self._entry(word)
        return self._known[word]

    def _entry(self, word: str) -> _Part | None:
        for key in (word.casefold(), word.casefold().removesuffix(".")):
            if key in self.lexicon:
                return _Part(self.lexicon[key], "lexicon", word)
        scripts = () if word.isascii() else self._by_script
        claiming = (each for each in scripts if re.fullmatch(each.script or "", word))
        pronouncer = next(claiming, self.pronouncer)
        with blame(pronouncer.name):
            forms = [tuple(map(_marked, form)) for form in pronouncer.pronounce(word, self.code)]
        if forms[1:]:  # those that differ only in stress count once
            firsts = {self._without_stress(form): form for form in reversed(forms)}.values()
            forms = [form for form in dict.fromkeys(forms) if form in firsts]
        return (
            _Part(dict.fromkeys(forms, 1 / len(forms)), pronouncer.source, word) if forms else None
        )

    def _joined(self, words: list[Forms]) -> Forms:
        if not self.rules:
            return in_sequence(words, most=self.most_forms)
        edge: Forms = {(): 1.0}
        surface = apply_rules(self.rules, in_sequence([edge, *words, edge], (BOUNDARY,))).items()
        return likeliest((tuple(p for p in form if p != BOUNDARY), q) for form, q in surface)

    def _without_stress(self, form: Form) -> Form:
        """The phones of the user's lexicon stay as they were written."""
        return tuple([p if p in self._own_phones else p.lstrip("ˈˌ") for p in form])

    @cached_property
    def _own_phones(self) -> set[str]:
        return {phone for forms in self.lexicon.values() for form in forms for phone in form}


def _any_of(readings: list[list[_Part]], usual: str) -> _Part:
    """Every reading keeps some forms, and the earlier ones are likelier."""
    weighted = []
    for rank, parts in enumerate(readings, 1):
        forms = in_sequence([{(): 1.0}, *(part.forms for part in parts)])
        kept = islice(forms.items(), MOST_FORMS // len(readings))
        weighted += [(form, share / max(forms.values()) / rank) for form, share in kept]
    return _Part(likeliest(weighted), "guessed", usual)


@cache
def _marked(phone: str) -> str:
    """ARPAbet's stress digit becomes IPA's mark."""
    if found := re.fullmatch(r"([A-Z]+)([012])", phone):
        return ("", "ˈ", "ˌ")[int(found[2])] + found[1]
    return phone
