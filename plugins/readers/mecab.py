"""The output of MeCab with IPADIC or UniDic: a file is one document."""

import csv
from collections.abc import Iterator
from itertools import chain

from textcomp import Document, Input, Sentence

from .tagged_text import in_parts, is_punctuation

_TAGS = {
    "ADJ": "形容詞 形状詞 名詞,形容動詞語幹",
    "ADP": "助詞",
    "ADV": "副詞",
    "AUX": "助動詞 動詞,非自立 動詞,接尾 形状詞,助動詞語幹",
    "CCONJ": "接続詞",
    "DET": "連体詞",
    "INTJ": "感動詞 フィラー",
    "NOUN": "名詞",
    "NUM": "名詞,数 名詞,数詞",
    "PART": "助詞,終助詞 接頭詞 接頭辞 接尾辞 名詞,非自立",
    "PRON": "代名詞 名詞,代名詞",
    "PROPN": "名詞,固有名詞",
    "SCONJ": "助詞,接続助詞 助詞,準体助詞",
    "SYM": "記号 補助記号",
    "VERB": "動詞",
}
UNIVERSAL = {tag: universal for universal, tags in _TAGS.items() for tag in tags.split()}
START = r"[^\t\n]+\t(?:[^\t\n]*\t){0,3}\w{1,3}[詞号][,\t-]"
_IPADIC_FIELDS = 11  # at most; UniDic has more, and its lemma one place later


def read(source: Input) -> Iterator[Document]:
    return in_parts(source.name, _sentences(source), language="ja")


def _sentences(source: Input) -> Iterator[Sentence]:
    tokens: list[tuple[str, str, str]] = []
    for number, line in enumerate(chain(source.lines(), ["EOS"]), 1):
        if line.strip() == "EOS" and tokens:
            words, lemmas, tags = map(list, zip(*tokens, strict=True))
            yield Sentence(words, "".join(words), lemmas, tags)
            tokens = []
        elif "\t" in line.rstrip():
            tokens.append(_token(line.split("\t")))
        elif line.strip() not in ("", "EOS") and not line.startswith(("* ", "#")):
            raise source.error("expected a word, a tab and its features. Mend the line.", number)


def _token(fields: list[str]) -> tuple[str, str, str]:
    """The word, its lemma and its universal tag."""
    word = fields[0]
    if len(fields) > 4:  # UniDic's own layout: word, two readings, lemma, part of speech
        features, lemma = fields[4].split("-"), fields[3]
    else:
        features = next(csv.reader([fields[1][:10_000]]), [])
        lemma = "".join(features[6 + (len(features) > _IPADIC_FIELDS) :][:1])
    tag = UNIVERSAL.get(",".join(features[:2])) or UNIVERSAL.get("".join(features[:1]), "X")
    lemma = word if lemma in ("", "*") else lemma.partition("-")[0] or lemma
    return word, lemma, "PUNCT" if is_punctuation(word) else tag
