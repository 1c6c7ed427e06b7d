"""`synonyms` for a whole product: better words for those at the top of its audit."""

from collections.abc import Mapping, Sequence

from textcomp import Result, Table, TextcompError
from textcomp.errors import some, unknown
from textcomp.vocabularies.expansions import Origin
from textcomp.vocabularies.grammar import Grammar
from textcomp.vocabularies.lexicons import spoken_key
from textcomp.vocabularies.lists import WordList
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.pronunciation import pronounced
from textcomp.vocabularies.replacements import best_replacements

from .comparison import Comparison, Judge
from .findings import findings
from .tables import before_and_after

WORST_WORDS, DEFAULT_CHANGES = 10, 3


def worst_words(comparison: Comparison, language: str | None) -> dict[str, tuple]:
    """The single words of the first findings, each with its file and line."""
    found: dict[str, tuple] = {}
    for row in findings(comparison, language, 0)["contrasts"].rows():
        sides = zip(row["words"].split(" / "), ("", "heard_"), strict=False)
        for word, side in sides:
            if word.replace("'", "").isalpha() and len(found) < WORST_WORDS:
                found.setdefault(word, (row[f"{side}file"], row[f"{side}line"]))
    return found


def renamed(
    grammar: Grammar, offered: WordList | None, changes: int | None, judge: Judge
) -> Result:
    """`offered` has other words for some of the grammar's, or words that would do for any."""
    selection = judge.selection(Automaton(grammar))
    audit = judge.of_grammar(selection, is_gated=False)
    places = worst_words(audit, judge.language_of(grammar))
    known = {spoken_key(word): word for word in selection.forms}
    candidates = _candidates(offered, list(places), known)
    others = list(dict.fromkeys(each for own in candidates.values() for each in own))
    added = pronounced(selection.phonemizer, others, judge.session)
    model = judge.hearing.model_of([*selection.model.words, *added], judge.session)
    is_pool = offered is None or len(offered.texts) == len(set(offered.intents or offered.texts))
    most = changes if changes is not None else DEFAULT_CHANGES if is_pool else len(candidates)
    found = best_replacements(selection, model, candidates, most)
    made = {each.word: each.chosen for each in found if each.word != each.chosen}
    after = judge.of_set(grammar.renaming(made)) if made else audit
    rows = [(*each, *(places.get(each.word) or _place(grammar, each.word))) for each in found]
    chosen = Table.from_rows(
        ["command", "chosen", "risk_before", "risk", "file", "line"],
        rows,
        caption="The changes first. A risk is that of the word, wherever it is said.",
        preview=len(made) or 10,
        percent=["risk_before", "risk"],
    )
    sets = ((len(c.commands), c.overall.information, c.overall.error_rate) for c in (audit, after))
    summary = before_and_after(*sets)
    was, now = summary["error_rate"]
    advice = some(f"'{word}' to '{other}'" for word, other in made.items())
    headline = f"Change {advice}: errors go from {was:.1%} to {now:.1%}."
    if not made:
        headline = f"No synonym helps: errors stay at {was:.1%}.{invitation(places)}"
    return Result({"chosen": chosen, "summary": summary}, f"{headline}\n{grammar.omission}".strip())


def invitation(words: Mapping[str, object]) -> str:
    named = some(map(repr, words), 6)
    advice = f" The words most worth replacing are {named}: offer others with --candidates."
    return advice * bool(words)


def _candidates(
    offered: WordList | None, worst: list[str], known: Mapping[str, str]
) -> dict[str, Sequence[str]]:
    groups, texts = (offered.by_intent(), offered.texts) if offered else ([], [])
    pool = [texts[own[0]] for own in groups if not own[1:]]
    found: dict[str, Sequence[str]] = dict.fromkeys(worst, pool) if pool or not offered else {}
    for first, *rest in (own for own in groups if own[1:]):
        if offered and spoken_key(texts[first]) not in known:
            raise offered.error(unknown("word of the commands", texts[first], known).message, first)
        found[known[spoken_key(texts[first])]] = [*(texts[at] for at in rest), *pool]
    if len(found) > 10 * WORST_WORDS:
        raise TextcompError(f"give candidates for at most {10 * WORST_WORDS} words.")
    return found


def _place(grammar: Grammar, word: str) -> tuple:
    places = (each.origin_of(word) for each in grammar.commands if each.has(word))
    return next(places, Origin()).cells
