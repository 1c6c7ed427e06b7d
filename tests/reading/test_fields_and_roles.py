import json

import pandas
import pytest

import textcomp

ROWS = [
    {"id": "a", "instruction": "name a fruit", "output": "a pear", "note": "x"},
    {"id": "b", "instruction": "say nothing", "output": None, "note": "y"},
]
TURNS = [("system", "be brief"), ("user", "hello there"), ("assistant", "hi"), ("user", "bye")]
SHAREGPT = {"system": "system", "user": "human", "assistant": "gpt"}
CHATS = [
    {"messages": [{"role": role, "content": text} for role, text in TURNS]},
    {"conversations": [{"from": SHAREGPT[role], "value": text} for role, text in TURNS]},
    {"messages": [{"role": r, "content": [{"type": "text", "text": t}]} for r, t in TURNS]},
]


def saved(rows, ending, folder):
    frame, path = pandas.DataFrame(rows), folder / f"a.{ending}"
    if ending == "jsonl":
        path.write_text("".join(json.dumps({k: v for k, v in r.items() if v}) + "\n" for r in rows))
    elif ending in ("csv", "parquet"):
        getattr(frame, f"to_{ending}")(path, index=False)
    return {"frame": frame, "list": rows}.get(ending, path)


def sentences(source, **options):
    query = "SELECT document, text FROM sentences ORDER BY document, sentence"
    return [tuple(row.values()) for row in textcomp.sql(source, query, **options).first]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet", "frame", "list"])
def test_several_fields_are_the_text(tmp_path, ending):
    source = saved(ROWS, ending, tmp_path)
    found = sentences(source, text_column=["output", "instruction"])
    assert found == [("a", "a pear"), ("a", "name a fruit"), ("b", "say nothing")]
    with pytest.raises(textcomp.TextcompError, match="no column 'outptu'"):
        sentences(source, text_column=["instruction", "outptu"])


def test_the_fields_may_come_before_the_source(cli, tmp_path):
    path = saved(ROWS, "csv", tmp_path)
    query = "SELECT count(*) AS n FROM tokens"
    run = cli("sql", "--format", "json", "--text-column", "instruction", "output", path, query)
    assert run.json["rows"] == [{"n": 7}]


@pytest.mark.parametrize("ending", ["jsonl", "parquet", "frame", "list"])
@pytest.mark.parametrize("chat", CHATS)
def test_one_role_of_a_chat(tmp_path, chat, ending):
    source = saved([{"id": "c"} | chat], ending, tmp_path)
    assert len(sentences(source)) == 4
    assert sentences(source, role="Ｕser.") == [("c", "hello there"), ("c", "bye")]
    with pytest.raises(textcomp.TextcompError, match="Choose from system, user, assistant"):
        sentences(source, role="agent")


def test_a_table_of_turns_and_a_text_without_roles(tmp_path):
    source = saved([{"role": role, "text": text} for role, text in TURNS], "csv", tmp_path)
    assert sentences(source, role="assistant") == [("a/3", "hi")]
    result = textcomp.sql({"a": "plain"}, "SELECT text FROM sentences", role="user")
    assert len(result.first) == 1 and "has no roles" in result.notes[0]


def test_one_column_before_a_folder_and_a_query(cli, tmp_path, monkeypatch):
    (tmp_path / "texts").mkdir()
    saved(ROWS, "csv", tmp_path / "texts")
    monkeypatch.chdir(tmp_path)
    run = cli("sql", "--format", "json", "--text-column", "output", "texts", "FROM tokens")
    assert len(run.json["rows"]) == 2
