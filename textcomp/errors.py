"""Errors that users can act on. The console prints them as one line, without a traceback."""

import difflib
import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

__all__ = ["TextcompError", "UsageError", "require", "some", "unknown"]


class TextcompError(Exception):
    """Bad input. The message gives the cause and the way out, after `file:line` if known."""

    def __init__(self, message: str, *, file: object = None, line: int | None = None) -> None:
        place = "" if file is None else f"{file}: " if line is None else f"{file}:{line}: "
        super().__init__(place + message)
        self.message, self.file, self.line = message, file, line


class UsageError(TextcompError):
    """Options that cannot work, whatever the input. The exit status is 2."""


def some(names: Iterable[object], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    listed = [str(name) for name in names]
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def unknown(kind: str, name: str, known: Iterable[str]) -> TextcompError:
    """The error for a name that does not exist, with the likeliest intended one."""
    choices = list(known)
    if close := difflib.get_close_matches(name, choices[:20_000], n=1):
        return TextcompError(f"unknown {kind} '{name}'. Did you mean '{close[0]}'?")
    advice = f"Choose from {some(choices, 24)}." if choices else "There is none."
    return TextcompError(f"unknown {kind} '{name}'. {advice}")


def ambiguous(word: object, meaning: str) -> UsageError:
    """The error for a word that means something, and is also the name of a file or folder here."""
    return UsageError(
        f"'{word}' could be {meaning} or the path ./{word}. Write ./{word}, or else rename that."
    )


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise TextcompError(
            f"{purpose} needs the '{extra}' extra. "
            f"In textcomp's folder, run: pip install '.[{extra}]'"
        ) from error


@contextmanager
def blame(origin: str) -> Iterator[None]:
    """Report whatever goes wrong inside as the fault of the plugin `origin`."""
    try:
        yield
    except (TextcompError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):
            raise KeyboardInterrupt from error
        raise TextcompError(
            f"plugin '{origin}' failed with {type(error).__name__}: {error}. Fix or remove it."
        ) from error
