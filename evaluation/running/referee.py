"""One game at a time, with users' bots: a bot that raises or plays an illegal action forfeits."""

import contextlib
import hashlib
import random
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.python_agent import PythonAgent, describe_failure
from turncoat.core.state import State, View, illegal_action
from turncoat.evaluation.played import Forfeiture


class BotFailure(Exception):
    """A user's bot failed to move. The message says how."""


class Refereed(Agent):
    """A user's bot, whose every failure becomes a `BotFailure`."""

    def __init__(self, bot: Any) -> None:
        self._agent = bot if isinstance(bot, PythonAgent) else PythonAgent(bot)

    def begin(self, luck: int) -> None:
        """Start a game. Seeding the global generators makes a bot that uses them repeatable."""
        self._agent.forget()
        random.seed(luck)
        np.random.seed(luck)
        if "torch" in sys.modules:
            sys.modules["torch"].default_generator.manual_seed(luck)

    def act(self, view: View) -> int:
        legal = view.action_mask.copy()
        try:
            action = self._agent.act(view)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise BotFailure(describe_failure(error)) from None
        if not legal[action]:
            raise BotFailure(str(illegal_action(view.game, view.record, action)))
        return action

    def close(self) -> None:
        """Release whatever the bot holds."""


@contextlib.contextmanager
def generators_kept() -> Iterator[None]:
    """Give the caller's global random generators back as they were."""
    python, numpy, torch = random.getstate(), np.random.get_state(), sys.modules.get("torch")
    try:
        with torch.random.fork_rng(devices=[]) if torch else contextlib.nullcontext():
            yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def begin_game(seated: Sequence[Agent], seed: int) -> None:
    """Ready users' bots for the game with this seed. Their luck is not the deal's."""
    luck = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:4])
    for agent in dict.fromkeys(seated):
        if isinstance(agent, Refereed):
            agent.begin(luck)


def referee(
    state: State, seed: int, seated: Sequence[Agent]
) -> tuple[list[int], Forfeiture | None]:
    """Play on until the end or a forfeit, and return the actions taken."""
    begin_game(seated, seed)
    actions: list[int] = []
    while not state.done:
        try:
            actions.append(seated[state.seat].act(state.view()))
        except BotFailure as fault:
            return actions, Forfeiture(state.seat, str(fault))
        state.step(actions[-1])
    return actions, None
