"""Playing whole games, and keeping the learners' decisions. Built-in networks need no torch here.

A game's seed fixes all that happens in it, the learners' random choices included. So each game's
experience is the same however the games are split among workers. A user's code may round by the
size of its batch, so a match that runs any is cut into fixed parts first, and never split again.
"""

import itertools
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from turncoat.agents.base import Agent, seat_bits
from turncoat.agents.baselines import CompiledAgent, baseline
from turncoat.agents.generators import repeatable
from turncoat.agents.networks.cases import cases_of
from turncoat.agents.networks.histories import Histories, Sequences
from turncoat.agents.networks.mlp import Network
from turncoat.agents.policy import Policy
from turncoat.agents.user_code import contained, failure_of
from turncoat.core.batch import Batch, share
from turncoat.core.cores import ONE_CORE, Cores
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.training.actors import Actor, RolloutBuffer, rooms_for_terms
from turncoat.training.experience import RESULT, Experience, Inputs
from turncoat.training.opponents import Opponent, built_in

LEARNER = 0
"""The place of the networks in training among a match's `players`."""

NO_RIVAL, SEVERAL_RIVALS = -1, -2
USERS_NETWORK = "the network"
BOTS_PERIOD = 3
"""A compiled bot plays a whole turn in a call, so it is called less often than the networks are."""
NUMBERS_FOR_A_THREAD = 50_000
"""In the observations of its games. With fewer, threads spend their time waiting for the GIL."""

Player = Mapping[Role, Network] | Opponent


class Recording(NamedTuple):
    """How the learners play, and what is kept of their decisions.

    Attributes:
        usual: Counts that most observations share. Only the others cost time.
        teachers: By role, who is asked about each decision of a network that has no guide.
        kept: Memory to use again, for `rooms_for_terms`.
        sparse: Whether the sparse kernels may be used.
        threads: Torch's, for a user's code.
        stateless: Whether several threads may call the learners' networks at once.
    """

    usual: np.ndarray
    teachers: Mapping[Role, str]
    kept: dict[int, Any]
    sparse: bool = True
    threads: int = 1
    stateless: bool = True


