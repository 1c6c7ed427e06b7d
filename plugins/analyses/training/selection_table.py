"""The table of chosen sentences, with the records that they came from."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from textcomp import Coded, Table
from textcomp.selection.ranking import Choice
from textcomp.store.stream.pieces import Origin
from textcomp.tables.table import Lines

from .texts import counted

MOST_FIELDS = 200


def chosen_table(choice: Choice, targets: Sequence[str], score: str) -> Table:
    """A row for each sentence; those of one document share its rank and score."""
    unit = np.repeat(np.arange(len(choice.units)), np.diff(choice.units.edges))
    columns: dict[str, Any] = {
        "rank": unit + 1,
        "document": Coded.of(_distinct_names(origins := choice.origins)),
        "sentence": choice.units.sentences.sentence,
        "score": choice.scores[unit],
        "text": list(choice.units.sentences.texts),
    }
    if len(targets) > 1:
        columns["target"] = Coded(targets, choice.targets[unit])
    table = Table(columns | _fields(origins, columns), caption=f"score: {score}.", preview=8)
    if all(origin.line for origin in origins):
        lines = [f"{line}\n" for line in dict.fromkeys(origin.line for origin in origins)]
        table.lines = {".jsonl": Lines(counted(len(lines), "record"), lambda: lines)}
    return table


def _distinct_names(origins: list[Origin]) -> list[str]:
    """A name that several files or corpora have is preceded by its own."""
    files = defaultdict(set)
    for origin in origins:
        files[origin.name].add(origin.file)
    return [f"{o.file}/{o.name}" if len(files[o.name]) > 1 else o.name for o in origins]


def _fields(origins: list[Origin], taken: dict[str, Any]) -> dict[str, list[Any]]:
    """The records' other fields as columns. One whose name is taken gets `record_` before it."""
    lines = [origin.line or origin.fields for origin in origins]
    parsed = {line: json.loads(line, strict=False) for line in dict.fromkeys(lines) if line}
    records = {line: value for line, value in parsed.items() if isinstance(value, dict)}
    columns: dict[str, list[Any]] = {}
    names = {name.lower() for name in taken}
    keys = dict.fromkeys(key for each in records.values() for key in each if key != "text")
    for key in list(keys)[:MOST_FIELDS]:
        values = [records[line].get(key) if line in records else None for line in lines]
        name = key
        while not name or name.lower() in names:
            name = f"record_{name}"
        names.add(name.lower())
        columns[name] = values
    return columns
