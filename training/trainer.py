"""Starting and resuming runs."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.league import checked_role
from turncoat.training.recipe import Recipe, shipped_recipe
from turncoat.training.rollouts import Collector, play_here
from turncoat.training.runs import Plan, Run
from turncoat.training.self_play import SelfPlayPPO
from turncoat.training.supervisor import RunCallback, progress_bar

_FREE_TO_CHANGE = ("steps", "checkpoint_seconds")


def train(
    game: Game,
    out: str | os.PathLike[str],
    role: str | None = None,
    recipe: Recipe | None = None,
    *,
    resume: bool = False,
    ray: str | None = None,
    quiet: bool = False,
) -> Path:
    """Train in the run folder `out`, and return it. `load_policy` and `evaluate` both take it.

    Args:
        role: `cooperative`, `loyal`, `traitor` or `both`. Every seat by default.
        recipe: By default the one that ships for this game and role.
        resume: Continue the run in `out`. Only the recipe's `steps` and `checkpoint_seconds` may
            differ from that run's.
        ray: The address of a Ray cluster to play the games on.
        quiet: Show no progress.
    """
    run = Run(out)
    earlier = run.read_plan() if resume else None
    role = checked_role(game, role or (earlier.role if earlier else None))
    recipe = recipe or (earlier.recipe if earlier else shipped_recipe(game.name, role))
    plan = Plan.of(game, role, recipe)
    if earlier:
        _check_same(earlier, plan, run.folder)
    else:
        run.check_unused()
    model = SelfPlayPPO(game, role, recipe)
    with _collector(ray) as model.collect, run.claimed():
        if resume:
            run.restore(model)
        else:
            run.check_unused()
        run.write_plan(plan)
        with _tensorboard(run.folder / "tensorboard") as logger, progress_bar(quiet) as bar:
            model.set_logger(logger)
            left = max(recipe.steps - model.num_timesteps, 0)
            model.learn(left, RunCallback(run, plan, bar), reset_num_timesteps=False)
    return run.folder


def _check_same(earlier: Plan, now: Plan, folder: Path) -> None:
    def settings(plan: Plan) -> dict[str, object]:
        fixed = plan.model_dump(include={"game", "role", "content_hash", "layout"})
        return fixed | plan.options | plan.recipe.model_dump(exclude=set(_FREE_TO_CHANGE))

    before, after = settings(earlier), settings(now)
    for name in before | after:
        if before.get(name) != after.get(name):
            was, wanted = (each.get(name, "the default") for each in (before, after))
            change = f"its {name} was {was}, not {wanted}"
            raise InputError(f"cannot resume {folder}: {change}; start a new run with --out")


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
