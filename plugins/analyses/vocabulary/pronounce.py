"""`pronounce`: the surface forms of words, to check, correct and keep."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Option, Result, Session, Table, UsageError
from textcomp.phonetics import Word
from textcomp.safety import atomic_path, database_place
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lexicons import SHEETS, LexiconStyle, lexicon_text, without_punctuation
from textcomp.vocabularies.lists import Listing
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.phonemizer import Phonemizer
from textcomp.vocabularies.pronunciation import Speech, pronounced
from textcomp.vocabularies.storage import save_stored
from textcomp.vocabularies.surface_forms import observed_forms, read_pairs


@dataclass(frozen=True)
class Learning:
    """Learning from a recogniser.

    Args:
        ref: Transcripts of the words that were spoken, to learn surface forms from.
        hyp: The phones that were recognised in the same utterances.
        min_count: Keep a learnt form if it was heard this often.
    """

    ref: Annotated[Path | None, Option(metavar="FILE")] = None
    hyp: Annotated[Path | None, Option(metavar="FILE")] = None
    min_count: int = 2


@dataclass(frozen=True)
class Saving:
    """Saving.

    Args:
        save: Write a lexicon to a file, or into DB.duckdb:NAME.
        save_as: The file's form. By default it is cmudict, which pocketsphinx loads, for .dict
            and .dic; kaldi for lexicon.txt; and otherwise Kaldi's lexiconp.
    """

    save: Annotated[Path | None, Option(metavar="FILE", writes=True, stores=True)] = None
    save_as: LexiconStyle | None = None

    def __post_init__(self) -> None:
        if self.save and self.save.suffix.lower() in SHEETS:
            raise UsageError("--save writes a text file. For a table, use --output.")
        if self.save_as and (not self.save or database_place(self.save)):
            raise UsageError("--save-as is the form of a file. Name one with --save.")

    def write(self, words: list[Word], phonemizer: Phonemizer, session: Session) -> None:
        if not self.save:
            return
        if place := database_place(self.save):
            save_stored(session, "lexicon", *place, [row[:3] for row in _rows(words)])
            return
        name, *suffixes = self.save.name.lower().split(".")
        is_kaldi = (name, suffixes[:1]) == ("lexicon", ["txt"])
        by_name: LexiconStyle = "kaldi" if is_kaldi else "lexiconp"
        style = self.save_as or ("cmudict" if {"dict", "dic"} & set(suffixes) else by_name)
        with atomic_path(self.save) as path:
            entries = words if style == "lexiconp" else _single_words(words, phonemizer)
            path.write_text(lexicon_text(entries, style), "utf-8")


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("pronounce", pronounce))


def pronounce(
    words: Listing | None = None,
    *,
    session: Session,
    speech: Speech,
    commands: SetOptions,
    learning: Learning,
    saving: Saving,
) -> Result:
    """Show how words are pronounced (G2P), or learn that from a recogniser, and save a lexicon.

    Args:
        words: One word or phrase a line, or a command set, whose words are then listed. Without
            it, the words of --ref or of --lexicon.

    Example:
        textcomp pronounce commands.txt --save commands.dict
    """
    ref, hyp = learning.ref, learning.hyp
    if ref and hyp and words is None:
        spoken, heard = read_pairs(ref, hyp, session.runtime, session.reading)
        phonemizer = speech.phonemizer(session)
        found = observed_forms(spoken, heard, phonemizer, session.notes, learning.min_count)
    elif ref or hyp or (words is None and not speech.lexicon):
        raise UsageError("give a list of words, or --ref with --hyp, or a --lexicon.")
    elif words is None:
        phonemizer = speech.phonemizer(session)
        found = list(map(phonemizer.word, phonemizer.lexicon))
    else:
        given = commands.read(words, session, speech.given_language(session))
        texts = given.listed.texts if given.listed else Automaton(given).vocabulary()
        phonemizer = speech.phonemizer(session, texts, given.language)
        found = pronounced(phonemizer, texts, session, alone=bool(given.listed))
    saving.write(found, phonemizer, session)
    rows, names = _rows(found), ["word", "phones", "probability", "source", "reading"]
    names = names if any(word.reading for word in found) else names[:-1]
    headline = f"Words: {len(found):,}. Surface forms: {len(rows):,}."
    headline += f" Saved in {saving.save}." * bool(saving.save)
    return Result(
        {"pronunciations": Table.from_rows(names, rows, percent=["probability"])}, headline
    )


def _rows(words: list[Word]) -> list[tuple]:
    return [
        (word.text, " ".join(form), share, word.source, word.reading)
        for word in words
        for form, share in word.forms.items()
    ]


def _single_words(words: list[Word], phonemizer: Phonemizer) -> list[Word]:
    """A plain lexicon has no phrases: it lists their words, or joins them if they were given."""
    singles = {}
    for word in words:
        parts = without_punctuation(word.text).split()
        if len(parts) == 1 or word.text.casefold() in phonemizer.lexicon:
            singles["_".join(parts)] = replace(word, text="_".join(parts))
        else:
            singles |= {p: phonemizer.word(p, alone=False) for p in parts if p not in singles}
    return [singles[text] for text in sorted(singles)]
