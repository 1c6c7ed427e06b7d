"""What a command-format plugin registers and is given, and how one is chosen for a path."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path

from textcomp.errors import TextcompError, blame, some
from textcomp.reading.inputs import read_text
from textcomp.vocabularies.expansions import Expansion, Origin
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.phonemizer import DEFAULT_LANGUAGE
from textcomp.vocabularies.workspace import Workspace

Values = Sequence[tuple[str, str, Origin]]  # what is said, the value that it stands for, and where


@dataclass
class CommandFiles:
    """A command set's files: their `texts`, and the user's `slots`, `rules` and `language`.

    `folder` is the one that the user named, if they named one.
    """

    texts: dict[Path, str]
    workspace: Workspace
    slots: Mapping[str, Values] = field(default_factory=dict)
    rules: Sequence[str] = ()
    language: str | None = None
    folder: Path | None = None
    replaced: Mapping[Path, Path] = field(default_factory=dict)  # by newer versions
    wildcards: bool = False
    has_values: dict[str, bool] = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)

    def read(self, path: Path) -> str:
        """The text of any file, such as one that another imports."""
        path = self.replaced.get(path, path)
        text = self.texts.get(path)
        return read_text(path, self.workspace.reading.encoding) if text is None else text

    def beside(self, extension: str = "") -> list[Path]:
        """The files with an extension, or all, in the user's `folder`."""
        found = visible_files(self.folder) if self.folder else ()
        return [self.replaced.get(path, path) for path in found if extension in ("", path.suffix)]

    def note(self, message: str) -> None:
        self.workspace.notes.add(message)

    def given(self, *names: str) -> Values:
        """The values that the user gave for a slot under any of its names."""
        self.asked.update(names)
        return [value for name in dict.fromkeys(names) for value in self.slots.get(name, ())]

    def slot(
        self,
        name: str,
        own: Iterable[Expansion | str] = (),
        aliases: Sequence[str] = (),
        say: Callable[[str], Expansion] = Expansion.words,
    ) -> Expansion:
        """A choice among a slot's values: those that the user gave, or else the files' `own`.

        An own value is a string or an expansion, whose words are the value unless it has a
        `meaning`. The user may give values under `name` or any of `aliases`, and `say` reads
        them. Without any values, the commands that need the slot are left out.
        """
        if isinstance(own, str):
            raise TypeError(f"the values of the slot '{name}' are one string, not a list")
        given = self.given(name, *aliases)
        values = [say(said).meaning(value, name).at(*origin) for said, value, origin in given]
        values = values or [_value(say(v) if isinstance(v, str) else v, name) for v in own]
        self.has_values[name] = self.has_values.get(name) or bool(values)
        return Expansion.choice(values)

    def free_text(self, name: str, aliases: Sequence[str] = ()) -> Expansion:
        """A slot that takes any words. Only some commands can use it without the user's values."""
        own = [Expansion("text", "* ").meaning("*", name)] * self.wildcards
        return Expansion.sequence([Expansion.letters(" "), self.slot(name, own, aliases)])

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


def _value(value: Expansion, slot: str) -> Expansion:
    if not isinstance(value, Expansion):
        raise TypeError(f"{value!r}, a value of the slot '{slot}', is no string or Expansion")
    is_meant = any(part.tags for part in value.walk())
    return value if is_meant else value.as_values(slot).at(*value.origin or Origin())


@dataclass(frozen=True)
class CommandFormat:
    """A file format in which voice products keep their commands.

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
    found: dict[str, dict[Path, str]] = defaultdict(dict)
    if path.is_dir():
        files.folder = path
        for file in dict.fromkeys([*files.beside(), *files.replaced.values()]):
            likely = [each for each in formats if file.suffix.lower() in each.extensions]
            if likely and (kind := _format_of(file, text := files.read(file), likely)):
                found[kind][file] = text
    elif kind := name or _format_of(path, files.read(path), formats):
        found[kind][path] = files.read(path)
    if len(found) > 1:
        raise TextcompError(
            f"it has commands for {' and '.join(found)}. Choose one with --command-format.",
            file=path,
        )
    for kind, texts in found.items():
        files.texts = texts
        with blame(kind):
            grammar = registry.get("command-format", kind).read(files)
        missing = sorted(name for name, has in files.has_values.items() if not has)
        return replace(grammar, path=path, left_out=missing)
    return None


def _format_of(path: Path, text: str, formats: Sequence[CommandFormat]) -> str | None:
    """Those that go by the extension alone are asked first."""
    suffixes = {suffix.lower() for suffix in path.suffixes[-2:]}
    for each in sorted(formats, key=lambda each: bool(each.recognises)):
        with blame(each.name):
            if each.recognises(text) if each.recognises else suffixes & set(each.extensions):
                return each.name
    return None


def visible_files(folder: Path) -> Iterator[Path]:
    """The files within a folder, in order, without hidden ones and installed packages."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        yield from (Path(parent, name) for name in sorted(names) if name[0] != ".")
