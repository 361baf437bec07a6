import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables import game_at
from tests.training.tiny import untrained
from turncoat.agents.base import Agent, play_out
from turncoat.agents.baselines import baseline
from turncoat.agents.networks.mlp import CASES, Network, Tower
from turncoat.agents.networks.stack import Layer
from turncoat.agents.policy import Policy, load_policy
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.errors import InputError

SAMPLE = Path(__file__).parents[1] / "samples" / "run-1" / "policy.safetensors"


def under_way(game, size=40):
    """Games that have each run for a different time."""
    batch = Batch(game, size)
    batch.reset(np.arange(size))
    for step in range(2 * size):
        rows = np.flatnonzero(~batch.done & (np.arange(size) * 2 > step))
        batch.step(baseline(game, "greedy").choose(batch, rows), rows)
    return batch, np.flatnonzero(~batch.done)


@pytest.mark.parametrize("table", ["dorasure", "winter-5-betrayed"])
@pytest.mark.parametrize(("trust", "sample"), [(None, False), (2.0, True)])
def test_an_action_depends_on_the_seats_view_alone(table, trust, sample):
    game = game_at(table)
    policy, (batch, rows) = Policy(untrained(game, trust), sample), under_way(game)
    actions = policy.choose(batch, rows)
    assert len(set(actions)) > 3
    assert list(actions[::3]) == list(policy.choose(batch, rows[::3]))
    for row, action in zip(rows, actions, strict=True):
        state = batch.state(row)
        assert policy.act(state.view()) == action
        assert policy.act(state.resample(state.seat, seed=int(row)).view()) == action


def test_a_policy_that_trusts_its_guide_fully_plays_as_the_guide():
    game = game_at("dorasure")
    batch, rows = under_way(game)
    advice = baseline(game, "expert").choose(batch, rows)
    assert (Policy(untrained(game, 1000.0)).choose(batch, rows) == advice).all()
    assert (Policy(untrained(game)).choose(batch, rows) != advice).any()


@pytest.mark.parametrize("table", ["dorasure", "winter-5-betrayed", "kuhn"])
@pytest.mark.parametrize(
    ("trust", "sample"), [(None, False), (None, True), (0.3, False), (-0.3, False), (2.0, True)]
)
def test_the_compiled_loop_plays_the_games_that_choose_does(table, trust, sample):
    game, size = game_at(table), 150
    policy, ends = Policy(untrained(game, trust), sample), []
    seats = np.random.default_rng(0).integers(2**game.players, size=size, dtype=np.uint8)
    for play in (Policy.play, Agent.play):
        batch, taken = Batch(game, size, events=True), []
        batch.reset(np.arange(size))
        while not batch.done.all():
            taken.append(play(policy, batch, seats))
            baseline(game, "expert").play(batch, ~seats)
        ends.append((taken, [batch.actions(row) for row in range(size)], batch.states.tobytes()))
    assert ends[0] == ends[1]
    assert sum(ends[0][0]) > size


def test_a_subclass_that_chooses_for_itself_is_asked_at_every_move():
    class Passer(Policy):
        def choose(self, batch, rows):
            return np.zeros(len(rows), np.int64)

    batch = Batch(game := game_at("kuhn"), 20, events=True)
    batch.reset(np.arange(20))
    play_out(batch, Passer(untrained(game), sample=True))
    assert {tuple(batch.actions(row)) for row in range(20)} == {(0, 0)}


def constant(game, scores, judged):
    def tower(bias):
        return Tower([Layer(np.zeros((game.observation_size, len(bias))), np.array(bias, float))])

    return Network(tower([*scores, 0]), tower(judged), None)


def test_each_seat_is_played_by_its_own_roles_network():
    game = game_at("kuhn")
    passer, better = (constant(game, s, np.zeros(2 * CASES)) for s in ([1, 0], [0, 1]))
    policy, state = Policy({Role.LOYAL: passer, Role.TRAITOR: better}), game.new(0)
    for expected in (0, 1, 0):
        assert policy.act(state.view()) == expected
        state.step(expected)
    with pytest.raises(InputError, match="cannot play the loyal role"):
        Policy({Role.TRAITOR: better}).act(game.new(0).view())


