"""A query, as a phrase or in CQL, made ready to search a corpus."""

import re
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.extend.features import Features
from textcomp.store.corpus import Corpus
from textcomp.store.engine.connection import explained, literal, script
from textcomp.store.engine.spans import spans
from textcomp.store.search import cql
from textcomp.store.search.matching import matches

COLUMNS = {"word": "words", "lemma": "lemmas", "pos": "pos"}
TREEBANK_COLUMNS = {"tag": "xpos", "feats": "feats", "deprel": "deprels"}
MATCHED_TOKENS = 1_000_000  # at a time
LONGEST_QUERY = 1_000  # characters
# A test that some of the first pass, and none of the second, asks for punctuation.
SIGNS = (*',.;:!?"()“”—、。', "PUNCT", "punct", "``", "''")
WORDS = ("a", "x", "1", "the", "NN", "VB", "NOUN", "VERB", "nsubj")


class Query(Protocol):
    """What finds hits, and puts them in a table (document, sentence, first, last)."""

    def search(self, documents: np.ndarray, sentences: str, table: str, most: int) -> None:
        """Search the sentences that meet a condition, which lie in these documents.

        It may stop once it has added `most` hits, unless that is 0.
        """

    def explain_nothing(self) -> str:
        """Why there may have been no hit."""


def read_query(corpus: Corpus, query: str) -> Query:
    """CQL if it starts with a bracket, or else a phrase as typed."""
    if len(query) > LONGEST_QUERY:
        raise TextcompError(f"the query has over {LONGEST_QUERY:,} characters. Shorten it.")
    corpus.prepare(Features("word", ""))
    corpus.make_views()
    return _Pattern(corpus, query) if cql.is_cql(query) else _Phrase(corpus, query)


def token_column(corpus: Corpus, attribute: str) -> str:
    """The column of `store.tagged` with an attribute. Lemmas and parts of speech are found now."""
    if attribute in COLUMNS:
        corpus.prepare(Features(attribute, "", column=attribute))  # type: ignore[arg-type]
        return COLUMNS[attribute]
    column = TREEBANK_COLUMNS[attribute]
    have = f"SELECT document FROM store.annotations WHERE len({column}) > 0"
    query = f"SELECT name FROM scratch.rows WHERE tokens > 0 AND id NOT IN ({have}) ORDER BY row"
    lacking = corpus.database.arrays(query)["name"]
    if len(lacking) == np.count_nonzero(corpus.sizes):
        raise TextcompError(
            f"'{attribute}' comes only from a treebank, and these texts have none. Use pos, which "
            'any text can get, as in [pos="VERB"]. If an older textcomp stored your treebank, '
            "`add` it again."
        )
    if len(lacking):
        corpus.runtime.notes.add(f"No {attribute} is stored for {some(lacking)}.")
    return column


def passing(corpus: Corpus, value: cql.Value) -> np.ndarray:
    """By term id, whether a term passes a test. The last entry is for a token without a value."""
    is_cased = any(keep_case for keep_case, _ in corpus.word_rules)
    is_word = value.attribute in ("word", "lemma")
    any_case = value.any_case or value.attribute == "pos" or (is_word and not is_cased)
    pattern = f"store.normal(store.straight({literal(value.pattern)}))"
    pattern = pattern if is_word else literal(value.pattern)
    pattern = f"regexp_escape({pattern})" if value.is_literal else pattern
    frame = r"(?:.*\|)?(?:{})(?:\|.*)?" if value.attribute == "feats" else "{}"
    test = f"regexp_full_match(text, format('{'(?i)' * any_case}{frame}', {pattern}))"
    listed = "SELECT id, text FROM store.terms UNION ALL SELECT -1, '_'"
    with explained(f"{value} is no regular expression: ", r"Put \ before a sign to mean itself."):
        ids = corpus.database.arrays(f"SELECT id FROM ({listed}) WHERE {test}")["id"]
    passes = np.zeros(corpus.database.next_id("terms") + 1, bool)
    passes[ids] = True
    return passes


