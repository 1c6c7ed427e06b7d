"""`frequencies`."""

from typing import Annotated

import textcomp
from textcomp import Corpus, Option, Result
from textcomp.statistics.metrics import ALL_FEATURES, Narrowing
from textcomp.store.search.details import details
from textcomp.store.search.word_lists import numbered_counts, spelt_table


def frequencies(
    source: Corpus,
    *,
    features: Annotated[str, Option(metavar="FEATURES")] = "word",
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """The frequency list, or word list, with each n-gram's dispersion by Gries's DP.

    Args:
        source: A database, or files and folders.
        features: What to count, such as lemma, pos or bigram.

    Example:
        textcomp frequencies examples/letters --stop-words english
    """
    kind = source.runtime.registry.features(features)
    counts = numbered_counts(source, kind, narrowing.top, narrowing.stop_words)
    sizes = {"id": source.documents[0], "size": counts.sizes}
    found = counts.listed("store.frequency_list", sizes, "count DESC")
    table = spelt_table(
        found,
        counts.spell,
        caption="dispersion: 0 for an n-gram that is spread as evenly as the texts' lengths, and "
        "near 1 for one that is all in a few of them.",
        preview=25,
    )
    headline = (
        f"Counting {narrowing.title(features)}: {len(table):,} types and "
        f"{found['count'].sum():,} tokens in {len(source):,} text{'s' * (len(source) > 1)}."
    )
    result = Result({"frequencies": table}, headline)
    result.details += details(source, kind, {"frequencies": ["ngram"]})
    return result


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("frequencies", frequencies))
