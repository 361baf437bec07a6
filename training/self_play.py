"""MaskablePPO for turn-based games with several seats and roles."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance
from stable_baselines3.common.vec_env import VecEnv

import turncoat
from turncoat.agents.networks.mlp import Network
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.training import losses
from turncoat.training.advantages import lambda_returns, trajectories
from turncoat.training.league import League
from turncoat.training.learner import Learner, TorchTower
from turncoat.training.networks.choices import choices
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import NO_RIVAL, TEACHER, Collector, play_here

TEACHER_TRUST = 8.0
"""At the start of cloning the teacher all but plays. Its say then fades, as in DAgger."""


DOUBT = 0.2
"""A decision is doubtful if the policy gave other actions at least this much probability."""

Terms = dict[str, torch.Tensor]


class SelfPlayPPO(MaskablePPO):
    """Keeps MaskablePPO's `learn`, callbacks and logs, and replaces what assumes a single agent.

    Each update plays whole games, so every seat's trajectory ends in its own reward, and nothing
    but the networks carries over to the next update.

    Attributes:
        collect: Plays matches: in this process, unless it is replaced.
        learners: A network for each role in training.
        updates: How many rounds of play and learning are complete.
        figures: What the last update measured, by the names that TensorBoard shows.
    """

    def __init__(self, game: Game, role: str, recipe: Recipe) -> None:
        self.game, self.recipe = game, recipe
        self.collect: Collector = play_here
        self.guide = TEACHER if recipe.guided else None
        self.league = League(game, role, recipe)
        self.updates = 0
        self.figures: dict[str, float] = {}
        super().__init__(
            "MlpPolicy",
            turncoat.sb3_vec_env(game.engine, num_envs=1),
            batch_size=recipe.batch_size,
            n_epochs=recipe.epochs,
            gae_lambda=recipe.gae_lambda,
            device="cpu",
        )

    def _setup_model(self) -> None:
        self.rollout_buffer = None  # type: ignore[assignment]  # `experience` takes its place.
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.recipe.seed)
            self.learners = {role: Learner(self.game, self.recipe) for role in self.league.roles}

    @property
    def _cloning_steps(self) -> int:
        return min(self.recipe.cloning_steps, self.recipe.steps // 2)

    @property
    def cloning(self) -> bool:
        return self.num_timesteps < self._cloning_steps

    @property
    def _progress(self) -> float:
        """From 0 at the end of cloning to 1 at the last step."""
        span = (self._cloning_steps, self.recipe.steps)
        return float(np.interp(self.num_timesteps, span, (0, 1)))

    def _scheduled(self, ends: tuple[float, float]) -> float:
        return ends[0] + (ends[1] - ends[0]) * self._progress

    @property
    def _trust(self) -> float | None:
        return self.recipe.trust if self.recipe.guided else None

    def networks(self) -> dict[Role, Network]:
        """The policy as it stands."""
        return {role: learner.frozen(self._trust) for role, learner in self.learners.items()}

    def collect_rollouts(self, env: VecEnv, callback: BaseCallback, *_: Any) -> bool:
        """Play one update's games. Callbacks get one step, between updates, where they can save."""
        callback.on_rollout_start()
        if not callback.on_step():
            return False
        if self.cloning:
            span, ends = (0, self._cloning_steps / 2), (TEACHER_TRUST, self._trust or 0)
            trust = float(np.interp(self.num_timesteps, span, ends))
            networks = {role: learner.frozen(trust) for role, learner in self.learners.items()}
        else:
            networks = self.networks()
            self.league.remember(networks, self._progress)
        self.experience = self.collect(self.league.matches(networks, self.updates))
        callback.on_rollout_end()
        return True

    def train(self) -> None:
        """Update each role's network from its own seats' decisions."""
        self.figures = {}
        random = np.random.default_rng([self.recipe.seed, self.updates, 1])
        for role, learner in self.learners.items():
            self._record_results(role)
            if (self.experience.decisions["role"] == role).any():
                self._train_role(role, learner, random)
        self.num_timesteps += len(self.experience.decisions)
        self.updates += 1
        for name, figure in self.figures.items():
            self.logger.record(name, figure)
        super().dump_logs(self.updates)

    def dump_logs(self, iteration: int = 0) -> None:
        """`learn` calls this before an update; `train` logs after it, when all is known."""

    def _record_results(self, role: Role) -> None:
        results = self.experience.results[self.experience.results["role"] == role]
        for rival in np.unique(results["rival"]):
            rewards = results["reward"][results["rival"] == rival].astype(np.float64)
            against = "" if rival == NO_RIVAL else f"_against_{self.league.names[rival]}"
            self.figures[f"{role.name.lower()}/reward{against}"] = float(rewards.mean())

    def _train_role(self, role: Role, learner: Learner, random: np.random.Generator) -> None:
        recipe, decisions = self.recipe, self.experience.decisions
        rows = np.flatnonzero(decisions["role"] == role)
        # How games interleave depends on how they were split among workers; an update must not.
        rows = rows[np.argsort(decisions["game"][rows], kind="stable")]
        decisions, observations = decisions.take(rows), self.experience.observations.rows(rows)
        if learner.fresh:
            learner.standardise(observations)
        index = losses.critic_outputs(decisions["case"], beliefs=False)
        values = learner.critic.estimate(observations, index).sigmoid().numpy()
        rewards = decisions["team_reward" if recipe.team_reward else "reward"]
        steps = trajectories(decisions, recipe.team_credit), values, rewards
        advantages = lambda_returns(*steps, self.gae_lambda) - values
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        returns = lambda_returns(*steps, recipe.value_lambda)

        measured: dict[str, list[float]] = defaultdict(list)
        measured["explained_variance"] = [np.nan_to_num(explained_variance(values, rewards))]
        if recipe.imitates:
            measured[f"agreement_with_{TEACHER}"] = [
                np.mean(decisions["action"] == decisions["advice"])
            ]

        def descend(tower: TorchTower, rate: float, terms: Terms) -> None:
            tower.descend(terms.pop("loss"), rate, self.max_grad_norm)
            for name, term in terms.items():
                measured[name].append(term.item())

        # A foregone decision has almost no gradient, so a few of those, weighted up, stand for all.
        least = 1.0 if self.cloning else recipe.actor_share
        odds = np.clip(-np.expm1(decisions["log_prob"]) / DOUBT, least, 1)
        actor_rate = recipe.cloning_rate if self.cloning else self._scheduled(recipe.learning_rate)
        for part in self._minibatches(odds, random):
            terms = self._actor_loss(learner, rows[part], advantages[part], 1 / odds[part])
            descend(learner.actor, actor_rate, terms)
        for part in self._minibatches(np.full(len(rows), recipe.critic_share), random):
            terms = self._critic_loss(learner, rows[part], returns[part])
            descend(learner.critic, self._scheduled(recipe.critic_rate), terms)
        for name, figures in measured.items():
            self.figures[f"{role.name.lower()}/{name}"] = float(np.mean(figures))

    def _minibatches(self, odds: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
        """Random sets of places in `odds`, which gives each its chance of being in an epoch."""
        for _ in range(self.n_epochs):
            order = random.permutation(np.flatnonzero(random.random(len(odds)) < odds))
            if len(order):
                count = max(round(len(order) / self.recipe.batch_size), 1)
                yield from map(np.sort, np.array_split(order, count))

    def _critic_loss(self, learner: Learner, rows: np.ndarray, returns: np.ndarray) -> Terms:
        cases = self.experience.decisions["case"][rows]
        index = losses.critic_outputs(cases, beliefs=not self.game.cooperative)
        outputs = learner.critic(self.experience.observations.rows(rows), index).view(len(rows), -1)
        value = losses.value_loss(outputs, returns)
        if self.game.cooperative:
            return {"loss": value, "value_loss": value}
        belief = losses.belief_loss(outputs, cases)
        loss = value + self.recipe.belief * belief
        return {"loss": loss, "value_loss": value, "belief_loss": belief}

    def _actor_loss(
        self, learner: Learner, rows: np.ndarray, advantages: np.ndarray, weights: np.ndarray
    ) -> Terms:
        recipe, experience = self.recipe, self.experience
        decisions, legal = experience.decisions.take(rows), experience.legal.rows(rows)
        outputs = learner.actor(experience.observations.rows(rows), legal)
        taken, advised, entropy = choices(
            outputs, legal, decisions, None if self.cloning else self._trust
        )
        shares = torch.from_numpy(weights / weights.sum())
        terms = {"entropy": entropy @ shares}
        if recipe.imitates:
            terms["imitation_loss"] = -advised @ shares
        if self.cloning:
            return terms | {"loss": terms["imitation_loss"]}

        change = taken - torch.from_numpy(decisions["log_prob"].copy())
        ratio = change.exp()
        surrogate = losses.clipped_surrogate(ratio, torch.from_numpy(advantages), recipe.clip_range)
        terms |= {"policy_loss": surrogate @ shares, "approx_kl": (ratio - 1 - change) @ shares}
        loss = terms["policy_loss"] - self._scheduled(recipe.entropy) * terms["entropy"]
        return terms | {"loss": loss}
