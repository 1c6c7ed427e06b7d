import json

import duckdb
import pytest

import textcomp
from textcomp.store.stream import files


def pool(path, rows):
    path.write_text("".join(json.dumps(row, separators=(" ,", ": ")) + "\n" for row in rows))
    return path


def dropped(*arguments, **options):
    result = textcomp.dedupe(*arguments, **options)
    return [tuple(row.values()) for row in result["dropped"]]


def test_the_first_of_each_group_is_written_as_it_was(cli, tmp_path, writer):
    a, b = (" ".join(writer.text(60)) for _ in "ab")
    texts = [
        a,
        "Turn it on.",
        a.upper(),
        b,
        a + " too",
        "turn it on",
        "turn it off",
        "",
        "",
        a + " too",
    ]
    path = pool(tmp_path / "p.jsonl", [{"text": text, "n": [1.50, {}]} for text in texts])
    run = cli("dedupe", path, "-o", out := tmp_path / "kept.jsonl")
    assert "Kept 6 of 10" in run.out and "Wrote 6 kept records" in run.out
    lines = path.read_text().splitlines(True)
    assert out.read_text() == "".join(lines[n] for n in (0, 1, 3, 6, 7, 8))
    assert dropped(path) == [
        ("p/3", "copy", "p/1"),
        ("p/5", "near-copy", "p/1"),
        ("p/6", "copy", "p/2"),
        ("p/10", "near-copy", "p/1"),
    ]
    assert [row[0] for row in dropped(path, similarity=1)] == ["p/3", "p/6", "p/10"]
    cli("dedupe", path, "-o", out := tmp_path / "kept.txt")
    assert out.read_text().splitlines()[:4] == [a, "Turn it on.", b, "turn it off"]


def test_signs_make_short_texts_distinct():
    texts = ["is 2+2 4?", "is 2*2 4?", "so 😀", "so 😡", "5 €", "5 ₹", "“So” 😀"]
    assert dropped(texts) == [("7", "copy", "3")]


def test_rows_with_one_id(tmp_path):
    turns = [("a", "hello"), ("a", "ok"), ("b", "bye"), ("b", "ok"), ("c", "x y"), ("c", "x y")]
    turns += [("d", "hello"), ("d", "ok"), ("c", "x y")]
    path = pool(tmp_path / "p.jsonl", [{"id": name, "text": text} for name, text in turns])
    assert dropped(path) == [("c", "copy", "c"), ("d", "copy", "a"), ("c", "copy", "c")]


def test_a_chat_is_written_once_and_whole(cli, tmp_path):
    def chat(*texts):
        roles = ("user", "assistant")
        return {"messages": [{"role": r, "content": t} for r, t in zip(roles, texts, strict=True)]}

    path = pool(tmp_path / "p.jsonl", [chat("hi", "a"), chat("hi", "b"), chat("hi", "a")])
    lines, out = path.read_text().splitlines(True), tmp_path / "kept.jsonl"
    cli("dedupe", path, "-o", out)
    assert out.read_text() == "".join(lines[:2])
    cli("dedupe", path, "--role", "user", "-o", out)
    assert out.read_text() == lines[0]
    path.write_text(lines[0] + (silent := '{"messages": [{"role": "tool", "content": "x"}]}\n'))
    cli("dedupe", path, "--role", "user", "-o", out)
    assert out.read_text() == lines[0] + silent


def test_against_a_test_set(tmp_path, writer):
    long = writer.text(200)
    (tmp_path / "lines.txt").write_text("what is my balance\nbook a table for two\nyes\n")
    (tmp_path / "long.txt").write_text(" ".join(long) + ".")
    texts = {
        "a": "Question: what is my balance? Answer: ten pounds.",
        "b": "yes, book a room for two",
        "c": " ".join(writer.text(50) + long[80:100]),
    }
    found = dropped(texts, against=[tmp_path / "lines.txt", tmp_path / "long.txt"])
    assert found == [("a", "test set", "lines:1"), ("c", "test set", "long")]


def test_the_lines_of_one_plain_text(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "PIECE_BYTES", 2000)
    lines = [f"line {n % 700} of text" for n in range(1000)]
    (path := tmp_path / "p.txt").write_text("\n".join(lines))
    assert dropped(path) == [(f"p:{n + 700}", "copy", f"p:{n}") for n in range(1, 301)]
    textcomp.dedupe(path).save(out := tmp_path / "kept.txt")
    assert out.read_text().splitlines() == lines[:700]


@pytest.fixture
def planted(tmp_path, writer, monkeypatch):
    monkeypatch.setattr(files, "PIECE_BYTES", 20_000)
    texts = [writer.text(80) for _ in range(200)]
    texts += [[*text[:40], "new", *text[41:]] for text in texts[::4]]
    path = pool(tmp_path / "p.jsonl", [{"text": ". ".join(text)} for text in texts])
    return path, [(f"p/{201 + n}", "near-copy", f"p/{4 * n + 1}") for n in range(50)]


def test_slices_and_a_database_give_the_same(planted, tmp_path):
    path, expected = planted
    assert dropped(path) == expected
    textcomp.add(database := tmp_path / "p.duckdb", path)
    assert dropped(database) == expected
    textcomp.dedupe(database).save(out := tmp_path / "kept.jsonl")
    assert [json.loads(line)["id"] for line in out.open()] == [f"p/{n}" for n in range(1, 201)]


