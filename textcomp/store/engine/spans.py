"""SQL conditions that pick documents by id, all at once or in portions of a given size."""

from collections.abc import Iterator

import numpy as np


def among(ids: np.ndarray, column: str = "document") -> str:
    """A condition that holds for these ascending ids. The range lets DuckDB skip row groups."""
    if not len(ids):
        return "false"
    bounds = f"{column} BETWEEN {ids[0]} AND {ids[-1]}"
    if ids[-1] - ids[0] + 1 == len(ids):
        return bounds
    return f"{bounds} AND {column} IN (SELECT unnest('{ids.tolist()}'::INTEGER[]))"


def spans(documents: np.ndarray, size: int, *, split: bool = False) -> Iterator[str]:
    """Conditions for about `size` tokens each, given rows of ids, tokens and sentences.

    With `split`, a longer document is divided by sentence number.
    """
    ids, tokens, sentences = documents
    is_long = tokens > size
    portion = (np.cumsum(tokens) - tokens) // size
    cuts = np.flatnonzero((np.diff(portion) > 0) | is_long[1:]) + 1
    for members in np.split(np.arange(len(ids)), cuts) if len(ids) else []:
        first = members[0]
        if split and is_long[first]:
            step = max(1, int(sentences[first]) * size // int(tokens[first]))
            for start in range(1, sentences[first] + 1, step):
                yield f"document = {ids[first]} AND sentence BETWEEN {start} AND {start + step - 1}"
        else:
            yield among(ids[members])
