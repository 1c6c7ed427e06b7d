"""The default selector, which grows a language model one unit at a time."""

import textcomp
from textcomp.selection import Selector
from textcomp.selection.greedy_search import greedy
from textcomp.selection.relevance import Likeness


@textcomp.hookimpl
def register_selectors(register: textcomp.Register) -> None:
    register(
        Selector(
            "greedy",
            "Whatever most improves a trigram model of the text chosen so far",
            scorer=Likeness,
            rank=greedy,
            filtered=True,
            score="expected fall in the target's cross-entropy, in millibits per token",
        )
    )
