"""Error rates beside jiwer, with and without Whisper's normaliser."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from inputs import Inputs
from jobs import Job, python
from measuring import function, terminal

ERROR_RATE = 0.15


def transcripts(inputs: Inputs, count: int, length: int) -> list[Path]:
    """Kaldi files of written prose, with its figures, and of a copy with random errors."""

    def maker(rate: float):
        def make(path: Path) -> None:
            files = sorted((inputs.data / "sotu").glob("*.txt.gz"), reverse=True)
            words = [word for file in files for word in gzip.decompress(file.read_bytes()).split()]
            random = np.random.default_rng(inputs.seed)
            with path.open("wb") as file:
                for number in range(count):
                    heard = []
                    for place, luck in enumerate(random.random(length), number * length):
                        word, other = words[place % len(words)], words[int(luck * 1e9) % len(words)]
                        errors = (b"", word + b" " + other, other, other, other)
                        heard.append(word if luck >= rate else errors[int(luck / rate * 5)])
                    file.write(b"s%d-%06d %s\n" % (number % 200, number, b" ".join(heard)))

        return make

    sides = {"said": 0, "heard": ERROR_RATE}.items()
    return [inputs._cached(f"prose-{side}-{count}x{length}.txt", maker(r)) for side, r in sides]


def wer(inputs: Inputs, scale: float) -> Iterator[Job]:
    count, length = int(100_000 * scale), int(50_000 * scale)
    long = transcripts(inputs, 1, 10 * length)
    yield Job(f"`wer`, one recording of {10 * length:,} words", [terminal("wer", *long)])
    for title, files in (
        (f"{count:,} utterances of 16 words", transcripts(inputs, count, 16)),
        (f"one recording of {length:,} words", transcripts(inputs, 1, length)),
        ("one recording of 10,000 words", transcripts(inputs, 1, 10_000)),
    ):
        # The answers differ, since the normalisers do.
        ours = [terminal("wer", *files), python("wer", files, {}, "summary", "wer")]
        peer = function("jiwer, Whisper's normaliser", "peers_scoring.error_rates", *files, True)
        yield Job(f"`wer`, {title}", ours, (peer,))
        ours = [terminal("wer", *files, "--normalise", "none")]
        for kinds, characters in (("words and characters", True), ("words alone", False)):
            arguments = (*files, False, characters)
            peer = function(f"jiwer, {kinds}", "peers_scoring.error_rates", *arguments)
            yield Job(f"`wer --normalise none`, {title}", ours, (peer,))


GROUPS = {"wer": wer}
