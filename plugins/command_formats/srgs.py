"""The W3C Speech Recognition Grammar Specification, in XML and in ABNF. Tags give the intents."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import textcomp
from textcomp import TextcompError
from textcomp.errors import unknown
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar
from textcomp.vocabularies.expansions import Origin

from .bnf import MOST_NESTING, ExpansionParser, Token, repeated
from .semantics import keep_words_as_values, tagged

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_XML_LANGUAGE = "http://www.w3.org/XML/1998/namespace}lang"
_LINE = " line"  # an attribute that no file can have


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "srgs",
            "W3C speech grammars, in XML or ABNF",
            read=read,
            extensions=[".grxml", ".xml", ".srgs", ".abnf", ".gram"],
            recognises=lambda text: re.search(r"\A\s*#ABNF|<(\w+:)?grammar[\s>]", text[:10_000]),
        )
    )


class GrammarFile:
    """A file's rules. Each reference has its address: `file#rule`, `#rule` or `file`."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.language: str | None = None
        self.root: str | None = None
        self.rules: dict[str, Expansion] = {}
        self.public: list[str] = []
        self.references: list[tuple[Expansion, str, int]] = []
        if text.lstrip().startswith("<"):
            _read_xml(self, text)
        else:
            _Abnf(self, text).parse()

    def error(self, message: str, line: int | None = None) -> TextcompError:
        return TextcompError(message, file=self.path, line=line)

    def define(self, name: str, body: Expansion, is_public: bool, line: int) -> None:
        if name in self.rules:
            raise self.error(f"the rule '{name}' is defined twice. Join the two.", line)
        self.rules[name] = body
        self.public += [name] * is_public

    def refer(self, address: str, line: int) -> Expansion:
        if address in ("#NULL", "#GARBAGE"):  # garbage is any speech, or none
            return Expansion.sequence([])
        if address == "#VOID":
            return Expansion.choice([])
        self.references.append(
            (node := Expansion("rule", address.rpartition("#")[2]), address, line)
        )
        return node


def read(files: CommandFiles) -> Grammar:
    parsed = [GrammarFile(path, text) for path, text in files.texts.items()]
    language = files.language_among(grammar.language for grammar in parsed)
    parsed = [grammar for grammar in parsed if grammar.language in (language, None)]
    imported = _link(parsed, files)
    rules = {name: rule for grammar in parsed for name, rule in grammar.rules.items()}
    starts = [_rule(rules, name.lstrip("$#")) for name in files.rules] or [
        _rule(grammar.rules, name)
        for grammar in [each for each in parsed if each not in imported] or parsed
        for name in ([grammar.root] if grammar.root else grammar.public)
    ]
    if not starts:
        raise parsed[0].error("no rule is the root or public. Declare one, or give --rule.")
    return Grammar(Expansion.choice(Expansion("rule", parts=[rule]) for rule in starts), language)


def _rule(rules: dict[str, Expansion], name: str) -> Expansion:
    if name not in rules:
        raise unknown("rule", name, rules)
    return rules[name]


def _link(parsed: list[GrammarFile], files: CommandFiles) -> set[GrammarFile]:
    """Resolve references, and return the files that others refer to. No address is fetched."""
    known = {grammar.path.resolve(): grammar for grammar in parsed}
    waiting, imported = list(parsed), set()
    for grammar in waiting:
        for node, address, line in grammar.references:
            place, _, name = address.partition("#")
            if re.match(r"\w\w+:", place):  # builtin:digits, or a grammar on a server
                node.parts = [files.slot(name or re.split("[:/]", place.partition("?")[0])[-1])]
                continue
            path = (grammar.path.parent / place if place else grammar.path).resolve()
            if path not in known:
                known[path] = GrammarFile(path, files.read(path))
                waiting.append(known[path])
            source = known[path]
            imported |= {source} - {grammar}
            if (name := name or source.root or "") not in source.rules:
                raise grammar.error(f"the rule '{address}' is not defined. Define it.", line)
            node.parts = [source.rules[name]]
    keep_words_as_values(rule for grammar in waiting for rule in grammar.rules.values())
    return imported


