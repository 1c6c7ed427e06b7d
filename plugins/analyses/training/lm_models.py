"""Makes the model that `lm` is asked for: trained or loaded, then mixed and pruned."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from textcomp import Coded, Option, TextcompError, UsageError, Words
from textcomp.errors import some
from textcomp.kernels.hashing import fingerprints
from textcomp.language_models import BackoffModel, KneserNey, Vocabulary, read_arpa, windows
from textcomp.language_models.arpa_reading import is_arpa
from textcomp.language_models.mixing import Component, fit_weights, mix
from textcomp.language_models.pruning import prune
from textcomp.language_models.texts import ModelText, in_case, is_verbatim
from textcomp.language_models.vocabulary import MARKERS
from textcomp.language_models.word_lists import ListedWords, is_symbol, listed_words, named_files
from textcomp.store import Source

from .lm_units import Cutter

MAX_ORDER = 10
FOLDS = 10
ENOUGH_HELD_OUT = 20_000  # words to fit weights on; a smaller source holds out each fold in turn
MIXING_BYTES, PRUNING_BYTES = 90, 110  # for each n-gram, at the peak


@dataclass(frozen=True)
class ModelOptions:
    """The model.

    Args:
        order: The length of the longest n-grams to count, from 1 to 10.
        mix: Interpolate with these ARPA files, or with models of these texts.
        weights: The weights of the source and of each --mix model (default: fitted on --held-out,
            or else on a held-out part of the source).
        prune: Keep at most N n-grams, the words included, chosen by relative entropy.
    """

    order: int = 3
    mix: Annotated[Sequence[Path], Option(metavar="MODEL")] = ()
    weights: Sequence[float] = ()
    prune: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.order <= MAX_ORDER:
            raise UsageError(f"--order must be from 1 to {MAX_ORDER}.")
        if self.weights and (len(self.weights) != len(self.mix) + 1 or not self.mix):
            raise UsageError("give --weights for the source, then for each --mix model.")
        if self.weights and not (min(self.weights) >= 0 and 0 < sum(self.weights) < np.inf):
            raise UsageError("--weights must be 0 or more, and not all 0.")


@dataclass
class Part:
    """A model with its vocabulary, and with its training text unless it was loaded."""

    name: str
    model: BackoffModel
    vocabulary: Vocabulary
    words: Words | None = None
    units: Words | None = None  # of those words


@dataclass
class Builder:
    """Builds a model, and keeps its `parts`, the source first, and their `weights`."""

    options: ModelOptions
    cutter: Cutter
    listed: ListedWords | None = None
    parts: list[Part] = field(default_factory=list)
    weights: np.ndarray = field(default_factory=lambda: np.ones(1))
    notes: list[str] = field(default_factory=list)

    def build(
        self, listing: Source | None, held_out: ModelText | None
    ) -> tuple[BackoffModel, Vocabulary]:
        self._read_parts(listing)
        model, vocabulary = self.parts[0].model, self.parts[0].vocabulary
        runtime = self.cutter.source.runtime
        if self.options.mix or (self.listed and self.parts[0].units is None):
            size = MIXING_BYTES * sum(len(part.model) for part in self.parts)
            runtime.resources.check_fits(size, "the mixture", "Prune its models first.")
            with runtime.progress("Mixing", None):
                model, vocabulary = self._mixture(held_out)
        if (most := self.options.prune) is not None:
            if most < len(vocabulary):
                raise TextcompError(
                    f"the model's words alone are {len(vocabulary):,} n-grams, so it cannot be "
                    f"pruned to {most:,}. Raise --prune, or give a smaller --vocabulary."
                )
            runtime.resources.check_fits(PRUNING_BYTES * len(model), "pruning", "Lower --order.")
            with runtime.progress("Pruning", None):
                model = prune(model, most)
        return model, vocabulary

    def units_of(self, text: ModelText) -> Words:
        return self.cutter.units(self.cutter.words(text))

    def _read_parts(self, listing: Source | None) -> None:
        source, cutter, runtime = self.cutter.source, self.cutter, self.cutter.source.runtime
        settings = source.reading, source.text
        others = (source.enter_context(Source(runtime, p, settings)) for p in self.options.mix)
        sources = [source, *others]
        models = list(map(_loaded, sources))
        loaded = list(filter(None, models))
        orders = {ModelOptions.order, *(len(part.model.levels) for part in loaded)}
        if None not in models and self.options.order not in orders:
            raise UsageError(
                "--order is for training. To make an ARPA model smaller, give --prune."
            )
        texts = {
            n: cutter.read(each, "training text", texts=bool(loaded or listing))
            for n, each in enumerate(sources)
            if models[n] is None
        }
        self._settle_case(texts[0] if 0 in texts else loaded[0], loaded)
        self._settle_words(listing, loaded)
        words = {n: cutter.words(texts.pop(n)) for n in list(texts)}
        units = {n: cutter.units(own) for n, own in words.items()}
        if top := cutter.options.top:
            if loaded:
                raise UsageError("--top counts the words of texts. For a model, give --vocabulary.")
            self.listed = _commonest(list(units.values()), top, self.listed)
        for n, part in enumerate(models):
            if part is None:
                own = Vocabulary(self.listed.words) if self.listed else Vocabulary.of(units[n])
                with runtime.progress("Counting n-grams", None):
                    text = own.encode(units[n])
                    model = KneserNey(text, self.options.order, len(own), runtime.resources)
                part = Part(_name(sources[n]), model, own, words[n], units[n])
            self.parts.append(part)

    def _settle_case(self, first: ModelText | Part, loaded: list[Part]) -> None:
        """Everything follows the source, since capitals share no word with lower case."""
        cutter, options = self.cutter, self.cutter.options
        is_upper = _is_in_capitals(first) if isinstance(first, Part) else first.is_in_capitals
        is_upper = cutter.pieces.is_in_capitals if cutter.pieces else is_upper
        is_kept = cutter.keeps_case(cutter.source) or is_verbatim(cutter.source)
        is_kept |= options.of == "pos" or (isinstance(first, ModelText) and first.options.keep_case)
        if options.case in ("lower", "upper"):
            cutter.case = options.case
        elif is_upper and (not is_kept or options.spell_numbers):
            cutter.case = "upper"
        for part in loaded:
            if case := cutter.case or ("lower" if _is_in_capitals(part) and not is_kept else None):
                self._respell(part, case)

    def _respell(self, part: Part, case: str) -> None:
        words = in_case(part.vocabulary.words, case, self.cutter.language)
        if twice := [word for word, count in Counter(words).items() if count > 1]:
            raise TextcompError(
                f"{part.name} has words that differ only in case, such as {some(twice, 3)}, so it "
                f"cannot be put in {case} case. Give --case keep."
            )
        if words != part.vocabulary.words:
            part.vocabulary.respell(words)
            self.notes.append(f"The words of {part.name} were put in {case} case, like the rest.")

    def _settle_words(self, listing: Source | None, loaded: list[Part]) -> None:
        """Read the vocabulary, and tell the cutter which words stay whole."""
        cutter, whole = self.cutter, [word for part in loaded for word in part.vocabulary.words]
        as_written = is_verbatim(cutter.source) or cutter.options.are_subwords
        if listing:
            keeps_case = cutter.keeps_case(listing) or cutter.options.of == "pos"
            if listed := listed_words(listing, as_written, keeps_case):
                whole = listed.words
                if cutter.case:
                    whole = in_case(whole, cutter.case, cutter.language)
                self.listed = replace(listed, words=whole)
            else:
                text, whole = cutter.read(listing, "vocabulary", texts=False), []
                self.listed = ListedWords(self.units_of(text).tokens.used())
        cutter.known.update(() if as_written else whole)

    def _mixture(self, held_out: ModelText | None) -> tuple[BackoffModel, Vocabulary]:
        words = {word for part in self.parts for word in part.vocabulary.words}
        shared = Vocabulary(words.intersection(self.listed.words) if self.listed else words)
        components = [Component(part.model, part.vocabulary, shared) for part in self.parts]
        weights = self.options.weights or self._fitted(components, shared, held_out)
        self.weights = np.divide(weights, np.sum(weights))
        return mix(components, self.weights), shared

    def _fitted(
        self, components: list[Component], shared: Vocabulary, held_out: ModelText | None
    ) -> np.ndarray:
        """The weights that suit held-out text, or else folds of the source's own."""
        found = []
        trials = [(self.units_of(held_out), components[0])] if held_out else self._folds(shared)
        for text, own in trials:
            seen = windows(shared.encode(text), MAX_ORDER)
            found.append(np.array([each.probability(seen) for each in (own, *components[1:])]))
            if sum(block.shape[1] for block in found) >= ENOUGH_HELD_OUT:
                break
        if not found and self.options.mix:
            self.notes.append(
                "The source has no text to hold out, so the models have equal weights. Give "
                "--held-out or --weights."
            )
        return fit_weights(np.hstack(found)) if found else np.ones(len(components))

    def _folds(self, shared: Vocabulary) -> Iterator[tuple[Words, Component]]:
        """Each fold of the source, with a model of the rest. Copies of a sentence share a fold."""
        if (words := self.parts[0].units) is None:
            return
        folds = fingerprints(shared.encode(words)) % FOLDS
        for fold in np.unique(folds) if np.ptp(folds) else ():
            rest, held = (words.take(np.flatnonzero(m)) for m in (folds != fold, folds == fold))
            own = self.parts[0].vocabulary if self.listed else Vocabulary.of(rest)
            model = KneserNey(own.encode(rest), self.options.order, len(own))
            yield held, Component(model, own, shared)


