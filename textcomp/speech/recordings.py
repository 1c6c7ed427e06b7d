"""The user's own recordings, and what is said in each."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from textcomp.reading.inputs import read_text
from textcomp.safety.ledger import note_read
from textcomp.speech.audio import recordings_in

BESIDE = (".txt", ".lab")


def named_recordings(folder: Path) -> dict[str, Path]:
    """By their paths in the folder, without extensions unless only those tell them apart."""
    files = recordings_in(folder)
    for file in files:
        note_read(file)
    paths = [file.relative_to(folder) if folder.is_dir() else Path(file.name) for file in files]
    short = [path.with_suffix("") for path in paths]
    names = short if len(set(short)) == len(short) else paths
    return {name.as_posix(): file for name, file in zip(names, files, strict=True)}


def said_in(
    recordings: Mapping[str, Path], command_of: Callable[[str], str | None], encoding: str | None
) -> dict[str, str]:
    """From a text file beside each recording, or a command that names it or its folder."""
    said = {}
    for name, file in recordings.items():
        if beside := next(filter(Path.is_file, map(file.with_suffix, BESIDE)), None):
            said[name] = " ".join(read_text(beside, encoding).split())
        elif command := next(filter(None, map(command_of, _wordings(file))), None):
            said[name] = command
    return said


def _wordings(file: Path) -> Iterator[str]:
    """The folder's name, then the file's, less ever more of its end, as in lights_on_ann_2."""
    yield re.sub(r"[_-]", " ", file.parent.name)
    words = re.split(r"[\s_-]+", file.stem)
    yield from (" ".join(words[:end]) for end in range(len(words), 0, -1))
