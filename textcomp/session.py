"""A session: the plugins and settings under which analyses run."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from textcomp.errors import UsageError, unknown
from textcomp.export.exporter import ExportContext
from textcomp.export.files import write_database
from textcomp.extend.contracts import checked_analysis
from textcomp.extend.registry import BUILTIN, Plugin, Registry, registry_with
from textcomp.extend.signature import Parameter, flattened, parameters, take_group
from textcomp.kernels.threads import blas_threads, limit_threads
from textcomp.options import Option
from textcomp.reading.decoding import noting_encodings
from textcomp.reading.discovery import find_inputs
from textcomp.reading.documents import read_documents
from textcomp.reading.inputs import Input
from textcomp.reading.options import ReadOptions
from textcomp.records import Document, Notes
from textcomp.resources import Resources
from textcomp.results import Result
from textcomp.runtime import Progress, Runtime, no_progress
from textcomp.safety.databases import database_place
from textcomp.safety.ledger import Identity, Ledger, identity, note_read, recording
from textcomp.safety.transaction import transaction
from textcomp.safety.writing import announce_output, check_writable
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import explained
from textcomp.store.engine.database import Database
from textcomp.store.formats.files import open_database
from textcomp.store.source import Source
from textcomp.text.options import TextOptions

# Asks for queries and shows their results, given how to run one and words to complete.
Conversation = Callable[[Callable[[str], Result], list[str]], Result]

SETTINGS = (ReadOptions, TextOptions, Resources)
SOURCE_KINDS = (Corpus, Source)


def _no_conversation(answer: Callable[[str], Result], words: list[str]) -> Result:
    raise UsageError("only the terminal has a prompt. Give a query.")


class Session:
    """Plugins and settings. The settings are the terminal's options, such as `keep_case=True`.

    `is_preview` is true where the result will only be shown on a terminal, with no output option.
    An analysis may then stop after the rows that fit on a page.
    """

    def __init__(
        self,
        plugins: Iterable[Plugin] | Registry = (),
        *,
        progress: Progress = no_progress,
        converse: Conversation = _no_conversation,
        is_preview: bool = False,
        **settings: Any,
    ) -> None:
        self.registry = plugins if isinstance(plugins, Registry) else registry_with(plugins)
        self.progress, self.converse = progress, converse
        self.is_preview = is_preview
        self.notes = Notes()
        self.reading: ReadOptions = take_group(ReadOptions, settings)
        self.text: TextOptions = take_group(TextOptions, settings)
        self.resources: Resources = take_group(Resources, settings)
        for name in settings:
            raise unknown("setting", name, setting_names())
        self.runtime = Runtime(self.registry, self.resources, self.notes, progress)
        limit_threads(self.resources.threads)

    def run(self, analysis: str, /, *arguments: Any, **keywords: Any) -> Result:
        """Run an analysis by name. Sources may be paths, Python data or an open `Corpus`."""
        function = self.registry.get("analysis", analysis).function
        limit_threads(self.resources.threads)  # another session may have set its own
        declared = parameters(function)
        positional = [p.name for p in declared if p.positional and p.kind is not Session]
        if len(arguments) > len(positional):
            raise UsageError(f"{analysis} takes {', '.join(positional)}. Put paths in a list.")
        keywords.update(zip(positional, arguments, strict=False))
        for parameter in keyword_parameters(declared):
            if (spelt := parameter.stem.replace("-", "_")) in keywords:  # as in the terminal
                keywords[parameter.name] = keywords.pop(spelt)
        with (
            explained(),
            blas_threads(self.resources.threads),
            recording() as ledger,
            transaction(),
            noting_encodings(self.notes),
            ExitStack() as opened,
        ):
            for file in self.registry.files:
                note_read(file)
            named = _check_paths(declared, keywords, ledger)
            bound: dict[str, Any] = {}
            for parameter in declared:
                self._bind(parameter, declared, keywords, bound, opened)
            for name in keywords:
                if name in setting_names():
                    raise UsageError(f"'{name}' is a setting of the session. Give it to Session.")
                known = [parameter.name for parameter in keyword_parameters(declared)]
                raise unknown(f"option of {analysis}", name, known)
            try:
                inspect.signature(function).bind(**bound)
            except TypeError as error:
                raise UsageError(f"{analysis} is {error}.") from error
            if (origin := self.registry.origin("analysis", analysis)) != BUILTIN:
                function = checked_analysis(explained()(function), origin)
            with explained():
                result: Result = function(**bound)
            ledger.include(named)
        result.context, result.ledger = ExportContext(self.runtime), ledger
        result.notes[:] = dict.fromkeys([*self.notes.messages, *result.notes])
        self.notes.messages.clear()
        return result

    def open(self, source: Any, *, corpus: Any = None, where: str | None = None) -> Corpus:
        """A database, narrowed by `corpus` and `where`, or texts in a temporary one."""
        return Corpus(self.runtime, source, self.reading, self.text, _corpus_names(corpus), where)

    def database(
        self, path: str | Path, *, write: bool = False
    ) -> AbstractContextManager[Database]:
        """Open a database file. With `write` it is made if missing, and changes are all or none."""
        return (write_database if write else open_database)(self.runtime, Path(path))

    def inputs(self, source: Any) -> list[Input]:
        """The files, archive members and Python data in a source."""
        return find_inputs(source, self.reading, self.registry, self.notes)

    def documents(self, source: Any) -> Iterator[Document]:
        """The documents in paths or Python data, as their readers give them."""
        for found in self.inputs(source):
            yield from read_documents(found, self.registry)

    def _bind(
        self,
        parameter: Parameter,
        declared: list[Parameter],
        keywords: dict[str, Any],
        bound: dict[str, Any],
        opened: ExitStack,
    ) -> None:
        """Move one parameter's value from `keywords` to `bound`."""
        name = parameter.name
        if parameter.kind is Session:
            bound[name] = self
        elif parameter.is_group:
            bound[name] = keywords.pop(name, None) or take_group(parameter.kind, keywords)
        elif parameter.kind in SOURCE_KINDS:
            source = keywords.pop(name, None)
            corpus, where = (
                keywords.pop(each.name, None) for each in narrowers(parameter, declared)
            )
            if isinstance(source, Corpus) and (corpus or where):
                raise UsageError(f"{name} is open already. Narrow it in Session.open.")
            if source is not None:
                runtime = self.runtime
                if (admit := parameter.option.admit) and not (corpus or where):
                    runtime = replace(runtime, admit_texts=partial(admit, runtime))
                corpora = _corpus_names(corpus)
                unopened = Source(runtime, source, (self.reading, self.text), corpora, where)
                opened.enter_context(unopened)
                bound[name] = unopened if parameter.kind is Source else unopened.corpus
            elif corpus or where:
                raise UsageError(f"there is no {parameter.stem} to narrow. Give one.")
        elif name in keywords:
            value = keywords.pop(name)
            is_source = parameter.kind is Path and parameter.many and parameter.positional
            is_data = is_source and not isinstance(value, str | os.PathLike)
            bound[name] = value if is_data else parameter.convert(value)


