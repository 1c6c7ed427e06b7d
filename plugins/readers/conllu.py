"""CoNLL-U and CoNLL-U Plus treebanks: each `newdoc` starts a document."""

import re
from collections.abc import Iterator
from itertools import chain

from textcomp import Document, Input, Sentence

from .tagged_text import Placed, in_documents

_WORD = re.compile(r"^1\t(?:[^\t\n]+\t){5}[\d_]+(?:\t[^\t\n]+){3}$", re.MULTILINE)
_START = re.compile(r"# (?:newdoc|sent_id|global\.columns)")
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL = range(8)


def read(source: Input) -> Iterator[Document]:
    return in_documents(_placed(source))


def recognises(source: Input) -> bool:
    return bool(_START.match(source.head) or ("\t" in source.head and _WORD.search(source.head)))


def _placed(source: Input) -> Iterator[Placed]:
    """Each sentence with the name and metadata of its document."""
    name, count = source.name, 0
    metadata: dict[str, str] = {}
    for comments, rows in _blocks(source):
        if "newdoc" in comments or "newdoc id" in comments:
            count += 1
            name = comments.get("newdoc id") or f"{source.name}/{count}"
            metadata = {k[6:]: v for k, v in comments.items() if k.startswith("meta::")}
        known = metadata | comments if source.options.group_by else metadata
        yield name, known, _sentence(rows, comments.get("text"))


def _blocks(source: Input) -> Iterator[tuple[dict[str, str], list[list[str]]]]:
    """The comments and the syntactic words of each sentence."""
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    declared: list[str] = []
    for number, line in enumerate(chain(source.lines(), [""]), 1):
        fields = line.split("\t")
        if declared and line.strip() and line[0] != "#":
            fields = _in_usual_order(fields, declared, len(rows) + 1)
        is_word = len(fields) >= 10 and fields[ID].isdecimal()
        if rows and (fields[ID] == "1" if is_word else not line.strip() or line[0] == "#"):
            yield comments, rows
            comments, rows = {}, []
        if is_word:
            rows.append(fields)
        elif line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
            if key.strip() == "global.columns" and "FORM" not in (declared := value.split()):
                raise source.error("the columns lack FORM, which holds the words. Add it.", number)
        elif line.strip() and not _RANGE_OR_EMPTY_NODE.fullmatch(fields[ID]):
            expected = " ".join(declared) or "a word's number and 9 more fields"
            raise source.error(f"expected {expected}, separated by tabs. Mend the line.", number)


def _in_usual_order(fields: list[str], declared: list[str], place: int) -> list[str]:
    """CoNLL-U Plus declares its columns, and may leave any out."""
    if len(fields) < len(declared):
        return fields[:1]
    given = {"ID": str(place)} | dict(zip(declared, fields, strict=False))
    return [given.get(column, "_") for column in COLUMNS]


def _sentence(rows: list[list[str]], text: str | None) -> Sentence:
    sentence = Sentence([row[FORM] for row in rows], text)
    if any(row[LEMMA] != "_" for row in rows):
        sentence.lemmas = [row[FORM] if row[LEMMA] == "_" else row[LEMMA] for row in rows]
    if any(row[UPOS] != "_" for row in rows):
        sentence.pos = ["X" if row[UPOS] == "_" else row[UPOS] for row in rows]
        if any(row[HEAD] != "_" for row in rows):
            sentence.rules = _rules(rows)
    sentence.xpos, sentence.feats, sentence.deprels = (
        values if (values := [row[column] for row in rows]).count("_") < len(rows) else None
        for column in (XPOS, FEATS, DEPREL)
    )
    return sentence


def _rules(rows: list[list[str]]) -> list[str]:
    """For each head, its dependents' relations in order, with `*` in its own place."""
    heads = {row[HEAD] for row in rows}
    children: dict[str, list[str]] = {head: [] for head in heads}
    for row in rows:
        children[row[HEAD]].append(row[DEPREL])
        if row[ID] in heads:
            children[row[ID]].append("*")
    return [f"{row[UPOS]} -> {' '.join(children[row[ID]])}" for row in rows if row[ID] in heads]
