"""What tokenizer and tagger plugins register."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from textcomp.ragged import Texts, Words
from textcomp.records import Tags


@dataclass(frozen=True)
class Tokenizer:
    """Splits sentences into tokens as written, punctuation included.

    It serves `languages`, or every language that has no tokenizer if it names none. The
    framework normalises the tokens and drops those without a letter or digit, and marks such as
    `[noise]` unless `keeps_marks`.
    """

    name: str
    summary: str
    _: KW_ONLY
    split: Callable[[Texts], Words]
    languages: Sequence[str] = ()
    holds_gil: bool = True  # large jobs then run in processes, not threads
    keeps_marks: bool = False


@dataclass(frozen=True)
class Tagger:
    """Tags every token of some sentences, given the tokens as written and the sentences' text.

    It serves `languages`, or any text when `--tagger` names it. A tagger with a model for each
    language gives `model` instead: a function from a language to the name and version of its
    model, which raises a `TextcompError` that says what to do if there is none. `tag` then gets
    the language as a third argument. One that gives only lemmas sets `gives_pos` to False.
    """

    name: str
    summary: str
    _: KW_ONLY
    tag: Callable[..., Tags]
    languages: Sequence[str] = ()
    holds_gil: bool = True
    model: Callable[[str], str] | None = None
    gives_pos: bool = True
