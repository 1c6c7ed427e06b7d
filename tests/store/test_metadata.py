"""One typed view of metadata serves --where, --group-by, maps and trends."""

import random
import unicodedata
from datetime import date, datetime, timedelta

import pytest

import textcomp
from textcomp.reading.dated_names import in_names
from textcomp.reading.values import read_values

SPELLINGS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m-%d-%Y", "%Y/%m/%d", "%Y-%m-%d", "%d-%b-%Y"]
SPELLINGS += ["%B %d, %Y", "%A, %d %B %Y", "%Y年%m月%d日", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p"]


def table(column, values):
    return [{"id": f"t{n}", "text": f"a b{n}", column: value} for n, value in enumerate(values)]


def names(source, where=None, **options):
    result = textcomp.sql(source, "SELECT name FROM documents ORDER BY 1", where=where, **options)
    return result.first["name"].tolist()


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_dates_read_back_in_any_spelling(spelling):
    draw = random.Random(0)
    days = [datetime(1850, 1, 1) + timedelta(draw.randrange(60_000)) for _ in range(200)]
    assert read_values([*(day.strftime(spelling) for day in days), "n/a"]).values == [*days, None]


@pytest.mark.parametrize(
    "written",
    ["3. März 2001", "3 mars 2001", "3 de marzo de 2001", "March 3rd, 2001", "3 марта 2001 г."],
)
def test_months_have_names_in_other_languages(written):
    assert read_values([written]).values == [datetime(2001, 3, 3)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["9,5", "10", "n/a", "−2,25"], [9.5, 10, None, -2.25]),
        (["1.234,5", "2.000", "7"], [1234.5, 2000, 7]),
        (["1,234.5", "2,000", "1 000 000"], [1234.5, 2000, 1e6]),
        (["1.234", "2.500"], [1.234, 2.5]),
        ([1.234, 2, None], [1.234, 2, None]),
        (["1,23,456", "9,999.50", "12'000"], [123456, 9999.5, 12000]),
        (["$1,200.50", "-$950"], [1200.5, -950]),
        (["12,50 €", "9 €", "n/a"], [12.5, 9, None]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["Sat, 25 Dec 1999 10:00:00 GMT"], [datetime(1999, 12, 25, 10)]),
        (["Tue, 3 Apr 2001 10:00:00 -0700 (PDT)"], [datetime(2001, 4, 3, 17)]),
        (["3.4.2001"], [datetime(2001, 4, 3)]),
        (["1999", "Mar 2001"], [datetime(1999, 1, 1), datetime(2001, 3, 1)]),
        (["2001-03-04T01:00+02:00"], [datetime(2001, 3, 3, 23)]),
    ],
)
def test_values_are_read_as_people_write_them(written, expected):
    assert read_values(written).values == expected


@pytest.mark.parametrize("written", ["May", "10:30", "Sat 2001", "1.2.03", "Speech 1990", "NA"])
def test_other_values_stay_text(written):
    assert read_values([written])[:2] == ("text", [written])


def test_no_value_breaks_the_reader():
    draw = random.Random(0)
    parts = ["2001", "0001", "9999", "03", "25", "99", "-", "/", ".", ",", ":", " ", "+", "T", "e"]
    parts += ["Mar", "Z", "UTC", "年", "²", "٣", "[", "]", "pm", "0001-01-01T00:00+05", "inf"]
    for _ in range(5000):
        values = ["".join(draw.choices(parts, k=draw.randint(1, 8))) for _ in range(2)]
        assert len(read_values(values).values) == len(values)
        found = (in_names(column, values) for column in ("year", "date", "number"))
        assert all(len(each.values) == len(values) for each in found if each)


def test_remove_compares_dates_as_dates(tmp_path):
    database = tmp_path / "t.duckdb"
    textcomp.add(database, table("date", ["03/04/2001", "25/12/1999", "01/01/2010"]))
    for where in ("date = '2001-04-03'", "date = '03/04/2001'", "year = 2001", "month(date) = 4"):
        assert names(database, where) == ["t0"]
    textcomp.remove(database, where="date < '2005-01-01'")
    assert names(database) == ["t2"]


@pytest.mark.parametrize(
    ("values", "where", "cause"),
    [
        (["03/04/2001", "01/01/2010"], "x < '2005-01-01'", "2001-04-03 or 2001-03-04"),
        (["03/04/2001", "01/01/2010"], "x <> '2001-04-03'", "two ways"),
        (["03/04/2001", "01/01/2010"], "year(x) > 2005", "two ways"),
        (["03/04/2001", "25/12/1999", "12/25/1999"], "x > DATE '2000-01-01'", "two ways"),
        (["03/04/01", "25/12/99"], "x < '2005-01-01'", "holds '03/04/01'"),
        (["2001-04-03", "spring 1999"], "x BETWEEN '1990' AND '2000'", "holds 'spring 1999'"),
        (["2001-04-03"], "x < '05/06/2001'", "2001-06-05 or 2001-05-06"),
        (["12%", "9%"], "x > '10%'", "holds '12%'"),
        (["1:05", "12:30"], "x < '10:00'", "holds '1:05'"),
        (["03/04/01", "25/12/99"], "x < '01/01/05'", "holds '03/04/01'"),
        (["$5", "€6"], "x > 5", "is text"),
        (["03/04/2001", "25/12/1999"], "metadata ->> 'x' < '2005-01-01'", "in its place"),
        (["9", "10"], "metadata ->> '$.x' < '50'", "in its place"),
        (["1,234", "12"], "x > 100", "1234 or 1.234"),
        (["1.234", "12"], "x > '100'", "1.234 or 1234"),
        (["7", "007"], "x = 7", "two ids"),
    ],
)
def test_what_cannot_be_compared_is_refused_with_its_cause(values, where, cause):
    with pytest.raises(textcomp.TextcompError, match=cause):
        names(table("x", values), where)
    assert names(table("x", values), f"x = '{values[0]}'") == ["t0"]


