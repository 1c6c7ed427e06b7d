"""Loads the YAML and JSON of command sets, with errors that name the place."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textcomp import TextcompError


def load(path: Path, text: str) -> dict[str, Any]:
    """Every YAML value stays a string, so that `on` and `no` are words."""
    import yaml

    try:
        if text.lstrip().startswith("{"):
            return json.loads(text)
        return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
    except json.JSONDecodeError as error:
        message = f"the JSON is broken: {error.msg}. Correct it."
        raise TextcompError(message, file=path, line=error.lineno) from error
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        message = f"the YAML is broken: {getattr(error, 'problem', error)}. Correct it."
        raise TextcompError(message, file=path, line=mark and mark.line + 1) from error


@contextmanager
def laid_out_as(kind: str, path: Path) -> Iterator[None]:
    """Blame the file for a key that is missing or holds the wrong kind of value."""
    try:
        yield
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
        raise TextcompError(f"this is not laid out as {kind}: {cause}.", file=path) from error


def as_list(value: Any) -> list[Any]:
    """A list, of which one item may stand alone and none may be left blank."""
    return value if isinstance(value, list) else [value] if value else []
