"""Saved games. A replay holds the seed and the actions; opening one plays and checks it."""

import contextlib
import functools
import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints

from turncoat.core.engine import Engine
from turncoat.core.game import Game
from turncoat.core.registry import find_engine
from turncoat.core.seeds import SEED_BITS, checked_seed
from turncoat.core.state import State
from turncoat.core.talk import LONGEST_SAYING, Move
from turncoat.errors import InputError
from turncoat.evaluation.summaries import summary_of
from turncoat.evaluation.text import Line, Word
from turncoat.files.formats import check_format
from turncoat.files.reading import parse_json, read_bytes
from turncoat.files.schema import Schema, validate
from turncoat.files.writing import write_file

VERSION = 2
MOST_ACTIONS = 100_000
MOST_REASONING = 400_000
"""Characters of reasoning in one replay, which keep its file under the limit of what is read."""

Step = Annotated[int, Field(ge=0)]


class Ending(Schema):
    """How a finished game ended."""

    outcome: Word
    rewards: list[float]
    summary: dict[Word, int]

    @classmethod
    def of(cls, state: State) -> Self | None:
        if not state.done:
            return None
        outcome, summary = summary_of(state)
        name = state.game.engine.outcomes[outcome]
        return cls(outcome=name, rewards=state.rewards(), summary=summary)


