"""Playing whole games, and keeping the learners' decisions. Built-in networks need no torch here.

A game's seed fixes all that happens in it, the learners' random choices included. So each game's
experience is the same however the games are split among workers. A user's code may round by the
size of its batch, so a match that runs any is cut into fixed parts first, and never split again.
"""

import functools
import itertools
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from turncoat.agents.base import Agent, seat_bits
from turncoat.agents.baselines import CompiledAgent, baseline
from turncoat.agents.networks.cases import cases_of
from turncoat.agents.networks.histories import Histories
from turncoat.agents.networks.mlp import Network
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.agents.policy import Policy
from turncoat.agents.user_code import contained
from turncoat.core.batch import Batch, share
from turncoat.core.cores import usable_cores
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.training.actors import DECISION, Actor, RolloutBuffer, rooms_for_terms
from turncoat.training.networks.inputs import Inputs, Sequences
from turncoat.training.opponents import Opponent, built_in
from turncoat.training.parallel import side_by_side
from turncoat.training.user_code import failure_of, repeatable

LEARNER = 0
"""The place of the networks in training among a match's `players`."""

NO_RIVAL, SEVERAL_RIVALS = -1, -2
USERS_NETWORK = "the network"
BOTS_PERIOD = 3
"""A compiled bot plays a whole turn in a call, so it is called less often than the networks are."""
NUMBERS_FOR_A_THREAD = 50_000
"""In the observations of its games. With fewer, threads spend their time waiting for the GIL."""

Player = Mapping[Role, Network] | Opponent

RESULT = np.dtype(
    [("game", "i4"), ("role", "i1"), ("rival", "i4"), ("reward", "f4"), ("rivals_reward", "f4")]
)
"""The end of a game for one of the learners' seats. `rival` is who played the other role."""


class Recording(NamedTuple):
    """What to keep of the learners' decisions, and which to force.

    Attributes:
        usual: Counts that most observations share. Only the others cost time.
        usual_state: The same for a central critic's inputs, which are kept only if there is one.
        teacher: Who is asked about each decision of a network that has no guide, if anyone.
        forced: For each action, the chance that it is taken whatever the network says.
    """

    usual: np.ndarray
    usual_state: np.ndarray | None
    teacher: str | None
    forced: np.ndarray


