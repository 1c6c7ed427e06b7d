"""Labels, groups, windows and --where give the same texts from a database as from its files."""

import pytest

import textcomp

TALKS = """id,text,speaker,year,label,day,score,code
t_1,The cat sat. It purred.,ann,1939,pets,1939-09-01,0.5,7
t_2,The dog ran off.,bob,1946,pets,1946-01-31,12,007
u_3,Rain fell all day. The sun set.,ann,2001,weather,2001-12-01,-1e2,8
u_4,Snow fell.,,n/a,weather,,,9
"""
# A group of several formats has no one reader.
VIEWS = ("(SELECT * EXCLUDE (reader) FROM documents)", "sentences", "tokens", "ngrams")


@pytest.fixture
def sources(write, tmp_path):
    notes = {"notes/a_x.txt": "One two three four five. Six.", "notes/b_y.txt": "It is here."}
    folder = write({"talks.csv": TALKS} | notes)
    (tmp_path / "about.csv").write_text("name,author,born\na_x,Eve,1900\nb_y,Eve,1950\nt_1,Al,5\n")
    textcomp.add(tmp_path / "t.duckdb", folder)
    return folder, tmp_path / "t.duckdb"


def seen(source, **options):
    with textcomp.Session(**options).open(source) as corpus:
        queries = (f"FROM {view} ORDER BY ALL" for view in VIEWS)
        return [corpus.query(query, with_counts=True).rows() for query in queries]


def names(source, where, **options):
    result = textcomp.sql(source, "SELECT name FROM documents ORDER BY 1", where=where, **options)
    return result.first["name"].tolist()


@pytest.mark.parametrize(
    "options",
    [
        {"group_by": "speaker"},
        {"group_by": "label"},
        {"group_by": "file"},
        {"label_pattern": "([a-z])_"},
        {"label_pattern": "([a-z])_", "group_by": "label", "window": 3},
        {"metadata": "about.csv"},
        {"metadata": "about.csv", "group_by": "author"},
        {"window": 4, "step": 2},
    ],
    ids=str,
)
def test_options_work_on_a_database_as_on_files(options, sources, monkeypatch):
    folder, database = sources
    monkeypatch.chdir(database.parent)
    before = database.read_bytes()
    assert seen(database, **options) == seen(folder, **options) != seen(folder)
    stored, fresh = (textcomp.distances(s, metrics="bigram", **options) for s in sources[::-1])
    assert stored.first["distance"] == pytest.approx(fresh.first["distance"])
    assert database.read_bytes() == before


def test_a_label_column_is_taken_from_stored_or_joined_metadata(sources, cli):
    query = "SELECT label FROM documents ORDER BY name"
    about = sources[1].with_name("about.csv")
    for options, labels in (
        (["--label-column", "Speaker"], ["notes", "notes", "ann", "bob", "ann", None]),
        (["--label-column", "author", "--metadata", about], ["Eve", "Eve", "Al", None, None, None]),
    ):
        for source in sources:
            rows = cli("sql", source, query, *options, "--format", "json").json["rows"]
            assert [row["label"] for row in rows] == labels
    assert "no column 'nope' among" in cli("list", sources[1], "--label-column", "nope").err
    assert "no text has a 'nope'" in cli("list", sources[1], "--group-by", "nope").err


def test_options_that_were_given_to_add_can_be_given_again(sources, tmp_path):
    talks = sources[0] / "talks.csv"
    for number, options in enumerate([{"group_by": "file"}, {"label_column": "speaker"}]):
        textcomp.add(database := tmp_path / f"{number}.duckdb", talks, **options)
        assert seen(database, **options) == seen(database)


def test_groups_take_only_the_chosen_corpora_and_keep_their_tags(sources):
    folder, database = sources
    textcomp.add(database, folder / "talks.csv", corpus="again", tag=True)
    query = "SELECT count(*) AS n, count(pos) AS tagged FROM tokens WHERE document = 'bob'"
    found = []
    for corpus in (["again"], []):  # `Corpus.query` shows stored tags, and tags nothing itself
        with textcomp.Session(group_by="speaker").open(database, corpus=corpus) as texts:
            found.append(texts.query(query).rows())
    assert found == [[{"n": 4, "tagged": 4}], [{"n": 8, "tagged": 0}]]
    assert names(database, None, group_by="corpus") == ["again", "texts"]


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("year > 1945", ["t_2", "u_3"]),
        ("YEAR < 300", None),
        ("year IS NULL AND label = 'weather'", ["u_4"]),
        ("day BETWEEN '1940-01-01' AND '1999-12-31'", ["t_2"]),
        ("month(day) = 12", ["u_3"]),
        ("score > 0.25 AND speaker LIKE 'a%'", ["t_1"]),
        ("code = '007'", ["t_2"]),
        ("metadata->>'year' = '1939'", ["t_1"]),
    ],
)
def test_where_sees_metadata_as_typed_columns(where, expected, sources):
    for source in sources:
        if expected:
            assert names(source, where) == expected
        else:
            with pytest.raises(textcomp.TextcompError, match="no text meets"):
                names(source, where)


def test_where_sees_joined_metadata_and_the_label_column(sources):
    about = sources[1].with_name("about.csv")
    for source in sources:
        assert names(source, "born < 1920", metadata=about) == ["notes/a_x", "t_1"]
        assert names(source, "year = '2001'", label_column="year") == ["u_3"]


def test_where_takes_lists_truth_values_and_odd_keys():
    rows = [{"text": "x", "id": "a", "tags": ["p", "q"], "is ok": True, "a/b~'": 1}]
    rows += [{"text": "y", "id": "b", "tags": ["r"], "is ok": False, "a/b~'": 2}]
    for where in ("'q' IN tags", '"is ok"', '"a/b~\'" < 2'):
        assert names(rows, where) == ["a"]


def test_a_bad_condition_names_its_cause(write, cli):
    folder = write({"t.csv": "text,year\na,1900\nb,c. 1800\n"})
    assert "since it holds 'c. 1800'" in cli("list", folder, "--where", "year > 1850").err
    assert "metadata, year" in cli("list", folder, "--where", "yaer > 1850").err
    assert "true or false" in cli("list", folder, "--where", "1945").err


def test_remove_takes_metadata_too(sources):
    textcomp.remove(sources[1], where="year > 1945")
    assert names(sources[1], None) == ["notes/a_x", "notes/b_y", "t_1", "u_4"]
