"""`match` beside hassil, which matches exactly, and rapidfuzz, which needs a list of phrases."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from jobs import Job
from measuring import function, terminal

import textcomp
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.wordings import draw_phrases


def matching(inputs: Inputs, scale: float) -> Iterator[Job]:
    grammar, heard = inputs.data / "coffee/coffee.yaml", inputs.data / "coffee/whisper-tiny.csv"

    def list_phrases(path: Path) -> None:
        automaton = Automaton(SetOptions().read(grammar, textcomp.Session(), None))
        path.write_text("\n".join(map(" ".join, draw_phrases(automaton, size, random.Random(0)))))

    size = int(100_000 * scale)
    phrases = inputs._cached(f"coffee-phrases-{size}.txt", list_phrases)
    ours = [
        terminal("match", grammar, heard),
        function("Python", "jobs_matching.matcher", grammar, heard),
    ]
    peers = (
        function("hassil, exact only", "peers_matching.exact", grammar, heard),
        function(f"rapidfuzz, {size:,} phrases", "peers_matching.nearest", phrases, heard),
    )
    for peer in peers:
        yield Job("`match`, 310 coffee orders against 120 million phrases", ours, (peer,))


def matcher(grammar, heard):
    match, rows = textcomp.Matcher(grammar), csv.DictReader(Path(heard).read_text().splitlines())
    texts = [row["text"] for row in rows]

    def step():
        for text in texts:
            match(text)

    return step


GROUPS = {"match": matching}
