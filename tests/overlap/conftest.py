import numpy as np
import pytest


class Writer:
    """Makes texts of Zipf-distributed words, and edits them."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def text(self, length):
        return [f"w{n}" for n in np.exp(self.rng.uniform(0, 10, length)).astype(int)]

    def edited(self, text, rate):
        """Each word is replaced, dropped or followed by another with this probability."""
        words = []
        for word, luck in zip(text, self.rng.random(len(text)), strict=True):
            new = self.text(1) if luck < rate else []
            words += [new, [], [word, *new], [word]][min(int(3 * luck / rate), 3)]
        return words


@pytest.fixture
def writer():
    return Writer()
