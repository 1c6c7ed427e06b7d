"""`pcfg`: train a probabilistic grammar by inside-outside, and count the sentences that parse."""

import math
import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np

import textcomp
from textcomp import Coded, Corpus, Option, Result, Table, TextcompError, UsageError, Words
from textcomp.errors import some
from textcomp.grammars.inside_outside import MAX_WORDS, parse
from textcomp.grammars.notation import read_grammar, write_grammar
from textcomp.grammars.parser import Parser, Weights
from textcomp.grammars.rules import Grammar
from textcomp.grammars.treebank import grammar_of
from textcomp.language_models.subwords import spread
from textcomp.ragged import Ragged
from textcomp.sentences import Sentences
from textcomp.text import normalised, split_words

from .texts import check_texts, counted

CLITIC = re.compile(r"(.+?)(n't|'\w+)")
CONVERGED = 1e-9  # gain in log likelihood per sentence
SCORES = ("log_likelihood", "perplexity", "parsed", "sentences")
TREES = """
    SELECT tree, string_agg(word, chr(10) ORDER BY position) AS words
    FROM sentences JOIN tokens USING (corpus, document, sentence)
    WHERE tree IS NOT NULL
    GROUP BY document, corpus, sentence, tree
    ORDER BY document, corpus, sentence
"""


@dataclass(frozen=True)
class TrainingOptions:
    """Inside-outside training.

    Args:
        iterations: The most rounds of training; 0 scores the grammar as it is.
        smoothing: Add this to every rule's count, so that unused rules survive training.
        max_words: Skip longer sentences, since time grows with the cube of the length.
    """

    iterations: int = 5
    smoothing: float = 0.0
    max_words: int = 60

    def __post_init__(self) -> None:
        if self.iterations < 0 or not 0 <= self.smoothing < math.inf:
            raise UsageError("--iterations and --smoothing must be 0 or more.")
        if not 1 <= self.max_words <= MAX_WORDS:
            raise UsageError(f"--max-words must be from 1 to {MAX_WORDS}.")


def pcfg(
    source: Corpus,
    *,
    grammar: Path | None = None,
    trees: Corpus | None = None,
    test: Corpus | None = None,
    training: TrainingOptions,
    save: Annotated[Path | None, Option(writes=True)] = None,
) -> Result:
    """Train a probabilistic context-free grammar (PCFG), and see how many sentences parse.

    The rules come from a file or are read off bracketed trees. Inside-outside
    then fits their probabilities to the sentences of SOURCE.

    Args:
        source: The training sentences.
        grammar: Rules such as NP -> Det N [0.7] | 'it' [0.3]; the probabilities are optional.
        trees: Bracketed trees to read the rules off (default: those of SOURCE).
        test: Target sentences to parse after each iteration.
        save: Write the trained grammar to this file.

    Example:
        textcomp pcfg examples/training/pool/travel --grammar examples/training/travel.cfg
    """
    if grammar and trees is not None:
        raise UsageError("--grammar and --trees both give the rules. Use one.")
    check_texts(training_text=source, test_text=test, treebank=trees)
    treebank = source if trees is None else trees
    rules = read_grammar(grammar, source.reading.encoding) if grammar else _read_off(treebank)
    found = {"training": source} | ({} if test is None else {"test": test})
    words = {name: corpus.words() for name, corpus in found.items()}
    parser = Parser(rules, _speller(source, [each.words.tokens for each in words.values()]))
    texts = [_Text(name, found[name], words[name], parser, training.max_words) for name in found]
    rules, scores = _train(rules, parser, texts, training)
    if save:
        write_grammar(rules, save)
    listed: dict[str, Any] = {
        "rule": list(map(str, rules.rules)),
        "probability": rules.probabilities,
    }
    tables = {"scores": scores, "rules": Table(listed, preview=0), "sentences": texts[-1].table()}
    chart = textcomp.Lines("Training", "scores", "iteration", "log_likelihood", terminal=False)
    return Result(tables, _headline(rules, scores.rows()), _notes(scores.rows()), [chart])


