"""MaskablePPO for turn-based games with several seats and roles."""

import dataclasses
import functools
import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.utils import check_for_correct_spaces
from stable_baselines3.common.vec_env import VecEnv

import turncoat
from turncoat.agents.networks.mlp import Network
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.policy import Policy
from turncoat.core.cores import usable_cores
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.files.schema import tidy
from turncoat.training import checks, losses, sample
from turncoat.training.league import LEARNERS, League, checked_role
from turncoat.training.learner import Learner
from turncoat.training.networks.trainable import Arrays
from turncoat.training.prediction import SelfPlayPolicy
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import NO_RIVAL, SEVERAL_RIVALS, Collector, play_here
from turncoat.training.shaping import potential_weights
from turncoat.training.start import Start
from turncoat.training.update import ActorLoss, Stage, Update, run_updates
from turncoat.training.user_code import blaming, repeatable

TEACHER_TRUST = 8.0
"""At the start of cloning the teacher all but plays. Its say then fades, as in DAgger."""

ZipFile = str | Path | io.BufferedIOBase


@dataclasses.dataclass(frozen=True)
class _Saved:
    """What `load` needs beside the weights. As one object it is pickled, and not made into JSON."""

    others: Any
    partners: Any
    past: list[Mapping[Role, Network]]
    win_rates: dict[str, float]


def _while_cloning(learner: Learner, cloned: float) -> Network:
    """The learner as it plays when that part of its cloning is done."""
    ends = TEACHER_TRUST, learner.recipe.trust * learner.recipe.guided
    return learner.frozen(float(np.interp(cloned, (0, 0.5), ends)))


def _faded(recipe: Recipe, cloned: float) -> Recipe:
    fading = float(np.interp(cloned, (0.6, 1), (1, 0.1)))
    return recipe.model_copy(update={"cloning_rate": recipe.cloning_rate * fading})


