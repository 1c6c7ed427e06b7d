"""Tags the documents that need it, and stores the tags."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial

import numpy as np

from textcomp.errors import some
from textcomp.executor import map_locally
from textcomp.ragged import Coded, Ragged, Words
from textcomp.store.counting import MissingAnnotationError
from textcomp.store.database import Database
from textcomp.store.spans import among, spans
from textcomp.text.specs import Tagger
from textcomp.text.tagging import TaggingJob, kind_numbers, tag
from textcomp.text.tokenising import WordRules

JOB_TOKENS = 250_000
SLOW_JOB_TOKENS = 40_000  # for a tagger that holds the GIL

# Documents with a sentence that its reader left without the column {column}.
_LACKING = """
SELECT d.id, d.name, d.language, d.tokenizer, d.tokens, d.sentences,
       c.keep_case, c.keep_punctuation, c.tagger, t.tagger, t.version
FROM store.documents d
JOIN store.corpora c USING (corpus)
LEFT JOIN store.taggings t ON t.document = d.id
LEFT JOIN (SELECT document, count(*) AS given FROM store.annotations WHERE {has} GROUP BY ALL) a
    ON a.document = d.id
WHERE d.sentences > coalesce(a.given, 0) AND ($corpus IS NULL OR d.corpus = $corpus)
ORDER BY d.id
"""


def ensure_tags(
    database: Database, columns: set[str], named: str | None, corpus: str | None = None
) -> list[int]:
    """Tag documents that lack `columns` (pos, lemmas) or had another tagger; return their ids."""
    has = " AND ".join(f"len({column}) > 0" for column in sorted(columns))
    lacking = database.rows(_LACKING.replace("{has}", has), {"corpus": corpus})
    registry = database.runtime.registry
    groups: dict[tuple, list[tuple[int, int, int]]] = defaultdict(list)
    untaggable = []
    for id_, name, language, tokenizer, tokens, sentences, *rules, kept, was, version in lacking:
        if was and not named and ("tagger", kept or was) not in registry.origins:
            continue  # tagged by a plugin that is not loaded now
        if not (tagger := _choose(database, named or kept, language)):
            untaggable.append(f"{name} ({language})")
        elif (was, version) != (tagger.name, registry.version("tagger", tagger.name)):
            groups[tagger.name, tokenizer, WordRules(*rules)].append((id_, tokens, sentences))
    _report(database, untaggable, len(lacking), corpus)
    tagged: list[int] = []
    for (name, tokenizer, word_rules), members in groups.items():
        _tag_group(database, name, tokenizer, word_rules, np.array(members).T)
        tagged += [member[0] for member in members]
    return tagged


def _choose(database: Database, named: str | None, language: str) -> Tagger | None:
    registry = database.runtime.registry
    if named:
        return registry.get("tagger", named)
    return next((t for t in reversed(registry.all("tagger")) if language in t.languages), None)


def _report(database: Database, untaggable: list[str], lacking: int, corpus: str | None) -> None:
    if not untaggable:
        return
    cause = f"no tagger serves the language of {some(untaggable, 3)}"
    filled = (
        "SELECT count(*) FROM store.documents WHERE tokens > 0 AND corpus = coalesce(?, corpus)"
    )
    if len(untaggable) == lacking == database.value(filled, [corpus]):
        raise MissingAnnotationError(
            f"{cause}. Give --language or --tagger, or use untagged features."
        )
    database.runtime.notes.add(f"Not tagged, since {cause}. --language or --tagger changes that.")


def _tag_group(
    database: Database, name: str, tokenizer: str | None, rules: WordRules, members: np.ndarray
) -> None:
    runtime, target, ids = database.runtime, database.target, members[0]
    holds_gil = runtime.registry.get("tagger", name).holds_gil
    terms, started = database.terms(), deque[TaggingJob]()

    def jobs() -> Iterator[TaggingJob]:
        for span in spans(members, SLOW_JOB_TOKENS if holds_gil else JOB_TOKENS, split=True):
            found = database.arrays(f"FROM store.sentences WHERE {span}")
            used = np.flatnonzero(np.bincount(found["words"].values))
            codes = np.zeros(len(terms), np.int32)
            codes[used] = np.arange(len(used))
            tokens = Coded([terms[term] for term in used.tolist()], codes[found["words"].values])
            words = Words(tokens, found["words"].offsets)
            place = (found["document"], found["sentence"])
            started.append(TaggingJob(name, tokenizer, rules, *place, found["text"], words))
            yield started[-1]

    for table in ("tags", "taggings"):
        database.execute(f"DELETE FROM {target}.{table} WHERE {among(ids)}")
    with runtime.progress("Tagging", members[1].sum()) as advance:
        work = partial(tag, runtime.registry)
        for tags in map_locally(work, jobs(), lambda job: holds_gil, runtime.registry):
            job = started.popleft()
            offsets = job.words.offsets
            columns = {
                "document": job.documents,
                "sentence": job.numbers,
                "lemmas": database.lists_of(Words(tags.lemmas, offsets)),
                "pos": database.lists_of(Words(tags.pos, offsets)),
                "kinds": Ragged(kind_numbers(tags.pos.values).take(tags.pos.codes), offsets),
            }
            database.append(f"{target}.tags", columns)
            advance(len(tags.pos))
    version = runtime.registry.version("tagger", name)
    columns = {"document": ids, "tagger": [name] * len(ids), "version": [version] * len(ids)}
    database.append(f"{target}.taggings", columns)
