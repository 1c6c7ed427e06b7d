"""The tables, words and chart of a map of texts, which `qiv`, `sample` and `compare` share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import textcomp
from textcomp import Corpus, Result, Space, Table
from textcomp.statistics.covariates import (
    Association,
    Covariate,
    associations,
    covariate,
    known_categories,
    known_covariates,
)
from textcomp.statistics.duplicates import exact_originals
from textcomp.statistics.scaling import Axes
from textcomp.store.attributes import WholeTexts, attribute, whole_texts
from textcomp.tables.table import Columns

NGRAMS_PER_END = 5
MOST_COLOURS = 10
NOTABLY_NEGATIVE = 0.05


@dataclass
class TextMap:
    """Axes under a metric. A map of a ready-made matrix has no `source` and no `space`."""

    axes: Axes
    metric: str
    names: Sequence[str]
    source: Corpus | None = None
    space: Space | None = None

    def result(self, colour: str | None = None) -> Result:
        """The tables `coordinates` and `axes`, and the chart."""
        found, count = self.axes, len(self.axes.eigenvalues)
        axes: Columns = {
            "axis": np.arange(1, count + 1),
            "eigenvalue": found.eigenvalues,
            "share": found.shares,
            "low": [low for low, _ in self.ends],
            "high": [high for _, high in self.ends],
            "follows": [each and each.name for each in self.followed],
            "r": [each.r if each else np.nan for each in self.followed],
        }
        caption = (
            "Each axis's share of the variation, the n-grams typical of its two ends, and what it "
            "follows, with the correlation r."
        )
        places = self.places()
        if colours := self._colours(colour):
            name = colours[0] if colours[0] == "label" or colours[0] not in places else "colour"
            places[name] = colours[1][found.rows]
        tables = {
            "coordinates": Table(places, preview=10),
            "axes": Table(axes, caption=caption, percent=["share"]),
        }
        shown = "The first axis shows" if count == 1 else f"The first {count} axes show"
        share = np.nansum(found.shares)
        lines = [f"{shown} {share:.0%} of how the texts differ by {self.metric}."]
        lines += [
            f"Axis {axis} follows {each.name} (r = {each.r:.2f})."
            for axis, each in enumerate(self.followed, 1)
            if each
        ]
        result = Result(tables, "\n".join(lines))
        result.charts += self.scatter(f"The texts by {self.metric}", name if colours else None)
        if found.negative > NOTABLY_NEGATIVE:
            result.notes.append(
                f"No map can show these distances exactly: {found.negative:.0%} of the variation "
                "is in negative eigenvalues."
            )
        return result

    def places(self) -> dict:
        """The columns document, label, axis1, axis2 and so on."""
        rows, labels = (
            self.axes.rows,
            self.source.labels if self.source else [None] * len(self.names),
        )
        columns = {"document": np.array(self.names, object), "label": np.array(labels, object)}
        axes = {f"axis{n}": values for n, values in enumerate(self.axes.coordinates.T, 1)}
        return {name: column[rows] for name, column in columns.items()} | axes

    def scatter(self, title: str, group: str | None) -> list[textcomp.Scatter]:
        """The chart of the first two axes, if there are two."""
        if len(self.axes.shares) < 2:
            return []
        x, y = (
            f"axis {axis} ({np.nan_to_num(share):.0%} of the variation"
            + (f"; follows {each.name})" if each else ")")
            for axis, share, each in zip((1, 2), self.axes.shares, self.followed, strict=False)
        )
        columns = ("coordinates", "axis1", "axis2", "document", group)
        return [textcomp.Scatter(title, *columns, x_title=x, y_title=y)]

    @cached_property
    def ends(self) -> list[tuple[str | None, str | None]]:
        """For each axis, the n-grams whose values fall most along it, and those that rise most."""
        space, found = self.space, self.axes
        return [_ends(space, found, n) if space else (None, None) for n in range(len(found.shares))]

    @cached_property
    def followed(self) -> list[Association | None]:
        """For each axis, the label, metadata or length that it follows, if any."""
        if self.source is None:
            return [None] * len(self.axes.shares)
        texts = self._texts
        owners, size = texts.of_row[self.axes.rows], len(texts.names)
        with np.errstate(invalid="ignore"):
            means = [
                np.bincount(owners, axis, size) / np.bincount(owners, minlength=size)
                for axis in self.axes.coordinates.T
            ]
        places, categories = np.column_stack(means), known_categories(self.source, texts)
        if self.space:  # copies are one observation
            places[exact_originals(texts.pooled(self.space.counts)) != np.arange(size)] = np.nan
        length = Covariate("length", np.log1p(self.source.sizes[texts.first_rows]))
        return associations(places, [*self._numbers, length], categories)

    @cached_property
    def _texts(self) -> WholeTexts:
        assert self.source
        return whole_texts(self.source)

    @cached_property
    def _numbers(self) -> list[Covariate]:
        assert self.source
        return known_covariates(self.source, self._texts)

    def _colours(self, column: str | None) -> tuple[str, np.ndarray] | None:
        """A column that was asked for; else the user's labels, or a number such as the year."""
        if self.source is None:
            return None
        labels = self._texts.row_labels if any(self._texts.labels) else self.source.labels
        numbers = self._numbers
        if len(set(self._texts.labels)) > 1:
            numbers = [each for each in numbers if each.name == "label"]
        is_few = 1 < len(set(labels)) <= MOST_COLOURS
        number = None if column or is_few else next(iter(numbers), None)
        if column:
            try:
                number = covariate(self.source, self._texts, column)
            except textcomp.TextcompError:
                return column, np.array(attribute(self.source, column), object)
        if number:
            return "value" if number.name == "label" else number.name, number.values[
                self._texts.of_row
            ]
        return ("label", np.array(labels, object)) if any(labels) else None


def _ends(space: Space, found: Axes, axis: int) -> tuple[str, str]:
    """The n-grams whose values fall most, and rise most, along an axis."""
    counts, place = space.counts, np.zeros(space.size)
    place[found.rows] = found.coordinates[:, axis]
    slopes = counts.per_column(space.values * place[counts.rows])
    slopes -= (space.scale @ place) @ space.centres

    def steepest(rise: np.ndarray) -> str:
        rise = rise.astype(np.float32)  # so that ties are ties, and go by spelling
        bar = np.partition(rise, -min(NGRAMS_PER_END, len(rise)))[-NGRAMS_PER_END:].min()
        columns = np.flatnonzero((rise >= bar) & (rise > 0))
        ranked = sorted(zip(-rise[columns], counts.spell(columns), strict=True))
        return ", ".join(ngram for _, ngram in ranked[:NGRAMS_PER_END])

    return steepest(-slopes), steepest(slopes)
