"""Random sequences of commands, against a plain model of what the file should hold."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count, pairwise
from pathlib import PurePosixPath

import duckdb
import pytest

import textcomp

PLACES = ("one", "two", "north/one", "north/three", "south/four", "south/deep/five")
STEPS = 24


@dataclass
class Stored:
    name: str
    read: list  # the (speaker, sentence) pairs that the file had
    kept: list


class World:
    """A folder, its database and the model. Under --group-by, the files are tables of turns."""

    def __init__(self, folder, seed, is_grouped, cli):
        self.folder, self.database = folder / "texts", folder / "t.duckdb"
        self.random, self.numbers, self.cli = random.Random(seed), count(), cli
        self.is_grouped = is_grouped
        self.disk, self.stored, self.results = {}, {}, {}
        self.written, self.removed = set(), []  # every sentence; the turns of files removed whole

    def path(self, place):
        path = self.folder / f"{place}.{'csv' if self.is_grouped else 'txt'}"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def documents(self):
        found = defaultdict(list)
        for place in sorted(self.stored, key=lambda place: (self.stored[place].name, place)):
            for speaker, sentence in self.stored[place].kept:
                found[speaker if self.is_grouped else self.stored[place].name].append(sentence)
        return found

    def run(self, *words):
        run = self.cli(*words, "--format", "json")
        assert run.status == 0, run.err

    def edit(self):
        place = self.random.choice(PLACES)
        kept = [turn for turn in self.disk.get(place, []) if self.random.random() < 0.6]
        self.disk[place] = kept + [
            (self.random.choice(["ann", "bob", "cy"]), f"The own{next(self.numbers)}x is {word}.")
            for word in self.random.choices("abc", k=self.random.randint(1, 3))
        ]
        self.written.update(said for _, said in self.disk[place])
        lines = [f"{who},{said}" if self.is_grouped else said for who, said in self.disk[place]]
        self.path(place).write_text("\n".join(["speaker,text"] * self.is_grouped + lines))

    def rename(self):
        old, new = self.random.choice(sorted(self.disk)), self.random.choice(PLACES)
        self.path(old).replace(self.path(new))
        self.disk[new] = self.disk.pop(old)

    def delete(self):
        if len(self.disk) > 1:
            place = self.random.choice(sorted(self.disk))
            self.path(place).unlink()
            del self.disk[place]

    def add(self):
        known = [place for place in sorted(self.disk) if place in self.stored]
        alone = self.random.choice(known) if known and self.random.random() < 0.3 else None
        given = self.path(alone) if alone else self.folder
        options = {"group_by": "speaker"} if self.is_grouped else {}
        textcomp.add(self.database, given, **options)
        gone = {place: each for place, each in self.stored.items() if place not in self.disk}
        for place in [alone] if alone else self.disk:
            turns, here = self.disk[place], self.stored.get(place)
            if here and here.read == turns:
                continue
            if not here and turns in self.removed:
                continue
            kept = turns
            for old in (old for old in gone if gone[old].read == turns):
                kept = self.stored.pop(old).kept
            self.stored[place] = Stored(place, turns, kept)

    def remove(self):
        if not (documents := self.documents()):
            return
        name = self.random.choice(sorted(documents))
        self.run("remove", self.database, name)
        for place, each in list(self.stored.items()):
            each.kept = [
                turn for turn in each.kept if (turn[0] if self.is_grouped else place) != name
            ]
            if not each.kept:
                self.removed.append(self.stored.pop(place).read)

    def store(self):
        if documents := self.documents():
            name, prefix = self.random.choice(sorted(documents)), self.random.choice("pq")
            query = ["sql", self.database, "FROM sentences", "--where", f"name = '{name}'"]
            self.run(*query, "--store", self.database, "--store-as", prefix)
            self.results[f"{prefix}_rows"] = set(documents[name])

    def copy_result(self):
        if (documents := self.documents()) and (first := min(self.results, default=None)):
            query = ["sql", self.database, f"FROM {first}", "--where", f"name = '{max(documents)}'"]
            self.run(*query, "--store", self.database, "--store-as", "r")
            self.results["r_rows"] = self.results[first]

    def scan_bytes(self):
        left = {sentence for each in self.documents().values() for sentence in each}
        held = b"".join(path.read_bytes() for path in self.database.parent.glob("t.duckdb*"))
        assert {each for each in self.written if each.split()[1].encode() in held} == left

    def check(self):
        documents = self.documents()
        counts = Counter()
        for name, sentences in documents.items():
            for words in (sentence.lower().rstrip(".").split() for sentence in sentences):
                counts.update((name, gram) for gram in [*words, *map(" ".join, pairwise(words))])
        with duckdb.connect(self.database, read_only=True) as client:
            query = "SELECT document, list(text ORDER BY sentence) FROM sentences GROUP BY 1"
            assert dict(client.sql(query).fetchall()) == documents
            rows = client.sql(
                "SELECT document, ngram, count FROM ngrams WHERE features <> 'trigram'"
            )
            assert sorted(rows.fetchall()) == sorted((*key, n) for key, n in counts.items())
            for name, label in client.sql("SELECT name, label FROM documents").fetchall():
                folders = PurePosixPath(name).parts[:-1]
                assert name in documents
                assert self.is_grouped or label == next(iter(folders), None)
            tables = {table for (table,) in client.sql("SHOW TABLES").fetchall()}
            self.results = {name: rows for name, rows in self.results.items() if name in tables}
            for table, sentences in self.results.items():
                assert {
                    text for (text,) in client.sql(f"SELECT text FROM {table}").fetchall()
                } == sentences


@pytest.mark.parametrize("is_grouped", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_database_always_agrees_with_the_model(seed, is_grouped, tmp_path, cli):
    world = World(tmp_path, seed, is_grouped, cli)
    for step in ("edit", "edit", "edit", "add"):
        getattr(world, step)()
    steps = ("edit", "rename", "delete", "add", "remove", "store", "copy_result")
    for step in world.random.choices(steps, weights=(3, 2, 1, 4, 1.5, 1, 1), k=STEPS):
        getattr(world, step)()
        world.scan_bytes()
        if step not in ("edit", "rename", "delete"):
            world.check()
