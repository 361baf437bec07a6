"""MaskablePPO for turn-based games with several seats and roles."""

import contextlib
import dataclasses
import functools
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import numpy as np
import torch
from stable_baselines3.common.callbacks import BaseCallback

import turncoat
from turncoat.agents.baselines import baseline_names
from turncoat.agents.generators import repeatable
from turncoat.agents.lineup import check_seated
from turncoat.agents.networks.mlp import Network
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.policy import Policy
from turncoat.agents.policy_file import stored_tensors, take_within
from turncoat.agents.user_code import blaming
from turncoat.agents.zips import read_zip
from turncoat.core.cores import ONE_CORE, Cores, usable_cores
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.files.schema import tidy
from turncoat.training import checks, losses, ppo, sample
from turncoat.training.inherited import RecipePPO
from turncoat.training.league.seating import LEARNERS, League, Networks, checked_role
from turncoat.training.league.stages import stages_of
from turncoat.training.learner import Learner
from turncoat.training.opponents import Guests, label_of
from turncoat.training.prediction import SelfPlayPolicy
from turncoat.training.recipe import Phase, Recipe
from turncoat.training.recipe_files import migrated
from turncoat.training.rollouts import Collector, Match, Recording, mean_rewards, play, play_here
from turncoat.training.start import SHAPE, Start, alike, fitted_to_network, has_exploiters, is_whole
from turncoat.training.trainable import Arrays, Trainable

REHEARSED_GAMES = 8
ROWS_FOR_THREADS = 5000
"""With fewer decisions in an update, threads spend their time waiting for the GIL."""
_SAVED = ("num_timesteps", "steps", "updates", "games_played", "turn", "cases", "start_name")
_SAVED_TOO = ("figures", "actor_loss", "verbose", "tensorboard_log")
_ONCE_APART = ("batch_size", "n_epochs", "gae_lambda", "max_grad_norm")


@dataclasses.dataclass(frozen=True)
class _Saved:
    """What `load` needs beside the weights. As one object it is pickled, and not made into JSON."""

    others: Any
    partners: Any
    past: list[Networks]