@dataclass(frozen=True)
class Match:
    """Games to play.

    Attributes:
        numbers: What to call each game in the experience.
        players: The learners' networks, then the others at the table.
        seated: The player of each seat of each game, as a place in `players`.
        whole: Whether its games must be played together.
    """

    game: Game
    numbers: np.ndarray
    seeds: np.ndarray
    players: Sequence[Player]
    seated: np.ndarray
    recording: Recording
    whole: bool = False

    def only(self, games: np.ndarray | slice) -> "Match":
        numbers, seeds, seated = self.numbers[games], self.seeds[games], self.seated[games]
        return replace(self, numbers=numbers, seeds=seeds, seated=seated)

    def split(self, parts: int) -> list["Match"]:
        count = 1 if self.whole else min(parts, len(self.seeds))
        return [self.only(games) for games in np.array_split(np.arange(len(self.seeds)), count)]

    @property
    def stateless(self) -> bool:
        """Whether threads can share all its players."""
        players = (self.players[place] for place in np.unique(self.seated))
        learners = self.recording.stateless
        return all(each.stateless if isinstance(each, Opponent) else learners for each in players)

    def fixed_parts(self, most_games: int) -> list["Match"]:
        return [replace(part, whole=True) for part in self.split(-(-len(self.seeds) // most_games))]


Collector = Callable[[Sequence[Match], Cores], Experience]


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
        self.buffer = RolloutBuffer(self.batch, match.recording.usual, room)
        self.movers = [
            (mover, _culprit(player))
            for place, player in reversed(present.items())
            for mover in self._movers(_agent(player), place)
        ]

    def _movers(self, agent: Agent, place: int) -> list[Actor] | list[_Guest]:
        match, seats = self.match, self.match.seated == place
        if type(agent) is not Policy:
            return [_Guest(agent, self.batch, seat_bits(seats))]
        actors, learns = [], place == LEARNER and isinstance(match.players[place], Mapping)
        how = learns, agent.sample, match.recording.sparse
        for role, network in agent.networks_for(match.game).items():
            if (own := seat_bits(seats & (self.roles == role)).astype(np.int64)).any():
                guide = network.guide or (match.recording.teachers.get(role) if learns else None)
                teacher = baseline(match.game, guide) if guide else None
                actors.append(Actor(self.buffer, network, own, teacher, *how))
        return actors

    def finish(self) -> Experience:
        for number in itertools.count():
            moves = sum(self._move(mover, culprit, number) for mover, culprit in self.movers)
            if not moves and self.batch.done.all():
                break
        return self._experience()

    def _move(self, mover: Actor | _Guest, culprit: str | None, number: int) -> int:
        if number % BOTS_PERIOD and isinstance(mover, _Guest) and mover.compiled:
            return 0
        try:
            return mover.step()
        except (Exception, SystemExit) as error:
            if culprit is None:
                raise
            raise failure_of(culprit, error) from error

    def _experience(self) -> Experience:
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
        remembers = len(decisions) and _agent(match.players[LEARNER]).needs_events
        inputs = Inputs(observations, self._events(decisions) if remembers else None)
        decisions["game"] = match.numbers[decisions["game"]]
        actors = [mover for mover, _ in self.movers if isinstance(mover, Actor)]
        seconds = self.dealing_seconds + sum(actor.engine_seconds for actor in actors)
        return Experience(decisions, inputs, legal, self._results(rewards), seconds)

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
        rivals = np.where(opposed, seated, NO_RIVAL).max(axis=1)
        several = (opposed & (seated != rivals[:, None])).any(axis=1)
        results["rival"] = np.where(several, SEVERAL_RIVALS, rivals)
        return results


def mean_rewards(experience: Experience, role: Role, players: list[str]) -> dict[str, float]:
    """That role's, against each of the `players`."""
    results = experience.results[experience.results["role"] == role]
    names = {place: f"reward_against_{name}" for place, name in enumerate(players)}
    names |= {NO_RIVAL: "reward", SEVERAL_RIVALS: "reward_against_several"}
    met = np.array([names[rival] for rival in results["rival"].tolist()])
    return {str(name): float(results["reward"][met == name].mean()) for name in np.unique(met)}


def _agent(player: Player) -> Agent:
    return player.agent if isinstance(player, Opponent) else Policy(player, sample=True)


def _culprit(player: Player) -> str | None:
    if isinstance(player, Opponent):
        return player.culprit
    return None if built_in(player) else USERS_NETWORK


@contextmanager
def _guarded(match: Match) -> Iterator[None]:
    """Only a match that must be played `whole` has any code of a user's."""
    with ExitStack() as guards:
        if match.whole:
            guards.enter_context(repeatable(int(match.seeds[0]), match.recording.threads))
            guards.enter_context(contained())
        yield


def play(match: Match, room: np.ndarray | None = None) -> Experience:
    """Play every game of a match to its end. `room` is for its `RolloutBuffer`."""
    with _guarded(match):
        return _MatchInPlay(match, room).finish()


def play_here(matches: Sequence[Match], cores: Cores = ONE_CORE) -> Experience:
    """Play matches in this process."""
    games, size = sum(len(match.seeds) for match in matches), matches[0].game.observation_size
    threads = min(cores.count, games * size // NUMBERS_FOR_A_THREAD)
    if shared := threads > 1 and all(match.stateless for match in matches):
        pieces = (each.split(max(round(threads * len(each.seeds) / games), 1)) for each in matches)
        matches = sorted(itertools.chain(*pieces), key=lambda match: -len(match.seeds))
    counts = [len(match.seeds) for match in matches]
    rooms = rooms_for_terms(counts, size, matches[0].recording.kept)
    if shared:
        with _guarded(matches[0]):
            jobs = zip(matches, rooms, strict=True)
            parts = cores.map(lambda given: _MatchInPlay(*given).finish(), jobs)
    else:
        parts = list(map(play, matches, rooms))
    return parts[0] if len(parts) == 1 else Experience.joined(parts)
