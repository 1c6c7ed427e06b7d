import math
from collections import Counter

import nltk
import numpy as np
import pytest

import textcomp
from textcomp import TextcompError, Words
from textcomp.grammars.inside_outside import parse
from textcomp.grammars.notation import read_grammar, write_grammar
from textcomp.grammars.parser import Parser
from textcomp.ragged import Ragged

AMBIGUOUS = """
S -> NP VP [0.8] | VP [0.2]
VP -> V NP [0.4] | VP PP [0.2] | V NP PP [0.1] | V [0.2] | 'give' NP 'to' NP [0.1]
NP -> N [0.6] | NP PP [0.2] | N N [0.1] | NP 'and' NP [0.1]
PP -> P NP [1.0]
N -> 'fish' [0.5] | 'people' [0.3] | 'rods' [0.2]
V -> 'fish' [0.6] | 'people' [0.1] | 'give' [0.3]
P -> 'with' [0.7] | 'to' [0.3]
"""
SENTENCES = [
    "people fish fish with rods",
    "fish",
    "give fish and rods to people with rods",
    "fish people fish",
    "with with",
]


@pytest.fixture
def grammar(write):
    return lambda text: read_grammar(write({"g.cfg": text}) / "g.cfg")


@pytest.fixture
def run(either_mode):
    def parse_all(grammar, sentences):
        parser, words = Parser(grammar, lambda word: [word]), Words.of(map(str.split, sentences))
        text = Ragged(np.array([parser.words[w] for w in words.tokens.tolist()]), words.offsets)
        weights = parser.weights(grammar.probabilities)
        return parse(textcomp.Session().runtime, parser.layout, weights, text, count=True)

    return parse_all


def test_probabilities_and_expected_counts_are_those_of_all_nltk_parses(grammar, run):
    oracle = nltk.PCFG.fromstring(AMBIGUOUS)
    probability = {str(rule).partition(" [")[0]: rule.prob() for rule in oracle.productions()}
    totals, expected = [], Counter()
    for sentence in SENTENCES:
        trees = [
            list(map(str, t.productions()))
            for t in nltk.ChartParser(oracle).parse(sentence.split())
        ]
        weights = [math.prod(probability[rule] for rule in tree) for tree in trees]
        totals.append(sum(weights))
        for tree, weight in zip(trees, weights, strict=True):
            expected.update({rule: n * weight / totals[-1] for rule, n in Counter(tree).items()})
    ours = grammar(AMBIGUOUS)
    logs, counts = run(ours, SENTENCES)
    assert np.exp(logs) == pytest.approx(totals, rel=1e-12)
    assert counts == pytest.approx([expected[str(rule)] for rule in ours.rules])


def test_a_unary_cycle_sums_its_geometric_series(grammar, run):
    logs, counts = run(grammar("A -> B [0.5] | 'a' [0.5]\nB -> A [0.5] | 'b' [0.5]"), ["a"])
    assert np.exp(logs) == pytest.approx([0.5 / (1 - 0.25)])
    assert counts == pytest.approx([1 / 3, 1, 1 / 3, 0])


def test_a_cycle_that_gives_no_words_does_no_harm(grammar, run):
    logs, counts = run(grammar("S -> 'a' | X\nX -> Y\nY -> X"), ["a"])
    assert np.exp(logs) == pytest.approx([0.5])
    assert counts == pytest.approx([1, 0, 0, 0])


def test_a_long_sentence_of_rare_words_does_not_underflow(grammar, run):
    rare = grammar("S -> W S [0.5] | W [0.5]\nW -> 'a' [1e-12] | 'b' [1]")
    assert run(rare, [" ".join("a" * 40)])[0] == pytest.approx([40 * math.log(0.5e-12)])


@pytest.mark.parametrize(
    "text",
    [
        "S -> A 'b' [0.5] | A [0.5]\nA -> 'a' [1.0]",
        "# a title\r\n\r\nS --> A \"b\"  # why\r\n  | A\r\nA → 'a'\r\n",
        "S -> A b \\\n | A\nA ::= a",
        "S->A ‘b’ [0,5]\nS->A [0,5]\nA->“a”",
    ],
)
def test_ways_to_write_one_grammar(grammar, text):
    found = grammar(text)
    assert list(map(str, found.rules)) == ["S -> A 'b'", "S -> A", "A -> 'a'"]
    assert found.probabilities.tolist() == [0.5, 0.5, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rules"),
        ("S -> 'a'\nS 'b'", ":2: .* is not a rule"),
        ("S -> 'a", ":1: unexpected '"),
        ("S -> 'a' [0.5", ":1: unexpected \\["),
        ("S -> 'a' S -> 'b'", ":1: unexpected ->"),
        ("S -> 'a' [high]", "not a probability"),
        ("S -> 'a' [0.5] | 'b' [0.7]", "add up to 1.2"),
        ("S -> 'a' [1.0]\nS -> 'b'", ":2: only some"),
        ("S -> 'a' |", "rewrites to nothing"),
        ("S -> Nuon\nNoun -> 'a'", ":1: Nuon has no rule. Did you mean Noun"),
        pytest.param("S -> " + "a " * 600, "over 500 symbols", id="long rule"),
        ("%start T\nS -> 'a'", "start symbol T"),
    ],
)
def test_a_malformed_grammar_is_named_with_its_line(grammar, text, message):
    with pytest.raises(TextcompError, match=message):
        grammar(text)


def test_too_many_rules_are_refused(grammar, monkeypatch):
    monkeypatch.setattr("textcomp.grammars.notation.MAX_RULES", 2)
    with pytest.raises(TextcompError, match="the limit"):
        grammar("S -> a | b | c")


def test_an_endless_unary_chain_is_refused(grammar):
    chain = grammar("".join(f"A{n} -> A{n + 1}\n" for n in range(2100)))
    with pytest.raises(TextcompError, match="the limit"):
        Parser(chain, lambda word: [word]).weights(chain.probabilities)


def test_a_saved_grammar_loads_here_and_in_nltk(grammar, tmp_path):
    found = grammar("%start S\nPRP$ -> \"'s\" [1e-9] | 'a' [1]\nS -> PRP$ '\"' '#'")
    write_grammar(found, path := tmp_path / "saved.cfg")
    loaded = nltk.PCFG.fromstring(path.read_text())
    assert str(loaded.start()) == read_grammar(path).start == "S"
    assert [rule.prob() for rule in loaded.productions()] == pytest.approx(found.probabilities)
    assert read_grammar(path).rules[0].children == found.rules[0].children
