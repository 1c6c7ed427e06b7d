"""Shared numeric code."""

from textcomp.kernels.jit import compiled, inlined
from textcomp.kernels.space import PairDistances
from textcomp.kernels.threads import in_threads

__all__ = ["PairDistances", "compiled", "in_threads", "inlined"]
