"""The plugin framework: what can be registered, the hooks and the registry."""

from textcomp.extend.registry import Metric

__all__ = ["Metric"]
