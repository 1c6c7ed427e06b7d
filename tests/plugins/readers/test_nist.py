import pytest

import textcomp

TEDLIUM = "T 1 T 13.04 23.46 <F0_M> turn the(2) lamp {NOISE} on {BREATH} (T-13.04-23.46-F0_M-S27)"
CTM = "".join(f"r A .{n} .1 {word}\n" for n, word in enumerate(TEDLIUM.split()[6:-1]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tedlium.stm", TEDLIUM),
        ("a.trn", "turn { the(2) / a } lamp {NOISE} <sil> on (u1)"),
        ("a.match", "turn the(2) lamp ++UM++ on (001 -2300)"),
        ("a.ctm", CTM),
    ],
)
def test_marks_and_variant_numbers_are_no_words(write, name, content):
    [document] = textcomp.Session().documents(write({name: content}) / name)
    assert document.text == "turn the lamp on"