@dataclass(frozen=True)
class Match:
    """Games to play.

    Attributes:
        numbers: What to call each game in the experience.
        players: The learners' networks, then the others at the table.
        seated: The player of each seat of each game, as a place in `players`.
        threads: Torch's, for a user's code.
        whole: Whether its games must be played together.
    """

    game: Game
    numbers: np.ndarray
    seeds: np.ndarray
    players: Sequence[Player]
    seated: np.ndarray
    recording: Recording
    threads: int = 1
    whole: bool = False

    def only(self, games: np.ndarray | slice) -> "Match":
        numbers, seeds, seated = self.numbers[games], self.seeds[games], self.seated[games]
        return replace(self, numbers=numbers, seeds=seeds, seated=seated)

    def split(self, parts: int) -> list["Match"]:
        count = 1 if self.whole else min(parts, len(self.seeds))
        return [self.only(games) for games in np.array_split(np.arange(len(self.seeds)), count)]

    @property
    def stateless(self) -> bool:
        """Whether no player keeps anything between moves, so that threads can share them all."""
        return not self.whole and all(
            isinstance(agent, Policy | CompiledAgent) and not agent.needs_events
            for agent in (_agent(self.players[place]) for place in np.unique(self.seated))
        )

    def fixed_parts(self, most_games: int) -> list["Match"]:
        return [replace(part, whole=True) for part in self.split(-(-len(self.seeds) // most_games))]


@dataclass(frozen=True)
class Experience:
    """A row for each choice, in time order within each game; and the games' `results`.

    Attributes:
        legal: The actor's outputs that count: the legal actions, and then its trust.
        events: The seat's history, for a network that remembers.
        states: A central critic's inputs, if there is one.
    """

    decisions: np.ndarray
    observations: Sparse
    legal: OutputIndex
    results: np.ndarray
    engine_seconds: float
    events: Sequences | None = None
    states: Sparse | None = None

    @property
    def inputs(self) -> Inputs:
        return Inputs(self.observations, self.events)

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        events = [part.events for part in parts if part.events]
        states = [part.states for part in parts if part.states]
        return cls(
            # Left to choose the dtype, NumPy would drop the records' padding.
            np.concatenate([part.decisions for part in parts], dtype=DECISION),
            Sparse.stacked([part.observations for part in parts]),
            OutputIndex.stacked([part.legal for part in parts]),
            np.concatenate([part.results for part in parts]),
            sum(part.engine_seconds for part in parts),
            Sequences.stacked(events) if events else None,
            Sparse.stacked(states) if states else None,
        )


Collector = Callable[[Sequence[Match]], Experience]


class _Guest(NamedTuple):
    """An agent in some seats, which chooses once in each game and so keeps pace with the actors."""

    agent: Agent
    batch: Batch
    seats: np.ndarray

    @property
    def compiled(self) -> bool:
        return isinstance(self.agent, CompiledAgent)

    def step(self) -> int:
        if self.compiled:
            return self.agent.play(self.batch, self.seats)
        if len(rows := self.batch.waiting(self.seats)):
            self.batch.step(self.agent.choose(self.batch, rows), rows)
        return len(rows)


class _MatchInPlay:
    def __init__(self, match: Match, room: np.ndarray | None) -> None:
        self.match = match
        present = {place: match.players[place] for place in np.unique(match.seated).tolist()}
        events = any(_agent(player).needs_events for player in present.values())
        self.batch = Batch(match.game, len(match.seeds), events)
        start = time.thread_time()
        self.batch.reset(match.seeds)
        self.dealing_seconds = time.thread_time() - start
        self.roles = self.batch.roles().astype(np.int64)
        usual, usual_state, *_ = match.recording
        self.buffer = RolloutBuffer(self.batch, usual, usual_state, room)
        self.movers = [
            (mover, _culprit(player))
            for place, player in reversed(present.items())
            for mover in self._movers(_agent(player), place)
        ]

    def _movers(self, agent: Agent, place: int) -> list[Actor] | list[_Guest]:
        match, seats = self.match, self.match.seated == place
        if type(agent) is not Policy:
            return [_Guest(agent, self.batch, seat_bits(seats))]
        actors, learns = [], place == LEARNER
        how = learns, agent.sample, match.recording.forced if learns else None
        for role, network in agent.networks.items():
            if (own := seat_bits(seats & (self.roles == role)).astype(np.int64)).any():
                guide = network.guide or (match.recording.teacher if learns else None)
                teacher = baseline(match.game, guide) if guide else None
                actors.append(Actor(self.buffer, network, own, teacher, *how))
        return actors

    def step(self, number: int) -> bool:
        """Give each player its turn in every game. False at the end."""
        moves = 0
        for mover, culprit in self.movers:
            if number % BOTS_PERIOD and isinstance(mover, _Guest) and mover.compiled:
                continue
            try:
                moves += mover.step()
            except (Exception, SystemExit) as error:
                if culprit is None:
                    raise
                raise failure_of(culprit, error) from error
        return moves > 0 or not self.batch.done.all()

    def experience(self) -> Experience:
        match, rewards, buffer = self.match, self.batch.rewards(), self.buffer
        decisions, observations, legal = buffer.kept()
        by_role = np.stack([share(rewards, self.roles == role) for role in Role], axis=1)
        by_seat = {
            "case": cases_of(self.roles == Role.TRAITOR),
            "role": self.roles,
            "reward": rewards,
            "team_reward": np.take_along_axis(by_role, self.roles, axis=1),
        }
        places = decisions["game"].astype(np.int64) * match.game.players + decisions["seat"]
        for name, table in by_seat.items():
            decisions[name] = table.astype(decisions[name].dtype).take(places)
        events = self._events(decisions) if _agent(match.players[LEARNER]).needs_events else None
        states = Sparse.stacked(buffer.states) if buffer.states else None
        decisions["game"] = match.numbers[decisions["game"]]
        actors = [mover for mover, _ in self.movers if isinstance(mover, Actor)]
        seconds = self.dealing_seconds + sum(actor.engine_seconds for actor in actors)
        return Experience(
            decisions, observations, legal, self._results(rewards), seconds, events, states
        )

    def _events(self, decisions: np.ndarray) -> Sequences:
        """Each of the learners' seats' whole history, of which a decision saw the first part."""
        parts, starts, first = [], np.zeros(self.roles.shape, np.int64), 0
        for seat in range(self.match.game.players):
            rows = np.flatnonzero(self.match.seated[:, seat] == LEARNER)
            histories = Histories.of_batch(self.batch, rows, np.full(len(rows), seat))
            starts[rows, seat] = first + histories.counts.cumsum() - histories.counts
            parts.append(histories.tokens())
            first += len(parts[-1])
        own = starts[decisions["game"], decisions["seat"]]
        return Sequences(own, own + decisions["events"], np.concatenate(parts))

    def _results(self, rewards: np.ndarray) -> np.ndarray:
        rows, seats = np.nonzero(self.match.seated == LEARNER)
        results = np.zeros(len(rows), RESULT)
        results["game"], results["role"] = self.match.numbers[rows], self.roles[rows, seats]
        results["reward"] = rewards[rows, seats]
        opposed, seated = self.roles[rows] != results["role"][:, None], self.match.seated[rows]
        results["rivals_reward"] = share(rewards[rows], opposed)
        rivals = np.where(opposed, seated, NO_RIVAL).max(axis=1)
        several = (opposed & (seated != rivals[:, None])).any(axis=1)
        results["rival"] = np.where(several, SEVERAL_RIVALS, rivals)
        return results


def _agent(player: Player) -> Agent:
    return player.agent if isinstance(player, Opponent) else Policy(player, sample=True)


def _culprit(player: Player) -> str | None:
    if isinstance(player, Opponent):
        return player.culprit
    return None if built_in(player) else USERS_NETWORK


def play(match: Match, room: np.ndarray | None = None) -> Experience:
    """Play every game of a match to its end. `room` is for its `RolloutBuffer`."""
    games = _MatchInPlay(match, room)
    with ExitStack() as guards:
        if match.whole:
            guards.enter_context(repeatable(int(match.seeds[0]), match.threads))
        if any(culprit for _, culprit in games.movers):
            guards.enter_context(contained())
        for number in itertools.count():
            if not games.step(number):
                break
    return games.experience()


def play_here(matches: Sequence[Match], cores: int | None = None) -> Experience:
    """Play matches in this process, by default on every core that it may use."""
    games, size = sum(len(match.seeds) for match in matches), matches[0].game.observation_size
    cores = min(cores or usable_cores(), games * size // NUMBERS_FOR_A_THREAD)
    if cores > 1 and all(match.stateless for match in matches):
        pieces = (match.split(max(round(cores * len(match.seeds) / games), 1)) for match in matches)
        matches = sorted(itertools.chain(*pieces), key=lambda match: -len(match.seeds))
    else:
        cores = 1
    rooms = rooms_for_terms([len(match.seeds) for match in matches], size)
    jobs = [functools.partial(play, *given) for given in zip(matches, rooms, strict=True)]
    parts = side_by_side(jobs, cores)
    return parts[0] if len(parts) == 1 else Experience.joined(parts)
