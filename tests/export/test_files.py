"""Files are read back with Python's csv and json modules and with pyarrow."""

import csv
import datetime
import json
import os
import stat
from decimal import Decimal

import numpy as np
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textcomp_plugins.exporters.formats import TEXT_FORMATS

import textcomp
from textcomp import Coded, Result, Table, TextcompError
from textcomp.export import ExportContext, bulk, text
from textcomp.safety.writing import atomic_path


@pytest.fixture(scope="module")
def session():
    return textcomp.Session()


def spelt(table, kind, session, in_bulk=False):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BULK_CELLS", 1 if in_bulk else 10**9)
        patch.setattr(bulk, "BLOCK_CELLS", 1)
        patch.setattr(bulk, "LEAST_ROWS", 4)
        return "".join(TEXT_FORMATS[kind][1](Result({"t": table}), ExportContext(session.runtime)))


def cells(written, **dialect):
    return list(csv.reader(written.splitlines(keepends=True), **dialect))


@settings(max_examples=15)
@given(st.lists(st.tuples(st.text(), st.floats(), st.integers(-(2**62), 2**62)), max_size=9))
def test_small_and_large_tables_give_the_same_text(session, rows):
    words, reals, wholes = ([row[i] for row in rows] for i in range(3))
    columns = {"a'": Coded.of(words), "A'": words, '"': np.array(reals), "n": np.array(wholes, int)}
    table = Table(columns)
    for kind in "csv", "json":
        assert spelt(table, kind, session, in_bulk=True) == spelt(table, kind, session)
    back = json.loads(spelt(table, "json", session), parse_constant=pytest.fail)["t"]
    assert [row["a'"] for row in back] == words
    assert [row['"'] for row in back] == [x if np.isfinite(x) else None for x in reals]


@pytest.mark.parametrize("in_bulk", [False, True])
def test_csv_keeps_text_and_guards_formulas(in_bulk):
    kept = ['say "hi", twice', "two\nlines", "tab\there", "-", "@", "-3.5", "日本語", "\x1b[1m"]
    formulas = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1"]
    table = Table({"=name": kept + formulas, "x": -np.arange(14.0)})
    session = textcomp.Session()
    for kind, separator in ("csv", ","), ("tsv", "\t"):
        header, *rows = cells(spelt(table, kind, session, in_bulk), delimiter=separator)
        assert header == ["'=name", "x"]
        assert [row[0] for row in rows] == kept + ["'" + formula for formula in formulas]
        assert float(rows[-1][1]) == -13
    assert session.notes.messages == [text.GUARD_NOTE]


def test_an_undefined_value_alone_is_still_a_row(session):
    assert cells(spelt(Table({"x": [None, 1]}), "csv", session)) == [["x"], [""], ["1"]]


def test_sql_values_become_json(session):
    values = [Decimal("1.5"), datetime.date(2020, 1, 2), [1, float("nan")], {"a": True}, None]
    rows = json.loads(spelt(Table({"v": values}), "json", session))["t"]
    assert [row["v"] for row in rows] == [1.5, "2020-01-02", [1, None], {"a": True}, None]


@pytest.mark.parametrize("is_large", [False, True])
def test_a_streamed_table_reaches_parquet_in_order(tmp_path, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr("textcomp.export.parquet.ENUMS_FROM", 1)
        monkeypatch.setattr("textcomp.store.engine.table_scans.HELD_CELLS", 1)

    def batches():
        for start in range(0, 30, 10):
            numbers = np.arange(start, start + 10)
            names = (
                Coded(["=a", "b"], numbers % 2) if start else Coded(["b", "=a"], 1 - numbers % 2)
            )
            yield {"name": names, "x": np.where(numbers, numbers, np.nan)}

    Result({"t": Table.streamed(["name", "x"], 30, batches)}).save(tmp_path / "it's.parquet")
    back = pyarrow.parquet.read_table(tmp_path / "it's.parquet").to_pydict()
    assert back == {"name": ["=a", "b"] * 15, "x": [None, *range(1, 30)]}


@pytest.mark.parametrize("kind", ["csv", "json", "parquet", "html"])
def test_an_empty_table_keeps_its_name_or_columns(tmp_path, kind):
    Result({"nothing": Table.from_rows(["nothing"], [])}).save(tmp_path / f"a.{kind}")
    assert b"nothing" in (tmp_path / f"a.{kind}").read_bytes()


def test_txt_is_the_text_as_written(tmp_path):
    Result({"t": Table({"text": ["=1, Two.", "hard\nwrapped"]})}).save(tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text() == "=1, Two.\nhard wrapped\n"
    with pytest.raises(TextcompError, match="'text' column"):
        Result({"t": Table({"x": [1]})}).save(tmp_path / "a.txt")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def batches():
        yield {"x": np.arange(10)}
        raise KeyboardInterrupt

    (old := tmp_path / "a.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        Result({"t": Table.streamed(["x"], 10**6, batches)}).save(old)
    assert old.read_text() == "old"
    assert list(tmp_path.iterdir()) == [old]


def test_replacing_keeps_links_permissions_and_pipes(tmp_path):
    (real := tmp_path / "real").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(real)
    with atomic_path(link) as draft:
        draft.write_text("new")
    assert link.is_symlink()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("new", 0o600)
    os.mkfifo(pipe := tmp_path / "pipe")
    with atomic_path(pipe) as draft:
        assert draft == pipe
    assert pipe.is_fifo()
