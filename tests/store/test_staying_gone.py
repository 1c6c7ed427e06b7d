"""Text that goes away leaves the file's bytes, and a repeated `add` undoes nothing."""

import subprocess
import sys

import duckdb
import pytest

import textcomp

ROWS = "id,text,author\na,My hunter2 is here.,mrxyzzy\nb,The cat sat.,ann\n"


@pytest.fixture
def database(tmp_path):
    return tmp_path / "t.duckdb"


def rows(database, query="SELECT name FROM documents"):
    with duckdb.connect(database, read_only=True) as client:
        found = client.sql(f"{query} ORDER BY ALL").fetchall()
    return [row[0] if len(row) == 1 else row for row in found]


def holds(database, secret="hunter2"):
    return secret.encode() in database.read_bytes()


@pytest.mark.parametrize("options", [{}, {"group_by": "author"}, {"window": 2}], ids=str)
@pytest.mark.parametrize("secret", ["hunter2", "mrxyzzy"])
def test_what_a_file_has_lost_is_wiped(secret, options, write, database, cli):
    textcomp.add(database, write({"t.csv": ROWS}), **options)
    cli("sql", database, "FROM tokens JOIN documents ON name = document", "--store", database)
    assert holds(database, secret)
    result = textcomp.add(database, write({"t.csv": ROWS.replace(secret, "x")}), **options)
    assert not holds(database, secret)
    assert "sql_rows" in " ".join(result.notes)


def test_words_after_the_last_window_are_wiped_too(write, database):
    textcomp.add(database, write({"a.txt": "One two. Three four. hunter2"}), window=2)
    textcomp.add(database, write({"a.txt": "One two. Three four."}), window=2)
    assert not holds(database)


def test_a_replaced_text_is_wiped(database):
    textcomp.add(database, {"a": "hunter2", "b": "cat"})
    textcomp.add(database, {"a": "dog"}, replace=True)
    assert not holds(database)


@pytest.mark.parametrize("options", [{}, {"group_by": "author"}], ids=str)
def test_an_add_that_only_adds_rewrites_nothing(options, write, database, cli):
    textcomp.add(database, folder := write({"t.csv": ROWS}), **options)
    cli("sql", database, "FROM tokens", "--store", database)
    inode = database.stat().st_ino
    textcomp.add(database, write({"t.csv": ROWS + "c,More.,ann\n", "u.csv": ROWS}), **options)
    assert database.stat().st_ino == inode
    (folder / "u.csv").rename(folder / "v.csv")
    textcomp.add(database, folder, **options)
    assert (database.stat().st_ino, len(rows(database, "FROM sql_rows"))) == (inode, 7)


@pytest.mark.parametrize("options", [{}, {"group_by": "author"}], ids=str)
def test_windows_of_a_file_that_grew_rewrite_nothing(options, write, database):
    textcomp.add(database, write({"t.csv": ROWS, "u.csv": ROWS}), window=2, **options)
    inode = database.stat().st_ino
    textcomp.add(database, write({"t.csv": ROWS + "c,More.,ann\n"}), window=2, **options)
    assert database.stat().st_ino == inode


def test_a_longer_file_may_have_lost_text(write, database):
    textcomp.add(database, write({"t.csv": ROWS}))
    textcomp.add(database, write({"t.csv": ROWS.replace("hunter2", "removed") + "c,More.,ann\n"}))
    assert not holds(database)


@pytest.mark.parametrize("column", ["label", "mail"])
def test_what_the_metadata_table_has_lost_is_wiped(column, write, database, cli):
    folder, about = write({"a.txt": "One."}), database.with_name("about.csv")
    about.write_text(f"name,{column}\na,mrxyzzy\n")
    textcomp.add(database, folder, metadata=about)
    assert cli("sql", database, "FROM documents", "--store", database).status == 0
    about.write_text(f"name,{column}\na,p01\n")
    textcomp.add(database, folder, metadata=about)
    assert not holds(database, "mrxyzzy")


def test_windows_removed_from_a_group_stay_out_when_it_is_cut_again(write, database):
    options = {"group_by": "who", "window": 2}
    textcomp.add(database, write({"b.csv": "text,who\nA b. My hunter2. C d.,ann"}), **options)
    textcomp.remove(database, "ann#002")
    folder = write({"c.csv": "text,who\nE f.,ann"})
    textcomp.add(database, folder, **options)
    assert (rows(database), holds(database)) == (["ann#001", "ann#003", "ann#004"], False)
    with pytest.raises(textcomp.TextcompError, match="--afresh"):  # every window moves
        textcomp.add(database, write({"a.csv": "text,who\nFirst.,ann"}), **options)
    textcomp.remove(database, where="label = 'ann'")
    textcomp.add(database, folder, group_by="who")
    assert (rows(database, "SELECT text FROM sentences"), holds(database)) == (["First."], False)


@pytest.mark.parametrize(
    ("before", "removed", "after"),
    [
        ({"window": 2}, "a#001", {"window": 3}),
        ({"window": 2}, "a#001", {}),
        ({}, "a", {"group_by": "author"}),
        ({"group_by": "author"}, "mrxyzzy", {}),
        ({}, "a", {"name_column": "author"}),
    ],
    ids=str,
)
def test_other_options_do_not_bring_a_removed_text_back(before, removed, after, write, database):
    textcomp.add(database, folder := write({"t.csv": ROWS}), **before)
    textcomp.remove(database, removed)
    with pytest.raises(textcomp.TextcompError, match="texts were removed from it"):
        textcomp.add(database, folder, **after)
    assert not holds(database)


