"""One role's update: advantages from its critic, and then gradient steps on minibatches."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from stable_baselines3.common.utils import explained_variance

from turncoat.agents.networks.cases import within
from turncoat.core.engine import Role
from turncoat.training import losses
from turncoat.training.advantages import lambda_returns, trajectories
from turncoat.training.exploration import forced_chances, needless
from turncoat.training.learner import Learner
from turncoat.training.losses import Minibatch, Terms
from turncoat.training.networks.choices import Choices
from turncoat.training.networks.inputs import Inputs
from turncoat.training.networks.sparse_tower import SparseTower
from turncoat.training.networks.trainable import Trainable
from turncoat.training.parallel import side_by_side
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import Experience
from turncoat.training.shaping import potentials

UNSURE = 0.2
"""The actor trains on every decision at which it gave other actions at least this probability."""

ROWS_FOR_THREADS = 10_000

ActorLoss = Callable[[torch.Tensor, Minibatch, float, float], Terms]


class Stage(NamedTuple):
    """How to learn at this point of a run.

    Attributes:
        progress: From 0 at the end of cloning to 1 at the last step.
        potential: By role, the shaping's weight for each number of the observation.
        cores: How many the sparse back end may use. The weights do not depend on it.
    """

    recipe: Recipe
    cloning: bool
    progress: float
    potential: np.ndarray
    max_grad_norm: float
    actor_loss: ActorLoss
    cores: int = 1

    def scheduled(self, ends: tuple[float, float]) -> float:
        return ends[0] + (ends[1] - ends[0]) * self.progress

    @property
    def advised(self) -> bool:
        """Whether the teacher was asked about the decisions."""
        return self.cloning or self.recipe.guided or any(self.recipe.anchor)


class Update:
    """A role's decisions in some games, from which its learner is to learn."""

    def __init__(self, learner: Learner, role: Role, experience: Experience, stage: Stage) -> None:
        self.learner, self.role, self.stage, self.recipe = learner, role, stage, stage.recipe
        rows = np.flatnonzero(experience.decisions["role"] == role)
        # How games interleave depends on how they were split among workers; an update must not.
        self.rows = rows = rows[np.argsort(experience.decisions["game"][rows], kind="stable")]
        self.decisions, self.legal = experience.decisions.take(rows), experience.legal
        self._results = experience.results[experience.results["role"] == role]
        self.inputs = experience.inputs.rows(rows)
        self.states = experience.states and experience.states.rows(rows)
        self.cases = within(self.decisions["case"], learner.cases)
        shares = isinstance(learner.actor, SparseTower) and len(rows) >= ROWS_FOR_THREADS
        self.cores = stage.cores if shares else 1
        self._measured: dict[str, list[float]] = defaultdict(list)

    @property
    def figures(self) -> dict[str, float]:
        """The mean of each thing measured."""
        return {name: float(np.mean(figures)) for name, figures in sorted(self._measured.items())}

    def jobs(self, random: np.random.Generator) -> list[Callable[[], None]]:
        """The actor's gradient steps and the critics', which may be taken side by side."""
        learner, recipe, stage, decisions = self.learner, self.recipe, self.stage, self.decisions
        learner.standardise(self.inputs.observations, self.states)
        advantages, returns = self._targets()
        if stage.advised:
            agreement = np.mean(decisions["action"] == decisions["advice"])
            self._measured[f"agreement_with_{recipe.teacher}"].append(float(agreement))

        # A choice that the actor was sure of has almost no gradient. So it is sampled less often
        # and weighted up: importance sampling.
        least = 1.0 if stage.cloning else recipe.actor_share
        odds = np.clip(-np.expm1(decisions["log_prob"]) / UNSURE, least, 1)
        if recipe.explore and not stage.cloning:
            odds[needless(decisions, advantages, forced_chances(learner.game, recipe.explore))] = 0
        size = recipe.cloning_batch_size if stage.cloning else recipe.batch_size
        for_actor = list(self._minibatches(odds, size, random))
        shares = np.full(len(odds), recipe.critic_share)
        for_critic = list(self._minibatches(shares, recipe.batch_size, random))
        return [
            functools.partial(self._train_actor, for_actor, advantages, odds),
            functools.partial(self._train_critics, for_critic, returns),
        ]

    def _train_actor(
        self, parts: list[np.ndarray], advantages: np.ndarray, odds: np.ndarray
    ) -> None:
        recipe, stage = self.recipe, self.stage
        rate = recipe.cloning_rate if stage.cloning else stage.scheduled(recipe.learning_rate)
        for part in parts:
            terms = self._actor_terms(part, advantages[part], 1 / odds[part])
            self._descend(self.learner.actor, terms, rate)

    def _train_critics(self, parts: list[np.ndarray], returns: np.ndarray) -> None:
        learner, rate = self.learner, self.stage.scheduled(self.recipe.critic_rate)
        for part in parts:
            targets = self._tensor(returns[part])
            self._descend(learner.critic, self._critic_terms(part, targets), rate)
            if learner.central and self.states:
                first = Choices.of_table(np.zeros((len(part), 1)))
                values = learner.central(Inputs(self.states.rows(part)), first)[:, 0]
                loss = losses.value_loss(values, targets)
                self._descend(learner.central, {"loss": loss, "central_value_loss": loss}, rate)

    def _targets(self) -> tuple[np.ndarray, np.ndarray]:
        """The actor's advantages, and the critics' returns."""
        learner, recipe = self.learner, self.recipe
        if learner.central and self.states:
            values = self._values(learner.central, Inputs(self.states), np.zeros_like(self.cases))
        else:
            values = self._values(learner.critic, self.inputs, self.cases)
        rewards = self._rewards()
        explained = np.nan_to_num(explained_variance(values, rewards))
        self._measured["explained_variance"].append(float(explained))

        steps = trajectories(self.decisions, recipe.team_credit)
        returns = lambda_returns(steps, values, rewards, recipe.value_lambda)
        if recipe.shaping:
            # Paying each rise of a potential comes to the same as adding it to the values. A seat
            # keeps its last one at the end, or a negative potential would pay for losing early.
            potential = potentials(self.inputs.observations, self.stage.potential[self.role])
            potential *= self.stage.scheduled(recipe.shaping_scale)
            values, rewards = values + potential, rewards + potential
        advantages = lambda_returns(steps, values, rewards, recipe.gae_lambda) - values
        return (advantages - advantages.mean()) / (advantages.std() + 1e-8), returns

    def _rewards(self) -> np.ndarray:
        """What each decision's seat was paid when its game ended."""
        rewards: np.ndarray = self.decisions["team_reward" if self.recipe.team_reward else "reward"]
        if not (rivalry := self.stage.scheduled(self.recipe.rivalry)):
            return rewards
        rivals = np.zeros(self._results["game"].max() + 1, np.float32)
        rivals[self._results["game"]] = self._results["rivals_reward"]
        return rewards + np.float32(rivalry) * (1 - rivals[self.decisions["game"]] - rewards)

    def _values(self, critic: Trainable, inputs: Inputs, outputs: np.ndarray) -> np.ndarray:
        parts = np.array_split(np.arange(len(outputs)), self.cores)
        jobs = [functools.partial(critic.estimate, inputs.rows(p), outputs[p]) for p in parts]
        return torch.cat(side_by_side(jobs, self.cores)).sigmoid().cpu().numpy()

    def _minibatches(
        self, odds: np.ndarray, size: int, random: np.random.Generator
    ) -> Iterator[np.ndarray]:
        """Random sets of places in `odds`, which gives each its chance of being in an epoch."""
        for _ in range(self.recipe.epochs):
            order = np.flatnonzero(random.random(len(odds)) < odds)
            if self.inputs.events:
                # A GRU reads a seat's history once for all its decisions, so they stay together.
                seats = trajectories(self.decisions)
                ranks = random.permutation(seats.max() + 1)[seats[order]]
                order = order[np.argsort(ranks, kind="stable")]
            else:
                order = random.permutation(order)
            if len(order):
                count = max(round(len(order) / size), 1)
                yield from map(np.sort, np.array_split(order, count))

    def _actor_terms(self, part: np.ndarray, advantages: np.ndarray, weights: np.ndarray) -> Terms:
        recipe, stage, decisions = self.recipe, self.stage, self.decisions.take(part)
        index, extra = self.legal.rows(self.rows[part]), self.learner.actor_beliefs
        choices = Choices(index.followed_by(extra) if len(extra) else index)
        actions = choices.places(decisions["action"])
        advice = choices.places(decisions["advice"]) if stage.advised else actions
        arrays = actions, advice, decisions["log_prob"].copy(), advantages, weights / weights.sum()
        batch = Minibatch(*map(self._tensor, arrays))

        outputs = self.learner.actor(self.inputs.rows(part), choices)
        logits, trust, beliefs = outputs.split(
            [choices.shape[1] - 1 - len(extra), 1, len(extra)], 1
        )
        terms = {"loss": outputs.new_zeros(())}
        if not stage.cloning:
            if recipe.guided:
                logits = logits.scatter_add(1, batch.advice[:, None], trust + recipe.trust)
            terms = stage.actor_loss(
                logits, batch, recipe.clip_range, stage.scheduled(recipe.entropy)
            )
        if weight := 1.0 if stage.cloning else stage.scheduled(recipe.anchor):
            terms["imitation_loss"] = losses.imitation_loss(logits / recipe.sharpness, batch)
            terms["loss"] = terms["loss"] + weight * terms["imitation_loss"]
        if len(extra):
            cases = self._tensor(self.cases[part]).long()
            terms["actor_belief_loss"] = losses.belief_loss(beliefs, cases)
            terms["loss"] = terms["loss"] + recipe.actor_belief * terms["actor_belief_loss"]
        return terms

    def _critic_terms(self, part: np.ndarray, returns: torch.Tensor) -> Terms:
        """It learns the value given where the traitors really sit, and a belief in where."""
        cases, count = self.cases[part], self.learner.cases
        beliefs = 0 if self.learner.game.cooperative else count
        columns = np.empty((len(part), 1 + beliefs), np.int32)
        columns[:, 0], columns[:, 1:] = cases, np.arange(count, count + beliefs)
        outputs = self.learner.critic(self.inputs.rows(part), Choices.of_table(columns))
        value = losses.value_loss(outputs[:, 0], returns)
        if not beliefs:
            return {"loss": value, "value_loss": value}
        belief = losses.belief_loss(outputs[:, 1:], self._tensor(cases).long())
        loss = value + self.recipe.belief * belief
        return {"loss": loss, "value_loss": value, "belief_loss": belief}

    def _descend(self, tower: Trainable, terms: Terms, rate: float) -> None:
        muon = self.recipe.optimizer == "muon"
        tower.descend(terms.pop("loss"), rate, self.stage.max_grad_norm, muon)
        for name, term in terms.items():
            self._measured[name].append(term.item())

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.learner.device)


def run_updates(updates: Sequence[Update], random: np.random.Generator) -> None:
    """Take the gradient steps of several roles, whose networks share nothing."""
    # A user's loss may keep state, so it is never called from two threads at once.
    ours = all(update.stage.actor_loss is losses.ppo_loss for update in updates)
    for together in [updates] if ours else [[update] for update in updates]:
        cores = max((update.cores for update in together), default=1)
        side_by_side([job for update in together for job in update.jobs(random)], cores)
