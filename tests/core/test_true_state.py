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


def test_dead_of_winters_vector_holds_each_seats_secrets_clockwise():
    game = game_at("winter-5-betrayed")
    state, bot = game.new(2), baseline(game, "expert")

    def counts(name):
        field = game.state_fields[name]
        return (vector[field.slice] * field.high).round().astype(int).tolist()

    while not state.done:
        vector, record = state.vector(), state.record
        for steps in range(game.players):
            seat = (state.seat + steps) % game.players
            player, symbols = record.seats[seat], [0] * len(counts("seats[0].symbols"))
            for card in list(player.hand.cards)[: player.hand.count]:
                symbols[game.content.cards[card].symbol] += 1
            assert counts(f"seats[{steps}].betrayer") == [state.roles()[seat]]
            assert counts(f"seats[{steps}].symbols") == np.minimum(symbols, 5).tolist()
            owned = [who for who, at in enumerate(counts("survivors.player")) if at == 1 + steps]
            assert record.round == 0 or sum(1 << who for who in owned) == player.party
        deck = record.decks[1]
        assert counts("decks[0].order") == (list(deck.cards)[: deck.count] + [0] * 20)[:20]
        state.step(bot.act(state.view()))