class _Phrase:
    def __init__(self, corpus: Corpus, phrase: str) -> None:
        self.corpus, self.phrase = corpus, phrase
        # With a word's id as a constant, DuckDB passes quickly over the sentences that lack it.
        is_plain = re.fullmatch(r"[a-zA-Z*? ]+", phrase)
        words = list(filter(str.isalpha, phrase.lower().split()[:3])) if is_plain else []
        self.needed = corpus.database.value(script("search/rarest"), [words]) if words else None

    def search(self, documents: np.ndarray, sentences: str, table: str, most: int) -> None:
        options = f"is_exact := {self.needed is not None}, is_shown := false"
        hits = f"store.hits({literal(self.phrase)}, NULL, {options})"
        sieve = "true" if self.needed is None else f"list_contains(words, {self.needed})"
        first = f"ORDER BY document, sentence, first LIMIT {most}" if most else ""
        try:
            with explained(way_out=""):
                self.corpus.database.execute(
                    f"INSERT INTO {table} SELECT document, sentence, first, last FROM {hits} "
                    f"WHERE {sentences} AND {sieve} {first}"
                )
        except TextcompError as error:
            raise TextcompError(str(error).removeprefix("Invalid Input Error: ").strip()) from error

    def explain_nothing(self) -> str:
        if re.search(r"\w\?(\s|$)", self.phrase):
            return "In a word, ? stands for one letter. Put a space before a question mark."
        if re.fullmatch(r"""\s*["'“‘].*["'”’]\s*""", self.phrase):
            return "The quotation marks were searched for too. A phrase needs none."
        if re.search(r"\(.*\|.*\)", self.phrase):
            return "The brackets were searched for too. A choice needs none, as in a|the man."
        if tagged := re.search(r"(\w+)[_/]([A-Z]+)\b", self.phrase):
            return f'A tag goes in CQL, as in [word="{tagged[1]}" & pos="NOUN"].'
        if re.search(r"[^\w\s*?|]", self.phrase):
            return (
                "Punctuation must be there as typed, and a hit is made of whole words within one "
                'sentence. A regular expression goes in CQL, as in [word="colou?r"].'
            )
        return 'A query matches whole words. For other forms try word*, or [lemma="word"].'


class _Pattern:
    def __init__(self, corpus: Corpus, query: str) -> None:
        self.corpus, self.pattern = corpus, cql.parse(query)
        tests = list(cql.values(self.pattern))
        self.columns = {v.attribute: token_column(corpus, v.attribute) for v, _ in tests}
        self.passing = {value: passing(corpus, value) for value, _ in tests}
        self.unseen = dict.fromkeys(self.passing)
        if not all(punctuation for _, punctuation in corpus.word_rules):
            self._refuse_punctuation([value for value, is_negated in tests if not is_negated])

    def search(self, documents: np.ndarray, sentences: str, table: str, most: int) -> None:
        added = 0
        for found in self._read(documents, sentences):
            passes = {v: each[found[v.attribute].values] for v, each in self.passing.items()}
            self.unseen = {value: None for value in self.unseen if not passes[value].any()}
            offsets = np.concatenate([[0], np.cumsum(found["size"])])
            rows, first, last = matches(self.pattern, passes, offsets)
            places = {name: found[name][rows] for name in ("document", "sentence")}
            self.corpus.database.append(table, places | {"first": first, "last": last})
            if 0 < most <= (added := added + len(rows)):
                return

    def explain_nothing(self) -> str:
        if not self.unseen:
            return "Each part of the query occurs, but not in this order within one sentence."
        advice = ""
        if any(value.attribute == "pos" for value in self.unseen):
            advice = " `frequencies --features pos` lists the parts of speech."
        elif any(re.search(r"\w['’ -]\w", value.pattern) for value in self.unseen):
            advice = " A value is one token. A phrase finds words however they were split."
        return f"No token has {some(self.unseen)}.{advice}"

    def _read(self, documents: np.ndarray, sentences: str) -> Iterator[dict]:
        table = "sentences" if set(self.columns) <= {"word"} else "tagged"
        listed = "".join(
            f", {c if c == 'words' else f'list_resize(coalesce({c}, []), len(words), -1)'} AS {a}"
            for a, c in self.columns.items()
        )
        for span in spans(documents, MATCHED_TOKENS, split=True):
            found = self.corpus.database.arrays(
                f"SELECT document, sentence, len(words) AS size{listed} FROM store.{table} "
                f"WHERE {span} AND {sentences}"
            )
            if len(found["size"]):
                yield found

    def _refuse_punctuation(self, tests: list[cql.Value]) -> None:
        query = "SELECT list_filter(?, lambda probe: regexp_full_match(probe, ?))"
        for value in tests:
            pattern = re.escape(value.pattern) if value.is_literal else value.pattern
            found = set(self.corpus.database.value(query, [[*SIGNS, *WORDS], pattern]))
            if value.attribute in ("word", "lemma"):
                found -= {"PUNCT", "punct"}
            if found and not found & set(WORDS):
                raise TextcompError(
                    f"{value} asks for punctuation, which is not stored as words here. Type a "
                    "phrase, as in 'however ,', or read the texts with --keep-punctuation."
                )
