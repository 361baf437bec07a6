"""An evolution strategy on the logarithms of a style's weights.

Each generation tries random changes and their opposites on the same deals, and steps towards those
that scored better. The step falls to 0 over the run.
"""

import dataclasses
import math
from typing import NamedTuple

import numpy as np

from turncoat.agents.base import Agent, seat_bits
from turncoat.agents.baselines import CompiledAgent
from turncoat.agents.generators import generators_kept
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.dead_of_winter.bots.veteran.style import LEAST, MODES, MOST, MOST_FACTOR, Numbers
from turncoat.errors import InputError
from turncoat.evaluation.running.matches import play_together
from turncoat.evaluation.running.referee import Refereed
from turncoat.evaluation.tuning.request import Request
from turncoat.evaluation.tuning.scores import scores
from turncoat.evaluation.tuning.tables import Scenario

PAIRS, DEALS = 32, 4
"""The changes that a generation tries, and the deals for each."""
GENERATION = 2 * PAIRS * DEALS
FIRST_SEED = 2**50
"""Far above the deals of any suite or published figure."""
OTHER_MODE = 0.4
"""The share of a plan's step that its factors for the other mode take too."""


class Games(NamedTuple):
    """For each game of the trials: its wins and score, and whether the others had a seat in it.

    Attributes:
        forfeits: Who forfeited and why, for those games whose figures are NaN.
    """

    wins: np.ndarray
    scores: np.ndarray
    opposed: np.ndarray
    forfeits: list[str]


def generations(request: Request) -> int:
    return math.ceil(request.games / GENERATION)


def changed(style: Numbers, scenario: Scenario, own: np.ndarray, plan: np.ndarray) -> Numbers:
    """A style with changes to the logarithms of a role's weights and of a plan's factors."""
    if scenario.role == Role.TRAITOR:
        before = np.where(np.isnan(style.betrayer), style.weights, style.betrayer)
        after = (before * np.exp(own)).clip(LEAST, MOST)
        return dataclasses.replace(style, betrayer=np.where(after == before, style.betrayer, after))
    factors, mode = style.factors.copy(), MODES.index(scenario.game.options["mode"])
    factors[mode, scenario.plan] *= np.exp(plan)
    factors[1 - mode, scenario.plan] *= np.exp(OTHER_MODE * plan)
    weights = (style.weights * np.exp(own)).clip(LEAST, MOST)
    return dataclasses.replace(style, weights=weights, factors=factors.clip(0, MOST_FACTOR))


def play(request: Request, scenario: Scenario, trials: list[Numbers], seeds: np.ndarray) -> Games:
    """Each trial plays its row of `seeds`, in batches no larger than a user's bot asks for."""
    bots = [CompiledAgent(scenario.game, "veteran", trial.record()) for trial in trials]
    whose, seeds = np.arange(len(bots)).repeat(seeds.shape[1]), seeds.ravel()
    asked = [bot.batch_size for bot in scenario.agents if isinstance(bot, Refereed)]
    size = min(filter(None, asked), default=len(seeds))
    parts = [
        _play_batch(request, scenario, bots, whose[at : at + size], seeds[at : at + size])
        for at in range(0, len(seeds), size)
    ]
    *arrays, forfeits = zip(*parts, strict=True)
    wins, score, opposed = map(np.concatenate, arrays)
    return Games(wins, score, opposed, [line for lines in forfeits for line in lines])


def _play_batch(
    request: Request,
    scenario: Scenario,
    bots: list[CompiledAgent],
    whose: np.ndarray,
    seeds: np.ndarray,
) -> Games:
    batch = Batch(scenario.game, len(seeds), any(each.needs_events for each in scenario.agents))
    batch.reset(seeds)
    ours, lineup = batch.roles() == scenario.role, scenario.others.lineup
    members, seats = lineup.assign(seeds, batch.roles(), ours.argmax(axis=1)), seat_bits(ours)
    seated: list[tuple[Agent, np.ndarray]] = [
        *((bots[number], seats * (whose == number)) for number in np.unique(whose)),
        *((agent, seat_bits(~ours & (members == n))) for n, agent in enumerate(scenario.agents)),
    ]
    with generators_kept():
        forfeitures = play_together(batch, seated, seeds)
    forfeits = [
        f"{lineup.members[members[row, seat]]}, in the game with seed {seeds[row]}: {reason}"
        for row, (seat, reason) in sorted(forfeitures.items())
    ]
    wins, score = scores(batch, ours, 0.0 if scenario.role == Role.TRAITOR else request.colony)
    return Games(wins, score, ~ours.all(axis=1), forfeits)


def evolve(
    request: Request, scenario: Scenario, style: Numbers, generation: int
) -> tuple[Numbers, Games]:
    """The style after one generation. A deal that a bot forfeits counts for neither of its pair."""
    tuned = request.tuned()
    noise = np.random.default_rng([request.seed, generation]).normal(size=(PAIRS, len(tuned)))
    noise *= tuned
    still = np.zeros(len(tuned))
    trials = [
        changed(style, scenario, sign * request.spread * row, still)
        for row in noise
        for sign in (1, -1)
    ]
    first = FIRST_SEED + (request.seed << 32) + generation * PAIRS * DEALS
    seeds = first + np.arange(PAIRS * DEALS).reshape(PAIRS, DEALS).repeat(2, axis=0)
    games = play(request, scenario, trials, seeds)
    if games.forfeits and len(games.forfeits) == games.opposed.sum():
        raise InputError(f"the others forfeited every game, such as {games.forfeits[0]}")
    score = games.scores.reshape(PAIRS, 2, DEALS)
    counted = ~np.isnan(score).any(axis=1, keepdims=True)
    means = np.where(counted, score, 0).mean(axis=2)
    gains = means[:, 0] - means[:, 1]
    step = gains @ noise / PAIRS / max(math.sqrt(np.mean(gains**2)), 0.05)
    step *= 1 - generation / generations(request)
    style = changed(style, scenario, request.rate * step, request.plan_rate * step)
    return style, games
