"""Entropy, equivocation and the sizes that follow from them, in bits."""

from dataclasses import dataclass

import numpy as np

from textcomp.phonetics.channels import Channel


def entropy(probabilities: np.ndarray, axis: int = -1) -> np.ndarray:
    tiny = np.finfo(probabilities.dtype).tiny
    logs = np.maximum(probabilities, tiny)
    np.log2(logs, out=logs)
    return 0.0 - np.multiply(logs, probabilities, out=logs).sum(axis=axis)


@dataclass(frozen=True)
class Information:
    """H(A), and H(A|B): the doubt about what was said that is left after hearing."""

    entropy: float
    equivocation: float

    @classmethod
    def of(cls, priors: np.ndarray, heard: np.ndarray, noise: float) -> "Information":
        """From P(a), P(b) and H(B|A), since H(A|B) = H(A) + H(B|A) - H(B)."""
        spoken = max(float(entropy(priors)), 0.0)
        left = spoken + noise - float(entropy(heard))
        return cls(spoken, min(spoken, left) if left > 1e-12 else 0.0)

    @classmethod
    def of_rows(cls, priors: np.ndarray, rows: np.ndarray) -> "Information":
        """From P(a) and P(b | a)."""
        return cls.of(priors, priors @ rows, float(priors @ entropy(rows)))

    @classmethod
    def of_channel(cls, channel: Channel) -> "Information":
        """Over the spoken phones. A deletion is one more thing to hear; insertions are left out."""
        rows = np.array(channel.spoken) != Channel.GAP
        totals = channel.counts[rows].sum(axis=1)
        return cls.of_rows(totals / totals.sum(), channel.probabilities[rows])

    @property
    def equivalent_size(self) -> float:
        return 2**self.equivocation

    def figures(self) -> dict[str, float]:
        return {
            "entropy": self.entropy,
            "equivocation": self.equivocation,
            "information": self.entropy - self.equivocation,
            "effective_size": 2**self.entropy,
            "equivalent_size": self.equivalent_size,
        }
