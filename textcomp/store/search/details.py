"""What the HTML report shows for an n-gram that is clicked: its rates, and some of its lines."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from textcomp.extend.features import Features
from textcomp.findings import Details
from textcomp.ragged import Coded, Texts
from textcomp.store.attributes import whole_texts
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import script
from textcomp.store.reopening import reopening
from textcomp.store.search.hits import lines_query, new_table
from textcomp.store.search.queries import COLUMNS
from textcomp.tables.table import Table
from textcomp.text.tagging import KINDS

LINES, SPAN = 8, 8
MOST_GROUPS = 40  # labels, or periods
# In a list, an n-gram may have a sign, quotes, a question mark and a count of texts.
_LISTED = re.compile(r"^[+−]?“?(.+?)”?\??(?: \([\d,]+\))?$", re.DOTALL)


class Groups(NamedTuple):
    """What rates are given by: each row's label ("" leaves it out) or number, such as a year.

    Lines come from the `preferred` rows first.
    """

    values: np.ndarray
    name: str = "label"
    preferred: np.ndarray | None = None


def details(
    corpus: Corpus,
    features: Features,
    columns: Mapping[str, Sequence[str]],
    groups: Groups | None = None,
    separator: str | None = None,
) -> list[Details]:
    """Details for the n-grams in some tables' columns, if these features are runs of tokens.

    By default, rates are by label, or else by text.
    """
    if features.sql or features.column not in COLUMNS or (features.keep and features.order > 1):
        return []

    def find(ngrams: list[str]) -> tuple[Table, Table]:
        spelt = [_LISTED.sub(r"\1", each) if separator else each for each in ngrams]
        _sample(corpus, features, {"ngram": Texts.of(ngrams), "spelt": Texts.of(spelt)})
        values, name, preferred = groups or _labels(corpus)
        return _rates(corpus, values, name), _lines(corpus, preferred)

    return [Details(columns, reopening(corpus, find), separator)]


def _sample(corpus: Corpus, features: Features, ngrams: dict[str, Texts]) -> None:
    corpus.prepare(features)
    corpus.make_views()
    kept = ", ".join(str(KINDS.index(kind)) for kind in features.keep)
    query = script("search/samples").format(
        items=COLUMNS[features.column],
        table="sentences" if features.column == "word" and not kept else "tagged",
        is_kept=f"unnest(kinds) IN ({kept})" if kept else "true",
        lines=LINES,
    )
    with corpus.database.offered(ngrams):
        corpus.database.execute(query)


def _labels(corpus: Corpus) -> Groups:
    texts = whole_texts(corpus)
    if len(set(texts.labels) - {None}) < 2:
        return Groups(np.array(texts.names, object)[texts.of_row], "text")
    return Groups(np.array([label or "no label" for label in texts.row_labels], object))


def _rates(corpus: Corpus, groups: np.ndarray, by: str) -> Table:
    """Each n-gram's rate in each group. Of many labels, those where it is highest are given."""
    is_number = groups.dtype.kind in "if"
    is_in = (corpus.sizes > 0) & (~np.isnan(groups) if is_number else groups != "")
    names, owners = np.unique(groups[is_in], return_inverse=True)
    if is_number and len(names) > MOST_GROUPS:
        earlier = np.searchsorted(np.sort(groups[is_in]), groups[is_in])
        owners = np.unique(earlier * MOST_GROUPS // len(earlier), return_inverse=True)[1]
        names = np.bincount(owners, groups[is_in]) / np.bincount(owners)
    group_of = np.full(len(corpus), len(names))
    group_of[is_in] = owners
    listing = "SELECT ngram, row, count FROM sampled JOIN scratch.rows ON id = document ORDER BY 1"
    found = corpus.database.arrays(listing)
    ngrams = Coded.of(found["ngram"])
    counts = np.zeros((len(ngrams.values), len(names) + 1))
    np.add.at(counts, (ngrams.codes, group_of[found["row"]]), found["count"])
    rates = 1e6 * counts[:, :-1] / np.bincount(owners, corpus.sizes[is_in])
    shown = np.sort(np.argsort(-rates, axis=1, kind="stable")[:, :MOST_GROUPS])
    return Table(
        {
            "ngram": Coded(ngrams.values, np.arange(len(rates)).repeat(shown.shape[1])),
            by: (names if is_number else names.astype(object))[shown.ravel()],
            "per_million": np.take_along_axis(rates, shown, 1).ravel(),
        },
        caption=f"Per million words, by {by}.",
    )


def _lines(corpus: Corpus, preferred: np.ndarray | None) -> Table:
    table = new_table()
    with corpus.database.offered(
        {"row": np.arange(len(corpus)) if preferred is None else preferred}
    ):
        corpus.database.execute(script("search/sample_lines").format(table=table, lines=LINES))
    lines = corpus.database.query(lines_query(table, SPAN, "ngram,"))
    columns = {name: lines[name] for name in ("ngram", "document", "before", "hit", "after")}
    return Table(columns, caption="Some lines, drawn at random. `concordance` has them all.")
