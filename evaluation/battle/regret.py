"""An agent's regret in DORASURE's battle: how much chance to win it throws away."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import stats

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline
from turncoat.core.game import Game
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.state import State, illegal_action, is_whole
from turncoat.errors import InputError
from turncoat.evaluation.battle.solver import BattleSolver

__all__ = ["BattleRegret", "BattleSolver", "battle_regret"]

MOST_PLAYERS = 3
DEALS_PER_BATTLE = 100


@dataclass(frozen=True)
class BattleRegret:
    """The agent wins `best_win_rate - regret` of such battles.

    Attributes:
        games: The number of battles.
        regret: The mean chance to win that the agent gave up in a battle.
        interval: A 95% interval for `regret`.
        best_win_rate: The mean chance to win those battles under best play.
    """

    games: int
    regret: float
    interval: tuple[float, float]
    best_win_rate: float


def battle_openings(game: Game, games: int, seed: int) -> Iterator[State]:
    """The first decision of the battle in games that `expert` has played up to there."""
    expert, seed, found = baseline(game, "expert"), checked_seed(seed), 0
    for _ in range(DEALS_PER_BATTLE * games):
        state, seed = game.new(seed), next_seed(seed)
        while not (state.done or state.record.battle):
            state.step(expert.act(state.view()))
        if not state.done:
            yield state
            found += 1
            if found == games:
                return
    raise InputError(
        "hardly any game with these options and this pack has a decision in its battle"
    )


def battle_regret(game: Game, agent: Agent, games: int = 100, seed: int = 0) -> BattleRegret:
    """Compare each of an agent's decisions in the battle with the exact best one.

    Every agent gets the same battles for a seed, since `expert` plays the adventure before them.
    The chances lost at each decision add up, on average, to the gap between the best win rate and
    the agent's, and with far less noise than a count of wins has.
    """
    if game.name != "dorasure" or game.players > MOST_PLAYERS:
        raise InputError(f"battle regret is for DORASURE with at most {MOST_PLAYERS} players")
    if not is_whole(games) or games < 2:
        raise InputError(f"battle regret needs at least 2 games, not {games!r}")
    best, lost = np.zeros(games), np.zeros(games)
    for number, state in enumerate(battle_openings(game, games, seed)):
        solver = BattleSolver(state)
        best[number] = solver.win_probability(state)
        while not state.done:
            chances, action = solver.action_values(state), agent.act(state.view())
            if not is_whole(action) or int(action) not in chances:
                raise illegal_action(game, state.record, action)
            lost[number] += max(chances.values()) - chances[int(action)]
            state.step(action)
    mean = float(lost.mean())
    margin = float(stats.t.ppf(0.975, games - 1) * stats.sem(lost))
    return BattleRegret(games, mean, (max(mean - margin, 0.0), mean + margin), float(best.mean()))
