"""What an exporter plugin registers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any, Literal

from textcomp.findings import Findings
from textcomp.runtime import Runtime


@dataclass(frozen=True)
class ExportContext:
    """The run that made a result: its runtime, its command line and its options."""

    runtime: Runtime = field(default_factory=Runtime)
    command: str = "textcomp (Python)"
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Exporter:
    """An output format, for files with one of its `extensions` (lower case, with the dot).

    `write` gets a temporary path, which then replaces the user's. The file `holds` the first
    table, all the tables, or the charts; the last kind serves `--plot`.
    `check` runs before the analysis, to refuse what cannot work on this machine.
    """

    name: str
    summary: str
    _: KW_ONLY
    write: Callable[[Findings, Path, ExportContext], None]
    extensions: Sequence[str]
    holds: Literal["table", "tables", "charts"] = "table"
    check: Callable[[], None] = lambda: None
