"""Turns hassil's sentence templates, with their rules and lists, into expansions."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from textcomp.vocabularies import CommandFiles, Expansion
from textcomp.vocabularies.expansions import Origin

from .bnf import numbers, rules
from .documents import Record, Text

DEFAULT_DOMAINS = ("light", "switch", "fan", "media_player", "input_boolean", "climate")
MOST_PERMUTED = 8  # parts in (a;b;c)
# Abbreviations of units that nobody says, where a template also has the full word.
WRITTEN_UNITS = {"h", "hr", "hrs", "m", "mn", "s", "std", "c", "f", "k", "km", "kg", "ml"}
_FRACTIONS = {"halves": [".5"], "tenths": [f".{digit}" for digit in range(1, 10)]}
_PUNCTUATION = re.compile(r"(?:[\s,!?;¿¡，。？！；：؟،]|-(?!\d)|\.(?!\w))+")
_SYMBOLS = "°%％℃℉٪º˚"
# A symbol is a word, and so is each piece of a script without spaces, or they would join endlessly.
_WORD_APART = re.compile(rf"[{_SYMBOLS}]|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]+")


class Needs(NamedTuple):
    """The values that keys of the context must have, and those that they must not."""

    required: tuple[tuple[str, tuple[str, ...]], ...] = ()
    excluded: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @classmethod
    def of(cls, block: Record) -> "Needs":
        required, excluded = (
            {str(key): _wanted(each, key) for key in each}
            for each in map(block.record, ("requires_context", "excludes_context"))
        )
        if domains := tuple(block.texts("name_domains") or block.texts("domains")):
            required["domain"] = DEFAULT_DOMAINS if domains == ("default",) else domains
        return cls(tuple(required.items()), tuple(excluded.items()))

    def conditions(self) -> list[str]:
        """They tell the meanings of one wording apart, but keep no command from being heard."""
        return [
            f"{kind} {key}~{'|'.join(sorted(values))}"
            for kind, pairs in self._asdict().items()
            for key, values in pairs
        ]

    def allow(self, context: Record, keys: set[str]) -> bool:
        """Whether a list's value may be said. `keys` are those that the list's values set."""
        return all(
            key not in keys or (key in context and (not values or context[Text(key)] in values))
            for key, values in self.required
        ) and not any(context.get(Text(key)) in values for key, values in self.excluded)


def _wanted(context: Record, key: Text) -> tuple[str, ...]:
    is_nested = isinstance(context[key], Record)
    return tuple(context.record(key).texts("value") if is_nested else context.texts(key))


class Definitions(dict[str, Record]):
    """For each name of a rule or list, the record in which it is defined."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def including(self, *records: Record) -> "Definitions":
        added: dict[str, Record] = {name: record for record in records for name in record}
        return Definitions({**self, **added}) if added else self


@dataclass(frozen=True)
class Scope:
    """What a block of sentences can refer to, and what it `needs` of the context.

    Where sentences have no intent, the choices that must be made in them carry their meaning.
    """

    rules: Definitions
    lists: Definitions
    needs: Needs
    has_intent: bool = True

    @classmethod
    def of(cls, *documents: Record) -> "Scope":
        lists = (
            each if str(each.origin.file).endswith("shared_lists.yaml") else each.record(key)
            for each in documents
            for key in ("lists", "transformed_lists")
        )
        named = (document.record("expansion_rules") for document in documents)
        return cls(Definitions().including(*named), Definitions().including(*lists), Needs())

    def within(self, block: Record, has_intent: bool) -> "Scope":
        named = self.rules.including(block.record("expansion_rules"))
        return Scope(
            named, self.lists.including(block.record("lists")), Needs.of(block), has_intent
        )


