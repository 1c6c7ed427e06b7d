"""What is timed: each job's sides, on inputs of the usual size times `scale`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from inputs import Inputs
from measuring import Side, function, terminal
from textcomp_plugins.analyses.comparison.distances import HELD_PAIRS

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "examples"
THREE = ["word", "bigram", "trigram"]
QUERIES = {
    "tokens": "SELECT count(*) FROM tokens GROUP BY word ORDER BY 1 DESC LIMIT 1",
    "ngrams": "SELECT sum(count) FROM ngrams WHERE features = 'bigram' "
    "GROUP BY ngram ORDER BY 1 DESC LIMIT 1",
    "frequencies": "SELECT count FROM frequencies() LIMIT 1",
    "concordance": "SELECT count(*), max(before), max(after) FROM concordance('house')",
    "collocations": "FROM collocations('house') LIMIT 20",
    "keywords": "FROM keywords('00000') LIMIT 20",
}


class Job(NamedTuple):
    """Each of `ours` is set beside the fastest of `peers`."""

    title: str
    ours: list[Side]
    peers: tuple[Side, ...] = ()


def python(analysis: str, arguments: list, options: dict, *answer: object) -> Side:
    return function("Python", "ours.analysis", analysis, arguments, options, *answer)


def from_files(title: str, source: Path, *, with_r: bool = False, is_japanese: bool = False) -> Job:
    texts = len(list(source.glob("*.txt*")))
    answer = ("distances", "distance", min(20_000, texts * (texts - 1) // 2))
    ours = [
        terminal("distances", source, "-m", *THREE, "--format", "csv"),
        python("distances", [source], {"metrics": THREE}, *answer),
    ]
    arguments = (source, [1, 2, 3], is_japanese)
    peers = [function("scikit-learn", "peers.files_to_distances", *arguments)]
    if with_r:
        peers.append(Side("quanteda", ["Rscript", HERE / "quanteda.R", source]))
    return Job(title, ours, tuple(peers))


def files(inputs: Inputs, scale: float) -> Iterator[Job]:
    words = int(140_000 * scale)
    title = f"{100 * words:,} words in 100 files to three metrics"
    yield from_files(title, inputs.files(100, words), with_r=True)


def limited(inputs: Inputs, scale: float) -> Iterator[Job]:
    """Ten times the main job, within 2 GB."""
    words = int(1_400_000 * scale)
    job = ["distances", inputs.files(100, words), "-m", *THREE, "--format", "csv"]
    title = f"{100 * words:,} words in 100 files to three metrics"
    yield Job(title, [terminal(*job, "--memory-limit", "2GB", name="terminal, within 2 GB")])


def fiction(inputs: Inputs, scale: float) -> Iterator[Job]:
    job = from_files("26 novels to three metrics", inputs.data / "fiction")
    first = job.ours[0]._replace(name="terminal, first run", is_first_run=True)
    yield job._replace(ours=[*job.ours, first])


def japanese(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.japanese(100, count := int(2000 * scale))
    yield from_files(
        f"{100 * count:,} Japanese sentences to three metrics", source, is_japanese=True
    )


def short(inputs: Inputs, scale: float) -> Iterator[Job]:
    yield from_files("Two short texts", inputs.files(2, 200))


def pairs(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.table(texts := int(5000 * scale**0.5), 1000)
    database, out = inputs.database(source), inputs.work / "out.parquet"
    metrics = [(f, m, m) for f in ("word", "bigram") for m in ("euclidean", "cosine")]
    metrics += [("word", "manhattan", "manhattan"), ("word", "jensen-shannon", "manhattan")]
    for features, measure, theirs in metrics:
        metric, answer = f"{features}:{measure}", ("distances", "distance")
        ours = [
            python(
                "distances", [database], {"metric": metric}, *answer, 20_000 * (measure == theirs)
            ),
            terminal("distances", database, "-m", metric),
            terminal("distances", database, "-m", metric, "-o", out, name="terminal, to Parquet"),
        ]
        if texts * (texts - 1) // 2 > HELD_PAIRS:  # the screen would compute only its few rows
            del ours[1]
        name = "scikit-learn" + ", Manhattan" * (measure != theirs)
        peer = function(name, "peers.all_pairs", inputs.counts(source, features), theirs)
        yield Job(f"All pairs of {texts:,} stored texts, {metric}", ours, (peer,))


def mantel(inputs: Inputs, scale: float) -> Iterator[Job]:
    arrays, *tables = inputs.matrices(texts := int(2000 * scale**0.5))
    database = inputs.database(inputs.table(texts, 300))
    ours = [
        function("Python", "ours.mantel", arrays),
        terminal("correlate", database, "-m", "word", "bigram", name="terminal, from counts"),
    ]
    peer = function("scikit-bio", "peers.mantel", arrays)
    yield Job(f"Mantel test, {texts:,} texts, 999 permutations", ours, (peer,))
    peer = function("pandas, scikit-bio", "peers.mantel", *tables)
    yield Job("The same from two CSV files", [terminal("correlate", "--matrix", *tables)], (peer,))


def qiv(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.table(texts := int(20_000 * scale), 250)
    database = inputs.database(source)
    ours = [python("qiv", [database], {}, "axes", "eigenvalue"), terminal("qiv", database)]
    name, counts = "scikit-learn, scikit-bio", inputs.counts(source, "word")
    peer = function(name, "peers.principal_coordinates", counts)
    yield Job(f"Three QIV axes of {texts:,} stored texts", ours, (peer,))


def nearest(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.table(texts := int(140_000 * scale**0.5), 10)
    database, counts = inputs.database(source), inputs.counts(source, "word")
    ours = [
        python("nearest", [database], {"k": 10, "metric": "word:cosine"}, "nearest", "distance"),
        terminal("nearest", database, "-k", 10, "-m", "word:cosine"),
        terminal("nearest", database, "-k", 10, name="terminal, default metric"),
    ]
    peers = (
        function("sparse_dot_topn", "peers.top_products", counts),
        function("scikit-learn", "peers.neighbours", counts),
    )
    yield Job(f"10 neighbours for each of {texts:,} short texts", ours, peers)


def add(inputs: Inputs, scale: float) -> Iterator[Job]:
    new = inputs.work / "new.duckdb"
    words, rows, rare = (int(n * scale) for n in (14_000_000, 1_000_000, 2_200_000))
    for title, source in (
        (f"{words:,} words in files", inputs.files(words // 140_000, 140_000)),
        (f"{words:,} words in one file", inputs.one_file(words)),
        (f"a table of {rows:,} rows", inputs.table(rows, 10)),
        (f"{rare:,} distinct words", inputs.rare_words(rare)),
    ):
        peer = function("scikit-learn, counting only", "peers.count", source)
        ours = terminal("add", new, source, fresh=[(None, new)])
        yield Job(f"`add` {title}", [ours], (peer,) if "table" in title else ())


def update(inputs: Inputs, scale: float) -> Iterator[Job]:
    source, copy = inputs.files(int(100 * scale), 140_000), inputs.work / "copy.duckdb"
    database, text = inputs.database(source), EXAMPLES / "texts/travel/train.txt"
    ours = [
        terminal("add", copy, text, name="terminal, `add`", fresh=[(database, copy)]),
        terminal("nearest", copy, "--for", "train", name="terminal, `nearest --for`"),
        terminal("remove", copy, "00001", name="terminal, `remove`", fresh=[(database, copy)]),
    ]
    again = terminal("nearest", source, text, "--for", "train", name="starting again")
    yield Job(f"One more text in {int(14e6 * scale):,} words", ours, (again,))


def sql(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.files(int(100 * scale), 50_000)
    database = inputs.database(source)
    for name, query in QUERIES.items():
        has_answer = name not in ("collocations", "keywords")
        ours = [
            function("duckdb client", "ours.query", database, query, has_answer),
            terminal("sql", database, query),
        ]
        peer = function("NLTK", "peers.nltk_query", source, name)
        yield Job(f"SQL `{name}` on {int(5e6 * scale):,} words", ours, (peer,))


def others(inputs: Inputs, scale: float) -> Iterator[Job]:
    """The remaining analyses of texts, from a file."""
    source, target = inputs.table(texts := int(2000 * scale**0.5), 1000), inputs.table(20, 200)

    def job(name: str, arguments: list, peer: tuple = (), answer: tuple = ()) -> Job:
        sides = [terminal(name, *arguments), python(name, arguments, {}, *answer)]
        peers = (function("scikit-learn", *peer),) if peer else ()
        return Job(f"`{name}`, {texts:,} texts of 1,000 words", sides, peers)

    yield job("compare", [source])
    yield job("correlate", [source])
    yield job("sample", [source])
    yield job("cluster", [source], ("peers.tree", source))
    shares = ("contributions", "share", 20)
    yield job("explain", [source, "g0", "g1"], ("peers.contributions", source), shares)
    yield job("rank", [target, source], ("peers.set_distances", target, source))


def commands(inputs: Inputs, scale: float) -> Iterator[Job]:
    """Every other command, on the example files: what a small job costs."""
    words, training = EXAMPLES / "vocabulary", EXAMPLES / "training"
    for name, *arguments in (
        ["compare", inputs.data / "sotu"],
        ["compare", EXAMPLES / "texts"],
        ["list", EXAMPLES / "texts"],
        ["select", training / "target.txt", training / "pool"],
        ["lm", training / "pool"],
        ["accuracy", training / "rates.csv"],
        ["channel", "articulatory"],
        ["vocab", words / "commands.txt"],
        ["pronounce", words / "commands.txt"],
        ["thresholds", words / "commands.txt"],
        ["synonyms", words / "synonyms.txt"],
        ["shortlist", words / "candidates.txt"],
        ["pcfg", inputs.data / "gum/const"],
        ["phrases", words / "thermostat.gram"],
        ["plugins"],
    ):
        options = {"count": 6} if name == "shortlist" else {}
        side = terminal(name, *arguments, *(f"--{key}={value}" for key, value in options.items()))
        sides = [side, side._replace(name="terminal, first run", is_first_run=True)]
        shown = " ".join([name, *(Path(each).name for each in arguments)])
        yield Job(f"`{shown}`", [*sides, python(name, arguments, options)])


GROUPS = {
    group.__name__: group
    for group in (
        *(files, limited, fiction, japanese, short, pairs, mantel, qiv, nearest),
        *(add, update, sql, others, commands),
    )
}
