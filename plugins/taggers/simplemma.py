"""Lemmas without parts of speech, from simplemma's dictionaries of some fifty languages."""

from importlib.metadata import version

import textcomp

DICTIONARIES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}  # where the code differs


def model(language: str) -> str:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if DICTIONARIES.get(language, language) not in SUPPORTED_LANGUAGES:
        raise textcomp.TextcompError(
            f"simplemma has no dictionary for '{language}'. Use features of words."
        )
    return f"{language} {version('simplemma')}"


def tag(words: textcomp.Words, _: textcomp.Texts, language: str) -> textcomp.Tags:
    import simplemma

    dictionary = DICTIONARIES.get(language, language)
    lemmas = textcomp.Coded.of(
        simplemma.lemmatize(form, dictionary) if form.strip() else form
        for form in words.tokens.values
    )
    return textcomp.Tags(textcomp.Coded.of(()), lemmas[words.tokens.codes])


@textcomp.hookimpl
def register_taggers(register: textcomp.Register) -> None:
    summary = "Lemmas alone, in some fifty languages"
    # It runs in threads all the same, since each process would load the dictionary again.
    register(
        textcomp.Tagger(
            "simplemma", summary, tag=tag, model=model, gives_pos=False, holds_gil=False
        )
    )
