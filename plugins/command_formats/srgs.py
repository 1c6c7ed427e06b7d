"""The W3C Speech Recognition Grammar Specification, in XML and in ABNF. Tags give the intents."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from textcomp.vocabularies import Expansion
from textcomp.vocabularies.expansions import Origin

from .bnf import MOST_NESTING, Parser, Syntax, repeated, scripted
from .documents import Text
from .rule_grammars import GrammarFile

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_XML_LANGUAGE = "http://www.w3.org/XML/1998/namespace}lang"
_LINE = " line"  # an attribute that no file can have
_DECLARATIONS = ("mode", "tag-format", "base", "lexicon", "meta", "http-equiv")
_ABNF = Syntax(
    r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/|\#ABNF[^;\n]*;|![A-Za-z-]+|~<[^<>]*>)
    |(?P<tag>\{!\{.*?\}!\}|\{[^}]*\})
    |(?P<rule>\$<[^<>]*>|\$\w+)
    |(?P<repeat><[^<>]*>)
    |(?P<weight>/(?!\*)[^/\n]*/)
    |(?P<quoted>"[^"]*")
    |(?P<mark>[=;|()\[\]])
    |(?P<word>[^\s=;|*+()\[\]<>{}/"$!]+)"""
)


class Srgs(GrammarFile):
    """A reference's address is `file#rule`, `#rule` or `file`."""

    def parse(self, text: Text) -> None:
        if not text.lstrip().startswith("<"):
            self._parse_abnf(text)
            return
        root = _tree(text)
        self.language, self.root = root.get(_XML_LANGUAGE), root.get("root")
        for rule in root.iterfind("rule"):
            name = Text.at(rule.get("id", ""), self._origin(rule))
            self.define(name, self._content(rule, 0), rule.get("scope") == "public")

    def link(self, known: list[Self], imported: Callable[[Path], Self]) -> None:
        """No address is fetched."""
        for node, address in self.references:
            place, _, name = address.partition("#")
            if re.match(r"\w\w+:", place):  # builtin:digits, or a grammar on a server
                node.parts = [self.files.slot(name or re.split("[:/]", place.split("?")[0])[-1])]
                continue
            source = imported(self.path.parent / place) if place else self
            if (name := name or source.root or "") not in source.rules:
                raise address.origin.error(f"the rule '{address}' is not defined. Define it.")
            node.parts = [source.rules[name]]

    def _reference(self, address: str, origin: Origin) -> Expansion:
        address = "#NULL" if address == "#GARBAGE" else address  # garbage is any speech, or none
        return self.refer(address.rpartition("#")[2], Text.at(address, origin))

    def _parse_abnf(self, text: Text) -> None:
        def reference(rule: Text) -> Expansion:
            return self._reference(rule[2:-1] if rule[1] == "<" else f"#{rule[1:]}", rule.origin)

        parser = Parser(_ABNF, text, reference)
        while parser.next.kind != "end":
            if parser.take("language"):
                self.language = str(parser.expect("word", "a language"))
            elif parser.take("root"):
                self.root = parser.expect("rule", "a rule, as in $main")[1:]
            elif parser.next.kind == "tag" or parser.next.text in _DECLARATIONS:
                while parser.next.kind not in (";", "end"):
                    parser.skip()
            else:
                is_public = not parser.take("private") and parser.take("public")
                rule = parser.expect("rule", "a rule, as in $name = words;")
                parser.expect("=", "'='")
                self.define(rule.edited(rule[1:]), parser.expansion(), is_public)
            parser.expect(";", "';'")

    def _origin(self, element: "Element") -> Origin:
        return Origin(self.path, int(element.attrib[_LINE]))

    def _content(self, parent: "Element", depth: int) -> Expansion:
        if depth > MOST_NESTING:
            raise self._origin(parent).error(
                f"elements nest over {MOST_NESTING} deep. Flatten them."
            )
        items = [_words(parent.text)]
        for element in parent:
            kind, origin = element.tag, self._origin(element)
            if kind == "tag":
                items.append(scripted(Expansion.sequence([]), element.text or ""))
            elif kind == "ruleref":
                address = element.get("uri") or f"#{element.get('special')}"
                items.append(self._reference(address, origin))
            elif kind == "one-of":
                weights = list(map(self._weight, options := element.findall("item")))
                items.append(Expansion.choice([self._item(o, depth) for o in options], weights))
            elif kind in ("item", "token"):
                items.append(self._item(element, depth))
            elif kind != "example":
                raise origin.error(f"<{kind}> is no element of an SRGS rule. Remove it.")
            items.append(_words(element.tail))
        return Expansion.sequence(i for i in items if i.text != " ").at(*self._origin(parent))

    def _item(self, element: "Element", depth: int) -> Expansion:
        content = self._content(element, depth + 1)
        return repeated(content, element.get("repeat", "1"), self._origin(element))

    def _weight(self, element: "Element") -> float:
        if re.fullmatch(r"\d{1,30}\.?\d*|\.\d+", weight := element.get("weight", "1").strip()):
            return float(weight)
        raise self._origin(element).error(f"'{weight}' is not a weight. Give 0 or more, as in 2.5.")


def _tree(text: Text) -> "Element":
    """The XML, without namespaces, and with each element's line."""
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
        raise Origin(text.origin.file, error.lineno + blank).error(message) from error
    return builder.close()


def _words(text: str | None) -> Expansion:
    return Expansion.words((text or "").replace('"', " "))


read = Srgs.read
