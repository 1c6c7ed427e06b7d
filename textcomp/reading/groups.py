"""Forms the groups of `--group-by` from the documents of several inputs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from textcomp.errors import some
from textcomp.reading.columns import find_key, plain_name
from textcomp.reading.dated_names import in_names, years_of
from textcomp.reading.inputs import Input
from textcomp.reading.values import as_written, category_names, read_values, written_date
from textcomp.records import Document

Read = Callable[[Input], Iterable[Document]]
Shared = tuple[str | None, dict[str, Any]]  # a label and metadata


def group_names(column: str, values: Iterable[str]) -> dict[str, str]:
    """The group of each value. Spellings of one value share a group, as do missing values."""
    missing = f"(no {column})"
    distinct = [value for value in dict.fromkeys(values) if value != missing]
    names = [name or missing for name in category_names(distinct, read_values(distinct))]
    return {missing: missing} | dict(zip(distinct, names, strict=True))


def shared(first: Shared, second: Shared) -> Shared:
    """The label and metadata on which two parts of a group agree."""
    label, metadata = first
    agreed = {k: v for k, v in metadata.items() if k in second[1] and _same(v, second[1][k])}
    return label if _same(label, second[0]) else None, agreed


def grouped(source: Input, read: Read) -> Iterator[Document]:
    """Rename each part after its group. A first pass finds what all of a group's parts share."""
    by_value: dict[str, Shared] = {}
    for value, part in _members(source, read):
        own = (part.label, part.metadata or {})
        by_value[value] = shared(by_value[value], own) if value in by_value else own
    column = source.options.group_by or ""
    if source.is_share:  # the column's type depends on the other files too
        names = {value: value or f"(no {column})" for value in by_value}
    else:
        names = group_names(column, by_value)
    groups: dict[str, Shared] = {}
    for value, own in by_value.items():
        groups[names[value]] = shared(groups.get(names[value], own), own)
    for value, part in _members(source, read):
        label, common = groups[names[value]]
        yield replace(part, name=names[value], label=label, metadata=common or None)


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) or as_written(one) == as_written(other)


def _members(source: Input, read: Read) -> Iterator[tuple[str, Document]]:
    """Each document with its value to group by, as written."""
    options = source.options
    column = options.group_by or ""
    known: dict[str, Any] = {}
    implied, is_found = _implied(source, read), False
    for part in source.parts:
        for document in read(part):
            values = {"label": document.label, "file": part.name} | (document.metadata or {})
            values.setdefault(options.label_column or "label", document.label)
            values.setdefault(options.name_column or "id", document.name)
            known |= {} if is_found else values
            otherwise = next(implied, None)
            value = as_written(values.get(find_key(values, column), otherwise))
            is_found = is_found or bool(value)
            yield value, document
    if not is_found and not source.is_share:
        known.pop(column, None)
        raise source.error(f"no text has a '{column}' to group by. Choose from {some(known, 12)}.")


def _implied(source: Input, read: Read) -> Iterator[Any]:
    """Each document's `year` or `date`, from its date or name, if none has such a column."""
    if (column := plain_name(source.options.group_by)) not in ("year", "date"):
        return iter(())
    names, dates = [], []
    for document in (document for part in source.parts for document in read(part)):
        metadata = {plain_name(key): value for key, value in (document.metadata or {}).items()}
        if column in metadata:
            return iter(())
        names.append(document.name)
        dates.append(metadata.get("date"))
    if not (found := years_of(read_values(dates)) or in_names(column, names)):
        return iter(())
    if found.doubt:
        raise source.error(f"'{column}' can be read two ways: {found.doubt}")
    return (written_date(v) if v and found.kind == "date" else v for v in found.values)
