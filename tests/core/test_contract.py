"""What every game owes the engine contract."""

import copy
import dataclasses
import pickle
import random

import numpy as np
import pytest

from tests.tables import both_games, every_table_and_example, game_at
from turncoat import Game
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline, baseline_names
from turncoat.core.batch import Batch
from turncoat.core.engine import Options
from turncoat.core.state import State


def positions(game, seed, agent=None):
    """Every position of one game, played at random or by an agent, the last included."""
    state, chooser = game.new(seed), random.Random(seed)
    while not state.done:
        yield state
        state.step(agent.act(state.view()) if agent else chooser.choice(state.legal_actions()))
    yield state


@every_table_and_example
def test_resampling_changes_nothing_that_a_seat_knows(table):
    game = game_at(table)
    agents = [baseline(game, name) for name in baseline_names(game)]
    for seed in range(2 * len(agents)):
        for turn, state in enumerate(positions(game, seed, agents[seed % len(agents)])):
            for seat in {state.seat, turn % game.players}:
                view = state.view(seat)
                other = view.sample_state(turn)
                assert bytes(other.view(seat).record) == bytes(view.record)
                assert np.array_equal(other.observation(seat), state.observation(seat))
                assert np.array_equal(view.observation, state.observation(seat))
                assert (other.seat, other.done) == (state.seat, state.done)
                if seat == state.seat and not state.done:
                    assert other.legal_actions() == view.legal_actions == state.legal_actions()
                    assert all(a.act(other.view()) == a.act(view) for a in agents)
                if turn % 16 == 0:
                    twin = state.resample(seat, turn)
                    assert twin.text(seat) == state.text(seat)
                    assert twin.history(seat) == state.history(seat)
                    assert len(twin.events()) == len(state.events(seat))


@every_table_and_example
def test_a_resampled_game_plays_to_its_end(table):
    game = game_at(table)
    for turn, state in enumerate(positions(game, 1)):
        if turn % 9 == 0:
            other, chooser = state.resample(turn % game.players, turn), random.Random(turn)
            while not other.done:
                other.step(chooser.choice(other.legal_actions()))
            assert len(other.rewards()) == game.players


@every_table_and_example
def test_every_position_can_be_seen_and_told(table):
    game = game_at(table)
    for state in positions(game, 2):
        observation = state.observation()
        assert observation.dtype == np.float32
        assert observation.min() >= 0
        assert observation.max() <= 1
        assert bool(state.legal_actions()) != state.done
        view = state.view()
        assert all(game.narrator.action(view.record, action) for action in view.legal_actions)
    assert game.narrator.text(state.record, None)
    assert all(game.narrator.event(event) for event in state.events())
    assert game.narrator.rules()


@every_table_and_example
def test_a_batch_plays_the_same_games_as_single_states(table):
    game = game_at(table)
    for name in baseline_names(game):
        agent, batch = baseline(game, name), Batch(game, 3)
        batch.reset([5, 6, 7])
        play_out(batch, agent)
        for row, seed in enumerate([5, 6, 7]):
            *_, state = positions(game, seed, agent)
            assert bytes(state.record) == bytes(batch.state(row).record)
            assert state.rewards() == batch.rewards()[row].tolist()
            assert state.roles() == batch.roles()[row].tolist()
            assert np.array_equal(state.observation(), batch.observe()[row])
        assert np.array_equal(np.minimum(batch.counts() * game.scale, 1), batch.observe())
        assert batch.summaries()["outcome"].max() < len(game.engine.outcomes)


@every_table_and_example
def test_compiled_rules_match_the_same_rules_in_plain_python(table):
    game = game_at(table)
    engine, chooser, log = game.engine, random.Random(0), type(game.scratch.log)()
    state = game.new(3)
    while not state.done:
        plain, action = state.copy().record, chooser.choice(state.legal_actions())
        plain.decisions += 1
        engine.apply(plain, game.content, log, action)
        state.step(action)
        assert bytes(plain) == bytes(state.record)


@every_table_and_example
def test_searching_a_copy_leaves_the_real_game_untouched(table):
    state = game_at(table).new(4)
    before, history = bytes(state.record), state.history(0)
    for other in (state.copy(), copy.deepcopy(state), state.resample(0, 1)):
        while not other.done:
            other.step(other.legal_actions()[-1])
    assert (bytes(state.record), state.history(0)) == (before, history)


@both_games
def test_an_illegal_action_names_the_cause_and_changes_nothing(name):
    game = Game(name)
    state = game.new(0)
    before = bytes(state.record)
    illegal = int(np.flatnonzero(state.action_mask() == 0)[0])
    with pytest.raises(ValueError, match=rf"action {illegal} .* is illegal .* legal: "):
        state.step(illegal)
    legal = state.legal_actions()[0]
    for junk in (-1, len(game.action_names), 2**64 + legal, float(legal), "0", None, True, [legal]):
        with pytest.raises(ValueError, match="whole number from 0"):
            state.step(junk)
    for seat in (-1, game.players, 1.0):
        for method in (state.observation, state.text, state.resample, state.history):
            with pytest.raises(ValueError, match="the seats are 0 to 3"):
                method(seat)
    assert bytes(state.record) == before

    *_, state = positions(game, 0)
    assert state.legal_actions() == []
    with pytest.raises(ValueError, match="the game is over"):
        state.step(0)


@both_games
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 6}, "players"),
        ({"players": 1}, "players"),
        ({"players": True}, "players"),
        ({"player": 3}, "did you mean 'players'"),
        ({"content": "absent.toml"}, "cannot read absent.toml"),
    ],
)
def test_a_bad_option_is_named(name, options, cause):
    with pytest.raises(ValueError, match=cause):
        Game(name, **options)


@pytest.mark.parametrize("players", [0, 6])
def test_no_game_has_more_players_than_a_state_holds(players):
    engine = dataclasses.replace(game_at("kuhn").engine, options=Options)
    with pytest.raises(ValueError, match="1 to 5 players"):
        Game(engine, players=players)


@both_games
def test_a_game_is_rebuilt_from_its_own_options(name):
    for players in (2, 4):
        game = Game(name, players=players)
        assert bytes(Game(name, **game.options).content) == bytes(game.content)


@both_games
def test_a_pickled_state_comes_back_whole_or_not_at_all(name):
    state = Game(name, players=3).new(0)
    state.step(state.legal_actions()[0])
    restored = pickle.loads(pickle.dumps(state))
    assert isinstance(restored, State)
    assert (bytes(restored.record), restored.history(1)) == (bytes(state.record), state.history(1))
    damaged = pickle.dumps(state).replace(bytes(state.record), bytes(state.record)[:-1] + b"\x7f")
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(damaged)
