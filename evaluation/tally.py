"""Running totals. Every figure comes from these, so memory does not grow with the games."""

from collections.abc import Mapping, Sequence
from typing import Self, TypeVar

import numpy as np
from pydantic import BaseModel

from turncoat.evaluation.plan import Match
from turncoat.evaluation.played import Played
from turncoat.evaluation.results import Forfeit
from turncoat.evaluation.seating import Part
from turncoat.evaluation.summaries import counted_fields

FORFEIT = "forfeit"
MOST_FORFEITS, MOST_SEEDS = 20, 3

N = TypeVar("N", int, float)


def _summed(first: Mapping[str, N], second: Mapping[str, N]) -> dict[str, N]:
    return {key: first.get(key, 0) + second.get(key, 0) for key in {**first, **second}}


class Totals(BaseModel):
    """One agent's games. `outcomes`, `losses` and `lost_seeds` go by the way a game ended."""

    games: int = 0
    score: float = 0
    others_score: float = 0
    outcomes: dict[str, int] = {}
    losses: dict[str, float] = {}
    lost_seeds: dict[str, list[int]] = {}
    amounts: dict[str, int] = {}
    nonzero: dict[str, int] = {}
    own_forfeits: int = 0
    forfeits: list[Forfeit] = []
    usage: dict[str, int] = {}
    others_usage: dict[str, int] = {}

    @classmethod
    def of(cls, match: Match, played: Played, agent: str) -> Self:
        scores, summaries = played.scores(), played.summaries
        totals = cls(
            games=len(scores),
            score=scores.sum(),
            others_score=played.scores(Part.OTHERS).sum(),
            usage=played.usage(played.consultations),
            others_usage=played.usage(played.consultations, own=False),
            amounts={name: summaries[name].sum() for name in counted_fields(match.game)},
            nonzero={
                name: int((summaries[name] != 0).sum()) for name in counted_fields(match.game)
            },
        )
        endings = (*match.game.engine.outcomes, FORFEIT)
        codes = np.where(played.finished(), summaries["outcome"], len(endings) - 1)
        for code, ending in enumerate(endings):
            rows = codes == code
            totals.outcomes[ending] = int(rows.sum())
            totals.losses[ending] = float((1 - scores[rows]).sum())
            totals.lost_seeds[ending] = played.seeds[rows & (scores < 1)][:MOST_SEEDS].tolist()
        for row, forfeiture in played.forfeitures.items():
            part = played.parts[row, forfeiture.seat]
            totals.own_forfeits += int(part == Part.AGENT)
            if len(totals.forfeits) < MOST_FORFEITS:
                forfeit = Forfeit(
                    agent=agent,
                    by=played.names[row, forfeiture.seat],
                    match=match.purpose,
                    scenario=match.scenario.name,
                    role=match.role,
                    seed=int(played.seeds[row]),
                    seat=forfeiture.seat,
                    decision=int(played.decisions[row]),
                    reason=forfeiture.reason,
                )
                totals.forfeits.append(forfeit)
        return totals

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            games=self.games + other.games,
            score=self.score + other.score,
            others_score=self.others_score + other.others_score,
            outcomes=_summed(self.outcomes, other.outcomes),
            losses=_summed(self.losses, other.losses),
            lost_seeds={
                ending: (self.lost_seeds.get(ending, []) + seeds)[:MOST_SEEDS]
                for ending, seeds in other.lost_seeds.items()
            },
            amounts=_summed(self.amounts, other.amounts),
            nonzero=_summed(self.nonzero, other.nonzero),
            own_forfeits=self.own_forfeits + other.own_forfeits,
            forfeits=(self.forfeits + other.forfeits)[:MOST_FORFEITS],
            usage=_summed(self.usage, other.usage),
            others_usage=_summed(self.others_usage, other.others_usage),
        )


class Tally(BaseModel):
    """All agents on the same deals. `products` sums the product of each two agents' scores."""

    agents: list[Totals]
    products: list[list[float]]

    @classmethod
    def empty(cls, agents: int) -> Self:
        return cls(agents=[Totals()] * agents, products=np.zeros((agents, agents)).tolist())

    @classmethod
    def of(cls, agents: list[Totals], scores: Sequence[np.ndarray]) -> Self:
        return cls(agents=agents, products=[[(a * b).sum() for b in scores] for a in scores])

    @property
    def games(self) -> int:
        return self.agents[0].games

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            agents=[a + b for a, b in zip(self.agents, other.agents, strict=True)],
            products=np.add(self.products, other.products).tolist(),
        )
