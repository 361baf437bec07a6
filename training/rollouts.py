"""Playing whole games, and keeping the learners' decisions. Workers need no torch for this.

A game's seed fixes all that happens in it, the learners' random choices included. So each game's
experience is the same however the games are split among workers.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.baselines import baseline
from turncoat.agents.networks.mlp import NO_TRAITOR, Network
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.core.batch import Batch, share
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.training.actors import DECISION, Actor, RolloutBuffer

TEACHER = "expert"
LEARNER = 0
"""The place of the networks in training among a match's `players`."""

NO_RIVAL = -1

Player = Mapping[Role, Network] | str

RESULT = np.dtype([("game", np.int32), ("role", np.int8), ("rival", np.int8), ("reward", "f4")])
"""The end of a game for one of the learners' seats. `rival` is who played the other role."""


@dataclass(frozen=True)
class Match:
    """Games to play.

    Attributes:
        numbers: What to call each game in the experience.
        players: The learners' networks, then their opponents: networks, or baselines' names.
        cast: The player of each role in each game, as a place in `players`. One is the learner.
        advised: Whether to ask `TEACHER` about each of the learners' decisions.
        usual: Counts that most observations share. Only the others cost time.
    """

    game: Game
    numbers: np.ndarray
    seeds: np.ndarray
    players: Sequence[Player]
    cast: np.ndarray
    advised: bool
    usual: np.ndarray

    def split(self, parts: int) -> list["Match"]:
        shares = np.array_split(np.arange(len(self.seeds)), min(parts, len(self.seeds)))
        return [
            replace(self, numbers=self.numbers[s], seeds=self.seeds[s], cast=self.cast[s])
            for s in shares
        ]


@dataclass(frozen=True)
class Experience:
    """A row of `decisions`, `observations` and `legal` for each choice, in time order.

    `legal` holds the actor's outputs that count: the legal actions, and then its trust.
    """

    decisions: np.ndarray
    observations: Sparse
    legal: OutputIndex
    results: np.ndarray
    engine_seconds: float

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        return cls(
            # Left to choose the dtype, NumPy would drop the records' padding.
            np.concatenate([part.decisions for part in parts], dtype=DECISION),
            Sparse.stacked([part.observations for part in parts]),
            OutputIndex.stacked([part.legal for part in parts]),
            np.concatenate([part.results for part in parts]),
            sum(part.engine_seconds for part in parts),
        )


Collector = Callable[[Sequence[Match]], Experience]


class _MatchInPlay:
    """A match in play."""

    def __init__(self, match: Match) -> None:
        self.match, self.batch = match, Batch(match.game, len(match.seeds))
        start = time.thread_time()
        self.batch.reset(match.seeds)
        self.dealing_seconds = time.thread_time() - start
        self.roles = self.batch.roles().astype(np.int64)
        self.seated = np.take_along_axis(match.cast, self.roles, axis=1)
        # A game that was cast for a learning traitor, but dealt none, goes to the loyal learner.
        self.seated[(self.seated != LEARNER).all(axis=1)] = LEARNER
        self.buffer = RolloutBuffer(self.batch, match.usual)
        teacher = baseline(match.game, TEACHER) if match.advised else None
        self.bots: list[tuple[Agent, np.ndarray]] = []
        self.actors: list[Actor] = []
        bits = 1 << np.arange(match.game.players)
        for place, player in enumerate(match.players):
            if isinstance(player, str):
                if (seats := (self.seated == place) @ bits).any():
                    self.bots.append((baseline(match.game, player), seats))
                continue
            for role, network in player.items():
                if (seats := ((self.seated == place) & (self.roles == role)) @ bits).any():
                    self.actors.append(
                        Actor(self.buffer, network, seats, teacher, place == LEARNER)
                    )

    def step(self) -> bool:
        """Let the baselines play, and each network choose once in each game. False at the end."""
        for bot, seats in self.bots:
            bot.play(self.batch, seats)
        return sum([actor.step() for actor in self.actors]) > 0 or not self.batch.done.all()

    def experience(self) -> Experience:
        match, rewards = self.match, self.batch.rewards()
        decisions, observations, legal = self.buffer.kept()
        traitors, seats = self.roles == Role.TRAITOR, np.arange(match.game.players)
        distances = (traitors.argmax(axis=1)[:, None] - seats) % len(seats)
        by_role = np.stack([share(rewards, self.roles == role) for role in Role], axis=1)
        by_seat = {
            "case": np.where(traitors.any(axis=1)[:, None], distances, NO_TRAITOR),
            "role": self.roles,
            "reward": rewards,
            "team_reward": np.take_along_axis(by_role, self.roles, axis=1),
        }
        places = decisions["game"].astype(np.int64) * len(seats) + decisions["seat"]
        for name, table in by_seat.items():
            decisions[name] = table.astype(decisions[name].dtype).take(places)
        decisions["game"] = match.numbers[decisions["game"]]

        rows, seats = np.nonzero(self.seated == LEARNER)
        results = np.zeros(len(rows), RESULT)
        results["game"], results["role"] = match.numbers[rows], self.roles[rows, seats]
        rivals = match.cast[rows, 1 - results["role"]]
        results["rival"] = np.where(traitors.any(axis=1)[rows], rivals, NO_RIVAL)
        results["reward"] = rewards[rows, seats]
        seconds = self.dealing_seconds + sum(actor.engine_seconds for actor in self.actors)
        return Experience(decisions, observations, legal, results, seconds)


def play(match: Match) -> Experience:
    """Play every game of a match to its end."""
    tables = _MatchInPlay(match)
    while tables.step():
        pass
    return tables.experience()


def play_here(matches: Sequence[Match]) -> Experience:
    parts = [play(match) for match in matches]
    return parts[0] if len(parts) == 1 else Experience.joined(parts)
