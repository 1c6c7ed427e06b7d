"""How often `classify` says that a text fits: for the candidates' other works, and for strangers.

python benchmarks/strangers.py [--draws 6] [--seed 300] [--data FOLDER]
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import numpy as np
from attribution import passages, read

import textcomp

Works = dict[str, list[list[str]]]  # each author's works, as passages


def works_in(folder: Path, author: slice, words: int, most: int) -> Works:
    """`author` picks the author from the parts of a file's name."""
    found = defaultdict(list)
    for path in sorted(folder.glob("*.gz")):
        if own := passages(read(path), words, most):
            found["_".join(path.name.split("_")[author])].append(own)
    return found


def draw(works: Works, candidates: int, rng: random.Random, **options: str) -> list[np.ndarray]:
    """Learn two works of each candidate. Gives `fits` for their other works, and for the rest."""
    chosen = rng.sample([author for author, own in works.items() if len(own) > 1], candidates)
    texts = []
    for author, own in works.items():
        for number, work in enumerate(rng.sample(own, len(own))):
            is_learnt = author in chosen and number < 2
            known = {"label": author if is_learnt else None, "work": f"{author}{number}"}
            kind = "member" if author in chosen else "stranger"
            texts += [
                known | {"id": f"{kind}{len(texts)}-{n}", "text": t} for n, t in enumerate(work)
            ]
    found = textcomp.classify(texts, hold_out="work", **options).first
    is_member = np.array([name.startswith("member") for name in found["document"]])
    return [found["fits"][is_member], found["fits"][~is_member]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=6)
    parser.add_argument("--seed", type=int, default=300)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared/data")
    options = parser.parse_args()
    novels, short = (works_in(options.data / "fiction", slice(1), n, 8) for n in (5000, 1000))
    addresses = works_in(options.data / "sotu", slice(1, -1), 5000, 2)
    print("| Task | Candidates | Their other works | Strangers |\n" + "| --- " * 4 + "|")
    for title, works, candidates, method in [
        ("Novelists, 5,000 words", novels, 9, {}),
        ("Novelists, 5,000 words", novels, 7, {}),
        ("Novelists, 5,000 words", novels, 3, {}),
        ("The same with `-m word:cosine-delta`", novels, 7, {"metric": "word:cosine-delta"}),
        ("Novelists, 1,000 words", short, 7, {}),
        ("Presidents, 5,000 words", addresses, 10, {}),
        ("The same, every second president", dict(list(addresses.items())[1::2]), 10, {}),
    ]:
        rng = random.Random(options.seed)
        draws = [draw(works, candidates, rng, **method) for _ in range(options.draws)]
        shares = [f"{np.concatenate(side).mean():.0%}" for side in zip(*draws, strict=True)]
        print(f"| {title} | {candidates} | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