def test_on_dask(planted):
    from distributed import LocalCluster

    here = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with LocalCluster(n_workers=1, processes=False, **here) as cluster:
        assert dropped(planted[0], scheduler=cluster.scheduler_address) == planted[1]


def test_documents_across_batches(writer):
    long = ". ".join(" ".join(writer.text(2000)) for _ in range(250))
    assert dropped({"a": long, "b": "short", "c": long + " more"}) == [("c", "near-copy", "a")]


def test_a_pool_that_changes_before_it_is_saved(tmp_path):
    result = textcomp.dedupe(path := pool(tmp_path / "p.jsonl", [{"text": "a"}] * 2))
    pool(path, [{"text": "b"}] * 3)
    with pytest.raises(textcomp.TextcompError, match="has changed"):
        result.save(tmp_path / "kept.jsonl")
    assert not (tmp_path / "kept.jsonl").exists()


def test_bad_similarity(cli, tmp_path):
    run = cli("dedupe", pool(tmp_path / "p.jsonl", [{"text": "a"}]), "--similarity", "90")
    assert run.status == 2 and "from 0.8 to 1" in run.err


def test_the_order_of_signs_and_rarer_ones_count():
    texts = ["1+2*3", "1*2+3", "a != b", "a = b", "£5", "¥5", "3 × 4", "3 ÷ 4", "x²", "x2"]
    assert dropped([*texts, "É ça!", "«é ÇA»", "1 + 2 * 3"]) == [
        ("12", "copy", "11"),
        ("13", "copy", "01"),
    ]


def test_a_table_is_written_in_its_own_format(cli, tmp_path):
    rows = ["n,text,n", "007,=one,a", '8,"two, ""x""\ny",b', "9,=ONE,c", "10,,d"]
    (path := tmp_path / "p.csv").write_text("\n".join(rows))
    run = cli("dedupe", path, "-o", out := tmp_path / "k.csv")
    assert "Wrote 3 kept records" in run.out
    assert out.read_text() == "\n".join([*rows[:3], rows[4], ""])
    cli("dedupe", path, "--table", "dropped", "-o", out)
    assert out.read_text() == "document,reason,like\np/3,copy,p/1\n"
    cli("dedupe", path, "--table", "dropped", "-o", out := tmp_path / "d.jsonl")
    assert json.loads(out.read_text())["reason"] == "copy"
    (other := tmp_path / "q.csv").write_text("text\nthree\n")
    assert "columns" in cli("dedupe", path, other, "-o", tmp_path / "k.csv").err


@pytest.mark.parametrize("text", ["{} AS text", "[{{'role': 'user', 'content': {}}}] AS messages"])
def test_parquet_keeps_its_columns_and_types(tmp_path, monkeypatch, text):
    monkeypatch.setattr(files, "PIECE_BYTES", 2000)
    rows = f"""SELECT {text.format("'line ' || (n // 2)")}, n AS file_index, 'x'::BLOB AS audio,
        DATE '2001-02-03' AS day FROM range({{}}) AS numbers(n)"""
    (folder := tmp_path / "pool").mkdir()
    for name, span in ("a", "1001"), ("b", "1001, 1500"):
        duckdb.sql(rows.replace("({})", f"({span})")).write_parquet(f"{folder}/{name}.parquet")
    textcomp.dedupe(folder).save(out := tmp_path / "kept.parquet")
    expected = duckdb.sql(rows.replace("({})", "(0, 1500, 2)")).fetchall()
    assert duckdb.read_parquet(str(out)).fetchall() == expected


def test_a_role_is_compared_but_the_other_rows_are_written_too(cli, tmp_path):
    rows = ["id,role,text", "1,user,hi", "1,bot,a", "2,bot,b", "2,user,hi", "3,bot,c", "3,user,x"]
    (path := tmp_path / "p.csv").write_text("\n".join(rows))
    cli("dedupe", path, "--role", "user", "-o", out := tmp_path / "kept.csv")
    assert out.read_text().split() == rows[:3] + rows[5:]


def test_a_row_stays_if_any_of_its_documents_does(cli, tmp_path):
    chats = [
        {"messages": [{"id": f"{n}{m}", "content": text} for m, text in enumerate(("hello", own))]}
        for n, own in enumerate(("one", "two", "one"))
    ]
    cli("dedupe", path := pool(tmp_path / "p.jsonl", chats), "-o", out := tmp_path / "k.jsonl")
    assert out.read_text().splitlines() == path.read_text().splitlines()[:2]


def test_a_test_set_with_other_columns(cli, tmp_path):
    (test := tmp_path / "t.csv").write_text("question,answer\nwhat is the capital of Peru,Lima\n")
    path = pool(tmp_path / "p.jsonl", [{"text": "Q: What is the capital of Peru?"}, {"text": "no"}])
    assert "--against-column" in cli("dedupe", path, "--against", test).err
    assert dropped(path, against=test, against_column="question") == [("p/1", "test set", "t/1")]
    assert "Kept 1" in cli("dedupe", path, "--against", test, "--against-column", "question").out
