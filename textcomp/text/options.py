"""The options that say what a word and a sentence are."""

from dataclasses import dataclass
from typing import Annotated

from textcomp.errors import UsageError
from textcomp.options import Option
from textcomp.records import Layout


@dataclass(frozen=True)
class TextOptions:
    """Words and sentences.

    Args:
        keep_case: Do not lower-case words.
        keep_punctuation: Count punctuation marks as words.
        lines: Take each line as a sentence (default: judged for each text).
        prose: End sentences only at sentence punctuation and blank lines.
        window: Cut longer texts into documents of N words each.
        step: Start a window every N words, so that they overlap (default: the window's length).
        language: The language of the texts, such as en or ja (default: judged for each text).
        tokenizer: The tokenizer to use, in place of the language's own.
        tagger: The tagger to use, in place of the language's own.
    """

    keep_case: bool = False
    keep_punctuation: bool = False
    lines: bool = False
    prose: bool = False
    window: int | None = None
    step: int | None = None
    language: Annotated[str | None, Option(metavar="CODE")] = None
    tokenizer: Annotated[str | None, Option(metavar="NAME")] = None
    tagger: Annotated[str | None, Option(metavar="NAME")] = None

    def __post_init__(self) -> None:
        if self.lines and self.prose:
            raise UsageError("--lines and --prose contradict each other. Give one.")
        if self.window is not None and self.window < 1:
            raise UsageError("--window must be 1 or more.")
        if self.step is not None and not (self.window and self.step >= 1):
            raise UsageError("--step must be 1 or more, and needs --window.")

    @property
    def layout(self) -> Layout | None:
        return "lines" if self.lines else "prose" if self.prose else None
