"""The check of selectors."""

from textcomp.selection.task import Selector
from textcomp.testing.harness import TEXTS, expect, registered

TARGET = {"target": "I need a flight to Denver. Please book a flight on Monday."}
BUDGET = 36


def check_selector(selector: Selector, target: object = TARGET, pool: object = TEXTS) -> None:
    """Check that a selector chooses both sentences and documents, the same ones each time."""
    with registered("selector", selector) as (session, name):
        for unit in ("sentence", "document"):
            first, second = (
                session.run("select", target, pool, method=name, unit=unit, tokens=BUDGET).first
                for _ in range(2)
            )
            expect(len(first), f"it must choose a {unit}")
            is_same = first["text"].tolist() == second["text"].tolist()
            expect(is_same, "the same input must give the same choice; seed what is random")
