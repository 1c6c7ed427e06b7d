"""`listen`: how a real recogniser hears the commands."""

import math
import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import textcomp
from textcomp import Option, Result, Session, UsageError
from textcomp.errors import ambiguous, require, some
from textcomp.matching.interpreter import Interpreter, Matching
from textcomp.records import Notes
from textcomp.scoring.pairing import pair_transcripts
from textcomp.speech.audio import COLOURS, Noise
from textcomp.speech.engines import Listening
from textcomp.speech.recordings import named_recordings, said_in
from textcomp.speech.trials import Studio, Trial
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.lists import Listing
from textcomp.vocabularies.pronunciation import Speech
from textcomp.vocabularies.wordings import all_commands, draw_phrases

from .listen_predictions import Predictions
from .listen_scores import report

PIPER = ("piper:en_US-ljspeech-medium", "piper:en_US-john-medium")
FLITE = ("flite:awb", "flite:rms", "flite:slt")
ESPEAK = ("espeak", "espeak:+f3", "espeak:+m3")
SAMPLE, MOST_SAMPLED = 100, 10_000
NO_NOISE = "none"
SNR = 20.0


@dataclass(frozen=True)
class Experiment:
    """The experiment.

    Args:
        recogniser: whisper:SIZE or whisper:FOLDER, pocketsphinx, wyoming:HOST:PORT, or
            'program:COMMAND {wav}' for a program that prints the text of a WAV file.
        lm: For pocketsphinx, an ARPA model to decode under, in place of the commands' grammar.
        voice: Such as piper:en_US-john-medium, flite:slt or espeak; repeatable. By default,
            English has two Piper voices, which are downloaded, and three of Flite's if it is
            installed. pocketsphinx gets no Piper voices, and other languages get eSpeak NG's.
        audio: Your own recordings, in place of voices. What each says is taken from --said, from
            a .txt or .lab file beside it, or from its name or its folder's.
        said: The transcripts of --audio, by the recordings' names, in any format that `wer` reads.
        noise: pink, white, none, or your own recording or folder of noise (default: pink for
            voices, and none for --audio).
        snr: Signal-to-noise ratios in dB. Each utterance is tried at each (default: 20).
        sample: Draw this many commands (default: all of a list, and 100 of a larger grammar).
        seed: For that sample and the noise.
        cache: The folder in which speech and transcripts are kept (default: your user's cache).
        fresh: Transcribe everything again, as after a change of a server's settings.
    """

    recogniser: Annotated[str, Option(metavar="NAME[:MODEL]")] = "whisper"
    lm: Annotated[Path | None, Option(metavar="FILE")] = None
    voice: Annotated[Sequence[str], Option(metavar="NAME[:SPEAKER]", repeats=True)] = ()
    audio: Annotated[Path | None, Option(metavar="FOLDER")] = None
    said: Annotated[Path | None, Option(metavar="FILE")] = None
    noise: Annotated[Path | None, Option(metavar="NOISE")] = None
    snr: Annotated[Sequence[float], Option(metavar="DB")] = ()
    sample: Annotated[int | None, Option(metavar="N")] = None
    seed: int = 0
    cache: Annotated[Path | None, Option(metavar="FOLDER")] = None
    fresh: bool = False

    def __post_init__(self) -> None:
        if self.audio and (self.voice or self.sample):
            raise UsageError("--audio takes the place of --voice and --sample. Leave those out.")
        if self.said and not self.audio:
            raise UsageError("--said describes recordings. Give them with --audio.")
        if self.sample is not None and not 1 <= self.sample <= MOST_SAMPLED:
            raise UsageError(f"--sample takes a number from 1 to {MOST_SAMPLED:,}.")
        if not all(math.isfinite(level) and abs(level) <= 100 for level in self.snr):
            raise UsageError(
                "--snr takes decibels from -100 to 100. For silence, use --noise none."
            )
        if self.snr and str(self.noise) == NO_NOISE:
            raise UsageError("--snr needs a noise. Leave out --noise none.")
        if self.noise and str(self.noise) in COLOURS and self.noise.exists():
            raise ambiguous(self.noise, "a colour of noise")

    @property
    def draws(self) -> int:
        """More than the sample, since the likeliest commands are drawn many times."""
        return 4 * (self.sample or SAMPLE)

    def levels(self) -> list[float | None]:
        if str(self.noise) == NO_NOISE or (self.audio and not self.noise and not self.snr):
            return [None]
        return list(dict.fromkeys(map(float, self.snr))) or [SNR]

    def voices(self, language: str, is_offline: bool) -> list[str]:
        if self.voice or language.partition("-")[0] != "en":
            return list(dict.fromkeys(self.voice or ESPEAK))
        return [*PIPER * (not is_offline), *FLITE * bool(shutil.which("flite"))] or list(ESPEAK)


