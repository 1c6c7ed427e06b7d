import gzip
import math
import shutil
import subprocess
import sys
from pathlib import Path

import kenlm
import numpy as np
import pocketsphinx
import pytest

import textcomp
from textcomp import TextcompError

LMPLZ = shutil.which("lmplz") or shutil.which("lmplz", path=Path(sys.executable).parent)


def read_arpa(path):
    rows = [line.split("\t") for line in path.read_text().splitlines() if "\t" in line]
    return {tuple(row[1].split()): (float(row[0]), float([*row, 0][2])) for row in rows}


def backed_off(model, gram):
    if gram in model:
        return model[gram][0]
    return model.get(gram[:-1], (0, 0))[1] + backed_off(model, gram[1:])


def trained(sentences, tmp_path, **options):
    path = tmp_path / "model.arpa"
    return textcomp.lm({"train": sentences}, arpa=path, **options), path


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_the_file_gives_the_reported_scores(talk, tmp_path, order):
    test = talk("air", 20, seed=1)
    result, path = trained(talk("air", 300), tmp_path, test={"t": test}, order=order)
    model, expected = read_arpa(path), []
    for sentence in test:
        words = ("<s>", *(w if (w,) in model else "<unk>" for w in sentence.split()), "</s>")
        ends = range(2, len(words) + 1)
        expected.append(sum(backed_off(model, words[max(0, e - order) : e]) for e in ends))
    assert result["sentences"]["log10_probability"] == pytest.approx(expected, abs=1e-5)
    [scores], words = result["scores"], " ".join(test).split()
    assert scores["perplexity"] == pytest.approx(10 ** (-sum(expected) / (len(words) + 20)))
    assert scores["oov_rate"] == sum((w,) not in model for w in words) / len(words) > 0


@pytest.mark.parametrize("order", [1, 3, 6])
def test_the_databases_counts_cover_each_word_once(talk, order):
    text = {"a": talk("air", 40), "b": ["one", "one two"]}
    [counted], [scored] = (textcomp.lm(text, order=order, test=t).first for t in (None, text))
    assert counted | {"text": "test", "in_training": 42} == pytest.approx(scored)


