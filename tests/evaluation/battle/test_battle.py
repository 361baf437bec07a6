"""The exact solver and the engine are written apart, so each checks the other."""

import numpy as np
import pytest

from turncoat import Game
from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline
from turncoat.core.state import State
from turncoat.dorasure.content import Treasure
from turncoat.evaluation.battle.regret import BattleSolver, battle_openings, battle_regret


@pytest.mark.parametrize(
    ("heroes", "options"),
    [
        (["ninja", "hunter"], {}),
        (["ninja", "hunter"], {"rules": "errata"}),
        (["prince", "paladin"], {}),
        (["gladiator", "hunter"], {"difficulty": "easy"}),
        (["paladin", "hunter", "ninja"], {}),
    ],
)
def test_the_engine_wins_as_often_as_the_solver_says(heroes, options):
    openings = battle_openings(Game("dorasure", heroes=heroes, **options), 40, seed=0)
    opening = next(state for state in openings if any(h.treasure for h in state.record.heroes))
    solver, known, wins = BattleSolver(opening), {}, []

    def best(state):
        record = state.view().record
        record.decisions = record.turns = record.battle_turns = 0
        if bytes(record) not in known:
            known[bytes(record)] = solver.best_action(state)
        return known[bytes(record)]

    for seed in range(300):
        state = opening.resample(0, seed)
        while not state.done:
            state.step(best(state))
        wins.append(state.rewards()[0])
    chance = solver.win_probability(opening)
    assert 0.02 < chance < 0.98
    assert np.mean(wins) == pytest.approx(chance, abs=3.5 * np.sqrt(chance * (1 - chance) / 300))


def test_each_actions_value_is_the_mean_of_the_values_that_follow_it():
    """Bellman's equation, with the engine's own dice. It is far sharper than a count of wins."""
    game, scores = Game("dorasure", players=2), []
    for number, state in enumerate(battle_openings(game, 6, seed=1)):
        solver = BattleSolver(state)
        (action, value), following = solver.action_values(state).popitem(), []
        for seed in range(150):
            after = state.resample(0, 1000 * number + seed)
            after.step(action)
            following.append(solver.win_probability(after))
        scores.append((np.mean(following) - value) / (np.std(following) / np.sqrt(150) + 1e-9))
    assert np.abs(scores).max() < 4


@pytest.mark.parametrize("rules", ["article", "errata"])
def test_the_hunters_choices_are_valued_as_the_engine_plays_them(rules):
    """The same equation, where the errata change the battle: before and at the Hunter's six."""
    game, scores = Game("dorasure", heroes=["hunter", "gladiator"], rules=rules), []
    state = next(battle_openings(game, 1, seed=0))
    hunter, gladiator = state.record.heroes[:2]
    hunter.treasure, hunter.life, hunter.resource, gladiator.life = Treasure.SET_SIX, 4, 1, 5
    state.record.dragon_damage = 6
    solver, owed = BattleSolver(state), 0
    for seed in range(12):
        now = state.resample(0, seed)
        while not now.done and now.record.heroes[0].treasure:
            (action, value), following = solver.action_values(now).popitem(), []
            if now.seat == 0 and len(scores) < 12:
                owed += now.record.check.roll.owed
                for luck in range(100):
                    after = now.resample(0, 1000 * len(scores) + luck)
                    after.step(action)
                    following.append(solver.win_probability(after))
                scores.append((np.mean(following) - value) / (np.std(following) / 10 + 1e-3))
            now.step(action)
    assert (len(scores), owed > 0) == (12, rules == "errata")
    assert np.abs(scores).max() < 4


class Perfect(Agent):
    deal = None

    def act(self, view):
        state = State(view.game, view.record)
        if self.deal != view.record.bot_seed:
            self.deal, self.solver = view.record.bot_seed, BattleSolver(state)
        return self.solver.best_action(state)


def test_regret_is_zero_for_best_play_and_orders_the_baselines():
    game = Game("dorasure", players=2)
    assert battle_regret(game, Perfect(), 2).regret == pytest.approx(0, abs=1e-9)
    expert, careless = (battle_regret(game, baseline(game, n), 12) for n in ("expert", "random"))
    assert expert.best_win_rate == careless.best_win_rate
    assert 0 <= expert.regret < careless.interval[0]
