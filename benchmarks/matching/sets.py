"""The command sets of the benchmark, with utterances that are their commands and that are not.

The grammars in commands/ and the lines in near_misses/ are model-written. heard/ has what
whisper-tiny wrote for synthetic voices. The coffee orders of people are Picovoice's.
"""

import csv
import gzip
import json
import random
import re
from dataclasses import dataclass
from pathlib import Path

import textcomp
from textcomp.matching.interpreter import Interpreter, Matching
from textcomp.matching.outcomes import Intention, intentions_of
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.pronunciation import Speech
from textcomp.vocabularies.wordings import draw_phrases

HERE = Path(__file__).resolve().parent
DATA = HERE.parents[2] / "shared/data"
HOME = (
    "area=kitchen,bedroom,living room,garage,office",
    "floor=upstairs,downstairs",
    "name=desk lamp,ceiling fan,front door,television,thermostat",
)
GRAMMARS = {
    "home": (HERE / "commands/home.yaml", ()),
    "car": (HERE / "commands/car.gram", ()),
    "player": (HERE / "commands/player.txt", ()),
    "warehouse": (HERE / "commands/warehouse.gram", ()),
    "kitchen": (HERE / "commands/kitchen.yaml", ()),
    "assistant": (DATA / "commands/home-assistant", HOME),
    "coffee": (DATA / "coffee/coffee.yaml", ()),
}
# CLINC's intents that one of these grammars serves too.
SERVED = (
    "smart_home timer next_song change_volume cancel what_song play_music repeat time date weather "
    "directions make_call gas shopping_list_update todo_list_update goodbye"
)
DRINKS = ("coffee", "latte", "mocha", "americano", "cappuccino", "espresso")
Utterance = tuple[str, list[Intention]]


@dataclass
class CommandSet:
    """`commands` and `others` have utterances by their source."""

    interpreter: Interpreter
    commands: dict[str, list[Utterance]]
    others: dict[str, list[Utterance]]


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def command_set(name: str, clinc_part: str) -> CommandSet:
    path, slots = GRAMMARS[name]
    session = textcomp.Session()
    grammar = SetOptions(slot=slots).read(path, session, "en")
    interpreter = Interpreter(grammar, session, Speech(), Matching())
    rows = rows_of(HERE / f"heard/{name}.csv")
    commands = {"voices": [(r["heard"], intentions_of(r["said"], interpreter)) for r in rows]}
    commands["voices"] = [utterance for utterance in commands["voices"] if utterance[1]]
    for model in ("tiny", "base") if name == "coffee" else ():
        commands[f"people, {model}"] = [
            (row["text"], [Intention(row["intent"], json.loads(row["slots"]))])
            for row in rows_of(DATA / f"coffee/whisper-{model}.csv")
        ]
    draw = random.Random(name)
    is_judged_broadly = (name, clinc_part) == ("assistant", "test")
    texts = {
        "near misses": (HERE / f"near_misses/{name}.txt").read_text("utf-8").splitlines(),
        "one word swapped": _swapped(interpreter, name, draw),
        "other requests": draw.sample(requests(clinc_part), 2000 if is_judged_broadly else 600),
        "other talk": _talk(name, draw),
    }
    others: dict = {kind: [(text, []) for text in own] for kind, own in texts.items()}
    return CommandSet(interpreter, commands, others)


def requests(part: str) -> list[str]:
    clinc = json.loads(gzip.decompress((DATA / "clinc/data_full.json.gz").read_bytes()))
    pairs = [*clinc[part], *clinc[f"oos_{part}"]]
    return [text for text, intent in pairs if intent not in SERVED.split()]


def _talk(name: str, draw: random.Random) -> list[str]:
    """Short sentences of a novel, and Whisper's garbled transcripts of another grammar."""
    novel = gzip.decompress(min((DATA / "fiction").rglob("*.txt.gz")).read_bytes())
    quoted = re.findall(r"(?<=[.!?] )[A-Z][a-z ,]{5,45}[.!?]", novel.decode(errors="replace"))
    rows = rows_of(HERE / f"heard/{'car' if name == 'warehouse' else 'warehouse'}.csv")
    return [*draw.sample(quoted, min(len(quoted), 100)), *(row["heard"] for row in rows)]


def _swapped(interpreter: Interpreter, name: str, draw: random.Random) -> list[str]:
    """Short commands in which one long word is replaced by a word of the addresses."""
    speech = gzip.decompress(max((DATA / "sotu").rglob("20*.gz")).read_bytes()).decode()
    words = [word for word in speech.split() if word.isalpha() and 3 < len(word) < 9]
    texts = []
    for phrase in map(list, draw_phrases(interpreter.automaton, 120, draw)):
        places = [
            at
            for at, word in enumerate(phrase)
            if (word in DRINKS if name == "coffee" else len(word) > 3)
        ]
        if places and len(phrase) < 12:
            phrase[draw.choice(places)] = draw.choice(words).lower()
            texts.append(" ".join(phrase))
    return [text for text in texts if not interpreter.parser.parse(interpreter.words(text))]
