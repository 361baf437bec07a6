import numpy as np

from tests.tables import every_table, game_at
from turncoat.agents.baselines import baseline
from turncoat.core.batch import Batch


@every_table
def test_a_batch_and_a_state_give_one_vector_within_its_bounds(table):
    game = game_at(table)
    batch, bot, (low, high) = Batch(game, 4), baseline(game, "random"), game.state_bounds
    batch.reset(range(4))
    places = [
        at for field in game.state_fields.values() for at in range(game.state_size)[field.slice]
    ]
    assert places == list(range(game.state_size))
    while len(rows := np.flatnonzero(~batch.done)):
        batch.step(bot.choose(batch, rows), rows)
        vectors = batch.vectors(rows)
        assert vectors.dtype == np.float32
        assert ((low <= vectors) & (vectors <= high)).all()
        assert np.array_equal(vectors[-1], batch.state(rows[-1]).vector())


@every_table
def test_it_shows_what_is_hidden_but_not_the_dice_to_come(table):
    state = game_at(table).new(0)
    assert any((state.resample(0, seed).vector() != state.vector()).any() for seed in range(8))
    luckier = state.copy()
    luckier.record.dice.seed += 1
    luckier.record.bot_seed += 1
    assert np.array_equal(luckier.vector(), state.vector())


def test_a_game_that_adds_nothing_shows_its_record():
    game = game_at("kuhn")
    state = game.new(1)
    state.step(1)
    shown = {
        name: state.vector()[field.slice].tolist() for name, field in game.state_fields.items()
    }
    cards = list(state.record.cards)
    assert shown == {
        "turns": [1],
        "players": [2],
        "seat": [1],
        "done": [0],
        "cards": cards,
        "bets": [1, 0, 0],
    }
