"""An evolution strategy on the logarithms of a style's weights.

Each generation tries random changes and their opposites on the same deals, and steps towards those
that scored better. The step falls to 0 over the run.
"""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np

from turncoat.agents.base import Agent, play_out, seat_bits
from turncoat.agents.baselines import CompiledAgent
from turncoat.agents.names import resolve
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.dead_of_winter.bots.veteran.plans import plan_for
from turncoat.dead_of_winter.bots.veteran.style import LEAST, MODES, MOST, MOST_FACTOR, Numbers
from turncoat.errors import InputError
from turncoat.evaluation.tuning.request import Request
from turncoat.evaluation.tuning.scores import scores

PAIRS, DEALS = 32, 4
"""The changes that a generation tries, and the deals for each."""
GENERATION = 2 * PAIRS * DEALS
FIRST_SEED = 2**50
"""Far above the deals of any suite or published figure."""
OTHER_MODE = 0.4
"""The share of a plan's step that its factors for the other mode take too."""


@dataclass(frozen=True)
class Scenario:
    game: Game
    role: str
    others: Agent
    plan: int


def scenarios(request: Request) -> list[Scenario]:
    options = dict(request.options)
    content = options.pop("content", None)
    everything = list(Game("dead-of-winter", content).pack.objectives)  # type: ignore[attr-defined]
    by_role = {"cooperative": {"mode": "cooperative"}, "traitor": {"betrayer": "always"}}
    fixed = {"objective"}.union(*(by_role.get(role, ()) for role in request.roles))
    if clash := sorted(fixed & set(options)):
        raise InputError(f"--objectives and --roles set the option {clash[0]}; leave it out")
    found = []
    for others in request.others:
        for role in request.roles:
            for objective in everything if request.objectives == ["all"] else request.objectives:
                given = {**options, **by_role.get(role, {}), "objective": objective}
                game = Game("dead-of-winter", content, **given)
                plan = plan_for(game.new(0).record, game.content)
                found.append(Scenario(game, role, resolve(others, game), plan))
    return found


def generations(request: Request) -> int:
    return math.ceil(request.games / GENERATION)


def changed(style: Numbers, scenario: Scenario, own: np.ndarray, plan: np.ndarray) -> Numbers:
    """A style with changes to the logarithms of a role's weights and of a plan's factors."""
    if scenario.role == "traitor":
        before = np.where(np.isnan(style.betrayer), style.weights, style.betrayer)
        after = (before * np.exp(own)).clip(LEAST, MOST)
        return dataclasses.replace(style, betrayer=np.where(after == before, style.betrayer, after))
    factors, mode = style.factors.copy(), MODES.index(scenario.game.options["mode"])
    factors[mode, scenario.plan] *= np.exp(plan)
    factors[1 - mode, scenario.plan] *= np.exp(OTHER_MODE * plan)
    weights = (style.weights * np.exp(own)).clip(LEAST, MOST)
    return dataclasses.replace(style, weights=weights, factors=factors.clip(0, MOST_FACTOR))


def play(
    request: Request, scenario: Scenario, trials: list[Numbers], seeds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean wins and score of each trial, on its row of `seeds`."""
    batch, traitor = Batch(scenario.game, seeds.size), scenario.role == "traitor"
    batch.reset(seeds.ravel())
    ours = (batch.roles() == Role.TRAITOR) == traitor
    seats = seat_bits(ours)
    whose = np.arange(seeds.size) // seeds.shape[1]
    lineup: list[tuple[Agent, np.ndarray]] = [
        (CompiledAgent(scenario.game, "veteran", trial.record()), seats * (whose == number))
        for number, trial in enumerate(trials)
    ]
    play_out(batch, [*lineup, (scenario.others, ~seats)])
    wins, score = scores(batch, ours, 0.0 if traitor else request.colony)
    return wins.reshape(seeds.shape).mean(axis=1), score.reshape(seeds.shape).mean(axis=1)


def evolve(
    request: Request, scenario: Scenario, style: Numbers, generation: int
) -> tuple[Numbers, float]:
    """The style after one generation, and the win rate of its trials."""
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
    wins, score = play(request, scenario, trials, seeds)
    gains = score[::2] - score[1::2]
    step = gains @ noise / PAIRS / max(math.sqrt(np.mean(gains**2)), 0.05)
    step *= 1 - generation / generations(request)
    style = changed(style, scenario, request.rate * step, request.plan_rate * step)
    return style, float(wins.mean())
