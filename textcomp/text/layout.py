"""Judges what each text's line breaks mean.

A line break ends a sentence unless the text is really wrapped: its lines fill a width, and its
sentences run on across them. Each sign of that is a share of the whole text, and lists of
utterances are far from all of them, so that a few edited lines do not tip the choice.
"""

from dataclasses import dataclass

import numpy as np

from textcomp.records import Layout
from textcomp.text import characters as c
from textcomp.text.scan import Scan
from textcomp.text.stops import Stops, next_words

UNDECIDED, LINES, PARAGRAPHS, PROSE, DOUBLE_SPACED = range(5)
LAYOUTS: list[Layout | None] = [None, "lines", "paragraphs", "prose", "double-spaced"]
LAST = 1 << 20  # the line breaks after a text's last line

FULL = (0.85, 1.25)  # a full line with the next word, and without it, against the usual width
MOSTLY, NEARLY_ALL = 0.6, 0.85
RUN_ON_SHARE = 1 / 3  # of wrapped lines that end within a sentence, at least
LINES_PER_SENTENCE = 20  # in wrapped prose, at most
LINES_PER_INNER_STOP = 10  # the same, where letter case is no help
SCATTER = 0.12  # the least deviation of the places of stops in wrapped lines, against the width
FEW_LINES = 3
FEWEST_DOUBLE_SPACED = 8
PARAGRAPH_BYTES = 200  # a longer line is no utterance
PARAGRAPH_SHARE = 0.2  # of a text in lines of several sentences, from which those are split


@dataclass(frozen=True)
class Lines:
    """The lines that are not blank: first and last token, text, and the line breaks that follow."""

    first: np.ndarray
    last: np.ndarray
    text: np.ndarray
    breaks: np.ndarray


def find_lines(scan: Scan) -> Lines:
    breaks = np.flatnonzero(scan.classes <= c.NEWLINE)
    steps = np.diff(breaks, prepend=-1)
    filled = np.flatnonzero(steps > 1)
    last = breaks[filled] - 1
    text = np.searchsorted(scan.words.offsets, last, "right") - 1
    counts = np.where(np.diff(text, append=-1) == 0, np.diff(filled, append=0), LAST)
    return Lines(last - steps[filled] + 2, last, text, counts)


def judge_layouts(scan: Scan, lines: Lines, stops: Stops) -> np.ndarray:
    """The layout of each text. A single line is a paragraph."""
    if (lines.breaks == LAST).all():
        return np.full(len(scan.words), PARAGRAPHS)
    evidence = _Evidence(scan, lines, stops)
    single, double = (evidence.count(lines.breaks == breaks) for breaks in (1, 2))
    is_double = (double >= FEWEST_DOUBLE_SPACED) & (single * LINES_PER_SENTENCE <= double)
    is_wrapped = evidence.is_wrapped(lines.breaks == 1 + is_double[lines.text])
    unwrapped = np.where(evidence.has_paragraphs(), PARAGRAPHS, LINES)
    return np.where(is_wrapped, np.where(is_double, DOUBLE_SPACED, PROSE), unwrapped)


