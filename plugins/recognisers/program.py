"""Any program that is given a WAV file and prints its text."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import textcomp
from textcomp import TextcompError, UsageError
from textcomp.speech import Recogniser
from textcomp.speech.audio import write_wav
from textcomp.speech.engines import Listening, Transcribe

PLACE = "{wav}"
SECONDS = 600


@textcomp.hookimpl
def register_recognisers(register: textcomp.Register) -> None:
    summary = "A program that prints the text of a WAV file: 'program:./asr --file {wav}'"
    register(Recogniser("program", summary, load=load))


def load(line: str, listening: Listening) -> Transcribe:
    """The line is split as a shell would, but no shell runs it."""
    try:
        name, *arguments = shlex.split(line)
    except ValueError as error:
        message = f"give a program, with closed quotes: --recogniser 'program:./asr {PLACE}'."
        raise UsageError(message) from error
    if not (program := shutil.which(name)):
        raise TextcompError(f"there is no program '{name}'. Check its path, and that it may run.")
    named = (argument.rpartition("=")[2] for argument in arguments)
    listening.depends_on(Path(program), *map(Path, filter(os.path.exists, named)))
    arguments += [PLACE] * (PLACE not in line)

    def transcribe(samples: np.ndarray) -> str:
        with tempfile.TemporaryDirectory() as folder:
            write_wav(wav := Path(folder, "speech.wav"), samples)
            command = [program, *(each.replace(PLACE, str(wav)) for each in arguments)]
            try:
                done = subprocess.run(command, input=b"", capture_output=True, timeout=SECONDS)
            except (OSError, subprocess.TimeoutExpired) as error:
                raise TextcompError(f"'{name}' did not run ({error}). Try it by hand.") from error
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][-300:]
            raise TextcompError(
                f"'{name}' ended with status {done.returncode} ({cause or 'no message'}). It must "
                "print the text of the WAV file that it is given."
            )
        return done.stdout.decode(errors="replace")

    return transcribe
