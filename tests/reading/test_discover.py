import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import duckdb
import pytest
from xopen import xopen

import textcomp
from textcomp import TextcompError

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def names(inputs):
    return [(source.name, source.label) for source in inputs]


def test_names_and_labels(reading, write):
    files = {"a.txt": "x", "k/d/b.v2.TXT": "x", "k/c.txt.gz": gzip.compress(b"x"), "J. Doe.txt": ""}
    expected = [("J. Doe", None), ("a", None), ("k/c", "k"), ("k/d/b.v2", "k")]
    assert names(reading.inputs(write(files))) == expected


def test_what_is_skipped_is_listed(reading, write):
    skipped = {".DS_Store": PNG, "p.png": PNG, "fake.txt": PNG, "README.md": "x", "overview": "x"}
    skipped |= {"facts.csv": "name,year\na,1\n", "odd.jpg": b"\xff\xd8\xff\xe0\x81\x8d"}
    folder = write({"a.txt": "x", "b.txt": "x", "license.txt": "a text"} | skipped)
    (folder / "loop").symlink_to(folder)
    (folder / "up").symlink_to(folder.parent)
    (folder / "broken").symlink_to(folder / "nothing")
    (folder / "0.txt").symlink_to(folder / "a.txt")
    assert list(reading.texts(folder)) == ["a", "b", "license"]
    said = " ".join(reading.notes.messages)
    assert all(name in said for name in [*skipped, "loop", "up", "broken", "0.txt"])


def test_files_of_unknown_kind_are_texts_if_most_are(reading, write):
    folder = write({"ca01": "x", "ca02": "x", "cats.txt": "x"})
    assert list(reading.texts(folder)) == ["ca01", "ca02", "cats"]


def test_a_named_file_is_read_whatever_it_is_called(reading, file):
    assert reading.texts(file("README", "some words")) == {"README": "some words"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", PNG, "binary"),
        ("a.png", PNG, "binary"),
        ("a.csv", PNG, "binary"),
        ("a.zip", b"PK nothing", "not a zip"),
        ("a.zip", zipped({"p.png": PNG}), "no text to read"),
    ],
)
def test_bad_files(reading, file, name, content, cause):
    with pytest.raises(TextcompError, match=cause):
        reading.texts(file(name, content))


@pytest.mark.parametrize("name", ["e.txt", "e.csv", "e.conllu", "e.xml", "e.json"])
def test_an_empty_file_is_an_empty_text(reading, file, name):
    assert reading.texts(file(name, "")) == {"e": ""}


def test_names_are_composed_and_valid(reading, write):
    folder = write({"e\u0301.txt": "x", "caf\udce9.txt": "y"})
    assert reading.texts(folder) == {"caf\\xe9": "y", "é": "x"}


def test_missing_path_and_unknown_reader(reading, tmp_path):
    with pytest.raises(TextcompError, match="no such file"):
        reading.inputs([str(tmp_path / "my texts")])
    with pytest.raises(TextcompError, match="Did you mean 'conllu'"):
        reading.inputs(tmp_path, reader="conlu")


def test_files_with_the_same_name_stay_apart_in_any_order(reading, write):
    folder = write({"x/a.txt": "1", "y/a.txt": "2", "y/b.txt": "3", "y/b.md": "4"})
    expected = {"b.md": "4", "b.txt": "3", "x/a": "1", "y/a": "2"}
    for paths in ([folder / "x", folder / "y"], [folder / "y", folder / "x", folder / "x/a.txt"]):
        assert list(reading.texts(paths).items()) == list(expected.items())


def test_a_zipped_folder_reads_as_the_folder(reading, file):
    members = {"c/k/a.txt": "one", "c/b.txt.gz": gzip.compress(b"two"), "__MACOSX/c/._b": PNG}
    path = file("c.zip", zipped(members | {"c/t.csv": "id,text\nr,three\n"}))
    assert reading.texts(path) == {"b": "two", "k/a": "one", "r": "three"}
    assert list(reading.texts(path.parent)) == ["c/b", "c/k/a", "r"]


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_compression_is_known_by_its_content(reading, tmp_path, file, ending):
    with xopen(path := tmp_path / f"t.csv.{ending}", "wt", threads=0) as stream:
        stream.write("id,text\na,one\n")
    packed = path.read_bytes()
    assert reading.texts(path) == reading.texts(file("t.csv", packed)) == {"a": "one"}
    assert reading.texts(file(f"b.txt.{ending}", "plain")) == {"b": "plain"}
    with pytest.raises(TextcompError, match="cannot be read"):
        reading.texts(file(f"cut.txt.{ending}", packed[:-9]))


@pytest.mark.parametrize("ending", ["tar", "tar.gz", "tgz", "tar.xz", "tar.zst"])
def test_a_tar_archive_reads_as_the_folder(reading, write, tmp_path, ending):
    files = {"k/a.txt": "one", "b.txt.gz": gzip.compress(b"two"), "p.png": PNG}
    folder = write(files | {"d/text": "u three\n", "d/utt2spk": "u Ann\n"})
    (folder / "link.txt").symlink_to("k/a.txt")
    path = tmp_path / f"c.{ending}"
    with (
        xopen(path, "wb", threads=0, format="gz" if ending == "tgz" else None) as stream,
        tarfile.open(fileobj=stream, mode="w|") as archive,
    ):
        archive.add(folder, "./c")
    assert reading.documents(path) == reading.documents(folder)
    assert reading.texts(path, group_by="speaker")["Ann"] == "three"
    path.with_stem("cut" + path.stem).write_bytes(path.read_bytes()[:100])
    with pytest.raises(TextcompError, match="cannot be read"):
        reading.texts(path.with_stem("cut" + path.stem))


def test_a_database_among_texts_keeps_its_lock(reading, write):
    folder = write({"a.txt": "one"})
    with duckdb.connect(database := folder / "counts.txt"):
        assert reading.texts(folder) == {"a": "one"}
        with pytest.raises(TextcompError, match="this is a database"):
            reading.texts(database)
        program = "import duckdb, sys; duckdb.connect(sys.argv[1])"
        other = subprocess.run([sys.executable, "-c", program, database], capture_output=True)
    assert b"lock" in other.stderr


def test_standard_input(reading, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("café".encode("cp1252"))))
    assert reading.texts("-") == {"stdin": "café"}


def test_add_follows_all_that_affects_reading(write, tmp_path):
    def added(files, **options):
        folder, database = write(files), tmp_path / "t.duckdb"
        return textcomp.add(
            database, folder / "text", metadata=folder / "m.csv", **options
        ).headline

    added({"text": "u1 a\n", "utt2spk": "u1 s\n", "m.csv": "id,x\nu1,1\n"})
    assert "1 unchanged" in added({"text": "u1 a\n"})
    for files in ({"text": "u1 b\n"}, {"utt2spk": "u1 t\n"}, {"m.csv": "id,x\nu1,2\n"}):
        assert "1 changed" in added(files)
    assert "1 changed" in added({}, encoding="cp1252")
