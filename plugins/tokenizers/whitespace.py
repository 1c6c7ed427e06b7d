"""The tokenizer for text that is already normalised, as for a recogniser."""

import textcomp
from textcomp.text.scan import split_at


def split(sentences: textcomp.Texts) -> textcomp.Words:
    return split_at(sentences, "".join(filter(str.isspace, map(chr, range(0x3001)))))


@textcomp.hookimpl
def register_tokenizers(register: textcomp.Register) -> None:
    summary = "Whatever stands between spaces"
    register(
        textcomp.Tokenizer("whitespace", summary, split=split, holds_gil=False, keeps_marks=True)
    )
