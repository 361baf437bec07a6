import numpy as np
import pytest
from scipy.stats import chisquare

from tests.dead_of_winter.scene import NUMBER, PACK, Scene, game_of
from turncoat.core.batch import Batch
from turncoat.dead_of_winter.content import BETRAYAL_GOALS


def dealt(count=4000, **options):
    batch = Batch(game_of(**options), count)
    batch.reset(np.arange(count))
    return batch


def drafted(seed=0, **options):
    state = game_of(**options).new(seed)
    while state.record.round == 0:
        state.step(state.legal_actions()[0])
    return state


def test_w1_the_introductory_objective_sets_the_table():
    record = game_of().new(0).record
    assert record.objective == NUMBER.objectives["we-need-more-samples"]
    assert (record.morale, record.rounds_left) == (6, 6)
    assert list(record.zombies) == [0] * 6 + [1] * 6
    assert [deck.count for deck in record.decks[1:]] == [20] * 6


def test_w1_the_location_decks_have_the_published_symbols():
    totals = dict.fromkeys(("weapon", "fuel", "education", "food", "medicine", "tool"), 0)
    for location in PACK.locations.values():
        for item, copies in location.cards.items():
            symbol = PACK.items[item].symbol
            totals[symbol] = totals.get(symbol, 0) + copies
    assert list(totals.values()) == [11, 18, 11, 26, 18, 18, 18]


def test_w1_every_deck_is_really_shuffled():
    states = dealt().states
    decks = [states["decks"][:, place] for place in range(7)]
    for deck in (*decks, states["crises"], states["crossroads"]):
        held = deck["cards"][:, : deck["count"][0]]
        odds = np.bincount(held.ravel()) / held.size
        tops = np.bincount(held[:, 0], minlength=len(odds))
        assert chisquare(tops[odds > 0], odds[odds > 0] * len(held)).pvalue > 1e-4


def test_w2_each_player_has_five_items_and_keeps_two_of_four_survivors():
    state = game_of().new(3)
    record, wanted = state.record, []
    for seat in range(4):
        offered = record.seats[seat].secrets.offered
        wanted.append(1 << offered[1] | 1 << offered[3])
        for slot, choices in ((3, 4), (1, 3)):
            assert (state.seat, len(state.legal_actions())) == (seat, choices)
            state.step(state.game.action_names.index(f"survivor {slot}"))
    assert [player.party for player in record.seats[:4]] == wanted
    assert record.present[0] == sum(wanted)
    assert [player.hand.count for player in record.seats[:4]] == [5] * 4


@pytest.mark.parametrize("players", [3, 4, 5])
def test_w3_the_chance_of_a_betrayer_is_n_in_2n_plus_1(players):
    batch = dealt(players=players)
    roles, goals = batch.roles(), batch.states["seats"]["secrets"]["objective"][:, :players]
    assert roles.sum(axis=1).max() == 1
    assert roles.mean(axis=0) == pytest.approx(1 / (2 * players + 1), abs=0.02)
    assert roles.sum(axis=1).mean() == pytest.approx(players / (2 * players + 1), abs=0.025)
    assert np.array_equal(goals >= BETRAYAL_GOALS, roles == 1)
    assert all(len(set(row)) == players for row in goals)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_w35_a_likely_betrayer_is_dealt_n_times_in_n_plus_1(players):
    roles = dealt(players=players, betrayer="likely").roles()
    assert roles.sum(axis=1).max() == 1
    assert roles.mean(axis=0) == pytest.approx(1 / (players + 1), abs=0.025)
    with pytest.raises(ValueError, match="a cooperative game has no betrayer"):
        game_of(players=players, mode="cooperative", betrayer="likely")


def test_w34_hardcore_is_the_standard_game_on_the_hard_side():
    state = drafted(hardcore=True, betrayer="always")
    assert (state.record.rounds_left, state.record.zombies[6], sum(state.roles())) == (5, 3, 1)
    assert "call-vote" in [state.game.action_names[action] for action in state.legal_actions()]


@pytest.mark.parametrize(("betrayer", "count"), [("always", 1), ("never", 0)])
def test_w3_the_option_forces_or_forbids_a_betrayer(betrayer, count):
    assert set(dealt(300, betrayer=betrayer).roles().sum(axis=1)) == {count}


def test_w4_the_most_influential_survivor_starts():
    for seed in range(8):
        record = drafted(seed).record
        parties = [player.party for player in record.seats]
        assert record.first_player == record.turn.seat == parties.index(max(parties))


def test_w4_play_goes_clockwise_and_the_last_player_opens_the_next_round():
    scene, order = Scene(), []
    for _ in range(9):
        order.append(scene.state.seat)
        scene.do("pass")
    assert order == [0, 1, 2, 3, 3, 0, 1, 2, 2]


def test_w32_cooperating_players_face_the_hard_side_with_no_secrets_and_no_exile():
    record = drafted(mode="cooperative").record
    assert (record.rounds_left, record.zombies[6]) == (5, 3)
    assert [player.secrets.objective for player in record.seats] == [0] * 5
    scene = Scene(mode="cooperative")
    assert not scene.can("call-vote")
    scene.record.donated[4] = 12
    assert scene.end_round().state.rewards() == [1, 1, 1, 1]
    for name in ("lawyer", "pirate"):
        assert not scene.game.content.cast >> NUMBER.survivors[name] & 1


def test_w33_two_players_cooperate_with_seven_items_and_three_survivors():
    state = drafted(players=2)
    assert state.game.cooperative
    assert [(p.hand.count, p.party.bit_count()) for p in state.record.seats[:2]] == [(7, 3)] * 2
    with pytest.raises(ValueError, match="two players can only cooperate"):
        game_of(players=2, mode="standard")