class SelfPlayPPO(MaskablePPO):
    """A `MaskablePPO` that plays its own games, with a network for each role.

    Each update plays whole games, so every seat's trajectory ends in its own reward, and nothing
    but the networks carries over to the next update. Callbacks get one step for each update.

    Args:
        role: `cooperative`, `loyal`, `traitor` or `both`. Every seat by default.
        recipe: The settings. Schedules run over its `steps`, whatever `learn` is asked for.
        network: `mlp`, `gru`, or a `BaseFeaturesExtractor`: the class, or `file.py:Class`.
        device: Where torch trains, such as `cpu`, `cuda:1`, `mps` or `auto`.
        others: Who plays the other role: an agent, a `Pool`, a list by seat or a dict by role.
        partners: Who plays some seats of the learner's own role, in the same forms.
        start: A policy to begin as: a run folder, a policy file, `torch:RUN` or `trained`.

    Attributes:
        actor_loss: A function like `losses.ppo_loss`. Replace it to train on another.
        collect: Plays matches: in this process, unless it is replaced.
        cores: How many the gradient steps may use. The weights do not depend on it.
        learners: The networks of each role in training, an exploiter's included.
        updates: How many rounds of play and learning are complete.
        figures: What the last update measured, by the names that TensorBoard shows.
    """

    policy: SelfPlayPolicy  # type: ignore[assignment]
    actor_loss: ActorLoss = staticmethod(losses.ppo_loss)

    def __init__(
        self,
        game: Game | str,
        role: str | None = None,
        recipe: Recipe | None = None,
        *,
        network: str | type | NetworkCode | None = None,
        device: str | torch.device = "cpu",
        others: Any = None,
        partners: Any = None,
        start: str | os.PathLike[str] | Policy | None = None,
    ) -> None:
        self.game = game = game if isinstance(game, Game) else Game(game)
        self.role, recipe = checked_role(game, role), recipe or Recipe()
        device, self.code = checks.checked_device(device), None
        if tidy(network) in ("mlp", "gru"):
            recipe = recipe.changed({"network": network}, "network")
        elif network is not None:
            self.code = NetworkCode.of(network)
        self.start = None if start is None else Start(start, game, LEARNERS[self.role])
        if self.start:
            recipe, self.code = self.start.fitted(recipe, self.code), self.code or self.start.code
        if self.code and recipe.network != "mlp":
            raise InputError(f"the network is either {recipe.network} or {self.code.name}")

        self.recipe, self.others, self.partners = recipe, others, partners
        self.guide = recipe.teacher if recipe.guided else None
        self.league = League(game, self.role, recipe, others, partners)
        self.cases = self.start.cases if self.start else sample.case_count(self.league.games)
        self.collect: Collector = play_here
        self.updates, self.cores = 0, usable_cores()
        self.figures: dict[str, float] = {}
        self._potential = potential_weights(game, recipe.shaping)
        self._playing: tuple[list[int], dict[Role, Network]] = [], {}
        super().__init__(
            "MlpPolicy",
            turncoat.sb3_vec_env(game.engine, num_envs=1),
            batch_size=recipe.batch_size,
            n_epochs=recipe.epochs,
            gamma=1.0,
            gae_lambda=recipe.gae_lambda,
            device=device,
        )
        if self.start:
            self._take_over(self.start)

    def _setup_model(self) -> None:
        self.rollout_buffer = None  # type: ignore[assignment]  # `experience` takes its place.
        if self.code:
            with blaming(f"loading {self.code.name}"):
                self.code.load()
        with repeatable(self.recipe.seed, self.recipe.threads), blaming(self._culprit):
            self.learners = {role: self._learner(self.recipe) for role in self.league.roles}
            self.policy = SelfPlayPolicy(self.learners, self.league.games, self._networks_in_play)
            if self.league.exploiter is not None:
                self.learners[self.league.exploiter] = self._learner(self.recipe.for_exploiter())
            for learner in self.learners.values() if self.code else ():
                for tower in (learner.actor, learner.critic):
                    checks.rehearse(tower.module, self._sample, self.device)

    def _learner(self, recipe: Recipe) -> Learner:
        return Learner(self.game, recipe, self.code, self.cases, self.device)

    @functools.cached_property
    def _sample(self) -> Sparse:
        """The observations of a few games among baselines."""
        counts = sample.sampled_counts(self.league.games, self.league.sampled_player)
        return Sparse.of_counts(counts, self.game.scale)

    def _take_over(self, start: Start) -> None:
        for role, network in start.networks.items():
            self.learners[role].standardise(self._sample)
            try:
                self.learners[role].take_over(network)
            except (KeyError, ValueError) as error:
                raise InputError(f"start: its weights do not fit the network: {error}") from None

    @property
    def _culprit(self) -> str | None:
        return f"the network {self.code.name}" if self.code else None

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

    def networks(self) -> dict[Role, Network]:
        """A copy of the networks as they stand."""
        return {role: self.learners[role].playing() for role in self.league.roles}

    def exploiter(self) -> dict[Role, Network]:
        """A copy of the exploiter as it stands, if there is one."""
        role = self.league.exploiter
        if role is None:
            return {}
        learner = self.learners[role]
        cloned = self._exploiters_cloning
        return {role: _while_cloning(learner, cloned) if cloned < 1 else learner.playing()}

    def agent(self) -> Policy:
        """A copy of the policy as it stands, for `evaluate`, or for an environment's `others`."""
        return Policy(self.networks(), self.recipe.sample)

    def _networks_in_play(self) -> dict[Role, Network]:
        """The same, copied again only after a change to the weights."""
        versions = [self.updates, *(each._version for each in self.policy.parameters())]
        if self._playing[0] != versions:
            self._playing = versions, self.networks()
        return self._playing[1]

    def collect_rollouts(self, env: VecEnv, callback: BaseCallback, *_: Any) -> bool:
        """Play one update's games. Callbacks get one step, between updates, where they can save."""
        callback.on_rollout_start()
        if not callback.on_step():
            return False
        if self.cloning:
            cloned = self.num_timesteps / self._cloning_steps
            networks = {r: _while_cloning(self.learners[r], cloned) for r in self.league.roles}
        else:
            networks = self.networks()
            if self.league.exploiter is None:
                self.league.remember(networks, self._progress)
            elif self._exploiters_progress >= 1 and self._progress < 1:
                self._restart_exploiter(self.league.exploiter)
        matches = self.league.matches(networks | self.exploiter(), self.updates)
        self.experience = self.collect(matches)
        callback.on_rollout_end()
        return True

    @property
    def _exploiters_progress(self) -> float:
        """From 0 to 1 over the present exploiter's share of the run."""
        return float(np.clip(self._progress * self.recipe.exploiters - len(self.league.past), 0, 1))

    @property
    def _exploiters_cloning(self) -> float:
        """From 0 to 1 while the present exploiter clones, which is counted in the run's steps."""
        share = (self.recipe.steps - self._cloning_steps) / self.recipe.exploiters
        steps = min(self.recipe.for_exploiter().cloning_steps, share / 2)
        return self._exploiters_progress * share / steps if steps else 1.0

    def _restart_exploiter(self, role: Role) -> None:
        """A fresh one finds holes that the last, set in its ways, would not."""
        self.league.past.append(self.exploiter())
        random = np.random.default_rng([self.recipe.seed, self.updates, 3])
        with repeatable(int(random.integers(2**63)), self.recipe.threads), blaming(self._culprit):
            self.learners[role] = self._learner(self.recipe.for_exploiter())

    def train(self) -> None:
        """Update each role's networks from its own seats' decisions."""
        inherited = {"batch_size": self.batch_size, "epochs": self.n_epochs}
        recipe = self.recipe.model_copy(update=inherited | {"gae_lambda": self.gae_lambda})
        recipe = _faded(recipe, self.num_timesteps / max(self._cloning_steps, 1))
        how = self._potential, self.max_grad_norm, self.actor_loss, self.cores
        stages = dict.fromkeys(self.learners, Stage(recipe, self.cloning, self._progress, *how))
        if (other := self.league.exploiter) is not None:
            cloned = self._exploiters_cloning
            own = _faded(self.recipe.for_exploiter(), cloned)
            stages[other] = Stage(own, cloned < 1, self._exploiters_progress, *how)
        self.league.note(self.experience.results, self.updates)
        random, self.figures = np.random.default_rng([recipe.seed, self.updates, 1]), {}
        with repeatable(int(random.integers(2**63)), recipe.threads), blaming(self._culprit):
            updates = {
                role: Update(learner, role, self.experience, stages[role])
                for role, learner in self.learners.items()
                if (self.experience.decisions["role"] == role).any()
            }
            run_updates(list(updates.values()), random)
        for role in self.learners:
            figures = self._rewards(role) | (updates[role].figures if role in updates else {})
            self.figures |= {f"{role.name.lower()}/{k}": v for k, v in figures.items()}
        self.num_timesteps += len(self.experience.decisions)
        self.updates += 1
        for name, figure in self.figures.items():
            self.logger.record(name, figure)
        super().dump_logs(self.updates)

    def dump_logs(self, iteration: int = 0) -> None:
        """`learn` calls this before an update; `train` logs after it, when all is known."""

    def _rewards(self, role: Role) -> dict[str, float]:
        """The role's mean reward against each opponent."""
        results = self.experience.results[self.experience.results["role"] == role]
        names = {place: f"reward_against_{name}" for place, name in enumerate(self.league.names)}
        names |= {NO_RIVAL: "reward", SEVERAL_RIVALS: "reward_against_several"}
        met: dict[str, list[int]] = {}
        for rival in np.unique(results["rival"]).tolist():
            met.setdefault(names[rival], []).append(rival)
        return {
            name: float(results["reward"][np.isin(results["rival"], rivals)].mean(dtype=np.float64))
            for name, rivals in met.items()
        }

    def predict(  # type: ignore[override]
        self,
        observation: np.ndarray,
        state: tuple[np.ndarray, ...] | None = None,
        episode_start: np.ndarray | None = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
        role: str | None = None,
    ) -> tuple[np.ndarray, tuple[np.ndarray, ...] | None]:
        """See `SelfPlayPolicy.predict`. A guided network or a `gru` plays in full as `agent()`."""
        given = observation, state, episode_start, deterministic, action_masks
        return self.policy.predict(*given, role)

    def tensors(self) -> Arrays:
        """The learners' weights and Adam's state, as `ROLE:NAME`."""
        return {
            f"{role.name.lower()}:{name}": tensor
            for role, learner in self.learners.items()
            for name, tensor in learner.tensors().items()
        }

    def use_cases(self, cases: int) -> None:
        """Begin again with critics that have as many cases as some stored ones."""
        if cases != self.cases:
            self.cases = cases
            self._setup_model()

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        """From `tensors`. Raises `KeyError` for a missing one, and `ValueError` for a shape."""
        for role, learner in self.learners.items():
            prefix = f"{role.name.lower()}:"
            learner.restore(
                {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
            )

    def get_parameters(self) -> dict[str, dict[str, torch.Tensor]]:
        """Copies, under names that are the same on both back ends."""
        parameters: dict[str, dict[str, torch.Tensor]] = {"policy": {}, "policy.optimizer": {}}
        for name, array in self.tensors().items():
            parameters["policy.optimizer" if "/" in name else "policy"][name] = torch.tensor(array)
        return parameters

    def set_parameters(
        self, load_path_or_dict: Any, exact_match: bool = True, device: Any = "auto"
    ) -> None:
        given, own = load_path_or_dict, self.get_parameters()
        if not isinstance(given, dict):
            given = load_from_zip_file(given, load_data=False, device="cpu")[1]
        if given.keys() - own or (exact_match and given.keys() != own.keys()):
            raise ValueError(f"expected the parameters {sorted(own)}, not {sorted(given)}")
        weights = given["policy"] if exact_match else own["policy"] | given.get("policy", {})
        tensors = weights | given.get("policy.optimizer", own["policy.optimizer"])
        try:
            self.restore({name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()})
        except KeyError as error:
            raise ValueError(f"the parameter {error} is missing or unknown") from None

    def _excluded_save_params(self) -> list[str]:
        rebuilt = ["league", "learners", "start", "others", "partners", "collect", "experience"]
        rebuilt += ["cores", "_potential", "_playing", "_sample"]
        return [*super()._excluded_save_params(), *rebuilt]

    def save(
        self,
        path: ZipFile,
        exclude: Iterable[str] | None = None,
        include: Iterable[str] | None = None,
    ) -> None:
        """Write a zip that `load` trains on from, and that plays as the agent `sb3:PATH`."""
        league = self.league
        self.saved = _Saved(self.others, self.partners, league.past, league.priorities.win_rates)
        self.saved_agent = self.agent()
        try:
            super().save(path, exclude, include)
        finally:
            del self.saved, self.saved_agent

    @classmethod
    def load(
        cls,
        path: ZipFile,
        env: Any = None,
        device: str | torch.device = "auto",
        custom_objects: dict[str, Any] | None = None,
        print_system_info: bool = False,
        force_reset: bool = True,
        **kwargs: Any,
    ) -> Self:
        """The model that `save` wrote. As for any such zip, this runs code from it."""
        data, parameters, _ = load_from_zip_file(
            path, True, custom_objects, "cpu", 0, print_system_info
        )
        if not data or "saved" not in data:
            raise InputError(f"{path} is not a zip that SelfPlayPPO.save wrote")
        data |= kwargs
        saved, game, role, recipe = (data.pop(key) for key in ("saved", "game", "role", "recipe"))
        guests = {key: data.pop(key, getattr(saved, key)) for key in ("others", "partners")}
        model = cls(game, role, recipe, network=data.pop("code"), device=device, **guests)
        if env is not None:
            check_for_correct_spaces(env, model.observation_space, model.action_space)
        model.use_cases(data["cases"])
        del data["saved_agent"]
        vars(model).update(data)
        model.set_parameters(parameters)
        model.league.past, model.league.priorities.win_rates = saved.past, saved.win_rates
        return model
