"""A measure's term as an argument of the pair loops, which numba compiles into them."""

import inspect
import marshal
import zlib
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from textcomp.kernels.jit import chosen_by_type

TermFunction = Callable[[Any, Any], Any]

_functions: dict[str, TermFunction] = {}  # by the name of their numba type


def squared_gap(p: Any, q: Any) -> Any:
    """The term of a measure that gives none."""
    return (p - q) * (p - q)


class Term:
    """A term function with a numba type of its own, so that it gets its own compiled loops."""

    def __init__(self, function: TermFunction) -> None:
        self.function = function

    @cached_property
    def _numba_type_(self) -> Any:
        from numba.extending import register_jitable

        from textcomp.kernels.term_type import TermType

        name = f"term_{_checksum(self.function):08x}"
        _functions.setdefault(name, self.function)
        register_jitable(forceinline=True, error_model="numpy")(self.function)
        return TermType(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return term_of, (self.function,)


@cache
def term_of(function: TermFunction) -> Term:
    """The one `Term` of a function."""
    return Term(function)


def _compiled_term(term: Any, p: Any, q: Any) -> Callable[..., Any]:
    function = _functions[term.name]
    return lambda term, p, q: function(p, q)


def _compiled_is_squared(term: Any) -> Callable[..., Any]:
    answer = _functions[term.name] is squared_gap
    return lambda term: answer


@chosen_by_type(_compiled_term)
def evaluate(term: Term, p: float, q: float) -> float:
    """A feature's part of the sum, for the values p and q."""
    return term.function(p, q)


@chosen_by_type(_compiled_is_squared)
def is_squared(term: Term) -> bool:
    """Whether the term is the squared gap, whose shared part is a plain product."""
    return term.function is squared_gap


def _checksum(term: TermFunction) -> int:
    """Changes with the term's code, its file and what it closes over.

    The module's name counts too, since numba imports that when it loads a cached loop.
    """
    file = Path(inspect.getsourcefile(term) or "")
    code = term.__code__
    closed = [cell.cell_contents for cell in term.__closure__ or ()]
    described = repr((term.__module__, code.co_firstlineno, code.co_names, closed)).encode()
    source = file.read_bytes() if file.is_file() else b""
    return zlib.crc32(source + described + marshal.dumps((code.co_code, code.co_consts), 2))
