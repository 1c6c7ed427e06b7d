"""Shared numeric code."""

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.threads import in_threads

__all__ = ["compiled", "in_threads", "inlined"]
