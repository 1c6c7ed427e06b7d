"""The choices that decide what an error is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from textcomp.options import Option
from textcomp.text.options import TextOptions


@dataclass(frozen=True)
class ScoringOptions:
    """What is scored, and how.

    Args:
        normalise: spoken counts no error where two texts could be the same speech; whisper is
            the leaderboards' normaliser; none splits at spaces, and with --keep-punctuation
            has the words of sclite.
        map: A file of your own equivalences, with phrases that are the same on each line.
        hyp_column: The column or JSON key of the hypotheses, where it is not that of the reference.
        optional_words: Count a word in (brackets) as correct if it is left out, like sclite -D.
        sclite_costs: Align with sclite's costs, 4 for a substitution and 3 for a deletion or an
            insertion (default: the fewest errors).
    """

    normalise: Literal["spoken", "whisper", "none"] = "spoken"
    map: Path | None = None
    hyp_column: Annotated[str | None, Option(metavar="COLUMN")] = None
    optional_words: bool = False
    sclite_costs: bool = False


@dataclass(frozen=True)
class ScoringRules(ScoringOptions):
    """The options, with what follows from them and from the texts."""

    text: TextOptions = field(default_factory=TextOptions)
    equivalences: Sequence[Sequence[str]] = ()  # groups of phrases that are the same
    simplifies_chinese: bool = False  # the texts have both traditional and simplified characters
