"""Evaluation during training: the saved form of the policy plays fixed deals, beside a baseline."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np

from turncoat.agents.baselines import baseline_names
from turncoat.agents.policy import Policy
from turncoat.agents.policy_file import networks_of, stored_tensors
from turncoat.training.league.seating import League
from turncoat.training.opponents import Opponent
from turncoat.training.self_play import SelfPlayPPO

DEALS = 2**62
"""In place of an update's number. So these deals are not trained on, and are not `evaluate`'s."""


class Evaluation:
    """At the last stage's mix of tables. The run's `others` play the other role, or else the
    baseline does, which is the recipe's `teacher`."""

    def __init__(self, model: SelfPlayPPO) -> None:
        self._model, last = model, model.recipe.each_stage()[-1]
        self.baseline = last.teacher if last.teacher in baseline_names(model.game) else "random"
        alone = {"league": {self.baseline: 1}, "exploiters": 0, "partners": {}}
        self._recipe = last.changed(alone | {"games": last.eval_games, "seed": 0})
        self._league = League(model.game, model.role, self._recipe, model.others)

    def figures(self, policy: Policy) -> dict[str, float]:
        """`eval/wins` is the mean over the roles that it plays."""
        about = policy.about
        saved = networks_of(stored_tensors(policy.networks, about), about, self._model.game, "eval")
        return self._wins(Policy(saved, policy.sample), "wins") | self._of_the_baseline

    @functools.cached_property
    def _of_the_baseline(self) -> dict[str, float]:
        return self._wins(self.baseline, f"wins_of_{self.baseline}")

    def _wins(self, agent: Any, name: str) -> dict[str, float]:
        model = self._model
        dealt = self._league.matches(self._recipe, DEALS, model.networks(), model.recording())
        matches = [replace(m, players=[Opponent(agent, m.game), *m.players[1:]]) for m in dealt]
        results, by_role = model.collect(matches, model.cores).results, {}
        for role in (role for role in model.roles if role in results["role"]):
            own = results[results["role"] == role]
            _, games, seats = np.unique(own["game"], return_inverse=True, return_counts=True)
            wins = np.mean(np.bincount(games, own["reward"]) / seats)
            by_role[f"eval/{role.name.lower()}/{name}"] = float(wins)
        mean = {f"eval/{name}": float(np.mean(list(by_role.values())))}
        return mean | by_role if len(model.roles) > 1 else mean