@pytest.mark.parametrize(("count", "order"), [(20, 3), (3000, 3), (300, 5)])
def test_kenlm_agrees(talk, tmp_path, count, order):
    test = talk("air", 30, seed=1)
    result, path = trained(talk("air", count), tmp_path, test={"t": test}, order=order)
    expected = list(map(kenlm.Model(str(path)).score, test))
    assert result["sentences"]["log10_probability"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.skipif(not LMPLZ, reason="needs KenLM's lmplz: run .ci/install-lmplz")
@pytest.mark.parametrize("order", [2, 3, 4])
def test_lmplz_estimates_the_same_model(talk, tmp_path, order):
    sentences = talk("air", 400)
    ours = read_arpa(trained(sentences, tmp_path, order=order)[1])
    command = [LMPLZ, "-o", str(order), "-S", "50M", "--arpa", tmp_path / "theirs.arpa"]
    subprocess.run(command, input="\n".join([*sentences, ""]), text=True, check=True)
    theirs = read_arpa(tmp_path / "theirs.arpa")
    assert ours.keys() == theirs.keys()
    for gram in ours.keys() - {("<s>",)}:
        assert ours[gram] == pytest.approx(theirs[gram], abs=2e-3)


def assert_oracles_agree(result, path):
    """KenLM and pocketsphinx load the file, and give each known sentence its reported score."""
    ken, sphinx = kenlm.Model(str(path)), pocketsphinx.NGramModel.readfile(str(path))
    known = [row for row in result["sentences"] if not row["oov"]]
    assert known
    for row in known:
        words = ["<s>", *row["text"].split(), "</s>"]
        units = sum(sphinx.prob(words[:n][::-1][: ken.order]) for n in range(2, len(words) + 1))
        assert row["log10_probability"] == pytest.approx(units * math.log10(1.0001), abs=2e-3)
    expected = list(map(ken.score, result["sentences"]["text"]))
    assert result["sentences"]["log10_probability"] == pytest.approx(expected, abs=1e-4)


def assert_sums_to_one(model, step=1):
    words, order = [gram for gram in model if len(gram) == 1], max(map(len, model))
    for context in [(), *(gram for gram in model if len(gram) < order)][::step]:
        assert sum(10 ** backed_off(model, context + w) for w in words) == pytest.approx(1, 1e-5)


@pytest.mark.parametrize("name", ["m.arpa", "m.arpa.gz"])
def test_recognisers_load_the_file(talk, tmp_path, name):
    test = [*talk("air", 15), "air1 common1 air2 air1 air1 common3"]
    result = textcomp.lm(talk("air", 300), test={"t": test}, arpa=tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")
    assert_oracles_agree(result, tmp_path / name)


@pytest.mark.parametrize("of", ["word", "pos"])
def test_twenty_sentences_or_tags_give_a_valid_model(training, tmp_path, of):
    lines = (training / "target.txt").read_text().splitlines()
    result, path = trained([*lines[:10], *lines[:10]], tmp_path, of=of)
    assert any("stand in" in note for note in result.notes)
    assert_sums_to_one(read_arpa(path))


def test_a_fixed_vocabulary_is_the_models(tmp_path):
    options = {"vocabulary": {"v": ["a", "b", "never"]}, "test": {"t": ["a never c"]}}
    result, path = trained(["a b c", "a d"], tmp_path, **options)
    model = read_arpa(path)
    assert {g[0] for g in model} == {"a", "b", "never", "<s>", "</s>", "<unk>"}
    assert ("a", "<unk>") in model
    assert result["oov"].rows() == [{"word": "c", "count": 1}]


def test_a_database_gives_the_same_file_as_its_texts(cli, training, tmp_path):
    database, pool = tmp_path / "d.duckdb", training / "pool"
    for name in ("kitchen", "travel"):
        assert cli("add", database, pool / name, "--corpus", name).status == 0
    cli("lm", database, "--corpus", "travel", "--arpa", tmp_path / "a")
    cli("lm", pool / "travel", "--arpa", tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_bad_input(cli, write):
    folder = write({"a.txt": "Some words.", "empty.txt": "..."})
    assert "test text is empty" in cli("lm", folder / "a.txt", "--test", folder / "empty.txt").err
    assert cli("lm", folder / "a.txt", "--order", 0).status == 2
    assert cli("lm", folder / "a.txt", "--arpa", folder / "a.txt").status != 0
    assert (folder / "a.txt").read_text() == "Some words."


@pytest.mark.parametrize(
    ("command", "flag"), [("lm", "--arpa"), ("lm", "--lexicon"), ("pcfg", "--save")]
)
def test_inputs_and_databases_are_never_overwritten(cli, write, command, flag):
    folder = write({"a.txt": "go home", "b.txt": "go home\n", "g.cfg": "S -> 'go' 'home'"})
    assert cli("add", folder / "d.duckdb", folder / "a.txt", "--corpus", "a").status == 0
    before = {path: path.read_bytes() for path in folder.iterdir()}
    more = ["--grammar", folder / "g.cfg"] if command == "pcfg" else ["--mix", folder / "g.cfg"]
    run = [command, folder / "a.txt", "--test", folder / "b.txt", *more, flag]
    assert [cli(*run, path).status for path in before] == [1] * len(before)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert cli(*run, folder / "new").status == 0


def test_the_model_is_the_same_in_parts_and_blocks(talk, tmp_path, monkeypatch, either_mode):
    text = talk("air", 60)
    whole = trained(text, tmp_path, order=4)[1].read_bytes()
    for name in ("counts.PART_ROWS", "model.BLOCK_ROWS", "arpa_writing.BLOCK_LINES"):
        monkeypatch.setattr(f"textcomp.language_models.{name}", 7)
    assert trained(text, tmp_path, order=4)[1].read_bytes() == whole


def words_of(path):
    return {gram[0] for gram in read_arpa(path) if len(gram) == 1} - {"<s>", "</s>", "<unk>"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("words.txt", "<eps> 0\n!SIL 1\n<UNK> 2\nan 3\nat 4\nx-ray 5\na.m. 6\n#0 7\n<s> 8\n"),
        ("lexicon.txt", "[noise] NSN\nan AE N\nat AE T\nx-ray EH K S R EY\na.m. EY EH M\n"),
        ("my.dict", ";;; mine\nAN  AE1 N\nAN(2)  AH0 N\nAT  AE1 T\nX-RAY  EH1 K S\nA.M.  EY2 M\n"),
        ("mfa.txt", "an\t1.0\tæ n\nat\t0.9\tæ t\nx-ray\t1\tɛ k s ɹ eɪ\na.m.\t1\teɪ ɛ m\n"),
        ("list", "\ufeffAn\r\nat\r\n\r\nX-ray \r\na.m.\r\n"),
    ],
)
def test_listed_words_stay_whole(write, tmp_path, name, content):
    text = ["An X-ray, at 9 a.m.", "(an x-ray)."]
    result, path = trained(text, tmp_path, vocabulary=write({name: content}) / name)
    assert words_of(path) == {"an", "at", "x-ray", "a.m."}
    assert {("an", "x-ray", "at"), ("<unk>", "a.m.", "</s>"), ("x-ray", "</s>")} <= {
        *read_arpa(path)
    }
    assert (result.first["tokens"][0], result.first["oov"][0]) == (7, 1)


def test_test_sentences_in_the_training_text_are_counted():
    result = textcomp.lm(
        {"a": ["go home", "go on"]}, test={"t": ["Go home!", "go", "go home", "x"]}
    )
    assert result.first["in_training"][0] == 2
    assert result["sentences"]["in_training"].tolist() == [True, False, True, False]
    assert "2 of the 4 test sentences" in result.headline


@pytest.mark.parametrize("name", ["test.arpa", "test_nounk.arpa"])
def test_kenlms_own_samples_score_as_in_kenlm(data, name):
    [path] = (data / "formats/arpa").glob(name + "*")
    random = np.random.default_rng(0)
    grams = [" ".join(gram) for gram in read_arpa(path) if "<" not in "".join(gram)]
    test = ["a " + " ".join(random.choice([*grams, "zebra"], 4)) for _ in range(200)]
    found = textcomp.lm(path, test={"t": test}, lines=True)["sentences"]
    expected = list(map(kenlm.Model(str(path)).score, found["text"]))
    assert found["log10_probability"] == pytest.approx(expected, abs=1e-3)


ARPA = """A comment, as CMU's toolkit writes one.

\\data\\
ngram 1 = 5
ngram 2=2
ngram 3=2

\\1-grams:
-99 <s> -0.5
-0.7 </s>
-0.6 GO 0.1
-0.5 X-RAY -0.2
-1.5e0 <UNK>

\\2-grams:
-0.3 <s> GO -0.4
-0.2 X-RAY </s>

\\3-grams:
-0.1 <s> GO X-RAY
-0.4 GO GO GO

\\end\\"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.arpa", ARPA),
        ("m.lm", ARPA.replace("\n", "\r\n")),
        ("m.gz", gzip.compress(ARPA.encode())),
    ],
)
def test_a_model_with_gaps_capitals_and_spaces_loads(write, tmp_path, name, content, either_mode):
    test, copy = {"t": ["Go x-ray.", "go go go zebra"]}, tmp_path / "copy.arpa"
    expected = [-0.3 - 0.1 - 0.2, -0.3 - (0.4 - 0.1 + 0.6) - 0.4 + (0.1 - 1.5) - 0.7]
    for source, arpa in [(write({name: content}) / name, copy), (copy, None)]:
        result = textcomp.lm(source, test=test, arpa=arpa)
        assert result["sentences"]["log10_probability"] == pytest.approx(expected)
    assert words_of(copy) == {"GO", "X-RAY"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\end\\", "", "cut short"),
        ("-0.2 X-RAY </s>\n", "", "promises"),
        ("-0.2 X-RAY </s>", "-0.2 STOP </s>", ":17: expected"),
        ("-0.6 GO", "GO -0.6", ":11: expected"),
        ("-0.6 GO", "nan GO", ":11: expected"),
        ("GO GO GO", "GO GO", ":21: expected"),
    ],
)
def test_a_damaged_model_is_refused(write, old, new, message, either_mode):
    with pytest.raises(TextcompError, match=message):
        textcomp.lm(write({"m.arpa": ARPA.replace(old, new)}) / "m.arpa")


@pytest.fixture
def background(talk, tmp_path):
    textcomp.lm(talk("sea", 400), order=2, arpa=tmp_path / "sea.arpa")
    return tmp_path / "sea.arpa"


def test_a_mixture_has_the_weighted_mean_of_each_ngram(talk, tmp_path, background):
    text, test = talk("air", 100), {"t": [*talk("air", 9), *talk("sea", 9), "air1 sea1 zebra"]}
    parts = read_arpa(trained(text, tmp_path)[1]), read_arpa(background)
    result, path = trained(text, tmp_path, mix=background, weights=[3, 1], test=test)
    mixed = read_arpa(path)
    assert mixed.keys() == parts[0].keys() | parts[1].keys()

    def own(part, gram):
        known = tuple(word if (word,) in part else "<unk>" for word in gram)
        return 10 ** backed_off(part, known) * (gram[-1:] in part)

    for gram in mixed.keys() - {("<s>",)}:
        mean = 0.75 * own(parts[0], gram) + 0.25 * own(parts[1], gram)
        assert 10 ** mixed[gram][0] == pytest.approx(mean, 1e-5)
    assert_sums_to_one(mixed, 7)
    assert_oracles_agree(result, path)


def test_fitted_weights_ignore_the_test_text_and_suit_unseen_text(talk, background):
    text = talk("air", 150) + talk("sea", 50, seed=1)
    unseen = {"t": talk("air", 450, seed=2) + talk("sea", 150, seed=2)}
    fitted, other = (textcomp.lm(text, mix=background, test=t) for t in (unseen, talk("sea", 9)))
    assert fitted["weights"].rows() == other["weights"].rows()
    grid = [
        textcomp.lm(text, mix=background, weights=[w, 1 - w], test=unseen).first["perplexity"][0]
        for w in (0.3, 0.5, 0.7, 0.8, 0.9, 0.99)
    ]
    assert fitted.first["perplexity"][0] < 1.01 * min(grid)
    steered = textcomp.lm(text, mix=background, held_out=talk("sea", 50, seed=3))
    assert steered["weights"]["weight"][0] < 0.4 < fitted["weights"]["weight"][0]
    with pytest.raises(textcomp.UsageError, match="all of --test"):
        textcomp.lm(text, mix=background, held_out=unseen, test=unseen)


def test_models_in_other_cases_share_their_words(write, tmp_path):
    path = trained(["go home", "x-ray"], tmp_path, mix=write({"m.arpa": ARPA}) / "m.arpa")[1]
    assert words_of(path) == {"go", "home", "x-ray"}


def test_a_vocabulary_narrows_a_loaded_model(background, tmp_path):
    textcomp.lm(background, vocabulary=["sea1 sea2 common1 new"], arpa=tmp_path / "m.arpa")
    assert words_of(tmp_path / "m.arpa") == {"sea1", "sea2", "common1"}
    assert_sums_to_one(read_arpa(tmp_path / "m.arpa"))


@pytest.mark.parametrize("most", [310, 600, 1500])
def test_a_pruned_model_has_the_size_and_is_valid(talk, tmp_path, most):
    text, test = talk("air", 500), {"t": talk("air", 30, seed=1)}
    whole = read_arpa(trained(text, tmp_path, order=4)[1])
    result, path = trained(text, tmp_path, order=4, prune=most, test=test)
    pruned = read_arpa(path)
    assert len(pruned) == result["ngrams"]["ngrams"].sum() == most
    assert all(gram[1:] in pruned and gram[:-1] in pruned for gram in pruned if gram[1:])
    assert pruned.keys() <= whole.keys()
    assert_sums_to_one(pruned, 5)
    assert_oracles_agree(result, path)


def test_pruning_to_the_words_leaves_their_frequencies(tmp_path):
    text = ["san francisco"] * 400 + [f"{word} day" for word in "abcdefgh"] * 5
    model = read_arpa(trained(text, tmp_path, prune=14)[1])
    assert 10 ** model["francisco",][0] == pytest.approx(400 / 1320, abs=0.02)


def test_marks_are_no_words(tmp_path):
    path = trained(["<s> the lamp <unk> is on </s>", "[noise] the <UNK>"], tmp_path)[1]
    assert words_of(path) == {"the", "lamp", "is", "on"}
    assert {("<s>", "the", "<unk>"), ("lamp", "<unk>", "is")} <= read_arpa(path).keys()


def test_marks_and_typography_are_not_read_aloud(tmp_path):
    text = ["<s> pay *5%* -- now and/or <unk> [noise] 1/2 </s>", "an mp3"]
    path = trained(text, tmp_path, spell_numbers=True, lines=True)[1]
    assert {"pay", "five", "percent", "now", "and", "or", "half"} <= words_of(path)
    assert not {"s", "unk", "noise", "star", "slash", "minus"} & words_of(path)


def test_a_model_is_never_trained_on():
    with pytest.raises(TextcompError, match="is an ARPA model"):
        textcomp.lm({"piped": ARPA})


def test_a_model_is_never_scored_as_text():
    with pytest.raises(TextcompError, match="is an ARPA model"):
        textcomp.lm({"text": "the lamp is on"}, test={"model": ARPA})


def test_pruning_below_the_vocabulary_is_refused():
    with pytest.raises(TextcompError, match="words alone are 6"):
        textcomp.lm(["a b c"], prune=5)


def test_the_lexicon_and_spelt_numbers_serve_a_recogniser(tmp_path):
    lexicon = tmp_path / "m.dict"
    text = ["Pay $3 million.", "Read 21 zorblings."]
    result, path = trained(text, tmp_path, spell_numbers=True, lexicon=lexicon, test=["pay 21"])
    words = {"pay", "three", "million", "dollars", "read", "twenty", "one", "zorblings"}
    assert (words_of(path), result.first["oov"][0]) == (words, 0)
    entries = {line.split()[0] for line in lexicon.read_text().splitlines()}
    assert entries == words | {"read(2)", "twenty(2)", "dollars(2)"}
    decoder = pocketsphinx.Decoder(lm=str(path), dict=str(lexicon))
    assert all(map(decoder.lookup_word, words))


def test_order_is_refused_for_a_model_that_is_only_loaded(cli, write):
    folder = write({"a.txt": "the lamp is on\n"})
    assert cli("lm", folder / "a.txt", "--arpa", folder / "a.arpa").status == 0
    assert "--prune" in cli("lm", folder / "a.arpa", "--order", "2").err
    assert cli("lm", folder / "a.arpa", "--order", "3").status == 0
