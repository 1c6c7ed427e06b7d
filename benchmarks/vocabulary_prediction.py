"""How well the word models predict five sets of measured confusions, cross-validated by word.

python benchmarks/vocabulary_prediction.py
"""

import numpy as np
from textcomp_plugins.word_models.positional import Positional
from vocabulary_data import (
    FOLDS,
    MEASURED,
    SCORES,
    arguments,
    by_fold,
    drawn_vocabularies,
    fitted_channel,
    header,
    large_recognisers,
    levenshtein,
    listeners,
    overlap,
    predicted,
    rank_scores,
    scores,
    vocabularies,
)
from vocabulary_general import NEURAL, Training
from vocabulary_phones import fit_constants

from textcomp.phonetics.articulation import articulatory_channel
from textcomp.phonetics.calibration import calibrated
from textcomp.phonetics.costs import phone_costs
from textcomp.phonetics.general import general_channel
from textcomp.phonetics.overlap import Overlap
from textcomp.phonetics.word_costs import word_costs

data = arguments(__doc__).parse_args().data
training, phones = Training(data), fitted_channel(data)
sphinx = {
    "PocketSphinx": vocabularies(data / "recognition/confusions.csv"),
    "PocketSphinx, second set": vocabularies(MEASURED / "synthetic.csv"),
}
general = [training.fit_both(fold) for fold in range(FOLDS)]
weights = [general[k] | {"transcripts": training.fit_trust(general, k)} for k in range(FOLDS)]
everything = [each for measured in sphinx.values() for each in measured]
constants = [fit_constants(phones, everything, fold) for fold in range(FOLDS)]


def of_words(channels):
    pairs = zip(channels, weights, strict=True)
    return by_fold([overlap(channel, word_costs(channel, own)) for channel, own in pairs])


def error_rate(model):
    rows = model.matrix()
    return 1 - (rows.diagonal() / rows.sum(axis=1)).mean()


def error_after_one_measurement(measured):
    """The mean error on the other vocabularies, with the clarity set from each in turn."""
    models = [Overlap(each.words, general_channel()) for each in measured]
    rates, gaps = np.array([each.error_rate for each in measured]), []
    for at in np.flatnonzero(rates > 0):
        clarity = calibrated(models[at], rates[at], error_rate).options.clarity
        found = np.array([error_rate(model.at_clarity(clarity)) for model in models])
        gaps.append(np.delete(abs(found - rates), at).mean())
    return 100 * np.mean(gaps)


everywhere = {
    "Levenshtein": levenshtein,
    "articulatory": overlap(articulatory_channel("articulatory", ())),
    "general": of_words([general_channel((), own["general"]) for own in general]),
}
of_phones = {
    "fitted": by_fold([overlap(phones, phone_costs(phones, own)) for own in constants]),
    "fitted, positional": lambda words: Positional(words, phones).matrix(),
}
closed = {name: (measured, of_phones) for name, measured in sphinx.items()}
for name, folder in NEURAL.items():
    fitted = {"fitted": of_words(training.channels[name])}
    closed[name] = (vocabularies(data / folder / "confusions.csv"), fitted)
    closed[f"{name}, 60 drawn lists"] = (drawn_vocabularies(data / folder, 60, seed=1), fitted)
print(header(f"Recogniser | Measured errors | Model | {SCORES}"))
for name, (measured, own) in closed.items():
    rate = np.mean([each.error_rate for each in measured])
    for label, model in (everywhere | own).items():
        print(f"| {name} | {rate:.1%} | {label} | {scores(measured, predicted(measured, model))} |")

print(header("Heard by | Pairs | Words | Model | Mean reciprocal rank | In the top 10"))
for name, found in (("Listeners", listeners(data)), ("Recognisers", large_recognisers(data))):
    for label, model in everywhere.items():
        sizes = f"{len(found.counts):,} | {len(found.words):,}"
        print(f"| {name} | {sizes} | {label} | {rank_scores(found, model)} |")

print(header("Shipped weights, clarity from one list | Mean error on the others, points"))
for name in ("PocketSphinx", *NEURAL):
    print(f"| {name} | {error_after_one_measurement(closed[name][0]):.1f} |")

checks = vocabularies(MEASURED / "checks.csv")
shipped = {"general": overlap(general_channel()), "fitted": overlap(phones)}
print(header(f"Never fitted on | Words | Measured errors | {' | '.join(shipped)}"))
for each in checks:
    rates = [1 - predicted([each], model)[0].diagonal().mean() for model in shipped.values()]
    cells = " | ".join(f"{rate:.1%}" for rate in (each.error_rate, *rates))
    print(f"| {each.name} | {len(each.words)} | {cells} |")
print(header(f"Model, on those lists together | {SCORES}"))
for label, model in ({"Levenshtein": levenshtein} | shipped).items():
    print(f"| {label} | {scores(checks, predicted(checks, model))} |")