def test_a_removed_text_gives_no_windows(write, database):
    textcomp.add(database, folder := write({"h.csv": ROWS.replace("\na,", "\nh1,")}))
    textcomp.remove(database, "h1")
    (folder / "h.csv").rename(folder / "v.csv")
    textcomp.add(database, folder, window=2)
    assert (rows(database), holds(database)) == (["b#001"], False)


@pytest.mark.parametrize(
    "query",
    ["FROM sql_rows", "FROM mine", "FROM query_table('sql_' || 'rows')", "FROM db.main.tokens"],
)
def test_a_result_of_a_result_goes_too(query, write, database, cli):
    textcomp.add(database, write({"t.csv": ROWS}))
    store = ["--store", database, "--store-as"]
    cli("sql", database, "FROM sentences", *store, "sql")
    cli("sql", database, "CREATE VIEW mine AS FROM sql_rows", "--write")
    for name, sql in {"two": query, "three": "FROM two_rows", "own": "FROM tokens"}.items():
        assert cli("sql", database, sql, "--where", "name = 'b'", *store, name).status == 0
    textcomp.remove(database, "a")
    assert (holds(database), rows(database, "SELECT name FROM store.results")) == (
        False,
        ["own_rows"],
    )


def test_a_lexicon_of_a_removed_text_goes_too(write, database, cli):
    folder = write({"a.txt": "swordfish\n", "b.txt": "cat\n"})
    textcomp.add(database, folder)
    (copy := database.with_name("copy.txt")).write_text("swordfish\n")
    for name, file in {"a": folder / "a.txt", "b": folder / "b.txt", "copy": copy}.items():
        textcomp.pronounce(file, save=f"{database}:{name}")
    assert cli("vocab", "--lexicon", f"{database}:a", "--store", database).status == 0
    assert "lexicon:a" in textcomp.remove(database, "a").notes[0]
    assert not holds(database, "swordfish")
    assert rows(database, "SELECT DISTINCT lexicon FROM lexicons") == ["b"]


@pytest.mark.parametrize(
    ("options", "removed"), [({}, "a"), ({"group_by": "author"}, "mrxyzzy")], ids=str
)
def test_a_removed_text_stays_out(options, removed, write, database):
    folder = write({"t.csv": ROWS, "u.csv": "id,text,author\nu,Secret hunter2.,eve\n"})
    textcomp.add(database, folder, **options)
    everything = rows(database)
    textcomp.remove(database, [removed, "eve" if options else "u"])
    left = rows(database)
    assert "u.csv" in textcomp.add(database, folder, **options).notes[0]
    folder = folder.rename(folder.with_name("moved"))
    (folder / "t.csv").rename(folder / "v.csv")
    for more in ({}, {"lines": True}):
        textcomp.add(database, folder, **options, **more)
        assert (rows(database), holds(database), holds(database, "mrxyzzy")) == (left, False, False)
    textcomp.add(database, folder, afresh=True, **options)
    assert (rows(database), rows(database, "FROM store.removed")) == (everything, [])


def test_a_removed_text_returns_with_a_changed_file_or_a_new_corpus(write, database):
    folder = write({"a.txt": "Same.", "b.txt": "Same.", "c.txt": "Other."})
    textcomp.add(database, folder)
    textcomp.remove(database, ["a", "c"])
    result = textcomp.add(database, write({"c.txt": "New."}))
    assert rows(database) == ["b", "c"]
    assert "Changed since `remove`" in result.notes[1]
    textcomp.remove(database, corpus="texts")
    textcomp.add(database, folder)
    assert rows(database) == ["a", "b", "c"]


@pytest.mark.parametrize("labelling", ["metadata", "label_pattern", "label_column"])
def test_labels_stay_when_their_option_is_left_out(labelling, write, database, tmp_path):
    (about := tmp_path / "about.csv").write_text("name,label,year\nx_1,x,1900\n")
    option = {"metadata": about, "label_pattern": "^.", "label_column": "who"}[labelling]
    folder = write({"t.csv": "id,text,who\nx_1,One.,x"})
    textcomp.add(database, folder, **{labelling: option})
    query = "SELECT label, metadata ->> 'year' FROM documents"
    expected = [("x", "1900" if labelling == "metadata" else None)]
    about.unlink()
    assert "1 unchanged" in textcomp.add(database, folder).headline
    for text in ("One. Two.", "Three."):
        textcomp.add(database, write({"t.csv": f"id,text,who\nx_1,{text},x"}))
        assert rows(database, query) == expected
    textcomp.add(database, folder, afresh=True)
    assert rows(database, query) == [(None, None)]


@pytest.mark.parametrize("source", [["-", "FROM tokens"], ["other.txt"]], ids=["text", "query"])
def test_standard_input_is_never_replaced(source, tmp_path):
    (tmp_path / "other.txt").write_text("cat")
    (file := tmp_path / "f.csv").write_text("SELECT 1")
    command = [sys.executable, "-m", "textcomp", "sql", *source, "-o", "f.csv"]
    with file.open() as given:
        done = subprocess.run(command, stdin=given, cwd=tmp_path, capture_output=True, text=True)
    assert "one of the inputs" in done.stderr
    assert (done.returncode, file.read_text()) == (1, "SELECT 1")
