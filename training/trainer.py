"""Starting and resuming runs."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat
from stable_baselines3.common.type_aliases import MaybeCallback

from turncoat.agents.policy import Policy
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training import resuming
from turncoat.training.league import checked_role
from turncoat.training.recipe import Recipe, shipped_recipe
from turncoat.training.rollouts import Collector, play, play_here
from turncoat.training.runs import Plan, Run
from turncoat.training.self_play import SelfPlayPPO
from turncoat.training.start import FROM_THE_POLICY
from turncoat.training.supervisor import RunCallback, progress_bar

REHEARSED_GAMES = 8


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

    Args:
        role: `cooperative`, `loyal`, `traitor` or `both`. Every seat by default.
        recipe: By default the one that ships for this game and role.
        resume: Continue the run in `out`. Only the device, and the recipe's `steps` and
            `checkpoint_seconds`, may differ from that run's. What is left out is the run's own,
            but a network or an agent that is a user's code must be given again.
        ray: The address of a Ray cluster to play the games on.
        quiet: Show no progress.
        network: `mlp`, `gru`, or a `BaseFeaturesExtractor`: the class, or `file.py:Class`. A run
            with such a class plays as the agent `torch:RUN`.
        device: Where torch trains, such as `cpu`, `cuda:1`, `mps` or `auto`.
        others: Who plays the other role: an agent, a `Pool`, a list by seat or a dict by role.
        partners: Who plays some seats of the learner's own role, in the same forms.
        start: A policy to begin as: a run folder, a policy file, `torch:RUN` or `trained`.
        callback: Stable-Baselines3 callbacks, one or a list, which get a step before each update.
            One that returns `False` ends the run, which is saved and can be resumed.
    """
    run, callbacks = Run(out), _callbacks(callback)
    earlier = run.read_plan() if resume else None
    game = resuming.pinned(game if isinstance(game, Game) else Game(game), earlier)
    role = checked_role(game, role or (earlier.role if earlier else None))
    if not isinstance(recipe, Recipe | None):
        raise InputError(f"a recipe is a Recipe, as in Recipe(steps=1000), not {recipe!r:.80}")
    given = {"network": network, "others": others, "partners": partners, "start": start}
    if earlier:
        recipe = _resumed_recipe(recipe, earlier)
        if start is None and run.has_checkpoint:
            del given["start"]
        elif start is not None and network is None:
            del given["network"]
        given = resuming.remembered(earlier, game, given, run.folder)
    else:
        run.check_unused()
        recipe = recipe or shipped_recipe(game.name, role).without(FROM_THE_POLICY if start else ())

    model = SelfPlayPPO(game, role, recipe, device=device, **given)
    plan = Plan.of(model)
    if earlier:
        plan = plan.model_copy(update={"start": plan.start or earlier.start})
        resuming.check_same(earlier, plan, game, run.folder)
    _rehearse(model)
    with _collector(ray) as model.collect, run.claimed():
        if resume:
            run.restore(model)
        else:
            run.check_unused()
        run.write_plan(plan)
        with _tensorboard(run.folder / "tensorboard") as logger, progress_bar(quiet) as bar:
            model.set_logger(logger)
            left = max(model.recipe.steps - model.num_timesteps, 0)
            model.learn(left, [RunCallback(run, plan, bar), *callbacks], reset_num_timesteps=False)
    return Path(out) if Path(out).absolute() == run.folder else run.folder


def _resumed_recipe(recipe: Recipe | None, earlier: Plan) -> Recipe:
    """What `network` or `start` put into the run's recipe need not be said again."""
    if recipe is None:
        return earlier.recipe
    keys = set(FROM_THE_POLICY if earlier.start else ["network"]) - recipe.model_fields_set
    return recipe.changed(earlier.recipe.model_dump(include=keys))


def _callbacks(given: MaybeCallback) -> list[BaseCallback]:
    listed = [] if given is None else given if isinstance(given, list | tuple) else [given]
    for each in listed:
        if isinstance(each, type) or not (isinstance(each, BaseCallback) or callable(each)):
            raise InputError(f"a callback is a BaseCallback object or a function, not {each!r:.80}")
    return [each if isinstance(each, BaseCallback) else ConvertCallback(each) for each in listed]


def _rehearse(model: SelfPlayPPO) -> None:
    """Play a few games with a user's code, so that it fails before there is a run folder."""
    if model.code or model.others is not None or model.partners is not None:
        first = model.league.matches(model.networks() | model.exploiter(), 0)[0]
        if first.whole:
            play(first.only(slice(REHEARSED_GAMES)))


def _collector(address: str | None) -> contextlib.AbstractContextManager[Collector]:
    if address is None:
        return contextlib.nullcontext(play_here)
    from turncoat.training.cluster import collector

    return collector(address)


@contextlib.contextmanager
def _tensorboard(folder: Path) -> Iterator[Logger]:
    logger = Logger(str(folder), [TensorBoardOutputFormat(str(folder))])
    try:
        yield logger
    finally:
        logger.close()
