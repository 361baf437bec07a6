"""What an evaluation will play: who meets whom, in which scenarios, on which deals."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from turncoat.agents.base import Agent
from turncoat.agents.names import Address, locate, playable_roles
from turncoat.agents.search import MAX_BUDGET, SearchAgent
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.statistics import LEAST_RUNS
from turncoat.evaluation.suite import Scenario, find_suite
from turncoat.evaluation.text import one_line
from turncoat.files.schema import Schema

STRIDE = 1_000_003
"""The gap between the seeds of successive deals. Runs that start from different seeds below it
share no deal, and as it is prime, a seed modulo the number of seats visits each seat in turn."""

DEFAULT_GAMES, DEFAULT_OTHERS = 1000, "expert"
MOST_GAMES, MOST_SEED, MOST_AGENTS = 10**9, 2**62, 100

RoleName = Literal["cooperative", "loyal", "traitor"]
Purpose = Literal["benchmark", "versus", "strangers"]
Keep = Literal["all", "lost", "forfeited"]


class Request(Schema):
    """The arguments of `evaluate` that are plain values."""

    role: Literal["cooperative", "loyal", "traitor", "both"] | None = None
    games: Annotated[int, Field(ge=1, le=MOST_GAMES)] | None = None
    seed: Annotated[int, Field(ge=0, le=MOST_SEED)] | None = None
    suite: str | None = None
    cross_play: bool = False
    battles: Annotated[int, Field(ge=2, le=100_000)] | None = None
    budget: Annotated[int, Field(ge=1, le=MAX_BUDGET)] | None = None
    time_limit: Annotated[float, Field(ge=0.001, le=86_400)] | None = None
    keep: Keep = "all"
    workers: Annotated[int, Field(ge=1, le=1024)] | None = 1


class Entrant(NamedTuple):
    """An agent under its name in the report. `spec` is an `Address`, a class or an object."""

    name: str
    spec: Any

    @property
    def refereed(self) -> bool:
        """Whether it is a user's code, which plays one game at a time and may forfeit."""
        if isinstance(self.spec, Address):
            return self.spec.kind == "class"
        return not isinstance(self.spec, Agent) or type(self.spec).choose is Agent.choose

    @property
    def pace(self) -> int:
        """The deals to a chunk: enough to share its overhead, and few enough to end soon."""
        searching = isinstance(self.spec, Address) and self.spec.kind == "search"
        if searching or isinstance(self.spec, SearchAgent):
            return 2
        return 10 if self.refereed else 500


@dataclass(frozen=True)
class Match:
    """Deals that each of `agents` plays in one role. Agents are numbered as `Plan.entrants`.

    With a partner, the agent takes one seat of its role and the partner takes the rest of them.
    """

    purpose: Purpose
    scenario: Scenario
    game: Game
    role: RoleName
    agents: tuple[int, ...]
    others: int
    partner: int | None = None


class Chunk(NamedTuple):
    """The unit of work: some deals of one match. Chunks never depend on the number of workers."""

    match: int
    start: int
    stop: int


@dataclass(frozen=True)
class Plan:
    """A whole evaluation. The last entrant fills the other seats, and the rest are measured."""

    game: Game
    request: Request
    entrants: tuple[Entrant, ...]
    matches: tuple[Match, ...]
    games: int
    suite: str | None
    runs: Mapping[str, Sequence[int]]
    battle_game: Game | None
    keeps_rows: bool
    keeps_replays: bool

    @property
    def agents(self) -> tuple[Entrant, ...]:
        return self.entrants[:-1]

    @property
    def total_games(self) -> int:
        return self.games * sum(len(match.agents) for match in self.matches)

    def games_through(self, chunk: Chunk) -> int:
        """How many games have been played once this chunk has."""
        earlier = sum(len(match.agents) for match in self.matches[: chunk.match])
        return self.games * earlier + chunk.stop * len(self.matches[chunk.match].agents)

    def chunks(self) -> Iterator[Chunk]:
        size = min(entrant.pace for entrant in self.entrants)
        for match in range(len(self.matches)):
            for start in range(0, self.games, size):
                yield Chunk(match, start, min(start + size, self.games))

    def seeds(self, chunk: Chunk) -> np.ndarray:
        return self.matches[chunk.match].scenario.seed + STRIDE * np.arange(chunk.start, chunk.stop)


def make_plan(
    game: Game,
    request: Request,
    agents: Any,
    others: Any = None,
    runs: Mapping[str, Sequence[Any]] | None = None,
    *,
    keeps_rows: bool = False,
    keeps_replays: bool = False,
) -> Plan:
    entrants, groups = _entrants(game, request, agents, runs or {})
    scenarios, games, suite = _scenarios(game, request, others)
    others = DEFAULT_OTHERS if others is None else others
    if request.role == "cooperative" and not (game.cooperative or suite):
        game = _cooperative(game)

    entrants.append(_entrant(_name(others), others, game, request))
    matches = _matches(game, request, scenarios, entrants)
    return Plan(
        game,
        request,
        tuple(entrants),
        tuple(matches),
        games,
        suite,
        groups,
        _battle_game(game) if request.battles else None,
        keeps_rows,
        keeps_replays,
    )


