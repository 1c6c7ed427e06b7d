import numpy as np
import pytest
from rapidfuzz.distance.Levenshtein import normalized_similarity

from textcomp.overlap import copy_groups
from textcomp.overlap.near_copies import CopyFinder, summarise
from textcomp.ragged import Words
from textcomp.runtime import Runtime


def copies(texts):
    with CopyFinder(Runtime()) as finder:
        for start in range(0, len(texts), 700):
            batch = texts[start : start + 700]
            finder.add(summarise(Words.of(batch), start + np.arange(len(batch))))
        finder.find()
        pairs = finder.database.value("SELECT count(*) FROM pairs")
        return dict(finder.database.rows("SELECT id, original FROM copies")), pairs


@pytest.mark.parametrize("length", [50, 400])
def test_copies_with_a_word_in_fifty_changed(writer, length):
    texts = [writer.text(length) for _ in range(500)]
    texts += [writer.edited(text, 0.02) for text in texts]
    found, _ = copies(texts)
    assert all(original == copy - 500 for copy, original in found.items())
    assert len(found) >= 490


def test_nothing_goes_that_is_unlike_the_text_that_stays(writer):
    texts = [writer.text(100)]
    for _ in range(60):
        texts.append(writer.edited(texts[-1], 0.04))
    found, _ = copies(texts)
    assert len(found) > 15 and not set(found) & set(found.values())
    assert all(normalized_similarity(texts[a], texts[b]) >= 0.9 for a, b in found.items())


@pytest.mark.parametrize(("shared", "own"), [(60, 40), (300, 20)])
def test_boilerplate_is_not_a_copy_and_hides_none(writer, shared, own):
    header, footer = writer.text(shared // 2), writer.text(shared // 2)
    texts = [header + writer.text(own) + footer for _ in range(1500)]
    texts += [writer.edited(text, 0.02) for text in texts[:500]]
    found, pairs = copies(texts)
    assert all(original == copy - 1500 for copy, original in found.items())
    assert len(found) >= 490 and pairs < 2 * len(texts)


def test_a_text_that_is_copied_again_and_again(writer):
    text = writer.text(300)
    found, _ = copies([text] + [writer.edited(text, 0.02) for _ in range(500)])
    assert len(found) >= 490 and set(found.values()) == {0}


def test_groups_to_hold_out_together(writer):
    long = writer.text(80)
    short = ["turn on the lamp", "turn off the lamp", "please turn on the lamp", "", "", "a", "a"]
    texts = [long, *map(str.split, short), writer.edited(long, 0.03), writer.text(80)]
    assert copy_groups(Runtime(), Words.of(texts)).tolist() == [0, 1, 2, 1, 4, 5, 6, 6, 0, 9]
    assert copy_groups(Runtime(), Words.of([long, long])).tolist() == [0, 0]
