"""Mixed tables: who plays each seat, by its place, by its role or drawn from a pool."""

import contextlib
import itertools
import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from turncoat.core.engine import MAX_PLAYERS, Role
from turncoat.core.game import Game
from turncoat.core.seeds import SeedUse, seed_bits
from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy

_ROLES = [role.name.lower() for role in Role]
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_WEIGHTED = re.compile(rf"(.+)([@:])\s*({_NUMBER})\s*", re.DOTALL)
_TAKES_A_COLON = re.compile(r"\s*(search|sb3|torch|[a-z])\s*|.*\.py|\s*llm(:.*)?", re.IGNORECASE)
_PLACED = re.compile(r"\s*([a-z]*)(?:\+(\d{1,3}))?\s*=(.*)", re.IGNORECASE | re.DOTALL)
_DEALS = 16
"""How many are looked at, to learn which roles a game seats together."""


class Pool:
    """Agents with weights. Each seat of each game draws one, from the game's seed.

        others = turncoat.Pool({"expert": 2, "runs/first": 1})

    Args:
        agents: Each agent with its weight, or a list of agents that are equally likely.

    Attributes:
        weights: Pairs of an agent and its weight.
    """

    def __init__(self, agents: Mapping[Any, float] | Iterable[Any]) -> None:
        if isinstance(agents, str) or not isinstance(agents, Iterable):
            example = 'Pool({"expert": 2, "greedy": 1})'
            raise InputError(f"a pool takes several agents, as in {example}, not {agents!r:.80}")
        if isinstance(agents, set | frozenset):
            raise InputError("a set's order changes from run to run; give a pool a list or a dict")
        pairs = list(agents.items()) if isinstance(agents, Mapping) else [(a, 1) for a in agents]
        for agent, weight in pairs:
            if agent is None or is_mixed(agent):
                raise InputError(f"a pool holds single agents, not {agent!r:.80}")
            is_number = isinstance(weight, numbers.Real) and not isinstance(weight, bool)
            if not (is_number and 0 <= weight <= 1e300):
                raise InputError(f"{agent}'s weight should be a number, 0 or more, not {weight!r}")
        self.weights = tuple((agent, float(weight)) for agent, weight in pairs if weight)
        if not self.weights:
            raise InputError("a pool needs an agent whose weight is above 0")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pool) and self.weights == other.weights

    def __hash__(self) -> int:
        return hash(tuple(weight for _, weight in self.weights))

    def __repr__(self) -> str:
        return f"Pool({{{', '.join(f'{agent!r}: {weight:g}' for agent, weight in self.weights)}}})"


def is_mixed(others: Any) -> bool:
    """Whether `others` is a list, a dict or a pool, and so not one agent."""
    return isinstance(others, Pool | Mapping | list) or type(others) is tuple


