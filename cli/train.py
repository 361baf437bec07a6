"""`turncoat train`."""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from turncoat.cli.flags import GAME_HELP, add_game_options, game_options, whole_number
from turncoat.cli.hints import eval_hint, playable
from turncoat.errors import InputError

if TYPE_CHECKING:
    from turncoat.core.game import Game
    from turncoat.training.recipe import Recipe


def add_recipe_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--steps", type=whole_number(1, 10**13), metavar="N", help="decisions to learn from")
    add("--seed", type=whole_number(0, 2**63 - 1), metavar="S", help="the run's seed (default 0)")
    add("--recipe", metavar="FILE", help="TOML settings that replace those of the shipped recipe")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="replace one setting")


def recipe_from(arguments: argparse.Namespace, recipe: "Recipe") -> "Recipe":
    """This recipe, with what those flags say."""
    if arguments.recipe:
        recipe = recipe.with_file(arguments.recipe)
    numbers = [f"{k}={v}" for k in ("steps", "seed") if (v := getattr(arguments, k)) is not None]
    return recipe.with_settings(arguments.set).with_settings(numbers)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add("--role", help="cooperative, loyal, traitor or both (default: every seat)")
    add("--out", metavar="DIR", help="the run folder (default: runs/GAME-ROLE)")
    add_recipe_flags(parser)
    add("--network", metavar="NAME", help="mlp (default), gru, or file.py:Class for your own")
    add("--device", default="cpu", help="where torch trains: cpu (default), cuda, mps, auto, ...")
    add(
        "--others",
        nargs="+",
        metavar="AGENT",
        help="who plays the other role: A; a pool, A B@2; loyal=A traitor=B; or +1=A +2=B +3=C",
    )
    add("--partners", nargs="+", metavar="AGENT", help="who plays some seats of the learner's role")
    add("--start", metavar="POLICY", help="begin as a run, a policy file, torch:RUN or trained")
    add("--resume", action="store_true", help="continue the run in that folder")
    add("--ray", metavar="ADDRESS", help="play the games on a Ray cluster")
    add("--quiet", action="store_true", help="show no progress")
    add_game_options(parser)


def _again(arguments: argparse.Namespace, *flags: str) -> list[str]:
    """These flags, as they were given."""
    words = []
    for flag in flags:
        if value := getattr(arguments, flag):
            words += [f"--{flag}", *([value] if isinstance(value, str) else value)]
    return words


def run(arguments: argparse.Namespace) -> None:
    from turncoat.agents.lineup import parse_others
    from turncoat.core.game import Game
    from turncoat.core.registry import find_engine
    from turncoat.training.league.seating import checked_role
    from turncoat.training.recipe import shipped_recipe
    from turncoat.training.runs.plan import read_plan

    engine, options, role = find_engine(arguments.game), game_options(arguments), arguments.role
    wants_team = role is not None and role.strip().lower() == "cooperative"
    if wants_team and "mode" in engine.options.model_fields:
        options.setdefault("mode", "cooperative")
    game = Game(engine, **options)
    out = Path(arguments.out or f"runs/{game.name}-{checked_role(game, role)}")

    if arguments.resume:
        plan = read_plan(out)
        if plan.game != game.name:
            raise InputError(f"cannot resume {out}: its game is {plan.game}, not {game.name}")
        game = Game(engine, **({"content": plan.content} | plan.options | options))
        role, recipe = role or plan.role, plan.recipe
    else:
        recipe = shipped_recipe(game.name, checked_role(game, role))
    recipe = recipe_from(arguments, recipe)
    others, partners = (
        words and parse_others(words) for words in (arguments.others, arguments.partners)
    )

    from turncoat.training import train

    try:
        train(
            game,
            out,
            role,
            recipe,
            resume=arguments.resume,
            ray=arguments.ray,
            quiet=arguments.quiet,
            network=arguments.network,
            device=arguments.device,
            others=others,
            partners=partners,
            start=arguments.start,
        )
    except KeyboardInterrupt:
        flags = _again(arguments, "network", "others", "partners", "start")
        flags += _again(arguments, "device") if arguments.device != "cpu" else []
        words = "turncoat", "train", game.name, "--out", str(out), "--resume", *flags
        print("To continue:", shlex.join(words))
        raise
    print(f"Saved {out}. To measure it:", _measuring(out, game, arguments))


def _measuring(out: Path, game: "Game", arguments: argparse.Namespace) -> str:
    """Beside a baseline, at the table that the run's last stage trained for."""
    from turncoat.agents.baselines import usual_baseline
    from turncoat.training.league.odds import OWN_VERSIONS
    from turncoat.training.opponents import PYTHON_OBJECT
    from turncoat.training.runs.plan import read_plan

    plan, baseline = read_plan(out), usual_baseline(game)
    recipe, words = plan.recipe.each_stage()[-1], [baseline, playable(out, str(out))]
    shared = {k: v for k, v in recipe.mix[0].items() if all(m.get(k) == v for m in recipe.mix)}
    words += [] if game.cooperative else ["--role", plan.role]
    for flag in ("others", "partners"):
        if (stored := getattr(plan, flag)) and PYTHON_OBJECT not in stored:
            words += _again(arguments, flag) or [f"--{flag}", *shlex.split(stored)]
    agents = {name: odds for name, odds in recipe.league.items() if name not in OWN_VERSIONS}
    commonest = max(agents, key=agents.__getitem__, default="expert")
    if not (game.cooperative or plan.others or commonest == "expert"):
        words += ["--others", commonest]
    return eval_hint(game.with_options(**shared | plan.options), arguments.content, words)
