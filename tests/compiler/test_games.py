"""Whole games mean the same compiled as in plain Python. `TURNCOAT_SEEDS` makes the test longer."""

import ctypes
import itertools
import os

import numpy as np
import pytest

from resistance.engine import ENGINE as RESISTANCE
from tests.tables import TABLES, game_at
from turncoat import Game
from turncoat.agents.baselines import baseline, baseline_names
from turncoat.agents.bot_kernels import bot_rows
from turncoat.compiler.records import from_bytes
from turncoat.core.events import Log
from turncoat.core.kernels import steps

SEEDS = int(os.environ.get("TURNCOAT_SEEDS", "4"))
SAMPLED = 7
"""Python is slow, so all but the rules and the masks are compared at one decision in so many."""


def compare_moment(game, state, agent, seat):
    engine, content, plain = game.engine, game.content, steps(game.engine)
    counts = engine.observation()
    engine.observe(state.record, content, seat, counts)
    values = np.minimum(np.frombuffer(counts, np.uint8, game.observation_size) * game.scale, 1)
    assert np.array_equal(values, state.observation(seat))

    view, concealed, redealt = state.view(), engine.state(), engine.state()
    plain.look(content, concealed, state.record, state.seat)
    assert bytes(concealed) == bytes(view.record)
    plain.imagine(content, redealt, concealed, state.seat, seat)
    assert bytes(redealt) == bytes(view.sample_state(seat).record)

    think = bot_rows(engine, agent.bot).think
    mask = (ctypes.c_int8 * len(game.action_names))(*view.action_mask)
    assert think(concealed, content, mask, agent.style) == agent.act(view)


@pytest.mark.parametrize("table", [*TABLES, "resistance"])
def test_deals_rules_masks_observations_views_bots_and_rewards_agree(table):
    game = Game(RESISTANCE) if table == "resistance" else game_at(table)
    engine, content, plain = game.engine, game.content, steps(game.engine)
    agents = [baseline(game, name) for name in baseline_names(game)]
    asked = itertools.cycle(agents)
    for seed in range(SEEDS):
        state, record = game.new(seed), engine.state()
        plain.start(content, Log(), game.players, record, seed)
        player, log = agents[seed % len(agents)], Log()
        while not state.done:
            assert bytes(record) == bytes(state.record)
            mask = [0] * len(game.action_names)
            engine.write_mask(from_bytes(engine.state, record), content, mask)
            assert mask == state.action_mask().tolist()
            if (record.decisions + seed) % SAMPLED == 0:
                compare_moment(game, state, next(asked), record.decisions % game.players)
            state.step(action := player.act(state.view()))
            plain.advance(content, log, record, action)
        assert bytes(record) == bytes(state.record)
        assert [engine.reward(record, content, n) for n in range(game.players)] == state.rewards()
