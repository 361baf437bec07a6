"""Agents that sit at the learner's table and do not learn."""

import functools
import os
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.baselines import CompiledAgent, usual_baseline
from turncoat.agents.lineup import Lineup
from turncoat.agents.names import Address, locate, playable_roles, resolve
from turncoat.agents.networks.gru import RecurrentTower
from turncoat.agents.networks.mlp import Network, Tower
from turncoat.agents.policy import Policy
from turncoat.agents.policy_file import tensors_of
from turncoat.agents.rollout_search import RolloutSearch
from turncoat.agents.search import SearchAgent
from turncoat.agents.user_code import blaming
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.files.tensors import checksum

PYTHON_OBJECT = "python:"
"""Starts the stored name of an agent that was given as a class or an object."""

_OURS = (CompiledAgent, SearchAgent)


class Opponent:
    """An agent as the user gave it. Its path is fixed at once, and it is loaded when first needed.

    Attributes:
        name: As a run's plan stores it, for use from any folder.
        label: Short, and with no folder in it: for the names of figures, and for policy files.
    """

    def __init__(self, spec: Any, game: Game) -> None:
        self._game, self._spec = game, spec
        if isinstance(spec, str | os.PathLike):
            self._spec = locate(spec, game)
            has_path = self._spec.path or (self._spec.kind == "search" and self._spec.files())
            self.name = self._spec.spelled() if has_path else os.fspath(spec).strip().lower()
        else:
            self.name = PYTHON_OBJECT + (spec if isinstance(spec, type) else type(spec)).__name__
        self.label = label_of(self.name)

    @functools.cached_property
    def agent(self) -> Agent:
        runs_code = not isinstance(self._spec, Address) or self._spec.runs_code
        with blaming(f"loading {self.label}" if runs_code else None):
            return resolve(self._spec, self._game)

    @property
    def culprit(self) -> str | None:
        """What to call it if it fails; `None` if it is all our own code."""
        agent = self.agent.agent if type(self.agent) is RolloutSearch else self.agent
        ours = built_in(agent.networks) if type(agent) is Policy else type(agent) in _OURS
        return None if ours else f"the agent {self.label}"

    @property
    def stateless(self) -> bool:
        """Whether several threads may call it at once."""
        return not self.culprit and isinstance(self.agent, Policy | CompiledAgent)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with its files or its weights. Any other object is known by its class."""
        if isinstance(self._spec, Policy):
            return checksum(tensors_of(self._spec.networks), {})[:16]
        return self._spec.fingerprint() if isinstance(self._spec, Address) else self.name

    @property
    def roles(self) -> list[str]:
        return [role.name.lower() for role in playable_roles(self.agent, self._game)]

    def check_plays(self, roles: Iterable[Role], flag: str) -> None:
        for role in sorted({role.name.lower() for role in roles} - set(self.roles)):
            how = "name an agent for each role, as in loyal=A traitor=B"
            raise InputError(f"{flag}: {self.label} cannot play the {role} role; {how}")

    def __getstate__(self) -> dict[str, Any]:
        """A policy or a baseline travels whole. Another machine loads any other agent itself."""
        whole = isinstance(vars(self).get("agent"), Policy | CompiledAgent)
        return {key: value for key, value in vars(self).items() if whole or key != "agent"}


class Guests:
    """The `others` or the `partners` of a run, at one of its games.

    Args:
        roles: Of the seats that they may get.

    Attributes:
        opponents: The line-up's members. Those that get no seat of `roles` are never loaded.
    """

    def __init__(self, given: Any, what: str, game: Game, roles: set[Role]) -> None:
        try:
            self._lineup = Lineup(given, game.players, usual_baseline(game))
            self.opponents = [Opponent(member, game) for member in self._lineup.members]
        except InputError as error:
            raise InputError(f"{what}: {error}") from None
        self.seated = []
        for number, opponent in enumerate(self.opponents):
            if dealt := roles & set(self._lineup.roles(number)):
                opponent.check_plays(dealt, what)
                self.seated.append(opponent)

    def assign(self, seeds: np.ndarray, roles: np.ndarray, learners: np.ndarray) -> np.ndarray:
        """A place in `opponents` for each seat. A list counts clockwise from `learners`."""
        return self._lineup.assign(seeds, roles, learners)

    def describe(self, by: str) -> str:
        """As the command line spells it, with each one's `name`, `label` or `fingerprint`."""
        return self._lineup.describe([shlex.quote(getattr(each, by)) for each in self.opponents])


def built_in(networks: Mapping[Role, Network]) -> bool:
    """Whether these play on our kernels, whose choices never depend on the rest of a batch."""
    return all(isinstance(each.actor, Tower | RecurrentTower) for each in networks.values())


def label_of(name: str) -> str:
    return (Path(name.removeprefix(PYTHON_OBJECT)).name or name).lower()
