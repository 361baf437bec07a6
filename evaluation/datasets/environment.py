"""The Gymnasium environment that a dataset names, for Minari's `recover_environment`."""

import dataclasses
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from turncoat.agents.lineup import seated_together
from turncoat.agents.names import Address
from turncoat.core.engine import Role
from turncoat.evaluation.entrants import Cast, Entrant
from turncoat.evaluation.plan import Plan


def environment_of(plan: Plan, alone: bool) -> EnvSpec | None:
    """The one in which the games were played. Without one, Minari refuses to recover any.

    There is none for two roles, for a game that is not registered, or for a table that built-in
    names cannot spell: a pool, or an agent of the user's, whose file a dataset must not name.

    Args:
        alone: Whether the agent took every seat.
    """
    game, match = plan.game, plan.matches[0]
    if game.cooperative and not match.partners:
        seating: dict[str, Any] | None = {}
    else:
        seating = {"seat": "all"} if alone else _one_seat(plan)
    if seating is None or len(plan.matches) > 1:
        return None
    given = {"game": game.name, **game.options}
    for spec in gymnasium.registry.values():
        if spec.namespace == "turncoat" and spec.kwargs.items() <= given.items():
            return dataclasses.replace(spec, kwargs=given | seating | {"content": game.changes})
    return None


def _one_seat(plan: Plan) -> dict[str, Any] | None:
    """The options that put the caller in one of the agent's seats."""
    match = plan.matches[0]
    own = Role.TRAITOR if match.role == "traitor" else Role.LOYAL
    others = {
        role.name.lower(): _names(plan, match.partners if role == own else match.others, role)
        for first, role in sorted(seated_together(match.game))
        if first == own
    }
    return {"role": own.name.lower(), "others": others} if all(others.values()) else None


def _names(plan: Plan, cast: Cast | None, role: Role) -> str | list[str | None] | None:
    """Who sits in a role's other seats: one name, or one for each seat clockwise."""
    if cast is None:
        return _built_in_name(plan.entrants[0])
    members = cast.lineup.clockwise(role) or ()
    names = [_built_in_name(plan.entrants[cast.entrants[member]]) for member in members]
    if not (names and all(names)):
        return None
    return names if len(set(names)) > 1 else names[0]


def _built_in_name(entrant: Entrant) -> str | None:
    """One that means the same agent in every later release."""
    address = entrant.spec
    is_ours = isinstance(address, Address) and not (address.names_a_file or entrant.remote)
    return address.spelled() if is_ours else None
