import dataclasses

import numpy as np
import pytest

from tests.tables import game_at
from tests.training.tiny import matches_of, tiny, untrained
from turncoat.agents.networks.mlp import NO_TRAITOR
from turncoat.agents.policy import Policy
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training import SelfPlayPPO, actors, sample
from turncoat.training.advantages import lambda_returns, trajectories
from turncoat.training.league.seating import LEARNERS, League
from turncoat.training.rollouts import LEARNER, Recording, play, play_here


def match_of(game, role, **changes):
    shape = {key: changes[key] for key in ("network", "memory") if key in changes}
    networks = untrained(game, 1.0 if changes.get("guided") else None, **shape)
    own = {each: networks[each] for each in LEARNERS[role]}
    (match, *_), _ = matches_of(game, role, tiny(**changes), own)
    usual = sample.commonest(sample.sampled_counts([game], "random"))
    return dataclasses.replace(match, recording=Recording(usual, {}, {}))


@pytest.mark.parametrize(
    ("table", "games", "guided"), [("kuhn", 20, False), ("winter", 4, False), ("winter", 2, True)]
)
def test_experience_is_each_seats_own_view_choice_and_final_reward(table, games, guided):
    game = game_at(table)
    match = match_of(game, "both", games=games, guided=guided, league={"current": 1})
    experience, policy = play(match), Policy(match.players[LEARNER], sample=True)
    observations, (bounds, columns) = experience.inputs.observations.dense(), experience.legal
    for number, seed in enumerate(match.seeds):
        rows = list(np.flatnonzero(experience.decisions["game"] == number))
        decisions, state = experience.decisions[rows], game.new(seed)
        roles = state.roles()
        while not state.done:
            action = policy.act(state.view())
            if len(state.legal_actions()) > 1:
                row = rows.pop(0)
                assert experience.decisions[["seat", "action"]][row].item() == (state.seat, action)
                np.testing.assert_allclose(
                    observations[row], state.observation(), atol=1e-7, rtol=0
                )
                *legal, trust = columns[bounds[row] : bounds[row + 1]]
                assert (legal, trust) == (state.legal_actions(), len(game.action_names))
                odds = policy.inspect(state.view()).probabilities[action]
                assert np.exp(experience.decisions["log_prob"][row]) == pytest.approx(odds, 1e-3)
            state.step(action)
        assert not rows
        assert state.roles() == roles
        for decision in decisions:
            seat = int(decision["seat"])
            assert (decision["reward"], decision["role"]) == (state.rewards()[seat], roles[seat])
            allies = [
                won for won, r in zip(state.rewards(), roles, strict=True) if r == roles[seat]
            ]
            assert decision["team_reward"] == pytest.approx(np.mean(allies))
            case = (roles.index(1) - seat) % game.players if 1 in roles else NO_TRAITOR
            assert decision["case"] == case


def test_returns_never_cross_seats_and_pay_a_seat_that_did_not_move_last():
    decisions = np.zeros(5, actors.DECISION)
    decisions["game"], decisions["seat"] = [0, 1, 0, 0, 1], [0, 0, 1, 0, 1]
    values = np.array([0.1, 0.2, 0.9, 0.4, 0.3], np.float32)
    rewards = np.array([1, 0, 0, 1, 1], np.float32)
    returns = lambda_returns(trajectories(decisions), values, rewards, 0.75)
    assert returns == pytest.approx([0.25 * 0.4 + 0.75 * 1, 0, 0, 1, 1])


def by_game(experience):
    order = np.argsort(experience.decisions["game"], kind="stable")
    legal = experience.legal.rows(order)
    return experience.decisions[order], experience.inputs.observations.rows(order).dense(), *legal


