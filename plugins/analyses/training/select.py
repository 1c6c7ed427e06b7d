"""`select`: the sentences or documents of a pool to train on."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

import textcomp
from textcomp import Corpus, Lines, Option, Result, Table, TextcompError, UsageError, Words
from textcomp.selection import Selector
from textcomp.selection.curve import lowest
from textcomp.selection.plan import STEADY_TOKENS, Plan, Split, cross_validation
from textcomp.selection.ranking import Choice
from textcomp.selection.streaming import select_from
from textcomp.selection.unit_space import UnitSpace
from textcomp.statistics import ALL_FEATURES, CHOOSING_METRIC, Narrowing
from textcomp.store import Source
from textcomp.store.corpus import check_word_rules
from textcomp.store.stream import open_stream

from .selection_table import chosen_table
from .targets import TargetOptions
from .texts import check_texts, counted, language_of

WORTH_SAYING = 0.98  # times the perplexity at the budget, if less text does that well

Named = dict[str, Words]


@dataclass(frozen=True)
class SelectOptions:
    """How to choose.

    Args:
        tokens: Choose at most this many words.
        method: The selector: greedy (the default, which needs the least text), moore-lewis,
            distance (the default if a metric is given), mesh, random, or a plugin's.
        unit: Choose single sentences or whole documents.
        metric: The metric of the methods distance and mesh (default: word:profile).
        keep_junk: Let greedy choose stuffed keywords, word salad, boilerplate and mojibake too.
        seed: The seed of the held-out split and of random samples.
    """

    tokens: int | None = None
    method: Annotated[str | None, Option(metavar="NAME")] = None
    unit: Literal["sentence", "document"] = "sentence"
    metric: Annotated[str | None, Option(short="-m", metavar="METRIC")] = None
    seed: int = 0
    keep_junk: bool = False

    def __post_init__(self) -> None:
        if (self.tokens is not None and self.tokens < 1) or self.seed < 0:
            raise UsageError("--tokens must be 1 or more, and --seed 0 or more.")


def select(
    target: Corpus,
    pool: Source,
    *,
    options: SelectOptions,
    held_out: Corpus | None = None,
    several: TargetOptions,
    narrowing: Narrowing = ALL_FEATURES,
) -> Result:
    """Select training data: the text of a pool that gives a target the lowest perplexity.

    The pool is streamed, so it can be of any size. Without --tokens, the amount
    is the best one on held-out target text. Repeats are taken once, and the
    target's own sentences and junk never. --output FILE.txt writes the chosen text, a
    sentence a line, and FILE.jsonl the chosen records as they were.

    Args:
        target: A sample of what the model should predict, or a folder of several.
        pool: The text to choose from.
        held_out: Target text for the perplexity curve (default: a fifth of TARGET).

    Example:
        textcomp select examples/training/target.txt examples/training/pool -o chosen.txt
    """
    runtime, by_document = pool.runtime, options.unit == "document"
    selector = _selector(pool, options, narrowing)
    metric = runtime.registry.metric(options.metric or CHOOSING_METRIC)
    check_texts(target=target, held_out_text=held_out)
    targets = several.sentences(target)
    weights = several.shares(names := list(targets))
    splits = _splits(targets, several.sentences(held_out) if held_out else None, options)
    # The pool is cut into words in the target's language, so that their words match.
    language = pool.text.language or language_of(target)
    if not pool.is_stored:
        pool = pool.read_with(replace(pool.text, language=language))
    opened = open_stream(pool, whole_documents=by_document, language=language)
    check_word_rules(target.word_rules | opened.word_rules)
    plan = Plan(selector, splits, weights, options.tokens, by_document, options.seed)
    space = UnitSpace(target, pool, metric, narrowing) if selector.uses_metric else None
    choice = select_from(opened, plan, space)
    summary = {
        "sentences": len(choice.units.words),
        "tokens": (tokens := len(choice.units.words.tokens)),
        "pool_tokens": choice.totals["tokens"],
        "perplexity": choice.at_cut and choice.at_cut.perplexity,
        "random_perplexity": choice.at_random and choice.at_random.perplexity,
        "method": f"{selector.name} ({metric.name})" if space else selector.name,
    }
    tables = {
        "selection": chosen_table(choice, names, selector.score),
        "sources": _sources(choice, opened.sources()),
        "summary": Table({key: [value] for key, value in summary.items()}, preview=0),
        "curve": Table.from_rows(["tokens", "perplexity"], choice.curve, preview=0),
        "targets": _targets(choice, names, weights),
    }
    chart = Lines("Held-out perplexity", "curve", "tokens", "perplexity", log_x=True, mark=tokens)
    headline, notes = _headline(summary, choice, options), _notes(choice, splits, options)
    return Result(tables, headline, notes, [chart] * (len(choice.curve) > 1))


def _selector(pool: Source, options: SelectOptions, narrowing: Narrowing) -> Selector:
    has_metric = options.metric is not None or narrowing != ALL_FEATURES
    name = options.method or ("distance" if has_metric else "greedy")
    try:
        selector = pool.runtime.registry.get("selector", name)
    except TextcompError as error:
        raise UsageError(str(error)) from error
    if has_metric and not selector.uses_metric:
        raise UsageError(f"{name} uses no metric. Use --method distance or mesh.")
    return replace(selector, filtered=False) if options.keep_junk else selector


def _splits(targets: Named, held_out: Named | None, options: SelectOptions) -> list[Split]:
    """Held-out text is measured target by target if it has the targets' names."""
    words = list(targets.values())
    if held_out and held_out.keys() == targets.keys():
        return [Split(words, [held_out[name] for name in targets])]
    if held_out:
        return [Split(words, [Words.joined(list(held_out.values()))])]
    folds = list(cross_validation(words, options.seed))
    if not folds and not options.tokens:
        raise TextcompError(
            "a target of one sentence leaves none to hold out, so the amount cannot be found. "
            "Give more target text, or --tokens."
        )
    return [Split(words, []), *folds]


