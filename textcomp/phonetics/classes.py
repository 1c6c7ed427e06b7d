"""Working classes: channels whose phones are merged into fewer, surer symbols."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from textcomp.errors import TextcompError
from textcomp.phonetics.channels import Channel
from textcomp.phonetics.costs import bhattacharyya
from textcomp.phonetics.phones import describe, is_arpabet, is_silence
from textcomp.phonetics.symbols import class_symbol, find, members
from textcomp.reading.inputs import read_text


def merged(channel: Channel, classes: Mapping[str, Sequence[str]], label: str) -> Channel:
    """Sum the rows and columns of each class. A phone in no class stays by itself."""
    names = {phone: name for name, phones in classes.items() for phone in phones}

    def side(symbols: Sequence[str]) -> tuple[list[str], np.ndarray]:
        renamed = [names.get(symbol, symbol) for symbol in symbols]
        kept = list(dict.fromkeys(renamed))
        return kept, np.array(kept)[:, None] == np.array(renamed)

    (spoken, rows), (heard, columns) = side(channel.spoken), side(channel.heard)
    counts = rows @ channel.counts @ columns.T
    return Channel(f"{channel.name} in {label}", spoken, heard, counts, of_words=channel.of_words)


def named(groups: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    return {
        class_symbol(name, [phone for symbol in group for phone in members(symbol)]): group
        for name, group in groups.items()
    }


def segment_types(channel: Channel) -> Channel:
    """Objelean's seven types. He gives no table of phones, so this one is ours."""
    groups = defaultdict(list)
    for symbol in _symbols(channel):
        groups[_segment_type(symbol)].append(symbol)
    return merged(channel, named(groups), "segment types")


def _segment_type(symbol: str) -> str:
    if is_silence(symbol):
        return "silence"
    phone = (describe(symbol.upper()) if is_arpabet(symbol) else None) or describe(symbol)
    if phone is None:
        raise TextcompError(
            f"the segment type of '{symbol}' is not known: it is neither ARPAbet nor IPA. "
            "Give a file of your own classes."
        )
    if phone.manner in ("sibilant", "affricate"):
        return "high"
    if phone.manner == "stop" and not phone.voiced:
        return "silence"
    if phone.manner == "fricative" and not phone.voiced:
        return "noisy"
    kinds = {"vowel": "vowel", "glide": "transitional", "stop": "low", "fricative": "low"}
    return kinds.get(phone.manner, "sonorant")


def own_classes(channel: Channel, path: Path) -> Channel:
    """Classes from lines of `name: PHONE PHONE`, or of phones alone."""
    symbols, groups = _symbols(channel), defaultdict(list)
    homes: dict[int, str] = {}
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip() or text.startswith("#"):
            continue
        name, colon, rest = text.partition(":")
        phones = (rest if colon else text).replace(",", " ").split()
        if not colon and phones and not find(phones[:1], symbols):
            name, colon, phones = phones[0], ":", phones[1:]
        name = (
            "-".join(name.replace("=", " ").replace("+", " ").split()) if colon else f"class{line}"
        )
        places = find(phones, symbols)
        for phone in phones:
            if phone not in places or homes.setdefault(places[phone], name) != name:
                cause = "is in two classes" if phone in places else "is not in the channel"
                raise TextcompError(
                    f"the phone '{phone}' {cause}. Correct or remove it.", file=path, line=line
                )
    for place, name in sorted(homes.items()):
        groups[name].append(symbols[place])
    if not groups:
        raise TextcompError("no classes. Write lines such as `nasal: M N NG`.", file=path)
    return merged(channel, named(groups), f"the classes of {path.name}")


def merge_greedily(
    channel: Channel, cost: Callable[[Channel], float], tries: int
) -> Iterator[tuple[Channel, str, float]]:
    """Ever fewer classes, with each new one. Of the `tries` likest pairs, the cheapest merges."""
    name = channel.name
    yield channel, "", cost(channel)
    while (size := len(phones := channel.phones)) > 1:
        rows = channel.probabilities[np.array(channel.spoken) != Channel.GAP]
        first, second = np.triu_indices(size, 1)
        options = []
        for pair in np.argsort(bhattacharyya(rows)[first, second], kind="stable")[:tries]:
            group = named({"": [phones[first[pair]], phones[second[pair]]]})
            option = merged(channel, group, "")
            options.append((round(cost(option), 12), next(iter(group)), option))
        least, symbol, best = min(options, key=lambda option: option[0])
        channel = replace(best, name=f"{name} in {size - 1} classes")
        yield channel, symbol, least


def _symbols(channel: Channel) -> list[str]:
    return [s for s in dict.fromkeys([*channel.spoken, *channel.heard]) if s != Channel.GAP]
