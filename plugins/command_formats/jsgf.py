"""JSpeech Grammar Format, with its imports. Tags give the intents."""

import re
from pathlib import Path

import textcomp
from textcomp.errors import unknown
from textcomp.vocabularies import CommandFiles, CommandFormat, Expansion, Grammar

from .bnf import ExpansionParser, Token
from .semantics import keep_words_as_values

_HEADER = re.compile(r"\A(\s*)#JSGF(?:[ \t]+[^;\s]+[ \t]+[^;\s]+[ \t]+([\w-]+))?[^;\n]*;?")


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    register(
        CommandFormat(
            "jsgf",
            "JSpeech Grammar Format",
            read=read,
            extensions=[".gram", ".jsgf"],
            recognises=lambda text: re.search(
                r"(?m)^[ \t]*(#JSGF|grammar [\w.]+;|(public +)?<[^<>\s]+>\s*=)", text[:10_000]
            ),
        )
    )


class GrammarFile(ExpansionParser):
    """Once imports are resolved, the one part of each reference is its rule's expansion."""

    PATTERN = re.compile(
        r"""(?P<skip>\s+|//[^\n]*|/\*.*?\*/)
        |(?P<tag>\{(?:[^}\\]|\\.)*\})
        |(?P<rule><[^<>\s]+>)
        |(?P<weight>/(?!\*)[^/\n]*/)
        |(?P<quoted>"(?:[^"\\\n]|\\.)*")
        |(?P<mark>[=;|*+()\[\]])
        |(?P<word>[^\s=;|*+()\[\]<>{}/"]+)
        |(?P<stray>.)""",
        re.DOTALL | re.VERBOSE,
    )

    def __init__(self, path: Path, text: str) -> None:
        super().__init__(path, _HEADER.sub(r"\1", text))
        self.language = header[2] if (header := _HEADER.match(text)) else None
        self.path: Path = path
        self.name = ""
        self.rules: dict[str, Expansion] = {}
        self.public: list[str] = []
        self.imports: list[tuple[str, int]] = []
        self.references: list[tuple[Expansion, int]] = []
        while self.next.kind != "end":
            if self.take("grammar"):
                self.name = self.expect("word", "the grammar's name").text
            elif self.take("import"):
                token = self.expect("rule", "a rule to import, as in <grammar.rule>")
                self.imports.append((token.text[1:-1], token.line))
            else:
                self._rule(self.take("public"))
            self.expect(";", "';'")

    def reference(self, token: Token) -> Expansion:
        if token.text in ("<NULL>", "<VOID>"):
            return Expansion.sequence([]) if token.text == "<NULL>" else Expansion.choice([])
        self.references.append((node := Expansion("rule", token.text[1:-1]), token.line))
        return node

    def _rule(self, public: bool) -> None:
        token = self.expect("rule", "a rule, as in <name> = words;")
        if (name := token.text[1:-1]) in self.rules:
            raise self.error(f"<{name}> is defined twice. Join the two with |.", token.line)
        self.expect("=", "'='")
        self.rules[name] = self.expansion()
        self.public += [name] * public


def read(files: CommandFiles) -> Grammar:
    """In a folder, the commands are the public rules of the grammars that no other imports."""
    parsed = [GrammarFile(path, text) for path, text in files.texts.items()]
    language = files.language_among(grammar.language for grammar in parsed)
    parsed = [grammar for grammar in parsed if grammar.language in (language, None)]
    linker = _Linker(parsed, files)
    mains = [grammar for grammar in parsed if grammar not in linker.imported] or parsed
    starts = [grammar.rules[name] for grammar in mains for name in grammar.public]
    if files.rules:
        rules = {name: rule for grammar in parsed for name, rule in grammar.rules.items()}
        names = [name.strip("<>") for name in files.rules]
        for name in set(names) - set(rules):
            raise unknown("rule", name, rules)
        starts = [rules[name] for name in names]
    if not starts:
        raise parsed[0].error("no rule is public. Write `public` before one, or give --rule.")
    return Grammar(Expansion.choice(Expansion("rule", parts=[rule]) for rule in starts), language)


class _Linker:
    """Resolves references, and loads the grammars that lie beside a file or in package folders."""

    def __init__(self, parsed: list[GrammarFile], files: CommandFiles) -> None:
        self.files, self.waiting = files, list(parsed)
        self.known = {grammar.name: grammar for grammar in parsed}
        self.imported: set[GrammarFile] = set()
        for grammar in self.waiting:
            self._link(grammar)
        keep_words_as_values(rule for grammar in self.waiting for rule in grammar.rules.values())

    def _link(self, grammar: GrammarFile) -> None:
        visible: dict[str, list[Expansion]] = {}
        for full, line in grammar.imports:
            package, _, wanted = full.rpartition(".")
            source = self._load(package, grammar, line)
            for name in source.public if wanted == "*" else [wanted]:
                for alias in {name, f"{package.rpartition('.')[2]}.{name}"}:
                    visible.setdefault(alias, []).append(_public(source, name, grammar, line))
        for name, rule in grammar.rules.items():
            visible[name] = visible[f"{grammar.name.rpartition('.')[2]}.{name}"] = [rule]
        for node, line in grammar.references:
            package, _, name = node.text.rpartition(".")
            if node.text in visible:
                node.parts = list(dict.fromkeys(visible[node.text]))
            elif package:
                node.parts = [_public(self._load(package, grammar, line), name, grammar, line)]
            elif node.text in self.files.slots:
                node.parts = [self.files.slot(node.text)]
            if len(node.parts) != 1:
                cause = (
                    "is imported from two grammars. Name one"
                    if node.parts
                    else "is not defined. Define or import it, or give its values with --slot"
                )
                raise grammar.error(f"the rule <{node.text}> {cause}.", line)

    def _load(self, name: str, user: GrammarFile, line: int) -> GrammarFile:
        if name not in self.known:
            file = _file_of(name, user, line)
            self.known[name] = GrammarFile(file, self.files.read(file))
            self.waiting.append(self.known[name])
        self.imported |= {self.known[name]} - {user}
        return self.known[name]


def _public(source: GrammarFile, name: str, user: GrammarFile, line: int) -> Expansion:
    if name not in source.rules or (name not in source.public and source is not user):
        raise user.error(f"{source.path.name} has no public rule <{name}>. Add one.", line)
    return source.rules[name]


def _file_of(name: str, user: GrammarFile, line: int) -> Path:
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
