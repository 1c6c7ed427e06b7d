"""The YAML of a Picovoice Rhino context."""

from functools import cache
from string import ascii_uppercase, digits

from textcomp.text.verbalisation.numbers import number_in_words
from textcomp.vocabularies import CommandFiles, Expansion, Grammar

from .bnf import Syntax, rules
from .documents import Record, Text, load

_SYNTAX = Syntax(  # square brackets are a choice, and round ones an option
    r"""(?P<skip>\s+)|(?P<rule>\$[\w.]+(?::\w+)?|@\w+)|(?P<mark>[,|()\[\]])
    |(?P<word>[^\s,|()\[\]$@]+)""",
    marks="[](),",
)


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely. One context runs at a time, so files do not compete."""
    intents = (
        intent.only_if(*[f"context={path.stem}"] * (len(files.texts) > 1))
        for path, text in files.texts.items()
        for intent in _intents(load(path, text).record("context"), files)
    )
    return Grammar(Expansion.choice(intents))


def _intents(context: Record, files: CommandFiles) -> list[Expansion]:
    def choice(section: str, name: str) -> Expansion:
        texts = context.record(section).texts(name)
        return Expansion.choice(_SYNTAX.parse(text, reference) for text in texts)

    def reference(text: Text) -> Expansion:
        kind, _, name = text[1:].partition(":")
        if text[0] == "@" and kind not in context.record("macros"):
            raise text.origin.error(f"the macro {text} is not defined. Define it.")
        return macro(kind) if text[0] == "@" else slot(kind, name or kind)

    @cache
    def slot(kind: str, name: str) -> Expansion:
        texts = context.record("slots").texts(kind)
        own = [_SYNTAX.parse(text, reference).as_values(name).at(*text.origin) for text in texts]
        values = _built_in(kind, files.language or "en").items()
        own += (Expansion.words(said).meaning(value, name) for said, value in values)
        return files.slot(name, own, [kind])

    macro = rules(lambda name: choice("macros", name))
    return [choice("expressions", name).meaning(name) for name in context.record("expressions")]


def _built_in(kind: str, language: str) -> dict[str, str]:
    """The values of Picovoice's own slots, by what is said."""
    most = 9 if "Single" in kind else 99
    if kind in ("pv.SingleDigitOrdinal", "pv.TwoDigitOrdinal"):
        return {number_in_words(n, language, "ordinal"): str(n) for n in range(1, most + 1)}
    values = {
        "pv.SingleDigitInteger": digits,
        "pv.TwoDigitInteger": map(str, range(100)),
        "pv.Alphabetic": ascii_uppercase,
        "pv.Alphanumeric": ascii_uppercase + digits,
        "pv.Percent": (f"{number}%" for number in range(101)),
    }
    return {value: value for value in values.get(kind, ())}
