"""A table of measured recognition rates, perhaps with distances."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from textcomp import Coded
from textcomp.errors import TextcompError, some, unknown
from textcomp.reading import Sheet, read_table
from textcomp.runtime import Runtime
from textcomp.text import normalised

from .set_metrics import PERPLEXITY

TARGET, SET = ("target",), ("set", "training set", "system")
RATES, ERROR_RATES = ("rate", "recognition rate", "accuracy"), ("wer", "cer", "error rate", "error")
ALL_RATES = RATES + ERROR_RATES
MAX_SETS = 1_000
_DISTANCE = re.compile(rf"distance|divergence|{PERPLEXITY}|(?<![a-z])(?:dist|ppl)(?![a-z])")


class RateTable:
    """A row for each target and set. `are_errors` is whether the rate's name says so."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.sheet = sheet = read_table(path, [*TARGET, *SET, *ALL_RATES], encoding=encoding)
        # `wer --by COLUMN` has the targets first, under that column's name, and then the systems.
        is_from_wer = sheet.find(*TARGET) is None and sheet.find("system") == 1
        target = 0 if is_from_wer else sheet.column(*TARGET)
        places = [target, sheet.column(*SET), sheet.column(*ALL_RATES)]
        targets, sets = (sheet.texts(place) for place in places[:2])
        _check_pairs(sheet, targets, sets)
        _check_percent_signs(sheet, places[2])
        self.targets, self.sets = Coded.of(targets), Coded.of(sets)
        self.rates, self.are_errors = sheet.numbers(places[2], np.nan), sheet.find(*RATES) is None
        taken = [*places, *map(sheet.find, ALL_RATES)]
        self.others = [place for place in range(len(sheet.header)) if place not in taken]

    def rows_of(self, targets: Sequence[str]) -> np.ndarray:
        """The rows of these targets, or all rows."""
        known = self.targets.values
        wanted = [
            name for given in targets for name in ([given] if given in known else given.split(","))
        ]
        for name in wanted:
            if name not in known:
                raise unknown("target", name, known)
        codes = [known.index(name) for name in wanted] or range(len(known))
        return np.flatnonzero(np.isin(self.targets.codes, codes))

    def given_distances(
        self, metrics: Sequence[str], runtime: Runtime, notes: list[str]
    ) -> dict[str, np.ndarray]:
        """The named columns, or those whose names say that they are distances."""
        sheet = self.sheet
        named = [place for place in self.others if _names_distance(sheet.header[place], runtime)]
        places = [sheet.column(name) for name in metrics] or named
        if not places:
            raise sheet.error(
                "there is no column of distances. Name one with -m, or give the texts with "
                "--target-texts and --set-texts."
            )
        if not metrics and (left := [sheet.header[p] for p in self.others if p not in named]):
            listed = some(name or "(no name)" for name in left)
            notes.append(f"Not read as distances, unless -m names them: {listed}.")
        if len({sheet.header[place] for place in places}) < len(set(places)):
            raise sheet.error("two columns of distances have the same name. Rename one.")
        return {sheet.header[place]: sheet.numbers(place, np.nan) for place in places}

    def places(self, kind: str, known: Sequence[str], rows: np.ndarray) -> np.ndarray:
        """Where each row's "target" or "set" is among some names. Only `rows` need be there."""
        names, place = getattr(self, f"{kind}s"), {name: at for at, name in enumerate(known)}
        places = np.array([place.get(name, -1) for name in names.values])[names.codes]
        for row in rows[places[rows] < 0]:
            error = unknown(kind, names.values[names.codes[row]], known)
            raise self.sheet.error(str(error), self.sheet.rows[row].line)
        return places


def _names_distance(column: str, runtime: Runtime) -> bool:
    """`bigram` and `KL divergence` do; `words` and `snr` do not."""
    try:
        return bool(_DISTANCE.search(column.lower()) or runtime.registry.metric(column.lower()))
    except TextcompError:
        return False


def _check_pairs(sheet: Sheet, targets: list[str], sets: list[str]) -> None:
    seen: dict[tuple[str, str], int] = {}
    for pair, row in zip(zip(targets, sets, strict=True), sheet.rows, strict=True):
        if not all(pair):
            raise sheet.error("the target or the set has no name. Add it.", row.line)
        if pair in seen:
            cause = f"target '{pair[0]}' with set '{pair[1]}' is also on line {seen[pair]}"
            raise sheet.error(f"{cause}. Keep one row for each pair.", row.line)
        seen[pair] = row.line
    if len(set(sets)) > MAX_SETS:
        raise sheet.error(f"there are over {MAX_SETS:,} sets, the limit. Check the column 'set'.")
    _check_spellings(sheet, targets)
    _check_spellings(sheet, sets)


def _check_spellings(sheet: Sheet, names: list[str]) -> None:
    """Taken as two names, a slip would silently break up a pair."""
    spellings: dict[str, str] = {}
    folded = normalised(names, keep_case=False)
    for name, plain, row in zip(names, folded, sheet.rows, strict=True):
        if (other := spellings.setdefault(" ".join(plain.split()).strip(".,;:"), name)) != name:
            cause = f"'{name}' looks like '{other}' above"
            raise sheet.error(f"{cause}. Spell them alike, or tell them apart.", row.line)


def _check_percent_signs(sheet: Sheet, place: int) -> None:
    """90% is read as 0.9, so a bare 90 beside it would be a hundred times too large."""
    cells = sheet.texts(place)
    if any("%" in cell for cell in cells):
        for cell, row in zip(cells, sheet.rows, strict=True):
            if "%" not in cell and sheet.number(cell, row.line, 0) > 1:
                raise sheet.error(
                    f"the rate {cell} lacks the % that others have. Add it.", row.line
                )
