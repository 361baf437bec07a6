"""Whom an agent suspects. Any agent may have a method `suspicion(view)`."""

from typing import Any

import numpy as np

from turncoat.core.state import View
from turncoat.errors import InputError

_ROUNDING = 1e-6


def suspicion_of(agent: Any, view: View) -> np.ndarray | None:
    """For each seat, the agent's chance that it is a traitor; or `None` if it has no belief."""
    ask = getattr(agent, "suspicion", None)
    return checked_suspicion(ask(view), view) if callable(ask) else None


def checked_suspicion(given: Any, view: View) -> np.ndarray | None:
    if given is None:
        return None
    try:
        chances = np.array(given.tolist() if hasattr(given, "tolist") else given, np.float64)
    except (TypeError, ValueError):
        chances = np.array(np.nan)
    if chances.shape == (0,):
        return None
    if chances.shape != (view.game.players,) or not (abs(chances - 0.5) <= 0.5 + _ROUNDING).all():
        raise InputError(
            f"suspicion should give a chance from 0 to 1 for each of {view.game.players} seats, "
            f"not {given!r:.80}"
        )
    return chances.clip(0, 1)
