"""Training speed beside stock MaskablePPO over `DummyVecEnv`, with like network and settings."""

import functools
import time
from typing import Any

import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv

from turncoat.adapters.gymnasium_env import GymnasiumEnv
from turncoat.adapters.seating import Seating
from turncoat.core.game import Game
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import play_here
from turncoat.training.self_play import SelfPlayPPO

_ENDLESS = 10**13
_STOCK_STEPS = 64
"""Steps of each game in one of stock's rollouts."""


class UsersMlp(BaseFeaturesExtractor):
    """The first layer of the default recipe's MLP, as a user would write it."""

    def __init__(self, observation_space: spaces.Box) -> None:
        super().__init__(observation_space, features_dim=Recipe().actor[0])
        self.layer = torch.nn.Linear(observation_space.shape[0], self.features_dim)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.layer(observations).relu()


class _Stopwatch(BaseCallback):
    """Counts the steps and processor time of a trainer's whole updates, after one to warm up."""

    def __init__(self, model: MaskablePPO) -> None:
        super().__init__()
        model.set_logger(Logger(None, []))
        model.learn(1)
        self.model, self.steps = model, 0
        self.seconds = self.engine_seconds = 0.0

    def update(self) -> None:
        self.model.learn(1, self, reset_num_timesteps=False)

    def _on_training_start(self) -> None:
        self.steps -= self.model.num_timesteps
        self.seconds -= time.process_time()

    def _on_step(self) -> bool:
        return True

    def _on_training_end(self) -> None:
        self.seconds += time.process_time()
        self.steps += self.model.num_timesteps
        if isinstance(self.model, SelfPlayPPO):
            self.engine_seconds += self.model.experience.engine_seconds


def _on(cores: int, model: SelfPlayPPO) -> SelfPlayPPO:
    model.cores, model.collect = cores, functools.partial(play_here, cores=cores)
    return model


def two_cores(game: Game, seconds: float) -> float:
    """How many times as fast the same updates go on two cores as on one, by the clock.

    They take turns until one core has had `seconds`, with as many games as a shipped recipe plays.
    """
    recipe = Recipe(steps=_ENDLESS, games=1024, league={"current": 1})
    watches = [_Stopwatch(_on(cores, SelfPlayPPO(game, recipe=recipe))) for cores in (1, 2)]
    spent = [0.0, 0.0]
    while spent[0] < seconds:
        for place, watch in enumerate(watches):
            start = time.perf_counter()
            watch.update()
            spent[place] += time.perf_counter() - start
    return spent[0] / spent[1]


def compare(game: Game, seconds: float, users_network: bool = False) -> dict[str, Any]:
    """Both trainers' steps per second of one core, from random weights, playing every seat.

    They take turns, an update at a time, until each has had `seconds`. Stock's count includes
    decisions with one legal action. Ours plays those without counting them. With `users_network`,
    ours has the same layers, with the first as a user's features extractor.
    """
    recipe = Recipe().changed({"steps": _ENDLESS, "league": {"current": 1}}, "the benchmark")
    seating, threads = Seating(game, seat="all"), torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        if users_network:
            later = recipe.changed({"actor": recipe.actor[1:], "critic": recipe.critic[1:]})
            ours = _Stopwatch(_on(1, SelfPlayPPO(game, recipe=later, network=UsersMlp)))
        else:
            ours = _Stopwatch(_on(1, SelfPlayPPO(game, recipe=recipe)))
        layers = {"pi": recipe.actor, "vf": recipe.critic}
        model = MaskablePPO(
            "MlpPolicy",
            DummyVecEnv([lambda: GymnasiumEnv(seating)] * recipe.games),
            n_steps=_STOCK_STEPS,
            batch_size=recipe.batch_size,
            n_epochs=recipe.epochs,
            gamma=1.0,
            gae_lambda=recipe.gae_lambda,
            ent_coef=recipe.entropy[0],
            policy_kwargs={"net_arch": layers, "activation_fn": torch.nn.ReLU},
            seed=recipe.seed,
            device="cpu",
        )
        stock = _Stopwatch(model)
        while (behind := min(stock, ours, key=lambda watch: watch.seconds)).seconds < seconds:
            behind.update()
    finally:
        torch.set_num_threads(threads)
    speed, stock_speed = ours.steps / ours.seconds, stock.steps / stock.seconds
    return {
        "steps_per_second": speed,
        "stock_steps_per_second": stock_speed,
        "ratio": speed / stock_speed,
        "environment_share": ours.engine_seconds / ours.seconds,
        "settings": recipe.model_dump(include={"actor", "critic", "games", "batch_size", "epochs"}),
    }
