"""Whom an agent suspects. Any agent may have a method `suspicion(view)`."""

from typing import Any

import numpy as np

from turncoat.core.sampling import checked_suspicion
from turncoat.core.state import View


def suspicion_of(agent: Any, view: View) -> np.ndarray | None:
    """For each seat, the agent's chance that it is a traitor; or `None` if it has no belief."""
    ask = getattr(agent, "suspicion", None)
    return checked_suspicion(ask(view), view.game.players) if callable(ask) else None
