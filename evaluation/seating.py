"""Who sits where. It depends on the deal alone, so every agent meets the same table."""

from enum import IntEnum

import numpy as np

from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.evaluation.plan import Match


class Part(IntEnum):
    AGENT = 0
    PARTNER = 1
    OTHERS = 2


def seating(
    match: Match, agent: int, seeds: np.ndarray, roles: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The `Part` and the entrant of each seat, by game and seat.

    Among partners, the seed picks the agent's seat.
    """
    ours = (roles == Role.TRAITOR) == (match.role == "traitor")
    if not (dealt := ours.any(axis=1)).all():
        raise InputError(
            f"the deal with seed {seeds[dealt.argmin()]} has no {match.role} seat to measure; a "
            "game's traitor_options must put a traitor in every deal"
        )
    lone = ours & (ours.cumsum(axis=1) == (seeds % ours.sum(axis=1) + 1)[:, None])
    parts = np.where(ours, Part.AGENT, Part.OTHERS)
    if match.partners:
        parts[ours & ~lone] = Part.PARTNER
    entrants = np.full(roles.shape, agent)
    for part, cast in ((Part.PARTNER, match.partners), (Part.OTHERS, match.others)):
        if cast:
            members = cast.lineup.assign(seeds, roles, lone.argmax(axis=1))
            entrants = np.where(parts == part, np.take(cast.entrants, members), entrants)
    return parts, entrants
