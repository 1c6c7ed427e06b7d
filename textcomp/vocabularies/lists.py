"""Lists of commands, with optional frequencies and intents, and lists of synonyms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Self

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.phonetics.phones import is_arpabet
from textcomp.ragged import Coded
from textcomp.reading.columns import find_column
from textcomp.reading.delimited import FIGURE
from textcomp.reading.inputs import Input
from textcomp.reading.tables import Sheet, read_sheet
from textcomp.records import Notes
from textcomp.vocabularies.expansions import Origin
from textcomp.vocabularies.lexicons import SHEETS, spoken_key

Listing = Path | Sequence[str] | Mapping[str, float] | Mapping[str, str]

WORD_COLUMNS = ("word", "words", "command", "commands", "phrase", "phrases", "text", "utterance")
COUNT_COLUMNS = ("frequency", "count", "freq", "weight", "probability", "prior", "uses", "n")
INTENT_COLUMNS = ("intent", "intents", "action", "meaning")
SLOT_COLUMNS = ("slot", "slots", "value", "entity", "entities")
ID_COLUMNS = ("id", "no", "#", "index", "rank", "number", "")
STRUCTURED = (".json", ".jsonl", ".yaml", ".yml", ".xml", ".toml", ".ini", ".html", ".py", ".js")
_MARKUP = re.compile(
    r"[<{\[][^ ].*[>}\]]|\w.*\|.*\w|\w\(.*\)|\$[A-Za-z_]{2}|^[-*] +[^\W\d]|^---|^[\w.-]+:$"
    r"|[{\[]$|^\S+ *:?:=|^[a-z_]+ *= *\S{2}|: \S*[._=]\w"
)


@dataclass(frozen=True)
class WordList:
    """A list of commands, with how often each is said, and perhaps the `intents` that they have."""

    texts: list[str]
    frequencies: np.ndarray
    intents: list[str] | None = None
    lines: Sequence[int | None] = ()
    file: Path | str | None = None
    language: str | None = None

    @property
    def intent_numbers(self) -> np.ndarray | None:
        return None if self.intents is None else self.meaning_numbers

    @property
    def meaning_numbers(self) -> np.ndarray:
        return np.arange(len(self.texts)) if self.intents is None else Coded.of(self.intents).codes

    def by_intent(self) -> list[list[int]]:
        """The entries of each meaning."""
        groups: dict[int, list[int]] = {}
        for entry, number in enumerate(self.meaning_numbers.tolist()):
            groups.setdefault(number, []).append(entry)
        return list(groups.values())

    def is_error(self, a: int, b: int) -> bool | None:
        """Whether hearing one entry for the other is an error. None if they are no rivals."""
        return a != b if self.intents is None else self.intents[a] != self.intents[b]

    def origin(self, entry: int, words: str = "") -> Origin:
        """Where an entry is written, or some `words` of it."""
        return Origin(self.file, self.lines[entry] if self.lines else None)

    def error(self, message: str, entry: int | None = None) -> TextcompError:
        return (Origin(self.file) if entry is None else self.origin(entry)).error(message)

    def checked(self) -> Self:
        if not self.texts:
            raise self.error("the list is empty. Write one word or phrase a line.")
        for entry in np.flatnonzero(~(self.frequencies >= 0) | np.isinf(self.frequencies)).tolist():
            fault = f"'{self.texts[entry]}' has a negative or undefined frequency"
            raise self.error(f"{fault}. Give 0 or more.", entry)
        if not self.frequencies.any():
            raise self.error("every frequency is 0. Give how often each is said, or none.")
        for entry, text in enumerate(self.texts):
            if not text:
                raise self.error("the row has no word. Add one or remove the row.", entry)
            if _MARKUP.search(text[:1000]):
                raise self.error(
                    f"'{text[:60]}' has markup that no command format knows. Write plain phrases, "
                    "or name a format from `textcomp plugins` with --command-format.",
                    entry,
                )
        return self

    def merged(self) -> Self:
        """Repeats, as in a usage log, become one command that is said more often."""
        keys = map(spoken_key, self.texts)
        if self.intents is not None:
            keys = map("{}\n{}".format, keys, self.intents)
        codes = Coded.of(keys).codes
        firsts = np.unique(codes, return_index=True)[1].tolist()
        return replace(self.take(firsts), frequencies=np.bincount(codes, self.frequencies))

    def meeting(self, a: int, b: int) -> Self:
        """Two entries, with what they mean where they compete."""
        return self.take([a, b])

    def take(self, entries: list[int]) -> Self:
        return replace(
            self,
            texts=[self.texts[entry] for entry in entries],
            frequencies=self.frequencies[entries],
            intents=self.intents and [self.intents[entry] for entry in entries],
            lines=self.lines and [self.lines[entry] for entry in entries],
        )


def list_of(given: Sequence[str] | Mapping[str, float] | Mapping[str, str]) -> WordList:
    """From Python: commands, or a dictionary of their frequencies or of their intents."""
    texts = [str(entry).strip() for entry in given]
    values: list = list(given.values()) if isinstance(given, Mapping) else [1] * len(texts)
    if any(isinstance(value, str) for value in values):
        return WordList(texts, np.ones(len(texts)), list(map(str, values))).checked().merged()
    return WordList(texts, np.array(values, float)).checked().merged()


def read_plain_list(source: Input, notes: Notes) -> WordList:
    """A text file, delimited file or workbook with a command in each row."""
    path = source.file
    if source.extension in STRUCTURED:
        raise TextcompError(
            "no command format knows this file, and its markup cannot be pronounced. See "
            "`textcomp plugins` for the formats, or list one command a line in a .txt file.",
            file=path,
        )
    columns = (*WORD_COLUMNS, *COUNT_COLUMNS[:-1], INTENT_COLUMNS[0])
    sheet = read_sheet(source, columns, header=None)
    sheet = _without_title(_split_under_header(sheet), notes)
    words = sheet.find(*WORD_COLUMNS)
    if words is None:
        others = {*sheet.numeric_columns(), sheet.find(*INTENT_COLUMNS)} if sheet.header else ()
        words = next((at for at in range(len(sheet.rows[0].cells)) if at not in others), 0)
    texts, lines = sheet.texts(words), [row.line for row in sheet.rows]
    _refuse_other_kinds(path, [" ".join(row.cells) for row in sheet.rows[:200]])
    frequencies = _frequencies(sheet, words, notes)
    return WordList(texts, frequencies, _intents(sheet, texts), lines, path).checked().merged()


def _split_under_header(sheet: Sheet) -> Sheet:
    """A space stands before a frequency only under a header such as `word count`."""
    lines = [sheet.header, *(row.cells for row in sheet.rows)][not sheet.header :]
    names = lines[0][0].lower().split()
    if lines[0][1:] or tuple(names) not in set(product(WORD_COLUMNS, COUNT_COLUMNS)):
        return sheet
    rows = sheet.rows[not sheet.header :]
    cut = [row._replace(cells=[*row.cells[0].rsplit(None, 1), ""][:2]) for row in rows]
    return replace(sheet, header=names, rows=cut) if cut else sheet


def _without_title(sheet: Sheet, notes: Notes) -> Sheet:
    """A title stands apart, above rows that all have a frequency."""
    first, *rest = sheet.rows
    is_apart = not sheet.header and len(rest) > 1 and rest[0].line > first.line + 1
    if is_apart and not first.cells[-1] and all(row.cells[-1] for row in rest):
        notes.add(f"Taken for a title, and left out: {first.cells[0]}.")
        return replace(sheet, rows=rest)
    return sheet


def _refuse_other_kinds(path: str, start: list[str]) -> None:
    tails = [line.split()[1:] for line in start if not line.startswith(";;;")]
    spelt = [tail for tail in tails if tail and all(map(is_arpabet, tail))]
    has_vowels = any(len(phone) > 1 for tail in spelt if tail[1:] for phone in tail)
    if has_vowels and len(spelt) > 0.8 * len(tails):
        raise TextcompError("this is a lexicon. Put --lexicon before it.", file=path)
    if sum(": " in line for line in start) > 0.8 * len(start):
        message = "these lines are keys with values. For Talon's, give --command-format talon."
        raise TextcompError(message, file=path)


def _frequencies(sheet: Sheet, words: int, notes: Notes) -> np.ndarray:
    if (column := _frequency_column(sheet, words, notes)) is None:
        if all(re.search(r" \d*\.\d+$", text) for text in sheet.texts(words)):
            notes.add("The numbers that end the lines are spoken. A frequency follows a tab.")
        return np.ones(len(sheet.rows))
    cells = zip(sheet.texts(column), sheet.rows, strict=True)
    frequencies = np.array([sheet.number(cell, row.line) if cell else 1.0 for cell, row in cells])
    if lacking := [row.line for row in sheet.rows if not row.cells[column]]:
        if (frequencies % 1).any():  # among shares, a count of 1 would swamp them
            message = "this row has no frequency, and the others do. Give it one."
            raise sheet.error(message, lacking[0])
        notes.add(f"{len(lacking):,} of the entries have no frequency, and count once each.")
    return frequencies


def _frequency_column(sheet: Sheet, words: int, notes: Notes) -> int | None:
    if not sheet.header:
        width = len(sheet.rows[0].cells)
        if width > 2 or (width == 2 and not any(re.search(r"\d", cell) for cell in sheet.texts(1))):
            raise sheet.error(
                "the columns have no names. Add a header with command, and intent or frequency."
            )
        return 1 if width == 2 else None
    if (named := sheet.find(*COUNT_COLUMNS)) is not None:
        return named
    known = {words, *map(sheet.find, (*ID_COLUMNS, *INTENT_COLUMNS, *SLOT_COLUMNS))}
    numeric = [at for at in sheet.numeric_columns() if at not in known]
    if len(numeric) > 1:
        names = some(sheet.header[at] for at in numeric)
        raise sheet.error(f"which of {names} has the frequencies? Call that column frequency.")
    for column in numeric:
        notes.add(f"The column '{sheet.header[column]}' is taken for the frequencies.")
    return next(iter(numeric), None)


def _intents(sheet: Sheet, texts: list[str]) -> list[str] | None:
    """An intent with its slot values. A command without an intent has one of its own."""
    if (column := sheet.find(*INTENT_COLUMNS)) is None:
        return None
    slots = sorted({at for name in SLOT_COLUMNS if (at := sheet.find(name)) is not None})
    rows = zip(texts, *map(sheet.texts, [column, *slots]), strict=True)
    return [", ".join(filter(None, [name or spoken_key(said), *own])) for said, name, *own in rows]


def read_synonyms(source: Input, notes: Notes) -> WordList:
    """A file with a command's wordings on each line, or a table with a column of intents."""
    if source.extension in SHEETS:
        rows = read_sheet(source, WORD_COLUMNS, header=False).rows
        starts = ([cell.lower() for cell in row.cells if cell] for row in rows[:6])
        headers = (at for at, c in enumerate(starts) if c[0] in WORD_COLUMNS and "intent" not in c)
        body = rows[next(headers, -1) + 1 :]
        lines = [(line, cells) for line, cells in body if not cells[0].startswith("# ")]
    else:
        lines = [
            (line, re.split(r"[|;\t]|(?<!\d)[,:]|[,:](?!\d)", text))
            for line, text in enumerate(source.text().split("\n"), 1)
            if not re.match(r"\s*#+(\s|$)", text)
        ]
    has_intents = any(find_column(cells, "intent") is not None for _, cells in lines[:6])
    if has_intents or source.extension in STRUCTURED:
        return read_plain_list(source, notes)
    return synonyms_of(lines, source.file)


def synonyms_of(rows: Iterable[tuple[int, Sequence[str]]], file: str | None = None) -> WordList:
    """From numbered rows of wordings. The first of each is its intent, and has its frequency."""
    texts: list[str] = []
    frequencies, lines, intents = [], [], []
    for line, row in rows:
        cells = list(filter(None, (cell.strip() for cell in row)))
        counted = re.fullmatch(rf"(.*?) *= *({FIGURE})", cells[-1]) if cells else None
        if counted:
            cells[-1:] = filter(None, [counted[1]])
        count = Sheet(str(file), [], []).number(counted[2], line) if counted else 1.0
        texts += cells
        frequencies += [count * (not at) for at in range(len(cells))]
        intents += cells[:1] * len(cells)
        lines += [line] * len(cells)
    listed = WordList(texts, np.array(frequencies), intents, lines, file).checked()
    seen: dict[str, int] = {}
    for entry, text in enumerate(texts):
        if (first := seen.setdefault(spoken_key(text), entry)) != entry:
            message = f"'{text}' is repeated from line {lines[first]}. Keep one of the two."
            raise listed.error(message, entry)
    return listed
