"""`lm`: train, load, mix or prune an n-gram language model, score text with it and export it."""

from dataclasses import dataclass, replace
from itertools import count, repeat
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Coded, Option, Result, Table, UsageError, Words
from textcomp.errors import some
from textcomp.kernels import in_threads
from textcomp.kernels.hashing import sentence_keys
from textcomp.language_models import BackoffModel, KneserNey, Vocabulary, windows, write_arpa
from textcomp.language_models.kneser_ney import FALLBACK_DISCOUNTS
from textcomp.language_models.model import IMPOSSIBLE
from textcomp.language_models.texts import ModelText, in_case
from textcomp.language_models.vocabulary import MARKERS, UNKNOWN, sentence_sums
from textcomp.language_models.word_lists import is_symbol
from textcomp.overlap import TestSet
from textcomp.safety import atomic_path
from textcomp.store import Source
from textcomp.vocabularies.lexicons import LexiconStyle, lexicon_text, read_lexicon

from .lm_models import Builder, ModelOptions
from .lm_units import Cutter, UnitOptions
from .texts import counted

SCORED_WORDS = 500_000  # at once
SCORES = ["text", "sentences", "tokens", "oov", "oov_rate", "perplexity", "perplexity_known"]
SCORES += ["log10_probability", "in_training"]


@dataclass(frozen=True)
class ModelFiles:
    """Files for a recogniser.

    Args:
        arpa: Write the model to this ARPA file, for a recogniser or KenLM; .gz compresses it.
        lexicon: Write the pronunciations of the model's words to this file.
        lexicon_style: The layout of that lexicon; pocketsphinx reads cmudict.
        pronunciations: A lexicon whose entries go before the built-in ones.
    """

    arpa: Annotated[Path | None, Option(writes=True)] = None
    lexicon: Annotated[Path | None, Option(writes=True)] = None
    lexicon_style: LexiconStyle = "cmudict"
    pronunciations: Path | None = None


def lm(  # noqa: PLR0913
    source: Source,
    *,
    test: Source | None = None,
    vocabulary: Source | None = None,
    held_out: Source | None = None,
    units: UnitOptions,
    model: ModelOptions,
    files: ModelFiles,
) -> Result:
    """Train, mix or prune an n-gram language model, measure its perplexity and write it as ARPA.

    The smoothing is interpolated modified Kneser-Ney, as in KenLM. To compare
    models trained on different texts, give them all the same --vocabulary.
    --tokenizer whitespace takes a prepared text's units exactly as they are.

    Args:
        source: The training text, or a model in an ARPA file.
        test: Text to score (default: the training text itself).
        vocabulary: A word list, symbol table, lexicon or text whose words are the model's; all
            others become <unk> (default: the words of the training text).
        held_out: Text to fit the weights of --mix on.

    Example:
        textcomp lm examples/training/pool --test examples/training/unseen.txt --arpa model.arpa
    """
    if files.lexicon and (units.are_subwords or units.of == "pos"):
        raise UsageError("--lexicon needs a model of words.")
    if held_out and (not model.mix or model.weights):
        raise UsageError("--held-out fits the weights of --mix. Give that, and no --weights.")
    builder = Builder(model, cutter := Cutter(units, source))
    tested = cutter.read(test, "test text", texts=True, places=True) if test else None
    fitting = cutter.read(held_out, "held-out text", texts=True) if held_out else None
    if tested and fitting:
        keys = [sentence_keys(text.sentences.words) for text in (tested, fitting)]
        if np.isin(keys[0], keys[1]).all():
            raise UsageError("--held-out has all of --test. Fit the weights on other text.")
    built, words = builder.build(vocabulary, fitting)
    tables = (
        _test_tables(built, words, tested, builder)
        if tested
        else _own_tables(built, words, builder)
    )
    if model.mix:
        names = [part.name for part in builder.parts]
        tables["weights"] = Table({"model": names, "weight": builder.weights})
    tables["ngrams"] = _sizes(built)
    if files.lexicon:
        with source.runtime.progress("Pronouncing", None):
            _write_lexicon(words, files, builder)
    if files.arpa:
        with source.runtime.progress(f"Writing {files.arpa}", None):
            write_arpa(built, words, files.arpa)
    [scores] = tables["scores"].rows()
    notes = [*builder.notes, *_notes(builder.parts[0].model, built, scores, files)]
    return Result(tables, _headline(scores, built, files.arpa, units), notes)


def _write_lexicon(vocabulary: Vocabulary, files: ModelFiles, builder: Builder) -> None:
    """Write the pronunciations of a model's words, with notes on the doubtful ones."""
    assert files.lexicon is not None
    cutter, words = builder.cutter, [word for word in vocabulary.words if not is_symbol(word)]
    phonemizer = cutter.phonemizer(cutter.language)
    if given := files.pronunciations or (builder.listed and builder.listed.lexicon):
        phonemizer.lexicon = read_lexicon(given)
    # A word in capitals might be taken for an abbreviation.
    said = in_case(words, "lower", cutter.language) if cutter.case == "upper" else words
    pairs = zip(phonemizer.many(said), words, strict=True)
    found = [word and replace(word, text=text) for word, text in pairs]
    with atomic_path(files.lexicon) as temporary:
        temporary.write_text(lexicon_text(filter(None, found), files.lexicon_style), "utf-8")
    if guessed := [word.text for word in found if word and word.source == "generated"]:
        many = counted(len(guessed), "word")
        builder.notes.append(f"Pronunciations were guessed for {many}: {some(guessed, 5)}.")
    if lacking := [text for text, word in zip(words, found, strict=True) if not word]:
        builder.notes.append(
            f"The lexicon lacks {counted(len(lacking), 'word')} that could not be pronounced: "
            f"{some(lacking, 5)}. Give their phones with --pronunciations."
        )


