"""Language models beside KenLM."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from jobs import Job, python
from measuring import Side, function, terminal

import textcomp

LMPLZ = shutil.which("lmplz", path=Path(sys.executable).parent) or "lmplz"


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


def lm(inputs: Inputs, scale: float) -> Iterator[Job]:
    train, test = sentences(inputs, words := int(14e6 * scale))
    out = inputs.work / "model.arpa"
    fresh = [(None, out)]

    def training(text: Path, order: int, about: str) -> tuple[Job, list, list]:
        lmplz = [LMPLZ, "-o", order, "-S", "1G", "--discount_fallback", "--text", text]
        lmplz += ["--arpa", out]
        ours = ["lm", text, "--order", order, "--arpa", out]
        sides = [terminal(*ours, fresh=fresh)], (Side("lmplz", lmplz, fresh),)
        return Job(f"`lm --arpa`, order {order}, {about}", *sides), ours, lmplz

    # The first words are the novels themselves, and the later ones altered copies.
    yield training(sentences(inputs, few := int(5.4e6 * scale))[0], 3, f"{few:,} words of novels")[
        0
    ]
    for order in (5, 3):
        job, ours, lmplz = training(train, order, f"{words:,} words")
        yield job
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


GROUPS = {"lm": lm}
