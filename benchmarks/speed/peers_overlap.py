"""MinHash deduplication as the libraries' guides have it: 128 hashes over 5-grams of words."""

import json
import re
from collections import defaultdict
from pathlib import Path

HASHES, THRESHOLD, BANDS = 128, 0.7, 16
WORD = re.compile(r"\w+")


def _shingles(text, size=5):
    words = WORD.findall(text.lower())
    return list(map(" ".join, zip(*(words[n:] for n in range(size)), strict=False)))


def _keep_new(source, kept, index, sketch):
    with Path(source).open() as lines, Path(kept).open("w") as out:
        for number, line in enumerate(lines):
            if not index.query(own := sketch(_shingles(json.loads(line)["text"]))):
                index.insert(number, own)
                out.write(line)


def by_datasketch(source, kept):
    from datasketch import MinHash, MinHashLSH

    empty = MinHash(num_perm=HASHES)

    def sketch(shingles):
        own = empty.copy()
        own.update_batch([each.encode() for each in shingles])
        return own

    return lambda: _keep_new(source, kept, MinHashLSH(THRESHOLD, HASHES), sketch)


def by_rensa(source, kept):
    from rensa import RMinHash, RMinHashLSH

    def sketch(shingles):
        own = RMinHash(num_perm=HASHES, seed=0)
        own.update(shingles)
        return own

    return lambda: _keep_new(source, kept, RMinHashLSH(THRESHOLD, HASHES, BANDS), sketch)


def shared_ngrams(folder):
    def step():
        holders = defaultdict(list)
        for number, path in enumerate(sorted(Path(folder).iterdir())):
            for shingle in set(_shingles(path.read_text(), 10)):
                holders[shingle].append(number)
        return [sum(len(each) > 1 for each in holders.values())]

    return step
