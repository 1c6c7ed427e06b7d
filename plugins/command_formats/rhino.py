"""The YAML of a Picovoice Rhino context."""

import re
from functools import cache
from string import ascii_uppercase, digits
from typing import ClassVar

import textcomp
from textcomp.text.verbalisation.numbers import number_in_words
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .bnf import ExpansionParser, Token
from .documents import Record, Text, load

_AS_BNF = str.maketrans("[](),", "()[]|")  # Rhino's square brackets are a choice, not an option


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "rhino",
            "Picovoice Rhino's contexts",
            read=read,
            extensions=[".yml", ".yaml"],
            recognises=lambda text: re.search(r"(?ms)^context:.*^ +expressions:", text),
        )
    )


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely. One context runs at a time, so files do not compete."""
    intents = []
    for path, text in files.texts.items():
        context = _Context(load(path, text).record("context"), files)
        expressions = context.record.record("expressions")
        conditions = [f"context={path.stem}"] * (len(files.texts) > 1)
        for name in expressions:
            wordings = Expansion.choice(map(context.parse, expressions.texts(name)))
            intents.append(wordings.meaning(name).only_if(*conditions))
    return Grammar(Expansion.choice(intents))


class _Context:
    """A file's expressions, with the slots and macros that they share."""

    def __init__(self, record: Record, files: CommandFiles) -> None:
        self.record, self.files = record, files
        self.slot, self.macros = cache(self._slot), dict[str, Expansion]()

    def parse(self, text: Text) -> Expansion:
        return _Expression(text, self).whole()

    def macro(self, name: str) -> Expansion:
        if name not in self.macros:
            self.macros[name] = rule = Expansion("rule", name)
            rule.parts = [
                Expansion.choice(map(self.parse, self.record.record("macros").texts(name)))
            ]
        return self.macros[name]

    def _slot(self, kind: str, name: str) -> Expansion:
        texts = self.record.record("slots").texts(kind)
        own = [self.parse(text).as_values(name).at(*text.origin) for text in texts]
        values = _built_in(kind, self.files.language or "en").items()
        own += (Expansion.words(said).meaning(value, name) for said, value in values)
        return self.files.slot(name, own, [kind])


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


class _Expression(ExpansionParser):
    PATTERN = re.compile(
        r"""(?P<skip>\s+)|(?P<rule>\$[\w.]+(?::\w+)?|@\w+)|(?P<mark>[|()\[\]])
        |(?P<word>[^\s|()\[\]$@]+)|(?P<stray>.)""",
        re.VERBOSE,
    )
    AS_WRITTEN: ClassVar = str.maketrans("()[]|", "[](),")

    def __init__(self, text: Text, context: _Context) -> None:
        super().__init__(text.origin.file, text.translate(_AS_BNF), text.origin.line or 1)
        self.context = context

    def reference(self, token: Token) -> Expansion:
        kind, _, name = token.text[1:].partition(":")
        if token.text[0] == "$":
            return self.context.slot(kind, name or kind)
        if kind not in self.context.record.record("macros"):
            raise self.error(f"the macro {token.text} is not defined. Define it.", token.line)
        return self.context.macro(kind)
