"""OpenAI's Whisper, run by faster-whisper with 8-bit weights and greedy decoding."""

from pathlib import Path

import numpy as np

import textcomp
from textcomp import TextcompError
from textcomp.errors import require
from textcomp.kernels.threads import thread_count
from textcomp.speech import Recogniser
from textcomp.speech.audio import RATE
from textcomp.speech.downloads import hub_files
from textcomp.speech.engines import Listening, Transcribe

DEFAULT = "base"
FILES = ("model.bin", "config.json", "tokenizer.json")
TOKENS_A_SECOND, MOST_TOKENS = 15, 220  # in noise, Whisper can repeat itself without end
CONVERSION = (
    "ct2-transformers-converter --model {} --output_dir FOLDER "
    "--copy_files tokenizer.json preprocessor_config.json"
)


@textcomp.hookimpl
def register_recognisers(register: textcomp.Register) -> None:
    summary = "Whisper, by size, hub name or folder: whisper:tiny (the extra `speech`)"
    register(Recogniser("whisper", summary, load=load))


def load(model: str, listening: Listening) -> Transcribe:
    library = require("faster_whisper", extra="speech", purpose="Whisper")
    folder = _folder(model or DEFAULT, listening)
    listening.depends_on(folder, library.__version__)
    whisper = library.WhisperModel(
        str(folder), "cpu", compute_type="int8", cpu_threads=1, num_workers=thread_count()
    )
    language = listening.language.partition("-")[0]
    language = {"nb": "no"}.get(language, language)
    if language not in whisper.supported_languages:
        raise TextcompError(f"this Whisper model lacks the language '{language}'. Choose another.")

    def transcribe(samples: np.ndarray) -> str:
        segments, _ = whisper.transcribe(
            samples,
            language,
            beam_size=1,
            temperature=0,
            without_timestamps=True,
            condition_on_previous_text=False,
            max_new_tokens=min(TOKENS_A_SECOND * (len(samples) // RATE + 1), MOST_TOKENS),
        )
        return "".join(segment.text for segment in segments)

    return transcribe


def _folder(model: str, listening: Listening) -> Path:
    if (folder := Path(model).expanduser()).is_dir():
        if all((folder / name).is_file() for name in FILES):
            return folder
        message = f"faster-whisper needs {', '.join(FILES)}. Convert a model with: {CONVERSION}"
        raise TextcompError(message.format("MODEL"), file=folder)
    if model.startswith((".", "/", "~")) or model.count("/") > 1:
        raise TextcompError("no such folder of a Whisper model. Check the path.", file=model)
    size = model.removeprefix("openai/whisper-")
    repository = size if "/" in size else f"Systran/faster-whisper-{size}"
    if size in ("turbo", "large-v3-turbo"):
        repository = "mobiuslabsgmbh/faster-whisper-large-v3-turbo"
    # The third generation has more mel bands, and keeps its vocabulary in another file.
    is_third = "v3" in repository
    more = ("preprocessor_config.json", "vocabulary.json") if is_third else ("vocabulary.txt",)
    try:
        return hub_files(repository, [*FILES, *more], listening.announce)[0].parent
    except TextcompError as error:
        original = model if "/" in model else f"openai/whisper-{model}"
        advice = f"To make one from other weights, run: {CONVERSION.format(original)}"
        raise TextcompError(f"{error} {advice}") from error
