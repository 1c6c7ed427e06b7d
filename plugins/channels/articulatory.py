"""A channel that needs no data: phones are confused as far as they are formed alike."""

from collections.abc import Sequence

import textcomp
from textcomp import Channel, TextcompError
from textcomp.phonetics.articulation import articulatory_channel


@textcomp.hookimpl
def register_channels(register: textcomp.Register) -> None:
    summary = "From how ARPAbet and IPA phones are formed; articulatory:1.2 is a clearer channel"
    register(textcomp.ChannelSource("articulatory", summary, build=build))


def build(argument: str, phones: Sequence[str]) -> Channel:
    try:
        clarity = float(argument or 1)
    except ValueError:
        clarity = 0
    if not 0.1 <= clarity <= 10:
        raise TextcompError(
            f"'{argument}' is not a clarity. Give a number from 0.1 to 10, as in articulatory:1.2."
        )
    name = f"articulatory:{argument}" if argument else "articulatory"
    return articulatory_channel(name, phones, clarity=clarity)
