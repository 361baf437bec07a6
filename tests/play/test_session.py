import copy

import pytest

from tests.play.sessions import action_for, decisions, finished, offering, seated, until
from tests.tables import game_at
from turncoat import Game
from turncoat.agents.names import resolve
from turncoat.agents.policy import Policy
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.play.session import Player, Session, stages


def tried(session, action):
    trial = copy.copy(session)
    trial.actions, trial.story = list(session.actions), list(session.story)
    trial.act(action)
    return trial


def kept(session):
    return bytes(session.state.record), session.actions, session.story, session.state.history(0)


@pytest.mark.parametrize(
    "words",
    [
        "Move the",
        "Put a card on the crisis",
        "Attack another",
        "Call a vote",
        "Equip a card",
        "Attract zombies",
        "Request a card",
    ],
)
def test_a_half_made_action_is_taken_back_whole(words):
    def begins(session):
        return offering(words)(session) and tried(session, action_for(session, words)).can_cancel

    session = until(game_at("winter"), begins)
    trial = tried(session, action_for(session, words))
    while (further := tried(trial, trial.view().legal_actions[0])).can_cancel:
        trial = further
    trial.cancel()
    assert kept(trial) == kept(session)
    assert not trial.can_cancel
    with pytest.raises(InputError, match="nothing to cancel"):
        further.cancel()


@pytest.mark.parametrize("table", ["dorasure", "winter", "winter-3-rulebook", "winter-5-betrayed"])
def test_what_can_be_cancelled_would_look_the_same_in_any_deal_and_with_any_dice(table):
    cancellable = 0
    for seed in range(3):
        for session in decisions(seated(game_at(table), seed), "random"):
            others = [session.state.resample(0, deal) for deal in range(4)]
            for action in session.view().legal_actions:
                if (trial := tried(session, action)).can_cancel:
                    cancellable += 1
                    after = (stages(other, action, 1)[0].state for other in others)
                    seen = {bytes(state.view(0).record) for state in after}
                    assert len(seen) == 1
                    assert bytes(trial.state.record.dice) == bytes(session.state.record.dice)
    assert cancellable > 20


@pytest.mark.parametrize("words", ["Search with", "Barricade", "End the turn", "Say "])
def test_an_action_that_shows_a_card_or_may_meet_the_crossroads_stands(words):
    session = until(game_at("winter"), offering(words))
    assert not tried(session, action_for(session, words)).can_cancel


@pytest.mark.parametrize("role", Role)
def test_the_person_may_choose_a_role_and_the_seed_still_fixes_the_deal(role):
    game = game_at("winter")
    for seed in range(8):
        session = seated(game, seed, role=role)
        assert session.state.roles()[0] == role
        assert session.game.options == game.options
        assert seated(game, seed, role=role).seed == session.seed == seated(game, session.seed).seed


def test_a_role_that_cannot_be_dealt_is_refused():
    with pytest.raises(InputError, match="betrayer is 'never'"):
        seated(Game("dead-of-winter", betrayer="never"), 0, role=Role.TRAITOR)
    with pytest.raises(InputError, match="never dealt the traitor role"):
        seated(game_at("kuhn"), 0, role=Role.TRAITOR)


def test_a_policy_that_cannot_betray_does_not_give_the_betrayer_away():
    game = Game("dead-of-winter", betrayer="always")
    loyal = Policy({Role.LOYAL: resolve("trained-1", game).networks[Role.LOYAL]})
    session = Session(game, [Player(), *[Player("run", loyal)] * 3], 1, Role.LOYAL)
    agents, traitor = finished(session).replay().agents, session.state.roles().index(Role.TRAITOR)
    assert [player.name for player in session.players[1:]] == ["run"] * 3
    assert (agents[traitor], agents.count("run")) == ("veteran", 2)
