"""The `gru` network, and games with two traitors."""

import numpy as np
import pytest

from tests.tables import game_at
from tests.training import extractors, recall
from tests.training.test_rollouts import match_of
from tests.training.tiny import scrambled, tiny, untrained
from turncoat import Game, aec_env
from turncoat.agents.networks.cases import ALL_CASES, TRAITORS, cases_of, within
from turncoat.agents.networks.mlp import CASES, NO_TRAITOR
from turncoat.agents.policy import Policy, load_policy
from turncoat.core.engine import Role
from turncoat.evaluation import evaluate
from turncoat.training import Recipe, train
from turncoat.training.rollouts import LEARNER, play, play_here

ALONE, FOUR = Game(recall.ENGINE), Game(recall.ENGINE, players=4)


def test_gru_wins_a_game_that_needs_memory_and_mlp_does_not(tmp_path):
    recipe = tiny(steps=24_000, games=256, batch_size=256, learning_rate=3e-3, critic_rate=3e-3)
    runs = {
        n: train(ALONE, tmp_path / n, recipe=recipe, network=n, quiet=True) for n in ("gru", "mlp")
    }
    gru, mlp = (each.win_rate for each in evaluate(ALONE, runs, games=400).results)
    assert gru > 0.95
    assert mlp < 0.35

    policy, env = load_policy(runs["gru"], ALONE), aec_env(recall.ENGINE)
    env.reset(seed=0)
    while not (state := env.unwrapped.game_state).done:
        env.step(policy.act(state.view()))
    assert state.rewards() == [1]


@pytest.mark.parametrize(
    ("game", "games"), [(FOUR, 6), (game_at("winter"), 2)], ids=["recall", "winter"]
)
def test_torch_gives_each_decision_the_odds_that_it_was_played_with(game, games):
    """Play runs on our kernels, an event at a time, and training on `torch.nn.GRU`."""
    match = match_of(game, "both", games=games, network="gru", memory=128, league={"current": 1})
    experience = play_here(match.split(2))
    for role in match.players[LEARNER]:
        rows = np.flatnonzero(experience.decisions["role"] == role)
        if not len(rows):
            continue
        actor = scrambled(game, role, network="gru", memory=128).actor
        outputs, legal = actor.run(experience.inputs.rows(rows)), experience.legal.rows(rows)
        for place, decision in enumerate(experience.decisions[rows]):
            actions = legal.columns[legal.bounds[place] : legal.bounds[place + 1] - 1].tolist()
            log_prob = outputs[place, actions].log_softmax(0)[actions.index(decision["action"])]
            assert log_prob.item() == pytest.approx(decision["log_prob"], abs=2e-3)


def test_a_single_view_is_played_as_its_game_was_in_a_batch():
    match = match_of(FOUR, "both", games=5, network="gru", league={"current": 1})
    decisions, policy = play(match).decisions, Policy(match.players[LEARNER], sample=True)
    for number, seed in enumerate(match.seeds):
        state, played = FOUR.new(seed), []
        while not state.done:
            action = policy.act(state.view())
            played += [action] if len(state.legal_actions()) > 1 else []
            state.step(action)
        assert played == decisions["action"][decisions["game"] == number].tolist()


def test_a_gru_reads_its_own_seats_history_alone_whatever_it_was_asked_before():
    game = game_at("winter-5-betrayed")
    used, views, state = Policy(untrained(game, network="gru")), [], game.new(3)
    for _ in range(60):
        views += [
            state.view(),
            state.resample(state.seat, seed=1).view(),
            game.new(4).view(state.seat),
        ]
        state.step(used.act(state.view()))
    values = [used.inspect(view).value for view in views]
    assert values[::3] == values[1::3]
    assert values[::-1] == [used.inspect(view).value for view in views[::-1]]
    assert values[-3] == Policy(untrained(game, network="gru")).inspect(views[-3]).value
    assert len(set(values)) > 60


def test_a_case_is_where_the_traitors_sit_from_each_seat():
    traitors = np.array([[0, 0, 0, 0], [0, 1, 0, 0], [1, 0, 0, 1]], bool)
    cases = cases_of(traitors)
    assert cases[:2].tolist() == [[NO_TRAITOR] * 4, [1, 0, 3, 2]]
    assert TRAITORS[cases[2], :4].tolist() == [np.roll(traitors[2], -s).tolist() for s in range(4)]
    assert within(cases[2], CASES).tolist() == [0, 2, 1, 0]
    assert (within(cases, ALL_CASES) == cases).all()


def test_with_two_traitors_each_seat_gets_its_own_suspicion(tmp_path):
    recipe = tiny(steps=30_000, games=128, critic_rate=(1e-2, 1e-3), belief=1)
    policy = load_policy(train(FOUR, tmp_path, recipe=recipe, quiet=True), FOUR)
    for state in map(FOUR.new, range(6)):
        knows = state.roles()[0] == Role.TRAITOR
        expected = state.roles() if knows else [0, 2 / 3, 2 / 3, 2 / 3]
        assert policy.inspect(state.view()).suspicion == pytest.approx(expected, abs=0.12)


def test_a_whole_network_with_a_memory_wins_that_game_too_and_plays_from_its_file(tmp_path):
    recipe = Recipe(steps=24_000, games=256, batch_size=256, learning_rate=0.01)
    run = train(ALONE, tmp_path, recipe=recipe, network=extractors.Remembers, quiet=True)
    assert evaluate(ALONE, [f"torch:{run}"], games=400).results[0].win_rate > 0.95
