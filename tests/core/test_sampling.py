"""Games that are sampled from a view, by a suspicion."""

import numpy as np
import pytest

from turncoat import Game, InputError
from turncoat.core.batch import Batch

GAME = Game("dead-of-winter")


def view_of(role, game=GAME):
    return next(s for s in map(game.new, range(99)) if s.roles()[0] == role).view(0)


def shares(view, suspicion, count=4000):
    batch = Batch(view.game, count)
    batch.sample(view, np.arange(count), suspicion=suspicion)
    return batch.roles().mean(axis=0)


@pytest.mark.parametrize("suspicion", [[0, 0.7, 0.1, 0], [0, 0, 0, 0], [0, 0, 0, 1]])
def test_each_seat_betrays_as_often_as_it_is_suspected(suspicion):
    found = shares(view_of(0), suspicion)
    assert found == pytest.approx(suspicion, abs=0.025)
    assert (found == 0).tolist() == [each == 0 for each in suspicion]


def test_without_a_suspicion_the_odds_are_the_deals():
    assert shares(view_of(0), None) == pytest.approx([0, 1 / 8, 1 / 8, 1 / 8], abs=0.02)


def test_a_case_that_the_view_rules_out_gives_its_chance_to_the_others():
    view = view_of(0, GAME.with_options(betrayer="always"))
    assert shares(view, [0.2, 0.3, 0.1, 0], 2000) == pytest.approx([0, 0.75, 0.25, 0], abs=0.03)


def test_the_betrayer_knows_better_than_any_suspicion():
    assert shares(view_of(1), [0, 1, 0, 0], 20).tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("suspicion", [None, [0, 0.3, 0.3, 0.1]])
def test_a_batch_holds_what_sample_state_gives_and_each_fits_the_view(suspicion):
    view, seeds, batch = view_of(0), [3, 3, 4, 5], Batch(GAME, 4, events=True)
    batch.sample(view, seeds, suspicion=suspicion)
    for row, seed in enumerate(seeds):
        state = view.sample_state(seed, suspicion)
        assert bytes(batch.state(row).record) == bytes(state.record)
        assert (batch.masks[row] == state.action_mask()).all()
        assert batch.view(row, 0).to_bytes() == state.view(0).to_bytes() == view.to_bytes()


@pytest.mark.parametrize(
    ("options", "suspicion", "message"),
    [
        ({}, [0.5, 0.5], "each of 4 seats"),
        ({}, [0, 2, 0, 0], "from 0 to 1"),
        ({}, [0, float("nan"), 0, 0], "from 0 to 1"),
        ({"betrayer": "never"}, [0, 1, 0, 0], "no chance to any deal"),
        ({"betrayer": "always"}, [0, 0, 0, 0], "no chance to any deal"),
    ],
)
def test_a_bad_suspicion_is_refused(options, suspicion, message):
    view = view_of(0, GAME.with_options(**options))
    with pytest.raises(InputError, match=message):
        view.sample_state(0, suspicion)
    with pytest.raises(InputError, match=message):
        shares(view, suspicion, 2)


@pytest.mark.parametrize(
    ("view", "seeds", "message"),
    [
        (GAME.with_options(players=5).new(0).view(), [0], "this view has players=5"),
        (GAME.new(0), [0], "from a turncoat.View"),
        (GAME.new(0).view(), [-1], "a seed is a whole number"),
        (GAME.new(0).view(), [0, 1], "expected 1 whole numbers"),
    ],
)
def test_a_batch_refuses_what_does_not_fit_it(view, seeds, message):
    with pytest.raises(InputError, match=message):
        Batch(GAME, 1).sample(view, seeds)
