"""How well metrics find a text's kin when lengths are uneven.

python benchmarks/neighbours.py [--seeds 100 101 102] [--data FOLDER]

docs/benchmarks.md says where the data comes from. The Japanese works are from Aozora Bunko.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import textcomp

MEASURES = ["euclidean", "cosine", "tfidf", "morisita", "cosine-delta", "profile"]
SESSION = textcomp.Session()

Rows = Iterator[tuple[str, str]]  # label and text
Task = Callable[[random.Random], Rows]


def passage(words: list[str] | str, low: int, high: int, draw: random.Random) -> list[str] | str:
    size = min(int(low * (high / low) ** draw.random()), len(words))
    start = draw.randrange(len(words) - size + 1)
    return words[start : start + size]


def unzipped(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode(errors="replace")


def topic(data: Path, draw: random.Random) -> Rows:
    """10 to 100 requests of each CLINC intent, by domain."""
    pairs = json.loads(unzipped(data / "clinc/data_full.json.gz"))["train"]
    for domain, intents in json.loads((data / "clinc/domains.json").read_bytes()).items():
        for intent in intents:
            own = [text for text, name in pairs if name == intent]
            yield domain, "\n\n".join(passage(draw.sample(own, len(own)), 10, 100, draw))


def author(data: Path, draw: random.Random) -> Rows:
    """2,000 to 50,000 words of each novel, by author."""
    for path in sorted(data.glob("fiction/*.gz")):
        words = unzipped(path).split()[1000:]
        yield path.name.partition("_")[0], " ".join(passage(words, 2000, 50_000, draw))


def speaker(data: Path, draw: random.Random) -> Rows:
    """The first 20 to 100% of each State of the Union address, by president."""
    for path in sorted(data.glob("sotu/*.gz")):
        words = unzipped(path).split()
        kept = draw.randint(len(words) // 5, len(words))
        yield path.name[5:].rpartition("_")[0], " ".join(words[:kept])


def federalist(data: Path, draw: random.Random) -> Rows:
    """500 to 4,000 words of each undisputed paper, after its header, by author."""
    for path in sorted(data.glob("federalist/*/*")):
        if path.parent.name != "disputed" and "70_2" not in path.name:
            words = path.read_text(errors="replace").split()[60:]
            yield path.parent.name, " ".join(passage(words, 500, 4000, draw))


def genre(data: Path, draw: random.Random) -> Rows:
    """From 300 words of each GUM document to all of it, by genre."""
    for path in sorted(data.glob("gum/*.gz")):
        for document in unzipped(path).split("# newdoc id = ")[1:]:
            words = " ".join(re.findall("# text = (.*)", document)).split()
            yield document.split("_")[1], " ".join(passage(words, 300, 2000, draw))


def scene(data: Path, language: str, _: random.Random) -> Rows:
    """BSD dialogues, by scene."""
    for path in sorted(data.glob("bsd/*.json")):
        for dialogue in json.loads(path.read_bytes()):
            turns = (turn[f"{language}_sentence"] for turn in dialogue["conversation"])
            yield dialogue["tag"], "\n\n".join(turns)


def story(data: Path, draw: random.Random) -> Rows:
    """Five passages of 50 to 800 characters from each Aozora work, by work."""
    for path in sorted(data.glob("aozora/*.txt")):
        body = path.read_text("cp932").split("-----\n")[-1].split("底本：")[0]
        text = re.sub("《.*?》|［＃.*?］|｜", "", body)
        for fifth in range(5):
            part = text[len(text) * fifth // 5 : len(text) * (fifth + 1) // 5]
            yield path.stem, str(passage(part, 50, 800, draw))


def request(data: Path, draw: random.Random) -> Rows:
    """1,500 single CLINC requests, by intent."""
    pairs = json.loads(unzipped(data / "clinc/data_full.json.gz"))["train"]
    return ((intent, text) for text, intent in draw.sample(pairs, 1500))


def shortened(task: Task, draw: random.Random) -> Rows:
    """The task, with the texts of every other label cut to a tenth."""
    rows = list(task(draw))
    short = sorted({label for label, _ in rows})[::2]
    return ((label, text[: len(text) // 10] if label in short else text) for label, text in rows)


def share_right(distances: np.ndarray, labels: np.ndarray) -> float:
    """How often a text shares its label with the nearest other text."""
    others = ~np.eye(len(labels), dtype=bool) & ~np.isnan(distances)
    return np.mean(labels[np.where(others, distances, np.inf).argmin(axis=1)] == labels)


def matrices(rows: Rows) -> list[np.ndarray]:
    """The distances under each measure."""
    texts = [{"id": f"d{n:05}", "text": text} for n, (_, text) in enumerate(rows)]
    registry = SESSION.registry
    with SESSION.open(texts) as corpus:
        counts = corpus.counts(registry.features("word"))
        narrowed = {"cosine-delta": counts.top(1000)}
        return [
            textcomp.Space(narrowed.get(name, counts), registry.get("measure", name)).matrix()
            for name in MEASURES
        ]


def scores(rows: Rows) -> list[float]:
    listed = list(rows)
    labels = np.array([label for label, _ in listed])
    return [share_right(distances, labels) for distances in matrices(iter(listed))]


def trap(rows: list[tuple[str, str]], target_is_short: bool, draw: random.Random) -> list[bool]:
    """Whether a text is nearer to its own set than to another whose texts are as long as it is."""
    sizes = Counter(label for label, _ in rows)
    labels = draw.sample(sorted(label for label in sizes if sizes[label] >= 5), 2)
    own, other = ([text for label, text in rows if label == wanted] for wanted in labels)
    draw.shuffle(own)
    is_short = [target_is_short] + [not target_is_short] * (len(own) - 1)
    is_short += [target_is_short] * len(other)
    texts = (
        ("", " ".join(passage(text.split(), 300, 300, draw)) if short else text)
        for text, short in zip(own + other, is_short, strict=True)
    )
    return [d[0, 1 : len(own)].mean() < d[0, len(own) :].mean() for d in matrices(texts)]


def print_table(title: str, rows: dict[str, np.ndarray]) -> None:
    print(f"| {title} | {' | '.join(MEASURES)} |\n" + "| --- " * (len(MEASURES) + 1) + "|")
    for name, shares in rows.items():
        print(f"| {name} | " + " | ".join(f"{share:.3f}" for share in shares) + " |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[100, 101, 102])
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared/data")
    options = parser.parse_args()
    data = options.data
    three = {task.__name__: partial(task, data) for task in (topic, author, speaker)}
    others = {
        "Federalist author": partial(federalist, data),
        "GUM genre": partial(genre, data),
        "BSD scene, English": partial(scene, data, "en"),
        "BSD scene, Japanese": partial(scene, data, "ja"),
        "Aozora work": partial(story, data),
        "CLINC request": partial(request, data),
        "speaker, half the sets cut to a tenth": partial(shortened, three["speaker"]),
    }
    found = {
        name: np.mean([scores(task(random.Random(seed))) for seed in options.seeds], axis=0)
        for name, task in (three | others).items()
    }
    found = {name: found[name] for name in three} | {
        "**Mean of these three**": np.mean([found[name] for name in three], axis=0),
        **found,
    }
    print_table("Nearest text", found)
    draw = random.Random(options.seeds[0])
    addresses = list(three["speaker"](draw))
    traps = {
        title: np.mean([trap(addresses, is_short, draw) for _ in range(30)], axis=0)
        for title, is_short in [("short target", True), ("long target", False)]
    }
    print_table("Own set, against one of the target's length", traps)


if __name__ == "__main__":
    main()
