"""What `SelfPlayPPO` inherits from `MaskablePPO`. Each setting is its recipe's, or is refused."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ProgressBarCallback
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.type_aliases import MaybeCallback

from turncoat.errors import InputError
from turncoat.training.recipe import Phase, Recipe


class _Setting:
    """An attribute that shows the value in use, and sets the recipe's `key`."""

    def __init__(self, key: str, shown: Callable[[Phase], Any] | None = None) -> None:
        self.key, self._shown = key, shown or (lambda phase: getattr(phase.recipe, key))

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: Any, owner: type | None = None) -> Any:
        return self if model is None else self._shown(model.phase())

    def __set__(self, model: Any, value: Any) -> None:
        if model.is_set_up:
            self.change(model, value)

    def change(self, model: Any, value: Any) -> None:
        if callable(value):
            raise InputError(f"{self.name} cannot be a function; set the recipe's {self.key}")
        model.recipe = model.recipe.changed({self.key: value}, self.name)


class _Fixed(_Setting):
    """One that has a single possible value. `instead` says why, and which key to set."""

    def __init__(self, value: Any, instead: str) -> None:
        self._shown, self._instead = lambda _: value, instead

    def change(self, model: Any, value: Any) -> None:
        if value != self.__get__(model):
            raise InputError(f"SelfPlayPPO's {self.name} cannot be set: {self._instead}")


class _Bar(ProgressBarCallback):
    def _on_step(self) -> bool:
        done = self.model.num_timesteps - self.model._num_timesteps_at_start
        self.pbar.update(min(done, self.pbar.total) - self.pbar.n)
        return True


_OWN_GAMES = "it deals its own games; give it a Game, and set the recipe's games or mix"
_WHOLE_GAMES = "it plays whole games, as many as the recipe's games"


class RecipePPO(MaskablePPO):
    """The part of `SelfPlayPPO` that answers to Stable-Baselines3."""

    is_set_up = False
    recipe: Recipe
    phase: Callable[[], Phase]
    games_played: int
    tensors: Callable[[], dict[str, np.ndarray]]
    restore: Callable[[dict[str, np.ndarray]], None]

    learning_rate: Any = _Setting("learning_rate", lambda phase: phase.rate)
    lr_schedule: Any = _Setting("learning_rate", lambda phase: lambda _: phase.rate)
    ent_coef: Any = _Setting("entropy", lambda phase: phase.scheduled(phase.recipe.entropy))
    vf_coef: Any = _Setting("value_weight")
    clip_range: Any = _Setting("clip_range")
    batch_size: Any = _Setting("batch_size")
    n_epochs: Any = _Setting("epochs")
    gae_lambda: Any = _Setting("gae_lambda")
    max_grad_norm: Any = _Setting("max_grad_norm")
    seed: Any = _Setting("seed")
    gamma: Any = _Fixed(1.0, "games pay only at their end; set the recipe's gae_lambda")
    n_steps: Any = _Fixed(None, _WHOLE_GAMES)
    rollout_buffer_class: Any = _Fixed(None, _WHOLE_GAMES)
    rollout_buffer_kwargs: Any = _Fixed({}, _WHOLE_GAMES)
    target_kl: Any = _Fixed(None, "set the recipe's epochs, clip_range or learning_rate")
    clip_range_vf: Any = _Fixed(None, "set the recipe's critic_rate or value_weight")
    normalize_advantage: Any = _Fixed(True, "set the recipe's learning_rate, or an actor_loss")
    use_sde: Any = _Fixed(False, "set the recipe's entropy")
    policy_kwargs: Any = _Fixed({}, "set the recipe's network, actor, critic or network_args")

    def set_env(self, env: Any, force_reset: bool = True) -> None:
        raise InputError(f"SelfPlayPPO takes no env: {_OWN_GAMES}")

    def set_random_seed(self, seed: int | None = None) -> None:
        """It also becomes the recipe's `seed`, and so deals the games to come."""
        if seed is not None:
            self.seed = seed
        super().set_random_seed(seed)

    def get_parameters(self) -> dict[str, dict[str, torch.Tensor]]:
        """Copies."""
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

    def learn(  # type: ignore[override]
        self,
        total_timesteps: int,
        callback: MaybeCallback = None,
        log_interval: int | None = 1,
        tb_log_name: str = "SelfPlayPPO",
        reset_num_timesteps: bool = True,
        use_masking: bool = True,
        progress_bar: bool = False,
    ) -> Self:
        """Update until this many more decisions are learned from, going on with the recipe.

        Callbacks get a step before each update and after the last. Their `dones` has an entry for
        each game of the update before.
        """
        if not use_masking:
            raise InputError("use_masking cannot be off: the games take only legal actions")
        given = total_timesteps, callback, reset_num_timesteps, tb_log_name
        total_timesteps, callback = self._setup_learn(*given)
        if progress_bar:
            callback = self._init_callback(CallbackList([callback, _Bar()]))
        iteration, dones = 0, np.ones(0, bool)
        callback.on_training_start(locals(), globals())
        while self._step(callback, locals()) and self.num_timesteps < total_timesteps:
            before = self.games_played
            self.collect_rollouts(self.env, callback)  # type: ignore[call-arg, arg-type]
            self.train()
            iteration, dones = iteration + 1, np.ones(self.games_played - before, bool)
            self._update_current_progress_remaining(self.num_timesteps, total_timesteps)
        callback.on_training_end()
        return self

    def _step(self, callback: BaseCallback, names: dict[str, Any]) -> bool:
        callback.update_locals(names)
        go_on, every = callback.on_step(), names["log_interval"]
        if every and self.logger.name_to_value and names["iteration"] % every == 0:
            self.dump_logs(names["iteration"])
        return go_on
