"""How `classify` does beside scikit-learn's linear SVMs, in five folds by work.

python benchmarks/attribution.py [TASK...] [--data FOLDER] [--fortunes FOLDER] [--novels FOLDER...]

docs/methods.md says where the data comes from. A folder of novels has files AUTHOR_TITLE.txt.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize, scale
from sklearn.svm import LinearSVC

import textcomp

FOLDS = 5
WORD = r"[^\W_]+(?:'[^\W_]+)*"
MOST_LABELS_FOR_Z = 15  # with more, the SVM on z-scores is slow, and far behind the others

Rows = Iterator[tuple[str, str, str]]  # label, work and text


def read(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode(errors="ignore")


def passages(text: str, size: int, most: int, joiner: str = " ") -> list[str]:
    words = text.split() if joiner else list(text)
    starts = range(0, len(words) - size + 1, size)
    chosen = sorted(random.Random(text[:200]).sample(starts, min(most, len(starts))))
    return [joiner.join(words[start : start + size]) for start in chosen]


def novels(folder: Path) -> Rows:
    for path in sorted(folder.glob("*_*.txt*")):
        yield from ((path.name.split("_")[0], path.name, t) for t in passages(read(path), 1000, 20))


def presidents(data: Path) -> Rows:
    for path in sorted(data.glob("sotu/*")):
        president = path.name[5:].rsplit("_", 1)[0]
        yield from ((president, path.name, text) for text in passages(read(path), 500, 4))


def federalist(data: Path) -> Rows:
    for path in sorted(data.glob("federalist/[hjm]*/*")):
        body = "" if "70_2" in path.name else " ".join(read(path).split()[60:])
        yield from ((path.parent.name, path.name, text) for text in passages(body, 400, 5))


def quotations(folder: Path) -> Rows:
    """Passages made of one author's sayings. A sixth of an author's passages counts as a work."""
    said: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.suffix not in (".dat", ".u8"):
            for entry in read(path).split("\n%\n"):
                if credit := re.search(r"\n\s+--\s*([^,(\n]+)", entry):
                    text = " ".join(entry[: credit.start()].split())
                    said[credit[1].strip(" .")][text[:30]] = text
    for author, sayings in said.items():
        if len(own := passages(" ".join(sayings.values()), 120, 24)) >= 6:
            yield from ((author, f"{author}{n * 6 // len(own)}", t) for n, t in enumerate(own))


def genres(data: Path) -> Rows:
    for path in sorted(data.glob("gum/*.gz")):
        for document in read(path).split("# newdoc id = ")[1:]:
            text = " ".join(re.findall("# text = (.*)", document))
            yield document.split("_")[1], document.split()[0], text


def domains(data: Path) -> Rows:
    intents = json.loads(read(data / "clinc/domains.json"))
    domain = {intent: name for name, own in intents.items() for intent in own}
    requests = json.loads(read(data / "clinc/data_full.json.gz"))["test"]
    return ((domain[intent], str(n), text) for n, (text, intent) in enumerate(requests))


def folds_of(labels: np.ndarray, works: np.ndarray) -> np.ndarray:
    """Each label's works are dealt out in turn."""
    order = sorted(set(zip(labels, works, strict=True)))
    random.Random(0).shuffle(order)
    order.sort(key=lambda pair: pair[0])
    fold = {work: number % FOLDS for number, (_, work) in enumerate(order)}
    return np.array([fold[work] for work in works])


def svm_errors(texts: list[str], labels: np.ndarray, folds: np.ndarray) -> int:
    """Those of the best of three SVMs."""
    matrices = [
        TfidfVectorizer(sublinear_tf=True, **options).fit_transform(texts)
        for options in ({"token_pattern": WORD}, {"analyzer": "char", "ngram_range": (4, 4)})
    ]
    if len(set(labels)) <= MOST_LABELS_FOR_Z and len(texts) < 1000:
        counts = CountVectorizer(token_pattern=WORD).fit_transform(texts)
        commonest = np.argsort(-np.ravel(counts.sum(axis=0)))[:1000]
        matrices.append(scale(normalize(counts, "l1")[:, commonest].toarray()))

    def errors(x: np.ndarray, is_test: np.ndarray) -> int:
        model = LinearSVC().fit(x[~is_test], labels[~is_test])
        return int(np.sum(model.predict(x[is_test]) != labels[is_test]))

    return min(sum(errors(x, folds == fold) for fold in set(folds)) for x in matrices)


def our_predictions(rows: list[tuple[str, str, str]], folds: np.ndarray) -> Iterable[tuple]:
    """Whether each text gets its label, and how sure that is."""
    for fold in set(folds):
        texts = [
            {"id": str(n), "label": None if folds[n] == fold else label, "work": work, "text": text}
            for n, (label, work, text) in enumerate(rows)
        ]
        for row in textcomp.classify(texts, hold_out="work").first:
            yield row["predicted"] == rows[int(row["document"])][0], row["probability"]


def report(title: str, given: Rows) -> None:
    rows = list(given)
    work_counts = Counter(label for label, _ in {row[:2] for row in rows})
    rows = [row for row in rows if work_counts[row[0]] > 1]
    labels, works, texts = zip(*rows, strict=True)
    folds = folds_of(np.array(labels), np.array(works))
    is_right, sure = np.array(list(our_predictions(rows, folds)), float).T
    ours, theirs = int(np.sum(is_right == 0)), svm_errors(list(texts), np.array(labels), folds)
    near = is_right[abs(sure - 0.9) <= 0.05]
    cells = [title, f"{len(rows):,}", len(set(labels)), theirs, ours, f"{ours / theirs:.2f}"]
    cells += [f"{near.sum():.0f} of {len(near)}"]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared/data")
    parser.add_argument("--fortunes", type=Path, default=Path("/usr/share/games/fortunes"))
    parser.add_argument("--novels", type=Path, nargs="+", default=[])
    options = parser.parse_args()
    tasks = {
        folder.name: partial(novels, folder)
        for folder in [options.data / "fiction", *options.novels]
    }
    tasks |= {
        t.__name__: partial(t, options.data) for t in (presidents, federalist, genres, domains)
    }
    for language in ("de", "ru", "it", "cs"):
        if (folder := options.fortunes / language).is_dir():
            tasks[f"quotations-{language}"] = partial(quotations, folder)
    print("| Task | Texts | Labels | Best SVM | classify | Ratio | Right at 85 to 95% |")
    print("| --- " * 7 + "|")
    for title in options.tasks or tasks:
        report(title, tasks[title]())


if __name__ == "__main__":
    main()
