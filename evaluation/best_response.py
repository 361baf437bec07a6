"""Exploitability: what a best response, trained against an agent, wins on deals it never saw."""

import contextlib
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turncoat.agents.names import locate
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion
from turncoat.evaluation.exploitability import Exploit
from turncoat.evaluation.plan import Request
from turncoat.evaluation.running.run import evaluate
from turncoat.files.schema import tidy, validate

if TYPE_CHECKING:
    from turncoat.training.recipe import Recipe

DEFAULT_GAMES = 5000
OTHER_ROLE = {"loyal": "traitor", "traitor": "loyal"}


def exploit(
    game: Game | str,
    agent: Any,
    role: str,
    recipe: "Recipe | None" = None,
    *,
    games: int = DEFAULT_GAMES,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    quiet: bool = False,
) -> Exploit:
    """Train a fresh best response to an agent, and measure it. This needs the `train` extra.

        exploit("dead-of-winter", "trained", "loyal").exploiter_win_rate

    Args:
        agent: Anything that `resolve` takes. It plays every seat of its role.
        role: The agent's: `loyal` or `traitor`. The exploiter learns the other.
        recipe: By default `shipped_recipe(game, "exploit")`.
        games: The deals to measure on, which are the first that `evaluate` plays.
        out: A run folder in which to keep the exploiter. By default it is thrown away.
        resume: Continue the training in `out`.
        quiet: Show no progress.
    """
    from turncoat.training.opponents import Opponent
    from turncoat.training.recipe import shipped_recipe
    from turncoat.training.runs import Run
    from turncoat.training.trainer import train

    game, role = _with_both_roles(game), _checked_role(role)
    validate(Request, {"games": games}, "exploit")
    if resume and out is None:
        raise InputError("--resume continues the exploiter in a folder: name it with --out")
    victim = Opponent(agent, game)
    if role not in victim.roles:
        raise InputError(f"{victim.label} cannot play the {role} role; --role is the agent's own")
    named = isinstance(agent, str | os.PathLike)
    fingerprint = locate(agent, game).fingerprint() if named else None
    if recipe is None and not resume:
        recipe = shipped_recipe(game.name, "exploit")

    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()) if out is None else out)
        train(game, folder, OTHER_ROLE[role], recipe, others=agent, resume=resume, quiet=quiet)
        recipe = Run(folder).read_plan().recipe
        results = evaluate(game, [folder], role=OTHER_ROLE[role], others=agent, games=games)
    (result,) = results.results
    found = result.model_dump(include={"games", "interval", "averages"}) | {
        "game": game.name,
        "options": game.options,
        "content_hash": game.content_hash,
        "agent": os.fspath(agent) if named else victim.label,
        "fingerprint": fingerprint,
        "role": role,
        "steps": recipe.steps,
        "seed": recipe.seed,
        "exploiter_win_rate": result.win_rate,
        "recipe": recipe.model_dump(mode="json"),
    }
    return Exploit.model_validate(found)


def _with_both_roles(game: Game | str) -> Game:
    game = game if isinstance(game, Game) else Game(game)
    if game.cooperative:
        raise InputError(f"this game of {game.name} is cooperative, so it has no opponent to train")
    return game.with_traitor()


def _checked_role(role: Any) -> str:
    if (name := tidy(role)) not in list(OTHER_ROLE):
        raise InputError(f"the agent's role is not {role!r}; {suggestion(str(name), OTHER_ROLE)}")
    return str(name)
