"""MaskablePPO for turn-based games with several seats and roles."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.utils import explained_variance
from stable_baselines3.common.vec_env import VecEnv

import turncoat
from turncoat.core.engine import Role
from turncoat.core.errors import InputError
from turncoat.core.game import Game
from turncoat.training import losses
from turncoat.training.advantages import lambda_returns, trajectories
from turncoat.training.league import League
from turncoat.training.learner import Learner
from turncoat.training.network import Network
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import NO_RIVAL, TEACHER, Experience, Match, play_here

Collector = Callable[[Sequence[Match]], Experience]

TEACHER_TRUST = 8.0
"""At the start of cloning the teacher all but plays. Its say then fades, as in DAgger."""


class _Targets(NamedTuple):
    """One role's `rows` of the experience, with what to learn from each."""

    rows: np.ndarray
    advantages: np.ndarray
    returns: np.ndarray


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

    def collect_rollouts(self, env: VecEnv, callback: BaseCallback, *_: Any) -> bool:  # type: ignore[override]
        """Play one update's games. Callbacks get one step, between updates, where saving is safe."""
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
        recipe = self.recipe
        rates = self._scheduled(recipe.learning_rate), self._scheduled(recipe.critic_rate)
        learner.set_rates(recipe.cloning_rate if self.cloning else rates[0], rates[1])
        targets = self._targets(role, learner)
        measured = defaultdict(list)
        for _ in range(self.n_epochs):
            order = random.permutation(len(targets.rows))
            for part in np.array_split(order, max(round(len(order) / recipe.batch_size), 1)):
                loss, figures = self._loss(learner, _Targets(*(each[part] for each in targets)))
                if not loss.isfinite():
                    raise InputError("training diverged; lower the recipe's learning rates")
                learner.descend(loss, self.max_grad_norm)
                for name, figure in figures.items():
                    measured[name].append(figure.item())
        for name, values in measured.items():
            self.figures[f"{role.name.lower()}/{name}"] = float(np.mean(values))

    @torch.no_grad()
    def _targets(self, role: Role, learner: Learner) -> _Targets:
        decisions, seen = self.experience.decisions, self.experience.seen
        rows = np.flatnonzero(decisions["role"] == role)
        trajectory = trajectories(decisions, self.recipe.team_credit)
        rows = rows[np.argsort(trajectory[rows], kind="stable")]
        if learner.fresh:
            learner.standardise(seen.rows(rows))
        parts = np.array_split(rows, len(rows) // 4096 + 1)
        outputs = torch.cat([learner.critic(seen.rows(part)) for part in parts])
        cases = torch.from_numpy(decisions["case"][rows].astype(np.int64))
        values = losses.true_case(outputs, cases).sigmoid().numpy()
        steps = trajectory[rows], values, decisions["reward"][rows]
        advantages = lambda_returns(*steps, self.gae_lambda) - values
        explained = np.nan_to_num(explained_variance(values, steps[2]))
        self.figures[f"{role.name.lower()}/explained_variance"] = float(explained)
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        return _Targets(rows, advantages, lambda_returns(*steps, self.recipe.value_lambda))

    def _loss(
        self, learner: Learner, targets: _Targets
    ) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        recipe, experience = self.recipe, self.experience
        made, seen = experience.decisions.take(targets.rows), experience.seen.rows(targets.rows)
        cases = torch.from_numpy(made["case"].astype(np.int64))
        judged = learner.critic(seen)
        terms = {"value_loss": losses.value_loss(judged, cases, torch.from_numpy(targets.returns))}
        loss = terms["value_loss"]
        if not self.game.cooperative:
            terms["belief_loss"] = losses.belief_loss(judged, cases)
            loss = loss + recipe.belief * terms["belief_loss"]

        masks = experience.masks.take(targets.rows, axis=0)
        trust = None if self.cloning else self._trust
        choices = losses.Choices(learner.actor(seen), masks, made["advice"], trust)
        terms["entropy"] = choices.mean_entropy()
        if recipe.imitates:
            terms["imitation_loss"] = -choices.log_prob(made["advice"]).mean()
            terms[f"agreement_with_{TEACHER}"] = torch.tensor(
                np.mean(made["action"] == made["advice"])
            )
            loss = (
                loss
                + (1 if self.cloning else self._scheduled(recipe.pull)) * terms["imitation_loss"]
            )
        if self.cloning:
            return loss, terms
        change = choices.log_prob(made["action"]) - torch.from_numpy(made["log_prob"].copy())
        ratio, advantages = change.exp(), torch.from_numpy(targets.advantages)
        terms["policy_loss"] = losses.clipped_surrogate(ratio, advantages, recipe.clip_range)
        terms["approx_kl"] = (ratio - 1 - change).detach().mean()
        loss = loss + terms["policy_loss"] - self._scheduled(recipe.entropy) * terms["entropy"]
        return loss, terms
