"""Tags the documents that need it, and stores the tags."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from textcomp.errors import TextcompError, some
from textcomp.executor import map_locally
from textcomp.extend.registry import Registry
from textcomp.kernels.threads import thread_count
from textcomp.ragged import Coded, Ragged, Words
from textcomp.store.counts.counting import MissingAnnotationError
from textcomp.store.engine.connection import script
from textcomp.store.engine.database import Database
from textcomp.store.engine.spans import among, spans
from textcomp.text.specs import Tagger
from textcomp.text.tagging import TaggingJob, TaggingPlan, compact, kind_numbers, tag
from textcomp.text.tokenising import WordRules

# Tokens in a job. Each job looks its distinct words up again, so they are as large as may be.
JOB_TOKENS = (100_000, 800_000)
JOB_BYTES_PER_TOKEN = 400  # of the database's memory, for each thread
SLOW_JOB_TOKENS = 40_000  # for a tagger that holds the GIL
NO_TAGGER = "Add a tagger plugin, or use features that need none."


@dataclass(frozen=True)
class _Choice:
    """The best tagger of a language, if any, and how to get a better one."""

    tagger: Tagger | None
    version: str = ""
    advice: str = NO_TAGGER


@dataclass(frozen=True)
class _Unserved:
    """Documents that no tagger can give what they lack."""

    language: str
    count: int
    example: str
    advice: str


def ensure_tags(
    database: Database, columns: set[str], named: str | None, corpus: str | None = None
) -> list[int]:
    """Tag documents that lack `columns` (pos, lemmas) or had another tagger; return their ids.

    A `corpus` that is kept tagged also gets whatever else its taggers give.
    """
    is_kept = database.value("SELECT tagged FROM store.corpora WHERE corpus = ?", [corpus])
    wanted = {"lemmas", "pos"} if is_kept else columns
    asked = {"corpus": corpus} | {column: column in wanted for column in ("lemmas", "pos")}
    registry = database.runtime.registry
    plans: dict[tuple[TaggingPlan, str], list[int]] = defaultdict(list)
    unserved: dict[str, list[_Unserved]] = defaultdict(list)
    for row in database.rows(script("untagged"), asked) if wanted else ():
        language, tokenizer, *rules, kept, was, version, has_pos, needs, ids, example = row
        if was and not named and not registry.has("tagger", kept or was):
            continue  # tagged by a plugin that is not loaded now
        choice = _choose(registry, named or kept, language, is_optional=bool(was and not named))
        tagger = choice.tagger
        if has_pos and not named and not (tagger and tagger.gives_pos):
            continue  # tagged by a model that is not installed now
        if tagger and (was, version) != (tagger.name, choice.version):
            plan = TaggingPlan(tagger.name, tokenizer, language, WordRules(*rules))
            plans[plan, choice.version] += ids if tagger.gives_pos or "lemmas" in needs else []
        for column in needs:
            if not (tagger.gives_pos or column == "lemmas" if tagger else was):
                unserved[column].append(_Unserved(language, len(ids), example, choice.advice))
    for column in sorted(unserved):
        is_all = sum(group.count for group in unserved[column]) == _filled(database, corpus)
        _report(database, column, unserved[column], is_fatal=is_all and column in columns)
    for (plan, version), ids in plans.items():
        if ids:
            _tag_documents(database, plan, version, np.sort(ids))
    return [document for ids in plans.values() for document in ids]


def _choose(registry: Registry, named: str | None, language: str, is_optional: bool) -> _Choice:
    """The named tagger, or the language's own, or one with a model for it; a lemmatiser last."""
    if named:
        candidates = [registry.get("tagger", named)]
    else:
        taggers = registry.all("tagger")[::-1]
        candidates = [each for each in taggers if language in each.languages]
        candidates += sorted((t for t in taggers if t.model), key=lambda t: not t.gives_pos)
    advice = []
    for tagger in candidates:
        try:
            model = f" {tagger.model(language)}" if tagger.model else ""
        except TextcompError as error:
            if named and not is_optional:
                raise
            advice.append(str(error))
            continue
        version = registry.version("tagger", tagger.name) + model
        return _Choice(tagger, version, advice[0] if advice else NO_TAGGER)
    return _Choice(None, advice=advice[0] if advice else NO_TAGGER)


def _filled(database: Database, corpus: str | None) -> int:
    query = "SELECT count(*) FROM store.documents WHERE tokens > 0 AND corpus = coalesce(?, corpus)"
    return database.value(query, [corpus])


def _report(database: Database, column: str, groups: list[_Unserved], is_fatal: bool) -> None:
    languages = some(dict.fromkeys(f"'{group.language}'" for group in groups), 3)
    advice = " ".join(list(dict.fromkeys(group.advice for group in groups))[:3])
    kind = "parts of speech" if column == "pos" else "lemmas"
    cause = (
        f"no tagger gives {kind} for the language {languages}, as in {groups[0].example}. {advice}"
    )
    if is_fatal:
        raise MissingAnnotationError(cause)
    database.runtime.notes.add(f"Not tagged, since {cause}")


def _tag_documents(database: Database, plan: TaggingPlan, version: str, ids: np.ndarray) -> None:
    runtime, target = database.runtime, database.target
    holds_gil = runtime.registry.get("tagger", plan.tagger).holds_gil
    query = f"SELECT id, tokens, sentences FROM store.documents WHERE {among(ids, 'id')} ORDER BY 1"
    members = np.array(list(database.arrays(query).values()))
    fitting = runtime.resources.database_memory // JOB_BYTES_PER_TOKEN
    size = int(np.clip(min(members[1].sum() // 2, fitting) // thread_count(), *JOB_TOKENS))
    terms, started = database.terms(), deque[TaggingJob]()

    def jobs() -> Iterator[TaggingJob]:
        for span in spans(members, SLOW_JOB_TOKENS if holds_gil else size, split=True):
            found = database.arrays(f"FROM store.sentences WHERE {span}")
            tokens = Coded(terms, found["words"].values)
            # A job that may go to another process takes only its own terms.
            words = Words(compact(tokens) if holds_gil else tokens, found["words"].offsets)
            started.append(TaggingJob(found["document"], found["sentence"], found["text"], words))
            yield started[-1]

    for table in ("tags", "taggings"):
        database.execute(f"DELETE FROM {target}.{table} WHERE {among(ids)}")
    with runtime.progress("Tagging", members[1].sum()) as advance:
        work = partial(tag, runtime.registry, plan)
        for tags in map_locally(work, jobs(), lambda job: holds_gil, runtime.registry):
            job = started.popleft()
            offsets = job.words.offsets
            pos = Words(tags.pos, offsets if len(tags.pos) else np.zeros_like(offsets))
            columns = {
                "document": job.documents,
                "sentence": job.numbers,
                "lemmas": database.lists_of(Words(tags.lemmas, offsets)),
                "pos": database.lists_of(pos),
                "kinds": Ragged(kind_numbers(tags.pos.values).take(tags.pos.codes), pos.offsets),
            }
            database.append(f"{target}.tags", columns)
            advance(len(tags.lemmas))
    each = np.zeros(len(ids), np.int32)
    record = {"tagger": Coded([plan.tagger], each), "version": Coded([version], each)}
    database.append(f"{target}.taggings", {"document": ids} | record)
