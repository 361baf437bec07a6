"""`turncoat train`."""

import argparse
import shlex
from pathlib import Path
from typing import Any

from turncoat.cli.flags import GAME_HELP, add_game_options, game_options, whole_number
from turncoat.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add("--role", help="cooperative, loyal, traitor or both (default: every seat)")
    add("--steps", type=whole_number(1, 10**13), metavar="N", help="decisions to learn from")
    add("--seed", type=whole_number(0, 2**63 - 1), metavar="S", help="the run's seed (default 0)")
    add("--out", metavar="DIR", help="the run folder (default: runs/GAME-ROLE)")
    add("--recipe", metavar="FILE", help="TOML settings that replace those of the shipped recipe")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="replace one setting")
    add("--resume", action="store_true", help="continue the run in that folder")
    add("--ray", metavar="ADDRESS", help="play the games on a Ray cluster")
    add("--quiet", action="store_true", help="show no progress")
    add_game_options(parser)


def _settings(arguments: argparse.Namespace) -> dict[str, Any]:
    from turncoat.files.reading import parse_toml

    settings: dict[str, Any] = {}
    for line in arguments.set:
        if "=" not in line:
            raise InputError(f"--set takes KEY=VALUE, such as games=512 (found {line!r})")
        settings |= parse_toml(line.encode(errors="replace"), f"--set {line!r}")
    given = {name: getattr(arguments, name) for name in ("steps", "seed")}
    return settings | {name: value for name, value in given.items() if value is not None}


def run(arguments: argparse.Namespace) -> None:
    from turncoat.core.game import Game
    from turncoat.core.registry import find_engine
    from turncoat.training.league import checked_role
    from turncoat.training.recipe import shipped_recipe

    engine, options, role = find_engine(arguments.game), game_options(arguments), arguments.role
    wants_team = role is not None and role.strip().lower() == "cooperative"
    if wants_team and "mode" in engine.options.model_fields:
        options.setdefault("mode", "cooperative")
    game = Game(engine, **options)
    out = Path(arguments.out or f"runs/{game.name}-{checked_role(game, role)}")

    if arguments.resume:
        from turncoat.training.runs import Run

        plan = Run(out).read_plan()
        if plan.game != game.name:
            raise InputError(f"cannot resume {out}: its game is {plan.game}, not {game.name}")
        game = Game(engine, **({"content": plan.content} | plan.options | options))
        role, recipe = role or plan.role, plan.recipe
    else:
        recipe = shipped_recipe(game.name, checked_role(game, role))
    if arguments.recipe:
        recipe = recipe.with_file(arguments.recipe)
    recipe = recipe.changed(_settings(arguments), "--set")

    from turncoat.training.trainer import train

    folder = shlex.quote(str(out))
    try:
        train(
            game,
            out,
            role,
            recipe,
            resume=arguments.resume,
            ray=arguments.ray,
            quiet=arguments.quiet,
        )
    except KeyboardInterrupt:
        print(f"To continue: turncoat train {game.name} --out {folder} --resume")
        raise
    flags = ["--mode cooperative"] if game.options.get("mode") == "cooperative" else []
    flags += [] if game.cooperative else [f"--role {checked_role(game, role)}"]
    print(f"Saved {out}. To measure it:", "turncoat eval", game.name, "expert", folder, *flags)
