"""What an evaluation will play: who meets whom, in which scenarios, on which deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from turncoat.agents.lineup import check_seated, is_mixed
from turncoat.agents.names import playable_roles
from turncoat.agents.search import MAX_BUDGET
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation import scenarios
from turncoat.evaluation.entrants import Cast, Entrant, Roster
from turncoat.evaluation.scenarios import MOST_GAMES, MOST_SEED, STRIDE
from turncoat.evaluation.suite import STRANGERS, Scenario, Suite, find_suite
from turncoat.files.schema import Schema

RoleName = Literal["cooperative", "loyal", "traitor"]
Purpose = Literal["benchmark", "versus", "strangers"]
Keep = Literal["all", "lost", "forfeited"]

_Casts = tuple[Cast, Cast | None]
"""The other role's players, and the agent's partners."""


class Request(Schema):
    """The arguments of `evaluate` that are plain values. With `blind`, `seed` is the secret."""

    role: Literal["cooperative", "loyal", "traitor", "both"] | None = None
    games: Annotated[int, Field(ge=1, le=MOST_GAMES)] | None = None
    seed: Annotated[int, Field(ge=0, le=MOST_SEED)] | None = None
    blind: bool = False
    suite: str | None = None
    cross_play: bool = False
    battles: Annotated[int, Field(ge=2, le=100_000)] | None = None
    budget: Annotated[int, Field(ge=1, le=MAX_BUDGET)] | None = None
    time_limit: Annotated[float, Field(ge=0.001, le=86_400)] | None = None
    keep: Keep = "all"
    workers: Annotated[int, Field(ge=1, le=1024)] | None = 1


@dataclass(frozen=True)
class Match:
    """Deals that each of `agents` plays in one role. Agents are numbered as `Plan.entrants`.

    Attributes:
        others: Who plays the other role, if the game has one.
        partners: If any, the agent takes one seat of its role, and they take the rest of them.
    """

    purpose: Purpose
    scenario: Scenario
    game: Game
    role: RoleName
    agents: tuple[int, ...]
    others: Cast | None
    partners: Cast | None

    def table(self, agent: int) -> list[int]:
        """The entrants who may sit in one of the measured agents' games."""
        casts = [cast for cast in (self.partners, self.others) if cast]
        return list(dict.fromkeys([agent, *(n for cast in casts for n in cast.entrants)]))

    @property
    def has_strangers(self) -> bool:
        """Whether its suite seats an agent that is held out from training."""
        own = ((self.scenario.others, self.others), (self.scenario.partners, self.partners))
        seated = [cast.lineup.members for given, cast in own if given and cast]
        return any(member in STRANGERS for members in seated for member in members)


class Chunk(NamedTuple):
    """The unit of work: some deals of one match. Chunks never depend on the number of workers."""

    match: int
    start: int
    stop: int


