"""What tokenizer and tagger plugins register."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from textcomp.ragged import Texts, Words
from textcomp.records import Tags


@dataclass(frozen=True)
class Tokenizer:
    """Splits sentences into tokens as written, punctuation included.

    It serves `languages`, or every language that has no tokenizer if it names none. The
    framework normalises the tokens and drops those without a letter or digit.
    """

    name: str
    summary: str
    _: KW_ONLY
    split: Callable[[Texts], Words]
    languages: Sequence[str] = ()
    holds_gil: bool = True  # large jobs then run in processes, not threads


@dataclass(frozen=True)
class Tagger:
    """Tags every token of some sentences, given the tokens as written and the sentences' text.

    A tagger with no `languages` runs only when `--tagger` names it.
    """

    name: str
    summary: str
    _: KW_ONLY
    tag: Callable[[Words, Texts], Tags]
    languages: Sequence[str] = ()
    holds_gil: bool = True
