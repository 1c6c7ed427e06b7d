import csv
import io

import numpy as np
import openpyxl
import pandas
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from textcomp import TextcompError
from textcomp.reading import Sheet, matrices, read_table
from textcomp.reading.matrices import read_matrix


@pytest.mark.parametrize(
    "content",
    [
        "set,rate\nK,87.5\nM,0.125\n",
        "Set ;RATE\r\nK;87,5\r\n;\r\nM;0,125",
        'set,rate\nK,"87,5"\nM,"0,125"\n',
        "\ufeffset\trate\n\nK\t87.5\nM\t1.25e-1\n".encode("utf-16"),
        "sep=;\nset;rate\nK;87.5\nM;12.5%\n",
        "Rates, by set\nSource,lab\n\nrate,set,\n87.5,K,\n.125,M,\n",
        "set   rate\n  K   87.5\n  M  0.125\n",
        "set,rate\nK,87.5\n# a note, with, commas\nset,rate\nM,0.125\nTotal,87.625\n",
        "```\nset|rate\nK|８７.５\nM|0.125\n```\n",
    ],
)
def test_a_table_as_people_save_it(file, content):
    sheet = read_table(file("t.csv", content), ["set", "rate"])
    assert (sheet.texts("set"), sheet.numbers("rate").tolist()) == (["K", "M"], [87.5, 0.125])


@pytest.mark.parametrize(
    "content",
    [
        ",P,B\nP,9,1.5\nB,2,8\n",
        "spoken;P;B\nP;9;1,5\nB;2;8\n",
        "Confusions,,\n,,\n,P,B\nP,9,1.5\nB,2,8\n",
        '"P" "B"\n"P" 9 1.5\n"B" 2 8\n',
        "     P    B\nP    9  1.5\nB    2    8\n",
        "P,B,\n9,1.5,P\n2,8,B\n",
        ",P,B,Total\nP,9,1.5,10.5\nB,2,8,10\nTotal,11,9.5,20.5\n",
        ",P,B,note\nP,9,1.5,checked\nB,2,8,\n",
    ],
)
def test_a_matrix_as_people_save_it(file, content):
    rows, columns, values = read_matrix(file("m.csv", content))
    assert (rows, columns, values.tolist()) == (["P", "B"], ["P", "B"], [[9, 1.5], [2, 8]])


