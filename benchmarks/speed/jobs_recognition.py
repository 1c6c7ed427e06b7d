"""Language models beside KenLM, and error rates beside jiwer."""

import shutil
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from inputs import Inputs
from jobs import Job, python
from measuring import Side, function, terminal

import textcomp

LMPLZ = shutil.which("lmplz", path=Path(sys.executable).parent) or "lmplz"
ERROR_RATE = 0.15


def sentences(inputs: Inputs, words: int) -> tuple[Path, Path]:
    """Training and test text as `lmplz` needs it: tokenised, with a sentence a line."""

    def maker(is_test: bool):
        def make(path: Path) -> None:
            source = inputs.files(max(words // 140_000, 1), min(words, 140_000))
            with textcomp.Session().open(source) as corpus, path.open("w") as file:
                for number, sentence in enumerate(corpus.words().words):
                    if (number % 100 == 0) == is_test:
                        file.write(" ".join(sentence) + "\n")

        return make

    train = inputs._cached(f"sentences-{words}.txt", maker(False))
    return train, inputs._cached(f"sentences-{words}-test.txt", maker(True))


def transcripts(inputs: Inputs, count: int, length: int) -> tuple[Path, Path]:
    """Kaldi files of a reference and of a hypothesis with random errors."""

    def maker(rate: float):
        def make(path: Path) -> None:
            random = np.random.default_rng(inputs.seed)
            with sentences(inputs, 1_680_000)[0].open() as text, path.open("w") as file:
                words = text.read().split()
                stream = iter(words)
                for number in range(count):
                    heard = []
                    for word, luck in zip(
                        islice(stream, length), random.random(length), strict=False
                    ):
                        other = words[int(luck * 1e9) % len(words)]
                        errors = ("", f"{word} {other}", other, other, other)
                        heard.append(word if luck >= rate else errors[int(luck / rate * 5)])
                    file.write(f"s{number % 200}-{number} {' '.join(filter(None, heard))}\n")

        return make

    said = inputs._cached(f"said-{count}x{length}.txt", maker(0))
    return said, inputs._cached(f"heard-{count}x{length}.txt", maker(ERROR_RATE))


def lm(inputs: Inputs, scale: float) -> Iterator[Job]:
    train, test = sentences(inputs, words := int(14e6 * scale))
    out = inputs.work / "model.arpa"
    fresh = [(None, out)]
    for order in (5, 3):
        lmplz = [
            LMPLZ,
            "-o",
            order,
            "-S",
            "1G",
            "--discount_fallback",
            "--text",
            train,
            "--arpa",
            out,
        ]
        ours = ["lm", train, "--order", order, "--arpa", out]
        title = f"`lm --arpa`, order {order}, {words:,} words"
        yield Job(title, [terminal(*ours, fresh=fresh)], (Side("lmplz", lmplz, fresh),))
        peer = function(
            "lmplz, kenlm", "peers_recognition.perplexity", out, test, lmplz, fresh=fresh
        )
        yield Job("The same with `--test`", [terminal(*ours, "--test", test, fresh=fresh)], (peer,))
    model = inputs._cached(f"model-{words}.arpa", lambda path: textcomp.lm(train, arpa=path))
    ours = [python("lm", [model], {"test": test}, "scores", "perplexity")]
    peer = function("kenlm", "peers_recognition.perplexity", model, test, None)
    yield Job("Loading that trigram model and scoring", ours, (peer,))
    adapt = ["lm", test, "--mix", model, "--prune", max(words // 20, 50_000), "--arpa", out]
    yield Job("Mixing with it and pruning", [terminal(*adapt)])


def wer(inputs: Inputs, scale: float) -> Iterator[Job]:
    count = min(int(100_000 * scale), 100_000)
    for title, files in (
        (f"`wer`, {count:,} utterances of 16 words", transcripts(inputs, count, 16)),
        ("`wer`, one utterance of 10,000 words", transcripts(inputs, 1, 10_000)),
    ):
        ours = [terminal("wer", *files), python("wer", list(files), {}, "summary", "wer")]
        for kinds, characters in (("words and characters", True), ("words alone", False)):
            peer = function(f"jiwer, {kinds}", "peers_recognition.error_rate", *files, characters)
            yield Job(title, ours, (peer,))


GROUPS = {"lm": lm, "wer": wer}
