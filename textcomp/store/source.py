"""A source of texts that has not been read yet."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from textcomp.reading.options import ReadOptions
from textcomp.runtime import Runtime
from textcomp.safety.databases import is_database
from textcomp.store.corpus import Corpus
from textcomp.text.options import TextOptions


class Source(ExitStack):
    """What an analysis takes in place of a `Corpus` if it streams its texts.

    Users give the same paths, data and options. Nothing is read until the analysis asks.
    """

    def __init__(
        self,
        runtime: Runtime,
        given: Any,
        options: tuple[ReadOptions, TextOptions],
        corpora: Sequence[str] = (),
        where: str | None = None,
    ) -> None:
        super().__init__()
        self.runtime, self.given, self.corpora, self.where = runtime, given, corpora, where
        self.reading, self.text = options

    @property
    def listed(self) -> list[Any]:
        """The paths or data that were given."""
        return list(self.given) if isinstance(self.given, list | tuple) else [self.given]

    @property
    def is_stored(self) -> bool:
        """Whether some of it is a database or an open corpus."""
        return any(isinstance(each, Corpus) or is_database(each) for each in self.listed[:1000])

    def read_with(self, text: TextOptions, reading: ReadOptions | None = None) -> "Source":
        """The same source under other options. It is closed with this one."""
        options = reading or self.reading, text
        return self.enter_context(
            Source(self.runtime, self.given, options, self.corpora, self.where)
        )

    @cached_property
    def corpus(self) -> Corpus:
        """The texts in a database, which stays open as long as the source does."""
        if isinstance(self.given, Corpus):
            return self.given
        narrowing = (self.corpora, self.where)
        return self.enter_context(
            Corpus(self.runtime, self.given, self.reading, self.text, *narrowing)
        )
