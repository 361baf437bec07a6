"""What an action leads to in sampled games, with an agent playing on and a network judging.

The players in a sample see only their own views of it, so no rollout profits from knowing the deal.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turncoat.agents.base import Agent, seat_bits
from turncoat.agents.baselines import baseline, usual_baseline
from turncoat.agents.networks.mlp import chances
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.policy import Policy
from turncoat.agents.value_network import read_value_network
from turncoat.core.batch import Batch, share
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.state import View

NEVER = 2**15


class Trial(NamedTuple):
    """Each of the `actions` is tried in the game that each of the `seeds` samples."""

    view: View
    suspicion: np.ndarray | None
    seeds: np.ndarray
    actions: np.ndarray


class Outcome(NamedTuple):
    """The prospects of the viewer's side, by seed and action, and the decisions that they took."""

    prospects: np.ndarray
    decisions: int


class Lookahead:
    """A policy's rollouts are scored by its own critic. A baseline's are scored by the game's value
    network, or else played to the end. `expert` plays any role that a policy was not trained for.
    """

    def __init__(self, game: Game, agent: Agent) -> None:
        self._agent, self._policy = agent, agent if isinstance(agent, Policy) else None
        self._tower = None if self._policy else read_value_network(game)
        self._turns = game.engine.effort.horizon if self._tower else NEVER
        if self._policy:
            self._turns = game.engine.effort.policy_horizon

    def outcomes(self, game: Game, trials: Sequence[Trial]) -> list[Outcome]:
        ends = np.cumsum([0, *(len(trial.seeds) * len(trial.actions) for trial in trials)])
        spans = [slice(*pair) for pair in itertools.pairwise(ends)]
        batch = Batch(game, ends[-1], self._agent.needs_events)
        rows, seeds, actions = np.arange(batch.size), *np.empty((2, batch.size), np.int64)
        for trial, span in zip(trials, spans, strict=True):
            seeds[span] = trial.seeds.repeat(len(trial.actions))
            actions[span].reshape(len(trial.seeds), -1)[:] = trial.actions
            batch.sample(trial.view, seeds[span], rows[span], trial.suspicion, strict=False)
        batch.states["bot_seed"] = seeds % 2**31

        before, prospects = batch.states["decisions"].copy(), self._play_on(batch, actions)
        lengths = batch.states["decisions"] - before
        return [
            Outcome(prospects[span].reshape(len(trial.seeds), -1), int(lengths[span].sum()))
            for trial, span in zip(trials, spans, strict=True)
        ]

    def _play_on(self, batch: Batch, actions: np.ndarray) -> np.ndarray:
        """A rollout ends in a later turn, at a choice of a seat that shares the viewer's reward.

        A critic is trained only where its seat chooses, and only that seat sees its own objective.
        """
        game, roles, seats = batch.game, batch.roles(), batch.seats.astype(np.int64)
        sides = roles[np.arange(batch.size), seats]
        judges = (np.arange(game.players) == seats[:, None]) | game.cooperative
        turns = batch.states["turns"][:, None] + np.int64(self._turns)
        batch.step(actions)
        self._play_until(batch, roles, np.where(judges, turns, NEVER))

        teams = (
            [r for r, each in self._policy.networks.items() if each.team] if self._policy else []
        )
        paid = np.where(np.isin(sides, teams)[:, None], roles == sides[:, None], judges)
        prospects = share(batch.rewards(), paid).astype(np.float64)
        for side in np.unique(sides[~batch.done]):
            rows = np.flatnonzero(~batch.done & (sides == side))
            prospects[rows] = self._values(batch, rows, Role(side))
        return prospects

    def _play_until(self, batch: Batch, roles: np.ndarray, horizon: np.ndarray) -> None:
        known = np.isin(roles, list(self._policy.networks if self._policy else Role))
        self._agent.play_until(batch, seat_bits(known), horizon)
        if not known.all():
            stand_in = baseline(batch.game, usual_baseline(batch.game))
            while stand_in.play_until(batch, seat_bits(~known), horizon):
                self._agent.play_until(batch, seat_bits(known), horizon)

    def _values(self, batch: Batch, rows: np.ndarray, side: Role) -> np.ndarray:
        if self._policy:
            return self._policy.values(batch, rows, side)
        assert self._tower
        return chances(self._tower(Sparse.of_counts(batch.counts(rows), batch.game.scale))[:, 0])