class Lineup:
    """The meaning of `others`. It loads no agent.

    Args:
        others: An agent, a `Pool`, a list clockwise from the caller, or a dict by role. Lists and
            dicts may hold pools, and each other.
        default: Who plays a role that a dict leaves out, and stands for `None`.

    Attributes:
        members: The different agents, as they were given.
    """

    def __init__(self, others: Any, players: int, default: Any = "expert") -> None:
        self.members: list[Any] = []
        self._players, self._default = players, default
        self._places = places = range(1, max(players, 2))
        pools = {(p, role): self._pool(others, p, role) for role in Role for p in places}
        numbered = {
            key: [(self._number(agent), weight) for agent, weight in pool.weights]
            for key, pool in pools.items()
        }
        self._weights = np.zeros((places.stop, len(Role), len(self.members)))
        for (place, role), pairs in numbered.items():
            for number, weight in pairs:
                self._weights[place, role, number] += weight
        self._weights[0] = self._weights[1]
        running = self._weights.cumsum(axis=-1)
        self._thresholds = running / running[..., -1:]

    @property
    def mixed(self) -> bool:
        return len(self.members) > 1

    def roles(self, member: int) -> list[Role]:
        """The roles that a member may be dealt."""
        return [role for role in Role if self._weights[:, role, member].any()]

    def clockwise(self, role: Role) -> list[int] | None:
        """The member in each other seat that has this role, unless some seat draws from a pool."""
        places, members = self._weights[1:, role].nonzero()
        return members.tolist() if len(places) == len(self._places) else None

    def assign(self, seeds: ArrayLike, roles: ArrayLike, callers: ArrayLike) -> np.ndarray:
        """The index in `members` for every seat of some games, whoever else may sit there.

        Args:
            seeds: Each game's seed.
            roles: The true roles, by game and seat.
            callers: In each game, the seat from which a list counts.
        """
        roles, seats = np.asarray(roles), np.arange(self._players)
        if not self.mixed:
            return np.zeros(roles.shape, np.int64)
        places = (seats - np.asarray(callers)[:, None]) % self._players
        luck = (seed_bits(seeds, SeedUse.POOL, self._players) >> 10) / 2.0**53
        drawn: np.ndarray = (self._thresholds[places, roles] <= luck[..., None]).sum(axis=-1)
        return drawn

    def describe(self, names: Sequence[str] | None = None) -> str:
        """One line, as the command line spells it. `names` has one for each member."""
        names = names or [_name(member) for member in self.members]
        weights = self._weights[1:]
        by_role, by_place = (weights != weights[:, :1]).any(), (weights != weights[:1]).any()
        words = []
        for role in Role if by_role else [Role.LOYAL]:
            for place in self._places if by_place else [1]:
                where = _ROLES[role] * bool(by_role) + f"+{place}" * bool(by_place)
                pool = self._weights[place, role]
                for number in (members := pool.nonzero()[0]):
                    weight = f"@{pool[number]:.15g}" * bool(pool[number] != 1 and len(members) > 1)
                    words.append(f"{where}{'=' * bool(where)}{names[number]}{weight}")
        return " ".join(words)

    def _pool(self, others: Any, place: int, role: Role) -> Pool:
        """Who may play a seat of this role, so many places clockwise from the caller."""
        if isinstance(others, Pool):
            return others
        if isinstance(others, Mapping):
            return self._pool(_by_role(others).get(role), place, role)
        if not is_mixed(others):
            return Pool([self._default if others is None else others])
        if len(others) != self._players - 1:
            raise InputError(
                f"others lists {len(others)} agents, but {self._players} players leave "
                f"{self._players - 1} other seats; give one for each, or a turncoat.Pool"
            )
        return self._pool(others[place - 1] if others else None, place, role)

    def _number(self, agent: Any) -> int:
        for number, member in enumerate(self.members):
            if member is agent or (isinstance(agent, str | os.PathLike) and member == agent):
                return number
        self.members.append(agent)
        return len(self.members) - 1


def check_seated(
    flag: str,
    given: Any,
    game: Game,
    roles: Iterable[Role],
    fills: Literal["other role", "own role", "every seat"],
) -> None:
    """Refuse `others` or `partners` that name an agent who would never play.

    Args:
        given: As a `Lineup` takes it.
        roles: Those that the measured or learning agent plays.
        fills: Which of the seats beside that agent's go to `given`.
    """
    if given is None:
        return
    roles, nobody = set(roles), object()
    left = {
        other
        for own, other in seated_together(game)
        if own in roles and (fills == "every seat" or (own == other) == (fills == "own role"))
    }
    lineup = Lineup(given, game.players, nobody)
    for number, member in enumerate(lineup.members):
        if member is nobody or left & set(named := lineup.roles(number)):
            continue
        if left:
            cause = f"it is named for {_listed(named)} seats, and {flag} play {_listed(left)} ones"
        elif fills == "own role":
            cause = f"there is only one {_listed(roles)} seat; leave out {flag}"
        else:
            cause = "this game has no other role; to seat it beside the agent, give it as partners"
        raise InputError(f"{flag}: {_name(member)} takes no seat: {cause}")


