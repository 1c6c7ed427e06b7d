"""How well `match` understands commands and rejects other speech.

python benchmarks/matching judge             # each grammar under weights fitted on the others
python benchmarks/matching fit               # writes textcomp/matching/weights.json
python benchmarks/matching listen WHISPER    # transcribes heard/ again; about ten minutes
python benchmarks/matching voices            # the default voices against people
"""

import argparse
import csv
import gzip
import json
import re
from collections import Counter, defaultdict
from itertools import chain, pairwise

import numpy as np
from fitting import SHARES, examples, fit_hearing, fit_rejection, use_hearing
from sets import DATA, GRAMMARS, HERE, command_set, rows_of

import textcomp
from textcomp.matching.interpreter import WEIGHTS_FILE, Matching, shipped_weights
from textcomp.matching.outcomes import RIGHT, WRONG, is_meant, outcome
from textcomp.vocabularies.lexicons import spoken_key

KITCHEN = DATA / "coffee/kitchen.wav"


def fit(options) -> None:
    count_requests()
    sets, weights = [command_set(name, "val") for name in GRAMMARS], shipped_weights()
    if options.hearing:
        weights["hearing"] = fit_hearing(sets, weights["hearing"])
        use_hearing(sets, weights["hearing"])
    weights["rejection"] = fit_rejection([row for each in sets for row in examples(each)])
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")


def count_requests() -> None:
    """Words and pairs of words. A full stop stands before and after each request."""
    clinc = json.loads(gzip.decompress((DATA / "clinc/data_full.json.gz").read_bytes()))
    counts = Counter()
    for words in (spoken_key(text).split() for text, _ in clinc["train"]):
        counts.update([*words, *map(" ".join, pairwise([".", *words, "."]))])
    kept = sorted(key for key, n in counts.items() if n >= 2 and re.fullmatch("[a-z'. ]+", key))
    text = "".join(f"{key}\t{counts[key]}\n" for key in kept)
    WEIGHTS_FILE.with_name("requests.tsv").write_text(text)


def judge(options) -> None:
    fitted_on = {name: examples(command_set(name, "val")) for name in GRAMMARS}
    chances = defaultdict(list)  # each a probability, whether the match is right, and a weight
    other_odds = Matching.other_speech / (1 - Matching.other_speech)
    print("| Commands | Speech | Exact | Right | Wrong | Others accepted |\n" + "| --- " * 6 + "|")
    for name in GRAMMARS:
        each = command_set(name, "test")
        others = [row for other, own in fitted_on.items() if other != name for row in own]
        if not options.shipped:
            each.interpreter.weights = shipped_weights() | {"rejection": fit_rejection(others)}
        accepted, size = [], sum(map(len, each.commands.values()))
        for kind, own in each.others.items():
            matches = [each.interpreter.match(text) for text, _ in own]
            accepted.append(f"{kind} {np.mean(list(map(bool, matches))):.1%}")
            weight = other_odds * SHARES[kind] / sum(SHARES.values()) * size / len(own)
            chances["With other speech"] += [(one.probability, False, weight) for one in matches]
        for source, own in each.commands.items():
            pairs = [(each.interpreter.match(text), meant) for text, meant in own]
            for log in ("With other speech", "Commands alone"):
                chances[log] += [(one.probability, is_meant(one, meant), 1) for one, meant in pairs]
            exact = np.mean([match.exact and is_meant(match, meant) for match, meant in pairs])
            outcomes = Counter(outcome(*pair) for pair in pairs)
            rates = (exact, outcomes[RIGHT] / len(own), outcomes[WRONG] / len(own))
            cells = [name, f"{len(own)}, {source}", *(f"{rate:.1%}" for rate in rates)]
            print("|", " | ".join(cells), "|", ", ".join(accepted), "|")
        each.interpreter.matching = Matching(other_speech=0)
        for text, meant in chain(*each.commands.values()):
            one = each.interpreter.match(text)
            chances["Alone, --other-speech 0"].append((one.probability, is_meant(one, meant), 1))
    for log, rows in chances.items():
        print(f"\n{log}:")
        for low, high in pairwise((0, 0.3, 0.5, 0.7, 0.9, 1.01)):
            own = np.array([row for row in rows if low <= row[0] < high])
            probability, right = np.average(own[:, :2], axis=0, weights=own[:, 2])
            print(f"{len(own)} at {probability:.2f} are {right:.2f} right")


def listen(options) -> None:
    """The same commands, voices and noise levels as before."""
    for name in GRAMMARS:
        rows, groups = rows_of(path := HERE / f"heard/{name}.csv"), defaultdict(list)
        for row in rows:
            groups[row["voice"], float(row["snr"])].append(row)
        for (voice, snr), own in groups.items():
            settings = {"recogniser": f"whisper:{options.whisper}", "noise": KITCHEN, "snr": snr}
            trials = textcomp.listen([row["said"] for row in own], voice=voice, **settings)[
                "trials"
            ]
            heard = dict(zip(trials["said"], trials["heard"], strict=True))
            for row in own:
                row["heard"] = heard[row["said"]]
        with path.open("w", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([rows[0], *map(dict.values, rows)])


def voices(options) -> None:
    """How often the transcript of a coffee order lacks each word of its slots."""
    from scipy.stats import spearmanr

    coffee = command_set("coffee", "val")
    lost = {source: defaultdict(list) for source in ("voices", "people, tiny")}
    for source, words in lost.items():
        for text, meant in coffee.commands[source]:
            for word in set(" ".join(meant[0].slots.values()).split()):
                words[word].append(word not in coffee.interpreter.parser.keys(text))
    sides = lost.values()
    common = [word for word in lost["voices"] if all(len(side[word]) >= 10 for side in sides)]
    rates = np.array([[np.mean(side[word]) for side in sides] for word in common])
    print(f"{len(common)} words: Spearman {spearmanr(rates).statistic:.2f}")
    print("Mean rates: voices {:.1%}, people {:.1%}".format(*rates.mean(axis=0)))


if __name__ == "__main__":
    steps = {step.__name__: step for step in (judge, fit, listen, voices)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("step", choices=steps)
    parser.add_argument("whisper", nargs="?", default="tiny", help="a size, or a model's folder")
    parser.add_argument("--hearing", action="store_true", help="fit: the search's weights too")
    parser.add_argument("--shipped", action="store_true", help="judge: under the shipped weights")
    options = parser.parse_args()
    steps[options.step](options)
