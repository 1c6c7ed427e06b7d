"""A plugin's version: a checksum of its source and of the modules that it imports."""

import ast
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType

_IGNORED = sys.stdlib_module_names | {"textcomp"}


def plugin_version(plugin: object) -> str:
    """Changes with the plugin's code, and when a library that it imports is installed anew."""
    if not (spec := getattr(plugin, "__spec__", None)) or not spec.has_location:
        return ""
    own, parts, waiting = spec.name.partition(".")[0], {}, [spec]
    while waiting:
        if (spec := waiting.pop()).origin in parts or not spec.has_location:
            continue
        file = Path(spec.origin)
        if (file.suffix != ".py" and spec.name != own) or _is_library(spec, own):
            parts[spec.origin] = f"{spec.name} {file.stat().st_mtime_ns}".encode()
        else:
            module = sys.modules.get(spec.name)
            parts[spec.origin] = source = _as_loaded(module, file) if module else file.read_bytes()
            waiting += filter(None, map(_spec_of, _imports(source, spec.parent)))
    return f"{zlib.crc32(b''.join(parts.values())):08x}"


@cache
def _as_loaded(module: ModuleType, file: Path) -> bytes:
    """Python imports a module once, so a later edit is not what this process runs."""
    return file.read_bytes()


def _is_library(spec: ModuleSpec, own: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(str(spec.origin)).parts)
    return is_installed and bool(spec.parent) and spec.name.partition(".")[0] != own


def _imports(source: bytes, package: str | None) -> Iterator[str]:
    """Every name that may be a module, also in imports inside functions."""
    with suppress(SyntaxError, ImportError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield (base := resolve_name("." * node.level + (node.module or ""), package))
                yield from (f"{base}.{alias.name}" for alias in node.names)


def _spec_of(name: str) -> ModuleSpec | None:
    """Where a module is, without importing its packages."""
    parent, dot, _ = name.rpartition(".")
    if name.partition(".")[0] in _IGNORED:
        return None
    with suppress(ImportError, ValueError, KeyError):
        if not dot:
            return find_spec(name)
        if (outer := _spec_of(parent)) and outer.submodule_search_locations:
            return PathFinder.find_spec(name, list(outer.submodule_search_locations))
    return None
