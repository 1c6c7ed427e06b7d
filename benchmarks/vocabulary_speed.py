"""Time `textcomp vocab` as a whole command, beside two all-pairs aligners.

    python benchmarks/vocabulary_speed.py [--sizes 100 10000 0]   # 0 is the whole dictionary

The peers are whole commands too: they load the dictionary and find each form's nearest rival.
The plain weighted aligner is timed on a sample of rows if it would take over about ten seconds.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from textcomp.vocabularies import english

LOAD = """
import sys, time, numpy as np
from importlib.util import find_spec
from pathlib import Path
wanted = set(Path(sys.argv[1]).read_text().splitlines())
path = Path(find_spec("pocketsphinx").origin).parent / "model/en-us/cmudict-en-us.dict"
entries = [line.split() for line in path.read_text().splitlines()]
lexicon, codes = {}, {}
for word, *phones in entries:
    lexicon.setdefault(word.partition("(")[0], []).append(phones)
joined = lambda phrase: [sum((lexicon[word][0] for word in phrase.split()), [])]
phones = [form for entry in wanted for form in lexicon.get(entry) or joined(entry)]
forms = [[codes.setdefault(phone, len(codes)) for phone in form] for form in phones]
"""
RAPIDFUZZ = """
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
texts = ["".join(map(chr, form)) for form in forms]
for start in range(0, len(texts), 1024):
    block = process.cdist(texts[start:start + 1024], texts, scorer=Levenshtein.distance,
                          dtype=np.uint8, workers=-1)
    block[np.arange(len(block)), start + np.arange(len(block))] = 255
    block.argmin(axis=1)
print(0)
"""
WEIGHTED = """
import numba
@numba.njit(parallel=True)
def nearest(flat, offsets, rows, costs):
    best = np.full(len(rows), np.inf)
    for r in numba.prange(len(rows)):
        a, row = flat[offsets[rows[r]]:offsets[rows[r] + 1]], np.zeros(400)
        for other in range(len(offsets) - 1):
            b = flat[offsets[other]:offsets[other + 1]]
            row[0] = 0
            for j in range(len(b)):
                row[j + 1] = row[j] + costs[-1, b[j]]
            for x in a:
                corner = row[0]
                row[0] += costs[x, -1]
                for j in range(len(b)):
                    gap = min(row[j] + costs[-1, b[j]], row[j + 1] + costs[x, -1])
                    corner, row[j + 1] = row[j + 1], min(gap, corner + costs[x, b[j]])
            if other != rows[r]:
                best[r] = min(best[r], row[len(b)])
    return best
flat, offsets = np.concatenate(forms), np.cumsum([0, *map(len, forms)])
costs = np.random.default_rng(0).random((41, 41))
rows = np.arange(0, len(forms), 1 + len(forms) ** 2 // 10**8)
nearest(flat, offsets, rows[:1].copy(), costs)
start = time.perf_counter()
nearest(flat, offsets, rows, costs)
print((time.perf_counter() - start) * (len(forms) / len(rows) - 1))  # the time of the other rows
"""


def run(*command) -> tuple[float, float, str]:
    """Seconds, peak gigabytes and output."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 2**20, output


def sample(size: int) -> list[str]:
    """Commands of two words if there are few, else single words."""
    words, draw = [word for word in english.entries() if "(" not in word], random.Random(0)
    if 0 < size <= 1000:
        return [" ".join(draw.sample(words, 2)) for _ in range(size)]
    return draw.sample(words, size) if size else words


parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 0])
print("| Entries | textcomp vocab | Peak memory | rapidfuzz | Weighted aligner, numba |")
print("| --- | --- | --- | --- | --- |")
with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "words.txt")
    command = (Path(sys.executable).with_name("textcomp"), "vocab", path)
    path.write_text("\n".join(sample(3000)))
    run(*command)  # numba compiles once after an install
    for size in parser.parse_args().sizes:
        path.write_text("\n".join(words := sample(size)))
        seconds, memory, _ = run(*command)
        peers = []
        for script in (RAPIDFUZZ, WEIGHTED):
            taken, _, rest = run(sys.executable, "-c", LOAD + script, path)
            peers.append(f"{taken + float(rest):.1f} s" + " (extrapolated)" * (float(rest) > 0))
        print(
            f"| {len(words):,} | {seconds:.1f} s | {memory:.2f} GB | {' | '.join(peers)} |",
            flush=True,
        )
