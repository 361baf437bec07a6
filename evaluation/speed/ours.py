"""Loops over our own public interfaces. Choosing the random action is part of the time."""

import ctypes
import random
from typing import Any

import gymnasium
import numpy as np

from turncoat.adapters import environments
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.speed.timing import Loop

GAMES = 1024
THREADED_GAMES = 16_384
MANY_GAMES = 100_000
SETTLING_STEPS = 150
"""Played before timing, so that a batch holds games at every stage and not just openings."""

VECTOR = f"vector, {GAMES:,} games"
EARLIER = "vector, the revision before"
LARGE = f"vector, {MANY_GAMES:,} games"
ONE_THREAD = f"vector, {THREADED_GAMES:,} games"
TWO_THREADS = f"{ONE_THREAD}, 2 threads"
EXTRAS = ("state", "roles", "events")
WITH_EXTRAS = "vector, with state, roles and events"
AMONG = {name: f"vector, one seat among {name}" for name in ("expert", "trained")}
GYMNASIUM = "one Gymnasium environment"
PETTINGZOO = "one PettingZoo environment"
UNCOMPILED = "vector, compilation off"
WRITING = "only writing observations and masks"


def state_bytes(game: Game) -> int:
    return ctypes.sizeof(game.engine.state)


def vector(game: Game, name: str, size: int, threads: int = 1, **options: Any) -> Loop:
    """Only the caller's decisions count. It plays every seat, unless `options` name others."""
    if alone := "others" not in options:
        options["seat"] = "all"
    env = environments.vector_env(game, size, threads, **options)
    env.reset(seed=0)
    env.action_space.seed(0)
    dealing = [0]

    def advance() -> int:
        # A step that deals a new game is timed, but it is no decision.
        decisions = size - dealing[0]
        dealing[0] = int(np.count_nonzero(env.step(env.action_space.sample())[2]))
        return decisions

    for _ in range(SETTLING_STEPS if alone else SETTLING_STEPS // game.players):
        advance()
    return Loop(game.name, name, *_sizes(game), advance, env.close)


def among(game: Game, others: str) -> Loop:
    """The caller is the traitor, or in a game without one has the first seat."""
    try:
        game = game.with_traitor()
    except InputError:
        return vector(game, AMONG[others], GAMES, seat=0, others=others)
    return vector(game, AMONG[others], GAMES, role="traitor", others=others)


def writing(game: Game) -> Loop:
    """The limit that memory sets: filling the same two arrays with no game behind them."""
    size, actions = _sizes(game)
    arrays = [np.empty((GAMES, size * 4), np.int8), np.empty((GAMES, actions), np.int8)]

    def advance() -> int:
        for array in arrays:
            array.fill(1)
        return GAMES

    return Loop(game.name, WRITING, size, actions, advance)


def single_gymnasium(game: Game) -> Loop:
    env: gymnasium.Env[np.ndarray, int]
    env = environments.gymnasium_env(game, seat="all")
    choose = random.Random(0).choice

    def advance() -> int:
        (_, info), ended, decisions = env.reset(), False, 0
        while not ended:
            _, _, ended, _, info = env.step(choose(info["action_mask"].nonzero()[0].tolist()))
            decisions += 1
        return decisions

    env.reset(seed=0)
    return Loop(game.name, GYMNASIUM, *_sizes(game), advance)


def single_pettingzoo(game: Game) -> Loop:
    return aec_loop(game.name, PETTINGZOO, environments.aec_env(game))


def aec_loop(group: str, name: str, env: Any) -> Loop:
    """PettingZoo's standard loop, which serves for its own games as for ours."""
    choose = random.Random(0).choice
    env.reset(seed=0)
    first = env.last()[0]

    def advance() -> int:
        env.reset()
        decisions = 0
        for _ in env.agent_iter():
            seen, _, ended, cut_short, _ = env.last()
            if ended or cut_short:
                break
            env.step(choose(seen["action_mask"].nonzero()[0].tolist()))
            decisions += 1
        return decisions

    return Loop(group, name, first["observation"].size, first["action_mask"].size, advance)


def _sizes(game: Game) -> tuple[int, int]:
    return game.observation_size, len(game.action_names)
