"""Compare texts, choose training text and predict how hard a vocabulary is to recognise.

Each terminal command is a function here, such as `textcomp.compare("texts/")`. The other names
are what programs and plugins need most; docs/api.md lists the public modules.
"""

from typing import TYPE_CHECKING, Any

from textcomp.charts import Bars, Dendrogram, Graph, Heatmap, Lines, Scatter
from textcomp.errors import TextcompError, UsageError
from textcomp.export.exporter import Exporter
from textcomp.extend.hookspecs import Register, hookimpl
from textcomp.extend.specs import Analysis, Features
from textcomp.functions import command_functions
from textcomp.kernels.counts import Counts
from textcomp.kernels.measure import Measure, Vectors
from textcomp.kernels.space import Space
from textcomp.options import Option
from textcomp.phonetics.channels import Channel, ChannelSource
from textcomp.ragged import Coded, Texts, Words
from textcomp.reading.inputs import Input
from textcomp.reading.reader import Reader
from textcomp.records import Document, Sentence, Tags
from textcomp.results import Result
from textcomp.session import Session, run
from textcomp.store.corpus import Corpus
from textcomp.tables.table import Table
from textcomp.text.specs import Tagger, Tokenizer

if TYPE_CHECKING:
    from textcomp.analyses import *  # noqa: F403

__all__ = [
    "Analysis",
    "Bars",
    "Channel",
    "ChannelSource",
    "Coded",
    "Corpus",
    "Counts",
    "Dendrogram",
    "Document",
    "Exporter",
    "Features",
    "Graph",
    "Heatmap",
    "Input",
    "Lines",
    "Measure",
    "Option",
    "Reader",
    "Register",
    "Result",
    "Scatter",
    "Sentence",
    "Session",
    "Space",
    "Table",
    "Tagger",
    "Tags",
    "TextcompError",
    "Texts",
    "Tokenizer",
    "UsageError",
    "Vectors",
    "Words",
    "hookimpl",
    "run",
]


def __getattr__(name: str) -> Any:
    if not name.startswith("_") and name in (commands := command_functions()):
        return commands[name]
    raise AttributeError(f"module 'textcomp' has no attribute '{name}'")
