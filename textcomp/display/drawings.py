"""Charts drawn in characters."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby, islice

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from textcomp.charts import Dendrogram, Heatmap, Lines, Scatter
from textcomp.export import shapes
from textcomp.tables.cells import distinctly_shortened, formatter, printable, shortened
from textcomp.tables.table import Table

MARKS = "●▲■◆○△□◇"
COLOURS = ["cyan", "yellow", "magenta", "green", "red", "blue", "bright_cyan", "bright_yellow"]
SHADES = "·░▒▓█"
MOST_CELLS, MOST_LEAVES = 40, 64
CROWD, CROWD_LABELS = 60, 10  # among more points than that, only the outermost get a label
# A cell of a tree, by the directions that leave it: left 1, right 2, up 4, down 8.
JOINTS = " ───│┘└┴│┐┌┬│┤├┼"
IN_ASCII = str.maketrans(
    MARKS + SHADES + "─│┘└┴┐┌┬┤├┼┊▏▎▍▌▋▊▉…→", "*^#+oAHx.:+%#-|+++++++++:   ####~>"
)


def bar(share: float, width: int) -> str:
    eighths = round(8 * width * share)
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()


def curves(chart: Lines, table: Table, width: int) -> Iterator[Text]:
    """A plot for each panel, under its name."""
    for name, rows in shapes.facets(chart, table):
        yield from [Text(name, "bold")] if name else []
        yield from plot(chart, rows, width)


def plot(chart: Scatter | Lines, table: Table, width: int) -> Iterator[Text]:
    """Points or curves between two axes, with labels where there is room."""
    found = shapes.points(chart, table, 5_000, len(MARKS))
    if not len(found.x):
        return
    curve = chart if isinstance(chart, Lines) else None
    scale = np.log if curve and curve.log_x else np.asarray
    left, right = _ends(shapes.span(found.x), chart.x in table.percent)
    bottom, top = _ends(shapes.span(found.y), chart.y in table.percent)
    margin = max(len(top), len(bottom))
    width, height = width - margin - 2, 12 if curve or len(found.x) < 12 else 20
    across = shapes.span(scale(found.x))
    columns = np.interp(scale(found.x), across, (0, width - 1)).round().astype(int)
    levels = np.interp(found.y, shapes.span(found.y), (height - 1, 0))
    rows = levels.round().astype(int)
    canvas = [[(" ", "")] * width for _ in range(height)]
    marks = dict(zip(sorted(set(found.groups)), zip(MARKS, COLOURS, strict=True), strict=False))
    rules, above = shapes.landmarks(curve) if curve else ([], [])
    if curve:
        for mark in rules:
            for line in canvas:
                line[round(np.interp(scale(mark), across, (0, width - 1)))] = "┊", "dim"
        curves = list(zip(found.groups, shapes.stretch_numbers(curve, found.x), strict=True))
        for group, stretch in sorted(set(curves)):
            own = [i for i in np.argsort(columns, kind="stable") if curves[i] == (group, stretch)]
            colour = marks[group][1]
            for column in range(columns[own[0]], columns[own[-1]]):
                canvas[round(np.interp(column, columns[own], levels[own]))][column] = "·", colour
    for column, row, group in zip(columns, rows, found.groups, strict=True):
        canvas[row][column] = marks[group]
    names = distinctly_shortened(found.labels, 24)
    spots = shapes.place_labels(columns, rows, list(map(cell_len, names)), (width, height), 0)
    for i, start in islice(spots.items(), CROWD_LABELS if len(names) > CROWD else None):
        row, size = rows[i], cell_len(names[i])
        label = (names[i], marks[found.groups[i]][1] + " dim")
        canvas[row][start : start + size] = [label] + [("", "")] * (size - 1)

    yield Text(printable(chart.y_title or chart.y), "dim")
    if above:
        middles = np.interp(scale([(a + b) / 2 for a, b, _ in above]), across, (0, width))
        places = [(round(at), name) for at, (*_, name) in zip(middles, above, strict=True)]
        yield from (Text(" " * (margin + 2) + line) for line in _side_by_side(places, width))
    for row, line in enumerate(canvas):
        tick = {0: top, height - 1: bottom}.get(row, "")
        yield Text.assemble((f"{tick:>{margin}} │", "dim"), *line)
    yield Text(f"{'':{margin}} └{'─' * width}", "dim")
    title = shortened(
        printable(chart.x_title or chart.x), max(width - len(left + right) - 14, 8)
    ) + (" (log scale)" if scale is np.log else "")
    yield Text(f"{'':{margin}}  {left}{title.center(width - len(left + right))}{right}", "dim")
    legend = [Text(f"{mark} {group}", colour) for group, (mark, colour) in marks.items() if group]
    if legend or found.remark:
        yield Text("  ").join([*legend, Text(found.remark, "dim")])


def heatmap(chart: Heatmap, width: int) -> Iterator[Text]:
    """A line for each row, darker where the value is higher."""
    square = list(chart.columns) in (list(chart.rows), [f"as {row}" for row in chart.rows])
    matrix = shapes.shrunk(chart, min(MOST_CELLS, width - 20))
    if not (known := matrix.values[np.isfinite(matrix.values)]).size:
        return
    count = len(matrix.columns)
    names, margin = _margin(matrix.rows, min(30, width - count - 1))
    cell = min((width - margin - 1) // count, 8)
    show = shapes.cell_formatter(known)
    levels = np.digitize(
        matrix.values, np.linspace(*shapes.usual_span(known), len(SHADES) + 1)[1:-1]
    )
    for name, values, row in zip(names, matrix.values.tolist(), levels.tolist(), strict=True):
        cells = [
            " " * cell if not np.isfinite(value)
            else f"{SHADES[level] * 2}{show(value)} ".ljust(cell) if cell == 8
            else SHADES[level] * cell
            for value, level in zip(values, row, strict=True)
        ]  # fmt: skip
        yield Text.assemble(name, " ", ("".join(cells), "cyan"))
    order = "in the order of the rows" if square else ", ".join(matrix.columns)
    low, high = _ends(shapes.usual_span(known))
    yield Text(
        "; ".join(filter(None, [f"{low} {SHADES} {high}", f"columns {order}", matrix.remark])),
        "dim",
    )


def dendrogram(chart: Dendrogram, width: int) -> Iterator[Text]:
    """Leaves on the left, joined further right the more they differ."""
    leaves, forks = shapes.forks(chart, MOST_LEAVES)
    names, margin = _margin([leaf.name for leaf in leaves], width // 2 - 4)
    width -= margin + 1
    heights = np.array([fork.height for fork in forks])
    low, high = shapes.span(heights)
    joints = np.zeros((len(leaves), width), int)
    styles = np.full(joints.shape, "dim", object)
    colours = dict(zip(dict.fromkeys(f.colour for f in forks if f.colour), cycle(COLOURS)))
    tips: dict[tuple[float, float], tuple[int, int]] = {}  # the cell where each branch ends
    for fork in forks:
        (top, a), (bottom, b) = (
            tips.get(end, (round(end[0]), 0)) for end in (fork.upper, fork.lower)
        )
        column = round(np.interp(fork.height, (low, high), (2, width * 0.8)))
        column = min(max(column, a + 1, b + 1), width - 1)
        for row, start in (top, a), (bottom, b):
            joints[row, start:column] |= 2
            joints[row, start + 1 : column + 1] |= 1
            styles[row, start + bool(start) : column] = colours.get(fork.colour, "dim")
        joints[top:bottom, column] |= 8
        joints[top + 1 : bottom + 1, column] |= 4
        styles[top : bottom + 1, column] = colours.get(fork.colour, "dim")
        tips[(fork.upper[0] + fork.lower[0]) / 2, fork.height] = (top + bottom) // 2, column
    tints = dict(zip(sorted({leaf.group for leaf in leaves} - {""}), cycle(COLOURS)))
    for leaf, name, line, inks in zip(leaves, names, joints, styles, strict=True):
        runs = groupby(zip(inks, line, strict=True), key=lambda cell: cell[0])
        drawn = [("".join(JOINTS[joint] for _, joint in cells), ink) for ink, cells in runs]
        yield Text.assemble((name, tints.get(leaf.group, "")), " ", *drawn)
    first, last = _ends((min(heights), max(heights)))
    more = "; +N stands for N more texts close by" if len(leaves) < len(chart.names) else ""
    yield Text(f"Joins run from {printable(chart.height_title)} {first} to {last}{more}.", "dim")


def _margin(labels: Sequence[str], most: int) -> tuple[list[str], int]:
    """Labels padded to one width."""
    width = min(max(map(cell_len, labels)), most)
    narrow = distinctly_shortened(labels, width)
    fitted = [shortened(name, width * len(name) // (cell_len(name) or 1)) for name in narrow]
    fitted = [
        old if cell_len(old) <= width else new for old, new in zip(narrow, fitted, strict=True)
    ]
    return [set_cell_size(name, width) for name in fitted], width


def _side_by_side(places: list[tuple[int, str]], width: int) -> list[str]:
    """Names centred on their columns, each on the first of three lines that has room."""
    lines = ["", "", ""]
    columns, names = zip(*sorted(places), strict=True)
    for column, name in zip(columns, distinctly_shortened(names, 24), strict=True):
        start = max(min(column - cell_len(name) // 2, width - cell_len(name)), 0)
        if free := [n for n, line in enumerate(lines) if not line or cell_len(line) < start]:
            lines[free[0]] = set_cell_size(lines[free[0]], start) + name
    return list(filter(None, reversed(lines)))


def _ends(span: tuple[float, float], percent: bool = False) -> tuple[str, str]:
    ends = [int(end) if end.is_integer() else end for end in map(float, span)]
    show = formatter(ends, percent)
    return show(ends[0]), show(ends[1])
