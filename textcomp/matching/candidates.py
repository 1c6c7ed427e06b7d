"""The meanings that a transcript may have."""

from collections.abc import Iterable
from typing import NamedTuple

from textcomp.vocabularies.meanings import Meaning
from textcomp.vocabularies.nfa import Phrase


class Candidate(NamedTuple):
    """A meaning, its share of the probability within the grammar, and its likeliest wording.

    `path` has the lattice's edges for that wording.
    """

    meaning: Meaning
    share: float
    words: Phrase
    path: tuple = ()

    @property
    def intent(self) -> str | None:
        """A command without an intent or slots is its own intent."""
        return self.meaning.intent or (None if self.meaning.values else " ".join(self.words))

    @property
    def label(self) -> str:
        return self.meaning.label or " ".join(self.words)


def by_meaning(paths: Iterable[Candidate]) -> list[Candidate]:
    """One candidate for each meaning, the likeliest first, with shares that sum to 1."""
    ordered = sorted((path for path in paths if path.share), key=lambda path: -path.share)
    total, found = sum(path.share for path in ordered), dict[str, Candidate]()
    for path in ordered:
        best = found.setdefault(label := path.label, path._replace(share=0))
        found[label] = best._replace(share=best.share + path.share / total)
    return sorted(found.values(), key=lambda candidate: -candidate.share)
