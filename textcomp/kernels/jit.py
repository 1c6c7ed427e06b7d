"""Loops written once in Python: numba compiles them for large jobs, and small jobs skip numba."""

import functools
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

# Importing numba and loading a cached kernel costs about as much as this many interpreted steps.
INTERPRET_BELOW = 150_000
LOADING_SHARE = 0.1  # of that cost, which is left once numba is imported

Function = TypeVar("Function", bound=Callable[..., Any])

_lock = threading.RLock()
_unregistered: list[tuple[Callable[..., Any], Callable[..., Any] | None]] = []
_INLINE: Any = {"forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """Let kernels call this function. Keep both in one file: numba's cache watches only that."""
    _unregistered.append((function, None))
    return function


def chosen_by_type(choose: Callable[..., Any]) -> Callable[[Function], Function]:
    """Like `inlined`, but what is compiled is what `choose` returns for the arguments' types."""

    def register(function: Function) -> Function:
        _unregistered.append((function, choose))
        return function

    return register


class Kernel:
    """A loop over arrays. Call it with `work=`, a rough count of its innermost steps.

    Compiled code releases the GIL, so `in_threads` runs it in parallel.
    """

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self.function, self.options = function, options
        self._interpreted = 0.0
        self._native: Any = None

    def __call__(self, *arguments: Any, work: float) -> Any:
        self._interpreted += work
        most = INTERPRET_BELOW * (LOADING_SHARE if "numba" in sys.modules else 1)
        if self._interpreted < most and self._native is None:
            with np.errstate(all="ignore"):
                return self.function(*arguments)
        return self.native()(*arguments)

    def native(self) -> Callable[..., Any]:
        with _lock:
            if self._native is None:
                import numba
                from numba.extending import overload, register_jitable

                while _unregistered:
                    function, choose = _unregistered.pop()
                    if choose:
                        overload(function, jit_options=_INLINE, strict=False)(choose)
                    else:
                        register_jitable(**_INLINE)(function)
                options: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
                self._native = numba.njit(**options, **self.options)(self.function)
                with suppress(RuntimeError):  # there is no folder to keep it in
                    self._native.enable_caching()
            return self._native


def compiled(function: Callable[..., Any], *fastmath: str, allocates: bool = True) -> Kernel:
    """Make a `Kernel` of a function, optionally with LLVM fast-math flags.

    One that makes no arrays can say so, and is then spared numba's reference counting, by
    the option that numba documents under `register_jitable`.
    """
    kernel = Kernel(function, {"fastmath": set(fastmath), "_nrt": allocates})
    functools.update_wrapper(kernel, function)
    return kernel
