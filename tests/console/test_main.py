"""The command line: usage, exit statuses and errors."""

import io
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import pytest

import textcomp
from textcomp import Option
from textcomp.commands.arguments import command_parser
from textcomp.commands.parsing import parse


@pytest.fixture
def texts(write, monkeypatch):
    folder = write({"a.txt": "a b a c.", "b.txt": "a b b d.", "c.csv": "id,text\nc,d d"})
    (folder.parent / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    monkeypatch.chdir(folder.parent)
    return folder


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("distanses texts", 2, "Did you mean 'distances'?"),
        ("distances texts --sqare", 2, "Did you mean '--square'?"),
        ("distances", 2, "required"),
        ("dedupe --against texts/a.txt texts/b.txt texts/c.csv", 2, "required"),
        ("distances texts --top 0", 2, "--top must be 1 or more"),
        ("distances texts --lines --prose", 2, "contradict"),
        ("distances texts --memory-limit lots", 2, "Try 800MB"),
        ("distances nowhere", 1, "nowhere: no such file"),
        ("distances nowhere.duckdb", 1, "no such database"),
        ("distances image.png texts", 1, "image.png"),
        ("distances texts/a.txt", 1, "at least 2 texts"),
        ("distances texts -m bigrm", 1, "Did you mean 'bigram'?"),
        ("distances texts -m word:cosin", 1, "Did you mean 'cosine'?"),
        ("distances texts -m cosine", 1, "word:cosine"),
        ("distances texts --corpus nope", 1, "unknown corpus"),
        ("distances texts --where nope>1", 1, "--where: "),
        ("distances texts --where tokens>99", 1, "no text meets"),
        ("distances texts --plugin nope.py", 1, "no such plugin file"),
        ("distances texts -o texts/c.csv", 1, "one of the inputs"),
        ("distances texts/c.csv texts/a.txt -o ./texts/../texts/c.csv", 1, "one of the inputs"),
        ("sql texts SELEKT", 1, "Check the SQL"),
        ("add texts/a.txt texts", 1, "not a textcomp database"),
        ("remove t.duckdb", 2, "say what to remove"),
    ],
)
def test_errors_take_one_line(line, status, said, texts, cli):
    run = cli(*line.split())
    assert (run.status, run.out, run.err.count("\n")) == (status, "", 1)
    assert said in run.err


@pytest.mark.parametrize(
    "line",
    [
        "texts -m word bigram",
        "texts -m word -m bigram",
        "-m word bigram texts",
        "texts/a.txt -m word bigram texts/b.txt texts/c.csv",
        "texts/b.txt -m word --metric bigram --top 99 texts/c.csv texts/a.txt",
    ],
)
def test_ways_to_give_metrics_and_paths(line, texts, cli):
    rows = cli("distances", *line.split(), "--format", "json").json["distances"]
    assert [row["metric"] for row in rows] == ["word"] * 3 + ["bigram"] * 3


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("distances -m word bigram texts", {"metrics": ["word", "bigram"], "source": ["texts"]}),
        ("distances -m word one two", {"metrics": ["word"], "source": ["one", "two"]}),
        ("distances -m word bigram/ one", {"metrics": ["word"], "source": ["bigram", "one"]}),
        ("distances -m word bigrm one", {"metrics": ["word", "bigrm"], "source": ["one"]}),
        ("distances one -m word char-3:cosine", {"metrics": ["word", "char-3:cosine"]}),
        ("nearest --for one two texts", {"source": ["texts"]}),
        ("nearest --for one a.txt b.txt", {"source": ["a.txt", "b.txt"]}),
        ("vocab --add one two a.txt", {"add": ["one", "two"]}),
        ("vocab a.txt --add one node.js", {"add": ["one", "node.js"]}),
        ("accuracy -m one two a.csv", {"metrics": ["one", "two"]}),
        ("add a.duckdb --text-column body one", {"text_column": ["body"], "paths": ["one"]}),
        ("qiv --text-column body one two", {"text_column": ["body"], "source": ["one", "two"]}),
        ("lm --text-column q a one.csv two", {"text_column": ["q", "a"]}),
        ("lm one --text-column id text.en two.csv", {"source": ["one", "two.csv"]}),
        ("add a.duckdb --features lemma noun one", {"paths": ["one"]}),
        ("classify --features lemma noun one two", {"source": ["one", "two"]}),
        ("keywords one a b", {"source": ["one"], "target": "a", "reference": "b"}),
        ("keywords x/a x/b a", {"source": ["x/a", "x/b"], "target": "a"}),
        ("keywords a.txt b.txt a.txt b.txt", {"target": "a.txt", "reference": "b.txt"}),
        ("lm --test a.txt one", {"test": ["a.txt"], "source": ["one"]}),
        ("lm --mix a.arpa --test a.txt one", {"test": ["a.txt"], "source": ["one"]}),
        ("dedupe --against a.txt one --unit sentence", {"against": ["a.txt"], "source": ["one"]}),
        ("sql one CHECKPOINT", {"source": ["one"], "query": "CHECKPOINT"}),
        ("sql one two/", {"source": ["one", "two"]}),
        ("sql a.txt b.txt", {"source": ["a.txt", "b.txt"]}),
    ],
)
def test_files_never_change_what_a_command_line_means(line, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    registry, (name, *words) = textcomp.Session().registry, line.split()
    parser = command_parser(registry.get("analysis", name))
    given = parse(parser, words, registry)
    for key, value in expected.items():
        assert (given[key] if isinstance(value, str) else [*map(str, given[key])]) == value
    for word in words:
        (tmp_path / Path(word).name).touch()
    assert parse(parser, words, registry) == given


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("frequencies texts --stop-words {}", "english"),
        ("vocab lights.gram --slot room={}", "kitchen"),
        ("listen lights.gram --noise {}", "pink"),
    ],
)
def test_a_word_that_also_names_a_file_is_asked_about(texts, line, word):
    Path("lights.gram").write_text("#JSGF V1.0; grammar g; public <a> = light the <room>;")
    Path(word).write_text("a\n")
    session, (name, *words) = textcomp.Session(), line.format(word).split()
    parser = command_parser(session.registry.get("analysis", name))
    with pytest.raises(textcomp.UsageError, match=rf"Write \./{word}"):
        session.run(name, **parse(parser, words, session.registry))


