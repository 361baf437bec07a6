import ctypes
from collections import Counter

import pytest
from scipy.stats import chisquare

from turncoat.core.dice import Dice, below, reseed, roll, script, shuffle


def seeded(seed):
    dice = Dice()
    reseed(dice, seed)
    return dice


def test_pairs_of_rolls_are_uniform_within_a_stream_across_streams_and_across_seeds():
    samples = {
        "stream": lambda n: (roll(dice := seeded(n), 0), roll(dice, 0)),
        "streams": lambda n: (roll(dice := seeded(n), 0), roll(dice, 1)),
        "seeds": lambda n: (roll(seeded(2 * n), 0), roll(seeded(2 * n + 1), 0)),
    }
    for pair in samples.values():
        counts = Counter(map(pair, range(7200)))
        assert set(counts) == {(a, b) for a in range(1, 7) for b in range(1, 7)}
        assert chisquare(list(counts.values())).pvalue > 0.001


def test_one_stream_does_not_disturb_another():
    quiet, busy = seeded(3), seeded(3)
    for _ in range(20):
        below(busy, 1, 10)
        assert roll(quiet, 0) == roll(busy, 0)


def test_every_order_of_a_shuffle_is_equally_likely():
    def order(seed):
        cards = (ctypes.c_int8 * 5)(0, 1, 2, 3, 9)
        shuffle(seeded(seed), 0, cards, 4)
        return tuple(cards)

    counts = Counter(map(order, range(4800)))
    assert len(counts) == 24
    assert {cards[-1] for cards in counts} == {9}
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_script_comes_first_and_leaves_the_streams_where_they_were():
    dice = seeded(1)
    script(dice, 6, 1)
    assert [roll(dice, 0), roll(dice, 4), roll(dice, 0)] == [6, 1, roll(seeded(1), 0)]
    with pytest.raises(ValueError, match="at most 30"):
        script(dice, *[1] * 31)
