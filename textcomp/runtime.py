"""What work at any layer may use: plugins, resources, notes and a progress display."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, TypeVar

from textcomp.executor import map_locally, map_on_cluster
from textcomp.extend.registry import Registry, registry_with
from textcomp.records import Notes
from textcomp.resources import Resources

__all__ = ["Runtime"]

Item = TypeVar("Item")
Value = TypeVar("Value")
Progress = Callable[[str, float | None], AbstractContextManager[Callable[..., None]]]


def no_progress(description: str, total: float | None) -> AbstractContextManager[Any]:
    return nullcontext(lambda amount=1: None)


def _admit_any(count: int) -> None:
    pass


@dataclass(frozen=True)
class Runtime:
    """The plugins, resources, notes and progress display of a run. It holds no text options."""

    registry: Registry = field(default_factory=lambda: registry_with(()))
    resources: Resources = field(default_factory=Resources)
    notes: Notes = field(default_factory=Notes)
    progress: Progress = no_progress
    admit_texts: Callable[[int], None] = _admit_any  # told how many have been read; may refuse

    def map(
        self,
        function: Callable[[Item], Value],
        items: Iterable[Item],
        holds_gil: bool | Callable[[Item], bool] = False,
    ) -> Iterator[Value]:
        """`map` in parallel and in order: on the cluster if there is one, or else here."""
        if self.resources.scheduler:
            return map_on_cluster(function, items, self.resources.scheduler, self.registry)
        holds = holds_gil if callable(holds_gil) else lambda item: holds_gil
        return map_locally(function, items, holds, self.registry)
