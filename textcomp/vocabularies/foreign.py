"""Notices a list that is being pronounced as English although it is in another language."""

import re
from collections.abc import Sequence

from textcomp.errors import TextcompError, some
from textcomp.phonetics.words import Word
from textcomp.records import Notes
from textcomp.text.language import sure_language

# Any of these spares a list the time that it takes to load a list of English words.
_PLAINLY_ENGLISH = {"the", "and", "off", "what", "with", "please", "yes", "turn", "down", "right"}
SAMPLE = 200  # entries
DOUBT_ABOVE = 1 / 3  # the share of words that are not English
REFUSE_ABOVE = 1 / 4  # the share of entries with generated phones, if another language is likely


def check_english(words: Sequence[Word], notes: Notes) -> None:
    """The pronouncing dictionary has so many surnames that it knows most short foreign words."""
    spoken = [word for word in words if word.source in ("dictionary", "guessed", "generated")]
    tokens = [re.findall(r"[^\W\d_]{2,}", word.text.lower()) for word in spoken]
    sample = list(dict.fromkeys(t for each in tokens[:: len(tokens) // SAMPLE + 1] for t in each))
    generated = sum(word.source == "generated" for word in spoken) > REFUSE_ABOVE * len(spoken)
    if not generated and (len(spoken) > SAMPLE or not _PLAINLY_ENGLISH.isdisjoint(sample)):
        return
    from simplemma import is_known

    foreign = [token for token in sample if not is_known(token, "en")]
    if len(foreign) <= DOUBT_ABOVE * len(sample):
        return
    if generated and (language := sure_language(" ".join(sample))) not in (None, "en"):
        raise TextcompError(
            f"these words do not look English: {some(foreign, 5)}. Give --language {language}, "
            "or --language en to pronounce them as English."
        )
    notes.add(
        f"Pronounced as English, although these are not English words: {some(foreign, 5)}. "
        "For another language, give --language."
    )
