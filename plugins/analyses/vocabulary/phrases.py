"""`phrases`: how hard a phrase list, a grammar or a corpus is to recognise."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np

import textcomp
from textcomp import Coded, Option, Result, Session, Table, UsageError
from textcomp.phonetics import Likelihoods, Word
from textcomp.safety import is_database
from textcomp.vocabularies import Grammar
from textcomp.vocabularies.commands import NoCommandsError
from textcomp.vocabularies.competition import Competition, compete
from textcomp.vocabularies.language import Language, language_of_phrases
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.lists import Listing, WordList
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.phonemizer import LONGEST
from textcomp.vocabularies.pronunciation import MOST_PHONES, Speech, pronounced

from . import tables
from .comparison import CommandSet, Comparison, Judge, without_collecting
from .gates import Gate
from .recogniser import Hearing

FORMS_IN_CORPUS = 2  # pronunciations of each phrase of a long list
PHONES_A_PHRASE = 40  # long phrases use up more of --most-phrases
PER_WORD_UP_TO = 20_000  # states of a grammar with intents, for which words matter less

Phrases = tuple[Comparison, list[Word], Language]  # whole phrases, then the words and their points


@dataclass(frozen=True)
class Phrasing(CommandSet):
    """Phrases.

    Args:
        corpus: Use only these corpora of the database.
        where: Use only the documents for which this SQL condition holds.
        history: Words compete if they follow the same N words. By default that is 1 in a
            corpus, and the whole start of the phrase in a list.
    """

    corpus: Annotated[Sequence[str], Option(metavar="NAME")] = ()
    where: Annotated[str | None, Option(metavar="SQL")] = None
    history: Annotated[int | None, Option(metavar="N")] = None


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("phrases", phrases))


def phrases(
    grammar: Listing,
    *,
    session: Session,
    phrasing: Phrasing,
    speech: Speech,
    hearing: Hearing,
    limit: Gate,
) -> Result:
    """Predict confusions in a grammar, where only words allowed at the same point compete.

    Whole phrases are compared too, across word boundaries, as "four teen" with "fourteen". Where
    they have intents, the main figures are per command, and count only a change of meaning.

    Args:
        grammar: A grammar or command set, as for `vocab`; a list of phrases; or a corpus: a
            .duckdb file or a folder of texts.

    Example:
        textcomp phrases thermostat.gram
    """
    given, history = _read(grammar, phrasing, speech.given_language(session), session)
    judge, is_gated = Judge(phrasing, speech, hearing, session), limit.fail_above is not None
    with without_collecting():
        if isinstance(given, Grammar):
            (comparison, words, points), is_part = _of_grammar(given, judge, is_gated), False
        else:
            comparison, words, points = _of_list(given, history, judge, is_gated)
            is_part = len(comparison.listed.texts) < len(given.texts)
        result = _result(comparison, words, points, is_part, judge.language_of(given))
    result.failure = limit.failure(comparison)
    if isinstance(given, Grammar):
        result.headline = f"{result.headline}\n{given.omission}".strip()
    return result


def _read(
    source: Listing, phrasing: Phrasing, language: str | None, session: Session
) -> tuple[Grammar | WordList, int | None]:
    """A grammar, a list or a corpus's sentences, and the history that words compete after."""
    given: Grammar | WordList | None = None
    if not (isinstance(source, Path) and is_database(source)):
        with suppress(NoCommandsError):
            grammar = phrasing.read(source, session, language)
            given = grammar.listed or grammar
    if given is None and (phrasing.slot or phrasing.rule or phrasing.command_format):
        raise UsageError("--slot, --rule and --command-format are not for a corpus.")
    if phrasing.history is not None and (isinstance(given, Grammar) or phrasing.history < 0):
        raise UsageError("--history is for lists and corpora, and is at least 0.")
    if given:
        if phrasing.corpus or phrasing.where:
            raise UsageError("--corpus and --where narrow a database. Give a .duckdb file.")
        return given, phrasing.history
    with session.open(source, corpus=list(phrasing.corpus), where=phrasing.where) as texts:
        sentences = Counter(map(" ".join, filter(None, texts.words().words)))
    listed = WordList(list(sentences), np.array(list(sentences.values()), float))
    return listed, 1 if phrasing.history is None else phrasing.history


def _of_grammar(grammar: Grammar, judge: Judge, is_gated: bool) -> Phrases:
    selection = judge.selection(Automaton(grammar))
    comparison, network = judge.of_grammar(selection, is_gated), selection.network
    is_large = comparison.listed.intents and len(selection.automaton.arcs) > PER_WORD_UP_TO
    if is_large or not network.explore():
        return comparison, [], Language([], network.count())
    language = network.language()
    used = {word for point in language.points for word in point.words}
    return comparison, [w for w in selection.model.words if w.text in used], language