def _scored(model: BackoffModel, words: Vocabulary, text: Words) -> np.ndarray:
    """Each sentence's log probability, its unknown words and their log probability, as rows."""
    sums = []
    for block in words.encode(text).blocks(SCORED_WORDS):
        seen = windows(block, len(model.levels))
        log10, is_unknown = model.log10(seen), seen[-1] == UNKNOWN
        sums.append([sentence_sums(own, block) for own in (log10, is_unknown, log10 * is_unknown)])
    return np.hstack(sums)


def _own_tables(model: BackoffModel, words: Vocabulary, builder: Builder) -> dict[str, Table]:
    """The scores of the training text. A model that was only trained has them from its counts."""
    if (text := builder.parts[0].units) is None:
        return {"scores": Table.from_rows(SCORES, [[None] * len(SCORES)], preview=0)}
    sums = model.own_scores if isinstance(model, KneserNey) else _scored(model, words, text).sum(1)
    return {"scores": _scores("training", text, sums, None)}


def _test_tables(
    model: BackoffModel, words: Vocabulary, test: ModelText, builder: Builder
) -> dict[str, Table]:
    found, tested = test.sentences, builder.cutter.words(test)
    units, repeated = builder.cutter.units(tested), None
    log10, oov, _ = scored = _scored(model, words, units)
    if training := [part.words for part in builder.parts if part.words is not None]:
        blocks = (block for text in training for block in text.blocks(4 * SCORED_WORDS))
        repeated = np.any([leaks.leaked for leaks in in_threads(TestSet(tested).find, blocks)], 0)
    sentences = {
        "document": Coded(test.names, found.document),
        "sentence": found.sentence,
        "tokens": units.lengths,
        "oov": oov.astype(int),
        "log10_probability": log10,
        "perplexity": 10 ** (-log10 / (units.lengths + 1)),
        "in_training": [None] * len(oov) if repeated is None else repeated,
        "text": list(found.texts),
    }
    tokens = Coded.joined([units.tokens])
    counts = np.bincount(tokens.codes, minlength=len(tokens.values))
    codes = np.flatnonzero(counts * (words.ids(tokens.values) == UNKNOWN))
    unknown = zip(Coded(tokens.values, codes).tolist(), counts[codes].tolist(), strict=True)
    return {
        "scores": _scores("test", units, scored.sum(1), repeated),
        "oov": Table.from_rows(
            ["word", "count"],
            sorted(unknown, key=lambda row: (-row[1], row[0])),
            caption="Words of the test text that the model lacks.",
            preview=5,
        ),
        "sentences": Table(sentences, preview=0),
    }


def _scores(name: str, text: Words, sums: np.ndarray, repeated: np.ndarray | None) -> Table:
    (log10, oov, oov_log10), tokens = sums, len(text.tokens)
    predicted = tokens + len(text)
    perplexities = 10 ** (-log10 / predicted), 10 ** ((oov_log10 - log10) / (predicted - oov))
    leaks = None if repeated is None else int(repeated.sum())
    return Table.from_rows(
        SCORES,
        [(name, len(text), tokens, int(oov), oov / max(tokens, 1), *perplexities, log10, leaks)],
        caption="Lower perplexity is better. perplexity_known leaves out the words that are out "
        "of the vocabulary (oov). in_training counts test sentences with a near-copy in training.",
        percent=["oov_rate"],
    )


def _sizes(model: BackoffModel) -> Table:
    taken = [own or FALLBACK_DISCOUNTS for own in model.discounts] or repeat([None] * 3)
    rows = [(n, len(level), *own) for n, level, own in zip(count(1), model.levels, taken)]
    names = ["order", "ngrams", "discount1", "discount2", "discount3"]
    return Table.from_rows(names, rows, preview=0)


def _headline(scores: dict, model: BackoffModel, arpa: Path | None, units: UnitOptions) -> str:
    noun = "pieces" if units.pieces else "characters" if units.of == "char" else "words"
    words = len(model.levels[0]) - len(MARKERS)
    size = f"The {len(model.levels)}-gram model has {words:,} {noun} and {len(model):,} n-grams"
    size += f", and is in {arpa}." if arpa else "; --arpa FILE writes it."
    if scores["text"] is None:
        return f"{size} --test TEXT measures its perplexity."
    figure = f"{scores['perplexity']:,.1f} on the"
    if scores["oov"] and model.levels[0].log10[UNKNOWN] <= IMPOSSIBLE:
        figure = f"{scores['perplexity_known']:,.1f} on the known {noun} of the"
    repeats = ""
    if scores["in_training"]:
        repeats = (
            f" The training text also has {scores['in_training']:,} of the "
            f"{counted(scores['sentences'], 'test sentence')}."
        )
    return (
        f"Perplexity {figure} {scores['text']} text, with {scores['oov_rate']:.1%} of its {noun} "
        f"out of the vocabulary.{repeats} {size}"
    )


def _notes(own: BackoffModel, model: BackoffModel, scores: dict, files: ModelFiles) -> list[str]:
    notes = []
    if plain := [order for order, taken in enumerate(own.discounts, 1) if taken is None]:
        notes.append(
            f"The counts of order {some(plain)} are too few or too even to estimate "
            "discounts from, so the usual 0.5, 1 and 1.5 stand in."
        )
    if scores["text"] == "training":
        notes.append("A model flatters its own training text. Give unseen text with --test.")
    if files.arpa and not 2 <= len(model.levels) <= 5:
        notes.append(
            "pocketsphinx loads orders 1 to 5, and KenLM 2 to 6 unless built with KENLM_MAX_ORDER."
        )
    return notes


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("lm", lm))
