"""`--normalise spoken`: every way in which a written text could have been said."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

import numpy as np

from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, Texts, Words
from textcomp.scoring.chinese import simplified
from textcomp.scoring.networks import CHOICES, CLOSE, OR, either
from textcomp.scoring.nist import OPTIONAL
from textcomp.scoring.normalisers import Verbatim
from textcomp.scoring.rules import ScoringRules
from textcomp.text.characters import APOSTROPHES, UNSPACED_SCRIPTS
from textcomp.text.marks import without_marks
from textcomp.text.normal import ELIDED, kept
from textcomp.text.tokenising import Splitter, WordRules, choose_tokenizer
from textcomp.text.verbalisation import english, figures
from textcomp.text.verbalisation.informal_numbers import informal_ways, with_small_words
from textcomp.text.verbalisation.readings import Reading, spoken_language, tidied
from textcomp.text.verbalisation.variants import (
    UNSPACED_FILLERS,
    careless_spellings,
    is_filler,
    variants,
)

LONGEST_SPELT = 6  # letters in a row that may be one word, as in F B I
LONGEST_FIGURE = 12  # words
_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")
_SIGN = re.compile(r"[&%+=@°$€£¥]|(?<=[A-Za-z])#")  # these are said in English
_SPOKEN_SIGNS = "%‰°−"  # like currencies, these stay words where no rule names them
_BEFORE, _AFTER = ' "“”„«»‹›([¿¡*_—…', ' "“”«»‹›)].,;:!?*_—–…。、-'
_BREAK = re.compile(r"((?:--+|\.{2,}|[—–…,;:!?/])+)(?=\S)")
_INNER = re.compile(r"(?<=\w)[-‐‑.](?=\w)")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?!\d)")  # as in 12 500
_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
_MARK_STARTS = "[(*<{+（!"
_SPECIAL_TOKEN = re.compile(r"<\|[^|<>]*\|>|\[_\w+\]")  # Whisper's <|en|>, whisper.cpp's [_BEG_]
_ASIDE = re.compile(
    r"(?<![!-~])(?:\[[^\[\]]{1,60}\]|\([^()]{1,60}\)|\*\w[^*]{0,40}\*)(?![A-Za-z\d])|（[^（）]{1,30}）"
)
_SOUND = re.compile(
    r"music|musi[kq]|música|applau|laugh|silence|noise|audible|intelligible|crosstalk|cough|sigh|"
    r"cheer|chuckl|blank|speaking|throat|音[楽乐]|拍手|笑",
    re.IGNORECASE,
)
# What a chunk is, as bits: these decide which chunks are read together.
FIGURE, LEADS, FOLLOWS, LETTER, CLOSED = (1 << bit for bit in range(5))


class Spoken(Verbatim):
    """The normaliser with the tokenizer's words, in which each text has all of its readings."""

    def __init__(self, rules: ScoringRules, registry: Registry, language: str) -> None:
        super().__init__(rules, registry, language)
        text, self.is_english = rules.text, self.language == "en"
        # Where a script has no spaces, the unit is the character, unless a tokenizer is named.
        named = text.tokenizer or ("unicode" if self.language in figures.UNSPACED else None)
        tokenizer = choose_tokenizer(registry, self.language, named)
        word_rules = WordRules(text.keep_case, text.keep_punctuation)
        self._splitter = Splitter(tokenizer, self.language, word_rules)
        self._read_aloud = self._reader(spoken_language(language), registry)
        self._leading, self._following = (
            (english.LEADING, english.FOLLOWING)
            if self.is_english
            else (figures.LEADING, figures.FOLLOWING)
        )
        self._word, self._way = cache(self._word_readings), cache(self._way_readings)
        self._figure, self._kind = cache(self._figure_readings), cache(self._kind_of)

    def prepared(self, texts: Sequence[str], is_hypothesis: bool) -> list[str]:
        if "".join(texts[:100]).isupper():  # there ER is a filler
            texts = [re.sub(r"\bER\b", "Er", text) for text in texts]
        if any(map("".join(texts).__contains__, _MARK_STARTS)):
            is_marked = re.compile("|".join(map(re.escape, _MARK_STARTS))).search
            texts = [self._without_sounds(t, is_hypothesis) if is_marked(t) else t for t in texts]
        if self.language in figures.UNSPACED:
            optional = " " + either("", r"\g<0>") + " "
            texts = [UNSPACED_FILLERS.sub(optional, text) for text in texts]
        if elided := ELIDED.get(self.language):  # Kaldi's recipes write "l' homme"
            apart = rf"(?i)\b((?:{elided})(?<![aeio])[{APOSTROPHES}]) (?=[aeiouyhàâéèêîôœ])"
            texts = list(map(partial(re.compile(apart).sub, r"\1"), texts))
        return list(texts)

    def joined(self, chunks: Coded) -> np.ndarray:
        kinds = np.array(list(map(self._kind, chunks.values)), np.uint8)[chunks.codes]
        before, own = kinds[:-1], kinds[1:]
        joins = (before & FIGURE != 0) & (own & FOLLOWS != 0) | (before & own & LETTER != 0)
        joins |= (before & LEADS != 0) & (own & FIGURE != 0)
        joins &= before & CLOSED == 0
        joins[1:] |= joins[:-1] & (before[1:] & own[1:] & FOLLOWS != 0) & (before[1:] & CLOSED == 0)
        return np.append(False, joins)[: len(chunks)]

    def readings(self, piece: str) -> str:
        if (word := piece.rstrip(",.;:?!")).isalpha() and word.isascii():
            has_others = variants(word, self.language, True) or is_filler(word, self.language)
            return self._word_readings(piece) if has_others else piece
        if self._has_figure(piece):
            return self._with_figures(piece)
        chunks = piece.split()
        ways = [" ".join(map(self._word, chunks))]
        if 1 < len(chunks) <= LONGEST_SPELT and all(self._kind(each) & LETTER for each in chunks):
            letters = "".join(chunks).replace(".", "")
            ways += [letters] + [f"{letters[0]} {letters[1:]}"] * (letters[0] in "aA")
        return either(*ways)

    def words(self, stretches: Sequence[str]) -> Words:
        written, are_words = self._splitter.tokens(Texts.of(stretches))
        are_signs = np.array(list(map(_is_spoken_sign, written.tokens.values)), bool)
        keep = are_words | are_signs[written.tokens.codes]
        words = kept(written, keep, self.rules.text.keep_case, self.language)
        if not self.rules.simplifies_chinese:
            return words
        return Words(Coded(simplified(words.tokens.values), words.tokens.codes), words.offsets)

    def _reader(self, code: str, registry: Registry) -> Callable[[str], Iterable[Reading]]:
        """The rules that `pronounce` has. It alone needs the English dictionary."""
        if self.is_english:
            return english.read_aloud
        own = [each for each in registry.all("pronouncer") if self.language in each.languages]
        by_plugin = own[-1].read_aloud if own else None
        return by_plugin or partial(figures.read_figures, language=code, every=True)

    def _without_sounds(self, text: str, is_hypothesis: bool) -> str:
        """What a system puts in brackets may be a sound, and a reference names its sounds."""

        def aside(found: re.Match[str]) -> str:
            is_optional = self.rules.optional_words and OPTIONAL.fullmatch(found[0])
            may_be_sound = is_hypothesis and not _DIGIT.search(found[0])
            if is_optional or not (may_be_sound or _SOUND.search(found[0])):
                return found[0]
            return f" {either('', found[0])} "

        return _ASIDE.sub(aside, without_marks(_SPECIAL_TOKEN.sub(" ", text)))

    def _has_figure(self, text: str) -> bool:
        return bool(_DIGIT.search(text) or (self.is_english and _SIGN.search(text)))

    def _kind_of(self, chunk: str) -> int:
        core = chunk if chunk.isalnum() else chunk.strip(figures.SILENT)
        kind = FIGURE * (not core.isalpha() and bool(_DIGIT.search(core)))
        kind |= LEADS * bool(self._leading.fullmatch(chunk))
        kind |= FOLLOWS * bool(self._following.fullmatch(core))
        kind |= LETTER * (len(core) == 1 and core.isascii() and core.isalpha())
        is_closed = chunk[-1:] in ",;:!?" or (chunk.endswith(".") and not kind & (LEADS | LETTER))
        return kind | CLOSED * is_closed

    def _with_figures(self, piece: str) -> str:
        before, core, after = _parts(piece)
        if after.startswith(".") and not self.is_english:
            core, after = core + ".", after[1:]  # it may mark an ordinal
        ways = [self._figure(core)]
        # Each part may be said as it is written, as in "five min".
        apart = re.split(r"(?<=\d)(?=[^\W\d_])| ", core)
        if (
            1 < len(apart) <= LONGEST_FIGURE
            and (self.is_english or " " in core)
            and not UNSPACED_SCRIPTS.search(core)
        ):
            # After a figure, mm is a unit and no filler.
            ways.append(" ".join(each if each == "mm" else self._figure(each) for each in apart))
            if self.is_english and (grouped := _THOUSANDS.sub(_with_commas, core)) != core:
                ways.insert(0 if " 0" in core else len(ways), self._figure(grouped))
        if core.isalnum() and core.isascii() and core[0].isalpha():
            ways.insert(0, core)  # mp3 is a word
        said = either(*ways)
        return f"{before} {said} {after}" if self.rules.text.keep_punctuation else said

    def _figure_readings(self, text: str) -> str:
        said = []
        for ways, _ in self._read_aloud(tidied(text)):
            rare = (
                [other for way in ways for other in informal_ways(way, ":" in text)]
                if self.is_english
                else []
            )
            usual, *others = map(self._way, sorted([*ways, *rare], key=bool))
            said.append(either(usual, rarely=others))
        return " ".join(said)

    def _way_readings(self, way: str) -> str:
        parts = with_small_words(way) if self.is_english else [[word] for word in way.split()]
        return " ".join(
            either(*(" ".join(map(self._word, own.split())) for own in each)) for each in parts
        )

    def _word_readings(self, chunk: str) -> str:
        if self.rules.optional_words and (found := OPTIONAL.fullmatch(chunk)):
            return f"{CHOICES} {self._word(found[1])} {OR} {CLOSE}"
        if not chunk.isalpha() and len(parts := _BREAK.split(chunk)) > 1:
            said = [self._word(part) if part else "" for part in parts]
            return chunk if said == parts else " ".join(said)
        before, word, after = ("", chunk, "") if chunk.isalpha() else _parts(chunk)
        if not word or len(word) > 100:
            return chunk
        word = word if word.isascii() else word.translate(_STRAIGHT)
        if is_filler(word.strip("'"), self.language):
            return either(before + after, rarely=[chunk, *variants(word, self.language)])
        has_point = after.startswith(".")
        others = variants(word, self.language, has_point)
        if not others and (bare := word.strip("'.,!?")) != word and bare:
            others = variants(word := bare, self.language)
        if not word.isalpha() and len(parts := _INNER.split(word)) > 1:
            others += ["".join(parts), *variants("".join(parts), self.language)]
            spelt = [(variants(part, self.language) or [part])[0] for part in parts]
            others += [" ".join(spelt)] * (spelt != parts or bool(self.rules.text.tokenizer))
            others += [word.replace(".", " dot ")] * (self.is_english and len(parts[-1]) > 1)
        after = after.removeprefix(".") if has_point and self.rules.text.tokenizer else after
        spellings = (before + other + after for other in others if other != word)
        careless = [before + each + after for each in careless_spellings(word)]
        return either(chunk, *spellings, rarely=careless)


def _parts(text: str) -> tuple[str, str, str]:
    """The punctuation before a text, the text, and the punctuation after it."""
    core = text.lstrip(_BEFORE)
    bare = core.rstrip(_AFTER)
    return text[: len(text) - len(core)], bare, core[len(bare) :]


def _with_commas(number: re.Match[str]) -> str:
    return number[0].replace(" ", ",")


def _is_spoken_sign(token: str) -> bool:
    return len(token) == 1 and (token in _SPOKEN_SIGNS or unicodedata.category(token) == "Sc")
