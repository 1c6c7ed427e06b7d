"""`select` on large pools: beside DSIR, on Dask workers, and on a billion words."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from inputs import RANKS_SWAPPED, Inputs
from jobs import Job
from measuring import function, terminal
from xopen import xopen

from textcomp.ragged import Texts

BUDGET = 81_000
FRAMES = {".txt": ("", "\n"), ".jsonl": ('{"text": "', '"}\n')}
WORD = re.compile(r"[a-z]+(?:'[a-z]+)*")


def requests(inputs: Inputs, part: str, domain: str | None = None) -> list[str]:
    """CLINC150's requests, or those of one domain."""
    folder = inputs.data / "clinc"
    rows = json.loads(gzip.decompress((folder / "data_full.json.gz").read_bytes()))[part]
    intents = json.loads((folder / "domains.json").read_text()).get(domain)
    return [text for text, intent in rows if not intents or intent in intents]


def target(inputs: Inputs) -> Path:
    lines = (json.dumps({"text": text}) + "\n" for text in requests(inputs, "val", "travel"))
    (path := inputs.work / "travel.jsonl").write_text("".join(lines))
    return path


def pool(inputs: Inputs, words: int, ending: str) -> Path:
    """The novels and CLINC150, by sentence, then copies in which words change places."""

    def make(path: Path) -> None:
        texts = [*re.split(r"[.!?]\W", " ".join(inputs.novels)), *requests(inputs, "train")]
        sentences = list(filter(None, (WORD.findall(text.lower()) for text in texts)))
        ranked = [w for w, _ in Counter(w for each in sentences for w in each).most_common()]
        rank, size = {word: number for number, word in enumerate(ranked)}, len(ranked)
        random = np.random.default_rng(inputs.seed)
        random.shuffle(sentences)
        # A first word is spelt with the start of its line, and any other with a space.
        rows = ([size + rank[s[0]], *(rank[word] for word in s[1:]), 2 * size] for s in sentences)
        codes = np.array([code for row in rows for code in row])
        ends, counts = np.flatnonzero(codes == 2 * size) + 1, np.cumsum(list(map(len, sentences)))
        (start, end), order = FRAMES[ending.removesuffix(".gz")], np.arange(size)
        with xopen(path, "wb", compresslevel=1, format="gz" if "gz" in ending else None) as file:
            for left in range(words, 0, -counts[-1]):
                spellings = [before + ranked[n] for before in (" ", start) for n in order.tolist()]
                stop = ends[min(np.searchsorted(counts, left), len(ends) - 1)]
                file.write(Texts.of([*spellings, end]).take(codes[:stop]).values.tobytes())
                order = np.argsort(np.arange(size) // RANKS_SWAPPED + random.random(size))

    return inputs._cached(f"pool-{words}{ending}", make)


def choosing(inputs: Inputs, source: Path, name: str, *options: object):
    out = inputs.work / "chosen.txt"
    words = ["select", target(inputs), source, "--tokens", BUDGET, "-o", out, *options]
    return terminal(*words, name=name)


def select(inputs: Inputs, scale: float) -> Iterator[Job]:
    for words in (int(8_000_000 * scale), int(140_000_000 * scale)):
        records, lines = pool(inputs, words, ".jsonl"), pool(inputs, words, ".txt")
        ours = [
            choosing(inputs, records, "JSON Lines"),
            choosing(inputs, lines, "plain text"),
            choosing(inputs, inputs.database(lines), "database"),
        ]
        peer = function("DSIR", "peers_selection.dsir", target(inputs), records, BUDGET)
        yield Job(f"`select` {BUDGET:,} of {words:,} words", ours, (peer,))


def select_dask(inputs: Inputs, scale: float) -> Iterator[Job]:
    """Two workers on this machine. The client's share is of the CPU time of all the processes."""
    from peers_selection import client_share, cluster

    words = int(140_000_000 * scale)
    with cluster() as (address, processes):
        for ending in FRAMES:
            source = pool(inputs, words, ending)
            there = choosing(inputs, source, "two Dask workers", "--scheduler", address)
            share = client_share(there.command, processes)
            title = (
                f"`select` from {words:,} words in one {ending} file; the client does {share:.0%}"
            )
            yield Job(title, [choosing(inputs, source, "one thread", "--threads", 1), there])


def select_billion(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = pool(inputs, words := int(1_000_000_000 * scale), ".jsonl.gz")
    yield Job(f"`select` from {words:,} words", [choosing(inputs, source, "gzipped JSON Lines")])


GROUPS = {group.__name__: group for group in (select, select_dask, select_billion)}
