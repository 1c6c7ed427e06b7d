"""`pronounce`: the surface forms of words, to check, correct and keep."""

from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Option, Result, Session, Table
from textcomp.safety import atomic_path, database_place
from textcomp.vocabularies import (
    SHEETS,
    Listing,
    lexicon_text,
    observed_words,
    paired,
    read_list,
    save_stored,
)

from .options import Speech


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("pronounce", pronounce))


def pronounce(
    words: Listing | None = None,
    *,
    session: Session,
    speech: Speech,
    ref: Annotated[Path | None, Option(metavar="FILE")] = None,
    hyp: Annotated[Path | None, Option(metavar="FILE")] = None,
    min_count: int = 2,
    save: Annotated[Path | None, Option(metavar="FILE", writes=True, stores=True)] = None,
) -> Result:
    """Show how words are pronounced, or learn that from a recogniser, and keep it as a lexicon.

    Args:
        words: One word or phrase a line. Without it, the words of --ref or of --lexicon.
        ref: Transcripts of the words that were spoken, to learn surface forms from.
        hyp: The phones that were recognised in the same utterances.
        min_count: Keep a learnt form if it was heard this often.
        save: Write a lexicon in Kaldi's lexiconp form, or into DB.duckdb:NAME.

    Example:
        textcomp pronounce commands.txt --save lexicon.txt
    """
    if save and save.suffix.lower() in SHEETS:
        raise textcomp.UsageError("--save writes a text file. For a table, use --output.")
    if ref and hyp and words is None:
        found = observed_words(
            *paired(ref, hyp, session), speech.pronouncer(session), session, min_count
        )
    elif ref or hyp or (words is None and not speech.lexicon):
        raise textcomp.UsageError("give a list of words, or --ref with --hyp, or a --lexicon.")
    elif words is None:
        pronouncer = speech.pronouncer(session)
        found = list(map(pronouncer.word, pronouncer.lexicon))
    else:
        found = speech.words(session, read_list(words, session).texts)
    rows = [
        (word.text, " ".join(form), share, word.source)
        for word in found
        for form, share in word.forms.items()
    ]
    if save and (place := database_place(save)):
        save_stored(session, "lexicon", place[0], place[1] or "default", [row[:3] for row in rows])
    elif save:
        with atomic_path(save) as path:
            path.write_text(lexicon_text(found), "utf-8")
    table = Table.from_rows(
        ["word", "phones", "probability", "source"], rows, percent=["probability"]
    )
    headline = (
        f"Words: {len(found):,}. Surface forms: {len(rows):,}." + f" Saved in {save}." * bool(save)
    )
    return Result({"pronunciations": table}, headline)
