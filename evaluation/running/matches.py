"""Playing one agent through some deals of a match."""

from collections.abc import Mapping

import numpy as np

from turncoat.agents.base import Agent, play_out
from turncoat.compiler.records import dtype
from turncoat.core.batch import Batch
from turncoat.evaluation.plan import Match
from turncoat.evaluation.played import Played
from turncoat.evaluation.running.referee import generators_kept, referee
from turncoat.evaluation.seating import Part, parts
from turncoat.evaluation.summaries import summary_of

Lineup = Mapping[Part, Agent]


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
            actions, forfeiture = referee(state, seed, [lineup[part] for part in seated[row]])
            played.actions.append(actions)
            played.decisions[row] = len(actions)
            if forfeiture:
                played.forfeitures[row] = forfeiture
                side = seated[row] == Part.OTHERS
                rewards[row] = side != side[forfeiture.seat]
            else:
                rewards[row] = state.rewards()
                summaries["outcome"][row], amounts = summary_of(state)
                for name, amount in amounts.items():
                    summaries[name][row] = amount
    return played