@pytest.mark.parametrize(("table", "games"), [("kuhn", 200), ("winter", 6)])
def test_experience_is_the_same_if_a_match_is_split_or_its_buffer_must_grow(
    table, games, monkeypatch
):
    match = match_of(game_at(table), "both", games=games)
    whole = by_game(play(match))
    monkeypatch.setattr(actors, "FIRST_ROOM", 1)
    joined = play_here(match.split(5))
    assert joined.decisions.dtype == actors.DECISION
    for found, expected in zip(by_game(joined), whole, strict=True):
        assert (found == expected).all()


def test_options_that_the_mix_repeats_share_one_match():
    game, mix = Game("dorasure"), [{"players": 2}, {"players": 3}, {"players": 2}]
    matches = matches_of(game, "cooperative", tiny(games=7, mix=mix), {})[0]
    assert [match.numbers.tolist() for match in matches] == [[0, 1, 2, 5, 6], [3, 4]]


@pytest.mark.parametrize("role", ["loyal", "traitor"])
def test_one_role_learns_only_from_its_own_seats_and_meets_only_baselines(role):
    match = match_of(game_at("winter"), role, games=6)
    assert set(play(match).decisions["role"]) == {Role[role.upper()]}
    rivals = match.seated[match.seated != LEARNER]
    assert {match.players[rival].name for rival in rivals} <= {"expert", "greedy"}


def test_the_league_deals_its_opponents_at_their_odds_on_seeds_beyond_evaluations():
    game = game_at("kuhn")
    recipe = tiny(games=4000, league={"current": 2, "past": 1, "expert": 1})
    *past, learners = (untrained(game) for _ in range(3))
    ((match,), names), ((later,), _) = (
        matches_of(game, "both", recipe, learners, update, past) for update in (0, 1)
    )
    assert (match.seated == LEARNER).any(axis=1).all()
    shares = np.bincount(match.seated.max(axis=1)) / 4000
    assert dict(zip(names, shares, strict=True)) == pytest.approx(
        {"current": 0.5, "past": 0.25, "expert": 0.25}, abs=0.03
    )
    assert match.players[1] in past
    assert match.seeds.min() >= 2**62
    assert not set(match.seeds) & set(later.seeds)


def test_options_that_the_user_gave_come_before_the_mix():
    recipe = tiny(mix=[{"players": 2}, {"players": 5, "difficulty": "easy"}])
    for given, players in (({}, [2, 5]), ({"players": 4}, [4, 4])):
        games = League(Game("dorasure", **given), "cooperative", recipe).games
        assert [game.players for game in games] == players
        assert games[1].options["difficulty"] == "easy"


@pytest.mark.parametrize(
    ("role", "changes", "message"),
    [
        ("both", {"league": {"expret": 1}}, "did you mean 'expert'"),
        ("loyal", {"league": {"current": 1}}, "needs a baseline"),
        ("both", {"mix": [{"player": 3}]}, "mix.*did you mean 'players'"),
        ("both", {"mix": [{"players": 2}]}, "mix.*is cooperative"),
        ("both", {"mix": [{"content": "other.toml"}]}, "game options only"),
    ],
)
def test_a_recipe_that_does_not_fit_the_game_is_refused(role, changes, message):
    with pytest.raises(InputError, match=message):
        League(game_at("winter"), role, tiny(**changes))


def test_snapshots_are_evenly_spaced_over_a_run():
    model, taken = SelfPlayPPO(game_at("kuhn"), "both", tiny(steps=4000, snapshots=4)), {}
    model.learn(4000, lambda *_: taken.setdefault(len(model.past), model.steps) >= 0)
    assert [taken[count] for count in (1, 2, 3, 4)] == pytest.approx([0, 1000, 2000, 3000], abs=260)


def test_an_updates_memory_is_used_again_unless_its_experience_is_held():
    model = SelfPlayPPO("dorasure", recipe=tiny(steps=10**6, games=4)).learn(1)
    address = model.experience.inputs.observations.terms.ctypes.data
    held = model.learn(1).experience.inputs.observations
    assert held.terms.ctypes.data == address
    before = held.dense()
    model.learn(1)
    assert (held.dense() == before).all()