class _Text:
    """Sentences to parse. `log_probabilities` are those of the latest `parse`."""

    def __init__(
        self, name: str, corpus: Corpus, found: Sentences, parser: Parser, longest: int
    ) -> None:
        self.corpus, self.found, self.parser = corpus, found, parser
        tokens = (words := _in_terminals(found.words, parser.words)).tokens
        ids = np.array([parser.words.get(word, -1) for word in tokens.values])[tokens.codes]
        text = Ragged(ids, words.offsets)
        self.lengths, self.too_long = text.lengths, text.lengths > longest
        self.has_unknown = np.diff(np.searchsorted(np.flatnonzero(ids < 0), text.offsets)) > 0
        self.tried = np.flatnonzero(~self.too_long & ~self.has_unknown & (text.lengths > 0))
        self.text, self.log_probabilities = text.take(self.tried), np.full(len(text), -np.inf)
        if unknown := int(self.has_unknown.sum()):
            codes, counts = np.unique(tokens.codes[ids < 0], return_counts=True)
            commonest = tokens.values, codes[np.argsort(-counts, kind="stable")]
            corpus.runtime.notes.add(
                f"{counted(unknown, name + ' sentence')} cannot parse, for words that the grammar "
                f"lacks: {some(Coded(*commonest).tolist(), 5)}."
            )
        if skipped := int((self.too_long & ~self.has_unknown).sum()):
            corpus.runtime.notes.add(
                f"Skipped {counted(skipped, name + ' sentence')} of over {longest} words. "
                "--max-words raises the limit."
            )

    def parse(self, weights: Weights, *, count: bool) -> np.ndarray:
        runtime, layout = self.corpus.runtime, self.parser.layout
        found, counts = parse(runtime, layout, weights, self.text, count=count)
        self.log_probabilities[self.tried] = found
        return counts

    def scores(self) -> tuple[float, float, int, int]:
        parsed = np.isfinite(self.log_probabilities)
        total = float(self.log_probabilities[parsed].sum()) if parsed.any() else math.nan
        perplexity = float(np.exp(-total / max(self.lengths[parsed].sum(), 1)))
        return total, perplexity, int(parsed.sum()), len(parsed)

    def table(self) -> Table:
        parsed = np.isfinite(self.log_probabilities)
        outcome = np.select([parsed, self.has_unknown, self.too_long], [0, 1, 2], 3)
        columns: dict[str, Any] = {
            "document": Coded(self.corpus.names, self.found.document),
            "sentence": self.found.sentence,
            "outcome": Coded(["parsed", "unknown word", "too long", "no parse"], outcome),
            "log_probability": np.where(parsed, self.log_probabilities, np.nan),
            "text": list(self.corpus.sentence_texts()),
        }
        return Table(columns, preview=0)


def _in_terminals(words: Words, terminals: Container[str]) -> Words:
    """The same sentences, with "don't" as "do n't" where the grammar has only those."""

    def pieces(word: str) -> Sequence[str]:
        split = word not in terminals and CLITIC.fullmatch(word)
        return split.groups() if split and all(p in terminals for p in split.groups()) else [word]

    return spread(words, map(pieces, words.tokens.values))


def _train(
    grammar: Grammar, parser: Parser, texts: list[_Text], options: TrainingOptions
) -> tuple[Grammar, Table]:
    iterations, smoothing = options.iterations, options.smoothing
    training, rows = texts[0], list[tuple]()
    with training.corpus.runtime.progress("Training", iterations + 1) as advance:
        for iteration in range(iterations + 1):
            weights = parser.weights(grammar.probabilities)
            counts = training.parse(weights, count=iteration < iterations)
            for target in texts[1:]:
                target.parse(weights, count=False)
            rows.append((iteration, *(score for text in texts for score in text.scores())))
            advance(1)
            if iterations and not counts.any() and not iteration:
                raise TextcompError(
                    f"none of the {len(training.lengths):,} training sentences parses, so there is "
                    "nothing to train on. `--iterations 0 --table sentences` shows why; a grammar "
                    "with punctuation needs --keep-punctuation."
                )
            gain = abs(rows[-1][1] - rows[-2][1]) if iteration else math.inf
            if iteration == iterations or gain < CONVERGED * len(training.lengths):
                break
            grammar = grammar.refitted(counts + smoothing * (grammar.probabilities > 0))
    names = ["iteration", *SCORES, *(f"test_{name}" for name in SCORES if len(texts) > 1)]
    caption = "Natural log likelihood and perplexity per word, of the sentences that parse."
    return grammar, Table.from_rows(names, rows, caption=caption)


def _read_off(treebank: Corpus) -> Grammar:
    found = treebank.query(TREES)
    if not len(found):
        raise TextcompError(
            "there are no phrase-structure trees to read rules off. Give bracketed trees with "
            "--trees, or rules with --grammar."
        )
    return grammar_of((row["tree"], row["words"].split("\n")) for row in found)


def _speller(source: Corpus, tokens: list[Coded]) -> Callable[[str], list[str]]:
    """Terminals are spelt as text is. One that no text has whole, like 'New York', is split."""
    whole = {word for each in tokens for word in each.used()}
    keep_case, keep_punctuation = next(iter(source.word_rules))

    def spell(terminal: str) -> list[str]:
        [word] = normalised([terminal], keep_case)
        if word in whole or word.isalnum():
            return [word]
        pieces = split_words(textcomp.Texts.of([word])).tokens.tolist()
        return [p for p in pieces if keep_punctuation or any(map(str.isalnum, p))] or [word]

    return spell


def _headline(grammar: Grammar, scores: list[dict]) -> str:
    first, last = scores[0], scores[-1]
    said = f"{last['parsed']:,} of {counted(last['sentences'], 'training sentence')} parse"
    if "test_parsed" in last:
        tested = counted(last["test_sentences"], "test sentence")
        said = f"{last['test_parsed']:,} of {tested} and {said}"
    said += f" under the {counted(len(grammar.rules), 'rule')}."
    if last["iteration"]:
        said += (
            f" In {counted(last['iteration'], 'iteration')}, the log likelihood went from "
            f"{first['log_likelihood']:,.1f} to {last['log_likelihood']:,.1f}."
        )
    return said


def _notes(scores: list[dict]) -> list[str]:
    lost = scores[0].get("test_parsed", 0) - scores[-1].get("test_parsed", 0)
    advice = "needed rules that the training text never uses. --smoothing 0.01 keeps such rules."
    return [f"Training lost {counted(lost, 'test sentence')}, which {advice}"] if lost > 0 else []


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("pcfg", pcfg))
