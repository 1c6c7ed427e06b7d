"""Makes the model that `lm` is asked for: trained or loaded, then mixed and pruned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from textcomp import Corpus, Option, TextcompError, UsageError
from textcomp.kernels.hashing import fingerprints
from textcomp.language_models import (
    MARKERS,
    BackoffModel,
    Component,
    KneserNey,
    ListedWords,
    Recutting,
    Sentences,
    Vocabulary,
    fit_weights,
    is_arpa,
    mix,
    named_files,
    prune,
    read_arpa,
    used_terms,
    windows,
)
from textcomp.store import Source

from .texts import check_texts

MAX_ORDER = 6  # the most that KenLM loads as it is usually built
FOLDS = 10
ENOUGH_HELD_OUT = 20_000  # words to fit weights on; a smaller source holds out each fold in turn
MIXING_BYTES, PRUNING_BYTES = 90, 110  # for each n-gram, at the peak


@dataclass(frozen=True)
class ModelOptions:
    """The model.

    Args:
        order: The length of the longest n-grams to count, from 1 to 6.
        of: Model words, lemmas or parts of speech.
        spell_numbers: Turn numbers, money, units and dates into the words that are spoken.
        mix: Interpolate with these ARPA files, or with models of these texts.
        weights: The weights of the source and of each --mix model (default: fitted on --held-out,
            or else on a held-out part of the source).
        prune: Keep at most N n-grams, the words included, chosen by relative entropy.
    """

    order: int = 3
    of: Literal["word", "lemma", "pos"] = "word"
    spell_numbers: bool = False
    mix: Annotated[Sequence[Path], Option(metavar="MODEL")] = ()
    weights: Sequence[float] = ()
    prune: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.order <= MAX_ORDER:
            raise UsageError(f"--order must be from 1 to {MAX_ORDER}.")
        if self.spell_numbers and self.of != "word":
            raise UsageError("--spell-numbers needs --of word.")
        if self.weights and (len(self.weights) != len(self.mix) + 1 or not self.mix):
            raise UsageError("give --weights for the source, then for each --mix model.")
        if self.weights and not (min(self.weights) >= 0 and 0 < sum(self.weights) < np.inf):
            raise UsageError("--weights must be 0 or more, and not all 0.")


@dataclass
class Part:
    """A model with its words, and with its training text unless it was loaded."""

    name: str
    model: BackoffModel
    vocabulary: Vocabulary
    text: Sentences | None = None


@dataclass
class Builder:
    """Builds a model, and keeps its `parts`, the source first, and their `weights`."""

    options: ModelOptions
    listed: ListedWords | None
    spell: Callable[[Corpus], Callable[[str], str]]
    parts: list[Part] = field(default_factory=list)
    weights: np.ndarray = field(default_factory=lambda: np.ones(1))
    notes: list[str] = field(default_factory=list)
    known: set[str] = field(default_factory=set)

    def build(self, source: Source, held_out: Corpus | None) -> tuple[BackoffModel, Vocabulary]:
        self._read_parts(source)
        model, vocabulary = self.parts[0].model, self.parts[0].vocabulary
        resources = source.runtime.resources
        if self.options.mix or (self.listed and not self.parts[0].text):
            size = MIXING_BYTES * sum(len(part.model) for part in self.parts)
            resources.check_fits(size, "the mixture", "Prune its models first.")
            with source.runtime.progress("Mixing", None):
                model, vocabulary = self._mixture(held_out)
        if (most := self.options.prune) is not None:
            if most < len(vocabulary):
                raise TextcompError(
                    f"the model's words alone are {len(vocabulary):,} n-grams, so it cannot be "
                    f"pruned to {most:,}. Raise --prune, or give a smaller --vocabulary."
                )
            resources.check_fits(PRUNING_BYTES * len(model), "pruning", "Lower --order.")
            with source.runtime.progress("Pruning", None):
                model = prune(model, most)
        return model, vocabulary

    def sentences(self, corpus: Corpus) -> Sentences:
        """A text, cut to suit the model."""
        _check_not_model(corpus)
        spell = self.spell(corpus) if self.options.spell_numbers else None
        return Sentences(corpus, self.options.of, Recutting(self.known, spell))

    def _read_parts(self, source: Source) -> None:
        settings = source.reading, source.text
        sources = [source, *(Source(source.runtime, path, settings) for path in self.options.mix)]
        loaded = list(map(_loaded, sources))
        if None not in loaded and self.options.order not in {
            ModelOptions.order,
            *(len(part.model.levels) for part in loaded if part),
        }:
            raise UsageError(
                "--order is for training. To make an ARPA model smaller, give --prune."
            )
        self._agree_on_case([part for part in loaded if part], source, None in loaded)
        if self.listed:
            self.known.update(self.listed.words if self.listed.are_whole else ())
        else:
            self.known.update(word for part in loaded if part for word in part.vocabulary.words)
        fixed = Vocabulary(self.listed.words) if self.listed else None
        for each, part in zip(sources, loaded, strict=True):
            if part is None:
                corpus = (each if each is source else source.enter_context(each)).corpus
                check_texts(training_text=corpus)
                text = self.sentences(corpus)
                part = Part(_name(each), *text.train(self.options.order, fixed), text)
            self.parts.append(part)

    def _agree_on_case(self, loaded: list[Part], source: Source, has_text: bool) -> None:
        """A model in capitals would share no word with one in lower case."""
        upper = [p for p in loaded if "".join(p.vocabulary.words[len(MARKERS) :]).isupper()]
        keeps_case = source.text.keep_case or self.options.of == "pos"
        if not keeps_case and (has_text or self.listed or len(upper) < len(loaded)):
            for part in upper:
                part.vocabulary.respell(str.lower)
                self.notes.append(
                    f"The words of {part.name} were put in lower case, like the rest."
                )

    def _mixture(self, held_out: Corpus | None) -> tuple[BackoffModel, Vocabulary]:
        words = {word for part in self.parts for word in part.vocabulary.words}
        shared = Vocabulary(words.intersection(self.listed.words) if self.listed else words)
        components = [Component(part.model, part.vocabulary, shared) for part in self.parts]
        weights = self.options.weights or self._fitted(components, shared, held_out)
        self.weights = np.divide(weights, np.sum(weights))
        return mix(components, self.weights), shared

    def _fitted(
        self, components: list[Component], shared: Vocabulary, held_out: Corpus | None
    ) -> np.ndarray:
        if held_out:
            seen = windows(shared.encode(self.sentences(held_out).words), MAX_ORDER)
            return fit_weights(np.array([each.probability(seen) for each in components]))
        if probabilities := self._cross_validated(components[1:], shared):
            return fit_weights(np.hstack(probabilities))
        if self.options.mix:
            self.notes.append(
                "The source has no text to hold out, so the models have equal weights. Give "
                "--held-out or --weights."
            )
        return np.ones(len(components))

    def _cross_validated(self, others: list[Component], shared: Vocabulary) -> list[np.ndarray]:
        """Each model's probabilities of held-out sentences. Copies of a sentence share a fold."""
        if (source := self.parts[0]).text is None:
            return []
        words, found = source.text.words, []
        folds = fingerprints(shared.encode(words)) % FOLDS
        for fold in np.unique(folds) if np.ptp(folds) else ():
            rest, held = (words.take(np.flatnonzero(m)) for m in (folds != fold, folds == fold))
            terms = used_terms(rest.tokens.values, rest.tokens.codes)
            own = source.vocabulary if self.listed else Vocabulary(terms)
            model = KneserNey(windows(own.encode(rest), self.options.order), len(own))
            seen = windows(shared.encode(held), MAX_ORDER)
            components = [Component(model, own, shared), *others]
            found.append(np.array([each.probability(seen) for each in components]))
            if sum(block.shape[1] for block in found) >= ENOUGH_HELD_OUT:
                break
        return found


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


def _check_not_model(corpus: Corpus) -> None:
    """A model that comes through a pipe, or as --test, has been read as text by now."""
    if any("\\data\\" in text for text in corpus.texts_at(np.zeros(3, int), np.arange(1, 4))):
        raise TextcompError(
            "this text is an ARPA model. To load it, name its file alone, as the source."
        )


def _name(source: Source) -> str:
    given = source.given if isinstance(source.given, list | tuple) else [source.given]
    return str(given[0]) if len(given) == 1 and isinstance(given[0], str | Path) else "source"
