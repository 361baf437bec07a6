"""The agents of an evaluation, under their names in the report."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline_names
from turncoat.agents.lineup import Lineup, Pool
from turncoat.agents.names import Address, locate
from turncoat.agents.python_agent import is_users_bot
from turncoat.agents.rollout_search import RolloutSearch
from turncoat.agents.search import SearchAgent
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.statistics import LEAST_RUNS
from turncoat.evaluation.text import one_line

DEFAULT_OTHERS = "expert"
MOST_AGENTS = 100


def default_others(game: Game) -> str:
    """Without `expert`, a game's last bot plays."""
    known = ["random", *game.engine.bots]
    return DEFAULT_OTHERS if DEFAULT_OTHERS in baseline_names(game) else known[-1]


class Entrant(NamedTuple):
    """An agent under its name in the report. `spec` is an `Address`, a class or an object."""

    name: str
    spec: Any

    @property
    def foreign(self) -> bool:
        """Whether any code or server of the user's may play."""
        return not isinstance(self.spec, Address) or self.spec.runs_code or self.remote

    @property
    def remote(self) -> bool:
        """Whether it is a model behind an endpoint, whose client keeps its own time limit."""
        return isinstance(self.spec, Address) and self.spec.kind == "llm"

    @property
    def refereed(self) -> bool:
        """Whether it is a user's bot, which is shown views alone and may forfeit."""
        if isinstance(self.spec, Address):
            return self.spec.kind in ("class", "llm")
        return not isinstance(self.spec, Agent) or is_users_bot(self.spec)

    @property
    def pace(self) -> int:
        """The deals to a chunk: enough to share its overhead, and few enough to end soon."""
        searching = isinstance(self.spec, Address) and self.spec.kind == "search"
        if (searching and self.spec.helpers) or isinstance(self.spec, RolloutSearch):
            return 200
        if searching or isinstance(self.spec, SearchAgent):
            return 2
        return 10 if self.refereed else 500


class Cast(NamedTuple):
    """Who fills some of the seats that the measured agent leaves: one agent, or a mixed table.

    Attributes:
        entrants: The number in `Plan.entrants` of each of the line-up's members.
    """

    name: str
    lineup: Lineup
    entrants: tuple[int, ...]


class Roster:
    """Gathers the entrants of a plan, the measured ones first."""

    def __init__(self, game: Game, budget: int | None) -> None:
        self._game, self._budget = game, budget
        self.entrants: list[Entrant] = []

    def add_measured(self, agents: Any, runs: Mapping[str, Sequence[Any]]) -> dict[str, list[int]]:
        """Gives the numbers of each method's runs."""
        if isinstance(agents, Pool):
            raise InputError("a pool can be others or partners; list the agents to be measured")
        if isinstance(agents, Mapping):
            named = list(agents.items())
        else:
            specs = agents if isinstance(agents, list | tuple) else [agents]
            named = [(_name(spec), spec) for spec in specs]
        groups = {}
        for method, members in runs.items():
            if isinstance(members, str) or len(members) < LEAST_RUNS:
                raise InputError(f"runs {method!r}: an interval needs at least {LEAST_RUNS} agents")
            groups[one_line(method)] = list(range(len(named), len(named) + len(members)))
            named += [(_name(spec), spec) for spec in members]
        if not 1 <= len(named) <= MOST_AGENTS:
            raise InputError(f"name from 1 to {MOST_AGENTS} agents to evaluate, such as expert")
        self._add(named)
        return groups

    def add_cast(self, agents: Any) -> Cast:
        """`agents` is as an environment's `others`."""
        lineup = Lineup(agents, self._game.players, default_others(self._game))
        if len(lineup.members) > MOST_AGENTS:
            raise InputError(f"a mixed table may have at most {MOST_AGENTS} agents")
        numbers = self._add([(_name(spec), spec) for spec in lineup.members])
        names = [self.entrants[number].name for number in numbers]
        return Cast(one_line(lineup.describe(names)), lineup, numbers)

    def alone(self, number: int) -> Cast:
        name = self.entrants[number].name
        return Cast(name, Lineup(name, self._game.players), (number,))

    def _add(self, named: Sequence[tuple[Any, Any]]) -> tuple[int, ...]:
        """Names that would be alike get a number."""
        start = len(self.entrants)
        for given, spec in named:
            name, copy = one_line(str(given)), 1
            while any(name == earlier.name for earlier in self.entrants[start:]):
                copy += 1
                name = f"{one_line(str(given))[:1000]} ({copy})"
            if isinstance(spec, str | os.PathLike):
                spec = locate(spec, self._game, self._budget)
            self.entrants.append(Entrant(name, spec))
        return tuple(range(start, len(self.entrants)))


def _name(spec: Any) -> str:
    if isinstance(spec, str | os.PathLike):
        return str(spec)
    return (spec if isinstance(spec, type) else type(spec)).__name__
