"""Plain records that pass between readers, tokenizers, taggers and the database."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from textcomp.ragged import Coded

# In "lines" each line is a sentence, and in "paragraphs" one or more. "prose" runs on over single
# line breaks, and "double-spaced" prose over single blank lines too.
Layout = Literal["lines", "paragraphs", "prose", "double-spaced"]


@dataclass(slots=True)
class Sentence:
    """A sentence that is already tokenised. The lists are parallel.

    `pos` holds the corpus's own tags where they are not universal ones; `upos` then gives the
    universal tag of each, which decides what is punctuation (`PUNCT`), a noun or a content word.
    `CONTENT` in `upos` marks a content word of unknown kind. `rules` are the rewrite rules of the
    sentence's tree, such as `NP -> DT NN`, and `tree` is the tree itself in brackets. `xpos`,
    `feats` and `deprels` are a treebank's own tags, morphological features and dependency
    relations, as CoNLL-U writes them.
    """

    words: list[str]
    text: str | None = None
    lemmas: list[str] | None = None
    pos: list[str] | None = None
    upos: list[str] | None = None
    rules: list[str] | None = None
    tree: str | None = None
    xpos: list[str] | None = None
    feats: list[str] | None = None
    deprels: list[str] | None = None


class Segment(NamedTuple):
    """A stretch of a recording's transcript, with its speaker and its times in seconds."""

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None


@dataclass(slots=True)
class Document:
    """A text, raw (`text`) or tokenised (`sentences`).

    Parts of one file with the same name are one document; each part ends a sentence, the first
    gives the metadata, and their labels must agree. A huge `text` can be an iterator of pieces, cut
    anywhere. A `layout` of None is judged from the text. A recording's transcript may also give
    its text as `segments`, from which `wer` takes speakers and times.
    """

    name: str
    text: str | Iterator[str] = ""
    sentences: list[Sentence] | None = None
    label: str | None = None
    language: str | None = None
    layout: Layout | None = None
    metadata: dict[str, Any] | None = None
    record: str | None = field(default=None, compare=False, repr=False)  # its line of JSON
    line: int | None = field(default=None, compare=False, repr=False)  # in its file, for messages
    segments: list[Segment] | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Tags:
    """A universal part of speech and a lemma for each token."""

    pos: Coded
    lemmas: Coded


@dataclass
class Notes:
    """Things that users should know about a run, each said once."""

    messages: list[str] = field(default_factory=list)

    def add(self, message: str) -> None:
        if message not in self.messages:
            self.messages.append(message)
