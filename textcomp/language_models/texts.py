"""The text that a model learns from or scores."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textcomp.errors import TextcompError
from textcomp.language_models.vocabulary import SEPARATORS
from textcomp.ragged import Coded, Texts, Words
from textcomp.reading.discovery import find_inputs
from textcomp.reading.format_detection import PLAIN
from textcomp.reading.options import ReadOptions
from textcomp.records import Notes
from textcomp.sentences import Sentences
from textcomp.store.counts.phrases import text_options
from textcomp.store.source import Source
from textcomp.store.stream import open_stream
from textcomp.text.marks import MARK, is_mark
from textcomp.text.normal import DOTLESS_I
from textcomp.text.options import TextOptions
from textcomp.text.scan import split_at

SAMPLED_SENTENCES = 100  # of each batch show its letter case
CAPITALS = 0.9  # of the letters of a text in capitals
BYTES_PER_TOKEN = 16
_TRANSCRIPT = re.compile(r"text|.*\.(trans\.txt|ref|hyp|trn|transcription|match)")
_ARPA = re.compile(r"\\data\\")


@dataclass(frozen=True)
class ModelText:
    """Sentences, with how they were cut. `names` are their documents', if places are known."""

    sentences: Sentences
    options: TextOptions
    word_rules: set[tuple[bool, bool]]
    is_in_capitals: bool
    names: Sequence[str] = ()


def is_verbatim(source: Source) -> bool:
    """Whether a text's units are whatever stands between its spaces, unchanged."""
    return source.text.tokenizer == "whitespace"


def read_text(
    source: Source, role: str, column: str = "word", *, texts: bool = False, places: bool = False
) -> ModelText:
    """A source's words, lemmas or tags; if asked, with their `texts`, and `places` in a corpus."""
    if verbatim := is_verbatim(source) and column == "word":
        as_lines = replace(source.text, lines=not source.text.prose, keep_punctuation=True)
        source = source.read_with(
            TextOptions() if source.is_stored else as_lines, _as_plain(source)
        )
    corpus = source.corpus if places or column != "word" else None
    batches: Iterable[Sentences] = []
    if corpus is None:
        batches = stream = open_stream(source)
    elif corpus.sizes.any():
        batches = [replace(corpus.words(column), texts=corpus.sentence_texts())]
    parts, letters, tokens = list[Sentences](), np.zeros(2), 0
    for batch in batches:
        if not parts and any(map(_ARPA.search, batch.texts.take(np.arange(min(len(batch), 3))))):
            raise TextcompError(
                "this text is an ARPA model. To load it, name its file alone, as the source."
            )
        letters += _letters(batch.texts)
        words = _between_spaces(batch.texts) if verbatim else batch.words
        kept = batch if places else Sentences(words, texts=batch.texts if texts else None)
        parts.append(replace(kept, words=words))
        source.runtime.resources.check_fits(
            BYTES_PER_TOKEN * (tokens := tokens + len(words.tokens)),
            f"the {role}",
            "`select` less text.",
        )
    if not tokens:
        raise TextcompError(f"the {role} is empty: it has no words. Give some text.")
    options = stream.text_options() if corpus is None else text_options(corpus.database)[0]
    rules = stream.word_rules if corpus is None else corpus.word_rules
    if verbatim:
        options = replace(options, tokenizer="whitespace", keep_case=True, keep_punctuation=True)
    is_in_capitals = letters[0] > CAPITALS * letters.sum()
    rules = set() if verbatim else rules
    return ModelText(
        Sentences.joined(parts), options, rules, is_in_capitals, corpus.names if corpus else ()
    )


def _as_plain(source: Source) -> ReadOptions:
    """Lines that only look like transcripts keep their ids: a name or `--reader` must say so."""
    paths = [each for each in source.listed if isinstance(each, str | os.PathLike)]
    if source.reading.reader or source.is_stored or len(paths) < len(source.listed):
        return source.reading
    inputs = find_inputs(paths, source.reading, source.runtime.registry, Notes())
    others = [each for each in inputs if each.reader != PLAIN]
    if not others or not all(each.reader in ("kaldi", "trn") for each in others):
        return source.reading
    first, notes = others[0], source.runtime.notes
    if any(_TRANSCRIPT.fullmatch(each.filename) for each in others):
        notes.add(f"The utterance ids of {first.file} are left out. --reader text keeps them.")
        return source.reading
    notes.add(f"{first.file} seems to have utterance ids. --reader {first.reader} leaves them out.")
    return replace(source.reading, reader=PLAIN)


def in_case(words: list[str], case: str, language: str | None) -> list[str]:
    """Words in "upper" or "lower" case. Marks such as `<unk>` stay as they are."""
    turned = ({"i": "İ"} if case == "upper" else {"I": "ı"}) if language in DOTLESS_I else {}
    table, change = (
        str.maketrans({"İ": "i" if case == "lower" else "İ"} | turned),
        getattr(str, case),
    )
    return [word if is_mark(word) else change(word.translate(table)) for word in words]


def recased(words: Words, case: str, language: str | None) -> Words:
    tokens = Coded(in_case(list(words.tokens.values), case, language), words.tokens.codes)
    return Words(Coded.joined([tokens]), words.offsets)


def _letters(texts: Texts) -> np.ndarray:
    """About how many capitals and small letters some sentences have."""
    step = len(texts) // SAMPLED_SENTENCES + 1
    sample = MARK.sub(
        "", " ".join(text[:500] for text in texts.take(np.arange(0, len(texts), step)))
    )
    return step * np.array([sum(map(test, sample)) for test in (str.isupper, str.islower)])


def _between_spaces(texts: Texts) -> Words:
    """A sentence's own start and end marks are left out, since every sentence gets them."""
    words = split_at(texts, SEPARATORS)
    is_unit = np.array([word not in ("<s>", "</s>") for word in words.tokens.values])
    places = np.flatnonzero(is_unit.take(words.tokens.codes))
    return Words(words.tokens[places], np.searchsorted(places, words.offsets))
