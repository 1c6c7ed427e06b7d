"""`keywords`."""

from itertools import islice
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Corpus, Option, Result, Table
from textcomp.statistics.metrics import ALL_FEATURES, Narrowing
from textcomp.statistics.significance import SIGNIFICANT
from textcomp.store.attributes import whole_texts
from textcomp.store.search.details import Groups, details
from textcomp.store.search.targets import rows_named
from textcomp.store.search.word_lists import numbered_counts, spelt_table

NAMED = 8  # in the headline
COLUMNS = (
    "ngram",
    "in_target",
    "in_reference",
    "log_ratio",
    "target_texts",
    "reference_texts",
    "q",
)
HIDDEN = ("keyness", "log_likelihood", "p")
ORDER = "store.key_order(q, keyness, t, log_likelihood) DESC"


def keywords(
    source: Corpus,
    target: str,
    reference: str | None = None,
    *,
    features: Annotated[str, Option(metavar="FEATURES")] = "word",
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """What a label, corpus or text uses more than the rest: its keyness, tested over texts.

    Whole texts are the units of the test, so a word that one text repeats is no keyword.

    Args:
        source: A database, or files and folders.
        target: A label, corpus or text; a pattern such as 'Austen*'; several of them with commas
            between; or a condition such as "year >= 1945".
        reference: The same for the other side (default: all other texts).
        features: What to count, such as lemma, noun or bigram.

    Example:
        textcomp keywords examples/letters aunt
    """
    kind = source.runtime.registry.features(features)
    rows = np.arange(len(source))
    is_target = np.isin(rows, rows_named(source, target))
    is_other = ~is_target & (reference is None or np.isin(rows, rows_named(source, reference)))
    counts = numbered_counts(source, kind, narrowing.top, narrowing.stop_words)
    of_row = whole_texts(source).of_row
    m, n = (len(np.unique(of_row[side & (counts.sizes > 0)])) for side in (is_target, is_other))
    title, other = _title(target), "the rest" if reference is None else _title(reference)
    if not m:
        raise textcomp.TextcompError(f"'{title}' has nothing to count for {features}.")
    if not n:
        raise textcomp.TextcompError(
            f"no text is left to compare '{title}' with. Give more texts, or a narrower target."
        )
    sides = {"id": source.documents[0], "is_target": is_target.astype(np.int32)}
    sides["size"] = counts.sizes * (is_target | is_other)
    found = counts.listed("store.keyness", sides, ORDER, "coalesce(t, log_likelihood) > 0")
    table = spelt_table(
        {name: found[name] for name in (*COLUMNS, *HIDDEN)},
        counts.spell,
        caption="log_ratio: 1 is twice as frequent, 2 four times. target_texts: how many of the "
        f"target's {m:,} have it. q: the false discovery rate.",
        hidden=["reference_texts", *HIDDEN],
        preview=20,
    )
    result = Result({"keywords": table}, _headline(table, found["q"], f"{title} against {other}"))
    named = np.where(is_target, title, np.where(is_other, other, ""))
    groups = Groups(named, preferred=np.flatnonzero(is_target))
    result.details += details(source, kind, {"keywords": ["ngram"]}, groups)
    return result


def _title(names: str | list[str]) -> str:
    return ", ".join(map(str, names)) if isinstance(names, list | tuple) else str(names)


def _headline(table: Table, q: np.ndarray, sides: str) -> str:
    count = int(np.sum(q <= SIGNIFICANT))
    first = ", ".join(row["ngram"] for row in islice(table, min(count or NAMED, NAMED)))
    if count:
        return f"{sides}: {count:,} keyword{'s' * (count > 1)} (q ≤ {SIGNIFICANT}), led by {first}."
    if not len(table):
        return f"{sides}: nothing is more frequent."
    if np.isnan(q).all():
        return f"{sides}: {first}.\nOne text on a side allows no test, so these may be chance."
    return f"{sides}: no keyword is beyond chance.\nThe clearest differences are {first}."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("keywords", keywords))
