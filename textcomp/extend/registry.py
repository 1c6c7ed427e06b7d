"""Loads plugins and finds what they registered."""

import importlib
import importlib.metadata
import sys
import zlib
from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from textcomp.errors import TextcompError, blame, unknown
from textcomp.extend import hookspecs
from textcomp.extend.specs import Features
from textcomp.extend.versions import plugin_version
from textcomp.kernels.measure import Measure

HOOKS = {
    "reader": "register_readers",
    "tokenizer": "register_tokenizers",
    "tagger": "register_taggers",
    "features": "register_features",
    "measure": "register_measures",
    "selector": "register_selectors",
    "command-format": "register_command_formats",
    "pronouncer": "register_pronouncers",
    "channel": "register_channels",
    "word-model": "register_word_models",
    "exporter": "register_exporters",
    "analysis": "register_analyses",
}
MAX_ORDER = 12
BUILTIN_VERSION = "2"  # raise it when a built-in reader, tokenizer or tagger changes its output

Plugin = str | Path | ModuleType
is_loading = ContextVar("is_loading", default=False)  # true while plugins are being imported


@dataclass(frozen=True)
class Metric:
    """What is counted, and how the counts are compared."""

    name: str
    features: Features
    measure: Measure


class Registry:
    """Everything from the entry-point group `textcomp`, then from the given files or modules."""

    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        plugins = [plugins] if isinstance(plugins, str | Path | ModuleType) else list(plugins)
        self._manager = pluggy.PluginManager("textcomp")
        self._manager.add_hookspecs(hookspecs)
        self._items: dict[str, dict[str, Any]] = {kind: {} for kind in HOOKS}
        self.origins: dict[tuple[str, str], str] = {}
        self.files = tuple(filter(None, map(_portable, plugins)))
        self._versions: dict[tuple[str, str], str] = {}
        token = is_loading.set(True)
        try:
            self._install_all(plugins)
        finally:
            is_loading.reset(token)

    def _install_all(self, plugins: Iterable[Plugin]) -> None:
        entries = importlib.metadata.entry_points(group="textcomp")
        for entry in sorted(entries, key=lambda entry: (entry.name != "builtin", entry.name)):
            with blame(entry.name):
                self._install(entry.load(), entry.name)
        for plugin in dict.fromkeys(plugins):
            origin = plugin.__name__ if isinstance(plugin, ModuleType) else str(plugin)
            with blame(origin):
                self._install(plugin if isinstance(plugin, ModuleType) else _load(plugin), origin)

    def __reduce__(self) -> tuple[Any, ...]:
        """A registry travels to a worker as its plugins' paths, and is loaded again there."""
        return _in_worker, (self.files, tuple(sorted(set(self._versions.values()))))

    def version(self, kind: str, name: str) -> str:
        """Changes when the plugin's code does, so that what it made can be made again."""
        return self._versions[kind, name]

    def all(self, kind: str) -> list[Any]:
        """Everything of a kind, built-ins first."""
        return list(self._items[kind].values())

    def get(self, kind: str, name: str) -> Any:
        if name not in self._items[kind]:
            raise unknown(kind, name, self._items[kind])
        return self._items[kind][name]

    def features(self, name: str) -> Features:
        """Features by name, members of a family such as `word-4` included."""
        stem, _, number = name.rpartition("-")
        family = self._items["features"].get(f"{stem}-N")
        if family is None or (name in self._items["features"] and number != "N"):
            return self.get("features", name)
        if not number.isdecimal() or not 1 <= int(number) <= MAX_ORDER:
            raise TextcompError(
                f"unknown features '{name}'. Use {stem}-N with an N from 1 to {MAX_ORDER}."
            )
        sql = family.sql and family.sql.replace("{n}", str(int(number)))
        return replace(family, name=name, order=int(number), sql=sql)

    def metric(self, name: str) -> Metric:
        """Look up `FEATURES[:MEASURE]`."""
        features, colon, measure = name.partition(":")
        if not colon and name in self._items["measure"] and name not in self._items["features"]:
            raise TextcompError(f"'{name}' is a measure. Say what it compares, as in word:{name}.")
        return Metric(name, self.features(features), self.get("measure", measure or "euclidean"))

    def _install(self, plugin: object, origin: str) -> None:
        """Register a module, and the modules that its `textcomp_plugins` list names."""
        members = map(importlib.import_module, getattr(plugin, "textcomp_plugins", ()))
        fresh = {
            self._manager.register(module, f"{origin}:{number}")
            for number, module in enumerate([plugin, *filter(_has_hooks, members)])
        }
        self._manager.check_pending()
        for kind, hook in HOOKS.items():
            for implementation in getattr(self._manager.hook, hook).get_hookimpls():
                if implementation.plugin_name in fresh:
                    version = (
                        BUILTIN_VERSION
                        if origin == "builtin"
                        else plugin_version(implementation.plugin)
                    )
                    implementation.function(partial(self._add, kind, origin, version))

    def _add(self, kind: str, origin: str, version: str, item: Any) -> None:
        if not type(item).__name__.lower().startswith(kind.replace("-", "")):
            raise TypeError(f"{HOOKS[kind]} cannot register a {type(item).__name__}")
        if earlier := self.origins.get((kind, item.name)):
            raise TextcompError(
                f"plugin '{origin}' registers the {kind} '{item.name}', which '{earlier}' "
                "already has. Give it another name."
            )
        self._items[kind][item.name] = item
        self.origins[kind, item.name] = origin
        self._versions[kind, item.name] = version


def registry_with(plugins: Iterable[Plugin]) -> Registry:
    """What is installed is found once in a process. Plugin files are loaded afresh each time."""
    return Registry(plugins) if plugins else _installed()


@cache
def _installed() -> Registry:
    return Registry()


def _has_hooks(module: ModuleType) -> bool:
    """Spares pluggy a search through every name of a helper module."""
    return any(name.startswith("register") for name in vars(module))


def _portable(plugin: Plugin) -> str:
    file = getattr(plugin, "__file__", None) if isinstance(plugin, ModuleType) else plugin
    return str(Path(file).resolve()) if file else ""


@cache
def _in_worker(plugins: tuple[str, ...], versions: tuple[str, ...]) -> Registry:
    return Registry(plugins)


def _load(file: str | Path) -> ModuleType:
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
