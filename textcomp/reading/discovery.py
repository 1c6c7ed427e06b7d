"""Finds the inputs in files, folders, archives and Python data."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from textcomp.errors import TextcompError, some
from textcomp.extend.registry import Registry
from textcomp.reading.archives import ARCHIVES
from textcomp.reading.companions import companions
from textcomp.reading.decoding import NotTextError
from textcomp.reading.documents import check_join, check_role
from textcomp.reading.format_detection import PLAIN, choose_reader
from textcomp.reading.inputs import Input, file_input, stem, tidy_name
from textcomp.reading.options import ReadOptions
from textcomp.reading.python_data import object_input, split_sources
from textcomp.records import Notes
from textcomp.safety.ledger import current_ledger, note_read

HIDDEN = re.compile(r"\..*|__MACOSX|~\$.*|.*~|Thumbs\.db|desktop\.ini")


def find_inputs(
    sources: Any, options: ReadOptions, registry: Registry, notes: Notes
) -> list[Input]:
    """The inputs in some paths or Python data, sorted by name. What is skipped goes to `notes`."""
    paths, objects = split_sources(sources, options)
    finder = _Finder(options, registry)
    found = [source for path in sorted(set(paths), key=str) for source in finder.find(path)]
    for reason, files in finder.skipped.items():
        notes.add(f"Skipped {reason}: {some(sorted(files))}.")
    if paths and not found and not objects:
        skipped = "; ".join(f"{why}: {some(files, 3)}" for why, files in finder.skipped.items())
        cause = f"no text to read (skipped {skipped})" if skipped else "no files to read"
        raise TextcompError(f"{cause}. Name some text files.", file=some(paths))
    inputs = _distinct(_each_once(found, finder.links, notes))
    inputs += [object_input(data, number, options) for number, data in enumerate(objects)]
    check_join(inputs, registry, notes)
    check_role(inputs, registry, notes)
    current_ledger().texts.extend(inputs)
    return [_composite(inputs, paths, options)] if options.group_by and inputs else inputs


class _Finder:
    """A walk through folders and archives, with a list of what it leaves out."""

    def __init__(self, options: ReadOptions, registry: Registry) -> None:
        self.options = options
        self.readers = registry.all("reader")
        self.forced = registry.get("reader", options.reader) if options.reader else None
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self.links: set[str] = set()
        self.table = options.metadata and str(Path(options.metadata).resolve())

    def find(self, path: str | Path) -> list[Input]:
        if os.path.isdir(path):  # noqa: PTH112
            return self._texts_among(self._walk(Path(path), "", set()))
        source = file_input(path, self.options)
        if source.extension in ARCHIVES:
            return self._texts_among(self._members(source, ""))
        return [replace(source, reader=self._choose(source)[0])]

    def _choose(self, source: Input) -> tuple[str, bool]:
        if self.forced is None:
            return choose_reader(source, self.readers)
        if self.forced.name == PLAIN:
            return choose_reader(source, [self.forced])[0], True
        return self.forced.name, source.extension in self.forced.extensions

    def _walk(self, folder: Path, prefix: str, seen: set[Path]) -> Iterator[Input]:
        note_read(folder)
        seen.add(real := folder.resolve())
        try:
            # Links come last, so that a folder is found under its own name.
            entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
        except OSError as error:
            raise TextcompError(f"{error.strerror}. Check the folder.", file=folder) from error
        for entry in entries:
            path, place = Path(entry.path), prefix + entry.name
            if HIDDEN.fullmatch(entry.name):
                self.skipped["hidden files"].append(place)
            elif os.path.isdir(entry):  # noqa: PTH112 - Path raises where access is denied
                target = path.resolve()
                if target in seen or real.is_relative_to(target):
                    self.skipped["links back to a folder"].append(place)
                else:
                    yield from self._walk(path, place + "/", seen)
            elif not os.path.isfile(entry):  # noqa: PTH113
                self.skipped["broken links and special files"].append(place)
            else:
                if entry.is_symlink():
                    self.links.add(str(path))
                yield from self._file(path, place)

    def _file(self, path: Path, place: str) -> Iterator[Input]:
        try:
            source = file_input(path, self.options)
        except NotTextError:
            self.skipped["databases"].append(place)
            return
        if source.extension in ARCHIVES:
            yield from self._members(source, stem(place) + "/")
        else:
            yield _placed(source, place)

    def _members(self, archive: Input, prefix: str) -> Iterator[Input]:
        members = archive.members()
        shown = {name: PurePosixPath(name.lstrip("/")).parts for name in members}
        hidden = {name for name, parts in shown.items() if any(map(HIDDEN.fullmatch, parts))}
        for name in hidden:
            self.skipped["hidden files"].append(prefix + name)
            del shown[name]
        # An archive of one folder reads as the folder does.
        is_wrapped = len({parts[0] if len(parts) > 1 else n for n, parts in shown.items()}) == 1
        for name, parts in shown.items():
            place = "/".join(parts[1:] if is_wrapped and len(parts) > 1 else parts)
            yield _placed(members[name], prefix + place)

    def _texts_among(self, files: Iterable[Input]) -> list[Input]:
        """Leave out what is not a text. A file of unknown kind is one if most files are so."""
        sure: list[Input] = []
        unknown: list[Input] = []
        textless: list[Input] = []
        files = list(files)
        describing = companions([source.file.replace(os.sep, "/") for source in files])
        for source, is_companion in zip(files, describing, strict=True):
            if is_companion or source.origin == self.table:
                self._skip([source], "files that describe the texts")
                continue
            try:
                reader, is_sure = self._choose(source)
            except NotTextError:
                self._skip([source], "binary files")
                continue
            except TextcompError:  # it is raised again if the file is read
                reader = None
                is_sure = any(source.extension in each.extensions for each in self.readers)
            is_unknown = reader in (None, PLAIN, self.options.reader)
            kind = sure if is_sure else unknown if is_unknown else textless
            kind.append(replace(source, reader=reader))
        if not sure and not unknown:
            return textless  # their reader says what they lack
        self._skip(textless, "data files with no text column (see --text-column)")
        if len(unknown) >= len(sure):
            return sure + unknown
        self._skip(unknown, "files of unknown kind (name them to read them)")
        return sure

    def _skip(self, sources: list[Input], reason: str) -> None:
        for source in sources:
            folder, slash, _ = source.name.rpartition("/")
            self.skipped[reason].append(folder + slash + source.filename)


def _placed(source: Input, place: str) -> Input:
    """Name and label a file by its path under the given folder."""
    place = tidy_name(place)
    folder, slash, _ = place.partition("/")
    return replace(source, name=stem(place), label=folder if slash else None)


def _each_once(inputs: list[Input], links: set[str], notes: Notes) -> list[Input]:
    """Drop the repeats of a file that is reached in several ways."""
    first: dict[str, Input] = {}
    repeats = []
    for source in sorted(inputs, key=lambda s: (s.file in links, -s.name.count("/"), s.name)):
        if first.setdefault(source.origin, source) is not source:
            repeats.append(source.file)
    if repeats:
        notes.add(f"Skipped repeats of a file: {some(repeats)}.")
    return list(first.values())


def _distinct(inputs: list[Input]) -> list[Input]:
    """Tell files of the same name apart by their folders, or else by their extensions."""
    sharing = defaultdict(list)
    for source in inputs:
        sharing[source.name].append(source)
    named = [group[0] for group in sharing.values() if len(group) == 1]
    taken = {source.name for source in named}
    for group in (group for group in sharing.values() if len(group) > 1):
        for names in _longer_names(group):
            if max(Counter(names).values()) == 1 and taken.isdisjoint(names):
                break
        taken.update(names)
        named += [replace(source, name=name) for source, name in zip(group, names, strict=True)]
    return sorted(named, key=lambda source: source.name)


def _longer_names(group: list[Input]) -> Iterator[list[str]]:
    paths = [Path(source.origin).parts for source in group]
    for depth in range(group[0].name.count("/") + 1, max(map(len, paths)) + 1):
        tails = ["/".join(parts[-depth:]) for parts in paths]
        yield [stem(tail) for tail in tails]
        yield tails


def _composite(inputs: list[Input], paths: list[str | Path], options: ReadOptions) -> Input:
    """One input for all, since a group's text can come from any of them.

    Its origin is the paths as given, so that `add` takes only those for the same input again.
    """
    given = sorted({str(Path(path).resolve()) for path in paths if str(path) != "-"})
    origin = " + ".join(given) or inputs[0].origin
    size = sum(source.size for source in inputs)
    return Input(Path(origin).name, origin, origin, size, options=options, parts=tuple(inputs))
