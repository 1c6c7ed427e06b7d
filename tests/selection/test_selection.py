import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

from textcomp.kernels.hashing import fingerprints, sentence_keys, word_hashes
from textcomp.ragged import Ragged, Words, offsets_of
from textcomp.selection.incremental_model import GrowingModel
from textcomp.selection.relevance import _odds
from textcomp.selection.scan import Harvest
from textcomp.selection.shortlist import WORST, Shortlist, priorities
from textcomp.selection.units import Units

RUNS = st.lists(st.lists(st.integers(3, 6), min_size=1, max_size=5), min_size=1, max_size=12)


def sentences(runs):
    return Ragged(np.concatenate(runs).astype(np.int32), offsets_of(np.array([*map(len, runs)])))


@given(RUNS, st.integers(1, 20))
def test_blocks_hold_every_sentence_once(runs, size):
    blocks = list(sentences(runs).blocks(size))
    assert [r.tolist() for b in blocks for r in np.split(b.values, b.offsets[1:-1])] == runs


@given(RUNS)
def test_fingerprints_are_equal_only_for_equal_sentences(runs):
    prints = fingerprints(sentences(runs))
    assert (
        len({*prints})
        == len({*map(tuple, runs)})
        == len({*zip(prints, map(tuple, runs), strict=True)})
    )


@pytest.mark.parametrize("step", [1, 37, 3000])
def test_a_shortlist_is_the_best_distinct_units_in_any_order_of_its_own(step):
    numbers = np.random.default_rng(0).integers(1500, size=3000)
    words = Words.of([f"w{n}", "x"] for n in numbers)
    units = Units.of(words, sentence_keys(words))
    ranks = np.array([priorities(sign * (numbers - 700.5), units.keys) for sign in (1, -1)])
    kept = Shortlist(300, np.full(2, WORST))
    for start in range(0, 3000, step):
        piece, rows = kept.emptied(), np.arange(start, min(start + step, 3000))
        if len(rows := rows[piece.admits(ranks[:, rows])]):
            piece.put(units.take(rows), ranks[:, rows])
        kept.absorb(piece)
    distinct = sorted(set(numbers))
    best = {*distinct[:150], *distinct[-150:]}
    assert [w for w, _ in kept.contents()[0].words] == [
        f"w{n}" for n in dict.fromkeys(numbers) if n in best
    ]


def test_a_list_that_was_cut_back_passes_its_limit_on():
    words = Words.of([f"w{n}"] for n in range(500))
    units, piece, whole = (
        Units.of(words, sentence_keys(words)),
        *map(Shortlist, (200, 200)),
    )
    piece.put(units, np.arange(500, dtype=np.uint64)[None])
    piece.contents()
    whole.absorb(piece)
    assert (len(whole.contents()[0]), whole.limits.tolist()) == (200, [199])


@pytest.mark.parametrize(("count", "error"), [(1_000, 0), (600_000, 0.01)])
def test_the_vocabulary_is_counted_in_flat_memory(count, error):
    harvest = Harvest(Shortlist(1), Shortlist(1))
    later = harvest.emptied()
    later.sketch = word_hashes(Words.of([[f"w{n}" for n in range(count)]]))
    harvest.absorb(later)
    assert harvest.vocabulary_size(Words.of([["w1", "new"]])) == pytest.approx(count + 1, rel=error)


def test_odds_are_scipys_isotonic_regression():
    random = np.random.default_rng(0)
    pool, target = random.normal(0, 1, 2000), random.normal(1, 1, 60)
    order = np.argsort(np.r_[pool, target])
    share = np.empty(len(order))
    share[order] = isotonic_regression(1.0 * (order >= len(pool))).x
    assert _odds(pool, np.ones(2000), target) == pytest.approx(share[:2000] / (1 - share[:2000]))


@pytest.mark.usefixtures("either_mode")
def test_the_search_covers_the_target_before_it_repeats_itself():
    pool, target = [[9, 10], [3, 4, 5], [3, 4, 5], [6, 7]], [[3, 4, 5]] * 3 + [[6, 7]]
    text = sentences(pool + target)
    weights = np.repeat([0.0, 1.0], 4)
    model = GrowingModel(text, weights, 1000, np.arange(5))
    for _ in pool:
        model.grow(1, among=4)
    assert model.chosen == [1, 3, 2, 0]
    assert model.gains[0] > 0 > model.gains[-1]
