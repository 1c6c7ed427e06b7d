"""The tokenizer for text that is already normalised, as for a recogniser."""

import textcomp


def split(sentences: textcomp.Texts) -> textcomp.Words:
    return textcomp.Words.of(sentence.split() for sentence in sentences)


@textcomp.hookimpl
def register_tokenizers(register: textcomp.Register) -> None:
    summary = "Whatever stands between spaces"
    register(textcomp.Tokenizer("whitespace", summary, split=split, keeps_marks=True))
