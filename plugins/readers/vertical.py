"""Vertical files, as CWB and Sketch Engine take them: a token on each line, among tags."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from textcomp import Document, Input, Sentence
from textcomp.text.penn import UNIVERSAL as PENN
from textcomp.text.penn import universal_tag

from .tagged_text import UNIVERSAL, Placed, in_documents, is_punctuation

SAMPLE = 5000  # lines from which the meaning of the columns is judged
TEXTS = ("text", "doc")
SENTENCES = ("s", "sentence")
BLOCKS = ("p", "paragraph", "u", "head", "div", "sp", *SENTENCES, *TEXTS)
_STOPS = frozenset(stop + tab for stop in ".!?。" for tab in ("", "\t"))
_TAG = re.compile(r"<(/?)([A-Za-z_][\w.:-]*)((?:\s[^\t]*?)?)(/?)>\s*")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"']+)""")
_DECLARED = re.compile(r"<!-- #vrt positional-attributes: (.*?) *-->")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")  # Sketch Engine's dog-n
_NAMES = {"pos": "tag", "xpos": "tag", "msd": "feats", "lempos": "lemma"}
# TreeTagger's English tags, where they are not the Penn Treebank's.
_AS_PENN = {"NP": "NNP", "NPS": "NNPS", "PP": "PRP", "PP$": "PRP$", "PPZ": "PRP$", "SENT": "."}
_AS_PENN |= {"NNZ": "NN", "NNSZ": "NNS", "NPZ": "NNP", "NPSZ": "NNPS", "IN/that": "IN"}
_AS_PENN |= {f"V{a}{b}": f"VB{b}" for a in "VH" for b in ("", "D", "G", "N", "P", "Z")}


@dataclass(frozen=True)
class Columns:
    """The place of each column, and whether the tags are of a kind that has universal ones."""

    places: dict[str, int]
    has_known_tags: bool
    has_lempos: bool

    def sentence(self, rows: list[list[str]], glued: set[int]) -> Sentence:
        def column(name: str) -> list[str] | None:
            at = self.places.get(name)
            return None if at is None else [row[at] if at < len(row) else "_" for row in rows]

        words = [row[0] for row in rows]
        text = "".join(" " * (n not in glued) + word for n, word in enumerate(words)).lstrip()
        sentence = Sentence(words, text, xpos=column("tag"), feats=column("feats"))
        sentence.deprels, sentence.pos = column("deprel"), column("upos")
        if lemmas := column("lemma"):
            bare = (_LEMPOS.sub("", lemma) for lemma in lemmas) if self.has_lempos else lemmas
            unknown = ("", "_", "<unknown>", "@card@", "[number]")
            sentence.lemmas = [w if x in unknown else x for x, w in zip(bare, words, strict=True)]
        if sentence.xpos and self.has_known_tags and not sentence.pos:
            sentence.pos = list(map(_universal, sentence.xpos, words))
        return sentence


def read(source: Input) -> Iterator[Document]:
    return in_documents(_placed(source), source.options.label_column or "label")


def _placed(source: Input) -> Iterator[Placed]:
    """Each sentence with the name and metadata of its document."""
    columns, name, count = _columns(source), source.name, 0
    inside: dict[str, dict[str, str]] = {}  # the attributes of the open elements
    rows: list[list[str]] = []
    glued: set[int] = set()
    for line in chain(source.lines(), ["</text>"]):
        tag = _TAG.fullmatch(line) if line.startswith("<") else None
        if not tag and line.strip() and not line.startswith(("<!--", "<?")):
            rows.append((html.unescape(line) if ";" in line else line).split("\t"))
        is_loose = inside.keys().isdisjoint(SENTENCES)
        is_end = tag[2] in BLOCKS if tag else is_loose and (not line or line[:2] in _STOPS)
        if rows and is_end:
            kept = (v for k, v in inside.items() if k in TEXTS or source.options.group_by)
            metadata = {key: value for each in kept for key, value in each.items() if key != "id"}
            yield name, metadata, columns.sentence(rows, glued)
            rows, glued = [], set()
        if tag and tag[2] == "g":
            glued.add(len(rows))
        elif tag and tag[1]:
            inside.pop(tag[2], None)
        elif tag and not tag[4]:
            given = {k: html.unescape(v.strip("\"'")) for k, v in _ATTRIBUTE.findall(tag[3])}
            inside.pop(tag[2], None)
            own = given.get(source.options.name_column or "id")
            if tag[2] in TEXTS and (own or inside.keys().isdisjoint(TEXTS)):
                count += 1
                name = own or f"{source.name}/{count}"
            inside[tag[2]] = given


def _columns(source: Input) -> Columns:
    """The columns that the file declares, or else those that its first tokens show."""
    lines = list(islice(source.lines(), SAMPLE))
    rows = [line.split("\t") for line in lines if "\t" in line and line[0].isalpha()]
    values = dict(enumerate(zip(*rows, strict=False)))
    words = values.pop(0, ())

    def share(at: int, test: Callable[[str, str], bool]) -> float:
        return sum(map(test, values[at], words)) / len(words)

    if declared := _DECLARED.search(source.head):
        names = [name.rstrip("/") for name in declared[1].split()]
        places = {_NAMES.get(name, name): at for at, name in enumerate(names)}
    else:
        places = {}
        for name, test in _LOOKS_LIKE.items():
            free = [at for at in values if at not in places.values() and share(at, test) > 0.5]
            if name == "lemma":  # not a copy of the word in lower case
                free.sort(key=lambda at: share(at, lambda value, word: value == word.lower()) == 1)
            places |= {name: free[0]} if free else {}
    tags, lemmas = places.get("tag", 0), places.get("lemma", 0)
    return Columns(
        places,
        tags in values and share(tags, lambda tag, word: _universal(tag, word) != "X") > 0.9,
        lemmas in values and share(lemmas, lambda lemma, _: bool(_LEMPOS.search(lemma))) > 0.9,
    )


_LOOKS_LIKE: dict[str, Callable[[str, str], bool]] = {
    "lemma": lambda value, word: _LEMPOS.sub("", value)[:2].lower() == word[:2].lower(),
    "upos": lambda value, _: value in UNIVERSAL and value != "SUBST",
    "feats": lambda value, _: "=" in value,
    "tag": lambda value, _: value[:1].isalpha(),
}


def _universal(tag: str, word: str) -> str:
    tag = _AS_PENN.get(tag, tag)
    if is_punctuation(word):
        return "PUNCT"
    return universal_tag(tag, word, "", []) if tag in PENN else UNIVERSAL.get(tag, "X")


def recognises(source: Input) -> bool:
    if _DECLARED.match(source.head):
        return True
    lines = source.first_lines
    tokens = [line for line in lines if not line.startswith("<")]
    is_tagged = any(re.match(r"<(?:text|doc|s)[ >]", line) for line in lines[:3])
    return is_tagged and bool(tokens) and all("\t" in line and "</" not in line for line in tokens)
