"""A word or phrase with its surface forms."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

Form = tuple[str, ...]
"""The type of one pronunciation: its phones in order."""
Forms = dict[Form, float]

MOST_FORMS = 16
BOUNDARY = "#"
_STRESS = {"ˈ": 1, "ˌ": 2, "1": 1, "2": 2}


@dataclass(frozen=True)
class Word:
    """`forms` has probabilities that sum to 1, the likeliest first; `source` says whence.

    `reading` spells out its numbers and symbols, and `stressed` has its forms with stress marks.
    """

    text: str
    forms: Forms
    source: str = "lexicon"
    reading: str | None = None
    stressed: Mapping[Form, Form] = field(default_factory=dict)

    def stress(self, form: Form) -> tuple[int, ...]:
        """For each phone of a form: 1 for primary stress, 2 for secondary, 0 for none known."""
        marked = self.stressed.get(form, form)
        return tuple(_STRESS.get(phone[0]) or _STRESS.get(phone[1:][-1:], 0) for phone in marked)

    @property
    def phones(self) -> str:
        return " | ".join(" ".join(form) for form in self.forms)


def likeliest(weighted: Iterable[tuple[Form, float]], most: int = MOST_FORMS) -> Forms:
    """Sum the weights of equal forms, keep the heaviest and scale them to sum to 1."""
    weights: Forms = defaultdict(float)
    for form, weight in weighted:
        weights[form] += weight
    kept = sorted(filter(weights.get, weights), key=lambda form: -weights[form])[:most]
    total = sum(weights[form] for form in kept)
    return {form: weights[form] / total for form in kept}


def in_sequence(parts: Iterable[Forms], between: Form = (), most: int = MOST_FORMS) -> Forms:
    """The forms of several words said one after another."""
    first, *others = parts
    for part in others:
        joined = ((a + between + b, p * q) for a, p in first.items() for b, q in part.items())
        first = dict(joined) if len(part) == 1 and len(first) <= most else likeliest(joined, most)
    return first
