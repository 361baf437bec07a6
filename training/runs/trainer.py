"""Starting and resuming runs."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Any

import torch
from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from stable_baselines3.common.type_aliases import MaybeCallback

from turncoat.agents.policy import Policy
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.league.seating import checked_role
from turncoat.training.recipe import Recipe, shipped_recipe
from turncoat.training.rollouts import Collector, play_here
from turncoat.training.runs import resuming
from turncoat.training.runs.evaluation import Evaluation
from turncoat.training.runs.folder import Run
from turncoat.training.runs.plan import read_plan
from turncoat.training.runs.progress import RunCallback, progress_bar
from turncoat.training.self_play import SelfPlayPPO


def train(
    game: Game | str,
    out: str | os.PathLike[str],
    role: str | None = None,
    recipe: Recipe | None = None,
    *,
    resume: bool = False,
    ray: str | None = None,
    quiet: bool = False,
    network: str | type | None = None,
    device: str | torch.device = "cpu",
    others: Any = None,
    partners: Any = None,
    start: str | os.PathLike[str] | Policy | None = None,
    callback: MaybeCallback = None,
) -> Path:
    """Train in the run folder `out`, and return it. `load_policy` and `evaluate` both take it.

        train("dead-of-winter", "runs/sly", "traitor", others="trained")

    The role, the network, the device, the other agents and the start are as `SelfPlayPPO` takes
    them. A run with a network of your own plays as the agent `torch:RUN`.

    Args:
        recipe: By default the one that ships for this game and role.
        resume: Continue the run in `out`. Only the device, and the recipe's `steps`,
            `eval_every` and `checkpoint_seconds`, may differ. What is left out is the run's own,
            but a network or an agent that is a user's code must be given again.
        ray: The address of a Ray cluster to play the games on.
        quiet: Show no progress.
        callback: Stable-Baselines3 callbacks, one or a list, which get a step before each update
            and after the last. One that returns `False` ends the run, which can be resumed.
    """
    run, callbacks = Run(out), _callbacks(callback)
    earlier = read_plan(run.folder) if resume else None
    game = resuming.pinned(game if isinstance(game, Game) else Game(game), earlier)
    role = checked_role(game, role or (earlier.role if earlier else None))
    if not isinstance(recipe, Recipe | None):
        raise InputError(f"a recipe is a Recipe, as in Recipe(steps=1000), not {recipe!r:.80}")
    given = {"network": network, "others": others, "partners": partners, "start": start}
    if earlier:
        recipe = resuming.resumed_recipe(recipe, earlier.recipe)
        if start is None and run.has_checkpoint:
            del given["start"]
        elif start is not None and network is None:
            del given["network"]
        given = resuming.remembered(earlier, game, given, run.folder)
    else:
        run.check_unused()
        recipe = recipe or shipped_recipe(game.name, role)

    model = SelfPlayPPO(game, role, recipe, device=device, **given)
    model.start_name = model.start_name or (earlier.start if earlier else None)
    plan = resuming.plan_of(model, earlier)
    if earlier:
        resuming.check_same(earlier, plan, game, run.folder)
    evaluation = Evaluation(model) if model.recipe.eval_every else None
    model.rehearse()
    with _collector(ray) as model.collect, run.claimed(), progress_bar(quiet) as bar:
        if resume:
            run.restore(model)
        else:
            run.check_unused()
        plan.write(run.folder)
        _say_shares(model)
        own, logs = RunCallback(run, evaluation, bar), str(run.folder / "tensorboard")
        with contextlib.closing(Logger(logs, [TensorBoardOutputFormat(logs), own])) as logger:
            model.set_logger(logger)
            left = max(model.recipe.steps - model.steps, 0)
            model.learn(left, [*callbacks, own], reset_num_timesteps=False)
    return Path(out) if Path(out).absolute() == run.folder else run.folder


def _say_shares(model: SelfPlayPPO) -> None:
    """If `others` do not get every game."""
    odds = {name: each for name, each in model.league.odds.items() if each}
    if "others" in odds and len(odds) > 1:
        names = {"others": model.guests["others"].describe("label")}
        names |= {"current": "the current learner", "past": "past learners"}
        shares = (f"{names[name]} {each / sum(odds.values()):.0%}" for name, each in odds.items())
        print(f"The league shares the other role: {', '.join(shares)}.", file=sys.stderr)


def _callbacks(given: MaybeCallback) -> list[BaseCallback]:
    listed = [] if given is None else given if isinstance(given, list | tuple) else [given]
    for each in listed:
        if isinstance(each, type) or not (isinstance(each, BaseCallback) or callable(each)):
            raise InputError(f"a callback is a BaseCallback object or a function, not {each!r:.80}")
    return [each if isinstance(each, BaseCallback) else ConvertCallback(each) for each in listed]


def _collector(address: str | None) -> contextlib.AbstractContextManager[Collector]:
    if address is None:
        return contextlib.nullcontext(play_here)
    from turncoat.training.runs.cluster import collector

    return collector(address)
