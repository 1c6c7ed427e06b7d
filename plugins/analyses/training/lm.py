"""`lm`: train an n-gram language model, score text with it and export it."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Table
from textcomp.errors import some
from textcomp.language_models import (
    END,
    FALLBACK_DISCOUNTS,
    START,
    UNKNOWN,
    Counted,
    KneserNey,
    Vocabulary,
    count_windows,
    sentence_sums,
    used_terms,
    windows,
    write_arpa,
)

from .texts import check_texts

MAX_ORDER = 6  # the most that KenLM loads as it is usually built
BYTES_PER_WINDOW_WORD = 45  # at the peak of training
SCORES = ("text", "sentences", "tokens", "oov", "oov_rate", "perplexity", "perplexity_known")


def lm(
    source: Corpus,
    *,
    test: Corpus | None = None,
    order: int = 3,
    arpa: Annotated[Path | None, Option(writes=True)] = None,
    vocabulary: Corpus | None = None,
    of: Literal["word", "lemma", "pos"] = "word",
) -> Result:
    """Train an n-gram language model, score text with it and write it as ARPA.

    The smoothing is interpolated modified Kneser-Ney, as in KenLM. To compare
    models trained on different texts, give them all the same --vocabulary.

    Args:
        source: The training text.
        test: Text to score (default: the training text itself).
        order: The length of the longest n-grams, from 1 to 6.
        arpa: Write the model to this ARPA file, for a recogniser or KenLM.
        vocabulary: A word list or text whose words are the model's; all others become <unk>
            (default: the words of the training text).
        of: Model words, lemmas or parts of speech.

    Example:
        textcomp lm examples/training/pool --test examples/training/unseen.txt --arpa model.arpa
    """
    if not 1 <= order <= MAX_ORDER:
        raise textcomp.UsageError(f"--order must be from 1 to {MAX_ORDER}.")
    check_texts(training_text=source, test_text=test, vocabulary=vocabulary)
    found = count_windows(source, of, order)
    size = BYTES_PER_WINDOW_WORD * found.keys.size
    source.runtime.resources.check_fits(size, "the model", "Lower --order, or `select` less text.")
    listed = found if vocabulary is None else count_windows(vocabulary, of, 1)
    words = Vocabulary(used_terms(listed.terms, listed.keys[-1]))
    seen = np.r_[words.ids(found.terms), END, START].astype(np.int32).take(found.keys)
    model = KneserNey(list(seen), len(words), found.counts)
    if arpa:
        write_arpa(model, words, arpa)
    tables = (
        _own_scores(model, seen, found) if test is None else _test_scores(model, words, test, of)
    )
    tables["ngrams"] = _sizes(model)
    notes = _notes(model, scored_itself=test is None, unloadable=bool(arpa) and order in (1, 6))
    return Result(tables, _headline(tables, order, len(words) - 3, arpa), notes)


def _own_scores(model: KneserNey, seen: np.ndarray, found: Counted) -> dict[str, Table]:
    return {"scores": _scores("training", seen[-1], model.log10(list(seen)), found.counts)}


def _test_scores(model: KneserNey, words: Vocabulary, test: Corpus, of: str) -> dict[str, Table]:
    found = test.words(of)
    text = words.encode(found.words)
    seen = windows(text, len(model.levels))
    log10 = model.log10(seen)
    sums, tokens = sentence_sums(log10, text), found.words.tokens
    sentences = {
        "document": Coded(test.names, found.document),
        "sentence": found.sentence,
        "tokens": text.lengths,
        "oov": sentence_sums(seen[-1] == UNKNOWN, text).astype(int),
        "log10_probability": sums,
        "perplexity": 10 ** (-sums / (text.lengths + 1)),
        "text": list(test.sentence_texts()),
    }
    codes, counts = np.unique(tokens.codes[text.values == UNKNOWN], return_counts=True)
    unknown = zip(Coded(tokens.values, codes).tolist(), counts.tolist(), strict=True)
    return {
        "scores": _scores("test", seen[-1], log10, np.ones(len(log10), int)),
        "oov": Table.from_rows(
            ["word", "count"],
            sorted(unknown, key=lambda row: (-row[1], row[0])),
            caption="Words of the test text that the model lacks.",
            preview=5,
        ),
        "sentences": Table(sentences, preview=0),
    }


def _scores(name: str, predicted: np.ndarray, log10: np.ndarray, counts: np.ndarray) -> Table:
    known, total = predicted != UNKNOWN, float((log10 * counts).sum())
    sentences, oov = int(counts[predicted == END].sum()), int(counts[~known].sum())
    tokens = int(counts.sum()) - sentences
    perplexities = 10 ** (-total / counts.sum()), 10 ** -np.average(log10, weights=counts * known)
    return Table.from_rows(
        [*SCORES, "log10_probability"],
        [(name, sentences, tokens, oov, oov / tokens, *perplexities, total)],
        caption="Lower perplexity is better. perplexity_known leaves out the words that are "
        "out of the vocabulary (oov).",
        percent=["oov_rate"],
    )


def _sizes(model: KneserNey) -> Table:
    rows = [
        (order, len(level.keys), *(level.discounts or FALLBACK_DISCOUNTS))
        for order, level in enumerate(model.levels, 1)
    ]
    names = ["order", "ngrams", "discount1", "discount2", "discount3"]
    return Table.from_rows(names, rows, preview=0)


def _headline(tables: dict[str, Table], order: int, words: int, arpa: Path | None) -> str:
    scores, ngrams = tables["scores"].rows()[0], tables["ngrams"]["ngrams"].sum()
    return (
        f"Perplexity {scores['perplexity']:,.1f} on the {scores['text']} text, with "
        f"{scores['oov_rate']:.1%} of its words out of the vocabulary. The {order}-gram model has "
        f"{words:,} words and {ngrams:,} n-grams"
        + (f", and is in {arpa}." if arpa else "; --arpa FILE writes it.")
    )


def _notes(model: KneserNey, *, scored_itself: bool, unloadable: bool) -> list[str]:
    notes = []
    if plain := [n for n, level in enumerate(model.levels, 1) if level.discounts is None]:
        notes.append(
            f"The counts of order {some(plain)} are too few or too even to estimate "
            "discounts from, so the usual 0.5, 1 and 1.5 stand in."
        )
    if scored_itself:
        notes.append("A model flatters its own training text. Give unseen text with --test.")
    if unloadable:
        notes.append("KenLM loads orders 2 to 6, and pocketsphinx 1 to 5.")
    return notes


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("lm", lm))
