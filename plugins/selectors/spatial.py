"""The ATR report's two selectors, which work under any metric."""

import textcomp
from textcomp.selection import Selector
from textcomp.selection.spatial import distance, mesh


@textcomp.hookimpl
def register_selectors(register: textcomp.Register) -> None:
    for name, summary, rank in (
        ("distance", "The nearest to the target", distance),
        ("mesh", "A third of the nearest, spread over their QIV axes", mesh),
    ):
        register(
            Selector(name, summary, rank=rank, uses_metric=True, score="distance to the target")
        )