@dataclass(frozen=True)
class Plan:
    """A whole evaluation. The first `measured` entrants are measured, and the rest fill seats.

    Attributes:
        sheets: Those of `csv`, `conduct` and `transcripts` for which rows are made.
        replies: A folder in which language models' replies are kept until the end.
        batch_size: The deals to a chunk if a bot has `act_batch`, which is known once it is loaded.
        has_models: Whether a language model plays, which is known then too.
        warnings: By an entrant's name, why its score may mislead; likewise.
    """

    game: Game
    request: Request
    entrants: tuple[Entrant, ...]
    measured: int
    matches: tuple[Match, ...]
    games: int
    suite: str | None
    runs: Mapping[str, Sequence[int]]
    battle_game: Game | None
    sheets: tuple[str, ...]
    keeps_replays: bool
    replies: Path | None = None
    batch_size: int | None = None
    has_models: bool = False
    warnings: Mapping[str, str] = field(default_factory=dict)

    @property
    def agents(self) -> tuple[Entrant, ...]:
        return self.entrants[: self.measured]

    @property
    def total_games(self) -> int:
        return self.games * sum(len(match.agents) for match in self.matches)

    def games_through(self, chunk: Chunk) -> int:
        """How many games have been played once this chunk has."""
        earlier = sum(len(match.agents) for match in self.matches[: chunk.match])
        return self.games * earlier + chunk.stop * len(self.matches[chunk.match].agents)

    def chunks(self) -> Iterator[Chunk]:
        size = self.batch_size or min(entrant.pace for entrant in self.entrants)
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
    partners: Any = None,
    sheets: Sequence[str] = (),
    keeps_replays: bool = False,
) -> Plan:
    roster = Roster(game, request.budget)
    groups = roster.add_measured(agents, runs or {})
    measured = len(roster.entrants)
    suite = _suite(game, request, others, partners)
    if suite.options:
        game = game.with_options(**suite.options)
    if request.role == "cooperative" and not (game.cooperative or request.suite):
        game = _cooperative(game)

    if request.suite:
        usual: _Casts = roster.add_cast(suite.others), None
    else:
        usual = _casts(game, roster, others, partners)
    tables = [(each, *_own_casts(each, roster, usual)) for each in suite.scenarios]
    pairings = _Pairings(game, roster, measured, *usual)
    matches = pairings.benchmarks(tables, request)
    if request.cross_play:
        matches += pairings.cross_play(suite.scenarios[0])
    if not request.suite:
        _check_seated(game, matches, others, partners)
    return Plan(
        game,
        request,
        tuple(roster.entrants),
        measured,
        tuple(matches),
        suite.games,
        suite.name or None,
        groups,
        _battle_game(game) if request.battles else None,
        tuple(sheets),
        keeps_replays,
    )


def _suite(game: Game, request: Request, others: Any, partners: Any) -> Suite:
    if request.suite is None:
        return scenarios.custom(request.games, request.seed)
    suite = find_suite(request.suite, game.name)
    changed = {
        "others": others not in (None, suite.others),
        "partners": partners is not None,
        "cross-play": request.cross_play,
    }
    given = [name for name, differs in changed.items() if differs]
    return scenarios.adapted(suite, game, request.games, request.seed, given)


def _casts(game: Game, roster: Roster, others: Any, partners: Any) -> _Casts:
    cast = roster.add_cast(others)
    if _fill_every_seat(game, others):
        if partners is not None:
            raise InputError("these others fill every other seat: leave out partners")
        return cast, cast
    return cast, None if partners is None else roster.add_cast(partners)


def _own_casts(scenario: Scenario, roster: Roster, usual: _Casts) -> _Casts:
    return (
        roster.add_cast(scenario.others) if scenario.others else usual[0],
        roster.add_cast(scenario.partners) if scenario.partners else usual[1],
    )


def _check_seated(game: Game, matches: Sequence[Match], others: Any, partners: Any) -> None:
    played = [match.role for match in matches if match.purpose != "versus"]
    roles = {Role.TRAITOR if role == "traitor" else Role.LOYAL for role in played}
    everywhere = _fill_every_seat(game, others)
    check_seated("others", others, game, roles, "every seat" if everywhere else "other role")
    check_seated("partners", partners, game, roles, "own role")


def _fill_every_seat(game: Game, others: Any) -> bool:
    """A table by seat names every other seat, and so does a mixed table in a cooperative game."""
    return _by_seat(others) or (game.cooperative and is_mixed(others))


def _by_seat(others: Any) -> bool:
    if isinstance(others, Mapping):
        return any(map(_by_seat, others.values()))
    return is_mixed(others) and isinstance(others, list | tuple)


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


def betrayed_game(game: Game) -> Game | None:
    """The game with a traitor in every deal, if it can have one."""
    try:
        return game.with_traitor()
    except InputError:
        return None


