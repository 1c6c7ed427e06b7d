"""A channel as rows of `spoken, heard, count`, the form in which files and databases hold it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from textcomp.errors import TextcompError
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.symbols import MOST_PHONES
from textcomp.safety import atomic_path

Count = tuple[str, str, float]

GAPS = {"<eps>", "<del>", "<ins>", "eps", "ε", "∅", "*", "**", "***", "-"}
OF_WORDS: Count = ("<words>", "<words>", 1.0)  # the row that marks `Channel.of_words`
_JOINED = re.compile(r"([^+]+)\+([^+]+)")


def channel_of(name: str, counts: Iterable[Count]) -> Channel:
    """A channel from rows. `T+SH` heard as `CH` is a merge, and `AY` heard as `AA+IY` a split."""
    cells: dict[tuple[str, str], float] = defaultdict(float)
    joins: dict[tuple[tuple[str, str], tuple[str, str]], float] = defaultdict(float)
    rows = list(counts)
    of_words = any(row[:2] == OF_WORDS[:2] for row in rows)
    for spoken, heard, count in (row for row in rows if row[:2] != OF_WORDS[:2]):
        steps = list(zip_longest(_symbols(spoken), _symbols(heard), fillvalue=Channel.GAP))
        for step in steps if count else ():
            cells[step] += count
        if len(steps) == 2 and count:
            joins[steps[0], steps[1]] += count
    if len({symbol for step in cells for symbol in step}) > MOST_PHONES:
        raise TextcompError(
            f"the channel '{name}' has over {MOST_PHONES:,} symbols, which is the limit. "
            "Give counts of phones, not words."
        )
    return replace(Channel.from_counts(name, cells, joins), of_words=of_words)


def counts_of(channel: Channel) -> list[Count]:
    """What `channel_of` makes the same channel from."""
    cells, joined = channel.cells(), []
    for steps, count in channel.joins.items():
        for step in steps:
            cells[step] -= count
        spoken, heard = map("+".join, zip(*steps, strict=True))
        joined.append((spoken, heard, float(count)))
    single = [(*step, count) for step, count in cells.items() if count > 0]
    return single + sorted(joined) + [OF_WORDS] * channel.of_words


def write_channel(channel: Channel, path: Path) -> None:
    """Write a channel as a list of counts, which `--channel FILE` reads."""
    with atomic_path(path) as temporary, temporary.open("w", encoding="utf-8") as file:
        separator = "," if path.suffix.lower() == ".csv" else "\t"
        writer = csv.writer(file, delimiter=separator, lineterminator="\n")
        writer.writerow(["spoken", "heard", "count"])
        writer.writerows((a, b, f"{count:.17g}") for a, b, count in counts_of(channel))


def _symbols(cell: str) -> list[str]:
    parts = joined.groups() if (joined := _JOINED.fullmatch(cell)) else [cell]
    return [Channel.GAP if part.lower() in GAPS else part for part in parts]
