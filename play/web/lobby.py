"""What the page may choose from, and the games and replays that it has open."""

import logging
import secrets
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.core.registry import find_engine, game_names
from turncoat.core.seeds import checked_seed
from turncoat.errors import InputError
from turncoat.evaluation.replay import Replay
from turncoat.files.reading import read_toml
from turncoat.play.replay_files import Folder, key_of
from turncoat.play.session import Player, Session
from turncoat.play.web.agents import Roster
from turncoat.play.web.forms import configured, filled
from turncoat.play.web.recording import Recording

MOST_GAMES = 64
MOST_REPLAYS = 8

T = TypeVar("T")


class Closed(InputError):
    """No game or replay has this key."""


class Shelf(Generic[T]):
    """Things under keys that nobody can guess. When it is full, the longest unused one goes."""

    def __init__(self, what: str, room: int) -> None:
        self._what, self._room, self._lock = what, room, threading.Lock()
        self._items: OrderedDict[str, T] = OrderedDict()

    def add(self, item: T, key: str | None = None) -> str:
        with self._lock:
            self._items[key := key or secrets.token_hex(16)] = item
            if len(self._items) > self._room:
                self._items.popitem(last=False)
        return key

    def __contains__(self, key: str) -> bool:
        return key in self._items

    def __getitem__(self, key: str) -> T:
        with self._lock:
            if key not in self._items:
                raise Closed(
                    f"that {self._what} is no longer open: the server keeps the last "
                    f"{self._room}, and none once it stops"
                )
            self._items.move_to_end(key)
            return self._items[key]


class Lobby:
    """Only what is given here is ever read from disk: a request picks from it by name.

    Args:
        agents: Offered beside the built-in ones, for each game that they can play.
        packs: Paths of content packs, at most one for each game.
        replays: The path of a replay, or of a folder of them.
    """

    def __init__(
        self, agents: Sequence[str] = (), packs: Sequence[str] = (), replays: str | None = None
    ) -> None:
        self.games = _default_games() | _games_with(packs)
        self.folder = None if replays is None else Folder(replays)
        self.roster = Roster(self.games, agents)
        self.sessions = Shelf[Session]("game", MOST_GAMES)
        self.recordings = Shelf[Recording]("replay", MOST_REPLAYS)
        self._locks: WeakKeyDictionary[Session, threading.Lock] = WeakKeyDictionary()

    def game(self, name: str) -> Game:
        if (name := find_engine(name).name) not in self.games:
            raise InputError(f"{name} is not offered; the server's terminal says why")
        return self.games[name]

    def deal(
        self,
        name: str,
        options: Mapping[str, Any],
        agents: Sequence[str | None],
        seed: int | None,
        role: Role | None = None,
    ) -> Session:
        """A new game. `agents` has a name for each seat, or `None` where the person sits."""
        base, seed = self.game(name), checked_seed(seed)
        game = configured(base, filled(base, options, seed))
        players = [Player() if a is None else Player(a, self.roster.agent(a, game)) for a in agents]
        return Session(game, players, seed, role)

    @contextmanager
    def held(self, key: str) -> Iterator[Session]:
        """A game's requests take turns. Those of other games do not wait for them."""
        session = self.sessions[key]
        with self._locks.setdefault(session, threading.Lock()):
            yield session

    def watch(self, replay: Replay, name: str = "") -> str:
        """The same replay always gets the same key, so opening its file again mends a link."""
        return self.recordings.add(
            Recording(replay, self.roster, name), key_of(replay.to_json().encode())
        )

    def recording(self, key: str) -> Recording:
        """A finished game and a file of the folder open again under their own keys."""
        if key not in self.recordings:
            self.recordings.add(self._reopened(key), key)
        return self.recordings[key]

    def _reopened(self, key: str) -> Recording:
        if key in self.sessions:
            with self.held(key) as session:
                if not session.state.done:
                    raise InputError(
                        "a replay shows every secret, so it is offered once the game is over"
                    )
                return Recording(session.replay(), self.roster)
        if self.folder and (found := self.folder.open(key)):
            return Recording(found[0], self.roster, found[1])
        raise Closed(
            f"that replay is {'not in the folder, and ' * bool(self.folder)}no longer open: the "
            f"server keeps the last {MOST_REPLAYS}, and none once it stops; open its file again"
        )


def _default_games() -> dict[str, Game]:
    games = {}
    for name in game_names():
        try:
            games[name] = Game(name)
        except InputError as error:
            logging.getLogger(__name__).warning("%s is not offered: %s", name, error)
    return games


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
