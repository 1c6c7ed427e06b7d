"""`add` follows files that move, change or go, alone and in groups, and plugins that change."""

import json
import subprocess
import sys
import zipfile

import duckdb
import pytest

import textcomp

TURNS = {
    "a.csv": "speaker,text,age\nann,One.,30\nbob,Two.,40",
    "b.csv": "speaker,text,age\nann,Three.,31",
}
PLUGIN = """
import textcomp, cuts

def tag(words, texts):
    tokens = words.tokens
    pos = textcomp.Coded.of("NOUN" if w < cuts.CUT else "VERB" for w in tokens.tolist())
    return textcomp.Tags(pos, tokens)

@textcomp.hookimpl
def register_taggers(register):
    register(textcomp.Tagger("halves", "", tag=tag, languages=["en"]))

@textcomp.hookimpl
def register_features(register):
    sql = f"SELECT corpus, document, word AS ngram FROM tokens WHERE word < '{cuts.CUT}'"
    register(textcomp.Features("early", "", sql=sql))
"""


@pytest.fixture
def database(tmp_path):
    return tmp_path / "t.duckdb"


def texts(database):
    query = "SELECT document, string_agg(text, ' ' ORDER BY sentence) FROM sentences GROUP BY 1"
    with duckdb.connect(database, read_only=True) as client:
        return dict(client.sql(query).fetchall())


def test_a_file_keeps_the_name_and_label_that_its_folder_gave(write, database, cli):
    folder = write({"travel/train.txt": "Old."})
    textcomp.add(database, folder)
    assert "1 unchanged" in cli("add", database, folder / "travel/train.txt").out
    (folder / "travel/train.txt").write_text("New.")
    textcomp.add(database, folder / "travel")
    listed = textcomp.sql(database, "SELECT name, label FROM documents").first.rows()
    assert listed == [{"name": "travel/train", "label": "travel"}]
    assert texts(database) == {"travel/train": "New."}


def test_a_copy_is_another_text_and_a_move_is_not(write, database):
    folder = write({"a.txt": "Same."})
    textcomp.add(database, folder)
    textcomp.add(database, write({"b.txt": "Same."}))
    (folder / "a.txt").rename(folder / "c.txt")
    assert "0 new, 1 changed, 1 unchanged" in textcomp.add(database, folder).headline
    assert sorted(texts(database)) == ["b", "c"]


def test_members_of_an_archive_move_only_when_they_are_gone(tmp_path, database):
    for archive, member in (("x.zip", "a.txt"), ("y.zip", "b.txt"), ("x.zip", "c.txt")):
        with zipfile.ZipFile(tmp_path / archive, "w") as opened:
            opened.writestr(member, "Same.")
        textcomp.add(database, tmp_path / archive)
    assert sorted(texts(database)) == ["b", "c"]


def test_a_gone_file_keeps_its_part_of_each_group(write, database, cli):
    folder = write(TURNS)
    assert cli("add", database, folder, "--group-by", "speaker").status == 0
    query = "SELECT name, label, sentences, tokens, metadata FROM documents ORDER BY name"
    stored, fresh = textcomp.sql(database, query), textcomp.sql(folder, query, group_by="speaker")
    assert stored.first.rows() == fresh.first.rows()
    (folder / "a.csv").unlink()
    write({"b.csv": "speaker,text,age\nann,Four.,30"})
    assert cli("add", database, folder, "--group-by", "speaker").status == 0
    assert texts(database) == {"ann": "One. Four.", "bob": "Two."}
    shared = textcomp.sql(database, query).first["metadata"][0]
    assert json.loads(shared) == {"speaker": "ann", "age": "30"}
    assert cli("add", database, folder).status == 0
    assert texts(database) == {"ann": "One.", "bob": "Two.", "b/1": "Four."}
    assert cli("add", database, folder, "--group-by", "speaker").status == 0
    assert texts(database) == {"ann": "One. Four.", "bob": "Two."}
    assert "no text has a 'nope'" in cli("add", database, folder, "--group-by", "nope").err


def test_windows_of_groups_never_lose_a_gone_file_unasked(write, database):
    folder, options = write(TURNS), {"group_by": "speaker", "window": 1}
    textcomp.add(database, folder, **options)
    write({"b.csv": "speaker,text\nann,Four."})
    textcomp.add(database, folder, **options)
    expected = {"ann#001": "One.", "ann#002": "Four.", "bob": "Two."}
    (folder / "a.csv").unlink()
    textcomp.add(database, folder, **options)
    write({"b.csv": "speaker,text\nann,Five."})
    with pytest.raises(textcomp.TextcompError, match=r"a\.csv: its text is in the windows"):
        textcomp.add(database, folder, **options)
    assert texts(database) == expected
    textcomp.add(database, folder, replace=True, **options)
    assert texts(database) == {"ann": "Five.", "bob": "Two."}


def test_tags_and_counts_follow_a_module_that_a_plugin_imports(write, database, tmp_path):
    folder = write({"x.txt": "a b c d a", "y.txt": "d c c b b a"})
    (tmp_path / "plugin.py").write_text(PLUGIN)

    def run(*words):
        options = ["--plugin", "plugin.py", "--language", "en", "--format", "json"]
        command = [sys.executable, "-B", "-m", "textcomp", *words, *options]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    (tmp_path / "cuts.py").write_text("CUT = 'b'")
    run("add", database, folder, "--features", "noun", "early")
    (tmp_path / "cuts.py").write_text("CUT = 'c'")
    found = run("distances", database, "-m", "noun", "early")["distances"]
    assert [row["distance"] for row in found] == pytest.approx([2**0.5 / 3] * 2)
    run("add", database)
    query = "SELECT DISTINCT features, ngram FROM ngrams WHERE features IN ('noun', 'early')"
    assert len(textcomp.sql(database, query).first) == 4
