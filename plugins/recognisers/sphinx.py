"""PocketSphinx with its own English model, held to the commands or to a language model."""

import hashlib
import threading
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

import textcomp
from textcomp import TextcompError
from textcomp.errors import require, some
from textcomp.phonetics.phones import ARPABET, english_name
from textcomp.reading.inputs import read_text
from textcomp.safety import scratch_folder
from textcomp.speech import Recogniser
from textcomp.speech.audio import pcm
from textcomp.speech.engines import Listening, Transcribe
from textcomp.text.marks import is_mark
from textcomp.vocabularies.nfa import END, Automaton
from textcomp.vocabularies.phonemizer import Phonemizer

MOST_TRANSITIONS = 200_000
# With its usual beams, the search often loses every path to the grammar's end.
GRAMMAR_SEARCH = {"bestpath": False, "beam": 1e-80, "wbeam": 1e-60, "pbeam": 1e-80}
_lock = threading.Lock()  # a decoder hears one utterance at a time


@textcomp.hookimpl
def register_recognisers(register: textcomp.Register) -> None:
    summary = "PocketSphinx in English, held to the commands or to --lm (the extra `speech`)"
    register(
        Recogniser("pocketsphinx", summary, load=load, holds_gil=True, takes_lm=True, offline=True)
    )


def load(model: str, listening: Listening) -> Transcribe:
    require("pocketsphinx", extra="speech", purpose="pocketsphinx")
    if model:
        raise textcomp.UsageError("pocketsphinx takes no model. For a language model, give --lm.")
    if listening.language.partition("-")[0] != "en":
        raise TextcompError("pocketsphinx hears only English. Use --recogniser whisper.")
    settings: dict[str, Any] = {}
    phonemizer = listening.phonemizer or Phonemizer()
    if listening.lm:
        arpa = read_text(listening.lm, None)
        words = _words_of_model(arpa, listening.lm)
        settings["lm"] = _saved(arpa, ".arpa")
    elif listening.commands:
        words = listening.commands.vocabulary()
        settings = {"fsg": _saved(_grammar(listening.commands), ".fsg"), **GRAMMAR_SEARCH}
    else:
        return partial(_decode, ())
    entries = {word: list(_entries(word, phonemizer)) for word in words}
    if not listening.lm and (mute := [word for word in words if not entries[word]]):
        raise TextcompError(f"{some(mute)} has no English phones. Give some in a --lexicon.")
    settings["dict"] = _saved("".join(line for own in entries.values() for line in own), ".dict")
    listening.depends_on(*(Path(str(value)).name for value in settings.values()))
    _decoder(frozen := tuple(settings.items()))
    return partial(_decode, frozen)


def _words_of_model(arpa: str, path: Path) -> list[str]:
    unigrams = arpa.partition("\\1-grams:")[2].partition("\n\\")[0]
    rows = (line.split() for line in unigrams.splitlines())
    if words := [row[1] for row in rows if row[1:] and not is_mark(row[1])]:
        return words
    raise TextcompError("this is no ARPA model. Write one with `textcomp lm --arpa`.", file=path)


def _grammar(commands: Automaton) -> str:
    """In PocketSphinx's format for finite-state grammars. State 0 is the last."""
    numbers, lines = {END: 0, commands.start: 1}, []
    for state in (states := [commands.start]):
        for word, ways in commands.moves(state).items():
            for (target, _), probability in ways.items():
                if target not in numbers:
                    numbers[target] = len(numbers)
                    states.append(target)
                share = min(max(probability, 1e-30), 1)
                lines.append(f"TRANSITION {numbers[state]} {numbers[target]} {share:.4g} {word}")
        if len(lines) > MOST_TRANSITIONS:
            raise commands.grammar.error(
                f"the grammar has over {MOST_TRANSITIONS:,} transitions, too many for "
                "pocketsphinx. Give fewer files, an --lm, or another recogniser."
            )
    head = ["FSG_BEGIN commands", f"NUM_STATES {len(numbers)}", "START_STATE 1", "FINAL_STATE 0"]
    return "\n".join([*head, *lines, "FSG_END", ""])


def _entries(word: str, phonemizer: Phonemizer) -> Iterator[str]:
    [said] = phonemizer.many([word])
    forms = (list(map(english_name, form)) for form in (said.forms if said else ()))
    for number, form in enumerate((f for f in forms if ARPABET.keys() >= set(f)), 1):
        yield f"{word}{f'({number})' * (number > 1)} {' '.join(form)}\n"


def _saved(text: str, extension: str) -> str:
    """A file that is named by its content, which other processes can read."""
    path = scratch_folder() / (hashlib.sha256(text.encode()).hexdigest() + extension)
    path.write_text(text, "utf-8")
    return str(path)


@lru_cache(maxsize=1)
def _decoder(settings: tuple[tuple[str, Any], ...]) -> Any:
    from pocketsphinx import Decoder

    try:
        return Decoder(loglevel="FATAL", **dict(settings))
    except RuntimeError as error:
        raise TextcompError(
            "pocketsphinx cannot load this grammar or model. A model must be a whole ARPA file, "
            "with <s> and </s>, of order 5 or less."
        ) from error


def _decode(settings: tuple[tuple[str, Any], ...], samples: np.ndarray) -> str:
    with _lock:
        decoder = _decoder(settings)
        decoder.reinit_feat()  # or the utterances before would colour this one
        decoder.start_utt()
        decoder.process_raw(pcm(samples), full_utt=True)
        decoder.end_utt()
        return best.hypstr if (best := decoder.hyp()) else ""
