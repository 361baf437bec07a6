"""`turncoat demo`."""

import argparse
import itertools
import shlex
from pathlib import Path
from typing import Any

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

    # With a shipped policy as the rival, its own traitor learns to beat its loyal seats.
    rival = next((name for name in recipe.league if name.startswith("trained")), None)
    role, task = ("traitor", f"a traitor against {rival}") if rival else (None, f"on {game.name}")
    print(f"Training {task} for {recipe.steps:,} decisions, in {out}.", flush=True)
    train(game, out, role, recipe, others=rival, start=rival)
    agents = {name: name for name in ("random", "greedy", "expert", recipe.teacher)}
    agents |= {f"{rival}, its start": rival} if rival else {}
    with progress_bar() as progress:
        agents["new policy"] = str(out.resolve())
        table: dict[str, Any] = {"role": role, "others": rival, "games": arguments.games}
        results = evaluate(game, agents, **table, progress=progress)
    print_results(results, brief=True)
    print(f"\nFor a longer run: turncoat train {game.name}")
    print(f"To compare with one: turncoat eval {game.name} trained {shlex.quote(str(out))}")
