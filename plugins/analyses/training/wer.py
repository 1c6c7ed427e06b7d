"""`wer`: score the output of recognisers against a reference."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import textcomp
from textcomp import Bars, Option, Result, Session, Table
from textcomp.errors import UsageError
from textcomp.reading.columns import TEXT_COLUMNS, find_column
from textcomp.records import Notes
from textcomp.scoring.equivalences import read_equivalences
from textcomp.scoring.languages import languages_of
from textcomp.scoring.nist import OPTIONAL
from textcomp.scoring.pairing import Paired, pair_transcripts
from textcomp.scoring.rules import ScoringOptions, ScoringRules
from textcomp.scoring.scores import Scores
from textcomp.scoring.speakers import has_speakers, tells_speakers_apart
from textcomp.scoring.transcripts import HYPOTHESIS_COLUMNS
from textcomp.statistics.significance import SIGNIFICANT
from textcomp.text.characters import UNSPACED_SCRIPTS
from textcomp.text.verbalisation.variants import is_filler

from .error_rates import Rates
from .error_tables import error_tables, read_terms, term_table
from .texts import counted

_RECORD_KEYS = (*TEXT_COLUMNS, *HYPOTHESIS_COLUMNS)
LONGEST_MEAN_WORD = 4  # characters, in Chinese, Japanese or Thai text that is segmented


def wer(  # noqa: PLR0913
    session: Session,
    ref: Path,
    hyp: Sequence[Path] = (),
    *,
    by: Annotated[str | None, Option(metavar="COLUMN")] = None,
    terms: Path | None = None,
    scoring: ScoringOptions,
    seed: int = 0,
) -> Result:
    """Score speech recognisers by word and character error rate (WER, CER), and compare them.

    Utterances are paired by id, by time (stm with ctm) or, in plain files
    without ids, by line. One that a system lacks counts as deleted. By default
    it is no error to write the same speech another way, as 25% or twenty-five
    percent.

    Args:
        ref: What was said, in any transcript format.
        hyp: What each system heard (default: the reference's column heard, or --hyp-column).
        by: Give a row for each speaker, or for each value of another metadata column.
        terms: A file with a name or term on each line, to give the recall of each.
        seed: The seed of the test between systems.

    Example:
        textcomp wer examples/scoring/said.txt examples/scoring/general.txt --by speaker
    """
    text, encoding, registry = session.text, session.reading.encoding, session.runtime.registry
    if text.tokenizer and scoring.normalise != "spoken" and text.tokenizer != "whitespace":
        raise UsageError(
            f"--normalise {scoring.normalise} splits at spaces. Leave it or --tokenizer out."
        )
    equivalences = read_equivalences(scoring.map, encoding) if scoring.map else ()
    listed = read_terms(terms, encoding) if terms is not None else None
    layout: Any = text.layout
    paired = pair_transcripts(
        ref, _systems(hyp), session.runtime, session.reading, layout, scoring.hyp_column
    )
    rules = ScoringRules(**vars(scoring), text=text, equivalences=equivalences)
    if rules.normalise == "spoken" and _are_phones(paired.reference):
        session.notes.add("The reference is in phones, so it is scored as with --normalise none.")
        rules = replace(rules, normalise="none")
    _add_notes(paired, rules, session.notes)
    is_raw = rules.normalise == "none"
    languages = languages_of(paired, text.language or ("und" if is_raw else None))
    scores = Scores(paired, rules, languages, registry)
    if not len(scores.said.usual.values):
        raise textcomp.TextcompError("the reference has no words. Give what was said.")
    raw = None
    if not is_raw or equivalences:
        raw = Scores(paired, replace(rules, normalise="none", equivalences=()), languages, registry)
    rates = Rates(scores, raw)
    _note_lone_speakers(scores, session.notes)
    tables = {"summary": (overall := rates.summary(None))}
    if by:
        tables = {"summary": rates.summary(by), "overall": overall}
    if len(scores.systems) > 1:
        tables["comparisons"] = rates.comparisons(seed)
    if listed is not None:
        tables["terms"] = term_table(scores, listed, session.notes)
    tables |= error_tables(scores)
    labels = (tables["summary"].names[0], "system") if by else ("system",)
    title = f"{scores.unit.capitalize()} error rate"
    chart = Bars(title, "summary", labels, "wer", terminal=False)
    headline = _headline(overall, tables.get("comparisons"), scores.unit)
    return Result(tables, headline, charts=[chart])


def _systems(hyp: Any) -> Sequence[Any] | Mapping[str, Any]:
    """From Python, one system may stand alone, and several may be named by a dictionary."""
    if not isinstance(hyp, Mapping | list | tuple):
        return [hyp]
    values = list(hyp.values() if isinstance(hyp, Mapping) else hyp)
    if not values:
        return () if isinstance(hyp, tuple) else [hyp]
    is_row = isinstance(values[0], Mapping) and find_column(values[0], *_RECORD_KEYS) is not None
    if is_row and not isinstance(hyp, Mapping):
        return [hyp]  # the rows of one table
    are_transcripts = (not isinstance(v, str | None) or os.path.isfile(v or "") for v in values)  # noqa: PTH113
    are_folders = (os.sep in (v or "") and os.path.isdir(v) for v in values)  # noqa: PTH112
    return hyp if any(are_transcripts) or all(are_folders) else [hyp]


def _are_phones(texts: Sequence[str]) -> bool:
    """In ARPAbet, AH, ER and UH are no fillers."""
    from textcomp.phonetics.phones import is_arpabet, is_silence

    kinds = set(" ".join(texts[:100])[:10_000].split())
    is_telling = any(len(kind) > 1 and not is_filler(kind.lower(), "en") for kind in kinds)
    return is_telling and all(is_arpabet(kind) or is_silence(kind) for kind in kinds)


def _add_notes(paired: Paired, rules: ScoringRules, notes: Notes) -> None:
    if paired.is_nist and not rules.optional_words and any(map(OPTIONAL.search, paired.reference)):
        notes.add("Words in (brackets) must be heard; --optional-words forgives leaving them out.")
    sample = " ".join(paired.reference[:100])[:10_000]
    is_unspaced = len(UNSPACED_SCRIPTS.findall(sample)) > LONGEST_MEAN_WORD * len(sample.split())
    if is_unspaced and rules.normalise == "none":
        notes.add(
            "This script has no spaces between words, so go by cer, or leave out --normalise."
        )


def _note_lone_speakers(scores: Scores, notes: Notes) -> None:
    named = (name for name in scores.systems if has_speakers(scores, name))
    lone = [name for name in named if not tells_speakers_apart(scores, name)]
    if lone and tells_speakers_apart(scores, None):
        notes.add(
            f"{', '.join(lone)} gave each recording to one speaker, so cpwer there is that of no "
            "diarisation at all."
        )


def _headline(overall: Table, comparisons: Table | None, unit: str) -> str:
    if not overall["words"].any():
        raise textcomp.TextcompError("the reference has no words. Give what was said.")
    best = min((row for row in overall if row["words"]), key=lambda row: row["wer"])
    interval = "" if best["low"] is None else f" ({best['low']:.1%} to {best['high']:.1%})"
    rate = f"{best['wer']:.1%}{interval} on {counted(best['words'], unit)}"
    if comparisons is None:
        cer = f" The character error rate is {best['cer'] or 0:.1%}." if unit == "word" else ""
        return f"The {unit} error rate is {rate}.{cer}"
    closest = comparisons.rows()[0]
    verdict = "is more than chance" if closest["p"] < SIGNIFICANT else "could be chance"
    return (
        f"{best['system']} has the lowest {unit} error rate, {rate}. Its lead over {closest['b']} "
        f"{verdict} (p = {closest['p']:.2g})."
    )


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("wer", wer))