def _name(spec: Any) -> str:
    if isinstance(spec, str | os.PathLike):
        return str(spec)
    return (spec if isinstance(spec, type) else type(spec)).__name__


def _entrant(name: str, spec: Any, game: Game, request: Request) -> Entrant:
    named = isinstance(spec, str | os.PathLike)
    return Entrant(one_line(str(name)), locate(spec, game, request.budget) if named else spec)


def _entrants(
    game: Game, request: Request, agents: Any, runs: Mapping[str, Sequence[Any]]
) -> tuple[list[Entrant], dict[str, list[int]]]:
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

    entrants: list[Entrant] = []
    for name, spec in named:
        entrant, copy = _entrant(name, spec, game, request), 1
        while any(entrant.name == earlier.name for earlier in entrants):
            copy += 1
            entrant = entrant._replace(name=f"{one_line(str(name))[:1000]} ({copy})")
        entrants.append(entrant)
    return entrants, groups


def _scenarios(
    game: Game, request: Request, others: Any
) -> tuple[Sequence[Scenario], int, str | None]:
    if request.suite is None:
        return [Scenario("custom", {}, request.seed or 0)], request.games or DEFAULT_GAMES, None
    suite, plain = find_suite(request.suite, game.name), Game(game.engine)
    changed = {
        **{option: value != plain.options[option] for option, value in game.options.items()},
        "content": game.content_hash != plain.content_hash,
        "seed": request.seed is not None,
        "others": others not in (None, DEFAULT_OTHERS),
        "cross-play": request.cross_play,
    }
    if clashes := [name for name, differs in changed.items() if differs]:
        raise InputError(f"a suite fixes its own scenarios: leave out {' and '.join(clashes)}")
    games = request.games or suite.games
    name = suite.name if games == suite.games else f"{suite.name} (resized: not comparable)"
    return suite.scenarios, games, name


def _cooperative(game: Game) -> Game:
    if "mode" not in game.options:
        raise InputError(f"{game.name} has no cooperative mode")
    return game.with_options(mode="cooperative")


def _battle_game(game: Game) -> Game:
    """Larger parties' battles are too big to solve, so two heroes stand in for them."""
    if game.name != "dorasure":
        raise InputError(f"only DORASURE has a battle: leave out --battles for {game.name}")
    from turncoat.evaluation.battle.regret import MOST_PLAYERS

    if game.players <= MOST_PLAYERS:
        return game
    heroes = game.options["heroes"]
    return game.with_options(players=2, heroes=heroes and heroes[:2])


def _can_betray(game: Game) -> bool:
    try:
        game.with_traitor()
    except InputError:
        return False
    return True


def _roles(game: Game, asked: str | None, *, strict: bool) -> list[RoleName]:
    """The roles to play. Unless `strict`, a scenario without the role asked for has none."""
    roles: list[RoleName] = ["cooperative" if game.cooperative else "loyal"]
    if _can_betray(game) or (strict and asked in ("traitor", "both")):
        roles.append("traitor")
    if strict and asked == "loyal":
        return roles[:1]
    wanted = ("loyal", "traitor") if asked == "both" else (asked,)
    return [role for role in roles if asked is None or role in wanted]


def _matches(
    game: Game, request: Request, scenarios: Sequence[Scenario], entrants: Sequence[Entrant]
) -> list[Match]:
    """A policy that was trained for one role sits out the matches of the other."""
    able, others = [playable_roles(entrant.spec, game) for entrant in entrants], len(entrants) - 1
    loyal, traitors = (tuple(n for n in range(others) if role in able[n]) for role in Role)
    matches = []
    for scenario in scenarios:
        table = game.with_options(**scenario.options)
        for role in _roles(table, request.role, strict=request.suite is None):
            dealt, agents = (
                (table.with_traitor(), traitors) if role == "traitor" else (table, loyal)
            )
            opposite = Role.LOYAL if role == "traitor" else Role.TRAITOR
            if agents and (table.cooperative or opposite in able[others]):
                matches.append(Match("benchmark", scenario, dealt, role, agents, others))
    if request.suite and not matches:
        raise InputError(f"the suite has no {request.role} role in {game.name} for these agents")
    for number, entrant in enumerate(entrants[:others]):
        if not any(number in match.agents for match in matches):
            own, theirs = (" and ".join(r.name.lower() for r in able[n]) for n in (number, others))
            raise InputError(
                f"{entrant.name} has nothing to play: it plays {own}, and the other seats' "
                f"{entrants[others].name} plays {theirs}; change --role or --others"
            )
    if request.cross_play and loyal:
        role = "cooperative" if game.cooperative else "loyal"
        matches += [Match("strangers", scenario, game, role, loyal, others, mate) for mate in loyal]
        if _can_betray(game):
            betrayed = game.with_traitor()
            matches += [Match("versus", scenario, betrayed, role, loyal, foe) for foe in traitors]
    return matches