def _roles(game: Game, asked: str | None, *, strict: bool) -> dict[RoleName, Game]:
    """The roles to play, in their games. Unless `strict`, one that a scenario lacks is left out."""
    roles: dict[RoleName, Game] = {"cooperative" if game.cooperative else "loyal": game}
    if strict and asked == "loyal":
        return roles
    if strict and asked in ("traitor", "both"):
        roles["traitor"] = game.with_traitor()
    elif betrayed := betrayed_game(game):
        roles["traitor"] = betrayed
    wanted = ("loyal", "traitor") if asked == "both" else (asked,)
    return {role: each for role, each in roles.items() if asked is None or role in wanted}


class _Pairings:
    """Makes the matches. A policy that was trained for one role sits out those of the other."""

    def __init__(
        self, game: Game, roster: Roster, measured: int, others: Cast, partners: Cast | None
    ) -> None:
        self._game, self._roster, self._measured = game, roster, range(measured)
        self._others, self._partners = others, partners
        self._able = [playable_roles(entrant.spec, game) for entrant in roster.entrants]

    def benchmarks(
        self, tables: Sequence[tuple[Scenario, Cast, Cast | None]], request: Request
    ) -> list[Match]:
        matches = []
        for scenario, others, partners in tables:
            table = self._game.with_options(**scenario.options)
            for role, game in _roles(table, request.role, strict=request.suite is None).items():
                match = self._match("benchmark", scenario, game, role, others, partners)
                if scenario.role in (None, role) and match.agents and self._can_be_filled(match):
                    matches.append(match)
        if request.suite and not matches:
            name = self._game.name
            raise InputError(f"the suite has no {request.role} role in {name} for these agents")
        for number in self._measured:
            if not any(number in match.agents for match in matches):
                raise self._nothing_to_play(number)
        return matches

    def cross_play(self, scenario: Scenario) -> list[Match]:
        if self._partners:
            raise InputError("cross-play seats the agents beside each other: leave out partners")
        game, alone = self._game, self._roster.alone
        role: RoleName = "cooperative" if game.cooperative else "loyal"
        matches = [
            self._match("strangers", scenario, game, role, self._others, alone(mate))
            for mate in self._who_plays(Role.LOYAL)
        ]
        if not all(map(self._can_be_filled, matches)):
            name = self._others.name
            raise InputError(f"cross-play needs others that can play the traitor, unlike {name}")
        if matches and (betrayed := betrayed_game(game)):
            matches += [
                self._match("versus", scenario, betrayed, role, alone(foe), None)
                for foe in self._who_plays(Role.TRAITOR)
            ]
        return matches

    def _match(
        self,
        purpose: Purpose,
        scenario: Scenario,
        game: Game,
        role: RoleName,
        others: Cast,
        partners: Cast | None,
    ) -> Match:
        if partners and role == "traitor" and sum(game.new(0).roles()) == 1:
            partners = None
        agents = self._who_plays(Role.TRAITOR if role == "traitor" else Role.LOYAL)
        opposed = None if game.cooperative else others
        return Match(purpose, scenario, game, role, agents, opposed, partners)

    def _who_plays(self, role: Role) -> tuple[int, ...]:
        return tuple(number for number in self._measured if role in self._able[number])

    def _can_be_filled(self, match: Match) -> bool:
        own, other = list(Role)[:: -1 if match.role == "traitor" else 1]
        return all(
            role in self._able[number]
            for cast, role in ((match.partners, own), (match.others, other))
            if cast
            for member, number in enumerate(cast.entrants)
            if role in cast.lineup.roles(member)
        )

    def _nothing_to_play(self, agent: int) -> InputError:
        def plays(number: int) -> str:
            return "plays " + " and ".join(role.name.lower() for role in self._able[number])

        entrants = self._roster.entrants
        rest = [f"{entrants[n].name} {plays(n)}" for n in range(len(self._measured), len(entrants))]
        return InputError(
            f"{entrants[agent].name} has nothing to play: it {plays(agent)}, and in the other "
            f"seats {', '.join(rest)}; change --role or --others"
        )
