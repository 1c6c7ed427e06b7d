import importlib
import pickle
import subprocess
import sys

import numpy as np
import pytest

from textcomp import Document, TextcompError

COLUMNS = {"id": [1, 2], "text": ["a b", None], "label": ["x", "y"], "year": [1990, None]}


def test_dicts_lists_and_documents(reading):
    assert reading.texts({"a": "x y", "b": ["p", "q"]}) == {"a": "x y", "b": "p q"}
    assert reading.texts(["a cat.", "a dog."]) == {"1": "a cat.", "2": "a dog."}
    assert reading.texts(iter(["猫が好き。"])) == {"1": "猫が好き。"}
    assert reading.texts([Document("d", iter(["x", "y"]))]) == {"d": "xy"}
    assert reading.texts([{"id": "r", "text": "x"}]) == {"r": "x"}
    assert reading.texts([{"a": "x"}]) == {"a": "x"}


def test_strings_that_are_paths(reading, file):
    path = str(file("my text.txt", "words"))
    assert reading.texts(path) == reading.texts([path]) == {"my text": "words"}
    for missing in (["a.txt", "b.txt"], [path, "a b", "c d"], ["sotu"]):
        with pytest.raises(TextcompError, match="no such file"):
            reading.texts(missing)


@pytest.mark.parametrize("maker", ["pandas.DataFrame", "polars.DataFrame", "pyarrow.table"])
def test_frames(reading, maker):
    module, name = maker.split(".")
    first, second = reading.documents(getattr(importlib.import_module(module), name)(COLUMNS))
    assert first == Document("1", "a b", label="x", metadata={"year": 1990})
    assert second == Document("2", "", label="y")


def test_frames_and_parquet_need_no_pyarrow(tmp_path):
    program = """
import sys
sys.modules["pyarrow"] = None
import duckdb, pandas, polars, textcomp
rows = duckdb.sql("SELECT 'a' AS id, 'one two' AS text, 3 AS n")
rows.write_parquet(sys.argv[1])
columns = {"id": ["a"], "text": ["one two"], "n": [3]}
for source in (sys.argv[1], rows, pandas.DataFrame(columns), polars.DataFrame(columns)):
    [document] = textcomp.Session().documents(source)
    assert document == textcomp.Document("a", "one two", metadata={"n": 3}), document
"""
    subprocess.run([sys.executable, "-c", program, tmp_path / "t.parquet"], check=True)


def test_a_pandas_frame_with_an_index_and_arrays(reading):
    pandas = importlib.import_module("pandas")
    frame = pandas.DataFrame({"id": ["a"], "text": ["x"], "vector": [np.ones(2)]}).set_index("id")
    assert reading.documents(frame) == [Document("a", "x", metadata={"vector": [1, 1]})]


def test_a_frame_travels_and_keeps_its_fingerprint(reading):
    frame = importlib.import_module("pandas").DataFrame(COLUMNS)
    [first], [second] = reading.inputs(frame), reading.inputs(frame)
    assert pickle.loads(pickle.dumps(first)).content_hash() == second.content_hash()


def test_a_series_is_named_by_its_index(reading):
    series = importlib.import_module("pandas").Series({"a": "x y", "b": "z"})
    assert reading.texts(series) == {"a": "x y", "b": "z"}


@pytest.mark.parametrize("data", [{"a": 3}, 3, ["a b", 3], b"bytes"])
def test_other_things_are_refused(reading, data):
    with pytest.raises(TextcompError, match="Give strings"):
        reading.texts(data)


def test_an_inner_key_holds_the_text(reading):
    records = [{"id": name, "translation": {"en": name * 2, "fr": "x"}} for name in "abc"]
    for data in records, importlib.import_module("pandas").DataFrame(records):
        assert reading.texts(data, text_column="translation.en") == {n: n * 2 for n in "abc"}
