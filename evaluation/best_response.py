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
from turncoat.evaluation.reports.tables import caveats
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
    start: Any = None,
    network: str | type | None = None,
) -> Exploit:
    """Train best responses to an agent, and measure them. This needs the `train` extra.

        exploit("dead-of-winter", "trained", "loyal").exploiter_win_rate

    One starts from a policy, and another afresh with a third of the steps. The better is reported.

    Args:
        agent: Anything that `resolve` takes. It plays every seat of its role.
        role: The agent's: `loyal` or `traitor`. The exploiter learns the other.
        recipe: By default `shipped_recipe(game, "exploit")`.
        games: The deals to measure on, which are the first that `evaluate` plays.
        out: A folder in which to keep the runs. It plays as the better. By default none is kept.
        resume: Continue the training in `out`.
        quiet: Show no progress.
        start: By default the stronger of `trained` and the agent's own network for the other
            role. With neither, there is only a fresh response, which gets all the steps.
        network: The fresh one's, as `train` takes it.
    """
    from turncoat.evaluation.attack import Attack
    from turncoat.training.opponents import Opponent
    from turncoat.training.recipe import shipped_recipe

    game, role = _with_both_roles(game), _checked_role(role)
    validate(Request, {"games": games}, "exploit")
    if resume and out is None:
        raise InputError("--resume continues the exploiter in a folder: name it with --out")
    victim = Opponent(agent, game)
    if role not in victim.roles:
        raise InputError(f"{victim.label} cannot play the {role} role; --role is the agent's own")
    named = isinstance(agent, str | os.PathLike)
    fingerprint = locate(agent, game).fingerprint() if named else None

    recipe = recipe or shipped_recipe(game.name, "exploit")
    with contextlib.ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()) if out is None else out)
        attack = Attack(game, agent, OTHER_ROLE[role], recipe, games, start, network)
        if not resume:
            attack.begin(home.absolute())
        found = attack.finish(home.absolute(), quiet)

    attempt, results, used, _ = found[0]
    finding = attempt.model_dump() | {
        "game": game.name,
        "options": game.options,
        "content_hash": game.content_hash,
        "agent": os.fspath(agent) if named else victim.label,
        "fingerprint": fingerprint,
        "role": role,
        "seed": used.seed,
        "games": results.results[0].games,
        "averages": results.results[0].averages,
        "attempts": [each.attempt for each in found if not results.forfeited_games],
        "forfeited_games": results.forfeited_games,
        "forfeits": results.forfeits,
        "usage": results.results[0].others_usage,
        "warnings": caveats(results),
        "recipe": used.model_dump(mode="json"),
    }
    no_claim = {"exploiter_win_rate": None, "interval": None} if results.forfeited_games else {}
    return Exploit.model_validate(finding | no_claim)


def _with_both_roles(game: Game | str) -> Game:
    game = game if isinstance(game, Game) else Game(game)
    if game.cooperative:
        raise InputError(f"this game of {game.name} is cooperative, so it has no opponent to train")
    return game.with_traitor()


def _checked_role(role: Any) -> str:
    if (name := tidy(role)) not in list(OTHER_ROLE):
        raise InputError(f"the agent's role is not {role!r}; {suggestion(str(name), OTHER_ROLE)}")
    return str(name)
