"""Notices a list that is being pronounced as English although it is in another language."""

import re
from collections.abc import Sequence

from textcomp.errors import TextcompError, some
from textcomp.phonetics.words import Word
from textcomp.records import Notes
from textcomp.text.language import ENGLISH, sure_language

# The languages whose words an English pronouncing dictionary is likeliest to have as surnames.
NEIGHBOURS = ("de", "es", "fr", "it", "nl", "pt")
UNLISTED = {"fr": ("oui", "non"), "it": ("sì",)}  # common commands that simplemma lacks
SAMPLE = 200  # entries
PLAINLY_ENGLISH = 0.3  # the share of entries with a common English word that spares the check
DOUBT_FROM, NOTICEABLE = 1 / 4, 1 / 3  # shares of the words that are not English
MANY_GENERATED = 1 / 4  # the share of entries with generated phones
KNOWN_FROM = 0.75  # the share of the words that another language has, if the list is in it


def check_english(words: Sequence[Word], notes: Notes) -> None:
    """Refuse words that were pronounced as English but are in another language."""
    spoken = [word for word in words if word.source in ("dictionary", "guessed", "generated")]
    is_unusual = sum(word.source == "generated" for word in spoken) > MANY_GENERATED * len(spoken)
    if not is_unusual and len(spoken) > SAMPLE:
        return
    sampled = spoken[:: len(spoken) // SAMPLE + 1]
    entries = [re.findall(r"[^\W\d_]{2,}", word.text.lower()) for word in sampled]
    plain = sum(not ENGLISH.isdisjoint(each) for each in entries)
    if not is_unusual and plain >= PLAINLY_ENGLISH * len(entries):
        return
    tokens = list(dict.fromkeys(token for each in entries for token in each))
    english = _lemmas(tokens, "en")
    foreign = [token for token in tokens if token not in english]
    if not foreign or len(foreign) < DOUBT_FROM * len(tokens):
        return
    language = _by_word_lists(tokens, foreign)
    if not language and is_unusual:
        language = sure_language(" ".join(tokens))
    if language not in (None, "en"):
        raise TextcompError(
            f"these words do not look English: {some(foreign, 5)}. Give --language {language} or "
            "whichever is right, or --language en to pronounce them as English."
        )
    if len(foreign) > NOTICEABLE * len(tokens):
        notes.add(
            f"Pronounced as English, although these are not English words: {some(foreign, 5)}. "
            "For another language, give --language."
        )


def _by_word_lists(tokens: list[str], foreign: list[str]) -> str | None:
    """The language that has most of the words, among them two foreign ones or a telling one."""
    if len(foreign) < min(2, NOTICEABLE * len(tokens)):
        return None
    best, most = None, KNOWN_FROM * len(tokens)
    for language in NEIGHBOURS:
        lemmas = _lemmas(tokens, language)
        own = [token for token in foreign if token in lemmas]
        common = [token for token in own if lemmas[token].islower() or language == "de"]
        is_telling = len(common) > 1 or any(lemmas[token] == token for token in own)
        if is_telling and len(lemmas) >= most:
            best, most = language, len(lemmas) + 1
        if most > len(tokens):
            break
    return best


def _lemmas(tokens: list[str], language: str) -> dict[str, str]:
    """Of the tokens that a language has. Those of names, and of German nouns, are capitalised."""
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    words = LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(language)
    found = {t: lemma for t in tokens if (lemma := words.get(t) or words.get(t.capitalize()))}
    return found | {t: t for t in UNLISTED.get(language, ()) if t in tokens}