@pytest.mark.parametrize("days", [["03/04/2001", "25/12/1999"], ["03/04/2001", "01/12/1999"]])
def test_functions_of_text_see_values_as_written(days):
    for where in ("x LIKE '%/2001'", "strptime(x, '%d/%m/%Y') > '2001-04-01'"):
        assert names(table("x", days), where) == ["t0"]


def test_text_is_ordered_where_that_is_the_right_order():
    assert names(table("x", ["09:30", "12:00"]), "x < '10:00'") == ["t0"]
    days = table("x", ["1999-12-25", "2010-01-01"])
    assert names(days, "metadata ->> 'x' < '2005-01-01'") == ["t0"]


def test_labels_that_are_numbers_are_ordered_as_numbers():
    assert names(table("label", ["9", "10", "100"]), "label < '50'") == ["t0", "t1"]


@pytest.mark.parametrize(
    ("written", "years"),
    [
        (["scan_1001_1990", "scan_1002_1991"], [1990, 1991]),
        (["1990_scan_0999", "1991_scan_1500"], [1990, 1991]),
        (["Lincoln_1861-1865", "Bede", "1066"], [1861, None, 1066]),
        (["log20010403", "log20020101"], [2001, 2002]),
        ([f"rows/{n}" for n in range(990, 2050)], None),
    ],
)
def test_years_are_found_in_names(written, years):
    found = in_names("year", written)
    assert (found and found.values) == years


def test_a_year_in_the_names_serves_every_option(tmp_path):
    texts = {f"scan_{1001 + n}_{1942 + n // 2 * 2}": f"a b c{n}" for n in range(6)}
    textcomp.add(database := tmp_path / "t.duckdb", texts)
    textcomp.add(groups := tmp_path / "g.duckdb", texts, group_by="year")
    for source in (texts, database):
        assert names(source, "year > 1945") == list(texts)[4:]
        assert names(source, group_by="year") == names(groups) == ["1942", "1944", "1946"]
        assert "from 1942 to 1946" in textcomp.trend(source).headline
    with pytest.raises(textcomp.TextcompError, match="can be 1901 or 1990"):
        names({"scan_1901_1990": "a"}, "year > 1945")


def test_trend_reads_what_where_reads(write):
    days = [date(2001, 4, 3 + 3 * n) for n in range(8)]
    rows = "".join(f"t{n};{n},5;{day:%d/%m/%Y}\n" for n, day in enumerate(days))
    about = write({"about.csv": f"name;score;date\n{rows}t8;n/a;?\n"}) / "about.csv"
    texts = {f"t{n}": f"a b c{n}" for n in range(9)}
    assert "from 0.5 to 7.5" in textcomp.trend(texts, by="score", metadata=about).headline
    early = textcomp.trend(texts, where="score < 4", metadata=about, by="date")
    assert "from 2001-04-03 to 2001-04-12" in early.headline


@pytest.mark.parametrize(
    ("first", "second", "groups"),
    [
        (["José", "Ann"], [unicodedata.normalize("NFD", "José")], ["Ann", "José"]),
        (["9.5", "n/a"], ['"9,5"', "?"], ["(no x)", "9.5"]),
        (["1.1", "2"], ["1.10", "2.0"], ["1.1", "1.10", "2"]),
        (["2001-04-03"], ["3 April 2001"], ["2001-04-03"]),
        (["7", "NA"], ["007"], ["007", "7", "NA"]),
    ],
)
def test_spellings_of_one_value_make_one_group(first, second, groups, write, tmp_path):
    files = {"a.csv": first, "b.csv": second}
    folder = write({n: "text,x\n" + "\n".join(f"hi,{v}" for v in vs) for n, vs in files.items()})
    textcomp.add(plain := tmp_path / "p.duckdb", folder)
    textcomp.add(grouped := tmp_path / "g.duckdb", folder, group_by="x")
    assert names(folder, group_by="x") == names(plain, group_by="x") == names(grouped) == groups


@pytest.mark.parametrize("year", [1066, 1969, 2262])
def test_times_keep_their_seconds_in_a_condition(year):
    rows = table("at", [f"25/12/{year} 23:59:58", None, f"25/12/{year} 23:59:59"])
    assert names(rows, f"\"at\" = '{year}-12-25 23:59:59'") == ["t2"]
    assert names(rows, '"at" IS NULL') == ["t1"]
