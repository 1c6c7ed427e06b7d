"""Reads JSpeech Grammar Format files, with their imports, into rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from textcomp.errors import TextcompError
from textcomp.reading.inputs import read_text

MOST_NESTING = 100

_TOKEN = re.compile(
    r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/|\{(?:[^}\\]|\\.)*\})
    |(?P<rule><[^<>\s]+>)
    |(?P<weight>/(?!\*)[^/\n]*/)
    |(?P<quoted>"(?:[^"\\\n]|\\.)*")
    |(?P<mark>[=;|*+()\[\]])
    |(?P<word>[^\s=;|*+()\[\]<>{}/"]+)
    |(?P<stray>.)""",
    re.DOTALL | re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str
    line: int


@dataclass(eq=False)
class Node:
    """A word or rule called `text`, or a sequence, choice or repetition of `parts`."""

    kind: str
    text: str = ""
    parts: list["Node"] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    line: int = 0


@dataclass
class Grammar:
    """Once imports are resolved, the one part of each rule node is that rule's expansion."""

    path: Path
    name: str = ""
    rules: dict[str, Node] = field(default_factory=dict)
    public: list[str] = field(default_factory=list)
    imports: list[Token] = field(default_factory=list)
    references: list[Node] = field(default_factory=list)

    def error(self, message: str, line: int | None = None) -> TextcompError:
        return TextcompError(message, file=self.path, line=line)


def is_grammar(text: str) -> bool:
    return bool(re.search(r"^[ \t]*(#JSGF|(public +)?<[^<>\s]+>\s*=)", text[:10_000], re.MULTILINE))


def read_grammar(path: Path, text: str) -> Grammar:
    """Parse a grammar and the ones that it imports, which lie beside it or in package folders."""
    main = _Parser(Grammar(path), text).parse()
    known, waiting = {main.name: main}, [main]

    def load(name: str, user: Grammar, line: int) -> Grammar:
        if name not in known:
            file = _file_of(name, user, line)
            known[name] = _Parser(Grammar(file), read_text(file)).parse()
            waiting.append(known[name])
        return known[name]

    for grammar in waiting:
        visible: dict[str, list[Node]] = {}
        for _, full, line in grammar.imports:
            package, _, wanted = full.rpartition(".")
            source = load(package, grammar, line)
            for name in source.public if wanted == "*" else [wanted]:
                for alias in {name, f"{package.rpartition('.')[2]}.{name}"}:
                    visible.setdefault(alias, []).append(_public(source, name, grammar, line))
        for name, rule in grammar.rules.items():
            visible[name] = visible[f"{grammar.name.rpartition('.')[2]}.{name}"] = [rule]
        for node in grammar.references:
            package, _, name = node.text.rpartition(".")
            if node.text in visible:
                node.parts = list(dict.fromkeys(visible[node.text]))
            elif package:
                node.parts = [_public(load(package, grammar, node.line), name, grammar, node.line)]
            if len(node.parts) != 1:
                cause = (
                    "is imported from two grammars. Name one"
                    if node.parts
                    else "is not defined. Define or import it"
                )
                raise grammar.error(f"the rule <{node.text}> {cause}.", node.line)
    return main


def _public(source: Grammar, name: str, user: Grammar, line: int) -> Node:
    if name not in source.rules or (name not in source.public and source is not user):
        raise user.error(f"{source.path.name} has no public rule <{name}>. Add one.", line)
    return source.rules[name]


def _file_of(name: str, user: Grammar, line: int) -> Path:
    if re.fullmatch(r"[\w$-]{1,100}(\.[\w$-]{1,100}){0,20}", name):
        folder, parts = user.path.absolute().parent, name.split(".")
        root = [folder, *folder.parents][min(user.name.count("."), len(folder.parents))]
        for stem in (
            folder / name[:200],
            folder.joinpath(*parts),
            root.joinpath(*parts),
            folder / parts[-1],
        ):
            for extension in (".gram", ".jsgf", user.path.suffix):
                if (file := stem.with_name(stem.name + extension)).is_file():
                    return file
    raise user.error(f"the grammar '{name}' was not found. Put {name}.gram beside this file.", line)