@textcomp.hookimpl
def register_analyses(register: textcomp.Register) -> None:
    register(textcomp.Analysis("listen", listen))


def listen(
    commands: Listing,
    *,
    session: Session,
    experiment: Experiment,
    matching: Matching,
    sets: SetOptions,
    speech: Speech,
) -> Result:
    """Have synthetic voices say the commands in noise, and see what a real recogniser hears.

    It finds the commands and words that fail, what they become, and how many `match` recovers.
    The table `trials` is input for `wer`, `channel` and `match`. Speech and transcripts are cached,
    so a second run does only what is new. It needs the extra `speech`.

    Args:
        commands: A command set's file or folder, or a list, as in `vocab`.

    Example:
        textcomp listen commands.txt --recogniser whisper:tiny --noise kitchen.wav
    """
    is_offline = session.registry.get("recogniser", experiment.recogniser.split(":")[0]).offline
    for voice in experiment.voice:
        session.registry.get("voice", voice.partition(":")[0])
    grammar = sets.read(commands, session, speech.given_language(session))
    interpreter = Interpreter(grammar, session, speech, matching)
    phonemizer, levels = interpreter.phonemizer, experiment.levels()
    noise = Noise(experiment.noise if experiment.noise and levels != [None] else Path("pink"))
    listening = Listening(phonemizer.code, interpreter.automaton, phonemizer, experiment.lm)
    folders = require("platformdirs", extra="speech", purpose="listen")
    cache = experiment.cache or folders.user_cache_path("textcomp")
    studio = Studio(session.runtime, listening, cache, experiment.fresh)
    recorded = _recorded(experiment.audio, experiment.said, interpreter, session)
    hear = studio.recogniser(experiment.recogniser)
    if not recorded:
        texts = _texts(interpreter, experiment, session)
        for voice in experiment.voices(phonemizer.code, is_offline):
            files = studio.record(voice, list(map(phonemizer.spell_out, texts)))
            name = Path(voice.replace(":", "-")).name.replace(" ", "_")
            recorded += (
                Trial(f"{name}_{number}", text, file, voice)
                for number, (text, file) in enumerate(zip(texts, files, strict=True), 1)
            )
        session.notes.add(
            "Synthetic voices fail at other rates than people do: trust the ranking, not the level."
        )
    trials = [
        replace(each, id=each.id + f"_{snr or 0:g}dB" * (len(levels) > 1), snr=snr)
        for each in recorded
        for snr in levels
    ]
    heard = hear(trials, noise, experiment.seed)
    predicted = Predictions(interpreter, session, experiment.draws, experiment.seed)
    return report(trials, heard, interpreter, predicted)


def _texts(interpreter: Interpreter, experiment: Experiment, session: Session) -> list[str]:
    """The commands to say, each once."""
    automaton, size = interpreter.automaton, experiment.sample
    listed = automaton.grammar.listed
    if listed and len(listed.texts) > (size or math.inf):
        return random.Random(experiment.seed).sample(list(dict.fromkeys(listed.texts)), size or 0)
    if listed := listed or all_commands(automaton, size or SAMPLE):
        return list(dict.fromkeys(listed.texts))
    drawn = draw_phrases(automaton, experiment.draws, random.Random(experiment.seed))
    texts = list(dict.fromkeys(" ".join(phrase) for phrase in drawn if phrase))
    texts = random.Random(experiment.seed).sample(texts, min(size or SAMPLE, len(texts)))
    session.notes.add(f"The grammar is large, so {len(texts):,} commands were drawn. See --sample.")
    return texts


def _recorded(
    audio: Path | None, said: Path | None, interpreter: Interpreter, session: Session
) -> list[Trial]:
    def command_of(name: str) -> str | None:
        found = interpreter.parser.parse(interpreter.words(name))
        return " ".join(found[0].words) if found else None

    if audio is None:
        return []
    files = named_recordings(audio)
    if said:
        names = {
            "the folder of recordings": {name: str(number) for number, name in enumerate(files)}
        }
        quiet = replace(session.runtime, notes=Notes())
        paired = pair_transcripts(said, names, quiet, session.reading).plain()
        pairs, ordered = zip(*paired.hypotheses.values(), paired.reference, strict=True), [*files]
        texts = {ordered[int(number)]: text for number, text in pairs if number}
    else:
        texts = said_in(files, command_of, session.reading.encoding)
    if unknown := [name for name in files if name not in texts]:
        session.notes.add(
            f"Nothing tells what is said in {some(unknown, 3)}, so that is only transcribed and "
            "matched. See --said."
        )
    return [Trial(name, texts.get(name), file) for name, file in files.items()]
