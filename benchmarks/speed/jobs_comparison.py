"""`classify`, `compare`, `trend`, and `cluster` on many texts."""

import json
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from jobs import Job, python
from measuring import function, terminal

WORKS, LABELS = 4, 10  # works for each label


def labelled(inputs: Inputs, texts: int, words: int, labels: int = LABELS) -> Path:
    """Consecutive passages of novels, in works of which each label has several."""

    def make(path: Path) -> None:
        with path.open("w") as file:
            for number, text in enumerate(inputs.passages(texts, words)):
                work = number * WORKS * labels // texts
                row = {"id": f"t{number}", "label": f"a{work // WORKS}", "work": work}
                file.write(json.dumps(row | {"text": " ".join(text.split())}) + "\n")

    return inputs._cached(f"labelled-{texts}x{words}-{labels}.jsonl", make)


def classify(inputs: Inputs, scale: float) -> Iterator[Job]:
    for texts, words in ((500, 1000), (5000, 1000), (100_000, 10)):
        source = labelled(inputs, texts := max(int(texts * scale), 2 * WORKS * LABELS), words)
        ours = [
            terminal("classify", source, "--hold-out", "work"),
            python("classify", [source], {"hold_out": "work"}),
        ]
        peer = function("scikit-learn", "peers_comparison.classify", source)
        yield Job(f"`classify`, {texts:,} texts of {words:,} words", ours, (peer,))


def many_labels(inputs: Inputs, scale: float) -> Iterator[Job]:
    texts = int(20_000 * scale)
    ours = [
        terminal("classify", labelled(inputs, texts, 200, labels), name=f"{labels:,} labels")
        for labels in (LABELS, texts // 20)
    ]
    yield Job(f"`classify`, {texts:,} texts of 200 words", ours)


def compare(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.files(100, words := int(140_000 * scale))
    peer = function("scikit-learn, three metrics", "peers.files_to_distances", source, [1, 2, 3])
    ours = [terminal("compare", source), python("compare", [source], {})]
    yield Job(f"`compare`, {100 * words:,} words in 100 files", ours, (peer,))
    peer = function("scikit-learn", "peers.tree", source)
    yield Job(
        "`cluster` with branch support, the same files", [terminal("cluster", source)], (peer,)
    )
    yield Job("`trend`, the same files", [terminal("trend", source, "--by", "name")])


def large_tree(inputs: Inputs, scale: float) -> Iterator[Job]:
    texts = int(20_000 * scale)
    title = f"`cluster`, {texts:,} texts; a condensed matrix has {4 * texts**2 / 2**20:,.0f} MB"
    yield Job(title, [terminal("cluster", inputs.database(inputs.table(texts, 250)))])


GROUPS = {group.__name__: group for group in (classify, many_labels, compare, large_tree)}
