"""The ATR report's experiment on pocketsphinx: does the closer training set recognise better?

The speech is synthetic: flite (from Debian) speaks each test sentence, and white noise is added.
Models come from `lm`, and the word error rates go to `accuracy`.
"""

import argparse
import subprocess
import tempfile
import wave
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pocketsphinx
from rapidfuzz.distance import Levenshtein
from training_data import DATA, corpora, first_tokens, hide, print_table, write_lines

import textcomp
from textcomp.kernels.threads import thread_count
from textcomp.statistics.metrics import CHOOSING_METRIC

SETS = ("atis", "clinc-travel", "clinc-banking", "clinc-home", "bsd", "sotu", "fiction")
TARGETS = (
    *SETS[:3],
    "bsd",
    "clinc-credit_cards",
    "clinc-work",
    "clinc-utility",
    "clinc-auto_and_commute",
)
METRICS = (CHOOSING_METRIC, "word", "content", "bigram", "trigram", "word:jensen-shannon")
METHODS = ("greedy", "moore-lewis", "random")
VOICES = ("awb", "rms", "slt", "kal16")
SAMPLE_SENTENCES = 200  # of each target, for distances and selection; never spoken
SET_TOKENS, TEXTS_PER_SET = 12_000, 12
SELECTED_TOKENS = 6_000


@cache
def dictionary() -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for line in (
        Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text().splitlines()
    ):
        entries.setdefault(line.split()[0].partition("(")[0], []).append(line)
    return entries


def speakable(sentences: list[str]) -> list[str]:
    """The recogniser can only hear words that it can pronounce, and digits are not among them."""
    split = (sentence.split() for sentence in sentences)
    return [" ".join(s) for s in split if 4 <= len(s) <= 16 and all(w in dictionary() for w in s)]


def speak(sentence: str, number: int, snr: float, folder: Path) -> bytes:
    path, voice = folder / "speech.wav", VOICES[number % len(VOICES)]
    subprocess.run(["flite", "-voice", voice, "-t", sentence, "-o", path], check=True)
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16).astype(float)
    level = np.sqrt(np.mean(samples**2)) * 10 ** (-snr / 20)
    noisy = samples + np.random.default_rng(number).normal(0, level, len(samples))
    return noisy.clip(-32768, 32767).astype(np.int16).tobytes()


def train(sentences: list[str], model: Path) -> Path:
    textcomp.lm({"training": sentences}, arpa=model)
    words = sorted({word for sentence in sentences for word in sentence.split()})
    write_lines(model.with_suffix(".dict"), (e for w in words for e in dictionary().get(w, [])))
    return model


def word_errors(model: Path, spoken: list[tuple[str, bytes]]) -> list[int]:
    words = str(model.with_suffix(".dict"))
    decoder = pocketsphinx.Decoder(lm=str(model), dict=words, loglevel="FATAL")
    errors = []
    for sentence, audio in spoken:
        decoder.reinit_feat()
        decoder.start_utt()
        decoder.process_raw(audio, full_utt=True)
        decoder.end_utt()
        heard = decoder.hyp().hypstr if decoder.hyp() else ""
        errors.append(Levenshtein.distance(sentence.split(), heard.split()))
    return errors


def split_corpora(found: dict[str, list[str]], sentences: int):
    """Each target's sample and test sentences, and a pool and sets that have none of them."""
    samples, tests = {}, {}
    for name in TARGETS:
        samples[name], unseen, _ = hide({name: found[name]}, [name], SAMPLE_SENTENCES)
        tests[name] = speakable(unseen)[:sentences]
    taken = {sentence for part in (*samples.values(), *tests.values()) for sentence in part}
    rest = {name: [s for s in corpus if s not in taken] for name, corpus in found.items()}
    sets = {name: first_tokens(hide({name: rest[name]}, [name], 0)[2], SET_TOKENS) for name in SETS}
    return samples, tests, sets, hide(rest, [], 0)[2]


