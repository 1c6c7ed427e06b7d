"""`describe`."""

import re

import numpy as np

import textcomp
from textcomp import Corpus, Result, Table
from textcomp.ragged import offsets_of
from textcomp.statistics.covariates import category_codes
from textcomp.statistics.diversity import MATTR_WINDOW, MTLD_THRESHOLD, diversity
from textcomp.store.attributes import whole_texts

LONG_WORD = 7  # letters, for LIX
SUMMED_TOKENS = 4_000_000  # at a time
_VOWELS = re.compile("[aeiouy]+")
LANGUAGES = "SELECT language FROM scratch.rows JOIN store.documents USING (id) ORDER BY row"


def describe(source: Corpus) -> Result:
    """Each text's size, lexical diversity (MATTR, MTLD), sentence length and readability.

    The table `labels` has the mean of each measure over a label's texts.

    Args:
        source: A database, or files and folders.

    Example:
        textcomp describe examples/letters
    """
    sentences = source.words()
    terms, ids = list(sentences.words.tokens.values), sentences.words.tokens.codes
    offsets = offsets_of(source.sizes)
    letters = np.array([sum(map(str.isalnum, term)) for term in terms])
    if any(punctuation for _, punctuation in source.word_rules):
        is_word = letters[ids] > 0
        ids, offsets = ids[is_word], offsets_of(is_word)[offsets]
    sizes, found = np.diff(offsets), diversity(ids, offsets)

    def per_word(values: np.ndarray) -> np.ndarray:
        return _sums(values, ids, offsets) / np.where(sizes, sizes, np.nan)

    length = sizes / np.where(sizes, source.sentence_counts, np.nan)
    is_english = np.array([code == "en" for code in source.database.arrays(LANGUAGES)["language"]])
    syllables = np.full(len(source), np.nan)
    if is_english.any():
        syllables[is_english] = per_word(_syllables(source, terms))[is_english]
    measures = {
        "mattr": found.mattr,
        "mtld": found.mtld,
        "sentence_length": length,
        "word_length": per_word(letters),
        "flesch": 206.835 - 1.015 * length - 84.6 * syllables,
        "grade": 0.39 * length + 11.8 * syllables - 15.59,
        "lix": length + 100 * per_word(letters >= LONG_WORD),
    }
    labels = whole_texts(source).row_labels
    counts = {"tokens": sizes, "types": found.types, "sentences": source.sentence_counts}
    table = Table(
        {"document": source.names, "label": labels, **counts, **measures},
        caption=f"mattr: the share of different words among {MATTR_WINDOW} in a row. mtld: the "
        f"words that it takes for that share to fall to {MTLD_THRESHOLD}. flesch: reading ease, "
        "for English; higher is easier.",
        hidden=["label", "sentences", "word_length", "grade", "lix"],
    )
    headline = (
        f"{len(source):,} text{'s' * (len(source) > 1)} with {sizes.sum():,} words, in "
        f"{source.sentence_counts.sum():,} sentences."
    )
    result = Result({"texts": table}, headline)
    if any(labels):
        result.tables["labels"] = _by_label(labels, sizes, measures)
    if np.isfinite(found.mattr).sum() > 1:
        title = "Lexical diversity and sentence length"
        points = ("texts", "sentence_length", "mattr", "document", "label" if any(labels) else None)
        result.charts.append(textcomp.Scatter(title, *points, terminal=False))
    return result


def _sums(values: np.ndarray, ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each text's sum of its terms' values."""
    totals = np.zeros(len(offsets), np.int64)
    for start in range(0, len(ids), SUMMED_TOKENS):
        running = offsets_of(values[ids[start : start + SUMMED_TOKENS]])
        totals += running[(offsets - start).clip(0, len(running) - 1)]
    return np.diff(totals)


def _syllables(source: Corpus, terms: list[str]) -> np.ndarray:
    """The vowels of each word's first pronunciation, or else its runs of vowel letters."""
    pronounce = source.runtime.registry.get("pronouncer", "english").pronounce

    def count(word: str) -> int:
        if forms := pronounce(word, "en"):
            return sum(phone[-1].isdigit() for phone in forms[0])
        return len(_VOWELS.findall(word.lower()))

    return np.array([max(count(term), 1) for term in terms])


def _by_label(
    labels: list[str | None], sizes: np.ndarray, measures: dict[str, np.ndarray]
) -> Table:
    groups, names = category_codes(labels) + 1, list(dict.fromkeys(filter(None, labels)))

    def totals(values: np.ndarray) -> np.ndarray:
        return np.bincount(groups, values)[1:]

    with np.errstate(invalid="ignore"):
        means = {
            name: totals(np.nan_to_num(values)) / totals(~np.isnan(values))
            for name, values in measures.items()
        }
    counts = {"texts": np.bincount(groups)[1:], "tokens": totals(sizes).astype(np.int64)}
    return Table(
        {"label": names} | counts | means,
        caption="The means over each label's texts.",
        hidden=["word_length", "grade", "lix"],
    )


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("describe", describe))
