"""Playing whole games, and keeping the learners' decisions. Workers need no torch for this.

A game's seed fixes all that happens in it, the learners' random choices included. So experience is
the same however its games are split among workers.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from turncoat.core.agents import baseline
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.training.network import NO_TRAITOR, Network, moments, pick
from turncoat.training.sparse import Sparse

TEACHER = "expert"
LEARNER = 0
"""The place of the networks in training among a match's `players`."""

NO_RIVAL = -1

Player = Mapping[Role, Network] | str

DECISION = np.dtype(
    [
        ("game", np.int32),
        ("seat", np.int8),
        ("role", np.int8),
        ("case", np.int8),
        ("action", np.int64),
        ("advice", np.int64),
        ("log_prob", np.float32),
        ("reward", np.float32),
        ("team_reward", np.float32),
    ],
    align=True,
)
"""`reward` is the seat's result at the end of that game, and `team_reward` the mean result of the
seats of its role. `case` is as in `network.py`."""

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
    """

    game: Game
    numbers: np.ndarray
    seeds: np.ndarray
    players: Sequence[Player]
    cast: np.ndarray
    advised: bool

    def split(self, parts: int) -> list["Match"]:
        shares = np.array_split(np.arange(len(self.seeds)), min(parts, len(self.seeds)))
        return [
            replace(self, numbers=self.numbers[s], seeds=self.seeds[s], cast=self.cast[s])
            for s in shares
        ]


@dataclass(frozen=True)
class Experience:
    """A row of `decisions`, `seen` and `masks` for each real choice. A game's are in time order."""

    decisions: np.ndarray
    seen: Sparse
    masks: np.ndarray
    results: np.ndarray
    engine_seconds: float

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        return cls(
            np.concatenate([part.decisions for part in parts]),
            Sparse.stacked([part.seen for part in parts]),
            np.concatenate([part.masks for part in parts]),
            np.concatenate([part.results for part in parts]),
            sum(part.engine_seconds for part in parts),
        )


Collector = Callable[[Sequence[Match]], Experience]


class _Tables:
    """A match in play."""

    def __init__(self, match: Match) -> None:
        self.match, self.engine_seconds = match, 0.0
        self.batch = Batch(match.game, len(match.seeds))
        with self._engine():
            self.batch.reset(match.seeds)
        self.roles = self.batch.roles().astype(np.int64)
        self.seated = np.take_along_axis(match.cast, self.roles, axis=1)
        # A game that was cast for a learning traitor, but dealt none, goes to the loyal learner.
        self.seated[(self.seated != LEARNER).all(axis=1)] = LEARNER
        self.teacher = baseline(match.game, TEACHER) if match.advised else None
        bits = 1 << np.arange(match.game.players)
        self.bots = [
            (baseline(match.game, player), ((self.seated == place) @ bits).astype(np.uint8))
            for place, player in enumerate(match.players)
            if isinstance(player, str) and (self.seated == place).any()
        ]
        self.networks = [
            (place, role, network)
            for place, player in enumerate(match.players)
            if not isinstance(player, str)
            for role, network in player.items()
            if (self.seated[self.roles == role] == place).any()
        ]
        self._keep_nothing()

    def _keep_nothing(self) -> None:
        game = self.match.game
        self.decisions = [np.zeros(0, DECISION)]
        self.seen = [Sparse.of_positive(np.zeros((0, game.observation_size), np.float32))]
        self.masks = [self.batch.masks[:0]]

    @contextmanager
    def _engine(self) -> Iterator[None]:
        start = time.thread_time()
        yield
        self.engine_seconds += time.thread_time() - start

    def step(self) -> bool:
        """Let the baselines play, then take one action in each game. False once all are over."""
        batch = self.batch
        for bot, seats in self.bots:
            bot.play(batch, seats)
        rows = np.flatnonzero(~batch.done)
        masks, seats = batch.masks[rows], batch.seats[rows]
        actions = masks.argmax(axis=1)
        free = masks.sum(axis=1, dtype=np.int16) > 1
        seated, roles = self.seated[rows, seats], self.roles[rows, seats]
        for place, role, network in self.networks:
            some = np.flatnonzero(free & (seated == place) & (roles == role))
            if len(some):
                actions[some] = self._decide(network, rows[some], masks[some], place == LEARNER)
        with self._engine():
            batch.step(actions, rows)
        return len(rows) > 0

    def _decide(
        self, network: Network, rows: np.ndarray, masks: np.ndarray, keep: bool
    ) -> np.ndarray:
        batch = self.batch
        with self._engine():
            counts = batch.counts(rows)
        seen = Sparse.of_counts(counts, batch.game.scale)
        advice = self.teacher.choose(batch, rows) if self.teacher else np.zeros(len(rows), np.int64)
        when = moments(batch.states, rows)
        actions, log_probs = pick(network.scores(seen, advice), masks, when, sample=True)
        if keep:
            made = np.zeros(len(rows), DECISION)
            made["game"], made["seat"], made["action"] = rows, batch.seats[rows], actions
            made["advice"], made["log_prob"] = advice, log_probs
            self.decisions.append(made)
            self.seen.append(seen)
            self.masks.append(masks)
        return actions

    def experience(self) -> Experience:
        match, rewards = self.match, self.batch.rewards()
        made = np.concatenate(self.decisions, dtype=DECISION)
        rows, seats = made["game"].copy(), made["seat"]
        traitors = self.roles == Role.TRAITOR
        distance = (traitors.argmax(axis=1)[rows] - seats) % match.game.players
        made["case"] = np.where(traitors.any(axis=1)[rows], distance, NO_TRAITOR)
        made["role"], made["reward"] = self.roles[rows, seats], rewards[rows, seats]
        allies = self.roles[rows] == made["role"][:, None]
        made["team_reward"] = (rewards[rows] * allies).sum(axis=1) / allies.sum(axis=1)
        made["game"] = match.numbers[rows]

        rows, seats = np.nonzero(self.seated == LEARNER)
        results = np.zeros(len(rows), RESULT)
        results["game"], results["role"] = match.numbers[rows], self.roles[rows, seats]
        rivals = match.cast[rows, 1 - results["role"]]
        results["rival"] = np.where(traitors.any(axis=1)[rows], rivals, NO_RIVAL)
        results["reward"] = rewards[rows, seats]
        masks = np.concatenate(self.masks)
        return Experience(made, Sparse.stacked(self.seen), masks, results, self.engine_seconds)


def play(match: Match) -> Experience:
    """Play every game of a match to its end."""
    tables = _Tables(match)
    while tables.step():
        pass
    return tables.experience()


def play_here(matches: Sequence[Match]) -> Experience:
    parts = [play(match) for match in matches]
    return parts[0] if len(parts) == 1 else Experience.joined(parts)
