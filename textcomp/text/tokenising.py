"""Turns a batch into sentences of normalised words, with any tags that came with them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from textcomp.errors import TextcompError, blame
from textcomp.extend.registry import Registry
from textcomp.ragged import Coded, Texts, Words
from textcomp.sentences import Sentences
from textcomp.text.batches import Batch
from textcomp.text.language import judge_pooled, language_code
from textcomp.text.normal import are_words, kept, normalised, split_elisions
from textcomp.text.options import TextOptions
from textcomp.text.scan import split_words
from textcomp.text.sentences import split_sentences
from textcomp.text.specs import Tokenizer

GIVEN_COLUMNS = ("words", "lemmas", "pos", "kinds", "rules", "xpos", "feats", "deprels")


@dataclass(frozen=True)
class WordRules:
    """What counts as a word in a corpus."""

    keep_case: bool = False
    keep_punctuation: bool = False


@dataclass(frozen=True)
class Splitter:
    """All that decides the words of a sentence."""

    tokenizer: Tokenizer
    language: str
    rules: WordRules

    def words(self, sentences: Texts, scanned: Words | None = None) -> Words:
        return kept(*self.tokens(sentences, scanned), self.rules.keep_case, self.language)

    def tokens(self, sentences: Texts, scanned: Words | None = None) -> tuple[Words, np.ndarray]:
        """All tokens as written, and which are words. `scanned` spares the built-in scan."""
        split = self.tokenizer.split
        with blame(self.tokenizer.name):
            if split is split_words:
                written = split_elisions(scanned or split(sentences), self.language)
            else:
                written = split(sentences)
            keep_marks = self.tokenizer.keeps_marks
            return written, are_words(written.tokens, self.rules.keep_punctuation, keep_marks)


def split_texts(registry: Registry, texts: Sequence[str], options: TextOptions) -> Sentences:
    """Cut texts of one language into sentences and words, as `add` would."""
    splitter = _splitter_for(registry, texts, options)
    batch = Batch(splitter.tokenizer.name, splitter.language)
    batch.add_texts(range(len(texts)), texts, options.layout)
    return tokenise(registry, splitter.rules, batch)


def split_phrases(registry: Registry, phrases: Iterable[str], options: TextOptions) -> Words:
    """Cut queries or the entries of a list into words, as a text would be. Each is one row."""
    listed = [" ".join(phrase.splitlines()) for phrase in phrases]
    return _splitter_for(registry, listed, options).words(Texts.of(listed))


def choose_tokenizer(registry: Registry, language: str, named: str | None) -> Tokenizer:
    own = [each.name for each in registry.all("tokenizer") if language in each.languages]
    return registry.get("tokenizer", named or (own[-1] if own else "unicode"))


def _splitter_for(registry: Registry, texts: Sequence[str], options: TextOptions) -> Splitter:
    language = language_code(options.language) if options.language else judge_pooled(texts)
    rules = WordRules(options.keep_case, options.keep_punctuation)
    return Splitter(choose_tokenizer(registry, language, options.tokenizer), language, rules)


def tokenise(registry: Registry, rules: WordRules, batch: Batch) -> Sentences:
    documents = np.array(batch.documents, np.int32)
    if batch.tokenizer is None:
        return _as_given(batch, documents, rules)
    found = split_sentences(batch.texts, batch.layouts, batch.language)
    splitter = Splitter(registry.get("tokenizer", batch.tokenizer), batch.language, rules)
    words = splitter.words(found.texts, found.words)
    return replace(found, words=words, document=documents[found.document])


def _as_given(batch: Batch, documents: np.ndarray, rules: WordRules) -> Sentences:
    """Tokenised input keeps its tokens, less punctuation: by tag, or if untagged by form."""
    sentences = batch.sentences
    columns: dict[str, list[Sequence[str]]] = {name: [] for name in GIVEN_COLUMNS}
    for sentence in sentences:
        words, kinds = sentence.words, sentence.upos or sentence.pos
        if rules.keep_punctuation:
            keep = [True] * len(words)
        elif kinds:
            keep = [kind != "PUNCT" for kind in kinds]
        else:
            keep = [any(map(str.isalnum, word)) for word in words]
        given = {"words": words, "lemmas": sentence.lemmas, "pos": sentence.pos, "kinds": kinds}
        given |= {"xpos": sentence.xpos, "feats": sentence.feats, "deprels": sentence.deprels}
        for name, values in given.items():
            if values and len(values) != len(words):
                raise TextcompError(f"a reader gave {name} that do not match {words}. Fix it.")
            columns[name].append(list(compress(values, keep)) if values else ())
        columns["rules"].append(sentence.rules or ())
    coded = {name: Words.of(values) for name, values in columns.items()}
    for name in ("words", "lemmas"):
        tokens = coded[name].tokens
        normal = Coded(normalised(tokens.values, rules.keep_case, batch.language), tokens.codes)
        coded[name] = Words(normal, coded[name].offsets)
    texts = Texts.of(sentence.text or " ".join(sentence.words) for sentence in sentences)
    trees = Texts.of(sentence.tree or "" for sentence in sentences)
    return Sentences(coded.pop("words"), documents, texts=texts, columns=coded | {"tree": trees})