def report_sets(rates: dict, samples: dict, sets: dict, path: Path, save: Path | None) -> None:
    print("Word error rate, % (a star marks the target's own corpus):\n")
    cells = [[t, *(f"{100 * rates[t, s]:.1f}{'*' * (s == t)}" for s in SETS)] for t in TARGETS]
    print_table(["Target", *SETS], cells)
    texts = [
        textcomp.Document(
            f"{name}{n}", "\n".join(own[n::TEXTS_PER_SET]), label=name, layout="lines"
        )
        for name, own in sets.items()
        for n in range(TEXTS_PER_SET)
    ]
    results = []
    for with_own in (True, False):
        rows = [f"{t},{s},{rates[t, s]}" for t in TARGETS for s in SETS if with_own or s != t]
        write_lines(path, ["target,set,wer", *rows])
        results.append(
            textcomp.accuracy(path, target_texts=samples, set_texts=texts, metrics=METRICS)
        )
    paired = {row["metric"]: row["r"] for row in results[0].first if row["view"] == "paired"}
    print("How often the closest set has the lowest error rate:\n")
    print_table(
        ["Metric", "All sets", "Points lost", "Without own corpus", "Points lost", "Paired r"],
        [
            [
                a["metric"],
                *(
                    cell
                    for w in (a, b)
                    for cell in (f"{w['wins']} of {w['targets']}", f"{100 * w['loss']:.1f}")
                ),
                f"{paired[a['metric']]:.2f}",
            ]
            for a, b in zip(results[0]["wins"], results[1]["wins"], strict=True)
        ],
    )
    if save:
        points = {(r["target"], r["set"], r["metric"]): r["distance"] for r in results[0]["points"]}
        rows = [
            ",".join(
                [t, s, *(f"{v:.4f}" for v in (rates[t, s], *(points[t, s, m] for m in METRICS)))]
            )
            for t in TARGETS
            for s in SETS
        ]
        write_lines(save, [",".join(["target,set,wer", *METRICS]), *rows])


def report_selection(rates: dict, errors: dict, words: dict) -> None:
    print(f"Word error rate, %, with {SELECTED_TOKENS:,} tokens chosen from the whole pool:\n")
    lengths = np.concatenate([words[t] for t in TARGETS])
    joined = [np.concatenate([errors[t, method] for t in TARGETS]) for method in METHODS]
    rows = [[t, *(f"{100 * rates[t, method]:.1f}" for method in METHODS)] for t in TARGETS]
    total = [
        f"all {lengths.sum():,} words",
        *(f"{100 * e.sum() / lengths.sum():.1f}" for e in joined),
    ]
    print_table(["Target", *METHODS], [*rows, total])
    draws = np.random.default_rng(0).integers(len(lengths), size=(2000, len(lengths)))
    for method, other in zip(METHODS[1:], joined[1:], strict=True):
        gaps = 100 * (other - joined[0])[draws].sum(axis=1) / lengths[draws].sum(axis=1)
        low, high = np.quantile(gaps, [0.025, 0.975])
        print(f"Greedy's lead over {method}: {low:.1f} to {high:.1f} points (95% bootstrap).")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--sentences", type=int, default=24, help="spoken for each target")
    parser.add_argument("--snr", type=float, default=25, help="decibels")
    parser.add_argument("--jobs", type=int, default=thread_count())
    parser.add_argument("--save", type=Path, help="write the rates and distances to this CSV file")
    options = parser.parse_args()
    samples, tests, sets, rest = split_corpora(corpora(options.data), options.sentences)
    session = textcomp.Session()
    pool, decoding = session.open({"pool": rest}), {}
    workers = ProcessPoolExecutor(options.jobs, get_context("spawn"))
    with tempfile.TemporaryDirectory() as temporary, workers:
        folder = Path(temporary)
        shared = {name: train(own, folder / f"{name}.arpa") for name, own in sets.items()}
        for target, sentences in tests.items():
            spoken = [(s, speak(s, n, options.snr, folder)) for n, s in enumerate(sentences)]
            models = dict(shared)
            for method in METHODS:
                settings = {"tokens": SELECTED_TOKENS, "method": method}
                chosen = session.run("select", {"sample": samples[target]}, pool, **settings).first
                models[method] = train(list(chosen["text"]), folder / f"{target}-{method}.arpa")
            for name, model in models.items():
                decoding[target, name] = workers.submit(word_errors, model, spoken)
        errors = {key: job.result() for key, job in decoding.items()}
        words = {target: [len(s.split()) for s in sentences] for target, sentences in tests.items()}
        rates = {key: sum(counts) / sum(words[key[0]]) for key, counts in errors.items()}
        print(f"Synthetic speech at {options.snr:g} dB, {options.sentences} sentences a target.\n")
        report_sets(rates, samples, sets, folder / "rates.csv", options.save)
    report_selection(rates, errors, words)


if __name__ == "__main__":
    main()
