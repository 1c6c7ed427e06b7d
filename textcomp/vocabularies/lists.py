"""Reads lists of words or phrases, with optional frequencies, and lists of synonyms."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.phonetics.phones import is_arpabet
from textcomp.reading.columns import find_column
from textcomp.reading.delimited import Row as SheetRow
from textcomp.reading.inputs import read_text
from textcomp.reading.tables import Sheet, read_table
from textcomp.session import Session
from textcomp.vocabularies.jsgf import is_grammar
from textcomp.vocabularies.lexicons import SHEETS, folded

Listing = Path | Sequence[str] | Mapping[str, float]
Row = tuple[int, list[str]]

WORD_COLUMNS = ("word", "words", "command", "commands", "phrase", "phrases", "text", "utterance")
COUNT_COLUMNS = ("frequency", "count", "freq", "weight", "probability", "prior", "uses", "n")
TOTALS = ("total", "totals", "grand total", "sum")
_FIGURE = r"[-+−]?(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)?%?"
_NAMED = "|".join(COUNT_COLUMNS)


@dataclass(frozen=True)
class WordList:
    """`lines` says where in `file` each entry is, for messages."""

    texts: list[str]
    frequencies: np.ndarray
    lines: Sequence[int | None]
    file: Path | None = None

    def error(self, message: str, entry: int | None = None) -> TextcompError:
        line = None if entry is None else self.lines[entry]
        return TextcompError(message, file=self.file, line=line)

    def checked(self) -> "WordList":
        if not self.texts:
            raise self.error("the list is empty. Write one word or phrase a line.")
        for entry in np.flatnonzero(~(self.frequencies >= 0) | np.isinf(self.frequencies)).tolist():
            message = (
                f"'{self.texts[entry]}' has a negative or undefined frequency. Give 0 or more."
            )
            raise self.error(message, entry)
        if not self.frequencies.any():
            raise self.error("every frequency is 0. Give how often each is said, or none.")
        seen: dict[str, int] = {}
        for entry, text in enumerate(self.texts):
            if (first := seen.setdefault(folded(text), entry)) != entry:
                where = f" from line {self.lines[first]}" if self.file else ""
                raise self.error(f"'{text}' is repeated{where}. Keep one of the two.", entry)
        return self


def read_list(listing: Listing, session: Session, text: str | None = None) -> WordList:
    """A list from a file, whose `text` may be read already, or from Python."""
    if not isinstance(listing, Path):
        texts = [str(entry) for entry in listing]
        given = list(listing.values()) if isinstance(listing, Mapping) else [1] * len(texts)
        return WordList(texts, np.array(given, float), [None] * len(texts)).checked()
    rows, *columns = _below_header(*_rows(listing, session, text))
    texts, counts = (["".join(cells[at : at + 1]) for _, cells in rows] for at in columns)
    lines = [line for line, _ in rows]
    sheet = Sheet(str(listing), [], [SheetRow(0, counts)])
    if "" in texts:
        raise sheet.error("the row has no word. Add one or remove the row.", lines[texts.index("")])
    frequencies = [sheet.number(n, at) if n else 1.0 for n, at in zip(counts, lines, strict=True)]
    is_titled = len(rows) > 2 and not counts[0] and all(counts[1:]) and lines[1] > lines[0] + 1
    has_total = any(counts[-1:]) and folded(texts[-1]).rstrip(":") in TOTALS
    has_total = has_total and math.isclose(sum(frequencies[is_titled:-1]), frequencies[-1])
    kept = slice(is_titled, len(rows) - has_total)
    if dropped := texts[: kept.start] + texts[kept.stop :]:
        session.notes.add(f"Taken for a title or a total, and left out: {some(dropped)}.")
    if any(counts) and (lacking := counts[kept].count("")):
        if any(value % 1 for value in frequencies):  # among shares, a count of 1 would swamp them
            line = lines[counts.index("", kept.start)]
            raise sheet.error("this row has no frequency, and the others do. Give it one.", line)
        session.notes.add(f"{lacking:,} of the entries have no frequency, and count once each.")
    return WordList(texts[kept], np.array(frequencies[kept]), lines[kept], listing).checked()


def read_synonyms(
    listing: Path | Sequence[Sequence[str]], session: Session
) -> tuple[WordList, list[range]]:
    """Every synonym with its command's frequency, and which of them each command has."""
    if not isinstance(listing, Path):
        rows = [(line, list(group)) for line, group in enumerate(listing, 1)]
    elif listing.suffix.lower() in SHEETS:
        rows = _from_sheet(listing, session)
        rows = rows[_header_place(rows) + 1 :]
    else:
        lines = _lines(read_text(listing, session.reading.encoding))
        rows = [(line, re.split(r"[|;\t]|(?<!\d)[,:]|[,:](?!\d)", text)) for line, text in lines]
    file = listing if isinstance(listing, Path) else None
    texts: list[str] = []
    frequencies, places, groups = [], [], []
    for line, row in rows:
        cells = list(filter(None, (cell.strip() for cell in row)))
        counted = re.fullmatch(rf"(.*?) *= *({_FIGURE})", cells[-1]) if cells else None
        if counted:
            cells[-1:] = filter(None, [counted[1]])
        count = Sheet(str(file), [], []).number(counted[2], line) if counted else 1.0
        groups.append(range(len(texts), len(texts) + len(cells)))
        texts += cells
        frequencies += [count] * len(cells)
        places += [line] * len(cells)
    return WordList(texts, np.array(frequencies), places, file).checked(), list(
        filter(None, groups)
    )


