"""Checks and listings of the texts that the training commands are given."""

import numpy as np

from textcomp import Corpus, TextcompError, Texts


def check_texts(**corpora: Corpus | None) -> None:
    """Each must have words, spelt by the same rules. The keywords name them in messages."""
    given = {role: corpus for role, corpus in corpora.items() if corpus is not None}
    for role, corpus in given.items():
        if not corpus.sizes.any():
            name = role.replace("_", " ")
            raise TextcompError(f"the {name} is empty: it has no words. Give some text.")
    if len(set().union(*(corpus.word_rules for corpus in given.values()))) > 1:
        raise TextcompError(
            "some of these texts were stored with --keep-case or --keep-punctuation and some "
            "were not, so their words cannot match. Give the same options for all."
        )


def strings(texts: Texts, rows: np.ndarray) -> list[str]:
    """Some of the texts, without decoding the others."""
    data = texts.values.data
    spans = zip(texts.offsets[rows].tolist(), texts.offsets[rows + 1].tolist(), strict=True)
    return [str(data[start:end], "utf-8") for start, end in spans]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)
