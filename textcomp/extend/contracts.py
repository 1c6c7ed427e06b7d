"""Checks of what outside plugins return, so that a mistake is an error that names the plugin.

Each check takes the call, its result and its arguments, and gives the result back.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from textcomp.charts import Heatmap
from textcomp.errors import TextcompError, blame
from textcomp.extend.field_types import misfit
from textcomp.findings import Findings
from textcomp.ragged import Coded, Words
from textcomp.records import Document, Tags

Check = Callable[..., Any]

# The fields in which charts name columns.
_CHARTED = ("x", "y", "label", "group", "value", "facet", "source", "target", "weight", "tooltip")
# A measure's `term` is compiled into the loops, so it is tried on these shares beforehand.
_TERM_PROBE = np.array([0, 0, 0.5, 0.25]), np.array([0, 0.5, 0, 0.5])


class _BreachError(Exception):
    """A broken rule of a hook, worded to follow the function's name."""


@dataclass(frozen=True)
class _Checked:
    function: Callable[..., Any]
    check: Check
    item: Any  # what the plugin registered
    role: str
    origin: str

    def __call__(self, *arguments: Any) -> Any:
        return self.within(lambda: self.check(self, self.function(*arguments), *arguments))

    def within(self, work: Callable[[], Any]) -> Any:
        with blame(self.origin):
            try:
                return work()
            except _BreachError as breach:
                message = f"plugin '{self.origin}' failed: {self.role} {breach}. Fix or remove it."
                raise TextcompError(message) from None


def checked(kind: str, item: Any) -> Any:
    """A copy of what a plugin registers, whose functions are held to their hook's rules."""
    _require(item.name, f"a {kind} needs a name", TypeError)
    _require(not (wrong := misfit(item)), f"'{item.name}' must give {wrong}", TypeError)
    is_tidy = all(re.fullmatch(r"\.[^A-Z]+", each) for each in getattr(item, "extensions", ()))
    _require(is_tidy, "extensions must be in lower case, with the dot", TypeError)
    _require(getattr(item, "order", 1) > 0, "the order must be 1 or more", TypeError)
    if kind == "measure" and item.term:
        with np.errstate(all="ignore"):
            _Checked(item.term, _terms, item, "`term`", item.name)(*_TERM_PROBE)
    functions = {
        field: _Checked(function, check, item, f"`{field}`", item.name)
        for field, check in _CONTRACTS.get(kind, {}).items()
        if (function := getattr(item, field))
    }
    return replace(item, **functions)


def checked_analysis(function: Callable[..., Any], origin: str) -> Callable[..., Any]:
    """An analysis that is held to its hook's rules. It takes keywords only."""
    return lambda **bound: _Checked(partial(function, **bound), _findings, None, "it", origin)()


def _require(holds: object, rule: str, error: type[Exception] = _BreachError) -> None:
    if not holds:
        raise error(rule)


def _instance(value: Any, *kinds: str, what: str = "must return") -> Any:
    """Classes go by name, since most belong to higher layers."""
    is_kind = any(each.__name__ in kinds for each in type(value).__mro__)
    _require(is_kind, f"{what} a {kinds[0]}, not a {type(value).__name__}")
    return value


def _record(value: Any, *kinds: str, what: str = "must return") -> Any:
    """As `_instance`, for a dataclass whose fields must have their declared types too."""
    _require(not (wrong := misfit(_instance(value, *kinds, what=what))), f"must give {wrong}")
    return value


def _parallel(columns: Iterable[Any], rule: str) -> None:
    _require(len({len(column) for column in columns if column is not None}) < 2, rule)


def _returns(kind: str, _: _Checked, value: Any, *arguments: Any) -> Any:
    return _instance(value, kind)


def _strings(values: Any, what: str) -> Any:
    is_list = isinstance(values, Iterable) and not isinstance(values, str)
    _require(is_list, f"must give {what} as a list of strings, not a {type(values).__name__}")
    for value in values:
        _require(isinstance(value, str), f"must give {what} as strings, not {value!r}")
    return values


def _numbers(values: Any, shape: tuple[int, ...], what: str) -> np.ndarray:
    array = np.asarray(values)
    _require(array.dtype.kind in "biuf", f"must give {what} as numbers")
    _require(array.shape == shape, f"gave {what} of shape {array.shape}, and {shape} is needed")
    return array