def _rows(path: Path, session: Session, text: str | None) -> tuple[list[Row], bool]:
    kind = path.suffix.lower()
    if kind in SHEETS and kind != ".csv":
        return _from_sheet(path, session), True
    lines = _lines(read_text(path, session.reading.encoding) if text is None else text)
    _check_kind(path, [text for _, text in lines[:200]])
    if kind not in (".csv", ".tsv"):
        return _split(lines, session), False
    if any(re.search(r'[,;\t|"]', text) for _, text in lines):
        return _from_sheet(path, session), True
    return _split(lines, session), True


def _check_kind(path: Path, start: list[str]) -> None:
    """A grammar or a lexicon could be read as phrases, with a senseless result."""
    if is_grammar("\n".join(start)):
        raise TextcompError("this is a grammar. Use `textcomp phrases`.", file=path)
    tails = [line.split()[1:] for line in start if not line.startswith(";;;")]
    spelt = [tail for tail in tails if tail and all(map(is_arpabet, tail))]
    has_vowels = any(len(phone) > 1 for tail in spelt if tail[1:] for phone in tail)
    if has_vowels and len(spelt) > 0.8 * len(tails):
        raise TextcompError("this is a lexicon. Put --lexicon before it.", file=path)


def _from_sheet(path: Path, session: Session) -> list[Row]:
    sheet = read_table(path, WORD_COLUMNS, header=False, encoding=session.reading.encoding)
    margin = min(next(at for at, cell in enumerate(row.cells) if cell) for row in sheet.rows)
    return [(line, cells[margin:]) for line, cells in sheet.rows if not cells[0].startswith("# ")]


def _lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(line, text) for line, text in lines if text and not re.match(r"#+(\s|$)", text)]


def _split(lines: list[tuple[int, str]], session: Session) -> list[Row]:
    """A frequency follows a tab, comma or semicolon. "channel 5" has none, unless all lines do."""
    for mark in (r"\t", ";", ",", " "):
        ending = re.compile(rf"(.*?[^\s]) *{mark}\s*({_FIGURE}|{_NAMED})", re.IGNORECASE)
        found = [len(text) < 1000 and ending.fullmatch(text) for _, text in lines]
        rows = [
            (at, list(m.groups()) if m else [text])
            for (at, text), m in zip(lines, found, strict=True)
        ]
        counted = sum(bool(m and not m[2].isalpha()) for m in found)
        if mark == r"\t" and any("\t" in text for _, text in lines):
            return [
                (line, [cell.strip(' "') for cell in re.split(r"\t+", text)])
                for line, text in lines
            ]
        if mark in ";," and any(
            m and not m[2].isalpha() and not m[1][-1].isdecimal() for m in found
        ):
            return rows
        if mark == " " and counted and all(found) and len({row[0] for _, row in rows}) == len(rows):
            session.notes.add(
                "The number that ends each line is taken for its frequency. If it is spoken, "
                "write it in words."
            )
            return rows
    if 2 * counted > len(lines):
        session.notes.add("Numbers that end lines are taken as spoken. A frequency follows a tab.")
    return [(line, [text]) for line, text in lines]


def _header_place(rows: list[Row]) -> int:
    """The row that names a column of words, or -1. Only titles can stand above it."""
    for place, (_, cells) in enumerate(rows[:6]):
        if any(re.fullmatch(_FIGURE, cell) for cell in cells):
            break
        is_wide = len(list(filter(None, cells))) > 1
        if find_column(cells, *WORD_COLUMNS) is not None and (is_wide or place == 0):
            return place
    return -1


def _below_header(rows: list[Row], is_sheet: bool) -> tuple[list[Row], int, int]:
    """The rows of entries, and the columns of their words and frequencies."""
    place = _header_place(rows)
    if place < 0 and rows and find_column(rows[0][1][1:], *COUNT_COLUMNS) is not None:
        place = 0
    if place < 0 or (len(rows[place][1]) == 1 and not is_sheet):
        return rows, 0, 1
    header = rows[place][1]
    words = find_column(header, *WORD_COLUMNS) or 0
    counts = find_column(header, *COUNT_COLUMNS)
    body = [row for row in rows[place + 1 :] if row[1] != header]
    if counts is None:
        figures = all(len(cells) == 2 and re.fullmatch(_FIGURE, cells[1]) for _, cells in body)
        counts = 1 if figures and words == 0 else max(len(cells) for _, cells in rows)
    return body, words, counts
