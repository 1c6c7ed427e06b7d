"""What a command-format plugin registers and is given, and how one is chosen for a path."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path

from textcomp.errors import TextcompError, UsageError, blame, some, unknown
from textcomp.reading.inputs import read_text
from textcomp.vocabularies.expansions import Expansion, Grammar
from textcomp.vocabularies.phonemizer import DEFAULT_LANGUAGE
from textcomp.vocabularies.workspace import Workspace

Values = Sequence[tuple[str, str]]  # what is said, and the value that it stands for


@dataclass
class CommandFiles:
    """The `texts` of a command set's files, with the user's `slots`, `rules` and `language`."""

    texts: dict[Path, str]
    workspace: Workspace
    slots: Mapping[str, Values] = field(default_factory=dict)
    rules: Sequence[str] = ()
    language: str | None = None
    asked: set[str] = field(default_factory=set)
    has_values: dict[str, bool] = field(default_factory=dict)

    def read(self, path: Path) -> str:
        """The text of any file, such as one that another imports."""
        text = self.texts.get(path)
        return read_text(path, self.workspace.reading.encoding) if text is None else text

    def note(self, message: str) -> None:
        self.workspace.notes.add(message)

    def slot(
        self,
        name: str,
        own: Iterable[Expansion] = (),
        aliases: Sequence[str] = (),
        say: Callable[[str], Expansion] = Expansion.words,
    ) -> Expansion:
        """A choice among a slot's values: those that the user gave, or else the files' `own`.

        The user may give them under `name` or any of `aliases`, and `say` reads them. Without any
        values, the commands that need the slot are left out, and a note says so.
        """
        self.asked.update([name, *aliases])
        given = [
            pair for key in dict.fromkeys([name, *aliases]) for pair in self.slots.get(key, ())
        ]
        values = [say(said).meaning(value, name) for said, value in given] or list(own)
        self.has_values[name] = self.has_values.get(name) or bool(values)
        return Expansion.choice(values)

    def language_among(self, declared: Iterable[str | None]) -> str | None:
        """Which of the languages that the files declare is to be checked."""
        codes = sorted(filter(None, set(declared)))
        given = self.language
        if len(codes) <= 1:
            return next(iter(codes), None)
        wanted = (given or DEFAULT_LANGUAGE).lower().replace("_", "-")
        for key in (str.lower, lambda code: code.lower().partition("-")[0]):
            if chosen := next((code for code in codes if key(code) == key(wanted)), None):
                if chosen.lower() != (given or "").lower():
                    self.note(f"Of the languages {some(codes)}, {chosen} was read. See --language.")
                return chosen
        raise TextcompError(f"the files are in {some(codes, 30)}. Choose one with --language.")


@dataclass(frozen=True)
class CommandFormat:
    """A way in which voice products keep their commands.

    A file is in the format if `recognises` accepts its text, or, without that, if it has one of
    the `extensions`. In a folder, only files with those extensions are looked at. `read` gets
    all the files together.
    """

    name: str
    summary: str
    _: KW_ONLY
    read: Callable[[CommandFiles], Grammar]
    extensions: Sequence[str]
    recognises: Callable[[str], object] | None = None


def read_grammar(path: Path, files: CommandFiles, name: str | None = None) -> Grammar | None:
    """The command set in a file or folder, or None if it has none in a known format."""
    registry = files.workspace.registry
    formats = [registry.get("command-format", name)] if name else registry.all("command-format")
    found = _in_folder(path, formats, files) if path.is_dir() else _of_file(path, formats, files)
    if name and not path.is_dir():
        found = {name: {path: files.read(path)}}
    if len(found) > 1:
        raise TextcompError(
            f"it has commands for {' and '.join(found)}. Choose one with --command-format.",
            file=path,
        )
    for kind, texts in found.items():
        files.texts = texts
        with blame(kind):
            grammar = registry.get("command-format", kind).read(files)
        _check_slots(files)
        return replace(grammar, path=path)
    return None


def _of_file(
    path: Path, formats: Sequence[CommandFormat], files: CommandFiles
) -> dict[str, dict[Path, str]]:
    text, suffixes = files.read(path), [suffix.lower() for suffix in path.suffixes[-2:]]
    by_content = (each for each in formats if each.recognises and each.recognises(text))
    by_name = (
        e for e in formats if not e.recognises and not set(e.extensions).isdisjoint(suffixes)
    )
    chosen = next(by_name, None) or next(by_content, None)
    return {chosen.name: {path: text}} if chosen else {}


def _in_folder(
    folder: Path, formats: Sequence[CommandFormat], files: CommandFiles
) -> dict[str, dict[Path, str]]:
    extensions = {extension for each in formats for extension in each.extensions}
    found: dict[str, dict[Path, str]] = {}
    for path in _visible_files(folder):
        if path.suffix.lower() in extensions:
            for name, texts in _of_file(path, formats, files).items():
                found.setdefault(name, {}).update(texts)
    return found


def _visible_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        yield from (Path(parent, name) for name in sorted(names) if name[0] != ".")


def _check_slots(files: CommandFiles) -> None:
    for name in sorted(files.slots.keys() - files.asked):
        raise UsageError(str(unknown("slot", name, sorted(files.asked))))
    if missing := sorted(name for name, has in files.has_values.items() if not has):
        files.note(
            f"These slots have no values, so the commands that need them are left out: "
            f"{some(missing, 16)}. Give values as in --slot {missing[0]}=one,two or "
            f"--slot {missing[0]}=FILE."
        )
