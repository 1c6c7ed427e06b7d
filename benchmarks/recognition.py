"""Two experiments on pocketsphinx, scored by `wer`.

pipeline: select text, mix its model with a background model, prune it, and decode.
sets: the ATR report's question, whether the closer training set recognises better.

The speech is synthetic: `listen` has flite (from Debian) say each test sentence in white noise.
"""

import argparse
import csv
import tempfile
from functools import cache
from pathlib import Path

import pocketsphinx
from training_data import DATA, corpora, first_tokens, hide, print_table, write_lines

import textcomp

SETS = ("atis", "clinc-travel", "clinc-banking", "clinc-home", "bsd", "sotu", "fiction")
TARGETS = (
    *SETS[:3],
    "bsd",
    "clinc-credit_cards",
    "clinc-work",
    "clinc-utility",
    "clinc-auto_and_commute",
)
# No constant of `select` was set on these domains.
UNSEEN = (
    "clinc-credit_cards",
    "clinc-work",
    "clinc-utility",
    "clinc-auto_and_commute",
    "clinc-home",
)
METRICS = (
    "perplexity",
    "word:profile",
    "word",
    "content",
    "bigram",
    "trigram",
    "word:jensen-shannon",
)
METHODS = ("greedy", "moore-lewis", "random")
VOICES = ("flite:awb", "flite:rms", "flite:slt", "flite:kal16")
SAMPLE_SENTENCES = 200  # of each target, for distances and selection; never spoken
SET_TOKENS, TEXTS_PER_SET = 12_000, 12
SELECTED_TOKENS, BACKGROUND_TOKENS, KEPT_NGRAMS = 6_000, 300_000, 40_000


@cache
def dictionary() -> set[str]:
    entries = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text()
    return {line.split()[0] for line in entries.splitlines()}


def speakable(sentences: list[str]) -> list[str]:
    """The recogniser can only hear words that it can pronounce, and digits are not among them."""
    split = (sentence.split() for sentence in sentences)
    return [" ".join(s) for s in split if 4 <= len(s) <= 16 and all(w in dictionary() for w in s)]


def train(sentences: list[str], model: Path, **options) -> Path:
    textcomp.lm({"training": sentences}, arpa=model, **options)
    return model


def recognise(model: Path, sentences: list[str], snr: float) -> list[str]:
    """The voices take turns."""
    heard = {}
    for turn, voice in enumerate(VOICES[: len(sentences)]):
        options = {"recogniser": "pocketsphinx", "lm": model, "noise": "white", "snr": snr}
        trials = textcomp.listen(sentences[turn :: len(VOICES)], voice=voice, **options)["trials"]
        heard.update(zip(trials["said"], trials["heard"], strict=True))
    return [heard[sentence] for sentence in sentences]


def split_corpora(found: dict[str, list[str]], targets: tuple[str, ...], sentences: int):
    """Each target's sample and test sentences, and the corpora without them."""
    samples, tests = {}, {}
    for name in targets:
        samples[name], unseen, _ = hide({name: found[name]}, [name], SAMPLE_SENTENCES)
        tests[name] = speakable(unseen)[:sentences]
    taken = {sentence for part in (*samples.values(), *tests.values()) for sentence in part}
    return samples, tests, {name: [s for s in own if s not in taken] for name, own in found.items()}


def score(models_for, tests: dict[str, list[str]], folder: Path, options) -> textcomp.Result:
    """Decode each target's sentences with each of its models, and score them by target."""
    jobs: dict[str, list] = {}
    for target, sentences in tests.items():
        for system, model in models_for(target).items():
            jobs.setdefault(system, []).append(recognise(model, sentences, options.snr))
    targets = [target for target, sentences in tests.items() for _ in sentences]

    def transcript(name: str, parts) -> Path:
        rows = zip(targets, (text for part in parts for text in part), strict=True)
        with (path := folder / f"{name}.csv").open("w", newline="") as file:
            numbered = ((f"u{number}", *row) for number, row in enumerate(rows))
            csv.writer(file).writerows([("id", "target", "text"), *numbered])
        return path

    heard = [transcript(name, own) for name, own in jobs.items()]
    result = textcomp.wer(transcript("said", tests.values()), heard, by="target")
    rates = {(row["target"], row["system"]): f"{100 * row['wer']:.1f}" for row in result.first}
    print(f"Word error rate, %, on {options.sentences} sentences a target at {options.snr:g} dB:\n")
    print_table(["Target", *jobs], [[t, *(rates[t, system] for system in jobs)] for t in tests])
    return result


