"""Reads a model's vocabulary from word lists, symbol tables, lexicons or models."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from textcomp.errors import TextcompError
from textcomp.language_models.arpa_reading import is_arpa, read_arpa
from textcomp.reading.inputs import HEAD, Input, file_input
from textcomp.safety.databases import is_database
from textcomp.store.source import Source
from textcomp.text.marks import without_marks
from textcomp.text.normal import normalised

LIST_EXTENSIONS = ("", ".txt", ".tsv", ".vocab", ".syms", ".sym", ".list", ".lst", ".wlist")
LEXICON_EXTENSIONS = (".dict", ".dic", ".lex", ".lexicon")
MOST_LINES = 0.9  # the share that must have a list's form
LONGEST_MEAN_PHONE = 2.2  # in letters
LEAST_WORD_TO_PHONE = 1.5  # the ratio of their mean lengths in a lexicon
_COMMENT = re.compile(r"^\s*(;;;|#+(\s|$)).*|\s#\s.*")
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?")
_SYMBOL = re.compile(r"#\d+|#nonterm.*|!sil|\[.*\]|<.*>", re.IGNORECASE)


@dataclass(frozen=True)
class ListedWords:
    """A vocabulary. `lexicon` is its file, if that has pronunciations too."""

    words: list[str]
    lexicon: Path | None = None


def named_files(source: Source) -> list[Input]:
    """The files of a source that names only files, and no reader or database."""
    given = source.listed
    are_files = all(isinstance(p, str | os.PathLike) and os.path.isfile(p) for p in given)  # noqa: PTH113
    if source.reading.reader or not are_files or any(map(is_database, given)):
        return []
    return [file_input(path, source.reading) for path in given]


def is_symbol(word: str) -> bool:
    """Whether a word is a recogniser's own, such as `<eps>`, `#0` or `[noise]`."""
    return bool(_SYMBOL.fullmatch(word)) or not without_marks(word)


def listed_words(source: Source, as_written: bool, keep_case: bool) -> ListedWords | None:
    """The words of lists, symbol tables, lexicons or ARPA models, or None for other texts."""
    files = named_files(source)
    kinds = list(map(_kind, files))
    if not files or None in kinds:
        return None
    words = [word for pair in zip(files, kinds, strict=True) for word in _words(*pair)]
    words = [word for word in words if not is_symbol(word)]
    if not words:
        raise TextcompError("the vocabulary is empty: it has no words. Give some.")
    words = [without_marks(word if as_written else word.strip(',;"') or word) for word in words]
    lexicons = (file.path for file, kind in zip(files, kinds, strict=True) if kind == "lexicon")
    return ListedWords(words if as_written else normalised(words, keep_case), next(lexicons, None))


def _words(file: Input, kind: str | None) -> list[str]:
    if kind == "model":
        return read_arpa(file)[1].words
    rows = _rows(file.lines())
    return [word for row in rows for word in (row if kind == "list" else row[:1])]


def _rows(lines: Iterable[str]) -> list[list[str]]:
    return [row for line in lines if (row := _COMMENT.sub("", line).split())]


def _kind(file: Input) -> str | None:
    """Whether a file is a "model", "lexicon", "table" of words and numbers, or "list" of words."""
    if is_arpa(file):
        return "model"
    if file.extension not in LIST_EXTENSIONS:
        return "lexicon" if file.extension in LEXICON_EXTENSIONS else None
    rows = _rows(file.head.splitlines()[: -1 if len(file.head) == HEAD else None])
    rests = [[field for field in row[1:] if not _NUMBER.fullmatch(field)] for row in rows]
    if not rows or any(re.search(r"[^\W\d],[^\W\d]|。", row[0]) for row in rows):
        return None
    if not any(rests):
        return "table"
    if fmean(len(row) == 1 for row in rows) >= MOST_LINES:
        return "list"
    phone = fmean(sum(map(str.isalpha, field.split("_")[0])) for rest in rests for field in rest)
    has_phones = fmean(map(bool, rests)) >= MOST_LINES and phone <= LONGEST_MEAN_PHONE
    has_words = fmean(len(row[0]) for row in rows) > LEAST_WORD_TO_PHONE * phone
    return "lexicon" if has_phones and (has_words or "lex" in file.name.lower()) else None
