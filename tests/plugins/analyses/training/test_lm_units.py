"""Models in a decoder's own units: capitals, characters and pieces."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import kenlm
import numpy as np
import pytest
import sentencepiece

import textcomp
from textcomp import TextcompError

LMPLZ = shutil.which("lmplz") or shutil.which("lmplz", path=Path(sys.executable).parent)
CTC_PYTHON = os.environ.get("TEXTCOMP_PYCTCDECODE_PYTHON")
MARKERS = {"<s>", "</s>", "<unk>"}


def entries(path):
    rows = [line.split("\t") for line in path.read_text().split("\n") if "\t" in line]
    return {tuple(row[1].split(" ")): (float(row[0]), float([*row, 0][2])) for row in rows}


@pytest.fixture
def train(tmp_path):
    def model(source, **options):
        if isinstance(source, list):
            (tmp_path / "text.txt").write_text("\n".join([*source, ""]))
            source, options = tmp_path / "text.txt", {"lines": True} | options
        textcomp.lm(source, arpa=tmp_path / "m.arpa", **options)
        return entries(tmp_path / "m.arpa")

    return model


def units(model):
    return {gram[0] for gram in model if len(gram) == 1} - MARKERS


@pytest.fixture(scope="module")
def requests(training):
    lines = (x for p in sorted(training.glob("pool/*/*.txt")) for x in p.read_text().splitlines())
    return [
        " ".join("".join(c for c in x.lower() if c.isalpha() or c == " ").split()) for x in lines
    ]


@pytest.mark.parametrize("options", [{}, {"keep_case": True}, {"tokenizer": "whitespace"}])
def test_a_text_in_capitals_gives_a_model_in_capitals(train, options):
    model = train(["PAY 20 DOLLARS", "PAY MY BILL <unk>"], spell_numbers=True, **options)
    assert units(model) == {"PAY", "TWENTY", "DOLLARS", "MY", "BILL"}


def test_capitals_hold_for_a_database_the_test_text_a_mixture_and_the_lexicon(train, tmp_path):
    textcomp.add(tmp_path / "d.duckdb", {"a": ["PAY US", "PAY MY BILL"]})
    textcomp.lm(["Call home"], arpa=tmp_path / "other.arpa")
    options = {"mix": tmp_path / "other.arpa", "lexicon": tmp_path / "m.dict"}
    model = train(tmp_path / "d.duckdb", **options)
    assert units(model) == {"PAY", "US", "MY", "BILL", "CALL", "HOME"}
    assert "US AH S" in (tmp_path / "m.dict").read_text().splitlines()
    assert textcomp.lm(tmp_path / "d.duckdb", test=["Pay my bill."]).first["oov"][0] == 0


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("Pay NASA now", {}, "pay nasa now"),
        ("Pay NASA now", {"case": "keep"}, "Pay NASA now"),
        ("Maße Masse", {"case": "upper"}, "MASSE"),
        ("iyi ılık", {"case": "upper", "language": "tr"}, "İYİ ILIK"),
        ("PAY NOW", {"case": "lower"}, "pay now"),
        ("A | [NOISE]", {"case": "lower", "tokenizer": "whitespace"}, "a | [NOISE]"),
    ],
)
def test_case_sets_the_letter_case(train, text, options, expected):
    assert units(train([text], **options)) == set(expected.split())


PREPARED = ["I ' M | H E R E", "▁ ▁$ ĳ", "| ▁", "a. B ! ﬁ\xa0x ² [noise] Mr. x", "I ' M | H E R"]


def test_the_whitespace_tokenizer_changes_nothing(train):
    model = train(PREPARED, tokenizer="whitespace", lines=False, order=10)
    assert units(model) == {unit for line in PREPARED for unit in line.split(" ")}
    assert all(("<s>", *line.split(" "), "</s>") in model for line in PREPARED)


@pytest.mark.parametrize(("line", "reader"), [("utt00{} go on", "kaldi"), ("go on (sp_{})", "trn")])
def test_the_whitespace_tokenizer_keeps_what_only_looks_like_an_id(train, tmp_path, line, reader):
    lines = [line.format(n) for n in range(5)]
    assert units(train(lines, tokenizer="whitespace")) == set(" ".join(lines).split())
    assert units(train(lines, tokenizer="whitespace", reader=reader)) == {"go", "on"}
    named = (tmp_path / "text.txt").rename(tmp_path / {"kaldi": "text", "trn": "a.trn"}[reader])
    assert units(train(named, tokenizer="whitespace")) == {"go", "on"}


@pytest.mark.skipif(not LMPLZ, reason="needs KenLM's lmplz: run .ci/install-lmplz")
def test_characters_give_lmplzs_model(train, requests, tmp_path):
    spelt = [" ".join(line.replace(" ", "|")) for line in requests]
    command = [LMPLZ, "-o", "6", "-S", "50M", "--discount_fallback", "--arpa", tmp_path / "k.arpa"]
    subprocess.run(command, input="\n".join([*spelt, ""]), text=True, check=True)
    theirs, ours = entries(tmp_path / "k.arpa"), train(requests, of="char", order=6)
    assert ours == train(spelt, tokenizer="whitespace", order=6)
    assert ours.keys() == theirs.keys()
    grams = list(ours.keys() - {("<s>",)})
    assert np.allclose([ours[g] for g in grams], [theirs[g] for g in grams], atol=2e-3)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a <unk> 2", {"spell_numbers": True}, "a | <unk> | t w o"),
        ("go on", {"boundary": "▁", "case": "upper"}, "G O ▁ O N"),
        ("東京へ行く。", {}, "東 京 へ 行 く"),
    ],
)
def test_characters(train, text, options, expected):
    model = train([text], of="char", order=10, **options)
    assert max(model, key=len) == ("<s>", *expected.split(), "</s>")


@pytest.mark.parametrize(
    ("case", "across"), [(str.lower, False), (str.upper, False), (str.lower, True)]
)
def test_pieces_are_sentencepieces_own(train, requests, tmp_path, case, across):
    with (path := tmp_path / "sp.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=map(case, requests),
            model_writer=file,
            vocab_size=120,
            split_by_whitespace=not across,
            minloglevel=2,
        )
    cutter = sentencepiece.SentencePieceProcessor(model_file=str(path))
    cut = [" ".join(cutter.id_to_piece(cutter.encode(case(line)))) for line in requests]
    assert train(cut, tokenizer="whitespace") == train(requests, pieces=path)
    found = textcomp.lm(tmp_path / "m.arpa", pieces=path, test={"t": requests[:9]})["sentences"]
    expected = list(map(kenlm.Model(str(tmp_path / "m.arpa")).score, cut[:9]))
    assert found["log10_probability"] == pytest.approx(expected, abs=1e-4)


def test_top_keeps_the_commonest_words(train, requests):
    counts = Counter(word for line in requests for word in line.split())
    kept = set(sorted(counts, key=lambda word: (-counts[word], word))[:50])
    masked = [" ".join(w if w in kept else "<unk>" for w in line.split()) for line in requests]
    assert train(requests, top=50) == train(masked)


def test_near_copies_in_the_training_text_count_as_leaks():
    test = ["what is my balance today", "book a flight to boston", "order a new card"]
    text = ["Question: what is my balance today", "book a flight to boston please", "a new card"]
    for of in ("word", "char"):
        found = textcomp.lm({"a": text}, test={"t": test}, of=of)["sentences"]
        assert found["in_training"].tolist() == [True, True, False]


def test_irstlms_own_format_is_refused(write):
    lines = "iARPA\n\n\\data\\\nngram 1=\t2\n\n\\1-grams:\n-1\t<s>\n-1\t</s>\n\\end\\\n"
    with pytest.raises(TextcompError, match="IRSTLM's iARPA"):
        textcomp.lm(write({"m.ilm.gz": gzip.compress(lines.encode())}) / "m.ilm.gz")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 11}, "from 1 to 10"),
        ({"pieces": __file__}, "no SentencePiece model"),
        ({"of": "char", "lexicon": "x.dict"}, "needs a model of words"),
        ({"boundary": "_"}, "needs --of char"),
        ({"top": 0}, "1 or more"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(TextcompError, match=message):
        textcomp.lm(["a b"], **options)


DECODE = """
import json, sys
import numpy as np
from pyctcdecode import build_ctcdecoder