def _loaded(source: Source) -> Part | None:
    """The source's model, if it is an ARPA file."""
    files = named_files(source)
    if not any(map(is_arpa, files)):
        return None
    if len(files) > 1:
        raise UsageError("an ARPA model must be the only source. Give the others with --mix.")
    if source.corpora or source.where:
        raise UsageError("an ARPA model has no texts for --corpus or --where to choose from.")
    with source.runtime.progress(f"Loading {files[0].filename}", None):
        return Part(_name(source), *read_arpa(files[0], source.runtime.resources))


def _is_in_capitals(part: Part) -> bool:
    words = part.vocabulary.words[len(MARKERS) :]
    return "".join(word for word in words if word.isalpha() or not is_symbol(word)).isupper()


def _commonest(texts: list[Words], top: int, listed: ListedWords | None) -> ListedWords:
    """Each text counts equally. Of equally common words, the first in spelling is kept."""
    tokens = Coded.joined([text.tokens for text in texts])
    weights = np.concatenate([np.full(len(t.tokens), 1 / len(t.tokens)) for t in texts])
    shares = np.bincount(tokens.codes, weights if len(texts) > 1 else None).round(12).tolist()
    allowed = set(listed.words if listed else tokens.values) - set(MARKERS)
    ranked = sorted(
        (-n, w) for n, w in zip(shares, tokens.values, strict=False) if n and w in allowed
    )
    return ListedWords([word for _, word in ranked[:top]], listed.lexicon if listed else None)


def _name(source: Source) -> str:
    given = source.listed
    return str(given[0]) if len(given) == 1 and isinstance(given[0], str | Path) else "source"