def test_a_slash_makes_a_name_a_path(texts, cli):
    with pytest.raises(textcomp.TextcompError, match="english"):
        textcomp.frequencies("texts/a.txt", stop_words="./english")
    for name in "english", "mine":
        Path(name).write_text("b\n")
    for given in "./english", "mine":
        found = cli("frequencies", "texts/a.txt", "--stop-words", given, "--format", "json").json
        assert [row["ngram"] for row in found["frequencies"]] == ["a", "c"]


def test_python_names_the_option_that_is_missing_or_misplaced(texts):
    with pytest.raises(textcomp.UsageError, match="'count' is required"):
        textcomp.shortlist(["one", "two"])
    with pytest.raises(textcomp.TextcompError, match="Did you mean 'order'"):
        textcomp.lm(texts, ordre=2)
    with pytest.raises(textcomp.UsageError, match="setting of the session"):
        textcomp.Session().run("lm", texts, tokenizer="whitespace")


def test_a_plugin_says_where_its_list_ends():
    def numbers(words, lacks_path, registry):
        return sum(map(str.isdecimal, words))

    def count(source: textcomp.Corpus, *, years: Annotated[list[str], Option(ends=numbers)] = ()):
        """Count."""

    parser = command_parser(textcomp.Analysis("count", count))
    given = parse(parser, ["--years", "1", "2", "a", "b"], textcomp.Session().registry)
    assert (given["years"], [*map(str, given["source"])]) == (["1", "2"], ["a", "b"])


def test_standard_input(texts, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a b b d.")))
    [row] = cli("distances", "texts/a.txt", "-", "--format", "json").json["distances"]
    assert (row["b"], row["distance"]) == ("stdin", 0.5)


def test_a_missing_extra_is_named(write):
    code = "import sys; sys.modules['fugashi'] = None; from textcomp.console.main import run; run()"
    command = [sys.executable, "-c", code, "list", write({"a.txt": "猫が好き。"})]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "pip install '.[ja]'" in done.stderr


def test_a_closed_pipe_is_quiet(texts):
    command = [
        sys.executable,
        "-m",
        "textcomp",
        "sql",
        texts,
        "FROM range(300000)",
        "--format",
        "csv",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_small_job_imports_nothing_heavy(texts):
    code = (
        "import sys; from textcomp.console.main import main; main(['distances', 'texts']); "
        "sys.exit(' '.join({'numba', 'scipy', 'pandas', 'pyarrow'} & set(sys.modules)) or None)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).stderr == b""


def test_every_command_has_help_with_an_example(cli):
    for analysis in textcomp.Session().registry.all("analysis"):
        assert f"\n  textcomp {analysis.name}" in cli(analysis.name, "--help").out


def test_completion_script_is_valid_bash(cli):
    script = cli("--completion", "bash").out
    assert "--stop-words" in script
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
