"""A run's plan: what a resumed run takes from it, and what must be as it was."""

import os
import platform
import re
import shlex
from importlib import metadata
from pathlib import Path
from typing import Any

from turncoat.agents.lineup import Pool, parse_others
from turncoat.agents.names import locate
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.league.seating import changed_defaults
from turncoat.training.opponents import PYTHON_OBJECT, label_of
from turncoat.training.recipe import Recipe
from turncoat.training.runs.plan import Plan
from turncoat.training.self_play import SelfPlayPPO

_FREE_TO_CHANGE = {"steps", "checkpoint_seconds", "eval_every"}
_PATH = re.compile(r"/[^:@+]*")
_LIBRARIES = ("turncoat", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")


def plan_of(model: SelfPlayPPO, earlier: Plan | None) -> Plan:
    game, code, guests = model.game, model.code, model.guests
    fingerprints = {key: each.describe("fingerprint") for key, each in guests.items()}
    fingerprints |= {"start": model.start.source.fingerprint} if model.start else {}
    versions = {name: metadata.version(name) for name in _LIBRARIES}
    named: dict[str, Any] = {key: each.describe("name") for key, each in guests.items()}
    if code:
        named["network"] = (f"{code.path}:" if code.source else PYTHON_OBJECT) + code.name
        named["imports"] = str(code.folder)
    return Plan(
        game=game.name,
        role=model.role,
        options=game.settings.model_dump(mode="json", exclude_unset=True),
        content=game.changes,
        content_hash=game.content_hash,
        layout=game.layout_hash,
        recipe=model.recipe,
        start=model.start_name,
        fingerprints=(earlier.fingerprints if earlier else {}) | fingerprints,
        versions={"python": platform.python_version(), **versions},
        **named,
    )


def resumed_recipe(given: Recipe | None, earlier: Recipe) -> Recipe:
    """What is not given is the run's own. More or fewer `steps` go to the last stage."""
    asked = given.model_dump(include=given.model_fields_set) if given else {}
    if earlier.stages and "steps" in asked:
        steps, done = asked.pop("steps"), earlier.each_stage()[:-1]
        stretched = earlier.changed({"steps": steps}).stages
        if asked.get("stages", stretched) == stretched:
            left = steps - sum(stage.steps for stage in done)
            asked["stages"] = [*earlier.stages[:-1], earlier.stages[-1] | {"steps": left}]
    return earlier.changed(asked)


def stored_options(plan: Plan, game: Game) -> dict[str, Any]:
    return changed_defaults(game) | plan.options


def pinned(game: Game, earlier: Plan | None) -> Game:
    """The game with its changed defaults spelled out: as they were for the run, if there is one."""
    is_same = earlier and earlier.game == game.name
    values = stored_options(earlier, game) if earlier and is_same else game.options
    unset = changed_defaults(game).keys() - game.settings.model_fields_set
    game = game.with_options(**{key: values[key] for key in unset}) if unset else game
    return game.ordered_as(earlier.content_hash) if earlier else game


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
            again = f"pass train its {key} again ({stored})"
            how = f"if you trust it, {again if PYTHON_OBJECT in stored else f'add {flag}'}"
            raise InputError(f"resuming {folder} runs the code of its {key}; {how}")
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
    """Agents are compared by their files' contents, so that a project can move. A network's file
    is compared by name, so that it can be mended."""

    def settings(plan: Plan) -> dict[str, object]:
        recipe = plan.recipe.model_dump(mode="json", exclude=_FREE_TO_CHANGE)
        if recipe["stages"]:
            del recipe["stages"][-1]["steps"]
        found = plan.model_dump(include={"game", "role"}) | stored_options(plan, game)
        found |= plan.model_dump(include={"content_hash", "layout"}) | recipe
        return found | {"network class": plan.network and label_of(plan.network)}

    before, after = settings(earlier), settings(now)
    changes = [(key, before.get(key), after.get(key)) for key in before | after]
    for key in ("others", "partners", "start"):
        was, wanted = getattr(earlier, key), getattr(now, key)
        if key not in earlier.fingerprints:
            # An earlier release kept none. A file that is gone may have moved.
            changes.append((key, _names(was, was, folder), _names(wanted, was, folder)))
        elif not wanted or earlier.fingerprints[key] != now.fingerprints[key]:
            changes.append((key, was, f"{wanted} as it is now" if was == wanted else wanted))
    for key, was, wanted in changes:
        if was != wanted:
            was, wanted = ("the default" if each is None else each for each in (was, wanted))
            change = f"its {key} was {was}, not {wanted}"
            raise InputError(f"cannot resume {folder}: {change}; start a new run with --out")


def _names(line: str | None, stored: str | None, folder: Path) -> str | None:
    paths = [found[0] for word in _words(stored or "", folder) if (found := _PATH.search(word))]
    if line is None or all(map(os.path.exists, paths)):
        return line
    return " ".join(map(label_of, _words(line, folder)))
