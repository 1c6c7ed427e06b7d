"""The CMU Pronouncing Dictionary, as CMU ships it with PocketSphinx: ARPAbet without stress."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from textcomp.errors import TextcompError
from textcomp.phonetics.words import Form


@cache
def entries() -> dict[str, str]:
    """Phones by headword; a word's further forms are under `word(2)` and so on."""
    package = find_spec("pocketsphinx")  # only its data is used, so it is never imported
    if package is None or package.origin is None:
        raise TextcompError("the English dictionary is missing. Run: pip install pocketsphinx")
    path = Path(package.origin).parent / "model/en-us/cmudict-en-us.dict"
    return dict(line.split(" ", 1) for line in path.read_text("utf-8").splitlines())


def look_up(word: str) -> list[Form]:
    forms: list[Form] = []
    while phones := entries().get(f"{word}({len(forms) + 1})" if forms else word):
        forms.append(tuple(phones.split()))
    return forms
