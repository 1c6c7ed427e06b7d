"""`channel`: how much a recogniser's phones tell, and channels fitted, reduced and saved."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np

import textcomp
from textcomp import Channel, Heatmap, Option, Result, Session, Table, TextcompError, UsageError
from textcomp.errors import some
from textcomp.phonetics import Word
from textcomp.phonetics.classes import merge_greedily
from textcomp.phonetics.counts import counts_of, write_channel
from textcomp.phonetics.fitting import fit_channel
from textcomp.phonetics.information import Information
from textcomp.phonetics.prediction import predict
from textcomp.phonetics.symbols import MOST_PHONES, members
from textcomp.safety import database_place
from textcomp.vocabularies.channels import open_channel
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lists import Listing, WordList
from textcomp.vocabularies.pronunciation import Speech
from textcomp.vocabularies.storage import save_stored
from textcomp.vocabularies.surface_forms import phones_of_words, read_pairs, tidy_phones

from .recogniser import Scoring, reduced
from .tables import one_row

GAP = Channel.GAP
AS_GOOD = 1.01  # the best classes are the fewest whose equivalent size is this near the lowest
SEARCH_EFFORT, MERGES_TRIED = 3e5, (2, 40)  # larger vocabularies try fewer merges at each step


@dataclass(frozen=True)
class Handling:
    """Fitting, reducing and saving.

    Args:
        ref: Fit a channel: what was spoken, in any transcript format.
        hyp: What was recognised in the same utterances, which pair by id. One that is missing
            counts as deleted.
        words: --ref and --hyp hold words, not phones.
        classes: Merge phones into working classes: segments (the seven types), a file of
            `name: PHONE PHONE` lines, or, with --vocab, best or a number.
        vocab: The word list that working classes should keep apart.
        save: Write the channel to a file, or into DB.duckdb:NAME, for `vocab --channel`.
    """

    ref: Annotated[Path | None, Option(metavar="FILE")] = None
    hyp: Annotated[Path | None, Option(metavar="FILE")] = None
    words: bool = False
    classes: Annotated[Path | None, Option(metavar="CLASSES")] = None
    vocab: Annotated[Listing | None, Option(metavar="WORDS")] = None
    save: Annotated[Path | None, Option(metavar="FILE", writes=True, stores=True)] = None

    def __post_init__(self) -> None:
        if self.searches and self.vocab is None:
            raise UsageError(f"--classes {self.classes} is for a vocabulary. Add --vocab WORDS.")

    @property
    def searches(self) -> bool:
        return str(self.classes) == "best" or str(self.classes).isdecimal()


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("channel", channel))


def channel(
    channel: Path | Channel | None = None,
    *,
    session: Session,
    handling: Handling,
    speech: Speech,
    scoring: Scoring,
) -> Result:
    """Measure a recogniser's phone confusion matrix; fit, reduce and save such channels.

    Args:
        channel: A confusion matrix (rows are spoken) or a list of `spoken heard count` with
            <eps> for nothing; acoustic:FILE for a table of measurements; general or
            articulatory, which need no data; or DB.duckdb:NAME.

    Example:
        textcomp channel --ref phones.ref --hyp phones.hyp --save channel.tsv
    """
    ref, hyp, classes, save = handling.ref, handling.hyp, handling.classes, handling.save
    if bool(ref) != bool(hyp) or (ref is None) == (channel is None):
        raise UsageError("give a channel, such as a file or general, or --ref with --hyp.")
    listed = None if handling.vocab is None else SetOptions().listed(handling.vocab, session, None)
    spoken = speech.words_of(session, listed) if listed else []
    if ref and hyp:
        channel = _fitted(ref, hyp, speech if handling.words else None, session)
    found = open_channel(channel or Path(), spoken, session)
    if listed and handling.searches:
        size_under = partial(_equivalent_size, spoken, listed, scoring, session)
        found, search = _searched(found, size_under, _merges_to_try(spoken), str(classes), session)
    else:
        found, search = reduced(found, classes), Result({})
    result = _described(found, search)
    if listed and not handling.searches:
        size = _equivalent_size(spoken, listed, scoring, session, found)
        result.headline += f" The vocabulary's equivalent size is {size:.2f}."
    if save and (place := database_place(save)):
        save_stored(session, "channel", place[0], place[1], counts_of(found))
    elif save:
        write_channel(found, save)
    result.headline += f"\nSaved. Use it with: textcomp vocab WORDS --channel {save}" * bool(save)
    return result


def _fitted(ref: Path, hyp: Path, speech: Speech | None, session: Session) -> Channel:
    spoken, heard = read_pairs(ref, hyp, session.runtime, session.reading)
    if speech:
        phones = phones_of_words(spoken + heard, speech.phonemizer(session), session.notes)
        said, got = phones[: len(spoken)], phones[len(spoken) :]
    else:
        said, got = tidy_phones(spoken), tidy_phones(heard)
    symbols = {phone for form in said + got for phone in form}
    are_words = sum(len(symbol) > 3 and symbol.isalpha() for symbol in symbols) > len(symbols) / 3
    if len(symbols) > MOST_PHONES or (are_words and not speech):
        longest = some(sorted(symbols, key=lambda symbol: (-len(symbol), symbol)), 3)
        raise TextcompError(f"these look like words, not phones: {longest}. Add --words.")
    session.notes.add(f"Fitted on {sum(map(len, said)):,} phones in {len(said):,} utterances.")
    return replace(fit_channel(hyp.name, said, got), of_words=speech is not None)


def _equivalent_size(
    words: list[Word], listed: WordList, scoring: Scoring, session: Session, channel: Channel
) -> float:
    model = scoring.likelihoods(words, channel, session)
    prediction = predict(model, listed.frequencies, intents=listed.intent_numbers)
    return prediction.information.equivalent_size


def _merges_to_try(words: list[Word]) -> int:
    phones = sum(len(form) for word in words for form in word.forms)
    return int(np.clip(SEARCH_EFFORT / phones**1.5, *MERGES_TRIED))


def _searched(
    start: Channel,
    equivalent_size: Callable[[Channel], float],
    tries: int,
    wanted: str,
    session: Session,
) -> tuple[Channel, Result]:
    if wanted != "best" and not 1 <= int(wanted) <= len(start.phones):
        raise UsageError(f"--classes takes a number from 1 to {len(start.phones)}.")
    steps = []
    with session.progress("Merging phones", len(start.phones)) as advance:
        for step in merge_greedily(start, equivalent_size, tries):
            steps.append(step)
            advance(1)
    lowest = min(size for _, _, size in steps)
    best, _, size = next(
        (option, new, size)
        for option, new, size in reversed(steps)
        if (size <= AS_GOOD * lowest if wanted == "best" else len(option.phones) == int(wanted))
    )
    curve = Table.from_rows(
        ["classes", "equivalent_size", "phone_equivalent_size", "new_class"],
        [
            (len(option.phones), size, Information.of_channel(option).equivalent_size, new or None)
            for option, new, size in steps
        ],
        caption="The equivalent size of the vocabulary, and of the alphabet, as phones merge.",
        preview=0,
    )
    title, count = "Equivalent size by number of classes", len(best.phones)
    headline = (
        f"With {count} classes the vocabulary's equivalent size is {size:.2f}; with all "
        f"{len(start.phones)} phones, {steps[0][2]:.2f}.\n"
    )
    chart = textcomp.Lines(title, "curve", "classes", "equivalent_size", mark=count)
    return best, Result({"curve": curve}, headline, charts=[chart])


def _described(found: Channel, search: Result) -> Result:
    information, phones = Information.of_channel(found), _phones(found)
    error_rate = 1 - float(phones["share"] @ phones["correct"])
    is_square = bool(set(found.spoken) & set(found.heard) - {GAP})
    figures: dict[str, object] = {"symbols": len(found.phones), **information.figures()}
    figures |= {"error_rate": error_rate if is_square else None, "channel": found.name}
    summary = one_row(figures, "Entropies are in bits.", ["error_rate"])
    tables = {"summary": summary, "phones": phones}
    if any(len(members(symbol)) > 1 for symbol in found.phones):
        rows = [(_short(symbol), " ".join(members(symbol))) for symbol in found.phones]
        tables["classes"] = Table.from_rows(["class", "phones"], rows, preview=len(rows))
    headline = (
        f"{len(found.phones)} symbols, effectively {2**information.entropy:.1f}. After listening, "
        f"{information.equivalent_size:.2f} are still in doubt (1 is perfect)."
    )
    if is_square and error_rate > 1e-9:
        headline += f" The worst: {', '.join(phones['phone'][phones['correct'] < 1][:5])}."
    spoken, heard = (list(map(_short, symbols)) for symbols in (found.spoken, found.heard))
    heatmap = Heatmap("P(heard | spoken)", spoken, heard, found.probabilities, terminal=False)
    tables |= search.tables | _events(found)
    return Result(tables, search.headline + headline, charts=[*search.charts, heatmap])


def _phones(found: Channel) -> Table:
    totals = dict(zip(found.spoken, found.counts.sum(axis=1).tolist(), strict=True))
    whole, rows = sum(totals[phone] for phone in found.phones), []
    for phone, row in zip(found.spoken, found.probabilities.tolist(), strict=True):
        heard = dict(zip(found.heard, row, strict=True))
        correct, deleted = heard.pop(phone, 0.0), heard.pop(GAP, 0.0)
        rival = max(filter(heard.get, heard), key=heard.__getitem__, default=None)
        if phone != GAP:
            mistake = (_short(rival), heard[rival]) if rival else (None, 0.0)
            rows.append((_short(phone), totals[phone] / whole, correct, deleted, *mistake))
    rates = ["share", "correct", "deleted", "probability"]
    names = ["phone", *rates[:3], "heard_as", "probability"]
    rows.sort(key=lambda row: row[2])
    return Table.from_rows(names, rows, caption="The worst first.", preview=10, percent=rates)


def _events(found: Channel) -> dict[str, Table]:
    """Every cell of the channel, and its merges and splits."""
    totals = dict(zip(found.spoken, found.counts.sum(axis=1).tolist(), strict=True))
    cells = [(_short(a), _short(b), n, n / totals[a]) for (a, b), n in found.cells().items()]
    names = ["spoken", "heard", "count", "probability"]
    tables = {"confusions": Table.from_rows(names, cells, preview=0, percent=["probability"])}
    joins = []
    for steps, count in sorted(found.joins.items(), key=lambda join: (-join[1], join[0])):
        said, got = ([s for s in side if s != GAP] for side in zip(*steps, strict=True))
        kind, whole = "merge" if len(said) > len(got) else "split", count % 1 == 0
        joins.append((kind, " ".join(said), " ".join(got), int(count) if whole else count))
    if joins:
        caption = "Two phones heard as one, or one as two."
        tables["joins"] = Table.from_rows(["kind", *names[:3]], joins, caption=caption, preview=5)
    return tables


def _short(symbol: str) -> str:
    return symbol.partition("=")[0] or symbol
