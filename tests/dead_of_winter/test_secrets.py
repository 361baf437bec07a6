"""Hidden things stay hidden, and known things stay known."""

import itertools

import numpy as np
import pytest

from tests.dead_of_winter.scene import BITE, NUMBER, Scene, card, game_of
from turncoat.adapters.rendering import scene_of
from turncoat.agents.baselines import baseline


def everything_for(state, seat):
    view = state.view(seat)
    drawn = scene_of(state.game, view.drawn_record(), seat)
    picture = drawn.caption, drawn.panels, drawn.narrow()
    return bytes(view.record), state.observation(seat).tobytes(), state.history(seat), picture


CHANGES = {
    "hand": lambda scene: scene.give("pistol", seat=1),
    "objective": lambda scene: setattr(scene.record.seats[1].secrets, "objective", 24),
    "role": lambda scene: setattr(scene.record.seats[1].secrets, "betrayer", True),
    "deck": lambda scene: scene.stack("school", "bat", "junk", "scissors"),
    "crossroads": lambda scene: scene.crossroads("the-last-grenade"),
}


@pytest.mark.parametrize("revision", [0, 1, 2])
@pytest.mark.parametrize("secret", CHANGES)
def test_two_games_that_differ_in_a_secret_look_and_run_alike(secret, revision):
    plain, other = (Scene(revision=revision).crossroads("roll-call") for _ in range(2))
    watcher = 3 if revision else 2  # The other of the two draws the next crossroads card.
    plain.give("medicine", seat=1)
    if secret != "hand":
        other.give("medicine", seat=1)
    CHANGES[secret](other)
    assert bytes(plain.record) != bytes(other.record)
    speeches = ["claim 0", "pass", "suspect +3", "pass", "pass", "pass"] * (revision == 2)
    script = ["request medicine", "pass", "call-vote", "player +1", *speeches, *["no"] * 4, "pass"]
    for action in script:
        assert plain.asked == other.asked
        assert everything_for(plain.state, watcher) == everything_for(other.state, watcher)
        plain.do(action), other.do(action)


def test_nobody_sees_a_leader_until_the_draft_is_over():
    def drafted(*slots):
        state = game_of(rules="rulebook").new(0)
        for slot in slots:
            state.step(state.game.action_names.index(f"survivor {slot}"))
        return state

    assert everything_for(drafted(0, 3), 1) == everything_for(drafted(3, 0), 1)


def test_a_view_holds_no_other_hand_objective_or_unseen_card():
    state = game_of(betrayer="always").new(0)
    for seat in range(4):
        record = state.view(seat).record
        for other in set(range(4)) - {seat}:
            player = record.seats[other]
            assert not any(bytes(player.secrets) + bytes(player.hand.cards))
        for deck in (*record.decks, record.crises, record.crossroads):
            assert not any(deck.cards)
        assert not any(bytes(record.dice))


def test_only_the_searcher_sees_the_cards_and_nobody_can_tell_which_was_kept():
    def searched(kept):
        scene = Scene().stack("library", "lamp", "fuel").put("library", "farmer")
        return scene.do("search farmer", "noise", f"item {kept}").state

    assert everything_for(searched("lamp"), 1) == everything_for(searched("fuel"), 1)
    assert everything_for(searched("lamp"), 0) != everything_for(searched("fuel"), 0)


def first_where(game, happened):
    """The first position of `random`'s games for which something holds."""
    agent = baseline(game, "random")
    for seed in itertools.count():
        state = game.new(seed)
        while not state.done:
            if happened(state.record):
                return state
            state.step(agent.act(state.view()))


def test_a_card_seen_to_enter_a_hand_stays_there_in_every_resample():
    def sighted(record):
        return record.knowledge[0].hands[1].cards[0] > 0

    state = first_where(game_of(), sighted)
    known = state.record.knowledge[0].hands[1].cards[0]
    assert known in state.record.seats[1].hand.cards
    assert all(known in state.resample(0, seed).record.seats[1].hand.cards for seed in range(50))


def test_equipment_seen_to_go_into_a_deck_stays_there_in_every_resample():
    scene, school = Scene(), NUMBER.places["school"]
    real = game_of(objective="find-a-cure", betrayer="never").new(0).record
    for player, dealt in zip(scene.record.seats, real.seats, strict=True):
        player.hand = dealt.hand
    police = scene.record.decks[NUMBER.places["police-station"]]
    police.cards[:20] = [*(c for c in police.cards[:20] if c != card("radio")), 0]
    police.count -= 1
    scene.equip("farmer", "radio").do("move farmer", "place school", rolls=[BITE])
    for seed in range(50):
        assert card("radio") in scene.state.resample(2, seed).record.decks[school].cards


@pytest.mark.parametrize(("betrayer", "odds"), [("dealt", 1 / 8), ("likely", 1 / 4)])
def test_resampling_deals_the_betrayer_at_the_odds_that_a_loyal_seat_should_hold(betrayer, odds):
    deals = map(game_of(betrayer=betrayer).new, itertools.count())
    state = next(state for state in deals if not state.roles()[0])
    roles = np.array([state.resample(0, seed).roles() for seed in range(3000)])
    assert roles.mean(axis=0) == pytest.approx([0, odds, odds, odds], abs=0.025)
    hands = {bytes(state.resample(0, seed).record.seats[1].hand) for seed in range(50)}
    assert len(hands) > 10
