"""Who sits where. It depends on the deal alone, so every agent meets the same table."""

from enum import IntEnum

import numpy as np

from turncoat.core.engine import Role
from turncoat.evaluation.plan import Match


class Part(IntEnum):
    AGENT = 0
    PARTNER = 1
    OTHERS = 2


def parts(match: Match, seeds: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """The `Part` of each seat, by game and seat. Among partners, the seed picks the seat."""
    ours = (roles == Role.TRAITOR) == (match.role == "traitor")
    seated = np.where(ours, Part.AGENT, Part.OTHERS)
    if match.partner is not None:
        lone = ours.cumsum(axis=1) == (seeds % ours.sum(axis=1) + 1)[:, None]
        seated[ours & ~lone] = Part.PARTNER
    return seated
