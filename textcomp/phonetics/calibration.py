"""Sets how clearly a recogniser hears from one measured error rate."""

import math
from collections.abc import Callable
from functools import cache

from textcomp.errors import TextcompError
from textcomp.phonetics.models import Likelihoods

CLARITIES = (0.05, 20.0)  # the lowest and the highest
PRECISION = 1e-4  # of the clarity's logarithm


def calibrated(
    model: Likelihoods, measured: float, error_rate: Callable[[Likelihoods], float]
) -> Likelihoods:
    """The model at the clarity for which `error_rate(model)` is the measured one."""
    from scipy.optimize import brentq

    @cache
    def excess(logarithm: float) -> float:
        return error_rate(model.at_clarity(math.exp(logarithm))) - measured

    noisiest, clearest = map(math.log, CLARITIES)
    if excess(noisiest) < 0 or excess(clearest) > 0:
        raise TextcompError(
            f"no clarity gives {measured:.1%} errors on these words: the model reaches from "
            f"{excess(clearest) + measured:.1%} to {excess(noisiest) + measured:.1%}. Check the "
            "rate, and the list for words that sound the same."
        )
    return model.at_clarity(math.exp(brentq(excess, noisiest, clearest, xtol=PRECISION)))
