"""The units of `lm`'s model: words as a recogniser spells them, characters or pieces."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from textcomp import Option, UsageError, Words
from textcomp.language_models.retokenisation import Recutting
from textcomp.language_models.subwords import UNSPACED, Pieces, characters
from textcomp.language_models.texts import ModelText, read_text, recased
from textcomp.language_models.vocabulary import SEPARATORS
from textcomp.store import Source
from textcomp.store.corpus import check_word_rules
from textcomp.vocabularies.phonemizer import Phonemizer


@dataclass(frozen=True)
class UnitOptions:
    """The model's units.

    Args:
        of: Model words, their characters, lemmas or parts of speech.
        pieces: Model the pieces of this SentencePiece model.
        boundary: The unit between words in a model of characters (default: |, and none in a
            language that is written without spaces).
        case: The letter case of the units (default: upper for a source in capitals, else lower;
            keep under --tokenizer whitespace).
        top: Keep only the N commonest words; all others become <unk>.
        spell_numbers: Turn numbers, money, units and dates into the words that are spoken.
    """

    of: Literal["word", "char", "lemma", "pos"] = "word"
    pieces: Annotated[Path | None, Option(metavar="MODEL")] = None
    boundary: Annotated[str | None, Option(metavar="UNIT")] = None
    case: Literal["lower", "upper", "keep"] | None = None
    top: Annotated[int | None, Option(metavar="N")] = None
    spell_numbers: bool = False

    def __post_init__(self) -> None:
        if self.spell_numbers and self.column != "word":
            raise UsageError("--spell-numbers needs --of word or char.")
        if self.pieces and self.of != "word":
            raise UsageError(f"--pieces and --of {self.of} contradict each other. Give one.")
        if self.boundary is not None and (self.of != "char" or set(self.boundary) & {*SEPARATORS}):
            raise UsageError("--boundary needs --of char, and cannot hold a space. Try | or ▁.")
        if self.top is not None and self.top < 1:
            raise UsageError("--top must be 1 or more.")

    @property
    def column(self) -> str:
        """What is read from the texts."""
        return "word" if self.of == "char" else self.of

    @property
    def are_subwords(self) -> bool:
        return bool(self.pieces) or self.of == "char"


@dataclass
class Cutter:
    """Reads texts, and cuts them all in one way. `known` words stay whole."""

    options: UnitOptions
    source: Source  # of the model
    known: set[str] = field(default_factory=set)
    case: str | None = None  # that the words are put in
    language: str | None = None  # of the training text
    word_rules: set[tuple[bool, bool]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.pieces = Pieces(self.options.pieces) if self.options.pieces else None

    def keeps_case(self, given: Source) -> bool:
        return self.options.case == "keep" or given.text.keep_case

    def phonemizer(self, judged: str | None) -> Phonemizer:
        language = self.source.text.language or judged
        return Phonemizer(registry=self.source.runtime.registry, language=language)

    def read(self, given: Source, role: str, *, texts: bool, places: bool = False) -> ModelText:
        texts = texts or self.options.spell_numbers
        if self.keeps_case(given) != given.text.keep_case:
            given = given.read_with(replace(given.text, keep_case=True))
        text = read_text(given, role, self.options.column, texts=texts, places=places)
        self.word_rules |= text.word_rules
        check_word_rules(self.word_rules)
        if not self.language or role == "training text":
            self.language = text.options.language
        return text

    def words(self, text: ModelText) -> Words:
        """A text's words as the model spells them."""
        words, registry = text.sentences.words, self.source.runtime.registry
        if self.options.column == "word":
            is_spelt = self.options.spell_numbers
            spell = self.phonemizer(text.options.language).spell_out if is_spelt else None
            words = Recutting(registry, text.options, self.known, spell).words(text.sentences)
        return recased(words, self.case, text.options.language) if self.case else words

    def units(self, words: Words) -> Words:
        is_spaced, boundary = self.language not in UNSPACED, self.options.boundary
        if self.pieces:
            return self.pieces.of(words, " " * is_spaced)
        if self.options.of == "char":
            return characters(words, "|" * is_spaced if boundary is None else boundary)
        return words
