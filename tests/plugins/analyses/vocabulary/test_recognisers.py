"""The default channel, channels from word transcripts, and the level of the rates."""

import csv
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import textcomp

WORDS = ["go", "no", "stop", "start", "lights on", "lights off"]


def error_rate(words, **options):
    return textcomp.vocab(words, **options).first["error_rate"][0]


def confusions(words, **options):
    rows = textcomp.vocab(words, **options)["confusions"]
    return {(row["spoken"], row["heard"]): row["probability"] for row in rows}


@pytest.fixture
def fit(write):
    """Fit and save a channel from pairs of spoken and heard words."""

    def saved(pairs, name="channel.tsv"):
        ref, hyp = ("".join(f"u{n} {p[side]}\n" for n, p in enumerate(pairs)) for side in (0, 1))
        folder = write({"ref": ref, "hyp": hyp})
        textcomp.channel(ref=folder / "ref", hyp=folder / "hyp", words=True, save=folder / name)
        return folder / name

    return saved


def test_the_articulatory_channel_gives_the_figures_of_release_0_1():
    assert error_rate(WORDS, channel="articulatory") == pytest.approx(0.0990726732, abs=1e-9)


@pytest.mark.parametrize("clarity", [0.2, 1, 5])
def test_homophones_stay_inseparable(fit, clarity):
    for channel in ("general", fit([("two", "do"), ("go", "go")])):
        found = textcomp.vocab(["two", "too"], channel=channel, clarity=clarity).first.rows()[0]
        assert (found["equivalent_size"], found["error_rate"]) == pytest.approx((2, 0.5))


@pytest.mark.parametrize("options", [{}, {"model": "positional", "channel": "articulatory"}])
def test_a_measured_error_rate_sets_a_clarity_that_can_be_reused(options):
    words = dict(zip(WORDS, range(1, 7), strict=True))
    found = textcomp.vocab(words, measured_error_rate=0.08, **options)
    assert found.first["error_rate"][0] == pytest.approx(0.08, abs=1e-4)
    note = next(note for note in found.notes if "--clarity" in note)
    clarity = float(note.partition("--clarity ")[2].split()[0].rstrip("."))
    assert error_rate(words, clarity=clarity, **options) == pytest.approx(0.08, abs=1e-3)


def test_a_rate_that_homophones_rule_out_is_refused():
    with pytest.raises(textcomp.TextcompError, match=r"from 50\.0% to 50\.0%"):
        textcomp.vocab(["two", "too"], measured_error_rate=0.1)


@pytest.mark.parametrize(
    "options",
    [{"measured_error_rate": 12}, {"clarity": 0}, {"clarity": 2, "measured_error_rate": 0.1}],
)
def test_bad_levels_are_refused(options):
    with pytest.raises(textcomp.UsageError):
        textcomp.vocab(WORDS, **options)


@pytest.mark.parametrize("model", ["overlap", "positional"])
@pytest.mark.parametrize("place", ["channel.tsv", "lab.duckdb:mine"])
def test_a_fitted_channel_borrows_the_phones_that_it_lacks(fit, model, place):
    channel = fit([("go", "go"), ("no", "go"), ("wet", "wet"), ("letter", "letter")] * 5, place)
    found = textcomp.vocab(["weather", "wetter", "go"], channel=channel, model=model)
    assert any("lacks DH" in note for note in found.notes)
    rivals = {row["word"]: row["heard_as"] for row in found["words"]}
    assert rivals["weather"] == "wetter"


def test_a_fitted_channel_borrows_the_phones_of_another_language(fit):
    found = confusions(["dich", "dick", "Ofen"], channel=fit([("go", "no")]), language="de")
    assert 0.4 > found["dich", "dick"] > found["dich", "Ofen"]


def test_a_matrix_borrows_nothing(write):
    channel = write({"c.csv": ",G,OW\nG,9,1\nOW,1,9\n"}) / "c.csv"
    with pytest.raises(textcomp.TextcompError, match="lacks the phone 'N'"):
        textcomp.vocab(["go", "no"], channel=channel)


def test_vowel_length_keeps_words_apart_outside_english(write, fit):
    lexicon = write({"fi.dict": "tuli\tt u l i\ntuuli\tt uː l i\n"}) / "fi.dict"
    for channel in ("general", "articulatory", fit([("two", "two"), ("lee", "lee")])):
        assert error_rate(["tuli", "tuuli"], lexicon=lexicon, channel=channel) < 0.45


def test_transcripts_move_the_prediction_towards_their_errors(fit):
    right = [(word, word) for word in ("pat", "bat", "cat", "sat")] * 50
    words, errors = ["pin", "bin", "sin"], {}
    for wrong in ("bat", "sat"):
        errors[wrong] = confusions(words, channel=fit(right + [("pat", wrong)] * 30))
    assert errors["sat"]["pin", "sin"] > 2 * errors["bat"]["pin", "sin"]
    assert errors["bat"]["pin", "bin"] > errors["sat"]["pin", "bin"]
    assert error_rate(WORDS, channel=fit(right)) < error_rate(WORDS)


@pytest.mark.parametrize(
    ("folder", "fitted", "precision", "points"),
    [
        ("recognition", False, 0.35, 6),
        ("recognition-neural", False, 0.44, 6),
        ("recognition-neural", True, 0.48, 6),
        ("recognition-neural/people", True, 0.08, 4),
    ],
)
def test_it_follows_real_recognisers(data, tmp_path, folder, fitted, precision, points):
    """A guard against regressions. The benchmark has the held-out figures."""
    folder, channel = data / folder, tmp_path / "c.tsv" if fitted else "general"
    if fitted:
        textcomp.channel(
            ref=folder / "words.ref", hyp=folder / "words.hyp", words=True, save=channel
        )
    measured = defaultdict(Counter)
    with (folder / "confusions.csv").open() as file:
        for row in csv.DictReader(file):
            measured[row["vocabulary"]][row["spoken"], row["heard"]] += int(row["count"])
    twice, chances, gaps = [], [], []
    for counts in measured.values():
        words = sorted({spoken for spoken, _ in counts})
        found = confusions(words, channel=channel)
        for a, b in combinations(words, 2):
            twice.append(counts[a, b] + counts[b, a] >= 2)
            chances.append(found[a, b] + found[b, a])
        right = sum(counts[word, word] for word in words) / counts.total()
        gaps.append(sum(found.values()) / len(words) - (1 - right))
    assert average_precision_score(twice, chances) > precision
    assert 100 * np.abs(gaps).mean() < points


def test_a_large_class_is_no_easier_to_mishear_than_its_members():
    words = ["sat", "bat"]  # they differ in segment type, so merging loses nothing here
    assert error_rate(words, classes="segments") < 3 * error_rate(words)