def test_a_workbook_with_a_cover_sheet_and_a_margin(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "About"
    sheet = book.create_sheet()
    for row in [[], [None, "Title"], [None, None, 1, 2], [None, 1, 9, 1.5], [None, 2, "x", 8]]:
        sheet.append(row)
    book.save(path := tmp_path / "m.xlsx")
    with pytest.raises(TextcompError, match=r"m\.xlsx:5: 'x' is not a number"):
        read_matrix(path)
    assert read_table(path).header == ["", "1", "2"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234", "2", "0.5"], [1.234, 2, 0.5]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1 234", "−2", "1,234,567"], [1234, -2, 1234567]),
    ],
)
def test_the_other_cells_settle_the_decimal_mark(file, cells, expected):
    content = "k;n\n" + "".join(f"a;{cell}\n" for cell in cells)
    assert read_table(file("t.csv", content)).numbers("n").tolist() == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("k;n\na;1,234\nb;2\n", r":2: '1,234' can be 1234 or 1.234"),
        ("k;n\ngo;1.200\nno;300\n", r":2: '1.200' can be 1.2 or 1200"),
        ("k;n\ngo;1.200\nno;3.400\n", r":2: '1.200' can be"),
        ("k\tn\nno\t300\ngo\t1.200\n", r":3: '1.200' can be"),
        ("k;n\na;0,5\nb;0.5\nc;1.200\n", r":4: '1.200' can be"),
        ("k,n\n\na,inf\n", r":3: 'inf' is not a number"),
        ("k,n\na,1e999\n", r":2: '1e999' is not a number"),
        ("k,n\na,1\nb,\n", r":3: a number is missing"),
        ("k,n\na,1\nb,2\nc,2,5\n", r":4: the row has 3 cells"),
        ("k,n\na,1,5\nb,2,5\n", r":2: the row has 3 cells"),
        ('k,n\n"a,1\nb,2\n', r":2: the quotes do not pair up"),
        ("k,m\na,1\n", r"no column 'n'; the header has k, m"),
        ("k,n\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_errors_name_the_line_and_cause(file, content, message):
    with pytest.raises(TextcompError, match=message):
        read_table(file("t.csv", content), ["k", "n"]).numbers("n")


def test_missing_values_and_repeated_names(file):
    assert np.isnan(read_matrix(file("m.csv", ",a\na,NA\n"), missing=np.nan).values).all()
    with pytest.raises(TextcompError, match="the row 'a' occurs twice"):
        read_matrix(file("m.csv", ",a,b\na,1,2\na,3,4\n"))


def test_lists_keep_their_phrases_and_the_word_total(file):
    sheet = read_table(file("w.txt", "turn on\nturn off\nyes, please\nstop it\n"), header=False)
    assert sheet.texts(0) == ["turn on", "turn off", "yes, please", "stop it"]
    sheet = read_table(file("c.csv", "word,count\nadd,3\nclear,4\ntotal,2\n"))
    assert sheet.texts("word") == ["add", "clear", "total"]


@pytest.mark.parametrize("name", ["w.txt", "w.csv"])
@pytest.mark.parametrize(
    ("content", "header", "rows"),
    [
        ("volume 5\nchannel 3\n", [], [["volume 5"], ["channel 3"]]),
        ("# mine\ngo,5\nno\n\nstop it, 7\n", [], [["go", "5"], ["no", ""], ["stop it", "7"]]),
        ("go;1,5\nno;3\n", [], [["go", "1,5"], ["no", "3"]]),
        ("go\t\t5\nturn it on\t3\n", [], [["go", "5"], ["turn it on", "3"]]),
        ("My list\nthing,occurrences\ngo,5\n", ["thing", "occurrences"], [["go", "5"]]),
        ("word,intent\ngo,on\n", ["word", "intent"], [["go", "on"]]),
        ('"yes, do",2\nno,1\n', [], [["yes, do", "2"], ["no", "1"]]),
        ("go\t1 200\nno\xa0way\t3\n", [], [["go", "1 200"], ["no way", "3"]]),
        ("go\tn/a\nno\t3\n", [], [["go", "n/a"], ["no", "3"]]),
        ("word,n\ngo\ton,3\n", ["word", "n"], [["go\ton", "3"]]),
        ("go,5\nno,3\nTotal,8\n", [], [["go", "5"], ["no", "3"]]),
    ],
)
def test_lists_with_and_without_a_header(file, name, content, header, rows):
    sheet = read_table(file(name, content), ["word"], header=None)
    assert (sheet.header, [row.cells for row in sheet.rows]) == (header, rows)


def test_commas_in_the_phrases_of_a_plain_list(file):
    def first(content):
        return read_table(file("w.txt", content), ["word"], header=None).texts(0)

    assert first("yes, please\nno, thanks\n") == ["yes, please", "no, thanks"]
    assert first("yes, please,3\nno,2\n") == ["yes, please", "no"]
    assert first("stop\nauf 21,5\nlauter\n") == ["stop", "auf 21,5", "lauter"]
    assert first("stop;3\nauf 21,5;2\n") == ["stop", "auf 21,5"]
    assert first("stop,3\nchannel 4,2\n") == ["stop", "channel 4"]
    assert first('word\npay 1,000\n"Hello\n') == ["word", "pay 1,000", '"Hello']


@pytest.mark.parametrize("name", ["w.txt", "w.csv"])
@pytest.mark.parametrize("content", ["word,n\ngo,1,200\nno,2,300\n", "no,300\ngo,1,200\n"])
def test_a_list_with_extra_cells(file, name, content):
    with pytest.raises(TextcompError, match=":2: the row has 3 cells"):
        read_table(file(name, content), ["word"], header=None)


def test_numeric_columns_and_decimals_with_three_places(file):
    sheet = read_table(file("t.csv", "id,k,n\n1,a,1.234\n2,b,\n3,4,2.345\n"))
    assert sheet.numeric_columns() == [0, 2]
    assert sheet.numbers("n", missing=0).tolist() == [1.234, 0, 2.345]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_round_trip(value):
    assert Sheet("f", [], []).number(repr(value)) == value


CELLS = st.text('ab ,;|"\né', min_size=1).map(lambda text: f"x{text}x")


@example(rows=[('x\n"x', "x")], separator="\t")
@given(rows=st.lists(st.tuples(CELLS, CELLS), min_size=1), separator=st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_reads_back(tmp_path_factory, rows, separator):
    csv.writer(out := io.StringIO(), delimiter=separator).writerows([("id", "text"), *rows])
    (path := tmp_path_factory.mktemp("table") / "t.csv").write_bytes(out.getvalue().encode())
    assert [tuple(row.cells) for row in read_table(path, ["text"]).rows] == rows


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "na_rep": "NA", "quoting": csv.QUOTE_NONNUMERIC},
        {"index_label": False, "lineterminator": "\r\n"},
        {"na_rep": "n/a"},
    ],
)
def test_a_large_matrix_reads_as_a_small_one(tmp_path, monkeypatch, style):
    values = np.random.default_rng(0).random((200, 200)) ** 9
    values[150, 3] = np.nan
    names = ['a, "b"', *(f"t {n}" for n in range(199))]
    pandas.DataFrame(values, names, names).to_csv(path := tmp_path / "m.csv", **style)
    by_cell, convert = [], matrices._row_numbers
    monkeypatch.setattr(matrices, "_row_numbers", lambda *row: by_cell.append(1) or convert(*row))
    matrix = read_matrix(path, missing=np.nan)
    assert matrix.rows == matrix.columns == names
    assert len(by_cell) < 10
    np.testing.assert_array_equal(matrix.values, values)


@pytest.mark.parametrize(
    ("cell", "message"),
    [("1_0", "not a number"), ("inf", "not a number"), ("", "missing"), ("1,5", "202 cells")],
)
def test_a_flaw_in_a_large_matrix_is_placed(file, cell, message):
    rows = [[f"t{n}", *["0.1234567"] * 200] for n in range(200)]
    rows[150][9] = cell
    content = "\n".join(map(",".join, [["", *(row[0] for row in rows)], *rows]))
    with pytest.raises(TextcompError, match=f":152: .*{message}"):
        read_matrix(file("m.csv", content))


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_rows_of_many_thousand_cells(tmp_path, separator):
    values = np.random.default_rng(0).random((8, 9000))
    rows = [["", *(f"c{n}" for n in range(9000))]]
    rows += [[f"r{n}", *map(repr, row)] for n, row in enumerate(values.tolist())]
    (tmp_path / "wide.csv").write_text("\n".join(map(separator.join, rows)))
    np.testing.assert_array_equal(read_matrix(tmp_path / "wide.csv").values, values)
