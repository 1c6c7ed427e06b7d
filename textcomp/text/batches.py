"""Gathers documents into batches of a size that tokenises well in parallel."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from textcomp.errors import TextcompError
from textcomp.records import Layout, Sentence
from textcomp.resources import MB
from textcomp.text.layout import LAYOUTS
from textcomp.text.sentences import SOFT_HYPHEN, split_sentences

PIECE = 2 * MB  # characters
LONGEST_SENTENCE = 128_000_000
LAYOUT_SAMPLE = 200_000  # characters from which the layout of a text in pieces is judged
TAIL = 4_000  # characters in which the end of a piece is looked for at first


@dataclass
class Batch:
    """Parts of documents in one language: raw, or tokenised if `tokenizer` is None."""

    tokenizer: str | None
    language: str
    documents: list[int] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    layouts: list[Layout | None] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    size: int = 0

    def add_texts(
        self, documents: Sequence[int], texts: Sequence[str], layout: Layout | None
    ) -> None:
        self.documents += documents
        self.texts += texts
        self.layouts += [layout] * len(texts)
        self.size += sum(map(len, texts)) + 16 * len(texts)

    def add_sentences(self, document: int, sentences: list[Sentence]) -> None:
        self.documents += [document] * len(sentences)
        self.sentences += sentences
        self.size += 40 * sum(len(sentence.words) for sentence in sentences)


def whole_sentences(
    text: str | Iterator[str], layout: Layout | None, name: str, language: str = "en"
) -> Iterator[tuple[str, Layout | None]]:
    """A text in pieces of about `PIECE` characters that end at sentence ends, with its layout."""
    held, reach = "", PIECE
    for given in [text] if isinstance(text, str) else text:
        for start in range(0, len(given), PIECE):
            if len(held) >= reach:
                layout = layout or layout_of(held, language)
                if cut := last_sentence_start(held, layout, language):
                    yield held[:cut], layout
                    held = held[cut:]
                if len(held) > LONGEST_SENTENCE:
                    raise TextcompError(
                        f"'{name}' has a sentence of over {LONGEST_SENTENCE:,} "
                        "characters, which is the limit. Break it into lines, and give --lines."
                    )
                reach = max(PIECE, min(2 * len(held), LONGEST_SENTENCE))
            held += given[start : start + PIECE]
    yield held, layout


def layout_of(text: str, language: str = "en") -> Layout:
    """The layout of a long text, judged from its start."""
    found = split_sentences([text[:LAYOUT_SAMPLE]], [None], language)
    return LAYOUTS[found.columns["layout"].max(initial=0)] or "prose"


def last_sentence_start(text: str, layout: Layout, language: str = "en") -> int:
    """Where a sentence starts near the end of a text, or 0."""
    line = text.rfind("\n") + 1
    while line and text[max(line - 3, 0) : line].rstrip().endswith(SOFT_HYPHEN):
        line = text.rfind("\n", 0, line - 1) + 1
    if layout == "lines" or (layout == "paragraphs" and line):
        return line
    for tail in (text[-TAIL:], text[-100 * TAIL :], text):
        sentences = list(split_sentences([tail], [layout], language).texts)
        # The tail's first sentence and its last may each be cut short.
        if len(sentences) >= 4 or (len(sentences) > 1 and tail is text):
            return len(text) - _span_of_last(tail, "".join(sentences[-2:][len(sentences) < 4 :]))
    return 0


def _span_of_last(text: str, ending: str) -> int:
    """How many characters at the end of `text` hold `ending`, which differs in white space."""
    left = sum(map(_is_visible, ending))
    for span, character in enumerate(reversed(text), 1):
        if not (left := left - _is_visible(character)):
            return span
    return len(text)


def _is_visible(character: str) -> bool:
    return character.isprintable() and not character.isspace()