class _Evidence:
    def __init__(self, scan: Scan, lines: Lines, stops: Stops) -> None:
        self.scan, self.lines, self.stops = scan, lines, stops
        self.line_offsets = np.searchsorted(lines.last, scan.words.offsets)  # of each text
        self.stop_offsets = np.searchsorted(stops.last, scan.words.offsets)
        self.width = scan.ends(lines.last) - scan.starts[lines.first]
        self.line = np.searchsorted(lines.last, stops.last)  # of each stop
        self.is_final = stops.last == lines.last[self.line]
        # A stop after a line's first word, as in "ok. go on", says nothing.
        self.is_inner = ~self.is_final & (stops.last > lines.first[self.line] + 1)
        self.is_closed = self._by_line(self.is_final) > 0

    def count(self, by_line: np.ndarray) -> np.ndarray:
        """Each text's sum."""
        return _sums(by_line, self.line_offsets)

    def has_paragraphs(self) -> np.ndarray:
        inner, is_apart = self._by_line(self.is_inner), self.lines.breaks > 1
        is_paragraph = (inner > 1) | (inner > 0) & (self.is_closed | (self.width > PARAGRAPH_BYTES))
        is_paragraph |= is_apart & np.roll(is_apart, 1) & (self._by_line(~self.is_final) > 0)
        share = self.count(self.width * is_paragraph) > PARAGRAPH_SHARE * self.count(self.width)
        return share | (self.count(self.lines.breaks < LAST) == 0)

    def is_wrapped(self, is_stacked: np.ndarray) -> np.ndarray:
        """`is_stacked` marks the lines that have another right below."""
        scan, lines, count = self.scan, self.lines, self.count
        runs_on = is_stacked & ~self.is_closed
        usual, below = self._usual_width(is_stacked), np.roll(lines.first, -1)
        is_full = self.width + 1 + scan.lengths(below) >= FULL[0] * usual
        is_full &= self.width <= FULL[1] * usual
        opening = scan.classes[next_words(scan, lines.first)]
        open_lines, full = count(runs_on), count(runs_on & is_full)
        goes_on_lower = 2 * count(runs_on & (np.roll(opening, -1) == c.LOWER)) > open_lines

        is_told = self.is_final | self.is_inner
        ends, periods = self._stops(is_told), self._stops(is_told & self.stops.is_period)
        capitals, lowers = (
            self._stops(self.is_inner & (self.stops.following == case))
            + count(~np.roll(runs_on, 1) & (opening == case))
            for case in (c.CAPITAL, c.LOWER)
        )
        by_case = goes_on_lower & (capitals > 2 * lowers) & (full >= MOSTLY * open_lines)
        by_case &= (periods * LINES_PER_SENTENCE >= open_lines) | (2 * ends >= open_lines)
        # Prose starts and ends like a sentence, unless it is an excerpt.
        is_last, scattered = lines.breaks == LAST, self._stops_fall_anywhere(usual, open_lines)
        starts_well = count(np.roll(is_last, 1) & (opening != c.LOWER)) > 0
        by_case &= scattered | (starts_well & (count((lines.breaks > 1) & self.is_closed) > 0))
        is_short = goes_on_lower & (open_lines <= FEW_LINES) & (2 * periods > open_lines)
        is_short &= (open_lines == count(is_stacked)) & (count(is_last & self.is_closed) > 0)
        by_shape = is_short | scattered
        by_shape &= full >= NEARLY_ALL * open_lines
        is_open = (open_lines > 0) & (open_lines >= RUN_ON_SHARE * count(is_stacked))
        return is_open & (by_case | by_shape)

    def _stops_fall_anywhere(self, usual: np.ndarray, open_lines: np.ndarray) -> np.ndarray:
        starts, inner = self.scan.starts, self._stops(self.is_inner)
        place = (starts[self.stops.last] - starts[self.lines.first[self.line]]) / usual[self.line]
        mean, square = (self._stops(self.is_inner * place**n) / inner.clip(1) for n in (1, 2))
        return (inner * LINES_PER_INNER_STOP >= open_lines) & (square - mean**2 > SCATTER**2)

    def _usual_width(self, chosen: np.ndarray) -> np.ndarray:
        """For each line, the upper quartile of the widths of its text's chosen lines."""
        ordered = np.sort((self.lines.text << 32 | self.width)[chosen]) & 0xFFFFFFFF
        counts = self.count(chosen)
        quartile = np.cumsum(counts) - counts + 3 * counts // 4
        return np.append(ordered, 1)[quartile][self.lines.text]

    def _by_line(self, by_stop: np.ndarray) -> np.ndarray:
        return np.bincount(self.line[by_stop], minlength=len(self.width))

    def _stops(self, by_stop: np.ndarray) -> np.ndarray:
        return _sums(by_stop, self.stop_offsets)


def _sums(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    filled = np.flatnonzero(np.diff(offsets))
    sums = np.zeros(len(offsets) - 1, np.result_type(values, np.int32))
    sums[filled] = np.add.reduceat(values, offsets[filled], dtype=sums.dtype)
    return sums