class _Abnf(ExpansionParser):
    PATTERN = re.compile(
        r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/|\#ABNF[^;\n]*;|![A-Za-z-]+|~<[^<>]*>)
        |(?P<tag>\{!\{.*?\}!\}|\{[^}]*\})
        |(?P<rule>\$<[^<>]*>|\$\w+)
        |(?P<repeat><[^<>]*>)
        |(?P<weight>/(?!\*)[^/\n]*/)
        |(?P<quoted>"[^"]*")
        |(?P<mark>[=;|()\[\]])
        |(?P<word>[^\s=;|*+()\[\]<>{}/"$!]+)
        |(?P<stray>.)""",
        re.DOTALL | re.VERBOSE,
    )

    def __init__(self, grammar: GrammarFile, text: str) -> None:
        super().__init__(grammar.path, text)
        self.grammar = grammar

    def parse(self) -> None:
        while self.next.kind != "end":
            if self.take("language"):
                self.grammar.language = self.expect("word", "a language").text
            elif self.take("root"):
                self.grammar.root = self.expect("rule", "a rule, as in $main").text[1:]
            elif self.next.text in ("mode", "tag-format", "base", "lexicon", "meta", "http-equiv"):
                while self.next.kind not in (";", "end"):
                    self.take(self.next.text)
            elif self.next.kind == "tag":
                self.take(self.next.text)
            else:
                is_public = not self.take("private") and self.take("public")
                _, name, line = self.expect("rule", "a rule, as in $name = words;")
                self.expect("=", "'='")
                self.grammar.define(name[1:], self.expansion(), is_public, line)
            self.expect(";", "';'")

    def reference(self, token: Token) -> Expansion:
        is_address = token.text.startswith("$<")
        return self.grammar.refer(
            token.text[2:-1] if is_address else f"#{token.text[1:]}", token.line
        )


def _read_xml(grammar: GrammarFile, text: str) -> None:
    from xml.etree.ElementTree import TreeBuilder
    from xml.parsers import expat

    builder, parser = TreeBuilder(), expat.ParserCreate(namespace_separator="}")
    blank = text[: len(text) - len(text.lstrip())].count("\n")
    parser.StartElementHandler = lambda tag, attributes: builder.start(
        tag.rpartition("}")[2], attributes | {_LINE: str(parser.CurrentLineNumber + blank)}
    )
    parser.EndElementHandler = lambda tag: builder.end(tag.rpartition("}")[2])
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        message = f"the XML is broken: {expat.ErrorString(error.code)}. Correct it."
        raise grammar.error(message, error.lineno + blank) from error
    root = builder.close()
    grammar.language, grammar.root = root.get(_XML_LANGUAGE), root.get("root")
    for rule in root.iterfind("rule"):
        is_public = rule.get("scope") == "public"
        grammar.define(rule.get("id", ""), _content(rule, grammar, 0), is_public, _line(rule))


def _line(element: "Element") -> int:
    return int(element.attrib[_LINE])


def _content(parent: "Element", grammar: GrammarFile, depth: int) -> Expansion:
    if depth > MOST_NESTING:
        raise grammar.error(f"elements nest over {MOST_NESTING} deep. Flatten them.", _line(parent))
    items = [_words(parent.text)]
    for element in parent:
        kind, line = element.tag, _line(element)
        if kind == "tag":
            items.append(tagged(Expansion.sequence([]), element.text or ""))
        elif kind == "ruleref":
            items.append(grammar.refer(element.get("uri") or f"#{element.get('special')}", line))
        elif kind == "one-of":
            options = element.findall("item")
            weights = [_weight(option, grammar) for option in options]
            items.append(Expansion.choice([_item(o, grammar, depth) for o in options], weights))
        elif kind in ("item", "token"):
            items.append(_item(element, grammar, depth))
        elif kind != "example":
            raise grammar.error(f"<{kind}> is no element of an SRGS rule. Remove it.", line)
        items.append(_words(element.tail))
    content = Expansion.sequence(item for item in items if item.text != " ")
    return content.at(grammar.path, _line(parent))


def _item(element: "Element", grammar: GrammarFile, depth: int) -> Expansion:
    origin = Origin(grammar.path, _line(element))
    return repeated(_content(element, grammar, depth + 1), element.get("repeat", "1"), origin)


def _words(text: str | None) -> Expansion:
    return Expansion.words((text or "").replace('"', " "))


def _weight(element: "Element", grammar: GrammarFile) -> float:
    if not re.fullmatch(r"\d{1,30}\.?\d*|\.\d+", weight := element.get("weight", "1").strip()):
        raise grammar.error(
            f"'{weight}' is not a weight. Give 0 or more, as in 2.5.", _line(element)
        )
    return float(weight)