class _Parser:
    def __init__(self, grammar: Grammar, text: str) -> None:
        self.grammar = grammar
        self.tokens = self._scan(re.sub(r"\A(\s*)#JSGF[^;\n]*;?", r"\1", text))
        self.next = next(self.tokens)

    def parse(self) -> Grammar:
        while self.next.kind != "end":
            if self._take("grammar"):
                self.grammar.name = self._expect("word", "the grammar's name").text
            elif self._take("import"):
                token = self._expect("rule", "a rule, as in <polite.please>")
                self.grammar.imports.append(token._replace(text=token.text[1:-1]))
            else:
                self._define(self._take("public"))
            self._expect(";", "';'")
        return self.grammar

    def _define(self, public: bool) -> None:
        token = self._expect("rule", "a rule, as in <name> = words;")
        if (name := token.text[1:-1]) in self.grammar.rules:
            raise self.grammar.error(f"<{name}> is defined twice. Join the two with |.", token.line)
        self._expect("=", "'='")
        self.grammar.rules[name] = self._choice(0)
        self.grammar.public += [name] * public

    def _choice(self, depth: int) -> Node:
        if depth > MOST_NESTING:
            message = f"brackets nest over {MOST_NESTING} deep, which is the limit. Flatten them."
            raise self.grammar.error(message, self.next.line)
        choice = Node("choice")
        while not choice.parts or self._take("|"):
            choice.weights.append(self._weight() if self.next.kind == "weight" else 1.0)
            items = [self._item(depth)]
            while self.next.kind in ("word", "quoted", "rule", "(", "["):
                items.append(self._item(depth))
            choice.parts.append(Node("sequence", parts=items) if items[1:] else items[0])
        return choice

    def _weight(self) -> float:
        _, text, line = self._expect("weight", "")
        figure = re.fullmatch(r"/\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)f?\s*/", text, re.IGNORECASE)
        if not figure or not (float(figure[1]) == 0 or 1e-30 < float(figure[1]) < 1e30):
            raise self.grammar.error(f"{text} is not a weight. Give 0 or more, as in /2.5/.", line)
        return float(figure[1])

    def _item(self, depth: int) -> Node:
        kind, text, line = self.next
        self._expect(kind if kind in ("quoted", "rule", "(", "[") else "word", "a word or a rule")
        if kind == "(":
            node = self._choice(depth + 1)
            self._expect(")", "')'")
        elif kind == "[":
            node = _optional(self._choice(depth + 1))
            self._expect("]", "']'")
        elif text in ("<NULL>", "<VOID>", '""'):
            node = Node("choice" if text == "<VOID>" else "sequence")
        elif kind == "rule":
            self.grammar.references.append(node := Node("rule", text[1:-1], line=line))
        else:
            node = Node("word", re.sub(r"\\(.)", r"\1", text[1:-1]) if kind == "quoted" else text)
        marks = set()
        while (mark := self.next.kind) in "*+" and self._take(mark):
            marks.add(mark)
        node = Node("repeat", parts=[node]) if marks else node
        return _optional(node) if "*" in marks else node

    def _take(self, text: str) -> bool:
        if found := self.next.text == text:
            self.next = next(self.tokens)
        return found

    def _expect(self, kind: str, wanted: str) -> Token:
        token = self.next
        if token.kind != kind:
            found = f"'{token.text[:40]}'" if token.text else "the end of the file"
            hint = " Is a ';' missing before this rule?" if token.kind == "=" else " Correct it."
            raise self.grammar.error(f"expected {wanted} but found {found}.{hint}", token.line)
        self.next = next(self.tokens)
        return token

    def _scan(self, text: str) -> Iterator[Token]:
        line = 1
        for match in _TOKEN.finditer(text):
            kind = match[0] if match.lastgroup == "mark" else str(match.lastgroup)
            if kind == "stray":
                raise self.grammar.error(f"'{match[0]}' has no partner. Close or remove it.", line)
            if kind != "skip":
                yield Token(kind, match[0], line)
            line += match[0].count("\n")
        yield Token("end", "", line)


def _optional(node: Node) -> Node:
    return Node("choice", parts=[node, Node("sequence")], weights=[1.0, 1.0])
