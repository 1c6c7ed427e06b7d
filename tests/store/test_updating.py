"""Adding, changing and removing texts: stored counts always equal fresh ones."""

import shutil
import tempfile
from pathlib import Path

import duckdb
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

import textcomp

PLUGIN = """
import textcomp

def tag(words, texts):
    tokens = words.tokens
    pos = textcomp.Coded.of("NOUN" if word[0] < {cut!r} else "VERB" for word in tokens.tolist())
    return textcomp.Tags(pos, tokens)

@textcomp.hookimpl
def register_taggers(register):
    register(textcomp.Tagger("halves", "", tag=tag, languages=["en"]))

@textcomp.hookimpl
def register_features(register):
    sql = '''SELECT corpus, document, word AS ngram FROM tokens
             QUALIFY count(*) OVER (PARTITION BY corpus, word) > {least}'''
    register(textcomp.Features("common", "", sql=sql))
"""
VIEWS = ("documents", "sentences", "tokens", "ngrams")
TEXTS = st.lists(st.sampled_from(["a", "b", "c", "d.", "E!"]), max_size=9).map(" ".join)


def contents(database):
    """What the plain duckdb client sees."""
    with duckdb.connect(database, read_only=True) as client:
        return {view: client.sql(f"FROM {view} ORDER BY ALL").fetchall() for view in VIEWS}


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.database, self.plugin = self.folder / "kept.duckdb", self.folder / "plugin.py"
        (self.folder / "texts").mkdir()
        (self.folder / "texts/base.txt").write_text("a b c. a b")
        self.more = {}
        self.change_plugin("b", 1)

    def add(self, database):
        textcomp.add(database, self.folder / "texts", plugins=[self.plugin], **self.more)

    def files(self):
        return sorted((self.folder / "texts").glob("[xy].txt"))

    @rule(name=st.sampled_from("xy"), text=TEXTS)
    def write(self, name, text):
        (self.folder / f"texts/{name}.txt").write_text(text)
        self.add(self.database)

    @rule(file=st.sampled_from("pq"), text=TEXTS)
    def write_table_with_a_clashing_id(self, file, text):
        (self.folder / f"texts/{file}.csv").write_text(f"id,text\n1,a {text}\n{file}2,b b\n")
        self.add(self.database)

    @precondition(files)
    @rule()
    def remove(self):
        file = self.files()[0]
        file.unlink()
        textcomp.remove(self.database, file.stem, plugins=[self.plugin])

    @rule(features=st.sampled_from(["pos-bigram", "common", "noun"]))
    def store_more(self, features):
        self.more = {"tag": True, "features": {*self.more.get("features", ()), features}}
        self.add(self.database)

    @rule(cut=st.sampled_from("bcd"), least=st.integers(0, 2))
    def change_plugin(self, cut, least):
        self.plugin.write_text(PLUGIN.format(cut=cut, least=least))
        self.add(self.database)

    def teardown(self):
        self.add(self.folder / "fresh.duckdb")
        assert contents(self.database) == contents(self.folder / "fresh.duckdb")
        shutil.rmtree(self.folder)


TestEdits = Edits.TestCase
TestEdits.settings = settings(max_examples=8, stateful_step_count=7, phases=[Phase.generate])


def test_views_hold_what_was_added(write, tmp_path):
    folder = write({"g/one.txt": "The cat sat. The cat!"})
    textcomp.add(tmp_path / "t.duckdb", folder, corpus="c")
    seen = contents(tmp_path / "t.duckdb")
    assert seen["documents"] == [("c", "g/one", "g", "en", 2, 5, None, "text", "utf-8", "prose")]
    assert [row[2:4] for row in seen["sentences"]] == [(1, "The cat sat."), (2, "The cat!")]
    assert seen["tokens"][-1] == ("c", "g/one", 2, 2, "cat", *[None] * 5)
    assert {row[2:] for row in seen["ngrams"]} == {
        *[("word", "the", 2), ("word", "cat", 2), ("word", "sat", 1)],
        *[("bigram", "the cat", 2), ("bigram", "cat sat", 1), ("trigram", "the cat sat", 1)],
    }


@pytest.mark.parametrize("metric", ["pos-bigram", "common"])
def test_analyses_do_not_use_counts_of_a_changed_plugin(metric, write, tmp_path):
    folder = write({"x.txt": "a b c d a", "y.txt": "d c c b b a", "z.txt": "b b b d"})
    database, plugin = tmp_path / "t.duckdb", tmp_path / "plugin.py"
    plugin.write_text(PLUGIN.format(cut="b", least=1))
    textcomp.add(database, folder, features=metric, plugins=[plugin])
    before = database.read_bytes()
    results = []
    for cut, least in (("b", 1), ("d", 3)):
        plugin.write_text(PLUGIN.format(cut=cut, least=least))
        stored, fresh = (
            textcomp.distances(source, metrics=metric, plugins=[plugin])["distances"]["distance"]
            for source in (database, folder)
        )
        assert stored == pytest.approx(fresh)
        results.append(stored.tolist())
    assert results[0] != results[1]
    assert database.read_bytes() == before


