"""The selectors that others are measured against."""

import textcomp
from textcomp.selection import Selector
from textcomp.selection.cross_entropy import CrossEntropyDifference


@textcomp.hookimpl
def register_selectors(register: textcomp.Register) -> None:
    register(
        Selector(
            "moore-lewis",
            "The lowest cross-entropy difference",
            scorer=CrossEntropyDifference,
            score="cross-entropy difference in bits per token",
        )
    )
    register(Selector("random", "Anything, as a control", score="a random number"))
