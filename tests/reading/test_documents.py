import types

import pytest

import textcomp
from textcomp import TextcompError
from textcomp.extend.registry import Registry

TEXTS = {"x/a.txt": "one", "x/b.txt": "two", "y/c.txt": "three"}


def test_metadata_joins_by_name_file_or_path(reading, write, file):
    table = file("m.csv", "File;Author;Label\na.txt;Ann;p\nx/b;Bob;\n")
    a, b, c = reading.documents(write(TEXTS), metadata=table)
    assert (a.label, a.metadata) == ("p", {"Author": "Ann"})
    assert (b.label, b.metadata) == ("x", {"Author": "Bob"})
    assert c.metadata is None
    assert any("No row" in note and "y/c" in note for note in reading.notes.messages)


def test_metadata_that_matches_nothing_or_twice(reading, write, file):
    with pytest.raises(TextcompError, match="--name-column"):
        reading.inputs(write(TEXTS), metadata=file("m.csv", "id,title\n1,a\n"))
    with pytest.raises(TextcompError, match=r"n\.csv:3: 'a' has two"):
        reading.inputs(write(TEXTS), metadata=file("n.csv", "id,year\na,1\na,2\n"))


def test_a_label_column_that_is_nowhere(reading, write, file):
    with pytest.raises(TextcompError, match="no column 'genre'"):
        reading.inputs(write(TEXTS), metadata=file("m.csv", "id,x\na,1\n"), label_column="genre")


def test_groups_span_files_and_keep_what_their_parts_share(reading, write, file):
    table = file("m.csv", "name,author,year,land\na,Ann,1,fr\nb,Bob,2,de\nc,Ann,3,fr\n")
    options = {"metadata": table, "group_by": "Author"}
    assert reading.texts(write(TEXTS), **options) == {"Ann": "one three", "Bob": "two"}
    ann, bob, _ = reading.documents(write(TEXTS), **options)
    assert (ann.label, ann.metadata, bob.label) == (None, {"author": "Ann", "land": "fr"}, "x")


def test_group_by_label_file_and_missing_values(reading, write, file):
    assert reading.texts(write(TEXTS), group_by="label") == {"x": "one two", "y": "three"}
    table = file("t.csv", "text,speaker\na,S\nb,\n")
    assert reading.texts(table, group_by="file") == {"t": "a b"}
    assert reading.texts(table, group_by="speaker") == {"S": "a", "(no speaker)": "b"}
    with pytest.raises(TextcompError, match=r"no text has a 'who'.*speaker"):
        reading.texts(table, group_by="who")


def test_labels_from_names(reading):
    texts = {"Austen_Emma": "a", "Eliot_Adam": "b", "x": "c"}
    assert [d.label for d in reading.documents(texts, label_pattern="_(.)")] == ["E", "A", None]
    grouped = reading.texts(texts, label_pattern="^[^_]+", group_by="label")
    assert grouped == {"Austen": "a", "Eliot": "b", "x": "c"}
    with pytest.raises(textcomp.UsageError, match="--label-pattern"):
        reading.texts(texts, label_pattern="(")


def test_a_crashing_reader_is_named(reading, file):
    plugin = types.ModuleType("mine")
    reader = textcomp.Reader("odd", "Odd", read=lambda source: [1 / 0], extensions=[".odd"])
    plugin.register_readers = textcomp.hookimpl(lambda register: register(reader))
    reading.registry = Registry([plugin])
    with pytest.raises(TextcompError, match="plugin 'odd' failed with ZeroDivisionError"):
        reading.texts(file("a.odd", b"\0\0\0").parent)
