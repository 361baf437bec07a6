# pyright: reportMissingImports=false
# These libraries come with the peers extra, which the tests do not install.
"""Loops over other libraries' games, each by its fastest documented route."""

import random
import warnings
from typing import Any

from turncoat.evaluation.speed.ours import GAMES, aec_loop
from turncoat.evaluation.speed.timing import Loop

PEER = "peer"
HANABI = "OpenSpiel hanabi"
CARD_GAMES = ("leduc_holdem-v4", "texas_holdem-v4", "texas_holdem_no_limit-v6", "hanabi-v5")
BOARD_GAMES = ("tictactoe-v3", "connect_four-v3")


def open_spiel(name: str) -> Loop:
    """The list of legal actions stands in for the mask. Chance steps are timed but not counted."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game(name)
    observation, chooser = make_observation(game), random.Random(0)

    def advance() -> int:
        state, decisions = game.new_initial_state(), 0
        while (player := state.current_player()) != terminal:
            if player == chance:
                action = pyspiel.sample_action(state.chance_outcomes(), chooser.random())[0]
            else:
                observation.set_from(state, player)
                action = chooser.choice(state.legal_actions())
                decisions += 1
            state.apply_action(action)
        return decisions

    terminal, chance = int(pyspiel.PlayerId.TERMINAL), int(pyspiel.PlayerId.CHANCE)
    sizes = observation.tensor.size, game.num_distinct_actions()
    return Loop(PEER, f"OpenSpiel {name}", *sizes, advance)


def pettingzoo(name: str) -> Loop:
    """The raw environment, without the checking wrappers that `make` adds."""
    import pettingzoo

    with warnings.catch_warnings():
        # One of these games declares its bounds in float64, and Gymnasium remarks on it.
        warnings.filterwarnings("ignore", ".*precision lowered by casting")
        env = pettingzoo.make("aec", f"classic/{name}").unwrapped
    return aec_loop(PEER, f"PettingZoo {name}", env)


def pgx(name: str) -> Loop:
    """Vectorised and compiled, with the choice of action and the resets inside the same call."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make(name)
    step = jax.vmap(auto_reset(env.step, env.init))

    def play(state: Any, key: Any) -> tuple[Any, Any]:
        key, choice, dice = jax.random.split(key, 3)
        actions = act_randomly(choice, state.legal_action_mask)
        return step(state, actions, jax.random.split(dice, GAMES)), key

    compiled, key = jax.jit(play), jax.random.PRNGKey(0)
    current = [jax.jit(jax.vmap(env.init))(jax.random.split(key, GAMES)), key]

    def advance() -> int:
        current[:] = jax.block_until_ready(compiled(*current))
        return GAMES

    size = current[0].observation[0].size
    return Loop(PEER, f"Pgx {name}, {GAMES:,} games", size, env.num_actions, advance)
