"""The options that say how commands are pronounced, and notes on what was guessed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import Annotated

from textcomp.errors import TextcompError, some
from textcomp.options import Option
from textcomp.phonetics.words import Word
from textcomp.safety.databases import database_place
from textcomp.vocabularies.allophones import as_phonemes, is_ipa
from textcomp.vocabularies.language_check import check_english
from textcomp.vocabularies.lexicons import Lexicon, lexicon_of, read_lexicon
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.phonemizer import Phonemizer
from textcomp.vocabularies.rules import read_rules
from textcomp.vocabularies.storage import load_stored
from textcomp.vocabularies.workspace import Workspace

# Galician, Cornish and Mongolian lack a voice in eSpeak NG, and are spelt much as these are.
STAND_INS = {"gl": "es", "kw": "cy", "mn": "ky"}
MOST_PHONES = 400  # in a command; comparing two takes memory for the product of their lengths


@dataclass(frozen=True)
class Pronunciation:
    """Pronunciations.

    Args:
        lexicon: Your own pronunciations, which come before the built-in ones: a CMUdict, Kaldi
            or MFA file, or DB.duckdb:NAME.
        rules: A file of phonological rules that turn base forms into surface forms.
    """

    lexicon: Annotated[Path | None, Option(metavar="FILE")] = None
    rules: Annotated[Path | None, Option(metavar="FILE")] = None

    def phonemizer(
        self, workspace: Workspace, texts: Sequence[str] = (), language: str | None = None
    ) -> Phonemizer:
        """The phonemizer for `texts`, whose file may declare their `language`."""
        rules = read_rules(self.rules, workspace.reading.encoding) if self.rules else []
        language = self.given_language(workspace) or language
        served = {code for each in workspace.registry.all("pronouncer") for code in each.languages}
        if language in STAND_INS and language not in served:
            workspace.notes.add(
                f"Nothing pronounces the language '{language}', so it is read by the rules of "
                f"'{STAND_INS[language]}'. Correct the words that matter with --lexicon."
            )
            language = STAND_INS[language]
        phonemizer = Phonemizer(self._lexicon(workspace), rules, language, workspace.registry)
        if is_ipa(phonemizer.lexicon) and phonemizer.borrows_english(texts):
            workspace.notes.add("The lexicon's IPA was turned into the dictionary's phonemes.")
            return replace(phonemizer, lexicon=as_phonemes(phonemizer.lexicon))
        return phonemizer

    def words(self, workspace: Workspace, texts: Sequence[str], language: str | None) -> list[Word]:
        return pronounced(self.phonemizer(workspace, texts, language), texts, workspace)

    def words_of(self, workspace: Workspace, listed: WordList) -> list[Word]:
        return self.words(workspace, listed.texts, listed.language)

    def given_language(self, workspace: Workspace) -> str | None:
        return workspace.text.language

    def _lexicon(self, workspace: Workspace) -> Lexicon:
        if self.lexicon is None:
            return {}
        if place := database_place(self.lexicon):
            _, rows = load_stored(workspace, "lexicon", *place)
            return lexicon_of((word, tuple(phones.split()), share) for word, phones, share in rows)
        return read_lexicon(self.lexicon, workspace.reading.encoding)


@dataclass(frozen=True)
class Speech(Pronunciation):
    """Pronunciations, for a command that reads no texts, and so has no --language of theirs.

    Args:
        language: The language of the commands, such as de (default: what their files declare, or
            else English). All but English and Japanese need the `espeak` extra.
    """

    language: Annotated[str | None, Option(metavar="CODE")] = None

    def given_language(self, workspace: Workspace) -> str | None:
        return self.language or workspace.text.language


def pronounced(
    phonemizer: Phonemizer,
    texts: Sequence[str],
    workspace: Workspace,
    alone: bool = True,
    are_names: bool = False,
) -> list[Word]:
    """Words or phrases, with notes on whatever was guessed. Names may look like any language."""
    words = [phonemizer.word(text, alone) for text in texts]
    check_lengths(words)
    if phonemizer.language is None and not are_names:
        check_english(words, workspace.notes)
    if generated := [repr(word.text) for word in words if word.source == "generated"]:
        workspace.notes.add(
            f"No dictionary has {some(generated)} in full, so phones were generated. See them "
            "with `textcomp pronounce`, and correct them with --lexicon."
        )
    if guessed := [_as_read(word) for word in words if word.source == "guessed"]:
        workspace.notes.add(f"Guessed readings: {some(guessed, 4)}. To fix one, write it in words.")
    borrowed = [repr(w.text) for w in words if w.source not in ("lexicon", "guessed", "generated")]
    if phonemizer.lexicon and borrowed:
        workspace.notes.add(
            f"The lexicon lacks {some(borrowed)}, in whole or in part, so the built-in "
            "dictionary was used."
        )
    return words


def _as_read(word: Word) -> str:
    text, reading = (shorten(t or "", 50, placeholder="...") for t in (word.text, word.reading))
    return f"'{text}'" + f" as '{reading}'" * (reading != text)


def check_lengths(words: Sequence[Word]) -> None:
    for word in words:
        if max(map(len, word.forms)) > MOST_PHONES:
            raise TextcompError(
                f"'{word.text[:40]}...' has over {MOST_PHONES} phones when it is read aloud, "
                "which is the limit. Shorten it."
            )
