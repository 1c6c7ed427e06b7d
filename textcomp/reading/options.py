"""The options of every command that reads texts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from textcomp.errors import UsageError
from textcomp.options import Option, before_data


@dataclass(frozen=True)
class ReadOptions:
    """The options by which files become documents.

    Args:
        reader: The format of the files, where their extension and content do not tell.
            `textcomp plugins` lists the readers.
        encoding: The encoding of the files, where they are not UTF-8 and the guess is wrong.
        text_column: The column, JSON key or TextGrid tier that holds the text (default: text).
            Several are joined, as in `--text-column instruction output`.
        name_column: The column that names each document (default: id).
        label_column: The column that labels each document (default: label).
        label_pattern: Label each document by a part of its name: the first group of this regular
            expression, or all that it matches. `^[^_]+` labels Austen_Emma as Austen.
        group_by: Make one document of all the text with the same speaker, label, file or value
            in any other metadata column.
        metadata: A table with a row for each document, joined by name.
        role: Read only the turns of this role in chats, such as user or assistant.
    """

    reader: str | None = None
    encoding: str | None = None
    text_column: Annotated[Sequence[str] | None, Option(ends=before_data)] = None
    name_column: str | None = None
    label_column: str | None = None
    label_pattern: str | None = None
    group_by: str | None = None
    metadata: Path | None = None
    role: str | None = None

    @property
    def text_fields(self) -> tuple[str, ...]:
        """The text columns that were named. `text_column` itself is a string if there is one."""
        given = self.text_column or ()
        return (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))

    def __post_init__(self) -> None:
        fields = self.text_fields
        object.__setattr__(self, "text_column", fields[0] if len(fields) == 1 else fields or None)
        try:
            re.compile(self.label_pattern or "")
        except re.error as error:
            raise UsageError(
                f"--label-pattern is not a regular expression ({error}). Try one like '^[^_]+'."
            ) from error
