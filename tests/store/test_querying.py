"""A user's SQL: it writes nothing without --write, and its rows keep their types."""

import subprocess
import sys

import duckdb
import pytest

import textcomp

COPY = "WITH x AS (COPY (SELECT 1) TO 'p.csv') "
TYPED = (
    "SELECT DATE '2020-01-02' AS day, 1.50 AS price, 7::SMALLINT AS small, NULL::INT AS nothing, "
    "[1, 2] AS list, {'a': 1} AS record, true AS truth, TIMESTAMP '2020-01-02 03:04' AS moment"
)
EXOTIC = ", uuid() AS id, '[1]'::JSON AS json, INTERVAL 3 DAY AS span, 1::HUGEINT << 100 AS huge"


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    textcomp.add("t.duckdb", {"a": "a b a c.", "b": "a b b d."})
    return tmp_path / "t.duckdb"


def test_no_route_writes_without_write(database, cli):
    textcomp.sql(database, "CREATE TABLE mine AS SELECT 1 AS n", write=True)
    (database.parent / "dump").mkdir()
    (database.parent / "dump/schema.sql").write_text("COPY (SELECT 1) TO 'p.csv';")
    (database.parent / "dump/load.sql").touch()
    before = sorted(database.parent.rglob("*")), database.read_bytes()
    logging = "enable_logging(storage := 'file', storage_path := 'l.csv')"
    for query in (
        "COPY (SELECT 1) TO 'p.csv'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'p.csv'",
        "/* é */ explain (analyze) copy/**/(select 'é')to'p.csv'",
        "EXPLAIN ANALYZE EXPORT DATABASE 'out'",
        "EXPLAIN ANALYZE ATTACH 'new.duckdb'",
        "COPY (PIVOT documents ON name) TO 'p.csv'",
        COPY + "SELECT 1",
        COPY + "PIVOT documents ON name",
        "CREATE TEMP TABLE t AS " + COPY + "SELECT 1",
        f"FROM json_execute_serialized_sql(json_serialize_sql($${COPY}SELECT 1$$))",
        "WITH x AS (DELETE FROM mine RETURNING *) FROM x; SELECT 1",
        "PRAGMA import_database('dump')",
        "SET log_query_path = 'l.txt'; SELECT 1",
        "SET profiling_output = 'p.json'; PRAGMA enable_profiling = 'json'; SELECT 1",
        "SET temp_directory = 'spill'",
        "SET lock_configuration = false",
        f"CALL {logging}; SELECT 1",
        "FROM enable_profiling(save_location := 'p.json'); SELECT 1",
        "CREATE PERSISTENT SECRET s (TYPE http)",
    ):
        assert cli("sql", database, query).status == 1, query
        with pytest.raises(textcomp.TextcompError):
            textcomp.sql(database, query)
    assert cli("sql", database, "SELECT 1", "--where", f"EXISTS (FROM {logging})").status == 1
    assert (sorted(database.parent.rglob("*")), database.read_bytes()) == before


@pytest.mark.parametrize(
    "query",
    [
        "-- COPY x TO y\nSELECT 'copy to' AS copy",
        "SET threads = 1; SET VARIABLE n = 1; SET TimeZone = 'UTC'; SELECT getvariable('n')",
        "CREATE OR REPLACE TEMP MACRO f(x) AS x; CREATE TEMP TABLE t AS SELECT f(1); FROM t",
        "EXPLAIN ANALYZE (SELECT 1)",
        "EXPLAIN (FORMAT json) SELECT 1",
        "PIVOT tokens ON word GROUP BY document",
        "PRAGMA table_info('documents')",
        "DESCRIBE tokens",
        "(SELECT 1) UNION ALL (SELECT 2);",
    ],
)
def test_reading_sql_runs(query, database):
    assert len(textcomp.sql(database, query).first) >= 1


@pytest.mark.parametrize(
    "query",
    [
        "CREATE TABLE mine (n INT); COMMIT; SELECT nope",
        "CREATE TABLE mine (n INT); SELECT nope",
        "COPY (SELECT 1) TO 't.duckdb' (FORMAT csv)",
    ],
)
def test_write_is_all_or_nothing_and_replaces_no_database(query, database, cli):
    before = database.read_bytes()
    assert cli("sql", database, query, "--write").status == 1
    assert database.read_bytes() == before
    assert cli("sql", database, "COPY documents TO 'd.csv'", "--write").status == 0


def test_files_that_sql_reads_are_inputs(database, cli):
    (listed := database.with_name("names.csv")).write_text("name\na\n")
    for words in (
        ["sql", database, "FROM 'nam*.csv'"],
        ["sql", database, "CREATE TABLE t AS FROM read_text('names.csv')", "--write"],
        ["list", database, "--where", "name IN (FROM 'names.csv')"],
    ):
        assert "one of the inputs" in cli(*words, "-o", listed).err
    with pytest.raises(textcomp.TextcompError, match="one of the inputs"):
        textcomp.sql(database, "FROM 'names.csv'").save(listed)
    assert listed.read_text() == "name\na\n"


@pytest.mark.parametrize("rows", [0, 1, 5])
@pytest.mark.parametrize("flags", [[], ["--write"]])
def test_results_keep_their_types(rows, flags, database, cli, monkeypatch):
    monkeypatch.setattr("textcomp.store.engine.queries.HELD_ROWS", 2)
    typed, all_kinds = (f"{TYPED}{more} FROM range({rows})" for more in ("", EXOTIC))
    assert cli("sql", database, typed, *flags, "-o", "r.parquet").status == 0
    assert cli("sql", database, all_kinds, *flags, "--store", "s.duckdb").status == 0
    with duckdb.connect("s.duckdb") as client:
        written, expected = client.sql("FROM 'r.parquet'"), client.sql(typed)
        assert (written.types, written.fetchall()) == (expected.types, expected.fetchall())
        assert client.sql("FROM sql_rows").types == client.sql(all_kinds).types
        assert client.sql("SELECT huge FROM sql_rows").fetchall() == [(2**100,)] * rows


def test_a_streamed_result_equals_a_held_one(database, monkeypatch):
    query = (
        "SELECT if(n % 2, NULL, n) AS gaps, n AS rowid, if(n % 3, n / 2, NULL) AS half, "
        "if(n = 3, NULL, 'é' || n % 2) AS text, [n] AS list FROM range(7) t(n) ORDER BY n DESC"
    )
    held = textcomp.sql(database, query).first.rows()
    monkeypatch.setattr("textcomp.store.engine.queries.HELD_ROWS", 2)
    assert textcomp.sql(database, query).first.rows() == held
    assert held[3] == {"rowid": 3, "gaps": None, "half": None, "text": None, "list": [3]}


def test_sql_needs_no_pyarrow(database):
    program = (
        "import sys; sys.modules['pyarrow'] = None; import textcomp\n"
        "for n in 2, 200_000:\n"
        "    result = textcomp.sql('t.duckdb', f'SELECT n, n::TEXT AS t FROM range({n}) r(n)')\n"
        "    result.save('r.parquet'); result.save('r.csv')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    for file in ("r.parquet", "r.csv"):
        assert duckdb.sql(f"SELECT max(n) FROM '{file}'").fetchall() == [(199_999,)]
