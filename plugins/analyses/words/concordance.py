"""`concordance`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result, Session, Table
from textcomp.store.search.hits import Hits, check_span, find_hits, sort_keys

PAGE = 25
STRETCHES = 25  # of a text, in the dispersion plot
DRAWN_TEXTS = 60
SHADES = " ░▒▓█"
DISPERSION = """
SELECT row, least((sentence - 0.5) * {stretches} // sentences, {stretches} - 1)::INTEGER AS stretch,
       count(*) AS hits
FROM {table} JOIN scratch.rows ON id = document GROUP BY ALL
"""


@dataclass(frozen=True)
class Sampling:
    """Which hits to give.

    Args:
        sample: Give only this many hits, drawn at random.
        seed: The seed of the sample.
    """

    sample: Annotated[int | None, Option(short="-n")] = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.sample is not None and self.sample < 1:
            raise textcomp.UsageError("--sample must be 1 or more.")


ALL_HITS = Sampling()


def concordance(
    session: Session,
    source: Corpus,
    query: str,
    *,
    sort: Annotated[Sequence[str], Option(metavar="KEY")] = (),
    span: int = 8,
    sampling: Sampling = ALL_HITS,
) -> Result:
    """Each hit of a word, phrase or CQL query in its context (KWIC), with a dispersion plot.

    The terminal shows a first page. Files, JSON and `--table hits` have every hit.

    Args:
        source: A database, or files and folders.
        query: A phrase as typed, with * for any letters, ? for one and | between choices; or CQL
            over word, lemma, pos, tag, feats and deprel, such as [lemma="be"] [pos="ADJ"].
        sort: Sort by these keys: L1 is the word before the hit, R2 the second after it, and so
            on; hit; document.
        span: The words of context on each side.

    Example:
        textcomp concordance examples/letters "the train|coach" --sort R1
    """
    check_span(span)
    sort_keys(sort)
    sample = sampling.sample or 0
    page = PAGE if session.is_preview and not sample else 0
    hits = find_hits(source, query, 0 if sort else page)
    lines = hits.lines(span, sort, sample, sampling.seed, page)
    lines.preview = sample or PAGE
    if page and len(lines) < hits.count:
        lines.caption = f"The first {len(lines)} hits. For all: --table hits, or --output FILE."
    elif len(lines) < hits.count:
        lines.caption = f"A random sample of {len(lines):,}."
    result = Result({"hits": lines})
    if hits.is_complete:
        _add_dispersion(result, hits, query)
    else:
        result.headline = (
            f"{query}: the first hits in {source.sizes.sum():,} words.\n"
            "To count them all and plot them, give --table dispersion."
        )
    return result


def _add_dispersion(result: Result, hits: Hits, query: str) -> None:
    corpus = hits.corpus
    found = corpus.database.arrays(DISPERSION.format(table=hits.table, stretches=STRETCHES))
    rows, places = np.unique(found["row"], return_inverse=True)
    grid = np.zeros((len(rows), STRETCHES), np.int64)
    grid[places, found["stretch"]] = found["hits"]
    order = np.argsort(-grid.sum(axis=1), kind="stable")
    rows, grid = rows[order], grid[order]
    names, sizes = np.array(corpus.names, object)[rows], corpus.sizes[rows]
    shades = np.ceil((len(SHADES) - 1) * grid / grid.max(axis=1, keepdims=True, initial=1))
    result.tables["dispersion"] = Table(
        {
            "document": names,
            "label": np.array(corpus.labels, object)[rows],
            "hits": grid.sum(axis=1),
            "per_million": 1e6 * grid.sum(axis=1) / sizes,
            "plot": [f"│{''.join(row)}│" for row in np.array([*SHADES])[shades.astype(int)]],
        },
        caption="The texts with the most hits. plot: where they fall, from the first sentence to "
        "the last.",
        preview=8 if len(rows) else 0,
        hidden=["label"],
    )
    if not hits.count:
        result.headline = f"{query}: no hits in {corpus.sizes.sum():,} words."
        return
    result.headline = (
        f"{query}: {hits.count:,} hit{'s' * (hits.count > 1)} in {len(rows):,} of {len(corpus):,} "
        f"texts, or {1e6 * hits.count / corpus.sizes.sum():,.1f} per million words."
    )
    drawn = np.argsort(rows[:DRAWN_TEXTS])
    columns = [f"{100 * n // STRETCHES}%" for n in range(STRETCHES)]
    result.charts.append(
        textcomp.Heatmap(
            f"Where {query} falls in each text",
            *(names[drawn].tolist(), columns, grid[drawn].astype(float)),
            value_title="hits",
            terminal=False,
        )
    )


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("concordance", concordance))
