import re

import pytest

from textcomp.extend.registry import Registry

HEADER = "import textcomp\n@textcomp.hookimpl\n"
ANALYSIS = '''
from typing import Literal
import textcomp

def longest(source: textcomp.Corpus, *, most: int = 1, unit: Literal["a", "b"] = "a"):
    """The longest texts.

    Args:
        most: How many to give, 100% sure.
    """
    query = "SELECT name FROM documents ORDER BY tokens DESC LIMIT ?"
    return textcomp.Result({"longest": source.query(query, [most])})

@textcomp.hookimpl
def register_analyses(register):
    register(textcomp.Analysis("longest", longest))
'''


@pytest.fixture
def texts(write):
    return write({"a.txt": "apple avocado bean corn", "b.txt": "bean beet"})


def test_the_plugin_in_the_design_works_as_it_stands(shared, write, texts, cli):
    source = re.search(r"```python\n(.*?)```", (shared / "DESIGN.md").read_text(), re.S)[1]
    plugin = write({"p.py": source}, "plugin") / "p.py"
    run = cli("distances", texts, "--plugin", plugin, "-m", "initial:chebyshev", "--format", "json")
    assert run.json["distances"][0]["distance"] == 0.75


def test_the_example_plugin(examples, texts, cli, either_mode):
    plugin = examples / "word_lengths.py"
    run = cli("--plugin", plugin, "distances", texts, "-m", "length:cubic", "--format", "json")
    assert run.json["distances"][0]["distance"] == pytest.approx(0.5**3 + 2 * 0.25**3)


def test_one_function_serves_the_terminal_and_python(write, texts, cli):
    import textcomp

    plugin = write({"p.py": ANALYSIS}, "plugin") / "p.py"
    in_python = textcomp.run("longest", texts, most=2, plugins=[plugin]).first.rows()
    run = cli("longest", texts, "--most", 2, "--plugin", plugin, "--format", "json")
    assert run.json["longest"] == in_python == [{"name": "a"}, {"name": "b"}]
    assert "100% sure (default: 1)" in cli("longest", "--help", "--plugin", plugin).out
    assert cli("longest", texts, "--unit", "c", "--plugin", plugin).status == 2
    listed = cli("plugins", "--plugin", plugin, "--format", "json").json["plugins"]
    assert {
        "kind": "analysis",
        "name": "longest",
        "origin": str(plugin),
        "summary": "The longest texts.",
    } in listed


def measure(arguments):
    return f"{HEADER}def register_measures(register): register(textcomp.Measure({arguments}))"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def broken(:", "bad.py' failed with SyntaxError"),
        ("import textcomp\ntextcomp.Mesure", "bad.py' failed with AttributeError"),
        (HEADER + "def register_mesures(register): pass", "unknown hook 'register_mesures'"),
        (HEADER + "def register_measures(register): register(3)", "cannot register a int"),
        (measure("'cosine', ''"), "bad.py' registers the measure 'cosine', which 'builtin'"),
        (measure("'mine', '', between=lambda p, q: 1 / 0"), "'mine' failed with ZeroDivision"),
        (measure("'mine', '', between=lambda p, q: p - q"), "'mine' failed"),
    ],
)
def test_a_broken_or_clashing_plugin_is_named(source, said, write, texts, cli):
    plugin = write({"bad.py": source}, "plugin") / "bad.py"
    run = cli("distances", texts, "-m", "word:mine", "--plugin", plugin)
    assert (run.status, run.err.count("\n")) == (1, 1)
    assert said in run.err


def test_a_crashing_analysis_is_named(write, texts, cli):
    plugin = write({"p.py": ANALYSIS.replace("[most]", "[most / 0]")}, "plugin") / "p.py"
    assert "p.py' failed with ZeroDivisionError" in cli("longest", texts, "--plugin", plugin).err


def test_wrong_sql_in_features_is_named(write, texts, cli):
    source = (
        "def register_features(register): register(textcomp.Features('f', '', sql='FROM nope'))"
    )
    plugin = write({"p.py": HEADER + source}, "plugin") / "p.py"
    assert "the features 'f' failed" in cli("distances", texts, "-m", "f", "--plugin", plugin).err


def test_a_built_in_that_is_a_package_is_found():
    assert Registry().has("pronouncer", "english")


@pytest.mark.parametrize("name", ["a.srt", "a.csv", "a.conllu", "a.txt"])
def test_a_later_reader_takes_over_an_extension(name, write, cli):
    reader = f"textcomp.Reader('mine', '', read=read, extensions=['{name[1:]}'])"
    code = f"{HEADER}def register_readers(register):\n    register({reader})\n"
    code += "def read(source):\n    yield textcomp.Document('a', 'one two three')\n"
    folder = write({"mine.py": code, name: "text\nword\n"})
    run = cli("list", folder / name, "--plugin", folder / "mine.py", "--format", "json")
    assert [(row["readers"], row["tokens"]) for row in run.json["corpora"]] == [("mine", 3)]
