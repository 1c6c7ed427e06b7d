"""The default channel. It is in the framework, where fitted channels borrow from it."""

from collections.abc import Sequence

import textcomp
from textcomp.phonetics.general import general_channel


@textcomp.hookimpl
def register_channels(register: textcomp.Register) -> None:
    summary = "The default: fitted to the words that recognisers and listeners confuse"
    register(textcomp.ChannelSource("general", summary, build=build))


def build(argument: str, phones: Sequence[str]) -> textcomp.Channel:
    if argument:
        raise textcomp.UsageError("the general channel takes no argument. Use --clarity.")
    return general_channel(phones)