class SelfPlayPPO(RecipePPO):
    """A `MaskablePPO` that plays its own games, with a network for each role.

    Each update plays whole games, so every seat's trajectory ends in its own reward, and nothing
    but the networks carries over to the next update.

    Args:
        role: `cooperative`, `loyal`, `traitor` or `both`. Every seat by default.
        recipe: The settings. Schedules run over its `steps`, whatever `learn` is asked for.
        network: `mlp` or `gru`; or an `ActorCritic` or a `BaseFeaturesExtractor`, as the class or
            as `file.py:Class`.
        device: Where torch trains, such as `cpu`, `cuda:1`, `mps` or `auto`.
        others: Who plays the other role: an agent, a `Pool`, a list by seat or a dict by role.
        partners: Who plays some seats of the learner's own role, in the same forms.
        start: A policy to begin as: a run folder, a policy file, `torch:RUN` or `trained`.

    Attributes:
        actor_loss: A function like `losses.ppo_loss`. Replace it to train on another.
        collect: Plays matches: in this process, unless it is replaced.
        cores: Those that it may use. The weights do not depend on them.
        learners: The networks of each role in training, an exploiter's included.
        past: Earlier versions of the learners, and earlier exploiters, oldest first.
        steps: How far it is through its recipe. Unlike `num_timesteps`, this is never reset.
        turn: The present exploiter's stage, and its place among that stage's.
        figures: What the last update measured, by the names that TensorBoard shows.
    """

    policy: SelfPlayPolicy  # type: ignore[assignment]
    _recipe: Recipe
    actor_loss: ppo.ActorLoss = staticmethod(losses.ppo_loss)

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
        self.roles, self.others, self.partners = LEARNERS[self.role], others, partners
        device, self.code = checks.checked_device(device), None
        if tidy(network) in ("mlp", "gru"):
            recipe = recipe.changed({"network": network}, "network")
        elif network is not None:
            self.code = NetworkCode.of(network)
        self.start = None if start is None else Start(start, game, self.roles)
        self.start_name = self.start.source.name if self.start else None
        if others is not None and not {"league", "exploiter"} & recipe.model_fields_set:
            recipe = recipe.unless_given({"exploiters": 0})
        if self.start:
            recipe, self.code = self.start.fitted(recipe, self.code), self.code or self.start.code

        self._leagues: dict[str, League] = {}
        self.steps = self.updates = self.games_played = 0
        self.recipe = recipe
        check_seated("others", others, game, self.roles, "other role")
        check_seated("partners", partners, game, self.roles, "own role")
        games = [each for league in self._leagues.values() for each in league.games]
        self.cases = self.start.cases if self.start else sample.case_count(games)
        self.collect: Collector = play_here
        self.cores, self.turn = Cores(usable_cores()), (0, 0)
        self._rehearsed, self._kept = 0.0, dict[int, Any]()
        self.past: list[Networks] = []
        self._firsts: dict[Role, Learner] = {}
        self.figures: dict[str, float] = {}
        self._playing: tuple[list[int], Networks] = [], {}
        super().__init__("MlpPolicy", turncoat.sb3_vec_env(game.engine, num_envs=1), device=device)
        self.is_set_up = True
        for each, first in self.start.networks.items() if self.start else ():
            try:
                self._begin_as(each, first)
            except (KeyError, ValueError) as error:
                raise InputError(f"start: its weights do not fit the network: {error}") from None
        if self.start and self.start.rival and has_exploiters(self.recipe):
            self.past.append(self.start.rival)

    def _begin_as(self, role: Role, network: Network) -> None:
        self.learners[role].standardise(Sparse.of_counts(self._sample, self.game.scale))
        self.learners[role].take_over(network, self.phase(role).recipe)

    @property
    def recipe(self) -> Recipe:
        """It may be replaced between updates, by one with the same networks."""
        return self._recipe

    @recipe.setter
    def recipe(self, recipe: Recipe) -> None:
        recipe = fitted_to_network(recipe, self.code)
        for key in (*SHAPE, "loyal", "traitor", "backend") if self.is_set_up else ():
            if getattr(recipe, key) != getattr(self._recipe, key):
                raise InputError(f"{key} cannot change once the networks are made")
        guests = self.others, self.partners
        self._stages = list(stages_of(self.game, self.role, recipe, self._leagues, *guests))
        self._recipe = recipe

    def _setup_model(self) -> None:
        self.rollout_buffer = None  # type: ignore[assignment]  # `experience` takes its place.
        with self._guarded(0):
            self.learners = {role: self._learner(role, 0) for role in self.roles}
            self.policy = SelfPlayPolicy(self.learners, self.league.games, self._networks_in_play)
            self._seat_exploiter()
        if self.code:
            stored_tensors(self.networks(), self.agent().about)

    def _learner(self, role: Role, stage: int) -> Learner:
        """An exploiter is built in, unless a features extractor leaves it the recipe's layers."""
        code = None if role not in self.roles and is_whole(self.code) else self.code
        recipe = self._stages[stage].own[role]
        return Learner(self.game, role, recipe, code, self.cases, self.device)

    def _seat_exploiter(self) -> None:
        if (role := self._stages[self.turn[0]].league.exploiter) is not None:
            self.learners[role] = self._learner(role, self.turn[0])

    @contextlib.contextmanager
    def _guarded(self, use: int) -> Iterator[None]:
        seed = np.random.default_rng([self.recipe.seed, self.updates, use]).integers(2**63)
        culprit = f"the network {self.code.name}" if self.code else None
        with (
            repeatable(int(seed) if use else self.recipe.seed, self.recipe.threads),
            blaming(culprit),
        ):
            yield

    @property
    def stage(self) -> int:
        return sum(each.start <= self.steps for each in self._stages) - 1

    @property
    def league(self) -> League:
        return self._stages[self.stage].league

    def phase(self, role: Role | None = None) -> Phase:
        """Where a learner is in its own recipe. An exploiter's runs over its turn."""
        role = self.roles[0] if role is None else role
        stage, turn = (self.stage, 0) if role in self.roles else self.turn
        start, recipe, _, own = self._stages[stage]
        if role not in self.roles:
            start += Phase(recipe, 0).cloning_steps + turn * own[role].steps
        return Phase(own[role], max(self.steps - start, 0))

    @property
    def cloning(self) -> bool:
        return any(self.phase(role).cloning for role in self.roles)

    def networks(self) -> Networks:
        """A copy of the networks as they stand."""
        return {role: self.learners[role].saved(self.phase(role)) for role in self.roles}

    def agent(self) -> Policy:
        """A copy of the policy as it stands: for `evaluate`, for `others`, or to `save`."""
        named = {key: guests.describe("label") for key, guests in self.guests.items()}
        training = named | {
            "role": self.role,
            "options": self.game.settings.model_dump(mode="json", exclude_unset=True),
            "content_hash": self.game.content_hash,
            "recipe": self.recipe.model_dump(mode="json"),
            "start": self.start_name and label_of(self.start_name),
            "steps": self.steps,
        }
        origin = {"game": self.game.name, "layout": self.game.layout_hash, "training": training}
        return Policy(self.networks(), self.phase().recipe.sample, origin)

    @property
    def guests(self) -> dict[str, Guests]:
        """The `others` and the `partners` that were given."""
        return {k: each for k, each in self.league.guests.items() if getattr(self, k) is not None}

    def _networks_in_play(self) -> Networks:
        """The same, copied again only after a change to the weights."""
        versions = [self.updates, *(each._version for each in self.policy.parameters())]
        if self._playing[0] != versions:
            self._playing = versions, self.networks()
        return self._playing[1]

    @functools.cached_property
    def _sample(self) -> np.ndarray:
        """The observations of a few games of the baseline that plays most as it will at first."""
        _, recipe, league, _ = self._stages[0]
        is_known = recipe.imitates and recipe.teacher in baseline_names(self.game)
        return sample.sampled_counts(league.games, recipe.teacher if is_known else "random")

    @functools.cached_property
    def _usual(self) -> np.ndarray:
        """Torch gets exact inputs, so for it there are only usual values that round none."""
        usual, coded = sample.commonest(self._sample), self.learners[self.roles[0]].code
        return sample.lossless([self.game], usual) if coded else usual

    def recording(self) -> Recording:
        phases = {role: self.phase(role) for role in self.learners}
        teachers = {role: phase.recipe.teacher for role, phase in phases.items() if phase.advised}
        stateless = all(learner.stateless for learner in self.learners.values())
        sparse = self.recipe.backend == "auto"
        return Recording(self._usual, teachers, self._kept, sparse, self.recipe.threads, stateless)

    def matches(self, games: int, instead: Networks | None = None) -> list[Match]:
        _, stage, league, own = self._stages[self.stage]
        playing = {role: self.learners[role].playing(self.phase(role)) for role in own}
        playing |= instead or {}
        recipe = stage.model_copy(update={"games": games})
        return league.matches(recipe, self.updates, playing, self.recording(), self.past)

    def rehearse(self) -> None:
        """Play a few games, in which a user's code may fail, and note how long they are."""
        if not self._rehearsed:
            match = self.matches(self.phase().recipe.games)[0].only(slice(REHEARSED_GAMES))
            self._rehearsed = max(len(play(match).decisions) / len(match.seeds), 1)

    def collect_rollouts(self, env: Any, callback: BaseCallback, *_: Any) -> bool:
        """Play one update's games: fewer than the recipe's, if those would end a phase and more."""
        callback.on_rollout_start()
        self._take_snapshot()
        self._renew_exploiter()
        phases, games = [self.phase(role) for role in self.roles], self.phase().recipe.games
        left = min((p.cloning_steps if p.cloning else p.recipe.steps) - p.steps for p in phases)
        if not self.steps:
            self.rehearse()
        if left > 0:
            length = self.steps / max(self.games_played, 1) or self._rehearsed
            games = min(games, math.ceil(1.1 * left / length))
        vars(self).pop("experience", None)  # Its memory is used again, if nobody else holds it.
        self.experience = self.collect(self.matches(games), self.cores)
        self.games_played += games
        callback.on_rollout_end()
        return True

    def _take_snapshot(self) -> None:
        """If one is due."""
        recipe, league = self.phase().recipe, self.league
        due = (self.stage + self.phase().progress) / len(self._stages) * recipe.snapshots
        taken = sum(self.roles[0] in each for each in self.past)
        wanted = league.past_partners or (self.role == "both" and league.odds["past"])
        wanted = wanted or (not taken and any(each.recipe.teacher_bonus for each in self._stages))
        if wanted and not self.cloning and taken <= min(due, recipe.snapshots - 1):
            self.past.append(self.networks())

    def _renew_exploiter(self) -> None:
        """At the end of its turn it joins `past`, and the next begins as the best of those,
        unless it is to clone the teacher."""
        recipe, role = self.phase().recipe, self.league.exploiter
        turn = (
            self.stage,
            min(int(self.phase().progress * recipe.exploiters), recipe.exploiters - 1),
        )
        if role is None or (turn <= self.turn and self.updates):
            return
        if role in self.learners and self.updates:
            self.past.append({role: self.learners[role].saved(self.phase(role))})
        self.turn = turn
        with self._guarded(2):
            if self.updates:
                self._seat_exploiter()
            like = self.learners[role].saved(self.phase(role))
            known = [each[role] for each in self.past if role in each and alike(each[role], like)]
            if known and not self.phase(role).cloning_steps:
                best = max(known, key=self._wins_as_exploiter) if known[1:] else known[0]
                self._begin_as(role, best)

    def _wins_as_exploiter(self, network: Network) -> float:
        role: Any = self.league.exploiter
        matches = self.matches(self.phase().recipe.games, {role: network})
        results = self.collect(matches, self.cores).results
        return float(results["reward"][results["role"] == role].sum())

    def train(self) -> None:
        """Update each role's networks from its own seats' decisions."""
        experience, learners = self.experience, self.learners
        shared = all(each.shardable for each in learners.values())
        cores = self.cores if shared and len(experience.decisions) >= ROWS_FOR_THREADS else ONE_CORE

        firsts = {role: self._first_actor(role) for role in self.roles}

        def update(role: Role) -> dict[str, float]:
            random = np.random.default_rng([self.recipe.seed, self.updates, 3, role])
            given = learners[role], experience, self.phase(role), self.actor_loss, cores
            figures = mean_rewards(experience, role, self.league.names)
            figures |= ppo.Update(*given, firsts.get(role)).run(random)
            return {f"{role.name.lower()}/{name}": figure for name, figure in figures.items()}

        # A user's loss may keep state, so it is never called from two threads at once.
        outer = cores if self.actor_loss is losses.ppo_loss else ONE_CORE
        with self._guarded(1):
            found = outer.map(update, learners)
        self.figures = {name: figure for each in found for name, figure in each.items()}
        for name, figure in self.figures.items():
            self.logger.record(name, figure)
        self.steps += len(experience.decisions)
        self.num_timesteps += len(experience.decisions)
        self.updates += 1

    def _first_actor(self, role: Role) -> Trainable | None:
        """That of the first snapshot, if the anchor is to it."""
        phase, known = self.phase(role), [each[role] for each in self.past if role in each]
        if phase.cloning or not (phase.recipe.teacher_bonus and phase.advised and known):
            return None
        if role not in self._firsts:
            with self._guarded(3):
                self._firsts[role] = first = self._learner(role, 0)
            first.take_over(known[0], phase.recipe)
            first.actor.module.eval()
        return self._firsts[role].actor

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
        action_masks: np.ndarray | None = None,
        role: str | None = None,
    ) -> tuple[np.ndarray, Any]:
        """See `SelfPlayPolicy.predict`. A guided network or a `gru` plays in full as `agent()`."""
        given = observation, state, episode_start, deterministic, action_masks
        return self.policy.predict(*given, role)

    def tensors(self) -> Arrays:
        """The learners' weights and their optimisers' state, as `ROLE:NAME`."""
        return {
            f"{role.name.lower()}:{name}": tensor
            for role, learner in self.learners.items()
            for name, tensor in learner.tensors().items()
        }

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        """From `tensors`. Raises `KeyError` for a missing one, and `ValueError` for a shape."""
        for role, learner in self.learners.items():
            learner.restore(take_within(dict(tensors), f"{role.name.lower()}:"))

    def go_to(self, past: list[Networks], **counters: Any) -> None:
        """Stand where a stored model stood, with networks of its shapes, for `restore` to fill."""
        self.past, before = past, (self.cases, self.turn)
        # Version 2 had one stage, whose every update played all its games.
        counters.setdefault("games_played", counters["updates"] * self.recipe.games)
        turn = tuple(counters.pop("turn", None) or (0, len(past) * bool(self.recipe.exploiters)))
        vars(self).update(counters, turn=min(turn, (len(self._stages) - 1, turn[1])))
        if (self.cases, self.turn) != before:
            self._setup_model()

    def _excluded_save_params(self) -> list[str]:
        rebuilt = ["learners", "start", "others", "partners", "past", "collect", "cores", "roles"]
        rebuilt += ["_leagues", "_stages", "_playing", "_sample", "_usual", "_recipe", "_kept"]
        return [*super()._excluded_save_params(), *rebuilt, "experience", "_rehearsed", "_firsts"]

    def save(self, path: Any, exclude: Iterable[str] | None = None, include: Any = None) -> None:
        """Write a zip that `load` trains on from, and that plays as the agent `sb3:PATH`."""
        saved = _Saved(self.others, self.partners, self.past)
        more = {"saved": saved, "saved_agent": self.agent(), "recipe": self.recipe}
        vars(self).update(more)
        try:
            super().save(path, exclude, include)
        finally:
            for name in more:
                del vars(self)[name]

    @classmethod
    def load(
        cls,
        path: Any,
        env: Any = None,
        device: str | torch.device = "cpu",
        custom_objects: dict[str, Any] | None = None,
        print_system_info: bool = False,
        force_reset: bool = True,
        **kwargs: Any,
    ) -> Self:
        """The model that `save` wrote. As for any such zip, this runs code from it.

        Keywords and `custom_objects` set attributes, such as `recipe` or `learning_rate`.
        """
        data, parameters = read_zip(path, print_system_info)
        changes = (custom_objects or {}) | kwargs
        if "saved" not in data:
            raise InputError(f"{path} is not a zip that SelfPlayPPO.save wrote")
        saved, stored = data["saved"], Recipe(**migrated(vars(data["recipe"]), str(path)))
        if "recipe" not in changes:  # In a zip of `1cf5b64`, these overruled the recipe.
            changes = {k: data[k] for k in _ONCE_APART if k in data} | changes
        recipe = changes.pop("recipe", stored)
        recipe = recipe.unless_given(stored.model_dump(include={*SHAPE, "loyal", "traitor"}))
        game, role = (changes.pop(key, data[key]) for key in ("game", "role"))
        guests = {key: changes.pop(key, getattr(saved, key)) for key in ("others", "partners")}
        model = cls(game, role, recipe, network=data["code"], device=device, **guests)
        if env is not None:
            model.set_env(env)
        kept = {key: data[key] for key in (*_SAVED, *_SAVED_TOO) if key in data}
        model.go_to(saved.past, **{"steps": data["num_timesteps"]} | kept)
        model.set_parameters(parameters)
        added = data.keys() - {"saved", "saved_agent", *dir(model)}
        vars(model).update({name: data[name] for name in added})
        for name, value in changes.items():
            if not hasattr(model, name):
                raise InputError(f"load: SelfPlayPPO has no {name}; is it a key of the recipe?")
            setattr(model, name, value)
        return model
