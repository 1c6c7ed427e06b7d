"""`dedupe` beside MinHash libraries, with the share of planted copies that each finds; `reuse`."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from inputs import Inputs
from jobs import Job
from measuring import function, terminal
from xopen import xopen

WORDS, COPIES, CHANGED = 200, 0.1, 1 / 50


def pool(inputs: Inputs, rows: int, boilerplate: int = 0, words: int = WORDS) -> Path:
    """Passages of the novels, a tenth of them again later with one word in fifty changed."""

    def make(path: Path) -> None:
        random, waiting = np.random.default_rng(inputs.seed), []
        footer = " ".join(["", *(f"menu{n}" for n in range(boilerplate))])
        with path.open("w") as file:
            for number, text in enumerate(inputs.passages(rows, words)):
                own = text.split()
                file.write(json.dumps({"id": f"t{number}", "text": " ".join(own) + footer}) + "\n")
                if random.random() < COPIES:
                    for place in np.flatnonzero(random.random(words) < CHANGED):
                        own[place] = own[random.integers(words)] + "x"
                    waiting.append({"id": f"copy{number}", "text": " ".join(own) + footer})
                if len(waiting) == 500 or number == rows - 1:
                    file.writelines(json.dumps(row) + "\n" for row in waiting)
                    waiting.clear()

    return inputs._cached(f"copies-{rows}x{words}+{boilerplate}.jsonl", make)


def _names(path: Path) -> list[str]:
    with path.open() as file:
        return [json.loads(line)["id"] for line in file]


def _judged(title: str, source: Path, inputs: Inputs, with_datasketch: bool) -> Iterator[Job]:
    tools = ["textcomp", "rensa", *["datasketch"] * with_datasketch]
    kept = {tool: inputs.work / f"kept-{tool}.jsonl" for tool in tools}
    for path in kept.values():
        path.unlink(missing_ok=True)
    peers = tuple(function(t, f"peers_overlap.by_{t}", source, kept[t]) for t in tools[1:])
    yield Job(title, [terminal("dedupe", source, "-o", kept["textcomp"])], peers)
    names = _names(source)
    copies = sum(name.startswith("copy") for name in names)
    for tool in (tool for tool in tools if kept[tool].exists()):
        gone = set(names) - set(_names(kept[tool]))
        found = sum(name.startswith("copy") for name in gone)
        said = (
            f"{tool} finds {found / copies:.2%} of the copies, and drops {len(gone) - found} others"
        )
        print(f"| {said} |{' |' * 8}", flush=True)


def dedupe(inputs: Inputs, scale: float) -> Iterator[Job]:
    rows = int(100_000 * scale)
    title = f"`dedupe` {rows:,} records of {WORDS} words"
    yield from _judged(title, pool(inputs, rows), inputs, with_datasketch=True)


def dedupe_boilerplate(inputs: Inputs, scale: float) -> Iterator[Job]:
    for rows in (int(100_000 * scale), int(1_000_000 * scale)):
        title = f"`dedupe` {rows:,} records of 30 words and 70 of boilerplate"
        yield from _judged(title, pool(inputs, rows, 70, 30), inputs, with_datasketch=False)


def dedupe_billion(inputs: Inputs, scale: float) -> Iterator[Job]:
    """The pool again and again, each time with its letters shuffled, so that it is new."""
    rounds, letters = int(50 * scale), "abcdefghijklmopqsvwxyz"  # not those of JSON's escapes

    def make(path: Path) -> None:
        random = np.random.default_rng(inputs.seed)
        rows = [json.loads(line)["text"] for line in pool(inputs, 100_000).open()]
        text = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode()
        with xopen(path, "wb", compresslevel=1, format="gz") as file:
            for _ in range(rounds):
                shuffled = "".join(random.permutation(list(letters)))
                new = text.translate(bytes.maketrans(letters.encode(), shuffled.encode()))
                file.write(b'{"text": ' + new.replace(b"\n", b'}\n{"text": ') + b"}\n")

    source = inputs._cached(f"copies-{rounds}-rounds.jsonl.gz", make)
    yield Job(f"`dedupe` {rounds * 22_000_000:,} words", [terminal("dedupe", source)])


def reuse(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.files(100, words := int(50_000 * scale))
    peer = function("Python, shared 10-grams only", "peers_overlap.shared_ngrams", source)
    ours = terminal("reuse", source, "--format", "csv")
    yield Job(f"`reuse` in {100 * words:,} words", [ours], (peer,))


GROUPS = {group.__name__: group for group in (dedupe, dedupe_boilerplate, dedupe_billion, reuse)}
