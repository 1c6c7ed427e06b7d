"""The choices that decide what an error is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from textcomp.text.options import TextOptions

Normalisation = Literal["spoken", "whisper", "none"]


@dataclass(frozen=True)
class ScoringRules:
    """When two texts are the same, and what an error costs. The fields are options of `wer`.

    `equivalences` has groups of phrases that are the same. `simplifies_chinese` is no option: it
    is set where the texts have both traditional and simplified characters.
    """

    normalise: Normalisation = "spoken"
    text: TextOptions = field(default_factory=TextOptions)
    equivalences: Sequence[Sequence[str]] = ()
    optional_words: bool = False
    sclite_costs: bool = False
    simplifies_chinese: bool = False
