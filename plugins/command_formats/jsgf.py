"""JSpeech Grammar Format, with its imports. Tags give the intents."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Self

from textcomp.vocabularies import Expansion

from .bnf import Parser, Syntax
from .documents import Text
from .rule_grammars import GrammarFile

START = re.compile(r"(?m)^[ \t]*(#JSGF|grammar [\w.]+;|(public +)?<[^<>\s]+>\s*=)")
_HEADER = re.compile(r"\A(\s*)#JSGF(?:[ \t]+[^;\s]+[ \t]+[^;\s]+[ \t]+([\w-]+))?[^;\n]*;?")
_SYNTAX = Syntax(
    r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/)
    |(?P<tag>\{(?:[^}\\]|\\.)*\})
    |(?P<rule><[^<>\s]+>)
    |(?P<weight>/(?!\*)[^/\n]*/)
    |(?P<quoted>"(?:[^"\\\n]|\\.)*")
    |(?P<mark>[=;|*+()\[\]])
    |(?P<word>[^\s=;|*+()\[\]<>{}/"]+)"""
)


class Jsgf(GrammarFile):
    def parse(self, text: Text) -> None:
        self.language = header[2] if (header := _HEADER.match(text)) else None
        self.imports: list[Text] = []
        body = text.edited(_HEADER.sub(r"\1", text))
        parser = Parser(_SYNTAX, body, lambda rule: self.refer(rule[1:-1], _name(rule)))
        while parser.next.kind != "end":
            if parser.take("grammar"):
                self.name = parser.expect("word", "the grammar's name")
            elif parser.take("import"):
                rule = parser.expect("rule", "a rule to import, as in <grammar.rule>")
                self.imports.append(_name(rule))
            else:
                is_public = parser.take("public")
                rule = parser.expect("rule", "a rule, as in <name> = words;")
                parser.expect("=", "'='")
                self.define(_name(rule), parser.expansion(), is_public)
            parser.expect(";", "';'")

    def link(self, known: list[Self], imported: Callable[[Path], Self]) -> None:
        """Other grammars lie beside this file, or in the folders of their packages."""

        def public(full: Text) -> dict[str, Expansion]:
            package, _, name = full.rpartition(".")
            path = next((each.path for each in known[::-1] if each.name == package), None)
            source = imported(path or self._file_of(full.edited(package)))
            if name != "*" and name not in (source.rules if source is self else source.public):
                raise full.origin.error(f"{source.path.name} has no public rule <{name}>. Add one.")
            return {name: source.rules[name] for name in (source.public if name == "*" else [name])}

        visible: dict[str, list[Expansion]] = {}
        for full in self.imports:
            for name, rule in public(full).items():
                for alias in (name, f"{f'.{full}'.split('.')[-2]}.{name}"):
                    visible.setdefault(alias, []).append(rule)
        for name, rule in self.rules.items():
            visible[name] = visible[f"{self.name.rpartition('.')[2]}.{name}"] = [rule]
        for node, address in self.references:
            if address in visible:
                node.parts = list(dict.fromkeys(visible[address]))
            elif "." in address:
                node.parts = list(public(address).values())
            elif address in self.files.slots:
                node.parts = [self.files.slot(node.text)]
            if len(node.parts) != 1:
                cause = (
                    "is imported from two grammars. Name one"
                    if node.parts
                    else "is not defined. Define or import it, or give its values with --slot"
                )
                raise address.origin.error(f"the rule <{address}> {cause}.")

    def _file_of(self, name: Text) -> Path:
        if re.fullmatch(r"[\w$-]{1,100}(\.[\w$-]{1,100}){0,20}", name):
            folder, nested = self.path.absolute().parent, Path(*name.split("."))
            root = [folder, *folder.parents][min(self.name.count("."), len(folder.parents))]
            for stem in (folder / name[:200], folder / nested, root / nested, folder / nested.name):
                for extension in (".gram", ".jsgf", self.path.suffix):
                    if (file := stem.with_name(stem.name + extension)).is_file():
                        return file
        message = f"the grammar '{name}' was not found. Put {name}.gram beside this file."
        raise name.origin.error(message)


def _name(rule: Text) -> Text:
    return rule.edited(rule[1:-1])


read = Jsgf.read
