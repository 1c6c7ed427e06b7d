import math

import pytest

import textcomp


def test_register_word_models(plugins):
    """Of the phones of "bat" and "pat", two in three are shared."""
    options = {"model": "similarity", "plugins": plugins}
    odds = math.exp(-8 / 3)
    for clarity in (1, 2):
        found = textcomp.vocab(["bat", "pat"], clarity=clarity, **options)
        assert found.first["error_rate"] == pytest.approx([odds**clarity / (1 + odds**clarity)])
    with pytest.raises(textcomp.TextcompError, match="similarity"):
        textcomp.vocab(["bat", "pat"], model="similarty", plugins=plugins)
