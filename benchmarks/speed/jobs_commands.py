"""Whole command sets, which no other tool checks: Home Assistant's, in English and German."""

from collections.abc import Iterator

from inputs import Inputs
from jobs import Job
from measuring import terminal


def command_sets(inputs: Inputs, scale: float) -> Iterator[Job]:
    """The sentences are those of github.com/OHF-Voice/intents."""
    folder = inputs.data / "commands/home-assistant"
    slots = ["--slot", "area=kitchen,hall,office", "--slot", "name=lamp,radio,gate"]
    for language in ("en", "de"):
        options = ["--language", language, "--most-phrases", str(int(2000 * scale)), *slots]
        yield Job(f"Home Assistant's commands ({language})", [terminal("vocab", folder, *options)])


GROUPS = {"command-sets": command_sets}
