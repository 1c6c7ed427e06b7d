"""What `vocab` and `phrases` share: comparing whole commands, and gating on the result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, starmap
from typing import Annotated, Literal

import textcomp
from textcomp import Option, Session
from textcomp.errors import some
from textcomp.phonetics import Form, Likelihoods, Prediction, Word, likeliest, predict
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.phonemizer import Phonemizer
from textcomp.vocabularies.sampling import Sampling, sampled_commands
from textcomp.vocabularies.speech import Speech, check_lengths, pronounced
from textcomp.vocabularies.wordings import all_commands

from .recognisers import Recogniser, check_rate

FORMS_IN_SAMPLE = 2  # pronunciations of each phrase of a large grammar
ALL_FORMS_UP_TO = 60_000  # phones in all; the work grows with the square


@dataclass(frozen=True)
class CommandSet(SetOptions):
    """Command sets.

    Args:
        most_phrases: Compare every phrase of a grammar that has at most this many. Of a larger
            one, draw half as many, and compare each with its nearest rivals.
        seed: For that sample.
    """

    most_phrases: Annotated[int, Option(metavar="N")] = 2000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.most_phrases < 1:
            raise textcomp.UsageError("--most-phrases is at least 1.")

    def commands(
        self,
        network: Network,
        speech: Speech,
        session: Session,
        gate: "Gate",
        new: Sequence[str] = (),
    ) -> tuple[WordList, list[Word], Phonemizer]:
        """A grammar's commands, their pronunciations, and the phonemizer that gave those.

        A sample has what the `gate` needs, and the rivals of `new` commands.
        """
        automaton = network.automaton
        if automaton.grammar.left_out:
            session.notes.add(automaton.grammar.omission)
        vocabulary = automaton.vocabulary()
        phonemizer = speech.phonemizer(session, vocabulary, automaton.grammar.language)
        words = pronounced(phonemizer, vocabulary, session, alone=False)
        if listed := all_commands(automaton, self.most_phrases):
            return listed, in_fewer_forms(list(map(phonemizer.word, listed.texts))), phonemizer
        forms = {word.text: list(word.forms) for word in words}
        size = (self.most_phrases + 1) // 2
        sounds = [form for text in new for form in phonemizer.word(text).forms]
        sampling = Sampling(size, self.seed, sounds, seeks_worst=gate.gate == "risk")
        listed = sampled_commands(network, forms, sampling)
        if not network.explore():
            gap = "only the starts of commands were searched for homophones"
            if gate.fail_above is not None:
                raise automaton.grammar.error(
                    f"the set is so large that {gap}, and no gate can hold. Gate fewer files, or "
                    "one --rule at a time."
                )
            session.notes.add(f"The set is so large that {gap}.")
        session.notes.add(
            f"There are too many commands to compare all, so the figures per command are estimates "
            f"from {size:,} drawn at random, each with its nearest rivals. See --most-phrases."
        )
        said = in_fewer_forms(list(map(phonemizer.word, listed.texts)))
        return listed, said, phonemizer


def in_fewer_forms(phrases: list[Word]) -> list[Word]:
    """Many long phrases keep only their likeliest forms, and those that another has too."""
    uses = Counter(form for phrase in phrases for form in phrase.forms)
    if sum(map(len, uses)) <= ALL_FORMS_UP_TO:
        return phrases

    def kept(forms: dict[Form, float]) -> Iterator[tuple[Form, float]]:
        for rank, (form, share) in enumerate(forms.items()):
            if rank < FORMS_IN_SAMPLE or uses[form] > 1:
                yield form, share

    return [replace(phrase, forms=likeliest(kept(phrase.forms))) for phrase in phrases]


@dataclass(frozen=True)
class Comparison:
    """Commands, and what a model of them predicts."""

    listed: WordList
    model: Likelihoods
    prediction: Prediction

    @classmethod
    def of(cls, listed: WordList, model: Likelihoods, session: Session) -> "Comparison":
        total = (listed.frequencies > 0).sum() if listed.is_sample else len(listed.texts)
        with session.progress("Comparing commands", int(total)) as advance:
            meanings = (listed.intent_numbers, listed.is_sample)
            prediction = predict(model, listed.frequencies, advance, *meanings)
        return cls(listed, model, prediction)


def inseparable(model: Likelihoods, listed: WordList | None) -> dict[str, list[int]]:
    """By their commands, the groups of forms that sound the same but do not mean the same.

    Of groups with intents that differ in the same words, the shortest stands for all.
    """
    found: dict[object, tuple[str, list[int]]] = {}
    intents = listed.intents if listed else None
    for forms in model.homophones():
        owners = model.owners[forms].tolist()
        if not listed or not intents or any(starmap(listed.differ, combinations(owners, 2))):
            texts = [model.words[owner].text for owner in owners]
            name, words = " = ".join(texts), [frozenset(text.split()) for text in texts]
            key = (intents and frozenset.union(*words) - frozenset.intersection(*words)) or name
            if key not in found or len(name) < len(found[key][0]):
                found[key] = name, forms
    return dict(found.values())


def compare(
    listed: WordList, words: list[Word], recogniser: Recogniser, session: Session, also: list[Word]
) -> Comparison:
    """`also` has other words that the channel must serve."""
    check_lengths(words)
    model = recogniser.listening_to(
        words,
        session,
        also,
        lambda each: Comparison.of(listed, each, session).prediction.error_rate,
    )
    return Comparison.of(listed, model, session)


@dataclass(frozen=True)
class Gate:
    """The gate for CI.

    Args:
        fail_above: Exit with status 1 if the figure that --gate names is above this, as in 0.05,
            or if two commands of different intents sound the same.
        gate: The error rate per command, the risk of the worst command, or the equivalent size.
    """

    fail_above: Annotated[float | None, Option(metavar="LIMIT")] = None
    gate: Literal["error-rate", "risk", "equivalent-size"] = "error-rate"

    def __post_init__(self) -> None:
        if self.fail_above is None:
            if self.gate != "error-rate":
                raise textcomp.UsageError("--gate needs a limit. Give one with --fail-above.")
        elif self.gate != "equivalent-size":
            check_rate(f"--fail-above, with --gate {self.gate},", self.fail_above)
        elif not self.fail_above >= 1:
            raise textcomp.UsageError(
                "an equivalent size is at least 1. Give a higher --fail-above."
            )

    def failure(self, comparison: Comparison) -> str | None:
        """Why the gate fails, if it does."""
        if self.fail_above is None:
            return None
        texts, prediction = comparison.listed.texts, comparison.prediction
        if groups := inseparable(comparison.model, comparison.listed):
            names = some(groups, 3)
            return f"some commands are inseparable, at any limit: {names}. Change one of each."
        worst = int(prediction.risks.argmax())
        what, figure, shape = {
            "error-rate": ("the error rate", prediction.error_rate, ".2%"),
            "risk": (f"the risk of '{texts[worst]}'", prediction.risks[worst], ".2%"),
            "equivalent-size": (
                "the equivalent size",
                prediction.information.equivalent_size,
                ".3f",
            ),
        }[self.gate]
        if figure <= self.fail_above:
            return None
        limit = f"{self.fail_above:{shape}}"
        return f"{what} is {figure:{shape}}, above the limit of {limit}. Change the worst words."
