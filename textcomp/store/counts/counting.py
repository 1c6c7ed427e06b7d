"""The SQL that counts features, and the stored counts."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from textcomp.errors import TextcompError, unknown
from textcomp.extend.features import Features
from textcomp.store.counts.word_parts import fill_word_parts
from textcomp.store.engine.connection import explained, literal, script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import among, spans
from textcomp.text.tagging import KINDS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

STORE_TOKENS = 1_500_000  # counted by one statement
COLUMNS = {"word": "words", "lemma": "lemmas", "pos": "pos", "rule": "rules"}
_NO_NGRAMS = "SELECT '' AS corpus, '' AS document, '' AS features, '' AS ngram, 0 AS count LIMIT 0"


class MissingAnnotationError(TextcompError):
    """No text has the tags or trees that some features need."""


def definition(features: Features) -> str:
    """What is counted, whatever it is called."""
    return json.dumps(asdict(replace(features, name="", summary="", parts=None)))


def stored_features(connection: "DuckDBPyConnection") -> dict[int, Features]:
    """The features that have a table of counts, by id. They need no plugin to be kept up."""
    rows = connection.execute("FROM store.features ORDER BY id").fetchall()
    return {id_: Features(**json.loads(text) | {"name": name}) for id_, name, text in rows}


def tags_needed(features: Features) -> set[str]:
    """Which of the columns `lemmas` and `pos` the features read."""
    if features.sql:
        read = _names_in(features.sql)["COLUMN_REF"] & {"lemma", "pos"}
    else:
        read = {features.column, *(["pos"] if features.keep else [])} & {"lemma", "pos"}
    return {COLUMNS[column] for column in read}


def tags_asked(query: str) -> set[str]:
    """The same for a user's query, which may also ask a macro for lemmas or tags."""
    names = _names_in(query)
    read = (
        names["COLUMN_REF"] | names["CONSTANT"] | ({"pos"} if "tags" in names["alias"] else set())
    )
    return {COLUMNS[column] for column in read & {"lemma", "pos"}}


@cache
def _names_in(query: str) -> dict[str, set[str]]:
    """A query's column names, constants and aliases, by DuckDB's parser."""
    import duckdb

    names: dict[str, set[str]] = {"COLUMN_REF": set(), "CONSTANT": set(), "alias": set()}

    def visit(node: dict[str, Any]) -> dict[str, Any]:
        names["alias"].add(str(node.get("alias") or node.get("name")).lower())
        if node.get("class") == "COLUMN_REF":
            names["COLUMN_REF"].add(node["column_names"][-1].lower())
        elif node.get("class") == "CONSTANT":
            names["CONSTANT"].update(
                str(v) for part in node.values() if isinstance(part, dict) for v in part.values()
            )
        return node

    with duckdb.connect() as connection:
        tree = connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0]
    json.loads(tree, object_hook=visit)
    return names


def check_countable(database: Database, features: Features, documents: str = "true") -> None:
    """Refuse features that these documents cannot have."""
    exists = f"SELECT 1 FROM store.annotations WHERE {documents} AND {{}} LIMIT 1"
    if features.column == "rule" and not database.value(exists.format("len(rules) > 0")):
        raise MissingAnnotationError(
            f"'{features.name}' needs trees, and these texts have none. Give CoNLL-U or "
            "bracketed trees, or use pos-bigram."
        )
    is_vague = f"list_contains(kinds, {KINDS.index('CONTENT')})"
    if features.keep and "CONTENT" not in features.keep and database.value(exists.format(is_vague)):
        raise TextcompError(
            f"'{features.name}' cannot be counted: these texts mark content words, but not "
            "which are nouns. Use 'content'."
        )


def counting_sql(
    features: Features,
    documents: str | int,
    *,
    stop_words: Collection[str] = (),
    stop_ids: Sequence[int] = (),
) -> str:
    """The query that counts features in one document, or in those that meet a condition.

    A plugin's query does not see `stop_words`, and no run may cover a word in `stop_ids`.
    """
    owner = "document"
    if isinstance(documents, int):  # grouping by one column less is quicker
        owner, documents = f"{documents}::INTEGER", f"document = {documents}"
    if features.sql:
        listed = ", ".join(map(literal, sorted(stop_words)))
        return script("count_rows").format(
            query=features.sql.rstrip("; \n"),
            is_counted=f"word NOT IN ({listed})" if listed else "true",
            documents=documents,
        )
    items, order = COLUMNS[features.column], features.order
    if stop_ids:
        stops = f"list_contains({list(stop_ids)}, pair[2])"
        items = f"list_transform(list_zip({items}, words), lambda pair: if({stops}, NULL, pair[1]))"
    if features.keep:
        for kind in set(features.keep).difference(KINDS):
            raise unknown(f"tag for '{features.name}' to keep:", kind, KINDS)
        wanted = ", ".join(str(KINDS.index(kind)) for kind in features.keep)
        items = f"list_where({items}, list_transform(kinds, lambda kind: kind IN ({wanted})))"
    places = range(1, order + 1)
    slices = [f"items[{n}:{n - order - 1}]" for n in places] if order > 1 else ["items"]
    table = "tagged" if tags_needed(features) else "sentences"
    return script("count_runs").format(
        owner=owner,
        keys=", ".join(f"t{n}" for n in places),
        shifted=", ".join(f"unnest({part}) AS t{n}" for n, part in enumerate(slices, 1)),
        items=items,
        table="annotations" if features.column == "rule" else table,
        documents=documents,
        is_counted=" AND ".join(f"t{n} IS NOT NULL" for n in places) if stop_ids else "true",
    )