def _check_paths(
    declared: list[Parameter], keywords: dict[str, Any], ledger: Ledger
) -> set[Identity]:
    """Check the outputs before the work starts, and return the other files that are named."""
    named: set[Identity] = set()
    for parameter in flattened(declared):
        value = keywords.get(parameter.name)
        if isinstance(value, Corpus):
            ledger.merge(value.ledger)
        if parameter.kind is not Path:
            continue
        for path in value if isinstance(value, list | tuple) else [value]:
            if not isinstance(path, str | os.PathLike):
                continue
            if not parameter.option.writes:
                named.update(filter(None, [identity(Path(path))]))
            elif parameter.option.stores and (place := database_place(Path(path))):
                check_writable(place[0])
            else:
                announce_output(Path(path))
    ledger.check_inputs(named)
    return named


def main_source(declared: list[Parameter]) -> Parameter | None:
    """The source that takes many paths and the plain `--corpus` and `--where`: the last one."""
    return next((p for p in reversed(declared) if p.kind in SOURCE_KINDS and p.positional), None)


def narrowers(source: Parameter, declared: list[Parameter]) -> list[Parameter]:
    """The options that narrow a source: `corpus` and `where`, or `target_corpus` and so on."""
    name, flag = (
        ("", "--") if source is main_source(declared) else (f"{source.name}_", f"--{source.stem}-")
    )
    shown = source.stem.upper() if source.positional else f"--{source.stem}"
    corpus = Option(f"{flag}corpus", metavar="NAME", repeats=True)
    plain = Parameter(
        f"{name}where",
        str,
        None,
        False,
        False,
        None,
        Option(f"{flag}where", metavar="SQL"),
        f"Use only the documents of {shown} that meet this condition.",
    )
    about = f"Use only this corpus of {shown}; repeatable."
    return [replace(plain, name=f"{name}corpus", many=True, option=corpus, help=about), plain]


def keyword_parameters(declared: list[Parameter]) -> list[Parameter]:
    """What a caller may give: the parameters, their groups' fields and each source's narrowers."""
    sources = [p for p in declared if p.kind in SOURCE_KINDS]
    return [*flattened(declared), *(each for p in sources for each in narrowers(p, declared))]


def _corpus_names(corpus: Any) -> Sequence[str]:
    return [corpus] if isinstance(corpus, str) else corpus or []


def setting_names() -> list[str]:
    return [name for group in SETTINGS for name in group.__dataclass_fields__]


def run(analysis: str, /, *arguments: Any, **keywords: Any) -> Result:
    """Run an analysis in a session of its own, made from `plugins` and any settings given."""
    registry = registry_with(keywords.pop("plugins", ()))
    own = {p.name for p in parameters(registry.get("analysis", analysis).function)}
    names = [name for name in setting_names() if name in keywords and name not in own]
    session = Session(registry, **{name: keywords.pop(name) for name in names})
    return session.run(analysis, *arguments, **keywords)
