"""`phrases`: lists, grammars and corpora."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textcomp_plugins.command_formats import jsgf

import textcomp
from textcomp.vocabularies import CommandFiles
from textcomp.vocabularies.dfa import Network
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.wordings import all_commands

SESSION = textcomp.Session()


def summary(source, **options):
    return SESSION.run("phrases", source, **options).first.rows()[0]


def automaton(body):
    files = CommandFiles({Path("g.gram"): f"#JSGF V1.0 UTF-8 en;\ngrammar g;\n{body}"}, SESSION)
    return Automaton(jsgf.read(files))


def phrases_of(body):
    listed = all_commands(automaton(body), 1000)
    return dict(zip(listed.texts, listed.frequencies, strict=True))


def test_only_words_at_the_same_point_compete():
    alone = SESSION.run("vocab", ["go", "no"]).first.rows()[0]
    together, apart = summary(["say go", "say no"]), summary(["go", "go no"])
    assert together["branching_factor"] == 1.5
    assert together["equivocation"] == pytest.approx(alone["equivocation"] / 2)
    assert together["error_rate"] == pytest.approx(alone["error_rate"] / 2)
    assert (apart["equivalent_size"], apart["error_rate"]) == (1, 0)


def test_phrases_are_compared_across_word_boundaries():
    result = SESSION.run("phrases", ["four teen", "fourteen", "cancel"])
    assert result["homophones"]["words"].tolist() == ["fourteen = four teen"]
    assert {result["confusions"][side][0] for side in ("spoken", "heard")} == {
        "four teen",
        "fourteen",
    }


def test_a_grammar_equals_the_list_of_its_phrases(write):
    grammar = "#JSGF V1.0;\ngrammar g;\npublic <a> = /3/ go [left] | /1/ (go | no) right;"
    listed = {"go": 3, "go left": 3, "go right": 1, "no right": 1}
    assert summary(write({"g.gram": grammar}) / "g.gram") == pytest.approx(summary(listed))


expansions = st.recursive(
    st.sampled_from("abc").map(lambda word: (word, {word})),
    lambda inner: st.tuples(inner, inner).flatmap(
        lambda pair: st.sampled_from(
            [
                (f"({pair[0][0]} | {pair[1][0]})", pair[0][1] | pair[1][1]),
                (
                    f"{pair[0][0]} {pair[1][0]}",
                    {f"{a} {b}".strip() for a in pair[0][1] for b in pair[1][1]},
                ),
                (f"[{pair[0][0]}]", pair[0][1] | {""}),
            ]
        )
    ),
    max_leaves=8,
)


@given(expansions)
def test_a_grammar_has_the_phrases_that_its_parts_spell(expansion):
    text, phrases = expansion
    assert set(phrases_of(f"public <a> = {text};")) == phrases - {""}
    assert Network(automaton(f"public <a> = {text};")).count() == len(phrases - {""})


@pytest.mark.parametrize("rule", ["go+", "go go*", "go | go <a>", "go | <a> go", "go [<a>]"])
def test_recursion_and_repetition(rule):
    """Each further word has the chance 1/2, so a phrase has two words on average."""
    language = Network(automaton(f"public <a> = {rule};")).language()
    assert language.count is None
    assert sum(point.words["go"] for point in language.points) == pytest.approx(2, abs=0.01)


def test_a_loop_in_which_nothing_need_be_said():
    assert Network(automaton("public <a> = ([go] [no])* stop;")).accepts(
        0, ["no", "go", "go", "stop"]
    )


def test_the_rest_of_the_syntax():
    body = (
        '/** doc */ public <a> = <NULL> "New York" {city \\} tag} | <VOID> no | /0/ never; // end'
    )
    assert phrases_of(body) == {"new york": pytest.approx(1)}


def test_imports(write):
    files = {
        "main.gram": "grammar main; import <com.x.colours.*>;"
        " public <a> = <c> <main.b> <com.x.colours.c>; <b> = or;",
        "com/x/colours.gram": "grammar com.x.colours; import <main.a>;"
        " public <c> = red | <b>; <b> = blue;",
    }
    assert summary(write(files) / "main.gram")["phrases"] == 4


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("public <a> = (go | no;", r":3: expected '\)'"),
        ("public <a> = go\n<b> = no;", r":4: .*missing"),
        ("public <a> = go | ;", ":3: expected a word"),
        ("public <a> = <b>;", ":3: the rule <b> is not defined"),
        ("public <a> = /-1/ go;", ":3: /-1/ is not a weight"),
        ("public <a> = go {tag;", ":3: '{' has no partner"),
        ("public <a> = go;\n<a> = no;", ":4: <a> is defined twice"),
        ("import <absent.b>; public <a> = go;", "'absent' was not found"),
        ("<a> = go;", "no rule is public"),
        ("public <a> = go <a>;", "way out"),
        ("public <a> = " + "(" * 5000 + "go" + ")" * 5000 + ";", "over 100 deep"),
        (
            "public <r0> = <r1>;"
            + "".join(f"<r{n}> = <r{n + 1}> <r{n + 1}>;" for n in range(1, 40))
            + "<r40> = go;",
            "limits",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_grammar_gets_a_clear_message(write, body, message):
    path = write({"g.gram": f"#JSGF V1.0;\ngrammar g;\n{body}"}) / "g.gram"
    with pytest.raises(textcomp.TextcompError, match=message):
        summary(path)


@pytest.mark.parametrize(
    ("name", "phrases", "words"),
    [
        ("goforward", 60, 15),
        ("cards", 112**3 + 112**2 + 112 + 14 * 112 + 14**2, 19),
        ("test", None, 20),
    ],
)
def test_published_grammars(data, name, phrases, words):
    found = summary(data / f"formats/jsgf/{name}.gram", most_phrases=50)
    assert (found["phrases"], found["words"]) == (phrases, words)


def test_a_stored_corpus_is_a_word_pair_grammar(write, tmp_path):
    folder = write({"a.txt": "Please say go. Say no. Say no."})
    SESSION.run("add", tmp_path / "c.duckdb", [folder], corpus="c")
    listed = summary({"please say go": 1, "say no": 2}, history=1)
    assert summary(tmp_path / "c.duckdb", corpus="c") == pytest.approx(listed)
    assert listed["branching_factor"] == pytest.approx(13 / 7)
