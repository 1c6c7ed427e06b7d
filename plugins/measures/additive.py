"""Measures that sum a term over the features."""

from typing import Any

import numpy as np

import textcomp
from textcomp import Measure
from textcomp.kernels import inlined

_ROOT_HALF_BITS = 0x3FE6A09E667F3BCD
# log2((1 + s) / (1 - s)) / s in powers of s², by a Chebyshev fit that is within 6e-16.
_LOG2_SERIES = (
    2.885390081777927,
    0.9617966939243345,
    0.5770780172463286,
    0.4121984020482752,
    0.32061638813224547,
    0.2614442493522915,
    0.2429160853987535,
)


def absolute_gap(p: Any, q: Any) -> Any:
    """The term of the Manhattan distance."""
    return abs(p - q)


def _chi_square(p: Any, q: Any) -> Any:
    return (p - q) * (p - q) / (2 * (p + q))


@inlined
def _x_log2_x(x: Any) -> Any:
    """Right to the last digits, and 0 at 0. Unlike a call to `log`, it compiles to vector code."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_HALF_BITS) >> 52
    mantissa: Any = np.int64(bits - (exponent << 52)).view(np.float64)  # from √½ to √2
    s = (mantissa - 1) / (mantissa + 1)
    z, c = s * s, _LOG2_SERIES
    series = c[0] + z * (c[1] + z * (c[2] + z * (c[3] + z * (c[4] + z * (c[5] + z * c[6])))))
    return x * (exponent + s * series)


def _jensen_shannon(p: Any, q: Any) -> Any:
    return (_x_log2_x(p) + _x_log2_x(q)) / 2 - _x_log2_x((p + q) / 2)


@textcomp.hookimpl
def register_measures(register: textcomp.Register) -> None:
    register(Measure("manhattan", "Σ |p - q|", term=absolute_gap))
    register(Measure("chi-square", "½ Σ (p - q)² / (p + q)", term=_chi_square))
    summary = "The square root of the Jensen-Shannon divergence, in bits"
    register(Measure("jensen-shannon", summary, term=_jensen_shannon, finish=np.sqrt))