def test_unchanged_files_are_skipped(write, tmp_path):
    folder, database = write({"a.txt": "x", "t.csv": "id,text\n1,y\n2,z"}), tmp_path / "t.duckdb"
    textcomp.add(database, folder)
    assert "0 new, 0 changed, 2 unchanged" in textcomp.add(database, folder).headline


def test_files_of_the_same_name_never_overwrite_each_other(write, tmp_path):
    database = tmp_path / "t.duckdb"
    for folder in ("old", "new"):
        textcomp.add(database, write({"a.txt": folder}, folder))
        textcomp.add(database, {"b": folder})
    seen = contents(database)["tokens"]
    assert len({row[1] for row in seen}) == len(seen) == 4
    textcomp.add(database, write({"a.txt": "last"}, "third"), replace=True)
    assert [row[4] for row in contents(database)["tokens"] if row[1].endswith("a")] == ["last"]


def test_grouped_files_do_not_replace_other_files_of_their_folder(write, tmp_path):
    folder = write({f"{n}.csv": f"speaker,text\ns{n},word{n}" for n in range(4)})
    files = sorted(folder.iterdir())
    for some in (files[:2], files[2:], files[:2]):
        textcomp.add(tmp_path / "t.duckdb", some, group_by="speaker")
    assert [row[1] for row in contents(tmp_path / "t.duckdb")["tokens"]] == ["s0", "s1", "s2", "s3"]


def test_a_moved_folder_is_still_the_same_texts(write, tmp_path):
    database, folder = tmp_path / "t.duckdb", write({"a.txt": "first"})
    textcomp.add(database, folder)
    textcomp.add(database, moved := folder.rename(tmp_path / "moved"))
    (moved / "a.txt").write_text("second")
    textcomp.add(database, moved)
    assert [row[4] for row in contents(database)["tokens"]] == ["second"]


def test_a_corpus_keeps_its_word_rules(tmp_path):
    database = tmp_path / "t.duckdb"
    textcomp.add(database, {"a": "Big"}, corpus="cased", keep_case=True)
    textcomp.add(database, {"b": "Small"}, corpus="cased")
    textcomp.add(database, {"c": "Plain"}, corpus="plain")
    assert [row[4] for row in contents(database)["tokens"]] == ["Big", "Small", "plain"]
    with pytest.raises(textcomp.TextcompError, match="made without --keep-case"):
        textcomp.add(database, {"d": "X"}, corpus="plain", keep_case=True)
    with pytest.raises(textcomp.TextcompError, match="differ in --keep-case"):
        textcomp.distances(database)


def test_windows_are_exactly_equal():
    texts = {"long": "One two three four five. Six seven. Eight nine ten", "short": "a b"}
    result = textcomp.sql(texts, "SELECT document, text FROM sentences ORDER BY ALL", window=4)
    assert [tuple(row.values()) for row in result.first] == [
        ("long#001", "one two three four"),
        *[("long#002", "Six seven."), ("long#002", "eight"), ("long#002", "five")],
        ("short", "a b"),
    ]
    assert result.notes == ["Left out 2 words that come after a text's last window."]
    assert len(textcomp.distances(texts, metrics="pos", window=4).first) == 3


def test_terms_are_found_again_in_later_batches(monkeypatch, zipf_texts):
    expected = textcomp.distances(zipf_texts(8)).first["distance"]
    monkeypatch.setattr("textcomp.store.ingestion.reader.PIECE", 200)
    assert textcomp.distances(zipf_texts(8)).first["distance"] == pytest.approx(expected)


def test_databases_and_files_can_be_mixed(write, tmp_path, zipf_texts):
    texts = list(zipf_texts(5).items())
    textcomp.add(tmp_path / "a.duckdb", dict(texts[:2]), tag=True)
    textcomp.add(tmp_path / "b.duckdb", dict(texts[2:4]))
    sources = [tmp_path / "b.duckdb", write({"t0004.txt": texts[4][1]}), tmp_path / "a.duckdb"]
    mixed, plain = (
        textcomp.distances(s, metrics=["bigram", "pos"]) for s in (sources, dict(texts))
    )
    assert mixed.first["distance"] == pytest.approx(plain.first["distance"])


def test_words_and_texts_come_in_order_of_name(tmp_path):
    database = tmp_path / "a.duckdb"
    textcomp.add(database, {"c": "Five. Six seven.", "a": "One two. Three."})
    textcomp.add(database, {"b": "Four."})
    with textcomp.Session().open(database) as corpus:
        found = corpus.words()
        expected = ["one two", "three", "four", "five", "six seven"]
        assert list(map(" ".join, found.words)) == expected
        written = corpus.texts_at(found.document[::-1], found.sentence[::-1])
        assert list(written)[::-1] == list(corpus.sentence_texts())
