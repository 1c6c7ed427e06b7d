"""Turns a batch into sentences of normalised words, with any tags that came with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from textcomp.errors import TextcompError, blame
from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, Texts, Words
from textcomp.records import Sentence
from textcomp.text.batches import Batch
from textcomp.text.language import SAMPLE, judge_language
from textcomp.text.normal import are_words, kept, normalised
from textcomp.text.options import TextOptions
from textcomp.text.scan import split_sentences


@dataclass(frozen=True)
class WordRules:
    """What counts as a word in a corpus."""

    keep_case: bool = False
    keep_punctuation: bool = False


@dataclass(frozen=True)
class Tokenised:
    """Sentences: the document, text and words of each, and a treebank's columns by name."""

    documents: np.ndarray
    texts: Texts
    words: Words
    annotations: dict[str, Words] = field(default_factory=dict)
    trees: Texts | None = None


def split_texts(registry: Registry, texts: Sequence[str], options: TextOptions) -> Tokenised:
    """Cut texts of one language into sentences and words, as `add` would."""
    tokenizer, rules = _settings(registry, texts, options)
    layouts = [options.layout] * len(texts)
    return tokenise(registry, rules, Batch(tokenizer, list(range(len(texts))), [*texts], layouts))


def split_phrases(registry: Registry, phrases: Iterable[str], options: TextOptions) -> Words:
    """Cut queries or the entries of a list into words, as a text would be. Each is one row."""
    listed = list(phrases)
    tokenizer, rules = _settings(registry, listed, options)
    return kept(*tokens_as_written(registry, tokenizer, Texts.of(listed), rules), rules.keep_case)


def _settings(
    registry: Registry, texts: Sequence[str], options: TextOptions
) -> tuple[str, WordRules]:
    language = options.language or judge_language(" ".join(text[:SAMPLE] for text in texts[:200]))
    own = [each.name for each in registry.all("tokenizer") if language in each.languages]
    rules = WordRules(options.keep_case, options.keep_punctuation)
    return options.tokenizer or (own[-1] if own else "unicode"), rules


def tokenise(registry: Registry, rules: WordRules, batch: Batch) -> Tokenised:
    documents = np.array(batch.documents, np.int32)
    if batch.tokenizer is None:
        return _as_given(batch.sentences, documents, rules)
    sentences, counts, _ = split_sentences(Texts.of(batch.texts), batch.layouts)
    written, keep = tokens_as_written(registry, batch.tokenizer, sentences, rules)
    return Tokenised(documents.repeat(counts), sentences, kept(written, keep, rules.keep_case))


def tokens_as_written(
    registry: Registry, tokenizer: str, sentences: Texts, rules: WordRules
) -> tuple[Words, np.ndarray]:
    """All the tokens of some sentences, and which of them are words."""
    with blame(tokenizer):
        written = registry.get("tokenizer", tokenizer).split(sentences)
        if len(written) != len(sentences):
            raise ValueError(f"it split {len(sentences)} sentences into {len(written)} lists")
        return written, are_words(written.tokens, rules.keep_punctuation)


def _as_given(sentences: Sequence[Sentence], documents: np.ndarray, rules: WordRules) -> Tokenised:
    """Tokenised input keeps its tokens, less punctuation: by tag, or if untagged by form."""
    columns: dict[str, list[Sequence[str]]] = {
        name: [] for name in ("words", "lemmas", "pos", "kinds", "rules")
    }
    for sentence in sentences:
        words, kinds = sentence.words, sentence.upos or sentence.pos
        if rules.keep_punctuation:
            keep = [True] * len(words)
        elif kinds:
            keep = [kind != "PUNCT" for kind in kinds]
        else:
            keep = [any(map(str.isalnum, word)) for word in words]
        given = {"words": words, "lemmas": sentence.lemmas, "pos": sentence.pos, "kinds": kinds}
        for name, values in given.items():
            if values and len(values) != len(words):
                raise TextcompError(f"a reader gave {name} that do not match {words}. Fix it.")
            columns[name].append(list(compress(values, keep)) if values else ())
        columns["rules"].append(sentence.rules or ())
    coded = {name: Words.of(values) for name, values in columns.items()}
    for name in ("words", "lemmas"):
        tokens = coded[name].tokens
        normal = Coded(normalised(tokens.values, rules.keep_case), tokens.codes)
        coded[name] = Words(normal, coded[name].offsets)
    texts = Texts.of(sentence.text or " ".join(sentence.words) for sentence in sentences)
    trees = Texts.of(sentence.tree or "" for sentence in sentences)
    return Tokenised(documents, texts, coded.pop("words"), coded, trees)
