"""One update of PPO for one role, from top to bottom: advantages, minibatches, losses and steps."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from stable_baselines3.common.utils import explained_variance
from torch.nn import functional

from turncoat.agents.networks.cases import TRAITORS, within
from turncoat.agents.networks.sparse import OutputIndex
from turncoat.core.cores import ONE_CORE, Cores
from turncoat.errors import InputError
from turncoat.training import losses
from turncoat.training.advantages import lambda_returns, trajectories
from turncoat.training.experience import Choices, Experience, Inputs
from turncoat.training.learner import Learner
from turncoat.training.losses import Minibatch, Terms
from turncoat.training.recipe import Phase
from turncoat.training.shaping import potential_weights
from turncoat.training.trainable import Trainable, Weights

UNSURE = 0.2
"""The actor trains on every decision at which it gave other actions at least this probability."""
ROWS_TO_ESTIMATE = 4096

ActorLoss = Callable[[torch.Tensor, Minibatch, float, float], Terms]


class _Descent(NamedTuple):
    """One network's gradient steps. `odds` give each decision its chance of being in an epoch."""

    network: Trainable
    loss: Callable[[Weights, np.ndarray], Terms]
    rate: float
    odds: np.ndarray
    batch_size: int


class Update:
    """Everything here is indexed by the learner's own decisions, in the order of their games.

    Args:
        first: The actor that PPO began with, if the anchor is to that.
    """

    def __init__(
        self,
        learner: Learner,
        experience: Experience,
        phase: Phase,
        actor_loss: ActorLoss = losses.ppo_loss,
        cores: Cores = ONE_CORE,
        first: Trainable | None = None,
    ) -> None:
        self.learner, self.phase, self.recipe = learner, phase, phase.recipe
        self.actor_loss, self.cores = actor_loss, cores
        rows = np.flatnonzero(experience.decisions["role"] == learner.role)
        # How games interleave depends on how they were split among workers; an update must not.
        self.rows = rows = rows[np.argsort(experience.decisions["game"][rows], kind="stable")]
        self.decisions, self.legal = experience.decisions.take(rows), experience.legal
        self.inputs = experience.inputs.rows(rows)
        self.first = first and partial(first.outputs, _fixed(first, self.inputs))
        self.cases = within(self.decisions["case"], learner.cases)
        self.measured: dict[str, list[float]] = defaultdict(list)

    def run(self, random: np.random.Generator) -> dict[str, float]:
        """Learn, and give the mean of each thing measured."""
        learner, recipe, phase, decisions = self.learner, self.recipe, self.phase, self.decisions
        if len(decisions) < 2:
            return {}
        learner.standardise(self.inputs.observations)
        self.advantages, self.returns = self.targets()
        if phase.advised:
            agreement = np.mean(decisions["action"] == decisions["advice"])
            self.measured[f"agreement_with_{recipe.teacher}"].append(float(agreement))

        # A choice that the actor was sure of has almost no gradient. So it is sampled less often
        # and weighted up: importance sampling.
        least = 1.0 if phase.cloning else recipe.actor_share
        self.odds = np.clip(-np.expm1(decisions["log_prob"]) / UNSURE, least, 1)
        size = recipe.cloning_batch_size if phase.cloning else recipe.batch_size
        actor_terms = self.actor_terms if learner.critic else self.actor_critic_terms
        descents = [_Descent(learner.actor, actor_terms, phase.rate, self.odds, size)]
        if learner.critic:
            odds = np.full(len(decisions), recipe.critic_share)
            rate = phase.scheduled(recipe.critic_rate)
            descents += [_Descent(learner.critic, self.critic_terms, rate, odds, recipe.batch_size)]

        jobs = zip(descents, random.spawn(len(descents)), strict=True)
        self.cores.map(lambda job: self.descend(*job), jobs)
        return {name: float(np.mean(figures)) for name, figures in sorted(self.measured.items())}

    def targets(self) -> tuple[np.ndarray, np.ndarray]:
        """The actor's advantages, and the critic's returns."""
        recipe, values = self.recipe, self.values()
        rewards = self.decisions["team_reward" if recipe.team_reward else "reward"]
        explained = np.nan_to_num(explained_variance(values, rewards))
        self.measured["explained_variance"].append(float(explained))

        steps = trajectories(self.decisions, recipe.team_credit)
        if recipe.partial_credit:
            credit = self.potential(recipe.partial_credit).clip(0, 1)
            rewards = rewards + (1 - rewards) * credit
        returns = lambda_returns(steps, values, rewards, recipe.value_lambda)
        if recipe.shaping:
            # Paying each rise of a potential comes to the same as adding it to the values. A seat
            # keeps its last one at the end, or a negative potential would pay for losing early.
            potential = self.potential(recipe.shaping)
            values, rewards = values + potential, rewards + potential
        advantages = lambda_returns(steps, values, rewards, recipe.gae_lambda) - values
        return (advantages - advantages.mean()) / (advantages.std() + 1e-8), returns

    def potential(self, fields: Mapping[str, float]) -> np.ndarray:
        weights = potential_weights(self.learner.game, fields)[self.learner.role]
        weights *= self.phase.scheduled(self.recipe.shaping_scale)
        return self.by_parts(lambda rows: self.inputs.observations.rows(rows).dot(weights))

    def values(self) -> np.ndarray:
        """A critic gives one for each place where the traitors may sit, and the true one counts."""
        if not (critic := self.learner.critic):
            return self.decisions["value"].copy()
        critic.module.eval()
        weights = _fixed(critic, self.inputs)

        @torch.no_grad()
        def estimate(rows: np.ndarray) -> np.ndarray:
            choices = Choices(OutputIndex.of_table(self.cases[rows, None]))
            logits = critic.outputs(weights, self.inputs.rows(rows), choices)
            return logits[:, 0].sigmoid().cpu().numpy()

        return self.by_parts(estimate)

    def by_parts(self, job: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        parts = _split(np.arange(len(self.decisions)), ROWS_TO_ESTIMATE)
        return np.concatenate(self.cores.map(job, parts))

    def descend(self, descent: _Descent, random: np.random.Generator) -> None:
        network, optimizer = descent.network, descent.network.optimizer
        network.module.train()
        for group in optimizer.param_groups:
            group["lr"] = descent.rate
        # Another loss may compare the rows of a minibatch, so it is given them all.
        in_shards = self.learner.shardable and self.actor_loss is losses.ppo_loss
        for rows in self.minibatches(descent.odds, descent.batch_size, random):
            shards = _split(rows, self.recipe.shard_size) if in_shards else [rows]
            sums = [float((1 / descent.odds[shard]).sum()) for shard in shards]
            shares = [each / sum(sums) for each in sums]

            figures = network.backward(self.inputs, descent.loss, shards, shares, self.cores)
            norm = torch.nn.utils.clip_grad_norm_(network.parameters, self.recipe.max_grad_norm)
            if not math.isfinite(figures.pop("loss") + norm.item()):
                raise InputError("training diverged; lower the recipe's learning rates")
            optimizer.step()

            for name, figure in figures.items():
                self.measured[name].append(figure)

    def minibatches(
        self, odds: np.ndarray, size: int, random: np.random.Generator
    ) -> Iterator[np.ndarray]:
        for _ in range(self.recipe.epochs):
            order = np.flatnonzero(random.random(len(odds)) < odds)
            if self.inputs.events:
                # A seat's history is read once for all its decisions, so they stay together.
                seats = trajectories(self.decisions)
                ranks = random.permutation(seats.max() + 1)[seats[order]]
                order = order[np.argsort(ranks, kind="stable")]
            else:
                order = random.permutation(order)
            yield from (np.sort(rows) for rows in _split(order, size) if len(rows) > 1)

    def actor_terms(self, weights: Weights, rows: np.ndarray) -> Terms:
        choices = Choices(self.legal.rows(self.rows[rows]))
        table = self.learner.actor.outputs(weights, self.inputs.rows(rows), choices)
        return self.policy_terms(table, choices, rows)

    def policy_terms(self, table: torch.Tensor, choices: Choices, rows: np.ndarray) -> Terms:
        """`table` has the logits of each row's legal actions, and then its trust in the teacher."""
        recipe, phase, decisions = self.recipe, self.phase, self.decisions.take(rows)
        actions, weights = choices.places(decisions["action"]), 1 / self.odds[rows]
        advice = choices.places(decisions["advice"]) if phase.advised else actions
        log_probs, weights = decisions["log_prob"].copy(), weights / weights.sum()
        arrays = actions, advice, log_probs, self.advantages[rows], weights
        batch = Minibatch(*map(self.learner.actor.tensor, arrays))

        logits, terms = table[:, :-1], {"loss": table.new_zeros(())}
        if not phase.cloning:
            logits, entropy = self.logits(table, batch), phase.scheduled(recipe.entropy)
            terms = self.actor_loss(logits, batch, recipe.clip_range, entropy)
        if weight := 1.0 if phase.cloning else phase.scheduled(recipe.anchor):
            if self.first:
                with torch.no_grad():
                    first = self.first(self.inputs.rows(rows), choices)
                wanted = self.logits(first, batch, recipe.teacher_bonus)
                terms["imitation_loss"] = losses.distillation_loss(logits, wanted, batch)
            else:
                terms["imitation_loss"] = losses.imitation_loss(logits / recipe.sharpness, batch)
            terms["loss"] = terms["loss"] + weight * terms["imitation_loss"]
        return terms

    def logits(self, table: torch.Tensor, batch: Minibatch, bonus: float = 0.0) -> torch.Tensor:
        """Those that an actor plays by, with a `bonus` more for the teacher's action."""
        logits, trust = table[:, :-1], table[:, -1:]
        if not (self.recipe.guided or bonus):
            return logits
        trust = trust + self.recipe.trust if self.recipe.guided else torch.zeros_like(trust)
        return logits.scatter_add(1, batch.advice[:, None], trust + bonus)

    def critic_terms(self, weights: Weights, rows: np.ndarray) -> Terms:
        """It learns the value given where the traitors really sit, and a belief in where."""
        critic, cases, count = self.learner.critic, self.cases[rows], self.learner.cases
        assert critic
        beliefs = 0 if self.learner.game.cooperative else count
        columns = np.empty((len(rows), 1 + beliefs), np.int32)
        columns[:, 0], columns[:, 1:] = cases, np.arange(count, count + beliefs)
        choices = Choices(OutputIndex.of_table(columns))
        table = critic.outputs(weights, self.inputs.rows(rows), choices)
        value = losses.value_loss(table[:, 0], critic.tensor(self.returns[rows]))
        if not beliefs:
            return {"loss": value, "value_loss": value}
        belief = losses.belief_loss(table[:, 1:], critic.tensor(cases).long())
        loss = value + self.recipe.belief * belief
        return {"loss": loss, "value_loss": value, "belief_loss": belief}

    def actor_critic_terms(self, weights: Weights, rows: np.ndarray) -> Terms:
        """A user's whole network gives logits and values in one pass, and may add a loss."""
        network, inputs = self.learner.actor, self.inputs.rows(rows)
        choices, actions = Choices(self.legal.rows(self.rows[rows])), self.learner.game.action_names
        legal = choices.index.masks(len(actions) + 1)[:, :-1].copy()
        outputs = network.run(inputs, network.tensor(legal))

        terms = self.policy_terms(network.chosen(outputs[0], choices), choices, rows)
        terms["value_loss"] = functional.mse_loss(outputs[1], network.tensor(self.returns[rows]))
        terms["loss"] = terms["loss"] + self.recipe.value_weight * terms["value_loss"]
        if own_loss := self.learner.own_loss:
            taken, cases = self.decisions["action"][rows], self.decisions["case"][rows]
            arrays = inputs.observations.dense(), legal, taken.astype(np.int64)
            truth = self.advantages[rows], self.returns[rows], TRAITORS[cases].astype(np.float32)
            batch = losses.Decisions(*map(network.tensor, (*arrays, *truth)))
            terms["own_loss"] = own_loss(outputs, batch)
            terms["loss"] = terms["loss"] + terms["own_loss"]
        return terms


def _fixed(network: Trainable, inputs: Inputs) -> Weights:
    return [each.detach() for each in network.weights(inputs)]


def _split(rows: np.ndarray, size: int) -> list[np.ndarray]:
    """Even parts of about that size."""
    return np.array_split(rows, max(round(len(rows) / size), 1))
