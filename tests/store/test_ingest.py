import pytest

import textcomp
from textcomp.reading import batches


def test_documents_record_how_they_were_read(write, tmp_path, cli):
    files = {
        "a.txt": "turn it on\nturn it off\n",
        "b.txt": "Byłem w Łodzi. Było tam bardzo ładnie.".encode("cp1250"),
        "c.conllu": "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n",
    }
    textcomp.add(tmp_path / "t.duckdb", write(files))
    query = "SELECT name, reader, encoding, language, layout FROM documents ORDER BY name"
    a, b, c = (tuple(row.values()) for row in textcomp.sql(tmp_path / "t.duckdb", query).first)
    assert a == ("a", "text", "utf-8", "en", "lines")
    assert (b[:2], b[2][-4:], b[3:]) == (("b", "text"), "1250", ("pl", "prose"))
    assert (c[1], c[4]) == ("conllu", "tokenised")
    listed = cli("list", tmp_path / "t.duckdb", "--format", "json").out
    assert all(word in listed for word in ("conllu", "1250", "pl", "prose"))


@pytest.mark.parametrize("between", [0, 9], ids=["adjacent", "far apart"])
def test_one_document_cannot_have_two_labels(write, monkeypatch, between):
    monkeypatch.setattr(batches, "BATCH_ROWS", 4)
    others = "".join(f"x{n},a,more\n" for n in range(between))
    table = write({"t.csv": f"id,label,text\n1,a,one\n{others}1,b,two\n"}) / "t.csv"
    message = rf"t\.csv:{between + 3}: .*'1' has two labels, 'a' and 'b'"
    with pytest.raises(textcomp.TextcompError, match=message):
        textcomp.sql(table, "FROM documents")


def test_a_later_part_may_give_the_label(write):
    table = write({"t.csv": "id,label,text\n1,,one\n2,a,two\n1,b,three\n1,,four\n"}) / "t.csv"
    rows = textcomp.sql(table, "SELECT name, label, sentences FROM documents ORDER BY name").first
    assert [tuple(row.values()) for row in rows] == [("1", "b", 3), ("2", "a", 1)]