def pipeline(found: dict[str, list[str]], folder: Path, options) -> None:
    samples, tests, rest = split_corpora(found, UNSEEN, options.sentences)
    pool = write_lines(folder / "pool.txt", hide(rest, [], 0)[2])
    general = hide({name: own for name, own in rest.items() if "clinc" not in name}, [], 0)[2]
    background = train(first_tokens(general, BACKGROUND_TOKENS), folder / "background.arpa")

    def models_for(target: str) -> dict[str, Path]:
        sample, models = {"sample": samples[target]}, {}
        for method in METHODS:
            chosen = textcomp.select(sample, pool, tokens=SELECTED_TOKENS, method=method).first
            mixing = {"mix": background, "held_out": sample, "prune": KEPT_NGRAMS}
            models[method] = train(
                list(chosen["text"]), folder / f"{target}-{method}.arpa", **mixing
            )
        return models | {"background": background}

    result = score(models_for, tests, folder, options)
    for name in ("overall", "comparisons"):
        rows = result[name].rows()
        print_table(
            rows[0], [[f"{v:.4g}" if isinstance(v, float) else v for v in r.values()] for r in rows]
        )


def sets(found: dict[str, list[str]], folder: Path, options) -> None:
    samples, tests, rest = split_corpora(found, TARGETS, options.sentences)
    own = {name: first_tokens(hide({name: rest[name]}, [name], 0)[2], SET_TOKENS) for name in SETS}
    if options.rates:
        rows = list(csv.DictReader(options.rates.read_text().splitlines()))
    else:
        models = {name: train(text, folder / f"{name}.arpa") for name, text in own.items()}
        scores = score(lambda target: models, tests, folder, options).first
        rows = [row | {"set": row["system"]} for row in scores]
    texts = [
        textcomp.Document(
            f"{name}{n}", "\n".join(text[n::TEXTS_PER_SET]), label=name, layout="lines"
        )
        for name, text in own.items()
        for n in range(TEXTS_PER_SET)
    ]

    def relate(kept) -> textcomp.Result:
        lines = (f"{row['target']},{row['set']},{row['wer']}" for row in kept)
        path = write_lines(folder / "rates.csv", ["target,set,wer", *lines])
        return textcomp.accuracy(path, target_texts=samples, set_texts=texts, metric=METRICS)

    whole, foreign = relate(rows), relate(row for row in rows if row["set"] != row["target"])
    cells = [
        [(f"{row['wins']} of {row['targets']}", f"{100 * row['loss']:.1f}") for row in each["wins"]]
        for each in (whole, foreign)
    ]
    print("How often the closest set has the lowest error rate:\n")
    print_table(
        ["Metric", "All sets", "Points lost", "Without own corpus", "Points lost"],
        [[metric, *a, *b] for metric, a, b in zip(METRICS, *cells, strict=True)],
    )
    if options.save:
        save_points(whole["points"], options.save)


def save_points(points: textcomp.Table, path: Path) -> None:
    """A row for each target and set, with a column for each metric."""
    rows: dict[tuple[str, str], list[float]] = {}
    for row in points:
        rows.setdefault((row["target"], row["set"]), [row["rate"]]).append(row["distance"])
    lines = (",".join([*pair, *(f"{v:.4f}" for v in values)]) for pair, values in rows.items())
    write_lines(path, [",".join(["target,set,wer", *METRICS]), *lines])


def main() -> None:
    experiments = {each.__name__: each for each in (pipeline, sets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=experiments)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--sentences", type=int, default=24, help="spoken for each target")
    parser.add_argument("--snr", type=float, default=25, help="decibels")
    parser.add_argument(
        "--save", type=Path, help="sets: write the rates and distances to this file"
    )
    parser.add_argument("--rates", type=Path, help="sets: take the rates from such a file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        experiments[options.experiment](corpora(options.data), Path(folder), options)


if __name__ == "__main__":
    main()
