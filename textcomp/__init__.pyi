"""The names and built-in commands of the top level. Written by `python docs/generate.py`."""

from collections.abc import Sequence
from os import PathLike
from types import ModuleType
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from textcomp.charts import Bars as Bars
from textcomp.charts import Dendrogram as Dendrogram
from textcomp.charts import Graph as Graph
from textcomp.charts import Heatmap as Heatmap
from textcomp.charts import Lines as Lines
from textcomp.charts import Scatter as Scatter
from textcomp.errors import TextcompError as TextcompError
from textcomp.errors import UsageError as UsageError
from textcomp.export.exporter import Exporter as Exporter
from textcomp.extend.features import Features as Features
from textcomp.extend.hookspecs import Register as Register
from textcomp.extend.hookspecs import hookimpl as hookimpl
from textcomp.extend.signature import Analysis as Analysis
from textcomp.kernels.counts import Counts as Counts
from textcomp.kernels.measure import Measure as Measure
from textcomp.kernels.measure import Vectors as Vectors
from textcomp.kernels.space import Space as Space
from textcomp.matcher import Matcher as Matcher
from textcomp.options import Option as Option
from textcomp.phonetics.channels import Channel as Channel
from textcomp.phonetics.channels import ChannelSource as ChannelSource
from textcomp.phonetics.models import WordModel as WordModel
from textcomp.ragged import Coded as Coded
from textcomp.ragged import Texts as Texts
from textcomp.ragged import Words as Words
from textcomp.reading.inputs import Input as Input
from textcomp.reading.reader import Reader as Reader
from textcomp.records import Document as Document
from textcomp.records import Sentence as Sentence
from textcomp.records import Tags as Tags
from textcomp.results import Result as Result
from textcomp.selection.task import Selector as Selector
from textcomp.session import Session as Session
from textcomp.session import run as run
from textcomp.store.corpus import Corpus as Corpus
from textcomp.tables.table import Table as Table
from textcomp.text.specs import Tagger as Tagger
from textcomp.text.specs import Tokenizer as Tokenizer
from textcomp.vocabularies.formats import CommandFormat as CommandFormat
from textcomp.vocabularies.pronouncers import Pronouncer as Pronouncer

_Path: TypeAlias = str | PathLike[str]
_Source: TypeAlias = Any  # paths, an open Corpus, strings by name or a data frame

