"""The hooks. Each hands a plugin a `register` callback, to call once for each thing it adds."""

from collections.abc import Callable
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("textcomp")
hookimpl = pluggy.HookimplMarker("textcomp")
"""The decorator that marks a plugin's `register_...` functions."""

Register = Callable[[Any], None]
"""The type of the callback that each hook is given."""


@hookspec
def register_readers(register: Register) -> None:
    """Add file formats."""


@hookspec
def register_tokenizers(register: Register) -> None:
    """Add ways to split sentences into words."""


@hookspec
def register_taggers(register: Register) -> None:
    """Add part-of-speech taggers."""


@hookspec
def register_features(register: Register) -> None:
    """Add things to count."""


@hookspec
def register_measures(register: Register) -> None:
    """Add distances between counts."""


@hookspec
def register_channels(register: Register) -> None:
    """Add sources of phone channels."""


@hookspec
def register_selectors(register: Register) -> None:
    """Add ways to choose training text."""


@hookspec
def register_command_formats(register: Register) -> None:
    """Add file formats of voice-command sets."""


@hookspec
def register_pronouncers(register: Register) -> None:
    """Add a language's pronunciation."""


@hookspec
def register_word_models(register: Register) -> None:
    """Add models of which words are confused."""


@hookspec
def register_recognisers(register: Register) -> None:
    """Add speech recognisers."""


@hookspec
def register_voices(register: Register) -> None:
    """Add speech synthesisers."""


@hookspec
def register_exporters(register: Register) -> None:
    """Add output file formats."""


@hookspec
def register_analyses(register: Register) -> None:
    """Add commands."""
