"""What a pronouncer plugin registers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass

from textcomp.phonetics.words import Form
from textcomp.text.verbalisation.readings import Reading


@dataclass(frozen=True)
class Pronouncer:
    """Gives the phones of the words of some `languages`, or of any other if it names none.

    `pronounce(word, language)` gives a word's forms in ARPAbet or IPA, or none if it is unknown;
    `guess` then gives one form. `read_aloud` turns a text's numbers and symbols into words.
    `liaison(word, following, language)` gives a word's forms where the next word changes them.
    With a `script`, a regular expression, it takes only what matches, and leaves the rest to
    English. `source` is what tables show as the origin of its forms.
    """

    name: str
    summary: str
    _: KW_ONLY
    pronounce: Callable[[str, str], Sequence[Form]]
    languages: Sequence[str] = ()
    guess: Callable[[str, str], Form] | None = None
    read_aloud: Callable[[str], Iterable[Reading]] | None = None
    liaison: Callable[[str, str, str], Sequence[Form]] | None = None
    script: str | None = None
    source: str = "dictionary"
