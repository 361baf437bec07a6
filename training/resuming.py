"""What a resumed run takes from its plan, and what must be as it was."""

import shlex
from pathlib import Path
from typing import Any

from turncoat.agents.lineup import Pool, parse_others
from turncoat.agents.names import locate
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.league import changed_defaults
from turncoat.training.opponents import PYTHON_OBJECT, label_of
from turncoat.training.runs import Plan

_FREE_TO_CHANGE = {"steps", "checkpoint_seconds"}


def stored_options(plan: Plan, game: Game) -> dict[str, Any]:
    return changed_defaults(game) | plan.options


def pinned(game: Game, earlier: Plan | None) -> Game:
    """The game with its changed defaults spelled out: as they were for the run, if there is one."""
    values = (
        stored_options(earlier, game) if earlier and earlier.game == game.name else game.options
    )
    unset = changed_defaults(game).keys() - game.settings.model_fields_set
    return game.with_options(**{key: values[key] for key in unset}) if unset else game


def remembered(earlier: Plan, game: Game, given: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The `given` network and agents, with the run's own for those left out.

    A user's code must be named again, since a run folder may be a stranger's.
    """
    found = dict(given)
    for key in given:
        if (stored := getattr(earlier, key)) is None or given[key] is not None:
            continue
        is_lineup = key in ("others", "partners")
        if key != "network" and PYTHON_OBJECT not in stored:
            found[key] = parse_others(_words(stored, folder)) if is_lineup else stored
        if found[key] is None or _runs_code(found[key], game):
            flag = f"--{key} {stored if is_lineup else shlex.quote(stored)}"
            how = (
                f"pass train its {key} again ({stored})"
                if PYTHON_OBJECT in stored
                else f"add {flag}"
            )
            raise InputError(
                f"resuming {folder} runs the code of its {key}; if you trust it, {how}"
            )
    return found


def _words(line: str, folder: Path) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise InputError(f"cannot resume {folder}: {line}: {error}") from None


def _runs_code(agents: Any, game: Game) -> bool:
    if isinstance(agents, Pool):
        agents = [name for name, _ in agents.weights]
    if isinstance(agents, list | dict):
        parts = agents.values() if isinstance(agents, dict) else agents
        return any(_runs_code(part, game) for part in parts)
    return agents is not None and locate(agents, game).runs_code


def check_same(earlier: Plan, now: Plan, game: Game, folder: Path) -> None:
    """Files are compared by name alone, so that a project can move and a bot be mended."""

    def settings(plan: Plan) -> dict[str, object]:
        named = {"network class": plan.network and label_of(plan.network)}
        named["start"] = plan.start and label_of(plan.start)
        for key in ("others", "partners"):
            words = _words(getattr(plan, key) or "", folder)
            named[key] = " ".join(map(_short, words)) or None
        return (
            plan.model_dump(include={"game", "role"})
            | stored_options(plan, game)
            | plan.model_dump(include={"content_hash", "layout"})
            | plan.recipe.model_dump(exclude=_FREE_TO_CHANGE)
            | {key: value for key, value in named.items() if value}
        )

    before, after = settings(earlier), settings(now)
    for name in before | after:
        if before.get(name) != after.get(name):
            was, wanted = (each.get(name, "the default") for each in (before, after))
            change = f"its {name} was {was}, not {wanted}"
            raise InputError(f"cannot resume {folder}: {change}; start a new run with --out")


def _short(word: str) -> str:
    seats, equals, name = word.partition("=")
    return seats + equals + label_of(name) if equals and "/" not in seats else label_of(word)
