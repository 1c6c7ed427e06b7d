"""The options that the vocabulary commands share, and what they stand for."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Option, Session
from textcomp.errors import some
from textcomp.phonetics import Word
from textcomp.safety import database_place
from textcomp.vocabularies import (
    Lexicon,
    Pronouncer,
    lexicon_of,
    load_stored,
    read_lexicon,
    read_rules,
)


@dataclass(frozen=True)
class Speech:
    """Pronunciations.

    Args:
        lexicon: Your own pronunciations, which come before the built-in ones: a CMUdict, Kaldi
            or MFA file, or DB.duckdb:NAME.
        rules: A file of phonological rules that turn base forms into surface forms.
    """

    lexicon: Annotated[Path | None, Option(metavar="FILE")] = None
    rules: Annotated[Path | None, Option(metavar="FILE")] = None

    def pronouncer(self, session: Session) -> Pronouncer:
        rules = read_rules(self.rules, session.reading.encoding) if self.rules else []
        return Pronouncer(self._lexicon(session), rules)

    def words(self, session: Session, texts: Iterable[str], alone: bool = True) -> list[Word]:
        pronouncer = self.pronouncer(session)
        words = [pronouncer.word(text, alone) for text in texts]
        if guessed := [word.text for word in words if word.source == "generated"]:
            session.notes.add(
                f"No dictionary has {some(map(repr, guessed))} in full, so phones were "
                "generated. See them with `textcomp pronounce`, and correct them with --lexicon."
            )
        borrowed = [word.text for word in words if word.source in ("dictionary", "japanese")]
        if self.lexicon and borrowed:
            session.notes.add(
                f"The lexicon lacks {some(map(repr, borrowed))}, in whole or in part, so "
                "the built-in dictionary was used."
            )
        return words

    def _lexicon(self, session: Session) -> Lexicon:
        if self.lexicon is None:
            return {}
        if place := database_place(self.lexicon):
            _, rows = load_stored(session, "lexicon", *place)
            return lexicon_of((word, tuple(phones.split()), share) for word, phones, share in rows)
        return read_lexicon(self.lexicon, session.reading.encoding)


def check_rate(option: str, rate: float | None) -> None:
    if rate is not None and not 0 <= rate <= 1:
        raise textcomp.UsageError(f"{option} takes a fraction from 0 to 1: 0.05 for 5%.")


def failure(what: str, figure: float, limit: float | None, shape: str = ".2%") -> str | None:
    """Why a gate fails, if it does."""
    if limit is None or figure <= limit:
        return None
    return (
        f"{what} is {figure:{shape}}, above the limit of {limit:{shape}}. Change the worst words."
    )