def _of_list(listed: WordList, history: int | None, judge: Judge, is_gated: bool) -> Phrases:
    """A long list has only its likeliest phrases compared whole, unless a gate needs all."""
    counts, session, most = listed.frequencies.tolist(), judge.session, judge.options.most_phrases
    pairs = [pair for pair in zip(map(_words, listed.texts), counts, strict=True) if all(pair)]
    language = language_of_phrases(pairs, history)
    ranked = sorted(range(len(counts)), key=lambda at: (-counts[at], len(listed.texts[at])))
    if not (entries := [at for at in ranked if len(listed.texts[at]) <= LONGEST]) or not pairs:
        raise listed.error(f"there is no phrase of up to {LONGEST} characters. Give some.")
    vocabulary = sorted({word for words, _ in pairs for word in words})
    phonemizer = judge.speech.phonemizer(session, vocabulary)
    if is_gated or len(counts) <= most:
        said = [phonemizer.word(listed.texts[at]) for at in entries]
    else:
        brief = replace(phonemizer, most_forms=FORMS_IN_CORPUS)
        said, allowance = [], most * PHONES_A_PHRASE
        for at in entries[:most]:
            said.append(brief.word(listed.texts[at]))
            if (allowance := allowance - sum(map(len, said[-1].forms))) <= 0:
                break
    fits = {
        at: w for at, w in zip(entries, said, strict=False) if max(map(len, w.forms)) <= MOST_PHONES
    }
    compared = listed.take(list(fits) or entries[:1])
    if len(fits) < len(counts):
        share = compared.frequencies.sum() / listed.frequencies.sum()
        session.notes.add(
            f"Only the {len(fits):,} likeliest phrases, {share:.1%} of what is said, were "
            "compared whole; see --most-phrases. The figures per word cover everything."
        )
    words = pronounced(phonemizer, vocabulary, session, alone=False)
    return judge.of_list(compared, list(fits.values()) or said[:1], words), words, language


def _words(phrase: str) -> list[str]:
    """Split at spaces, or as Japanese is split if there are none."""
    if re.fullmatch(r"\S*[ぁ-ヺ㐀-鿿]\S*", phrase):
        from textcomp.text.mecab import analyse

        phrase = " ".join(analyse(phrase))
    return [word for word in spoken_key(phrase).split() if word.strip("。、…") not in ("", "...")]


def _result(
    comparison: Comparison, words: list[Word], language: Language, is_part: bool, code: str | None
) -> Result:
    listed, prediction = comparison.listed, comparison.overall
    intents = listed.intents
    count, size = language.count, prediction.information.equivalent_size
    figures: dict[str, Any] = {
        "phrases": float(min(count, 10**300)) if count and count >= 2**63 else count,
        "words": len(words) or len({word for text in listed.texts for word in text.split()}),
        "branching_factor": None,
    }
    by_point, headline = {}, ""
    if language.points:
        model = comparison.model.of(words)
        contest = compete(model, language.points)
        figures |= _per_word(contest)
        by_point = _by_point(model, language, contest, is_shown=not intents)
        headline = (
            f"Of {figures['words']:,} words, {figures['branching_factor']:.1f} compete at an "
            f"average point. Expect {figures['error_rate']:.1%} errors per word (equivalent size "
            f"{figures['equivalent_size']:.2f}; 1 is perfect)"
            + f", and {prediction.error_rate:.1%} per command" * (not is_part)
            + "."
        )
    caption = "Per word said, given the words before it, or else per phrase. Entropies are in bits."
    if intents or not language.points:
        figures |= prediction.information.figures() | {"error_rate": prediction.error_rate}
        headline, caption = "", "Per command. Entropies are in bits."
    figures["phrase_equivalent_size"] = None if is_part else size
    figures["phrase_error_rate"] = None if is_part else prediction.error_rate
    summary = tables.one_row(figures, caption, ["error_rate", "phrase_error_rate"])
    confusions, inseparable, headline = tables.report(comparison, code, headline)
    found = {"summary": summary} | confusions | inseparable | by_point
    return Result(found, headline, charts=tables.charts(confusions))


def _per_word(contest: Competition) -> dict[str, float]:
    entropy, left = contest.shares @ contest.entropies, contest.shares @ contest.equivocations
    return {
        "branching_factor": float(contest.shares @ contest.sizes),
        "entropy": float(entropy),
        "equivocation": float(left),
        "effective_size": float(2**entropy),
        "equivalent_size": float(2**left),
        "error_rate": float(contest.shares @ contest.error_rates),
    }


def _by_point(
    model: Likelihoods, language: Language, contest: Competition, is_shown: bool
) -> dict[str, Table]:
    after = Coded.of(point.after or "(start)" for point in language.points)
    cost = contest.weight * contest.chance
    entries = np.argsort(-cost, kind="stable")[: np.count_nonzero(cost)]
    pairs = contest.word[entries] * len(model.words) + contest.rival[entries]
    _, firsts, pair = np.unique(pairs, return_index=True, return_inverse=True)
    entries = entries[firsts[np.argsort(-np.bincount(pair, cost[entries]), kind="stable")]]
    texts = [word.text for word in model.words]
    rivals: dict[str, Any] = {
        "spoken": [texts[word] for word in contest.word[entries]],
        "heard": [texts[word] for word in contest.rival[entries]],
        "probability": contest.chance[entries],
        "after": after[contest.point[entries]],
    }
    order = np.argsort(-contest.shares * contest.error_rates, kind="stable")
    points: dict[str, Any] = {
        "after": after[order],
        "words": contest.sizes[order],
        "share": contest.shares[order],
        "equivalent_size": 2 ** contest.equivocations[order],
        "error_rate": contest.error_rates[order],
    }
    caption = "Words that compete, the costliest first, each at its worst point."
    by_word = Table(rivals, caption=caption, preview=10 * is_shown, percent=["probability"])
    caption, rates = "The points that cause most errors.", ["share", "error_rate"]
    by_point = Table(points, caption=caption, preview=5 * is_shown, percent=rates)
    return {"rivals": by_word, "points": by_point}
