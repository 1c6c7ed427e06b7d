"""How well the channels and word predictions agree with human listeners and human speech.

python benchmarks/vocabulary_people.py
"""

import numpy as np
import vocabulary_phones
from scipy.stats import spearmanr
from textcomp_plugins.channels import acoustic, articulatory
from vocabulary_data import (
    MEASURED,
    SCORES,
    among,
    arguments,
    both_ways,
    fitted_channel,
    header,
    levenshtein,
    miller_nicely,
    overlap,
    predicted,
    scores,
    vocabularies,
)
from vocabulary_phones import fit_weights

from textcomp.phonetics.costs import CONSTANTS
from textcomp.phonetics.general import general_channel
from textcomp.phonetics.information import Information

VOWELS = (
    "iy",
    "ih",
    "ei",
    "eh",
    "ae",
    "ah",
    "aw",
    "oa",
    "oo",
    "uw",
    "uh",
    "er",
)  # iddata's columns


def listeners(path):
    counts = np.zeros((12, 12))
    for fields in map(str.split, path.read_text().splitlines()):
        if fields and fields[0].endswith(".w"):
            counts[VOWELS.index(fields[0][3:5])] += np.array(fields[2:14], float)
    return counts / counts.sum(axis=1, keepdims=True)


def agreement(ours, theirs):
    worst = len(set(np.argsort(-ours)[:10]) & set(np.argsort(-theirs)[:10]))
    rank, linear = spearmanr(ours, theirs)[0], np.corrcoef(ours, theirs)[0, 1]
    return f"{len(ours)} | {rank:.2f} | {linear:.2f} | {worst}"


data = arguments(__doc__).parse_args().data
default, fitted = articulatory.build("", ()), fitted_channel(data)
measured = acoustic.build(str(data / "phonetics/hillenbrand/vowdata.dat"))
heard = listeners(data / "phonetics/hillenbrand/iddata.dat")
vowels = [acoustic.HILLENBRAND[vowel] for vowel in VOWELS]
study = consonants, similarity = miller_nicely(data)
synthetic = vocabularies(data / "recognition/confusions.csv")
synthetic += vocabularies(MEASURED / "synthetic.csv")
human = vocabularies(MEASURED / "human.csv", "fit")


def consonant_pairs(listeners=None, pairs=slice(None)):
    weights = fit_weights(CONSTANTS, synthetic, human, listeners, pairs)
    return both_ways(among(vocabulary_phones.articulatory(weights), consonants))


folds, held_out = np.random.default_rng(0).permutation(120) % 4, np.zeros(120)
for fold in range(4):
    held_out[folds == fold] = consonant_pairs(study, folds != fold)[folds == fold]

print(header("Listeners | Channel | Pairs | Spearman | Pearson | Of the 10 worst pairs"))
for name, channel in (
    ("acoustic", measured),
    ("articulatory", default),
    ("general", general_channel()),
    ("fitted on flite", fitted),
):
    ours = both_ways(among(channel, vowels))
    print(f"| Hillenbrand | {name} | {agreement(ours, both_ways(heard))} |")
for name, ours in (
    ("articulatory, pairs held out", held_out),
    ("articulatory, fitted without these listeners", consonant_pairs()),
    ("general", both_ways(among(general_channel(), consonants))),
    ("fitted on flite", both_ways(among(fitted, consonants))),
):
    print(f"| Miller and Nicely | {name} | {agreement(ours, both_ways(similarity))} |")

print(header("Hillenbrand's vowels | Errors | Equivalent size"))
for name, rows in (("listeners", heard), ("acoustic channel", among(measured, vowels))):
    size = Information.of_rows(np.full(12, 1 / 12), rows).equivalent_size
    print(f"| {name} | {1 - rows.diagonal().mean():.1%} | {size:.2f} |")

models = {
    "Levenshtein": levenshtein,
    "general": overlap(general_channel()),
    "articulatory": overlap(default),
    "fitted on flite": overlap(fitted),
}
print(header(f"Human speech | Measured errors | Model | {SCORES}"))
for name, prefix in (("AN4, 5 held-out speakers", "test"), ("FSDD digits", "fsdd")):
    spoken = vocabularies(MEASURED / "human.csv", prefix)
    rate = np.mean([vocabulary.error_rate for vocabulary in spoken])
    for label, model in models.items():
        print(f"| {name} | {rate:.1%} | {label} | {scores(spoken, predicted(spoken, model))} |")
