"""Writes a result to a file, by the exporter that its extension names, or into a database."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from textcomp.errors import TextcompError, UsageError, blame
from textcomp.export.exporter import ExportContext, Exporter
from textcomp.extend.registry import BUILTIN, Registry
from textcomp.findings import Findings
from textcomp.runtime import Runtime
from textcomp.safety.transaction import deferred
from textcomp.safety.writing import atomic_path, uncompressed
from textcomp.store.engine.database import Database
from textcomp.store.engine.saved_results import save_result
from textcomp.store.formats.files import open_database


def exporter_for(path: Path, registry: Registry, *, charts: bool | None = None) -> Exporter:
    """The exporter of a path's extension: among those of charts, of tables, or both."""
    served = {
        extension: exporter
        for exporter in registry.all("exporter")
        if charts in (None, exporter.holds == "charts")
        for extension in exporter.extensions
    }
    if (extension := uncompressed(path).suffix.lower()) not in served:
        endings = ", ".join(sorted(served))
        raise UsageError(f"the extension says what to write. Use one of {endings}.", file=path)
    return served[extension]


def write_file(result: Findings, path: Path, context: ExportContext) -> str:
    """Write the file, and say what is in it."""
    if product := result.products.get(uncompressed(path).suffix.lower()):
        with atomic_path(path) as draft:
            product.write(draft)
        return f"Wrote {product.what} to {path}."
    registry = context.runtime.registry
    exporter = exporter_for(path, registry)
    if exporter.holds == "charts" and not result.charts:
        raise TextcompError("this result has no chart to draw. Leave out --plot or --table.")
    origin = registry.origin("exporter", exporter.name)
    with atomic_path(path) as draft, nullcontext() if origin == BUILTIN else blame(origin):
        exporter.write(result, draft, context)
    if exporter.holds != "table" or not result.tables:
        return f"{'Drew' if exporter.holds == 'charts' else 'Wrote'} {path}."
    if lines := result.first.lines.get(uncompressed(path).suffix.lower()):
        return f"Wrote {lines.what} to {path}."
    name, *others = result.tables
    more = f" They are the table {name}; --table also has {', '.join(others)}." if others else ""
    rows = len(result.first)
    return f"Wrote {rows:,} row{'s' * (rows != 1)} to {path}.{more}"


def write_database(runtime: Runtime, path: Path) -> AbstractContextManager[Database]:
    """Open a user's database for changes, which are committed when the whole run has succeeded."""
    return deferred(open_database(runtime, path, write=True), path.resolve())


def store(result: Findings, path: Path, prefix: str, runtime: Runtime) -> str:
    """Keep each table as PREFIX_TABLE, in place of an earlier one, and say so."""
    names = {name: name if name == prefix else f"{prefix}_{name}" for name in result.tables}
    with write_database(runtime, path) as database:
        for name, table in result.tables.items():
            save_result(database, names[name], table)
    return f"Stored {', '.join(names.values())} in {path}."