def _sources(choice: Choice, sizes: Counter[str]) -> Table:
    taken, lengths = Counter[str](), choice.units.words.lengths.tolist()
    for origin, tokens in zip(choice.origins, lengths, strict=True):
        taken[origin.source] += tokens
    total = taken.total()
    rows = [(name, n, n / total, n / sizes[name]) for name, n in taken.most_common()]
    return Table.from_rows(
        ["source", "tokens", "share", "kept"],
        rows,
        caption="Where the chosen text comes from. kept: how much of that source was chosen.",
        percent=["share", "kept"],
        preview=6 if len(sizes) > 1 else 0,
    )


def _targets(choice: Choice, names: list[str], weights: np.ndarray) -> Table:
    tokens = np.bincount(choice.targets, choice.units.lengths, count := len(names)).astype(int)
    columns: dict[str, Any] = {"target": names, "weight": weights, "tokens": tokens}
    for name, point in (("perplexity", choice.at_cut), ("random_perplexity", choice.at_random)):
        is_known = point and len(point.by_target) == count
        columns[name] = np.array(point.by_target) if point and is_known else np.full(count, np.nan)
    caption = "tokens: chosen for that target. perplexity: its own, under all the chosen text."
    return Table(columns, caption=caption, percent=["weight"], preview=None if count > 1 else 0)


def _notes(choice: Choice, splits: list[Split], options: SelectOptions) -> list[str]:
    totals, notes = choice.totals, []
    if totals["available"]:
        if options.tokens and options.tokens > totals["available"]:
            notes.append(
                f"The budget of {options.tokens:,} tokens is larger than the pool, which has "
                f"{len(choice.units.words.tokens):,} to choose from. All of it is chosen, "
                "the best first."
            )
        if repeats := totals["repeats"]:
            notes.append(f"Left out {counted(repeats, 'duplicate ' + options.unit)} of the pool.")
    elif not options.tokens and choice.at_cut == choice.curve[-1]:
        notes.append("The perplexity was still falling where the search ends. Try more --tokens.")
    if totals["barred"]:
        notes.append(
            f"Left out {counted(totals['barred'], 'sentence')} of the pool that the target or the "
            "held-out text also has, or nearly."
        )
    if junk := totals["junk"]:
        notes.append(
            f"Left out {counted(junk, options.unit)} for signs of junk: stuffed keywords, "
            "word salad, set phrases that the target lacks, or mojibake. --keep-junk allows them."
        )
    held = sum(len(words.tokens) for split in splits for words in split.held_out)
    if 0 < held < STEADY_TOKENS:
        notes.append(f"The perplexity is rough: it rests on {counted(held, 'token')}.")
    if options.unit == "sentence" and any(o.is_divided for o in choice.origins):
        notes.append(
            "Some chosen sentences are only a part of their record, and a .jsonl file gets whole "
            "records. --unit document makes the budget count them whole."
        )
    return notes


def _headline(summary: dict[str, Any], choice: Choice, options: SelectOptions) -> str:
    tokens = summary["tokens"]
    said = (
        f"Chose {counted(len(choice.units), options.unit)} with {tokens:,} tokens, "
        f"{100 * tokens / summary['pool_tokens']:.3g}% of the pool, by {summary['method']}."
    )
    if not choice.curve:
        return said
    value, is_searched = summary["perplexity"], options.tokens is None
    last, best = choice.curve[-1], lowest(choice.curve)
    said += (
        f" Held-out perplexity is {'lowest there: ' * is_searched}{value:,.1f}, against "
        f"{summary['random_perplexity']:,.1f} for as much random text"
    )
    if is_searched and last != best and choice.totals["available"]:
        return f"{said} and {last.perplexity:,.1f} for the whole pool."
    if best.perplexity < WORTH_SAYING * value:
        return f"{said}. Less would do better: {best.perplexity:,.1f} with {best.tokens:,} tokens."
    return said + "."


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("select", select))
