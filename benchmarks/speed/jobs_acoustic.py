"""Large vocabularies beside rapidfuzz, and false triggers in running text."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from jobs import Job, python
from measuring import function, terminal
from textcomp_plugins.pronouncers.english import dictionary

WAKE_WORDS = ("alexa", "hey siri", "computer")


def word_list(inputs: Inputs, size: int) -> tuple[Path, int]:
    """Words drawn from the dictionary, at most all of them, and their number."""
    known = re.findall(r"(?m)^[^ (]+(?= )", dictionary.entries())
    words = random.Random(inputs.seed).sample(known, min(size, len(known)))
    path = inputs._cached(f"words-{len(words)}.txt", lambda at: at.write_text("\n".join(words)))
    return path, len(words)


def large_vocabularies(inputs: Inputs, scale: float) -> Iterator[Job]:
    """The peer only finds each form's nearest rival at unit costs. `vocab` sums every pair."""
    for size in (10_000, 30_000, 130_000):
        path, count = word_list(inputs, int(size * scale))
        peer = function("rapidfuzz", "peers_acoustic.nearest_rivals", path)
        ours = [terminal("vocab", path), python("vocab", [path], {})]
        yield Job(f"`vocab` on {count:,} words", ours, (peer,))


def triggers(inputs: Inputs, scale: float) -> Iterator[Job]:
    source = inputs.files(100, words := int(100_000 * scale))
    wake = inputs._cached("wake-words.txt", lambda at: at.write_text("\n".join(WAKE_WORDS)))
    ours = [
        terminal("triggers", wake, source),
        terminal("triggers", wake, inputs.database(source), name="terminal, from a database"),
    ]
    yield Job(f"`triggers` for {len(WAKE_WORDS)} wake words in {100 * words:,} words", ours)


GROUPS = {"large-vocabularies": large_vocabularies, "triggers": triggers}
