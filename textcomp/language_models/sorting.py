"""Sorts and numbers integer keys, faster than numpy's argsort."""

import numpy as np


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with its inverse, for integers from 0, and several times as fast."""
    keys, places = sorted_with(keys, np.arange(len(keys)))
    is_new = changes(keys)
    inverse = np.empty(len(keys), np.int64)
    inverse[places] = np.cumsum(is_new) - 1
    return keys[is_new], inverse


def sorted_with(keys: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both in the order of the keys. Sorting keys with their places packed in beats an argsort."""
    bits = int(places.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = keys.argsort()
        return keys[order], places[order]
    packed = keys << bits
    packed |= places
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def changes(keys: np.ndarray) -> np.ndarray:
    """Which keys differ from the one before."""
    is_new = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    return is_new