class Replay(Schema):
    """One game, finished or not.

        Replay.record(game, seed, actions, agents=["me", "expert"]).save("game.json")
        for state in read_replay("game.json").states():
            print(state.text())

    Attributes:
        content: The pack's differences from the shipped one.
        agents: Who played each seat, if known.
        seats: Who took each action, a digit for each.
        result: `None` if the game was left unfinished.
        talk: By step, what the deciding seat said to the table as it acted.
        reasoning: By step, what it wrote in private. Of a long one, the end is kept.
    """

    format: Literal["turncoat-replay"]
    version: Literal[1, 2]
    game: Word
    options: dict[str, Any]
    content: dict[str, Any]
    content_hash: Word
    seed: Annotated[int, Field(ge=0, lt=2**SEED_BITS)]
    agents: list[Line]
    note: Line
    result: Ending | None
    seats: Annotated[str, StringConstraints(strip_whitespace=True, pattern="^[0-9]*$")]
    actions: Annotated[list[int], Field(max_length=MOST_ACTIONS)]
    talk: dict[Step, Annotated[str, StringConstraints(max_length=LONGEST_SAYING)]] = Field({})
    reasoning: dict[Step, Annotated[str, StringConstraints(max_length=MOST_REASONING)]] = Field({})

    @classmethod
    def record(
        cls,
        game: Game,
        seed: int,
        actions: Sequence[int],
        agents: Sequence[str] = (),
        note: str = "",
    ) -> Self:
        """The replay of `game.new(seed)` followed by these actions. A `Move` keeps its words."""
        state, seats = game.new(seed), []
        for action in actions:
            seats.append(state.seat)
            state.step(action)
        reasoning = {each.step: each.reasoning for each in state.remarks if each.reasoning}
        share = MOST_REASONING // max(len(reasoning), 1)
        replay = cls(
            format="turncoat-replay",
            version=2,
            game=game.name,
            options=game.options,
            content=game.changes,
            content_hash=game.content_hash,
            seed=checked_seed(seed),
            agents=list(agents),
            note=note,
            result=Ending.of(state),
            seats="".join(map(str, seats)),
            actions=[int(action) for action in actions],
            talk={each.step: each.say for each in state.remarks if each.say},
            reasoning={
                step: text if len(text) <= share else f"…{text[1 - share :]}"
                for step, text in reasoning.items()
            },
        )
        replay._check_sizes(game)
        return replay

    def make_game(self) -> Game:
        """The game with this replay's options and pack."""
        if reserved := {"self", "name", "content"} & set(self.options):
            raise InputError(f"options: unknown key {min(reserved)!r}")
        settings = json.dumps([self.content, self.options, self.content_hash])
        game = _game(find_engine(self.game), settings)
        if game.content_hash != self.content_hash:
            raise InputError(
                f"it was played with content {self.content_hash}, but this release and the "
                f"replay's pack give {game.content_hash}; use the release that saved it"
            )
        return game

    def moves(self) -> list[int]:
        """The actions, with a `Move` for each that came with words."""
        moves = list(self.actions)
        for step in self.talk.keys() | self.reasoning.keys():
            moves[step] = Move(moves[step], self.talk.get(step, ""), self.reasoning.get(step, ""))
        return moves

    def states(self, game: Game | None = None) -> Iterator[State]:
        """The game as dealt and after each action, checked as it goes. Each state is a new one."""
        game = game or self.make_game()
        self._check_sizes(game)
        state = game.new(self.seed)
        for number, (seat, action) in enumerate(zip(self.seats, self.moves(), strict=True)):
            yield state.copy()
            with _prefixed(f"actions[{number}]"):
                if not state.done and state.seat != int(seat):
                    raise InputError(f"it is recorded for seat {seat}, but {state.seat} decides")
                state.step(action)
        self._check_ending(Ending.of(state))
        yield state

    def verify(self, game: Game | None = None) -> State:
        """The last state, or an `InputError` that says where the game departs from the record."""
        for state in self.states(game):
            last = state
        return last

    def to_json(self) -> str:
        """One key to a line. A game without words has no keys for them."""
        compact = functools.partial(json.dumps, separators=(",", ":"), ensure_ascii=False)
        pairs = self.model_dump(mode="json", exclude_defaults=True).items()
        lines = (f' "{key}": {compact(value)}' for key, value in pairs)
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(path, self.to_json())

    def _check_sizes(self, game: Game) -> None:
        if len(self.agents) not in (0, game.players):
            raise InputError(f"agents should name all {game.players} seats, or none")
        if len(self.seats) != len(self.actions):
            raise InputError(f"there are {len(self.actions)} actions but {len(self.seats)} seats")
        if (last := max([*self.talk, *self.reasoning], default=-1)) >= len(self.actions):
            raise InputError(f"there are words for step {last}, but {len(self.actions)} actions")

    def _check_ending(self, found: Ending | None) -> None:
        if found is None or self.result is None:
            if found is not self.result:
                ends = "end the game, but no" if found else "do not end the game, but a"
                raise InputError(f"the actions {ends} result is recorded")
            return
        # A later release may summarise more than the replay recorded.
        recorded, given = (
            {"outcome": ending.outcome, "rewards": ending.rewards, **ending.summary}
            for ending in (self.result, found)
        )
        for key, value in recorded.items():
            if given.get(key) != value:
                raise InputError(f"result: {key} is {value}, but the game gives {given.get(key)}")


@functools.lru_cache(8)
def _game(engine: Engine[Any, Any], settings: str) -> Game:
    """The replays of a folder share a few games, which take longer to make than to play."""
    return Game.stored(engine, *json.loads(settings))


@contextlib.contextmanager
def _prefixed(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def parse_replay(data: bytes, origin: str = "the replay") -> Replay:
    """A verified replay from a file's bytes. No code from it is run, and no other file is read."""
    document = parse_json(data, origin)
    check_format(document, origin, "replay", VERSION)
    replay = validate(Replay, document, origin)
    with _prefixed(f"{origin} does not verify"):
        replay.verify()
    return replay


def read_replay(path: str | os.PathLike[str]) -> Replay:
    """A verified replay from a file."""
    return parse_replay(read_bytes(path), str(path))


def replay_paths(path: Path) -> list[Path]:
    """A file, or those of a folder that may be replays."""
    if not path.is_dir():
        return [path]
    if files := sorted(each for each in path.glob("[!.]*.[jJ][sS][oO][nN]") if each.is_file()):
        return files
    raise InputError(f"{path} holds no .json file; `turncoat eval --replays` saves replays")
