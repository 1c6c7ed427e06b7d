"""Cuts texts into sentences, in one scan that also finds their tokens."""

import re
from collections.abc import Sequence

import numpy as np

from textcomp.kernels.rows import spans_end_to_end
from textcomp.ragged import Texts, Words, offsets_of
from textcomp.records import Layout
from textcomp.sentences import Sentences
from textcomp.text import characters as c
from textcomp.text.layout import DOUBLE_SPACED, LAYOUTS, LINES, PROSE, find_lines, judge_layouts
from textcomp.text.scan import Scan, scan
from textcomp.text.stops import Stops, find_stops, mark_own_stops

SOFT_HYPHEN = "\u00ad"
NO_STOPS = Stops(np.zeros(0, np.intp), np.zeros(0, bool), np.zeros(0, np.uint8))
BROKEN_WORD = re.compile(SOFT_HYPHEN + r"[ \t]*\r?\n[ \t]*")


def split_sentences(
    texts: Sequence[str], layouts: Sequence[Layout | None], language: str
) -> Sentences:
    """Sentences on one line each, with the tokens of `split_words` and some blank ones.

    A layout of None is judged. The column "layout" has its place in LAYOUTS.
    """
    joined = Texts.of(BROKEN_WORD.sub("", text) if SOFT_HYPHEN in text else text for text in texts)
    scanned = scan(joined, with_edges=True)
    mark_own_stops(scanned, language)
    lines, modes = (
        find_lines(scanned),
        np.fromiter(map(LAYOUTS.index, layouts), np.intp, len(texts)),
    )
    stops = NO_STOPS if (modes == LINES).all() else find_stops(scanned, language)
    if not modes.all():
        modes = np.where(modes, modes, judge_layouts(scanned, lines, stops))

    # A span is the part of a sentence that is on one line.
    mode, line = modes[lines.text], np.searchsorted(lines.last, stops.last)
    is_final = stops.last == lines.last[line]
    closes = lines.breaks > (mode >= PROSE).astype(int) + (mode == DOUBLE_SPACED)
    closes[line[is_final]] = True
    is_cut = ~is_final & (mode[line] != LINES)
    cuts, line = stops.last[is_cut], line[is_cut]
    first, last = np.insert(lines.first, line + 1, cuts + 1), np.insert(lines.last, line, cuts)
    closes = np.insert(closes, line, True)

    offsets = np.append(0, last[closes] + 1)
    owners = np.insert(lines.text, line, lines.text[line])[closes]
    written = _written(joined.values, scanned, (first, last), closes)
    tokens = Words(scanned.words.tokens[: offsets[-1]], offsets)
    return Sentences(tokens, owners, texts=written, columns={"layout": modes[owners]})


def _written(
    data: np.ndarray, scanned: Scan, spans: tuple[np.ndarray, np.ndarray], closes: np.ndarray
) -> Texts:
    """Join each sentence's spans: by a space, or by nothing in a script that has none."""
    first, last = spans
    is_unspaced = scanned.classes[np.roll(first, -1)] == c.UNSPACED
    is_unspaced &= np.isin(scanned.classes[last], (c.UNSPACED, c.PAUSE, c.CLOSER))
    is_spaced = ~closes & ~is_unspaced
    starts, ends = scanned.starts[first], scanned.ends(last) + is_spaced
    values = spans_end_to_end(data, starts, ends)
    places = offsets_of(ends - starts)
    values[places[1:][is_spaced] - 1] = ord(" ")
    return Texts(values, places[np.append(True, closes)])
