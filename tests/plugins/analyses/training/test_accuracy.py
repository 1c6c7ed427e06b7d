import numpy as np
import pandas as pd
import pytest
from scipy import stats

import textcomp

METRICS = ("word", "content", "bigram", "trigram")
RATES = """\
target,set,rate,word
a,K,90,0.1
a,T,80,0.3
b,K,70.5,0.4
b,T,75,0.2
c,K,60,0.5
c,T,65,0.6
"""


@pytest.fixture
def accuracy(write):
    return lambda text, **options: textcomp.accuracy(write({"r.csv": text}) / "r.csv", **options)


@pytest.mark.parametrize(
    ("targets", "view", "expected"),
    [
        ((), "within K", (-0.3598, -0.3200, -0.3484, -0.2386)),
        ((), "within T", (-0.1091, -0.1472, -0.2577, -0.1525)),
        ((14, 15, 16, 18, 19), "paired", (-0.7915, 0.9041, -0.7112, -0.8909)),
        (range(13, 20), "paired", (-0.1209, 0.0335, -0.0091, -0.0699)),
    ],
)
def test_the_reports_correlations(shared, targets, view, expected):
    names = [f"I80{number}" for number in targets]
    result = textcomp.accuracy(shared / "cases/atr-recognition.csv", targets=names)
    found = {row["metric"]: (row["r"], row["n"]) for row in result.first if row["view"] == view}
    for metric, r in zip(METRICS, expected, strict=True):
        assert found[metric] == pytest.approx((r, len(names) or 8), abs=5e-5)


def test_the_closer_set_wins_for_five_of_the_reports_seven_targets(shared):
    result = textcomp.accuracy(shared / "cases/atr-recognition.csv")
    assert {(r["wins"], r["targets"], r["single_wins"]) for r in result["wins"]} == {(6, 8, 5)}
    assert "5 of the 7 single" in result.headline


def test_r_and_p_are_scipys(accuracy):
    found = {row["view"]: (row["r"], row["p"]) for row in accuracy(RATES).first}
    assert found["within K"] == pytest.approx(stats.pearsonr([0.1, 0.4, 0.5], [90, 70.5, 60]))
    assert found["paired"] == pytest.approx(stats.pearsonr([-0.2, 0.2, -0.1], [10, -4.5, -5]))


def test_many_sets_with_gaps_are_a_regression_on_target_and_set(accuracy):
    import statsmodels.formula.api as smf

    random = np.random.default_rng(0)
    rows = [(f"t{t}", f"s{s}", *random.random(2)) for t in range(5) for s in range(4)][:-2]
    text = "target,set,rate,word\n" + "\n".join(",".join(map(str, row)) for row in rows)
    frame = pd.DataFrame(rows, columns=["t", "s", "rate", "word"])
    found = {row["view"]: row["p"] for row in accuracy(text + "\nt4,s3,NA,0.5").first}
    for view, formula in (("paired", "t + s"), ("within targets", "t")):
        assert found[view] == pytest.approx(
            smf.ols(f"rate ~ word + {formula}", frame).fit().pvalues["word"]
        )


def test_error_rates_turn_the_wins_round(accuracy):
    [wins] = accuracy(RATES)["wins"]
    assert (wins["wins"], wins["loss"]) == pytest.approx((2, 5 / 3))
    assert accuracy(RATES, errors=True)["wins"]["wins"] == [1]
    assert accuracy(RATES.replace("rate", "WER"))["wins"]["wins"] == [1]


def test_a_target_with_one_set_is_named(accuracy):
    assert accuracy(RATES + "d,K,1,1").notes == ["Only one set, so in no comparison: d."]


def test_a_constant_rate_has_no_correlation(accuracy):
    rows = "".join(f"t{n},K,0.1,{n}\n" for n in range(7))
    assert [row["r"] for row in accuracy("target,set,rate,word\n" + rows).first] == [None]


def test_a_spreadsheets_export_gives_the_same(accuracy):
    saved = (
        RATES.replace(",", ";")
        .replace(".", ",")
        .replace("\n", ";ok\r\n")
        .replace("word;ok", "word;Notes")
    )
    result = accuracy("Recognition, May\r\n\r\n" + saved.replace("target;set", "Target;Set"))
    assert result.first.rows() == accuracy(RATES).first.rows()
    assert result.notes == ["Not read as distances, unless -m names them: Notes."]


def test_only_columns_named_as_distances_pass_for_them(accuracy):
    header = "speaker,system,words,snr,wer,cer,Bigram,KL divergence\n"
    rows = [f"{n // 2},s{n % 2},{n},{9 - n},0.{n * n},0.1,{n % 3},{n % 4}\n" for n in range(6)]
    result = accuracy(header + "".join(rows))
    assert result["wins"]["metric"].tolist() == ["Bigram", "KL divergence"]
    assert result["points"].rows()[3]["target"] == "1"
    assert "lowest error" in result.headline
    assert accuracy(header + "".join(rows), metrics="snr")["wins"]["metric"].tolist() == ["snr"]


def test_distances_from_texts_are_ranks(accuracy, training):
    texts = {
        "target_texts": [training / "target.txt", training / "unseen.txt"],
        "set_texts": training / "pool",
    }
    text = "target,set,rate\nunseen,travel,9\nunseen,kitchen,5\nconcatenated,banking,6\n"
    points = accuracy(text, **texts)["points"]
    ranked = {(r["target"], r["set"]): r["distance"] for r in textcomp.rank(*texts.values()).first}
    assert points["distance"] == pytest.approx([ranked[r["target"], r["set"]] for r in points])
    with pytest.raises(textcomp.TextcompError, match=r":3: unknown set 'kitchn'.*'kitchen'"):
        accuracy(text.replace("kitchen", "kitchn"), **texts)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (RATES, {"targets": ["a,z"]}, "unknown target 'z'"),
        (RATES, {"metrics": ["bigram"]}, "no column 'bigram'"),
        (RATES.replace("rate", "score"), {}, "no column 'rate'"),
        (RATES.replace("0.3", "O.3"), {}, ":3: 'O.3' is not a number"),
        (RATES.replace("90", "90%"), {}, ":3: the rate 80 lacks the %"),
        (RATES + "a,K,1,1\n", {}, ":8: .* also on line 2"),
        (RATES.replace("a,T", "A.,T"), {}, ":3: 'A.' looks like 'a'"),
        (RATES + ",K,1,1\n", {}, ":8: .* no name"),
        ("target,system,words,wer\na,K,9,1\n", {}, "no column of distances"),
        ("target,set,rate\na,K,1\n", {}, "no column of distances"),
    ],
)
def test_bad_input(accuracy, text, options, message):
    with pytest.raises(textcomp.TextcompError, match=message):
        accuracy(text, **options)
