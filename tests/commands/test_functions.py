import inspect
import pydoc

import pytest

import textcomp
from textcomp.commands.functions import installed_commands

COMMANDS = sorted(installed_commands())


def test_the_top_level_is_narrow_and_shows_the_commands():
    assert set(COMMANDS) <= set(dir(textcomp))
    assert len(set(dir(textcomp)) - set(COMMANDS)) <= 40
    assert all(hasattr(textcomp, name) for name in textcomp.__all__)
    assert "list" not in textcomp.__all__
    assert "distances(source" in pydoc.plain(pydoc.render_doc(textcomp))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_every_option_and_a_python_example(name):
    function = getattr(textcomp, name)
    assert all(
        f"    {option}: " in function.__doc__ for option in inspect.signature(function).parameters
    )
    assert f">>> textcomp.{name}(" in function.__doc__


def test_a_source_and_what_narrows_it_share_a_name():
    options = inspect.signature(textcomp.nearest).parameters
    assert {"among", "among_where", "top", "keep_case"} <= options.keys()
    texts = {"a": "x y", "b": "x z", "c": "x y z"}
    for where in ("among_where", "in_where"):  # the terminal's spelling works too
        found = textcomp.nearest({"q": "x y"}, among=texts, metric="word", **{where: "name = 'b'"})
        assert found.first["neighbour"].tolist() == ["b"]


def test_help_groups_the_commands_by_question(cli):
    text = cli("--help").out
    places = [
        "How do these texts",
        "  qiv",
        "Which text should",
        "  select",
        "How hard is",
        "  vocab",
    ]
    assert sorted(places, key=text.index) == places


@pytest.mark.parametrize(
    ("term", "command"),
    [("pca", "qiv"), ("MDS", "qiv"), ("attribution", "classify"), ("perplexity", "lm")],
)
def test_a_term_of_the_field_leads_to_its_command(cli, term, command):
    assert command in cli(term).err.partition("For that, see")[2]
