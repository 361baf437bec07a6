"""`turncoat demo`."""

import argparse
import itertools
import shlex
from pathlib import Path

from turncoat.cli.flags import GAME_HELP, whole_number


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "game",
        metavar="GAME",
        nargs="?",
        default="dorasure",
        help=f"{GAME_HELP} (default: the first)",
    )
    add("--steps", type=whole_number(1, 10**13), metavar="N", help="train for this many decisions")
    add("--games", type=whole_number(2, 10**6), default=2000, metavar="N", help="games per agent")
    add("--out", metavar="DIR", help="the run folder (default: a new one under runs/)")


def _new_folder(game: str) -> Path:
    folders = (Path("runs", f"{game}-demo-{number}") for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def run(arguments: argparse.Namespace) -> None:
    from turncoat.core.game import Game
    from turncoat.evaluation import evaluate, print_results
    from turncoat.evaluation.reports.terminal import progress_bar
    from turncoat.training.recipe import shipped_recipe

    game = Game(arguments.game)
    recipe = shipped_recipe(game.name, "demo")
    if arguments.steps:
        recipe = recipe.changed({"steps": arguments.steps}, "--steps")
    out = Path(arguments.out or _new_folder(game.name))

    from turncoat.training import train

    print(f"Training on {game.name} for {recipe.steps:,} decisions, in {out}.", flush=True)
    if recipe.guided:
        print(f"The policy learns when to depart from {recipe.teacher}'s advice.", flush=True)
    train(game, out, recipe=recipe)
    agents = {name: name for name in ("random", "greedy", "expert", recipe.teacher)}
    with progress_bar() as progress:
        agents["new policy"] = str(out.resolve())
        results = evaluate(game, agents, games=arguments.games, progress=progress)
    print_results(results, brief=True)
    print(f"\nFor a longer run: turncoat train {game.name}")
    print(f"To compare with one: turncoat eval {game.name} trained {shlex.quote(str(out))}")
