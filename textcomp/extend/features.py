"""Features: what is counted in texts."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal


@dataclass(frozen=True)
class Features:
    """A kind of thing to count: rows of `sql`, or runs of `order` items of a token `column`.

    `sql` yields corpus, document and ngram, one row per occurrence. `keep` narrows a column to
    tokens with these universal tags before runs are formed. A name that ends in `-N` is a family:
    `word-4` gets order 4, and `{n}` in its SQL becomes 4. `parts(words, language, runtime)` splits
    each word, and the SQL reads the result in the table `word_parts` (language, word, parts).
    """

    name: str
    summary: str
    _: KW_ONLY
    sql: str | None = None
    column: Literal["word", "lemma", "pos", "rule"] = "word"
    order: int = 1
    keep: Sequence[str] = ()
    parts: Callable[..., Sequence[Sequence[str]]] | None = None
