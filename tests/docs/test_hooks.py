"""Every hook has a section in docs/plugins.md, whose example is run here or beside this file."""

from pathlib import Path

import pytest

import textcomp
from textcomp.extend import hookspecs

HERE = Path(__file__).resolve().parent
HOOKS = list(hookspecs.HOOKS.values())


@pytest.mark.parametrize("hook", HOOKS)
def test_every_hook_is_documented_and_tested(hook):
    page = (HERE / "../../docs/plugins.md").read_text("utf-8")
    assert f"\n## {hook}\n" in page
    assert f"(#{hook})" in page
    assert any(f"def test_{hook}(" in file.read_text("utf-8") for file in HERE.glob("*.py"))


def test_register_readers(plugins, write):
    folder = write({"a.pairs": "x|one two\ny|three\nx|four\n"})
    found = textcomp.sql(folder, "SELECT name, tokens FROM documents ORDER BY 1", plugins=plugins)
    assert found.first.rows() == [{"name": "x", "tokens": 3}, {"name": "y", "tokens": 1}]


def test_register_tokenizers(plugins):
    query = "SELECT word FROM tokens ORDER BY position"
    found = textcomp.sql({"a": "Up-to-date news"}, query, plugins=plugins, tokenizer="spaces")
    assert found.first["word"].tolist() == ["up-to-date", "news"]


def test_register_taggers(plugins):
    texts = {"a": "der Hund bellt", "b": "ein Hund schläft", "c": "der Baum bellt"}
    found = textcomp.distances(texts, metrics="noun", plugins=plugins, language="de")
    assert found.first["distance"] == pytest.approx([0, 2**0.5, 2**0.5])


def test_register_features(plugins):
    texts = {"a": "She walks.", "b": "Shops walked."}
    found = textcomp.distances(texts, metrics=["prefix-2", "prefix-3", "verb"], plugins=plugins)
    assert found.first["distance"] == pytest.approx([0, 0.5**0.5, 0])


def test_register_measures(plugins):
    found = textcomp.distances({"a": "x y", "b": "x z"}, metrics="word:cubic", plugins=plugins)
    assert found.first["distance"] == pytest.approx([0.25 ** (1 / 3)])


def test_register_channels(plugins, cli, write):
    words = write({"words.txt": "bat\npat\n"}) / "words.txt"

    def error_rate(channel):
        run = cli("vocab", words, "--channel", channel, "--plugin", *plugins, "--format", "json")
        return run.json["summary"][0]["error_rate"]

    assert 0 < error_rate("noise") < error_rate("noise:0.5")


def test_register_analyses(plugins, cli, write):
    folder = write({"a.txt": "a longer text"})
    run = cli("longest", folder, "--count", 1, "--plugin", *plugins, "--format", "json")
    assert run.json == {"words": [{"word": "longer", "letters": 6}]}


def test_register_exporters(plugins, tmp_path):
    result = textcomp.sql({"a": "x"}, "SELECT 'a|b' AS name, NULL AS n", plugins=plugins)
    result.save(tmp_path / "it.md")
    assert (tmp_path / "it.md").read_text() == "| name | n |\n| --- | --- |\n| a\\|b |  |\n"
