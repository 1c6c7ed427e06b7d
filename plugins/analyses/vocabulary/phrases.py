"""`phrases`: how hard a phrase list, a grammar or a corpus is to recognise."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np

import textcomp
from textcomp import Option, Result, Session, Table
from textcomp.errors import unknown
from textcomp.phonetics import Word, WordModel, likeliest, predict
from textcomp.reading import read_text
from textcomp.vocabularies import (
    LONGEST,
    SHEETS,
    Competition,
    Language,
    Listing,
    Phonemizer,
    compete,
    folded,
    is_grammar,
    language_of_grammar,
    language_of_phrases,
    read_grammar,
    read_list,
)

from . import tables
from .options import Speech, check_rate, failure
from .recognisers import Recogniser

PHONES_A_PHRASE = 40  # long phrases use up more of --most-phrases


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("phrases", phrases))


def phrases(
    grammar: Listing,
    *,
    session: Session,
    speech: Speech,
    recogniser: Recogniser,
    rule: Annotated[Sequence[str], Option(metavar="NAME")] = (),
    corpus: Annotated[Sequence[str], Option(metavar="NAME")] = (),
    where: Annotated[str | None, Option(metavar="SQL")] = None,
    history: Annotated[int | None, Option(metavar="N")] = None,
    most_phrases: Annotated[int, Option(metavar="N")] = 2000,
    fail_above: Annotated[float | None, Option(metavar="RATE")] = None,
) -> Result:
    """Predict confusions in a grammar, where only words allowed at the same point compete.

    Whole phrases are compared too, across word boundaries, as "four teen" with "fourteen".

    Args:
        grammar: A JSGF grammar, a list of phrases with optional frequencies, or a corpus: a
            .duckdb file or a folder of texts.
        rule: Start from these rules of the grammar, not from all its public ones.
        corpus: Use only these corpora of the database.
        where: Use only the documents for which this SQL condition holds.
        history: Words compete if they follow the same N words. By default that is 1 in a
            corpus, and the whole start of the phrase in a list.
        most_phrases: Compare at most this many of the likeliest phrases whole.
        fail_above: Exit with status 1 if the error rate per word is above this, as in 0.05.

    Example:
        textcomp phrases thermostat.gram
    """
    check_rate("--fail-above", fail_above)
    if most_phrases < 1 or (history or 0) < 0:
        raise textcomp.UsageError("--most-phrases is at least 1, and --history at least 0.")
    if isinstance(grammar, Path) and (grammar.suffix.lower() == ".duckdb" or grammar.is_dir()):
        with session.open(grammar, corpus=list(corpus), where=where) as texts:
            sentences = Counter(map(tuple, filter(None, texts.words().words)))
        language = language_of_phrases(
            sentences.items(), 1 if history is None else history, most_phrases
        )
    elif corpus or where:
        raise textcomp.UsageError("--corpus and --where narrow a database. Give a .duckdb file.")
    else:
        language = _language(grammar, rule, history, most_phrases, session)
    if not language.points:
        raise textcomp.TextcompError("there are no words. Give some phrases.")
    vocabulary = sorted({word for point in language.points for word in point.words})
    said = _to_compare(language, speech.pronouncer(session), most_phrases)
    spoken = speech.words(session, vocabulary, alone=False)
    model = recogniser.listening_to(spoken, session, also=said)
    contest = compete(model, language.points)
    figures = _figures(language, contest, len(vocabulary))
    result = Result({}, _headline(figures), [tables.assumption(model)])
    if said:
        _compare_whole(recogniser.under(said, model.channel), language, figures, result)
    if language.recursion:
        result.notes.append(f"Left and inner recursion was followed {language.recursion} deep.")
    caption = "Per word said, given the words before it. Entropies are in bits."
    summary = tables.one_row(figures, caption, ["error_rate", "phrase_error_rate"])
    result.tables = {"summary": summary, **result.tables, **_by_point(model, language, contest)}
    result.failure = failure("the error rate", figures["error_rate"], fail_above)
    return result


def _language(
    given: Listing, rules: Sequence[str], history: int | None, most: int, session: Session
) -> Language:
    text = None
    if isinstance(given, Path) and given.suffix.lower() not in SHEETS:
        text = read_text(given, session.reading.encoding)
        if given.suffix.lower() in (".gram", ".jsgf") or is_grammar(text):
            grammar = read_grammar(given, text)
            names = [name.strip("<>") for name in rules] or grammar.public
            for name in set(names) - set(grammar.rules):
                raise unknown("rule", name, grammar.rules)
            if not names:
                raise grammar.error("no rule is public. Write `public` before one, or give --rule.")
            if history is not None:
                raise textcomp.UsageError("--history is for lists and corpora, not for grammars.")
            return language_of_grammar(grammar, names, most)
    if rules:
        raise textcomp.UsageError("--rule is for a JSGF grammar, and this is a list.")
    listed = read_list(given, session, text)
    pairs = zip(map(_words, listed.texts), listed.frequencies.tolist(), strict=True)
    return language_of_phrases((pair for pair in pairs if all(pair)), history, most)


def _words(phrase: str) -> list[str]:
    """Split at spaces, or as Japanese is split if there are none."""
    if re.fullmatch(r"\S*[ぁ-ヺ㐀-鿿]\S*", phrase):
        from textcomp.text import analyse

        phrase = " ".join(analyse(phrase))
    words = (re.sub(r'^["(]+|[,.;:!?")。、]+$', "", word) for word in folded(phrase).split())
    return [word for word in words if re.search(r"[\w&+%@=]", word)]


def _figures(language: Language, contest: Competition, words: int) -> dict:
    entropy, left = contest.shares @ contest.entropies, contest.shares @ contest.equivocations
    count = language.count
    return {
        "phrases": float(min(count, 10**300)) if count and count >= 2**63 else count,
        "words": words,
        "branching_factor": float(contest.shares @ contest.sizes),
        "entropy": float(entropy),
        "equivocation": float(left),
        "effective_size": float(2**entropy),
        "equivalent_size": float(2**left),
        "error_rate": float(contest.shares @ contest.error_rates),
        "phrase_equivalent_size": None,
        "phrase_error_rate": None,
    }


def _headline(figures: dict) -> str:
    return (
        f"Of {figures['words']:,} words, {figures['branching_factor']:.1f} compete at an average "
        f"point. Expect {figures['error_rate']:.1%} errors per word (equivalent size "
        f"{figures['equivalent_size']:.2f}; 1 is perfect)."
    )


def _to_compare(language: Language, pronouncer: Phonemizer, most: int) -> list[Word]:
    """The phrases to compare whole: all if they fit, or else the likeliest, in fewer forms."""
    texts = [text for text in language.phrases if len(text) <= LONGEST]
    if len(texts) == language.count:
        said = list(map(pronouncer.word, texts))
        if sum(len(form) for word in said for form in word.forms) <= 5 * most * PHONES_A_PHRASE:
            return said
    said, allowance = [], most * PHONES_A_PHRASE
    for word in map(pronouncer.word, texts):
        said.append(replace(word, forms=likeliest(islice(word.forms.items(), 3))))
        if (allowance := allowance - sum(map(len, said[-1].forms))) <= 0:
            break
    return said


def _compare_whole(model: WordModel, language: Language, figures: dict, result: Result) -> None:
    """Add what follows from comparing whole phrases to the figures and the result."""
    shares = np.array([language.phrases[word.text] for word in model.words])
    prediction = predict(model, shares)
    inseparable, warning = tables.homophones(model)
    result.tables |= {"confusions": tables.confusions_table(model, prediction), **inseparable}
    result.headline = warning + result.headline
    spoken, heard, probability = prediction.pairs
    if len(probability) and probability[0] >= 0.01:
        pair = (model.words[side[0]].text for side in (spoken, heard))
        result.headline += "\nThe costliest confusion: '{}' heard as '{}'.".format(*pair)
    result.charts.append(
        textcomp.Graph("Likeliest confusions", "confusions", "spoken", "heard", "probability")
    )
    if len(shares) == language.count:
        figures["phrase_equivalent_size"] = prediction.information.equivalent_size
        figures["phrase_error_rate"] = prediction.error_rate
    else:
        result.notes.append(
            f"Only the {len(shares):,} likeliest phrases, {shares.sum():.1%} of what is "
            "said, were compared whole; see --most-phrases. The figures per word cover everything."
        )


def _by_point(model: WordModel, language: Language, contest: Competition) -> dict[str, Table]:
    after = [point.after or "(start)" for point in language.points]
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
        "after": [after[point] for point in contest.point[entries]],
    }
    order = np.argsort(-contest.shares * contest.error_rates, kind="stable")
    points: dict[str, Any] = {
        "after": [after[point] for point in order],
        "words": contest.sizes[order],
        "share": contest.shares[order],
        "equivalent_size": 2 ** contest.equivocations[order],
        "error_rate": contest.error_rates[order],
    }
    caption = "Words that compete, the costliest first, each at its worst point."
    return {
        "rivals": Table(rivals, caption=caption, preview=10, percent=["probability"]),
        "points": Table(
            points,
            caption="The points that cause most errors.",
            preview=5,
            percent=["share", "error_rate"],
        ),
    }
