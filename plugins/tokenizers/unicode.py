"""The tokenizer of every language that has none of its own."""

import textcomp
from textcomp.text import split_words


@textcomp.hookimpl
def register_tokenizers(register: textcomp.Register) -> None:
    summary = "Runs of letters and digits, numbers whole; unspaced scripts by character"
    register(textcomp.Tokenizer("unicode", summary, split=split_words, holds_gil=False))