def _documents(call: _Checked, parts: Any, source: Any) -> Iterator[Any]:
    rest, end = call.within(lambda: iter(parts)), object()

    def following() -> Any:
        return part if (part := next(rest, end)) is end else _part(part)

    while (part := call.within(following)) is not end:
        yield part


def _part(part: Any) -> Any:
    if not isinstance(_record(part, "Document", "DocumentBatch", what="must yield"), Document):
        columns = (part.names, part.texts, part.labels, *part.metadata.values())
        _parallel(columns, "must give as many texts, labels and metadata values as names")
        return part
    _require(part.name, "must name every document")
    _require(not (part.text and part.sentences), "must give text or sentences, not both")
    for each in (_record(sentence, "Sentence") for sentence in part.sentences or ()):
        tags = (each.lemmas, each.pos, each.upos, each.xpos, each.feats, each.deprels)
        _parallel([each.words, *filter(None, tags)], "must give as many lemmas and tags as words")
    return part


def _word_parts(_: _Checked, parts: Any, words: Any, *arguments: Any) -> list[Any]:
    _parallel([listed := list(parts), words], "must give a list of parts for each word")
    return listed


def _grammar(_: _Checked, grammar: Any, files: Any) -> Any:
    return _record(grammar, "Grammar")


def _tokens(_: _Checked, words: Words, sentences: Any) -> Words:
    _strings(_instance(words, "Words").tokens.values, "tokens")
    size = len(sentences)
    _require(len(words) == size, f"split {size} sentences into {len(words)} lists")
    return words


def _tags(call: _Checked, tags: Tags, words: Words, *arguments: Any) -> Tags:
    _instance(tags, "Tags")
    columns = {"lemmas": tags.lemmas} | ({"tags": tags.pos} if call.item.gives_pos else {})
    for what, column in columns.items():
        _require(isinstance(column, Coded), f"must give {what} as a Coded")
        _strings(column.values, what)
        size = len(words.tokens)
        _require(len(column) == size, f"gave {len(column)} {what} for {size} tokens")
    return tags


def _distances(_: _Checked, distances: Any, p: np.ndarray, q: np.ndarray) -> np.ndarray:
    array = np.asarray(distances)
    shape = q.shape[:-1]
    array = _numbers(array.reshape(shape) if array.size == len(q) else array, shape, "distances")
    _require(not (array < -1e-6).any(), "gave a negative distance")
    if (undefined := ~np.isfinite(array)).any():
        is_empty = ~(p[undefined].any(axis=-1) & q[undefined].any(axis=-1))
        is_part = p.shape[-1] == 1  # one feature's part in a distance
        _require(is_part or is_empty.all(), "gave an infinite or undefined distance")
    return array


def _terms(_: _Checked, terms: Any, p: np.ndarray, q: np.ndarray) -> None:
    array = _numbers(terms, p.shape, "terms")
    _require(not abs(array[0]) > 0, "must give 0 where p and q are both 0, as in term(0, 0)")
    _require(np.isfinite(array[1:]).all(), "must be finite, also where one text lacks the feature")


def _finished(_: _Checked, distances: Any, sums: np.ndarray) -> np.ndarray:
    array = _numbers(distances, np.shape(sums), "distances")
    if (is_defined := np.isfinite(sums)).any():
        ends = array[is_defined][[sums[is_defined].argmin(), sums[is_defined].argmax()]]
        _require(not ends[0] > ends[1] + 1e-9, "must rise with the sum")
    return array


def _vectors(_: _Checked, vectors: Any, counts: Any) -> Any:
    _numbers(_instance(vectors, "Vectors").values, counts.counts.shape, "values")
    texts, features = counts.shape
    rows = np.shape(vectors.loadings)[:1]
    shapes = {"centre": (*rows, features), "loadings": (*rows, texts)}
    for field, shape in (shapes | dict.fromkeys(["own", "scales"], (texts,))).items():
        if (values := getattr(vectors, field)) is not None:
            _numbers(values, shape, f"`{field}`")
    return vectors


def _scores(_: _Checked, scores: Any, sentences: Words) -> np.ndarray:
    array = _numbers(scores, (len(sentences),), "scores")
    _require(not np.isnan(array).any(), "gave a score that is not a number")
    return array


