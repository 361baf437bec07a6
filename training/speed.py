"""Training speed beside stock MaskablePPO over `DummyVecEnv`, with like network and settings."""

import time
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv

from turncoat.adapters.gymnasium_env import GymnasiumEnv
from turncoat.adapters.seating import Seating
from turncoat.core.game import Game
from turncoat.training.league import checked_role
from turncoat.training.recipe import Recipe
from turncoat.training.self_play import SelfPlayPPO

_ENDLESS = 10**13
_STOCK_STEPS = 64
"""Steps of each game in one of stock's rollouts."""


class _Stopwatch(BaseCallback):
    """Times whole updates for at least `seconds` of processor time, after one to warm up."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._seconds, self._enough = seconds, False
        self._laps: list[tuple[float, int]] = []
        self.engine_seconds = 0.0

    def _on_rollout_start(self) -> None:
        self._laps.append((time.process_time(), self.model.num_timesteps))
        if len(self._laps) > 2:
            self._enough = self.elapsed >= self._seconds
            if isinstance(self.model, SelfPlayPPO):
                self.engine_seconds += self.model.experience.engine_seconds

    def _on_step(self) -> bool:
        return not self._enough

    @property
    def elapsed(self) -> float:
        return self._laps[-1][0] - self._laps[1][0]

    @property
    def steps_per_second(self) -> float:
        return (self._laps[-1][1] - self._laps[1][1]) / self.elapsed


def _timed(model: MaskablePPO, seconds: float) -> _Stopwatch:
    watch = _Stopwatch(seconds)
    model.set_logger(Logger(None, []))
    model.learn(_ENDLESS, watch)
    return watch


def compare(game: Game, seconds: float) -> dict[str, Any]:
    """Both trainers' steps per second of one core, from random weights, playing every seat.

    Stock's count includes decisions with one legal action. Ours plays those without counting them.
    """
    recipe = Recipe().changed({"steps": _ENDLESS, "league": {"current": 1}}, "the benchmark")
    seating, threads = Seating(game, seat="all"), torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        ours = _timed(SelfPlayPPO(game, checked_role(game, None), recipe), seconds)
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
        stock = _timed(model, seconds)
    finally:
        torch.set_num_threads(threads)
    return {
        "steps_per_second": ours.steps_per_second,
        "stock_steps_per_second": stock.steps_per_second,
        "ratio": ours.steps_per_second / stock.steps_per_second,
        "environment_share": ours.engine_seconds / ours.elapsed,
        "settings": recipe.model_dump(include={"actor", "critic", "games", "batch_size", "epochs"}),
    }
