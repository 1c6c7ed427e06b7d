"""The three sources of channels, and a plugin's own."""

import numpy as np
import pytest
from scipy.stats import entropy
from textcomp_plugins.channels import acoustic, articulatory, statistical

import textcomp
from textcomp.phonetics.counts import write_channel
from textcomp.phonetics.phones import describe


def figures(path):
    return textcomp.run("channel", path).first.rows()[0]


@pytest.mark.parametrize(
    "text",
    [
        ",P,B\nP,90,10\nB,10,90\n",
        "spoken;P;B\r\nP;0,9;0,1\r\nB;0,1;0,9\r\n",
        ",p,b\nP,9,1\nB,1,9\n",
        "P B\nP 9 1\nB 1 9\n",
        ",B,P,Total\nP,10%,90%,100%\nB,90%,10%,100%\n",
        "P P 9\nP B 1\nB B 4\nB B 5\nB P 1\n",
        "count,hyp,ref\n9,P,P\n1,B,P\n9,B,B\n1,P,B\n",
    ],
)
def test_two_symbols_swapped_a_tenth_of_the_time(write, text):
    row = figures(write({"c.csv": text}) / "c.csv")
    assert row["equivocation"] == pytest.approx(0.468996, abs=1e-6)
    assert row["equivalent_size"] == pytest.approx(1.384145, abs=1e-6)
    assert row["error_rate"] == pytest.approx(0.1)
    assert (row["symbols"], row["effective_size"]) == (2, pytest.approx(2))


def test_perfect_and_useless_channels(write):
    folder = write({"perfect": ",x,y\na,3,0\nb,0,1\n", "useless": ",x,y\na,3,3\nb,1,1\n"})
    assert figures(folder / "perfect")["equivalent_size"] == 1
    useless = figures(folder / "useless")
    assert useless["equivalent_size"] == pytest.approx(2 ** entropy([3, 1], base=2))


@pytest.mark.parametrize("seed", range(5))
def test_equivocation_is_scipys_entropy_of_the_posteriors(seed):
    counts = np.random.default_rng(seed).integers(0, 20, (4, 6)) + np.eye(4, 6)
    row = figures(textcomp.Channel("c", list("abcd"), list("abcxyz"), counts))
    expected = counts.sum(axis=0) @ entropy(counts, base=2) / counts.sum()
    assert row["equivocation"] == pytest.approx(expected)
    assert row["entropy"] == pytest.approx(entropy(counts.sum(axis=1), base=2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",P,B\nP,9,-1\nB,1,9\n", r":2: 'P' heard as 'B' has a negative count"),
        (",P,B\nP,9,1\nB,0,0\n", r":3: the row of 'B' is all zeros"),
        ("P P 9\nP B 1\nB B -2\n", r":3: .*negative"),
        (",P,B,D\nP,9,x,1\nB,1,9,1\n", r":2: 'x' is not a number"),
        ("", "no rows"),
        ("".join(f"w{n} w{n} 1\n" for n in range(1001)), "over 1,000 symbols"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_counts_are_named(write, text, message):
    with pytest.raises(textcomp.TextcompError, match=message):
        figures(write({"c.csv": text}) / "c.csv")


def test_gaps_merges_and_splits_survive_saving(write):
    text = "T T 8\nSH SH 8\nT <eps> 2\n<eps> T 1\nT+SH CH 3\nSH S+Y 2\n"
    folder = write({"c.txt": text})
    channel = statistical.build(str(folder / "c.txt"))
    assert channel.cells()["T", "CH"] == channel.cells()["SH", "<eps>"] == 3
    write_channel(channel, folder / "saved.tsv")
    again = statistical.build(str(folder / "saved.tsv"))
    assert (again.cells(), again.joins) == (channel.cells(), channel.joins)
    joins = textcomp.run("channel", again)["joins"].rows()
    assert [tuple(row.values()) for row in joins] == [
        ("merge", "T SH", "CH", 3),
        ("split", "SH", "S Y", 2),
    ]


def test_acoustic_neighbours_are_confused_most(examples):
    channel = acoustic.build(str(examples / "vocabulary/formants.csv"))
    row = dict(zip(channel.heard, channel.probabilities[channel.spoken.index("EH")], strict=True))
    assert row["EH"] > row["AE"] > row["IY"] > row["UW"]


def test_acoustic_error_follows_the_overlap_of_the_measurements():
    labels = ["a", "b"] * 2000
    values = np.random.default_rng(0).normal([[0], [2]] * 2000)
    channel = acoustic.acoustic_channel("c", labels, [""] * 4000, values)
    # The mean posterior of the wrong Gaussian, two deviations away, by scipy.integrate.quad.
    assert channel.probabilities[0, 1] == pytest.approx(0.2248, abs=0.015)


def test_hillenbrands_file_is_read_as_published(data):
    channel = acoustic.build(str(data / "phonetics/hillenbrand/vowdata.dat"))
    row = channel.probabilities[channel.spoken.index("AA")]
    assert len(channel.phones) == 12
    assert [channel.heard[at] for at in np.argsort(-row)[:2]] == ["AA", "AO"]


def test_articulation_is_the_same_in_arpabet_and_ipa():
    for arpabet, ipa in {"CH": "t͡ʃ", "G": "g", "AY1": "ˈaɪ", "IY": "iː", "NG": "ŋ"}.items():
        assert describe(arpabet) == describe(ipa) is not None
    channel = articulatory.build("", ["pʰ", "y"])
    near = dict(zip(channel.heard, channel.probabilities[channel.spoken.index("pʰ")], strict=True))
    assert near["P"] > near["T"] > near["Z"] > near["AA"]


def test_a_clearer_articulatory_channel_leaves_less_doubt():
    sizes = [figures(f"articulatory:{clarity}")["equivalent_size"] for clarity in (0.5, 1, 2)]
    assert sizes[0] > sizes[1] > sizes[2] > 1


def test_a_plugin_adds_a_source(cli, write):
    plugin = """
import numpy as np, textcomp

def build(argument, phones):
    return textcomp.Channel("deaf", phones, phones, np.ones((len(phones), len(phones))))

@textcomp.hookimpl
def register_channels(register):
    register(textcomp.ChannelSource("deaf", "Hears nothing", build=build))
"""
    folder = write({"deaf.py": plugin, "words.txt": "yes\nno\nmaybe\n"})
    options = ("--channel", "deaf", "--plugin", folder / "deaf.py", "--format", "json")
    summary = cli("vocab", folder / "words.txt", *options).json["summary"][0]
    assert summary["equivalent_size"] == pytest.approx(3)
