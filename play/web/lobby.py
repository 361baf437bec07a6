"""What the page may choose from, and the games and replays that it has open."""

import secrets
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline_names
from turncoat.agents.names import Address, locate, resolve
from turncoat.agents.policy import Policy
from turncoat.core.game import Game
from turncoat.core.registry import GAMES, find_engine
from turncoat.errors import InputError, suggestion
from turncoat.evaluation.replay import Replay
from turncoat.files.reading import read_toml
from turncoat.files.schema import validate
from turncoat.play.session import Player, Session
from turncoat.play.web.recording import Recording

MOST_GAMES = 64
MOST_REPLAYS = 8

T = TypeVar("T")


class Closed(InputError):
    """No game or replay has this key."""


class Shelf(Generic[T]):
    """Things under keys that nobody can guess. When it is full, the longest unused one goes."""

    def __init__(self, what: str, room: int) -> None:
        self._what, self._room = what, room
        self._items: OrderedDict[str, T] = OrderedDict()

    def add(self, item: T) -> str:
        self._items[key := secrets.token_hex(16)] = item
        if len(self._items) > self._room:
            self._items.popitem(last=False)
        return key

    def __getitem__(self, key: str) -> T:
        if key not in self._items:
            raise Closed(
                f"that {self._what} is no longer open: the server keeps the last {self._room}, "
                "and none once it stops"
            )
        self._items.move_to_end(key)
        return self._items[key]


class Lobby:
    """Only what is given here is ever read from disk: a request picks from it by name.

    Args:
        agents: Offered beside the built-in ones, for each game that they can play.
        packs: Paths of content packs, at most one for each game.
    """

    def __init__(self, agents: Sequence[str] = (), packs: Sequence[str] = ()) -> None:
        self.games = {name: Game(name) for name in GAMES} | _games_with(packs)
        self.sessions = Shelf[Session]("game", MOST_GAMES)
        self.recordings = Shelf[Recording]("replay", MOST_REPLAYS)
        self._agents: dict[str, dict[str, Address]] = {name: {} for name in self.games}
        for name, game in self.games.items():
            for agent in [*baseline_names(game), "search", "trained"]:
                self._agents[name][agent] = locate(agent, game)
        for agent in agents:
            self._offer(agent)

    def agent_names(self, game: Game) -> list[str]:
        return list(self._agents[game.name])

    def agent(self, name: str, game: Game) -> Agent:
        offered = self._agents[game.name]
        if name not in offered:
            raise InputError(
                f"{name!r} is not offered; {suggestion(name, offered)} "
                "(`turncoat serve --agent` offers more)"
            )
        return resolve(offered[name], game)

    def policy(self, name: str, game: Game) -> Policy:
        agent = self.agent(name, game)
        if not isinstance(agent, Policy):
            raise InputError(f"{name} is not a trained policy, so it has no probabilities to show")
        return agent

    def policy_names(self, game: Game) -> list[str]:
        names = []
        for name, address in self._agents[game.name].items():
            if address.kind in ("trained", "policy") and not _objection(address, game):
                names.append(name)
        return names

    def deal(
        self, name: str, options: Mapping[str, Any], agents: Sequence[str | None], seed: int | None
    ) -> Session:
        """A new game. `agents` has a name for each seat, or `None` where the person sits."""
        base = self.games[find_engine(name).name]
        # `Game` takes a path as `content`, which is not among the engine's own options.
        validate(base.engine.options, options, f"{base.name} options")
        game = base.with_options(**options)
        players = [Player() if a is None else Player(a, self.agent(a, game)) for a in agents]
        return Session(game, players, seed)

    def watch(self, replay: Replay) -> str:
        return self.recordings.add(Recording(replay))

    def _offer(self, agent: str) -> None:
        objections: dict[str, None] = {}
        for name, game in self.games.items():
            address = locate(agent, game)
            if objection := _objection(address, game):
                objections[objection] = None
            else:
                self._agents[name][agent] = address
        if not any(agent in offered for offered in self._agents.values()):
            raise InputError("; ".join(objections))


def _objection(address: Address, game: Game) -> str:
    """Why an agent cannot play a game, if it cannot."""
    try:
        resolve(address, game)
    except InputError as error:
        return str(error)
    return ""


def _games_with(packs: Sequence[str]) -> dict[str, Game]:
    games: dict[str, Game] = {}
    for path in packs:
        name = read_toml(path).get("game")
        if name is None:
            raise InputError(f'{path} names no game; add a first line such as game = "dorasure"')
        game = Game(name, path)
        if games.setdefault(game.name, game) is not game:
            raise InputError(f"{path} is a second pack for {game.name}; give one for each game")
    return games
