"""Turns a classifier's scores into probabilities, by temperature scaling on held-out scores."""

from typing import NamedTuple

import numpy as np

LOG_RANGE = (-10.0, 7.0)  # of the inverse temperature, for scores of standard deviation 1
HALVINGS = 11


class Calibration(NamedTuple):
    """Probabilities are the softmax of `factor` times the scores; `loss` is their log loss."""

    factor: float
    loss: float


def calibrate(scores: np.ndarray, labels: np.ndarray) -> Calibration:
    """The factor for which the softmax of the scores fits the labels best.

    As in Platt's method, the targets allow for one more error than was seen.
    """
    from scipy.special import softmax

    doubt = 1 / (len(labels) + 2)
    scores = scores.astype(float)
    is_possible = np.isfinite(scores)
    finite = np.where(is_possible, scores, 0)
    unit, (low, high) = scores[is_possible].std() or 1.0, LOG_RANGE
    targets = doubt * is_possible / is_possible.sum(axis=1, keepdims=True)
    targets[np.arange(len(labels)), labels] += 1 - doubt
    for _ in range(HALVINGS):  # the log loss is convex, so its slope changes sign once
        middle = (low + high) / 2
        slope = np.sum((softmax(scores * np.exp(middle) / unit, axis=1) - targets) * finite)
        low, high = (low, middle) if slope >= 0 else (middle, high)
    factor = float(np.exp(low) / unit)
    return Calibration(
        factor, -np.sum(targets * np.log(softmax(scores * factor, axis=1).clip(1e-30)))
    )
