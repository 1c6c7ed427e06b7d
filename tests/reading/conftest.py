import pytest

from textcomp.extend.registry import Registry
from textcomp.reading.discovery import find_inputs
from textcomp.reading.documents import read_documents
from textcomp.reading.options import ReadOptions
from textcomp.records import Notes


class Reading:
    """Reads sources as a command would, and keeps the notes."""

    def __init__(self, registry):
        self.registry, self.notes = registry, Notes()

    def inputs(self, sources, **options):
        return find_inputs(sources, ReadOptions(**options), self.registry, self.notes)

    def documents(self, sources, **options):
        inputs = self.inputs(sources, **options)
        return [part for source in inputs for part in read_documents(source, self.registry)]

    def texts(self, sources, **options):
        """The words of each document, its parts joined."""
        words = {}
        for part in self.documents(sources, **options):
            tokens = [word for sentence in part.sentences or [] for word in sentence.words]
            words.setdefault(part.name, []).extend(tokens or "".join(part.text).split())
        return {name: " ".join(said) for name, said in words.items()}


@pytest.fixture(scope="session")
def builtin_registry():
    return Registry()


@pytest.fixture
def reading(builtin_registry):
    return Reading(builtin_registry)


@pytest.fixture
def file(write):
    """Write one file and give its path."""
    return lambda name, content: write({name: content}) / name
