"""Compare texts, choose training text and predict how hard a vocabulary is to recognise.

Each terminal command is a function here, such as `textcomp.compare("texts/")`. The other names
are what programs and plugins need most; docs/api.md lists the public modules.
"""

import builtins
import importlib.util
from typing import Any

# Each name is imported on first use. `python docs/generate.py` lists them for type checkers.
_MODULES = {
    "charts": "Bars Dendrogram Graph Heatmap Lines Scatter",
    "errors": "TextcompError UsageError",
    "export.exporter": "Exporter",
    "extend.features": "Features",
    "extend.hookspecs": "Register hookimpl",
    "extend.signature": "Analysis",
    "kernels.counts": "Counts",
    "kernels.measure": "Measure Vectors",
    "kernels.space": "Space",
    "matcher": "Matcher",
    "options": "Option",
    "phonetics.channels": "Channel ChannelSource",
    "phonetics.models": "WordModel",
    "ragged": "Coded Texts Words",
    "reading.inputs": "Input",
    "reading.reader": "Reader",
    "records": "Document Sentence Tags",
    "results": "Result",
    "selection.task": "Selector",
    "session": "Session run",
    "store.corpus": "Corpus",
    "tables.table": "Table",
    "text.specs": "Tagger Tokenizer",
    "vocabularies.formats": "CommandFormat",
    "vocabularies.pronouncers": "Pronouncer",
}
_HOMES = {
    name: f"textcomp.{module}" for module, names in _MODULES.items() for name in names.split()
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return globals().setdefault(name, getattr(importlib.import_module(_HOMES[name]), name))
    if name == "__all__":  # without `list`, which `import *` would put over Python's own
        return [each for each in __dir__() if not hasattr(builtins, each)]
    if not name.startswith("_"):
        if importlib.util.find_spec(f"textcomp.{name}"):
            return importlib.import_module(f"textcomp.{name}")
        from textcomp.commands.functions import command_function, installed_command

        if analysis := installed_command(name):
            return command_function(analysis)
    raise AttributeError(f"module 'textcomp' has no attribute '{name}'")


def __dir__() -> list[str]:
    from textcomp.commands.functions import installed_commands

    return sorted([*_HOMES, *installed_commands()])
