"""The table `word_parts`, for features that count the parts of words, such as their phones."""

from textcomp.errors import blame
from textcomp.extend.features import Features
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database

TABLE = "word_parts"


def fill_word_parts(database: Database, features: Features, language: str | None = None) -> None:
    """Split each distinct word, if the features read the table. `language` may have a region."""
    if TABLE not in (features.sql or ""):
        return
    registry = database.runtime.registry
    if (split := features.parts or registry.features(features.name).parts) is None:
        return
    database.execute(script("word_parts"))
    for own, words in database.rows(f"SELECT language, list(word) FROM {TABLE}_wanted GROUP BY 1"):
        with blame(features.name):
            parts = [" ".join(each) for each in split(words, language or own, database.runtime)]
        with database.offered({"language": [own] * len(words), "word": words, "parts": parts}):
            database.execute(
                f"INSERT INTO {TABLE} SELECT language, word, string_split(parts, ' ') FROM offered"
            )