class Templates:
    """Equal parts become one expansion, which keeps the grammar small."""

    def __init__(self, files: CommandFiles) -> None:
        self.files = files
        self._rule = rules(lambda name, scope: self.parse(scope.rules[name].text(name), scope))
        self._letters, self._slot = cache(_letters), cache(self._values)
        self._range = cache(self._numbers)
        self._group = cache(lambda build, *parts: build(parts))

    def parse(self, template: Text, scope: Scope) -> Expansion:
        from hassil.parser import ParseError

        try:
            return self._convert(_parsed(str(template)), scope).at(*template.origin)
        except (ParseError, LookupError, AssertionError, RecursionError) as error:
            cause = error.args[0] if type(error) is LookupError else "its brackets do not pair up"
            raise template.origin.error(f"in '{template[:80]}', {cause}. Correct it.") from error

    def _convert(self, node: Any, scope: Scope) -> Expansion:
        kind = type(node).__name__
        if kind == "TextChunk":
            return self._letters(node.original_text)
        if kind == "RuleReference":
            if node.rule_name not in scope.rules:
                raise LookupError(f"none of the files given defines the rule <{node.rule_name}>")
            return self._rule(node.rule_name, scope)
        if kind == "ListReference":
            return self._slot(node.list_name, node.slot_name, scope)
        items = _spoken(node.items) if kind == "Alternative" else node.items
        parts = [self._convert(item, scope) for item in items]
        if kind == "Alternative" and not scope.has_intent and all(texts := list(map(_text, items))):
            parts = [part.meaning(text, "choice") for part, text in zip(parts, texts, strict=True)]
        if kind == "Permutation":
            return self._in_any_order(tuple(parts))
        return self._group(
            Expansion.choice if kind == "Alternative" else Expansion.sequence, *parts
        )

    def _in_any_order(self, parts: tuple[Expansion, ...]) -> Expansion:
        if len(parts) > MOST_PERMUTED:
            raise LookupError(f"over {MOST_PERMUTED} parts may come in any order")
        if len(parts) == 1:
            return parts[0]
        orders = (
            self._group(Expansion.sequence, part, self._in_any_order(parts[:at] + parts[at + 1 :]))
            for at, part in enumerate(parts)
        )
        return self._group(Expansion.choice, *orders)

    def _values(self, name: str, slot: str, scope: Scope) -> Expansion:
        definition, own = _definition(name, scope), []
        if "source" in definition:  # speech-to-phrase's inflected forms of another list
            definition = _definition(name := definition.text("source"), scope)
        for limits in definition.records("range") + definition.records("multi_range"):
            ends = (limits.number("from"), limits.number("to"), limits.number("step", 1))
            fractions = "".join(limits.texts("fractions"))
            own += self._range(ends, fractions, limits.number("multiplier", 1), slot, limits.origin)
        listed = [
            Record(value.origin, {"in": value}) if isinstance(value, Text) else value
            for value in definition.listed("values")
        ]
        keys: set[str] = {key for value in listed for key in value.record("context")}
        allowed = [value for value in listed if scope.needs.allow(value.record("context"), keys)]
        values = [self._value(value, slot, scope) for value in allowed]
        domains = dict(scope.needs.required).get("domain")
        barred = [f"{name}.{domain}" for domain in dict(scope.needs.excluded).get("domain", ())]
        given = [
            key for key in self.files.slots if key.startswith(f"{name}.") and key not in barred
        ]
        aliases = [name, *([f"{name}.{domain}" for domain in domains] if domains else given)]
        if listed and not allowed and not self.files.given(slot, *aliases):
            return Expansion.choice([])
        if "wildcard" in definition:
            return self.files.free_text(slot, aliases)
        choice = self.files.slot(slot, own + values, aliases, _letters)
        return Expansion.sequence([self._letters(" "), choice]) if own else choice

    def _value(self, value: Record, slot: str, scope: Scope) -> Expansion:
        """Without `out`, a value is the words that were said."""
        template = value.text("in")
        said = self.parse(template, replace(scope, has_intent=True))
        if meant := value.listed("out"):
            return said.meaning(" ".join(map(str, meant)), slot)
        if not re.search(r"[(\[{<|]", template):
            return said.meaning(template, slot)
        return said.as_values(slot).at(*template.origin)

    def _numbers(
        self, ends: tuple[float, ...], fractions: str, factor: float, slot: str, origin: Origin
    ) -> list[Expansion]:
        said = [
            number + fraction
            for number in numbers(origin, *map(int, ends))
            for fraction in ["", *_FRACTIONS.get(fractions, [])]
        ]
        return [Expansion.words(n).meaning(f"{float(n) * factor + 0:.12g}", slot) for n in said]


def _definition(name: str, scope: Scope) -> Record:
    """A list as a record of its `values` or its `range`, however it is written."""
    if inline := re.fullmatch(r"(-?\d+)\.\.(-?\d+)(?:,(\d+))?", name):
        limits = zip(("from", "to", "step"), map(Text, inline.groups("1")), strict=True)
        return Record(Origin(), {"range": Record(Origin(), limits)})
    if name not in scope.lists:
        return Record(Origin())
    lists = scope.lists[name]
    if isinstance(values := lists[Text(name)], list):
        return Record(lists.origin, {Text.at("values", lists.origin): values})
    return lists.record(name)


@cache
def _parsed(template: str) -> Any:
    from hassil import parse_sentence

    return parse_sentence(template).expression


def _letters(text: str) -> Expansion:
    """A hyphen parts words, and punctuation is not spoken."""
    return Expansion.letters(_PUNCTUATION.sub(" ", _WORD_APART.sub(r" \g<0> ", text)))


def _spoken(alternatives: list[Any]) -> list[Any]:
    """Without those that can only be written, such as ° and h beside degrees and hours."""
    texts = list(map(_text, alternatives))
    words = [text for text in texts if len(text) > 1 and not re.search(f"[{_SYMBOLS}/]", text)]

    def is_written(text: str) -> bool:
        if text.rstrip(".") in WRITTEN_UNITS:
            return any(word[0] == text[0] and len(word) > 3 for word in words)
        is_symbol = re.fullmatch(f"[{_SYMBOLS} ]+[cfk]?|[0-9]/[0-9]", text)
        return bool(is_symbol and (words or (not re.search("[%/]", text) and "" in texts)))

    return [each for each, text in zip(alternatives, texts, strict=True) if not is_written(text)]


def _text(node: Any) -> str:
    def written(node: Any) -> str:
        own = getattr(node, "original_text", "reference")
        return "".join(map(written, node.items)) if hasattr(node, "items") else own

    return " ".join(written(node).lower().split())
