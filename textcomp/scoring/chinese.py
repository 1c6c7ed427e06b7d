"""Traditional and simplified characters, which are two spellings of the same speech."""

from collections.abc import Iterable, Sequence


def simplified(words: Sequence[str]) -> list[str]:
    from opencc import OpenCC

    return list(map(OpenCC("tw2s").convert, words))


def mixes_scripts(texts: Iterable[str]) -> bool:
    """Whether some character is there in both forms. Big5 lacks those that are only simplified."""
    characters = {each for each in set("".join(texts)) if "\u4e00" <= each <= "\u9fff"}
    only_simplified = {each for each in characters if not each.encode("big5", "ignore")}
    return not only_simplified.isdisjoint(simplified(list(characters - only_simplified)))