def test_inspect_gives_suspicion_by_absolute_seat_and_weighs_the_value_by_it():
    game = game_at("winter")
    belief = np.log([1e-9, 0.7, 1e-9, 1e-9, 5, 0.3])
    network = constant(game, np.zeros(len(game.action_names)), [0, -30, 0, 0, 0, 30, *belief])
    policy, state = Policy(dict.fromkeys(Role, network)), game.new(0)
    for seat in range(4):
        observations = policy.inspect(state.view(seat))
        assert observations.suspicion == pytest.approx(
            0.7 * (np.arange(4) == (seat + 1) % 4), abs=1e-6
        )
        assert observations.value == pytest.approx(0.3)
        mask = state.view(seat).action_mask
        assert observations.probabilities == pytest.approx(mask / max(mask.sum(), 1))


def test_the_stored_sample_still_plays_and_loads_no_torch():
    code = f"""
import sys, turncoat
from tests.kuhn import ENGINE
from turncoat.agents.policy import load_policy
game = turncoat.Game(ENGINE)
state = next(s for s in map(game.new, range(99)) if s.record.cards[1] == 2)
state.step(1)
calling = load_policy({str(SAMPLE.parent)!r}, game).inspect(state.view()).probabilities[1]
assert abs(calling - 0.408821) < 1e-5  # As a plain NumPy pass over the file's tensors gives.
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def edited(folder, about=(), tensors=()):
    with safetensors.safe_open(SAMPLE, "numpy") as file:
        described = json.loads(file.metadata()["turncoat"]) | dict(about)
    found = safetensors.numpy.load_file(SAMPLE) | dict(tensors)
    kept = {name: tensor for name, tensor in found.items() if tensor is not None}
    safetensors.numpy.save_file(kept, folder / "edited", {"turncoat": json.dumps(described)})
    return folder / "edited"


@pytest.mark.parametrize(
    ("about", "tensors", "message"),
    [
        ({"layout": "0123"}, {}, "another layout"),
        ({"game": "dorasure"}, {}, "trained on dorasure, not kuhn"),
        ({"version": 4}, {}, "policy format 4"),
        ({"format": "turncoat-checkpoint"}, {}, "not a Turncoat policy file"),
        ({"guide": "os.system"}, {}, "no baseline"),
        ({"samples": True}, {}, "did you mean 'sample'"),
        ({"roles": ["loyal"]}, {}, "unknown tensor"),
        ({}, {"loyal.actor.0.bias": None}, "needs both"),
        ({}, {"loyal.actor.0.bias": np.zeros(63, "f2")}, "63 units"),
        ({}, {"loyal.actor.0.weights": np.zeros((8, 64), "f2")}, r"not \(9, 64\)"),
        ({}, {"traitor.critic.1.bias": np.zeros(11, "f2")}, "shapes"),
        ({}, {"loyal.actor.0.bias": np.full(64, np.nan, "f2")}, "finite"),
        ({}, {"loyal.actor.0.bias": np.zeros(64, "i2")}, "floating-point"),
    ],
)
def test_a_bad_policy_file_is_refused_with_the_cause(tmp_path, about, tensors, message):
    with pytest.raises(InputError, match=message):
        load_policy(edited(tmp_path, about, tensors), game_at("kuhn"))


@settings(max_examples=150)
@given(place=st.integers(0, 3000), junk=st.binary(min_size=1, max_size=3), cut=st.booleans())
def test_a_damaged_policy_file_is_refused_or_plays_legally(tmp_path_factory, place, junk, cut):
    data, game = SAMPLE.read_bytes(), game_at("kuhn")
    file = tmp_path_factory.getbasetemp() / "damaged.safetensors"
    file.write_bytes(data[:place] + junk + (b"" if cut else data[place + len(junk) :]))
    try:
        policy = load_policy(file, game)
    except InputError:
        return
    assert policy.act(game.new(0).view()) in (0, 1)
