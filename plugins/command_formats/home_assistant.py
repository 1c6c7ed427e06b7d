"""Home Assistant's sentence templates, parsed by hassil: custom sentences, or its repository."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import textcomp
from textcomp import TextcompError
from textcomp.vocabularies import MOST_LISTED, CommandFiles, CommandFormat, Expansion, Grammar

from .documents import as_list, laid_out_as, load

KIND = "Home Assistant's sentences"
MOST_PERMUTED = 8  # parts in (a;b;c)
DEFAULT_DOMAINS = ("light", "switch", "fan", "media_player", "input_boolean", "climate")
_FRACTIONS = {"halves": ["", ".5"], "tenths": ["", *(f".{digit}" for digit in range(1, 10))]}


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "home-assistant", KIND, read=read, extensions=[".yaml", ".yml"], recognises=recognises
        )
    )


def recognises(text: str) -> object:
    has_sentences = "sentences:" in text and re.search(r"(?m)^(intents|data):", text)
    return has_sentences or re.search(r"(?m)^(lists|expansion_rules):", text)


def read(files: CommandFiles) -> Grammar:
    """Each intent is equally likely, and so is each of its templates."""
    language = files.language_among(map(_language, files.texts.values()))
    own = [path for path, text in files.texts.items() if _language(text) in (language, None)]
    shared: dict[str, dict[str, Any]] = {"lists": {}, "expansion_rules": {}}
    blocks = []
    for path in dict.fromkeys([*_shared_files(own, language), *own]):
        document = load(path, files.read(path))
        with laid_out_as(KIND, path):
            for key, definitions in shared.items():
                definitions.update(document.get(key) or {})
            blocks += [(path, *block) for block in _blocks(path, document) if path in own]
    templates = cache(lambda domains: _Templates(files, shared, domains))
    intents = defaultdict(list)
    for path, intent, block in blocks:
        with laid_out_as(KIND, path):
            domains = _domains(block)
            local = {key: each | (block.get(key) or {}) for key, each in shared.items()}
            scope = templates(domains) if local == shared else _Templates(files, local, domains)
            for sentence in as_list(block["sentences"]):
                intents[intent].append(_with_fixed_slots(scope.sentence(sentence, path), block))
    start = Expansion.choice(Expansion.choice(own).meaning(name) for name, own in intents.items())
    return Grammar(start, language, has_contexts=True)


def _language(text: str) -> str | None:
    found = re.search(r"""(?m)^language: *["']?([\w-]+)""", text)
    return found[1] if found else None


def _shared_files(paths: list[Path], language: str | None) -> Iterator[Path]:
    """The lists and rules that a part of Home Assistant's repository depends on."""
    folders = {folder for path in paths for folder in path.absolute().parents[:3]}
    for root in sorted(folder.parent for folder in folders if folder.name == "sentences"):
        for pattern in ("lists/*", "lists/{}/*", "rules/{}/*", "sentences/{}/_common"):
            yield from sorted(root.glob(f"{pattern.format(language)}.yaml"))


def _blocks(path: Path, document: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """In the repository, a file's folder names its intent."""
    intents = document.get("intents") or {path.absolute().parent.name: document}
    for name, intent in intents.items():
        yield from ((name, block) for block in as_list(intent.get("data")))


def _domains(block: dict[str, Any]) -> tuple[str, ...]:
    """The kinds of device that {name} may be."""
    domains = block.get("name_domains") or (block.get("requires_context") or {}).get("domain")
    return DEFAULT_DOMAINS if domains == "default" else tuple(map(str, as_list(domains)))


def _with_fixed_slots(sentence: Expansion, block: dict[str, Any]) -> Expansion:
    for slot, value in {
        "domain": block.get("inferred_domain"),
        **(block.get("slots") or {}),
    }.items():
        sentence = sentence.meaning(value, slot) if value else sentence
    return sentence


class _Templates:
    """Turns templates into expansions. Equal parts become one, which keeps the grammar small."""

    def __init__(
        self, files: CommandFiles, definitions: dict[str, dict[str, Any]], domains: tuple[str, ...]
    ) -> None:
        self.files, self.domains = files, domains
        self.lists, self.rules = definitions["lists"], definitions["expansion_rules"]
        self._rules: dict[str, Expansion] = {}
        self._letters, self._slot = cache(_letters), cache(self._values)
        self._group = cache(lambda build, *parts: build(parts))

    def sentence(self, template: str, path: Path) -> Expansion:
        from hassil.parser import ParseError

        try:
            return self._parse(template)
        except (ParseError, LookupError, AssertionError, RecursionError) as error:
            cause = (
                error.args[0] if isinstance(error, LookupError) else "its brackets do not pair up"
            )
            raise TextcompError(f"in '{template[:80]}', {cause}. Correct it.", file=path) from error

    def _parse(self, template: str) -> Expansion:
        return self._convert(_parsed(template))

    def _convert(self, node: Any) -> Expansion:
        from hassil import expression

        if isinstance(node, expression.TextChunk):
            return self._letters(node.original_text)
        if isinstance(node, expression.RuleReference):
            return self._rule(node.rule_name)
        if isinstance(node, expression.ListReference):
            return self._slot(node.list_name, node.slot_name)
        parts = list(map(self._convert, node.items))
        if isinstance(node, expression.Permutation):
            return self._in_any_order(tuple(parts))
        is_choice = isinstance(node, expression.Alternative)
        return self._group(Expansion.choice if is_choice else Expansion.sequence, *parts)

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

    def _rule(self, name: str) -> Expansion:
        if name not in self._rules:
            if name not in self.rules:
                raise LookupError(f"none of the files given defines the rule <{name}>")
            self._rules[name] = Expansion("rule", name)
            self._rules[name].parts = [self._parse(self.rules[name])]
        return self._rules[name]

    def _values(self, name: str, slot: str) -> Expansion:
        definition = self.lists.get(name) or {}
        if inline := re.fullmatch(r"(\d+)\.\.(\d+)(?:,(\d+))?", name):
            definition = {"range": {"from": inline[1], "to": inline[2], "step": inline[3] or 1}}
        own = [self._value(value, slot) for value in as_list(definition.get("values"))]
        if "range" in definition:
            own = list(_numbers(definition["range"], slot))
        given = [key for key in self.files.slots if key.startswith(f"{name}.")]
        aliases = [f"{name}.{domain}" for domain in self.domains] or given
        return self.files.slot(slot, own, [name, *aliases], _letters)

    def _value(self, value: Any, slot: str) -> Expansion:
        said, meant = (value, value) if isinstance(value, str) else (value["in"], value.get("out"))
        return self._parse(said).meaning(meant or said, slot)


@cache
def _parsed(template: str) -> Any:
    from hassil import parse_sentence

    return parse_sentence(template).expression


def _letters(text: str) -> Expansion:
    """A hyphen parts words, and punctuation is not spoken."""
    return Expansion.letters(re.sub(r"(?:[\s,!?;¿¡]|-(?!\d)|\.(?!\w))+", " ", text))


def _numbers(limits: dict[str, Any], slot: str) -> Iterator[Expansion]:
    numbers = range(int(limits["from"]), int(limits["to"]) + 1, int(limits.get("step", 1)))
    if len(numbers) > MOST_LISTED:
        raise LookupError(f"the range of {slot} has over {MOST_LISTED:,} numbers")
    sign = "-" if str(limits.get("multiplier")).startswith("-") else ""
    for number in numbers:
        for fraction in _FRACTIONS.get(limits.get("fractions", ""), [""]):
            yield Expansion.words(f"{number}{fraction}").meaning(f"{sign}{number}{fraction}", slot)
