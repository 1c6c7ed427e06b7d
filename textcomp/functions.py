"""Each installed command as a Python function."""

from collections.abc import Callable
from functools import partial, update_wrapper

from textcomp.extend.registry import is_loading, registry_with
from textcomp.results import Result
from textcomp.session import run


def command_functions() -> dict[str, Callable[..., Result]]:
    """None while plugins load, since a name that they look up must not load them again."""
    analyses = [] if is_loading.get() else registry_with(()).all("analysis")
    return {a.name: update_wrapper(partial(run, a.name), a.function) for a in analyses}
