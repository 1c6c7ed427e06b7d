"""Runs a real command with one thing from a plugin, and turns its errors into failed checks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import ModuleType
from typing import Any

from textcomp.errors import TextcompError
from textcomp.extend.hookspecs import HOOKS, Register, hookimpl
from textcomp.session import Session

TEXTS = {
    "flights": "Please book a flight to Boston. I need a flight on Friday. Is the flight full?",
    "hotels": "Please book a room for two nights. I need a room on Monday! It's 20 dollars.",
    "weather": "It will rain on Friday. The wind is cold in Boston. Monday will be warm and dry.",
}
WORDS = ["bat", "pat", "cat", "window", "umbrella"]


def expect(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(rule)


@contextmanager
def registered(kind: str, item: Any, option: str = "", **settings: Any) -> Iterator[Any]:
    """A session that has the item, and the item's name there, which is also the setting `option`.

    It gets another name, since its plugin may be installed already.
    """
    name, plugin = f"checked-{item.name}", ModuleType("checked")

    def hook(register: Register) -> None:
        register(replace(item, name=name))

    setattr(plugin, HOOKS[kind], hookimpl(hook))
    settings |= {option: name} if option else {}
    try:
        yield Session([plugin], **settings), name
    except TextcompError as error:
        raise AssertionError(str(error).replace(name, item.name)) from error