def _ranking(_: _Checked, ranking: Any, task: Any) -> Any:
    _require(isinstance(ranking, tuple) and len(ranking) == 2, "must return a Ranking")
    units, size = np.asarray(ranking[0]), len(task.pool)
    _require(units.ndim == 1 and (units.dtype.kind in "iu" or not len(units)), "must rank integers")
    _require(
        ((units >= 0) & (units < size)).all(),
        f"ranked a unit outside the {size} of `task.pool`. Under --unit document, a unit is a "
        "document, whose sentences `task.pool.edges` gives",
    )
    _require(len(np.unique(units)) == len(units), "ranked a unit more than once")
    return units.astype(np.int64), _numbers(ranking[1], units.shape, "scores")


def _form(_: _Checked, form: Any, *arguments: Any) -> tuple[str, ...]:
    phones = tuple(_strings(list(form) if isinstance(form, Iterator) else form, "a word's phones"))
    _require(all(map(str.strip, phones)), "gave an empty phone")
    return phones


def _forms(call: _Checked, forms: Any, *arguments: Any) -> list[tuple[str, ...]]:
    _require(isinstance(forms, Iterable), "must return a list of pronunciations, perhaps empty")
    return [_form(call, form) for form in forms]


def _readings(_: _Checked, readings: Any, *arguments: Any) -> list[Any]:
    listed = [_instance(reading, "Reading", what="must yield") for reading in readings]
    for reading in listed:
        _require(_strings(reading.ways, "a reading's ways"), "gave a reading without a way")
    return listed


def _word_model(call: _Checked, model: Any, *arguments: Any) -> Any:
    check = partial(_likelihoods, len(_instance(model, "Likelihoods").words))
    model.of_forms = replace(call, function=model.of_forms, check=check, role="`of_forms`")
    return model


def _likelihoods(words: int, _: _Checked, values: Any, spoken: np.ndarray) -> np.ndarray:
    array = _numbers(values, (words, len(spoken)), "likelihoods")
    _require((np.isfinite(array) & (array >= 0)).all(), "gave a negative or undefined likelihood")
    _require(array.any(axis=0).all(), "gave no likelihood to any word, for some spoken form")
    return array


def _function(check: Check, call: _Checked, function: Any, *arguments: Any) -> _Checked:
    _require(callable(function), f"must return a function, not a {type(function).__name__}")
    return replace(
        call, function=function, check=check, role=f"the function that {call.role} returns"
    )


def _speech(_: _Checked, speech: Any, text: str) -> tuple[np.ndarray, int]:
    _require(isinstance(speech, tuple) and len(speech) == 2, "must return samples and their rate")
    samples, rate = np.asarray(speech[0]), speech[1]
    is_audio = samples.ndim == 1 and samples.dtype.kind in "if" and np.isfinite(samples).all()
    _require(is_audio, "must give one channel of finite numbers")
    is_rate = isinstance(rate, int | np.integer) and 4000 <= rate <= 192_000
    _require(is_rate, "must give the rate in whole hertz, from 4000 to 192000")
    return samples.astype(float), rate


def _written(_: _Checked, nothing: Any, result: Findings, path: Path, context: Any) -> None:
    _require(path.exists(), "wrote nothing to the path that it was given")


def _findings(_: _Checked, result: Findings) -> Findings:
    for chart in _record(result, "Result").charts:
        if isinstance(_record(chart, type(chart).__name__), Heatmap):
            _numbers(chart.values, (len(chart.rows), len(chart.columns)), "a heat map")
        elif name := getattr(chart, "table", None):
            _require(name in result.tables, f"charts the table '{name}', which it lacks")
            for column in np.hstack([getattr(chart, each, None) or () for each in _CHARTED]):
                _require(column in result[name].names, f"charts '{column}', which '{name}' lacks")
    return result


_CONTRACTS: dict[str, dict[str, Check]] = {
    "reader": {"read": _documents},
    "tokenizer": {"split": _tokens},
    "tagger": {"tag": _tags, "model": partial(_returns, "str")},
    "features": {"parts": _word_parts},
    "measure": {"between": _distances, "vectors": _vectors, "finish": _finished},
    "selector": {"scorer": partial(_function, _scores), "rank": _ranking},
    "command-format": {"read": _grammar},
    "pronouncer": {"pronounce": _forms, "liaison": _forms, "guess": _form, "read_aloud": _readings},
    "channel": {"build": partial(_returns, "Channel")},
    "word-model": {"likelihoods": _word_model},
    "recogniser": {"load": partial(_function, partial(_returns, "str"))},
    "voice": {"load": partial(_function, _speech)},
    "exporter": {"write": _written, "check": partial(_returns, "object")},
}
