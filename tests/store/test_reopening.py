"""A report finds its sample lines after the analysis has closed its texts."""

import pytest

import textcomp

TEXTS = {"a": "Here the cat sat on a mat.", "b": "There the cat ran."}


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_report_is_saved_after_the_run(is_stored, tmp_path):
    textcomp.add(database := tmp_path / "t.duckdb", TEXTS)
    result = textcomp.frequencies(database if is_stored else TEXTS)
    for name in ("first.html", "second.html"):
        result.save(tmp_path / name)
        assert "sat on a mat" in (tmp_path / name).read_text()
    textcomp.add(database, {"c": "The file is free again."})


def test_a_database_that_has_changed_gives_no_lines(tmp_path):
    textcomp.add(database := tmp_path / "t.duckdb", TEXTS)
    result = textcomp.frequencies(database)
    textcomp.remove(database, "a")
    with pytest.warns(UserWarning, match="no sample lines"):
        result.save(tmp_path / "report.html")
    assert "sat on a mat" not in (tmp_path / "report.html").read_text()
