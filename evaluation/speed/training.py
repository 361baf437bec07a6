"""Training speed beside stock MaskablePPO over `DummyVecEnv`, with like network and settings."""

import itertools
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import nn

from turncoat.adapters.gymnasium_env import GymnasiumEnv
from turncoat.adapters.seating import Seating
from turncoat.core.cores import ONE_CORE, A, B, Cores
from turncoat.core.game import Game
from turncoat.training import ActorCritic, Recipe, SelfPlayPPO, shipped_recipe
from turncoat.training.league.seating import LEARNERS
from turncoat.training.recipe import SHIPPED

MANY_CORES = 16
_ENDLESS = 10**13
_STOCK_STEPS = 64
"""Steps of each game in one of stock's rollouts."""


class UsersMlp(ActorCritic):
    """The default recipe's layers, as a user would write them."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.actor = _layers(game.observation_size, *Recipe().actor, len(game.action_names))
        self.critic = _layers(game.observation_size, *Recipe().critic, 1)

    def forward(self, observations: torch.Tensor, action_masks: torch.Tensor) -> Any:
        return self.actor(observations), self.critic(observations)[:, 0]


def _layers(*sizes: int) -> nn.Module:
    layers = [(nn.Linear(*shape), nn.ReLU()) for shape in itertools.pairwise(sizes)]
    return nn.Sequential(*itertools.chain(*layers))[:-1]


@dataclass(frozen=True)
class _Imagined(Cores):
    """Runs jobs one after another, and adds up the time that `count` cores could have saved.

    Jobs side by side take as long as the longest, or as their sum over the cores if that is more.
    """

    saved: list[float] = field(default_factory=lambda: [0.0])

    def map(self, job: Callable[[A], B], items: Iterable[A]) -> list[B]:
        results, spans, before, start = [], [0.0], self.saved[0], time.thread_time()
        for item in items:
            began = time.thread_time() - self.saved[0]
            results.append(job(item))
            spans.append(time.thread_time() - self.saved[0] - began)
        work = time.thread_time() - start
        self.saved[0] = before + work - max(*spans, work / self.count)
        return results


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


def _on(cores: Cores, model: SelfPlayPPO) -> SelfPlayPPO:
    model.cores = cores
    return model


def scaling(game: Game, seconds: float) -> dict[str, dict[str, float]]:
    """By shipped recipe, how many times as fast it goes on more cores than on one."""
    plain = Recipe(steps=_ENDLESS, games=1024, league={"current": 1})
    found = {"default": _scaling(game, None, plain, seconds)}
    for role in (role for role in LEARNERS if (SHIPPED / f"{game.name}-{role}.toml").exists()):
        team = role == "cooperative" and not game.cooperative
        table = game.with_options(mode="cooperative") if team else game
        if table.cooperative == (role == "cooperative"):
            found[role] = _scaling(table, role, shipped_recipe(game.name, role), seconds)
    return found


def _scaling(game: Game, role: str | None, recipe: Recipe, seconds: float) -> dict[str, float]:
    """The same updates, half of them cloning, on one core and on two by the clock; and the bound
    for `MANY_CORES`, from the processor time of each job. They take turns.

    A free-standing network starts as `trained`, so that its games are as long as in a real run.
    """
    recipe = recipe.changed({"cloning_steps": recipe.cloning_steps})
    start = "trained" if role and not recipe.guided else None
    many = _Imagined(MANY_CORES)
    watches = [
        _Stopwatch(_on(cores, SelfPlayPPO(game, role, recipe, start=start)))
        for cores in (ONE_CORE, Cores(2), many)
    ]
    spent, many.saved[0] = [0.0] * len(watches), 0.0
    while spent[0] < seconds:
        for steps in (0, recipe.steps // 2):
            for place, watch in enumerate(watches):
                model: Any = watch.model
                model.steps = model.games_played = steps
                began = time.perf_counter()
                watch.update()
                spent[place] += time.perf_counter() - began
    bound = watches[0].seconds / (watches[2].seconds - many.saved[0])
    return {"two_cores": spent[0] / spent[1], "many_cores_bound": bound}


def compare(game: Game, seconds: float, users_network: bool = False) -> dict[str, Any]:
    """Both trainers' steps per second of one core, from random weights, playing every seat.

    They take turns, an update at a time, until each has had `seconds`. Stock's count includes
    decisions with one legal action. Ours plays those without counting them. With `users_network`,
    ours has the same layers, as a user's `ActorCritic`.
    """
    recipe = Recipe().changed({"steps": _ENDLESS, "league": {"current": 1}}, "the benchmark")
    seating, threads = Seating(game, seat="all"), torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        network = UsersMlp if users_network else None
        ours = _Stopwatch(_on(ONE_CORE, SelfPlayPPO(game, recipe=recipe, network=network)))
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