labels, scores, models = json.load(sys.stdin)
decoders = [build_ctcdecoder(labels, model) for model in models]
print(json.dumps([[each.decode(np.array(own), 25) for own in scores] for each in decoders]))
"""


@pytest.mark.skipif(not CTC_PYTHON, reason="needs TEXTCOMP_PYCTCDECODE_PYTHON")
def test_a_ctc_decoder_in_capitals_makes_fewer_errors_with_the_model(train, requests, tmp_path):
    """The scores are those of a simulated acoustic model that mistakes some letters."""
    distinct = [line.upper() for line in dict.fromkeys(requests)]
    said = distinct[::8][:25]
    text = [line for line in distinct if line not in said]
    train(text)
    textcomp.lm({"t": text}, case="lower", arpa=tmp_path / "lower.arpa")
    models = [None, str(tmp_path / "m.arpa"), str(tmp_path / "lower.arpa")]
    labels, random = ["", " ", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ"], np.random.default_rng(0)

    def scores(line):
        frames = [label for letter in line for label in (labels.index(letter), 0)]
        logits = random.normal(0, 1.5, (len(frames), len(labels)))
        logits[np.arange(len(frames)), frames] += np.where(np.array(frames) > 1, 6, 12)
        return (logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))).tolist()

    job = json.dumps([labels, list(map(scores, said)), models])
    heard = subprocess.check_output([CTC_PYTHON, "-c", DECODE], input=job, text=True)
    without, ours, lower = (textcomp.wer(said, own).first["wer"][0] for own in json.loads(heard))
    assert ours < 0.75 * min(without, lower)
