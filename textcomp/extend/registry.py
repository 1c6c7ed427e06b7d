"""Loads plugins and finds what they registered."""

import importlib
import importlib.metadata
import sys
import threading
import zlib
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from textcomp.errors import TextcompError, blame, unknown
from textcomp.extend.contracts import checked
from textcomp.extend.features import Features
from textcomp.extend.hookspecs import HOOKS, SPECIFICATIONS
from textcomp.extend.versions import plugin_version
from textcomp.kernels.measure import Measure

MAX_ORDER = 12
BUILTIN = "builtin"  # the entry point of `plugins/`
BUILTIN_VERSION = "3"  # raise it when a built-in reader, tokenizer or tagger changes its output

Plugin = str | Path | ModuleType
is_loading = ContextVar("is_loading", default=False)  # true while plugins are being imported


@dataclass(frozen=True)
class Metric:
    """Some features, and the measure that compares their counts."""

    name: str
    features: Features
    measure: Measure


class _Entry(NamedTuple):
    item: Any
    origin: str
    version: str


class Registry:
    """All that plugins register: those of the entry-point group `textcomp`, then given ones.

    Built-ins are imported only when their kind is asked for, which keeps start-up short.
    """

    kinds = tuple(HOOKS)

    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        plugins = [plugins] if isinstance(plugins, str | Path | ModuleType) else list(plugins)
        self.files = tuple(filter(None, map(_portable, plugins)))
        self._manager = pluggy.PluginManager("textcomp")
        self._manager.add_hookspecs(SPECIFICATIONS)
        self._entries: dict[str, dict[str, _Entry]] = {kind: {} for kind in HOOKS}
        self._unloaded: dict[str, list[str]] = {}  # the built-in modules of each kind
        self._lock = threading.RLock()
        entries = {entry.name: entry for entry in importlib.metadata.entry_points(group="textcomp")}
        self._built_ins = entries.pop(BUILTIN).load()
        for name in sorted(entries):
            self._install(entries[name].load, name)
        for plugin in dict.fromkeys(plugins):
            origin = plugin.__name__ if isinstance(plugin, ModuleType) else str(plugin)
            self._install(partial(_load, plugin), origin)
        versions = {entry.version for kind in self._entries.values() for entry in kind.values()}
        self._versions = tuple(sorted(versions))

    def __reduce__(self) -> tuple[Any, ...]:
        """A registry travels to a worker as its plugins' paths, and is loaded again there."""
        return _cached, (self.files, self._versions)

    def all(self, kind: str) -> list[Any]:
        """Everything of a kind, built-ins first."""
        return [entry.item for entry in self._loaded(kind).values()]

    def has(self, kind: str, name: str) -> bool:
        return name in self._loaded(kind, name)

    def get(self, kind: str, name: str) -> Any:
        return self._entry(kind, name).item

    def origin(self, kind: str, name: str) -> str:
        """The plugin that registered it, or "builtin"."""
        return self._entry(kind, name).origin

    def version(self, kind: str, name: str) -> str:
        """Changes when the plugin's code does, so that what it made can be made again."""
        return self._entry(kind, name).version

    def features(self, name: str) -> Features:
        """Features by name, members of a family such as `word-4` included."""
        stem, _, number = name.rpartition("-")
        if not self.has("features", f"{stem}-N") or (self.has("features", name) and number != "N"):
            return self.get("features", name)
        if not number.isdecimal() or not 1 <= int(number) <= MAX_ORDER:
            raise TextcompError(
                f"unknown features '{name}'. Use {stem}-N with an N from 1 to {MAX_ORDER}."
            )
        family = self.get("features", f"{stem}-N")
        sql = family.sql and family.sql.replace("{n}", str(int(number)))
        return replace(family, name=name, order=int(number), sql=sql)

    def metric(self, name: str) -> Metric:
        """Look up `FEATURES[:MEASURE]`."""
        features, colon, measure = name.partition(":")
        if not colon and self.has("measure", name) and not self.has("features", name):
            raise TextcompError(f"'{name}' is a measure. Say what it compares, as in word:{name}.")
        return Metric(name, self.features(features), self.get("measure", measure or "euclidean"))

    def _entry(self, kind: str, name: str) -> _Entry:
        if not self.has(kind, name):
            raise unknown(kind, name, self._entries[kind])
        return self._entries[kind][name]

    def _loaded(self, kind: str, wanted: str | None = None) -> dict[str, _Entry]:
        """Import the built-ins of a kind. For one analysis, its own module is tried first."""
        with self._lock:
            if kind not in self._unloaded:
                self._unloaded[kind] = self._built_ins.modules_in(HOOKS[kind].partition("_")[2])
            entries, modules = self._entries[kind], self._unloaded[kind]
            wanted = wanted if kind == "analysis" else None  # the order of the others matters
            modules.sort(key=lambda module: not module.endswith(f".{wanted}"))
            while modules and wanted not in entries:
                self._install(partial(importlib.import_module, modules[0]), BUILTIN)
                del modules[0]
            return entries

    def _install(self, load: Callable[[], object], origin: str) -> None:
        token = is_loading.set(True)
        try:
            with blame(origin):
                name = self._manager.register(plugin := load(), f"{origin}:{id(plugin)}")
                self._manager.check_pending()
                version = BUILTIN_VERSION if origin == BUILTIN else plugin_version(plugin)
                for kind, hook in HOOKS.items():
                    for each in getattr(self._manager.hook, hook).get_hookimpls():
                        if each.plugin_name == name:
                            each.function(partial(self._add, kind, origin, version))
        finally:
            is_loading.reset(token)

    def _add(self, kind: str, origin: str, version: str, item: Any) -> None:
        if not type(item).__name__.lower().startswith(kind.replace("-", "")):
            raise TypeError(f"{HOOKS[kind]} cannot register a {type(item).__name__}")
        entries = self._entries[kind] if origin == BUILTIN else self._loaded(kind)
        if earlier := entries.get(item.name):
            raise TextcompError(
                f"plugin '{origin}' registers the {kind} '{item.name}', which '{earlier.origin}' "
                "already has. Give it another name."
            )
        entries[item.name] = _Entry(
            item if origin == BUILTIN else checked(kind, item), origin, version
        )


def registry_with(plugins: Iterable[Plugin]) -> Registry:
    """What is installed is found once in a process. Plugin files are loaded afresh each time."""
    return Registry(plugins) if plugins else _cached((), ())


def _portable(plugin: Plugin) -> str:
    file = getattr(plugin, "__file__", None) if isinstance(plugin, ModuleType) else plugin
    return str(Path(file).resolve()) if file else ""


@cache
def _cached(plugins: tuple[str, ...], versions: tuple[str, ...]) -> Registry:
    return Registry(plugins)


def _load(file: Plugin) -> ModuleType:
    if isinstance(file, ModuleType):
        return file
    path = Path(file).resolve()
    if not path.is_file():
        raise TextcompError("no such plugin file. Check the path.", file=file)
    name = f"textcomp_plugin_{zlib.crc32(bytes(path)):08x}"
    spec = spec_from_loader(name, SourceFileLoader(name, str(path)))
    assert spec is not None
    sys.modules[name] = module = module_from_spec(spec)
    # Compiled afresh, since cached bytecode can miss an edit made within the same second.
    exec(compile(path.read_bytes(), str(path), "exec"), module.__dict__)
    return module
