"""Playing one agent through some deals of a match."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from turncoat.core.agents import Agent, play_out
from turncoat.core.batch import Batch, share
from turncoat.core.records import dtype
from turncoat.evaluation.plan import Match
from turncoat.evaluation.referee import Whistle, generators_kept, referee
from turncoat.evaluation.seating import Part, parts
from turncoat.evaluation.summaries import summary_of

Lineup = Mapping[Part, Agent]


@dataclass
class Played:
    """Some games, a row for each.

    Attributes:
        parts: Who sat in each seat.
        rewards: By seat. After a forfeit, the offender's side has 0 and the other side 1.
        summaries: All 0 for a forfeited game.
        whistles: The forfeits, by row.
        actions: Kept only when the games were played one by one.
    """

    seeds: np.ndarray
    parts: np.ndarray
    rewards: np.ndarray
    summaries: np.ndarray
    decisions: np.ndarray
    whistles: dict[int, Whistle] = field(default_factory=dict)
    actions: list[list[int]] = field(default_factory=list)

    def scores(self, part: Part = Part.AGENT) -> np.ndarray:
        return share(self.rewards.astype(float), self.parts == part)

    def finished(self) -> np.ndarray:
        return ~np.isin(np.arange(len(self.seeds)), list(self.whistles))


def play_together(match: Match, lineup: Lineup, seeds: np.ndarray) -> Played:
    """All the games at once, for agents that cannot forfeit."""
    batch = Batch(match.game, len(seeds))
    batch.reset(seeds)
    seated = parts(match, seeds, batch.roles())
    held: dict[Agent, np.ndarray] = {}
    for part, agent in lineup.items():
        bits = np.packbits(seated == part, axis=1, bitorder="little")[:, 0]
        held[agent] = held.get(agent, 0) | bits
    play_out(batch, list(held.items()))
    return Played(seeds, seated, batch.rewards(), batch.summaries(), batch.states["decisions"])


def play_singly(match: Match, lineup: Lineup, seeds: np.ndarray) -> Played:
    """One game after another, under a referee."""
    game, count = match.game, len(seeds)
    states = [game.new(seed) for seed in seeds]
    seated = parts(match, seeds, np.array([state.roles() for state in states]))
    rewards = np.zeros((count, game.players), np.float32)
    summaries = np.zeros(count, dtype(game.engine.summary))
    played = Played(seeds, seated, rewards, summaries, np.zeros(count, int))
    with generators_kept():
        for row, seed in enumerate(seeds.tolist()):
            state = states[row].copy()
            actions, whistle = referee(state, seed, [lineup[part] for part in seated[row]])
            played.actions.append(actions)
            played.decisions[row] = len(actions)
            if whistle:
                played.whistles[row] = whistle
                side = seated[row] == Part.OTHERS
                rewards[row] = side != side[whistle.seat]
            else:
                rewards[row] = state.rewards()
                summaries["outcome"][row], amounts = summary_of(state)
                for name, amount in amounts.items():
                    summaries[name][row] = amount
    return played