def table_for(database: Database, features: Features) -> int:
    """The id of the features' table. It is made if new, and emptied if their definition changed."""
    stored = stored_features(database.connection)
    for id_, old in stored.items():
        if old.name == features.name:
            if definition(old) == definition(features):
                return id_
            drop_table(database, id_)
    id_ = max(stored, default=-1) + 1
    row = [id_, features.name, definition(features)]
    database.execute("INSERT INTO store.features VALUES (?, ?, ?)", row)
    keys = [f"t{n + 1} INTEGER" for n in range(features.order)]
    columns = "ngram VARCHAR" if features.sql else ", ".join(keys)
    database.execute(
        f"CREATE TABLE store.counts_{id_} (document INTEGER, {columns}, count INTEGER)"
    )
    _create_ngrams_view(database.connection)
    return id_


def drop_table(database: Database, id_: int) -> None:
    database.execute(f"DROP TABLE store.counts_{id_}")
    database.execute(f"DELETE FROM store.counted WHERE features = {id_}")
    database.execute(f"DELETE FROM store.features WHERE id = {id_}")


def forget_counts(database: Database, id_: int, documents: str) -> None:
    database.execute(f"DELETE FROM store.counts_{id_} WHERE {documents}")
    database.execute(f"DELETE FROM store.counted WHERE features = {id_} AND {documents}")


def store_counts(database: Database, id_: int, features: Features) -> None:
    """Count the documents that have no counts yet, in the corpora that keep these features."""
    users = (
        f"SELECT corpus FROM store.corpora WHERE list_contains(features, {literal(features.name)})"
    )
    found = database.arrays(
        f"SELECT id, tokens, sentences FROM store.documents WHERE corpus IN ({users}) "
        f"AND id NOT IN (SELECT document FROM store.counted WHERE features = {id_}) ORDER BY id"
    )
    documents = np.array(list(found.values()))
    if not documents.size:
        return
    fill_word_parts(database, features)
    # A plugin's query sees the whole corpus at once.
    portions = [among(found["id"])] if features.sql else list(spans(documents, STORE_TOKENS))
    with (
        database.runtime.progress(f"Counting {features.name}", len(portions)) as advance,
        explained(f"the features '{features.name}' failed: "),
    ):
        for portion in portions:
            database.execute(f"INSERT INTO store.counts_{id_} {counting_sql(features, portion)}")
            advance(1)
    ledger = {"features": np.full_like(found["id"], id_), "document": found["id"]}
    database.append("store.counted", ledger)


def create_views(connection: "DuckDBPyConnection") -> None:
    """Make the documented views and the macros, over whatever schema `store` holds."""
    connection.execute(script("tagged") + script("views"))
    _create_ngrams_view(connection)
    connection.execute(script("macros"))


def _create_ngrams_view(connection: "DuckDBPyConnection") -> None:
    stored = stored_features(connection)
    branches = [_branch(id_, features) for id_, features in stored.items()]
    union = "\nUNION ALL\n".join(branches) or _NO_NGRAMS
    connection.execute(f"CREATE OR REPLACE VIEW main.ngrams AS\n{union}")
    words, bigrams, trigrams = (
        _stored_or_counted(stored, Features(name, "", order=order))
        for order, name in enumerate(("word", "bigram", "trigram"), 1)
    )
    connection.execute(script("id_counts").format(words=words, bigrams=bigrams, trigrams=trigrams))


def _stored_or_counted(stored: dict[int, Features], features: Features) -> str:
    tables = (f"store.counts_{id_}" for id_, each in stored.items() if each.name == features.name)
    return next(tables, f"({counting_sql(features, 'true')})")


def _branch(id_: int, features: Features) -> str:
    places = () if features.sql else range(1, features.order + 1)
    return script("ngrams_runs").format(
        id=id_,
        name=literal(features.name),
        spelling=" || ' ' || ".join(f"w{n}.text" for n in places) or "c.ngram",
        joins="\n".join(f"JOIN store.terms w{n} ON w{n}.id = c.t{n}" for n in places),
    )