class _Settings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    language: str | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def accuracy(
    results: _Path,
    *,
    targets: str | Sequence[str] = ...,
    metrics: str | Sequence[str] = ...,
    errors: bool = ...,
    target_texts: _Source = ...,
    set_texts: _Source = ...,
    by: Literal["corpus", "label", "document"] | None = ...,
    target_texts_corpus: str | Sequence[str] | None = ...,
    target_texts_where: str | None = ...,
    set_texts_corpus: str | Sequence[str] | None = ...,
    set_texts_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Relate measured recognition rates to the distances between targets and training sets."""

def add(
    database: _Path,
    paths: _Source = ...,
    *,
    corpus: str = ...,
    tag: bool = ...,
    features: str | Sequence[str] = ...,
    replace: bool = ...,
    afresh: bool = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Read texts into a database, with their word, bigram and trigram counts."""

class _ChannelSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def channel(
    channel: _Path | None = ...,
    *,
    ref: _Path | None = ...,
    hyp: _Path | None = ...,
    words: bool = ...,
    classes: _Path | None = ...,
    vocab: _Path | None = ...,
    save: _Path | None = ...,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    model: str = ...,
    anchors: str | Sequence[str] = ...,
    tolerance: float = ...,
    clarity: float = ...,
    **settings: Unpack[_ChannelSettings],
) -> Result:
    """Measure a recogniser's phone confusion matrix; fit, reduce and save such channels."""

def classify(
    source: _Source,
    *,
    unknown: str | Sequence[str] = ...,
    hold_out: str | None = ...,
    features: str | Sequence[str] = ...,
    metric: str | None = ...,
    seed: int = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Authorship attribution and text classification: who wrote this, or which genre is it?"""

def cluster(
    source: _Source,
    *,
    k: int | None = ...,
    metric: str = ...,
    method: Literal["ward", "average", "complete", "single"] = ...,
    resamples: int | None = ...,
    consensus: bool = ...,
    seed: int = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Hierarchical clustering: a dendrogram with branch support, its groups and their keywords."""

def collocations(
    source: _Source,
    query: str | None = ...,
    *,
    features: Literal["word", "lemma"] = ...,
    span: int = ...,
    left: int | None = ...,
    right: int | None = ...,
    pos: str | Sequence[str] = ...,
    tag: str | Sequence[str] = ...,
    length: int = ...,
    at_least: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """The words that go with a word, by logDice; without one, the corpus's fixed expressions."""

def compare(
    source: _Source,
    *,
    metric: str = ...,
    seed: int = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """A first look: what sets texts apart, whether labels or dates explain it, and a map."""

def concordance(
    source: _Source,
    query: str,
    *,
    sort: str | Sequence[str] = ...,
    span: int = ...,
    sample: int | None = ...,
    seed: int = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Each hit of a word, phrase or CQL query in its context (KWIC), with a dispersion plot."""

def correlate(
    source: _Source = ...,
    *,
    metrics: str | Sequence[str] = ...,
    against: _Source = ...,
    matrix: _Source = ...,
    permutations: int | None = ...,
    seed: int = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    against_corpus: str | Sequence[str] | None = ...,
    against_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """How far metrics agree about the distances between texts: correlations and Mantel tests."""

def dedupe(
    source: _Source,
    *,
    against: _Source = ...,
    against_column: str | Sequence[str] = ...,
    similarity: float = ...,
    unit: Literal["sentence", "document"] | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    against_corpus: str | Sequence[str] | None = ...,
    against_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Remove duplicates and near-duplicates from a pool, and what overlaps a test set."""

def describe(
    source: _Source,
    *,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Each text's size, lexical diversity (MATTR, MTLD), sentence length and readability."""

def distances(
    source: _Source,
    *,
    metrics: str | Sequence[str] = ...,
    square: bool = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """The distance between every pair of texts."""

def explain(
    source: _Source,
    a: str,
    b: str,
    *,
    metric: str = ...,
    limit: int | None = ...,
    permutations: int | None = ...,
    seed: int = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """The n-grams that make up the distance between two texts or groups, with PERMANOVA."""

def frequencies(
    source: _Source,
    *,
    features: str = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """The frequency list, or word list, with each n-gram's dispersion by Gries's DP."""

def keywords(
    source: _Source,
    target: str,
    reference: str | None = ...,
    *,
    features: str = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """What a label, corpus or text uses more than the rest: its keyness, tested over texts."""

def list(
    source: _Source,
    *,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Show each corpus's size, and which tags and counts are stored for it."""

class _ListenSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def listen(
    commands: _Path,
    *,
    recogniser: str = ...,
    lm: _Path | None = ...,
    voice: str | Sequence[str] = ...,
    audio: _Path | None = ...,
    said: _Path | None = ...,
    noise: _Path | None = ...,
    snr: float | Sequence[float] = ...,
    sample: int | None = ...,
    seed: int = ...,
    cache: _Path | None = ...,
    fresh: bool = ...,
    channel: _Path = ...,
    min_score: float = ...,
    min_lead: float = ...,
    other_speech: float = ...,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    **settings: Unpack[_ListenSettings],
) -> Result:
    """Have synthetic voices say the commands in noise, and see what a real recogniser hears."""

def lm(
    source: _Source,
    *,
    test: _Source = ...,
    vocabulary: _Source = ...,
    held_out: _Source = ...,
    of: Literal["word", "char", "lemma", "pos"] = ...,
    pieces: _Path | None = ...,
    boundary: str | None = ...,
    case: Literal["lower", "upper", "keep"] | None = ...,
    top: int | None = ...,
    spell_numbers: bool = ...,
    order: int = ...,
    mix: _Source = ...,
    weights: float | Sequence[float] = ...,
    prune: int | None = ...,
    arpa: _Path | None = ...,
    lexicon: _Path | None = ...,
    lexicon_style: Literal["lexiconp", "kaldi", "cmudict"] = ...,
    pronunciations: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    test_corpus: str | Sequence[str] | None = ...,
    test_where: str | None = ...,
    vocabulary_corpus: str | Sequence[str] | None = ...,
    vocabulary_where: str | None = ...,
    held_out_corpus: str | Sequence[str] | None = ...,
    held_out_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Train, mix or prune an n-gram language model, measure its perplexity and write it as ARPA."""

class _MatchSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def match(
    commands: _Path,
    heard: _Path,
    *,
    channel: _Path = ...,
    min_score: float = ...,
    min_lead: float = ...,
    other_speech: float = ...,
    max_error: float = ...,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    **settings: Unpack[_MatchSettings],
) -> Result:
    """Find the command that each of a recogniser's transcripts was meant as, by its sound."""

def nearest(
    source: _Source,
    *,
    k: int = ...,
    max_distance: float | None = ...,
    documents: str | Sequence[str] = ...,
    metric: str = ...,
    among: _Source = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    among_corpus: str | Sequence[str] | None = ...,
    among_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Each text's nearest neighbours or near-duplicates, exactly and without the full matrix."""

def pcfg(
    source: _Source,
    *,
    grammar: _Path | None = ...,
    trees: _Source = ...,
    test: _Source = ...,
    iterations: int = ...,
    smoothing: float = ...,
    max_words: int = ...,
    save: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    trees_corpus: str | Sequence[str] | None = ...,
    trees_where: str | None = ...,
    test_corpus: str | Sequence[str] | None = ...,
    test_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Train a probabilistic context-free grammar (PCFG), and see how many sentences parse."""

class _PhrasesSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def phrases(
    grammar: _Path,
    *,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    accept: _Path | None = ...,
    cost: str | Sequence[str] = ...,
    most_phrases: int = ...,
    seed: int = ...,
    corpus: str | Sequence[str] = ...,
    where: str | None = ...,
    history: int | None = ...,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    model: str = ...,
    anchors: str | Sequence[str] = ...,
    tolerance: float = ...,
    clarity: float = ...,
    channel: _Path = ...,
    classes: _Path | None = ...,
    measured_error_rate: float | None = ...,
    fail_above: float | None = ...,
    gate: Literal["error-rate", "risk", "equivalent-size"] = ...,
    **settings: Unpack[_PhrasesSettings],
) -> Result:
    """Predict confusions in a grammar, where only words allowed at the same point compete."""

def plugins(**settings: Unpack[_Settings]) -> Result:
    """List the installed readers, features, measures, commands and other plugins."""

class _PronounceSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def pronounce(
    words: _Path | None = ...,
    *,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    ref: _Path | None = ...,
    hyp: _Path | None = ...,
    min_count: int = ...,
    save: _Path | None = ...,
    save_as: Literal["lexiconp", "kaldi", "cmudict"] | None = ...,
    **settings: Unpack[_PronounceSettings],
) -> Result:
    """Show how words are pronounced (G2P), or learn that from a recogniser, and save a lexicon."""

def qiv(
    source: _Source = ...,
    *,
    metric: str = ...,
    axes: int = ...,
    affinity: Literal["centred", "distance", "given"] = ...,
    colour: str | None = ...,
    matrix: _Path | None = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """A map of the texts on a few axes: Hayashi's QIV, by default PCA or classical MDS (PCoA)."""

def rank(
    target: _Source,
    source: _Source,
    *,
    metrics: str | Sequence[str] = ...,
    by: Literal["corpus", "label", "document"] | None = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    seed: int = ...,
    target_corpus: str | Sequence[str] | None = ...,
    target_where: str | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Rank training sets by the target's perplexity under each, or by their distance to it."""

def remove(
    database: _Path,
    names: str | Sequence[str] = ...,
    *,
    corpus: str | Sequence[str] = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Remove documents, or whole corpora, and leave no trace of them in the file."""

def reuse(
    source: _Source,
    *,
    among: _Source = ...,
    min_words: int = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    among_corpus: str | Sequence[str] | None = ...,
    among_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Find text reuse: the passages that two texts share, such as quotations and plagiarism."""

def sample(
    source: _Source,
    *,
    n: int = ...,
    metric: str = ...,
    axes: int = ...,
    cover: str | None = ...,
    unit: Literal["sentence", "document"] | None = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Choose texts that cover the whole collection, so that no topic dominates."""

def select(
    target: _Source,
    pool: _Source,
    *,
    tokens: int | None = ...,
    method: str | None = ...,
    unit: Literal["sentence", "document"] = ...,
    metric: str | None = ...,
    seed: int = ...,
    keep_junk: bool = ...,
    held_out: _Source = ...,
    target_by: Literal["corpus", "label", "document", "none"] | None = ...,
    weights: str | Sequence[str] = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    target_corpus: str | Sequence[str] | None = ...,
    target_where: str | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    held_out_corpus: str | Sequence[str] | None = ...,
    held_out_where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Select training data: the text of a pool that gives a target the lowest perplexity."""

class _ShortlistSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def shortlist(
    candidates: _Path,
    *,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    model: str = ...,
    anchors: str | Sequence[str] = ...,
    tolerance: float = ...,
    clarity: float = ...,
    channel: _Path = ...,
    classes: _Path | None = ...,
    measured_error_rate: float | None = ...,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    save: _Path | None = ...,
    seed: int = ...,
    count: int,
    keep: str | Sequence[str] = ...,
    against: _Path | None = ...,
    **settings: Unpack[_ShortlistSettings],
) -> Result:
    """Choose the k words of a list that are confused least, as for a spelling alphabet."""

def sql(
    source: _Source,
    query: str | None = ...,
    *,
    corpus: str | Sequence[str] = ...,
    where: str | None = ...,
    write: bool = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Run SQL on the views documents, sentences, tokens and ngrams."""

class _SynonymsSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def synonyms(
    commands: _Path,
    *,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    model: str = ...,
    anchors: str | Sequence[str] = ...,
    tolerance: float = ...,
    clarity: float = ...,
    channel: _Path = ...,
    classes: _Path | None = ...,
    measured_error_rate: float | None = ...,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    save: _Path | None = ...,
    seed: int = ...,
    candidates: _Path | None = ...,
    changes: int | None = ...,
    **settings: Unpack[_SynonymsSettings],
) -> Result:
    """Choose one wording for each voice command, so that the set is confused least."""

class _ThresholdsSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def thresholds(
    words: _Path | None = ...,
    *,
    nbest: _Path | None = ...,
    scores: Literal["auto", "probability", "log", "log10", "cost"] = ...,
    max_error: float = ...,
    seed: int = ...,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    model: str = ...,
    anchors: str | Sequence[str] = ...,
    tolerance: float = ...,
    clarity: float = ...,
    channel: _Path = ...,
    classes: _Path | None = ...,
    measured_error_rate: float | None = ...,
    **settings: Unpack[_ThresholdsSettings],
) -> Result:
    """Trade a recogniser's errors for rejections, with two confidence thresholds."""

def trend(
    source: _Source,
    *,
    by: str | None = ...,
    features: str = ...,
    words: str | Sequence[str] = ...,
    seed: int = ...,
    top: int | None = ...,
    stop_words: _Path | None = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Change over time: the words that rise and fall along a year, date or number."""

def triggers(
    words: _Path,
    source: _Source,
    *,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    channel: _Path = ...,
    sensitivity: float = ...,
    most_rows: int = ...,
    corpus: str | Sequence[str] | None = ...,
    where: str | None = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Find the false triggers of a wake word or command in running text, and rank wake words."""

class _VocabSettings(TypedDict, total=False):
    reader: str | None
    encoding: str | None
    text_column: str | Sequence[str] | None
    name_column: str | None
    label_column: str | None
    label_pattern: str | None
    group_by: str | None
    metadata: _Path | None
    role: str | None
    keep_case: bool
    keep_punctuation: bool
    lines: bool
    prose: bool
    window: int | None
    step: int | None
    tokenizer: str | None
    tagger: str | None
    threads: int | None
    memory_limit: str | None
    scheduler: str | None
    shared_folder: _Path | None
    plugins: Sequence[_Path | ModuleType]

def vocab(
    words: _Path | None = ...,
    *,
    slot: str | Sequence[str] = ...,
    ignore_slot: str | Sequence[str] = ...,
    rule: str | Sequence[str] = ...,
    command_format: str | None = ...,
    accept: _Path | None = ...,
    cost: str | Sequence[str] = ...,
    most_phrases: int = ...,
    seed: int = ...,
    baseline: _Path | None = ...,
    add: str | Sequence[str] = ...,
    lexicon: _Path | None = ...,
    rules: _Path | None = ...,
    language: str | None = ...,
    model: str = ...,
    anchors: str | Sequence[str] = ...,
    tolerance: float = ...,
    clarity: float = ...,
    channel: _Path = ...,
    classes: _Path | None = ...,
    measured_error_rate: float | None = ...,
    fail_above: float | None = ...,
    gate: Literal["error-rate", "risk", "equivalent-size"] = ...,
    **settings: Unpack[_VocabSettings],
) -> Result:
    """Predict which voice commands or intents will be confused, before recording any audio."""

def wer(
    ref: _Path,
    hyp: _Source = ...,
    *,
    by: str | None = ...,
    terms: _Path | None = ...,
    normalise: Literal["spoken", "whisper", "none"] = ...,
    map: _Path | None = ...,
    hyp_column: str | None = ...,
    optional_words: bool = ...,
    sclite_costs: bool = ...,
    seed: int = ...,
    **settings: Unpack[_Settings],
) -> Result:
    """Score speech recognisers by word and character error rate (WER, CER), and compare them."""
