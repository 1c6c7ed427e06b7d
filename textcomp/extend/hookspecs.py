"""The hooks. Each hands a plugin a `register` callback, to call once for each thing it adds."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import pluggy

hookimpl = pluggy.HookimplMarker("textcomp")
"""The decorator that marks a plugin's `register_...` functions."""

Register = Callable[[Any], None]
"""The type of the callback that each hook is given."""

HOOKS = {  # by the kind of thing that each adds
    "reader": "register_readers",
    "tokenizer": "register_tokenizers",
    "tagger": "register_taggers",
    "features": "register_features",
    "measure": "register_measures",
    "selector": "register_selectors",
    "command-format": "register_command_formats",
    "pronouncer": "register_pronouncers",
    "channel": "register_channels",
    "word-model": "register_word_models",
    "recogniser": "register_recognisers",
    "voice": "register_voices",
    "exporter": "register_exporters",
    "analysis": "register_analyses",
}


@pluggy.HookspecMarker("textcomp")
def _specification(register: Register) -> None:
    """The signature that all hooks share."""


SPECIFICATIONS: Any = SimpleNamespace(**dict.fromkeys(HOOKS.values(), _specification))
