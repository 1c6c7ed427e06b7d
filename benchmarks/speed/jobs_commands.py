"""Whole command sets, which no other tool checks: audits, a gate, and long lists of commands."""

import gzip
import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from jobs import Job, python
from measuring import terminal

SLOTS = ["--slot", "area=kitchen,hall,office", "--slot", "name=lamp,radio,gate"]
NEW_FILE = "language: en\ndata:\n  - sentences: ['(please|kindly) disregard [all of] that']\n"


def command_sets(inputs: Inputs, scale: float) -> Iterator[Job]:
    """The sentences are those of github.com/OHF-Voice/intents."""
    folder = inputs.data / "commands/home-assistant"
    for language in ("en", "de"):
        options = ["--language", language, "--most-phrases", str(int(2000 * scale)), *SLOTS]
        yield Job(f"Home Assistant's commands ({language})", [terminal("vocab", folder, *options)])

    def change(copy: Path) -> None:
        shutil.copytree(folder, copy, copy_function=shutil.copyfile)
        (intent := copy / "sentences/en/HassNevermind").chmod(0o755)
        (intent / "more.yaml").write_text(NEW_FILE)

    new, old = (root / "sentences/en" for root in (inputs._cached("changed", change), folder))
    gate = terminal("vocab", new, "--baseline", old, *SLOTS)
    yield Job("One changed file in Home Assistant's English", [gate])


def command_lists(inputs: Inputs, scale: float) -> Iterator[Job]:
    """The commands are requests from CLINC150."""
    with gzip.open(inputs.data / "clinc/data_full.json.gz") as file:
        requests = sorted({text for text, _ in json.load(file)["train"]})
    plain = [text for text in requests if text.replace(" ", "").replace("'", "").isalpha()]
    for size in (int(1000 * scale), int(2700 * scale)):
        text = "\n".join(random.Random(inputs.seed).sample(plain, size))
        path = inputs._cached(f"commands-{size}.txt", lambda at, text=text: at.write_text(text))
        ours = [terminal("vocab", path), python("vocab", [path], {})]
        yield Job(f"`vocab` on {size:,} commands of several words", ours)


GROUPS = {"command-sets": command_sets, "command-lists": command_lists}
