import random

import textcomp
from textcomp.store.ingestion import document_names


def test_rows_with_one_id_join_however_far_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(document_names, "HELD_NAMES", 3)
    ids = random.Random(0).choices([*map(str, range(25)), "007", "é", "1e1"], k=120)
    table = tmp_path / "rows.csv"
    table.write_text("id,text\n" + "".join(f"{id_},some words\n" for id_ in ids), "utf-8")
    rows = textcomp.sql(table, "SELECT name, sentences FROM documents").first
    assert {row["name"]: row["sentences"] for row in rows} == {id_: ids.count(id_) for id_ in ids}