def seated_together(game: Game) -> set[tuple[Role, Role]]:
    """The roles that two seats of one deal can have."""

    def dealt(game: Game) -> set[tuple[Role, Role]]:
        deals = (map(Role, game.new(seed).roles()) for seed in range(_DEALS))
        return {pair for roles in deals for pair in itertools.permutations(roles, 2)}

    pairs = dealt(game)
    if (Role.LOYAL, Role.TRAITOR) not in pairs:
        with contextlib.suppress(InputError):
            pairs |= dealt(game.with_traitor())
    return pairs


def _listed(roles: Iterable[Role]) -> str:
    return " and ".join(_ROLES[role] for role in sorted(roles))


def _by_role(others: Mapping[Any, Any]) -> dict[Role, Any]:
    found = {}
    for key, value in others.items():
        name = key.name.lower() if isinstance(key, Role) else tidy(key)
        if name not in _ROLES:
            weighs = isinstance(value, numbers.Real)
            hint = "for weights, use turncoat.Pool" if weighs else suggestion(name, _ROLES)
            raise InputError(f"others: there is no role {key!r}; {hint}")
        if Role(_ROLES.index(name)) in found:
            raise InputError(f"others names the role {name} twice")
        found[Role(_ROLES.index(name))] = value
    return found


def _name(agent: Any) -> str:
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    return (agent if isinstance(agent, type) else type(agent)).__name__


def parse_others(words: str | Sequence[str]) -> Any:
    """`others`, from the command line's words.

    `A` is one agent, `A B@2` a pool, `loyal=A traitor=B` goes by role, and `+1=A +2=B +3=C`
    clockwise. A weight may also follow a colon, where the agent's own name takes none.
    """
    groups: dict[tuple[str, int], list[tuple[str, float]]] = {}
    for word in [words] if isinstance(words, str) else words:
        role, place, agent = _placed(word)
        groups.setdefault((role, place), []).append(_weighted(agent))
    if len({(bool(role), bool(place)) for role, place in groups}) != 1:
        raise InputError(
            "name the agents in one way: A B@2 for a pool, loyal=A traitor=B by role, "
            "or +1=A +2=B +3=C clockwise"
        )

    def seated(role: str) -> Any:
        if (role, 0) in groups:
            return _pool_or_agent(groups[role, 0])
        places = range(1, max(place for _, place in groups) + 1)
        return [_pool_or_agent(groups[role, p]) if (role, p) in groups else None for p in places]

    roles = dict.fromkeys(role for role, _ in groups)
    return seated("") if "" in roles else {role: seated(role) for role in roles}


def _placed(word: str) -> tuple[str, int, str]:
    found = _PLACED.fullmatch(word)
    if not found or not (found[1] or found[2]) or os.path.exists(word):
        return "", 0, word
    role, place = found[1].lower(), int(found[2] or 0)
    if role and role not in _ROLES:
        if os.path.exists(re.split("[@:]", word)[0]):
            return "", 0, word
        raise InputError(f"{word}: there is no role {role!r}; {suggestion(role, _ROLES)}")
    if found[2] and not 1 <= place < MAX_PLAYERS:
        raise InputError(f"{word}: the other seats are +1 to at most +{MAX_PLAYERS - 1}")
    return role, place, found[3].strip()


def _weighted(word: str) -> tuple[str, float]:
    found = _WEIGHTED.fullmatch(word)
    if (
        not found
        or os.path.exists(word)
        or (found[2] == ":" and _TAKES_A_COLON.fullmatch(found[1]))
    ):
        return word, 1
    return found[1].strip(), float(found[3])


def _pool_or_agent(pairs: list[tuple[str, float]]) -> Any:
    weights: dict[str, float] = {}
    for agent, weight in pairs:
        if not 0 <= weight < math.inf:
            raise InputError(f"{agent}'s weight should be a number, 0 or more, not {weight:g}")
        weights[agent] = weights.get(agent, 0) + weight
    pool = Pool(weights)
    return pool if len(pool.weights) > 1 else pool.weights[0][0]
