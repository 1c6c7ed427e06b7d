"""`select` against random choice, Moore-Lewis and DSIR: perplexity on unseen text.

Each target is hidden in a pool of all the English corpora. A trigram model with one fixed
vocabulary is trained on each method's choice. A dirty pool also has 500 lines of each kind of
junk in dirt.py. DSIR needs `pip install data-selection`.
"""

import argparse
import importlib.util
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from dirt import dirt
from training_data import DATA, corpora, first_tokens, hide, plain, print_table, write_lines

import textcomp

TARGETS = {  # corpora, and sentences in the target and again in the test text
    "atis": (["atis"], 500),
    "clinc-travel": (["clinc-travel"], 400),
    "clinc-kitchen": (["clinc-kitchen_and_dining"], 400),
    "clinc-travel-dirty": (["clinc-travel"], 400),
    "bsd": (["bsd"], 600),
    "gum-spoken": (["gum-conversation", "gum-vlog", "gum-podcast"], 200),
    "gum-news": (["gum-news", "gum-bio", "gum-voyage"], 120),
}
SIZES = (1_000, 3_000, 9_000, 27_000, 81_000)
METHODS = ("greedy", "moore-lewis", "distance", "mesh", "random")
DSIR = """
from data_selection import HashedNgramDSIR
dsir = HashedNgramDSIR(["pool.jsonl"], ["target.jsonl"], cache_dir="cache", min_example_length=0)
dsir.fit_importance_estimator()
dsir.compute_importance_weights()
dsir.resample("out", num_to_sample=8000, cache_dir="resampled")
"""


def run_select(folder: Path, method: str) -> list[str]:
    files = folder / "target.txt", folder / "pool.txt"
    return list(textcomp.select(*files, lines=True, tokens=SIZES[-1], method=method).first["text"])


def run_dsir(folder: Path, target: list[str], pool: list[str]):
    """Its two orders, by weight and by weighted sampling."""
    for name, texts in (("pool.jsonl", pool), ("target.jsonl", target)):
        write_lines(folder / name, (json.dumps({"text": text}) for text in texts))
    subprocess.run([sys.executable, "-c", DSIR], cwd=folder, check=True, capture_output=True)
    weights, shards = np.empty(len(pool)), folder / "cache/log_importance_weights"
    count = len(list(shards.iterdir()))
    for shard in range(count):
        weights[shard::count] = np.load(shards / f"{shard}.npy")
    noisy = weights + np.random.default_rng(0).gumbel(size=len(pool))
    orders = {"DSIR": noisy, "DSIR top-k": weights}
    # Repeats are dropped for it too, as they are for the other methods.
    return {
        name: list(dict.fromkeys(pool[row] for row in np.argsort(-values)))
        for name, values in orders.items()
    }


def perplexities(chosen: dict[str, list[str]], test: list[str], words: set[str]):
    session = textcomp.Session(lines=True)
    fixed = {"test": session.open({"test": test}), "vocabulary": session.open({"w": sorted(words)})}

    def measure(sentences: list[str]) -> float:
        return session.run("lm", {"chosen": sentences}, **fixed).first["perplexity"][0]

    return {
        method: np.array([measure(first_tokens(sentences, size)) for size in SIZES])
        for method, sentences in chosen.items()
    }


def tokens_needed(curve: np.ndarray, perplexity: float, size: int) -> str:
    """The share of the peer's tokens at which the curve gets as low, interpolated on log scales."""
    if curve[0] <= perplexity:
        return f"< {SIZES[0] / size:.2f}"
    if curve.min() > perplexity:
        return "never"
    falling = np.minimum.accumulate(curve)
    return f"{np.exp(np.interp(-np.log(perplexity), -np.log(falling), np.log(SIZES))) / size:.2f}"


def spoilt(found, name: str, target: list[str], pool: list[str], seed: int) -> set[str]:
    """Shuffle junk into a pool, and return it."""
    clean = set(pool)
    own = [line for corpus in TARGETS[name][0] for line in found[corpus] if line in clean]
    junk = [line for lines in dirt(target, pool, own, 500, seed).values() for line in lines]
    pool += junk
    random.Random(seed).shuffle(pool)
    return set(junk) - clean


def share_of(junk: set[str], lines: list[str]) -> float:
    return sum(len(line.split()) for line in lines if line in junk) / len(" ".join(lines).split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--methods", nargs="+", choices=METHODS[1:], default=METHODS[1:])
    parser.add_argument("--no-dsir", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    has_dsir = not options.no_dsir and importlib.util.find_spec("data_selection")
    if not has_dsir:
        print("DSIR is skipped: it is switched off or not installed.\n")
    found, curves, shares, dirty = corpora(options.data), [], [], []
    for name in options.targets:
        target, test, pool = hide(found, *TARGETS[name], options.seed)
        junk = spoilt(found, name, target, pool, options.seed) if "dirty" in name else set()
        with tempfile.TemporaryDirectory() as temporary:
            folder, chosen = Path(temporary), {}
            write_lines(folder / "target.txt", target)
            write_lines(folder / "pool.txt", pool)
            for method in ["greedy", *options.methods]:
                chosen[method] = run_select(folder, method)
            if has_dsir:
                chosen |= run_dsir(folder, target, pool)
        words = {word for text in plain([*pool, *target, *test]) for word in text.split()}
        for method, lines in chosen.items() if junk else ():
            kept = (first_tokens(lines, size) for size in SIZES)
            dirty.append([name, method, *(f"{share_of(junk, each):.1%}" for each in kept)])
        measured = perplexities(chosen, test, words)
        curves += [[name, m, *(f"{v:,.1f}" for v in values)] for m, values in measured.items()]
        peers = [v for m, v in measured.items() if m.startswith(("DSIR", "moore", "random"))]
        best = zip(np.min(peers, axis=0)[1:], SIZES[1:], strict=True)
        shares.append([name, *(tokens_needed(measured["greedy"], *point) for point in best)])
    sizes = [f"{size:,}" for size in SIZES]
    print("Perplexity on unseen target text, by tokens chosen:\n")
    print_table(["Target", "Method", *sizes], curves)
    print("How much text greedy needs to equal the best peer, as a share of the peer's:\n")
    print_table(["Target", *sizes[1:]], shares)
    print("The share of junk in the chosen words:\n")
    print_table(["Target", "Method", *sizes], dirty)


if __name__ == "__main__":
    main()
