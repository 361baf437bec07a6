"""The `search` agent: Monte Carlo search over the deals that fit a seat's view.

Each sample is a resampled game, in which every candidate action is tried and `expert` then plays
all seats for a few turns; the game's value network scores where that leads. Candidates meet the
same deals and dice, the worse half is dropped each time the samples double, and the best replaces
`expert`'s own choice only on evidence. The players in a sample see only their own views of it, so
no rollout profits from knowing the deal.

A rollout stops as a turn begins. Candidates are then judged at the same point of the game, where
the network's errors largely cancel, and two orders of the same actions come out exactly equal.
"""

import functools
import math
from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.bot_kernels import NoStyle, bot_rows
from turncoat.agents.networks.sparse import Column
from turncoat.agents.value_network import ValueNetwork, arrays_of, estimator, read_value_network
from turncoat.compiler.language import (
    copy,
    entry,
    local,
    rule,
    splitmix,
)
from turncoat.compiler.native import bind
from turncoat.compiler.records import Array, Record, f64, flag, i64
from turncoat.compiler.simd import Lanes
from turncoat.core.engine import C, Engine, Mask, S, bot_random_bits
from turncoat.core.events import Log
from turncoat.core.game import Game
from turncoat.core.kernels import specialiser, steps
from turncoat.core.state import View, is_whole
from turncoat.errors import InputError

MAX_BUDGET = 10**9
FIRST_CUT = 4
MOST_REDEALS = 32
SLICE = 20_000
"""Simulated decisions between two returns to Python, where Ctrl-C can be heard."""
UNDECIDED = -1


class Limits(Record):
    """`for_allies`: seats of one role fare differently, so score them all and take the mean."""

    budget: i64
    horizon: i64
    margin: f64
    for_allies: flag


class Progress(Record):
    """How far a search has come. `count` candidates are left to set against `expert`'s choice."""

    samples: i64
    spent: i64
    cut: i64
    count: i64


@rule
def _keep_better_half(
    candidates: Array[i64], count: int, gains: Array[f64], squares: Array[f64]
) -> int:
    """Sort the candidates, best first, and return how many stay."""
    for end in range(1, count):
        place = end
        while place > 0 and gains[candidates[place]] > gains[candidates[place - 1]]:
            candidates[place], candidates[place - 1] = candidates[place - 1], candidates[place]
            place -= 1
    kept = (count + 1) // 2
    while kept > 0 and gains[candidates[kept - 1]] <= -math.sqrt(squares[candidates[kept - 1]]):
        kept -= 1
    return kept


@functools.cache
def _searcher(engine: Engine[Any, Any]) -> Any:
    here, one = specialiser(engine), steps(engine)
    imagine, fill_mask, advance = one.imagine, one.fill_mask, one.advance
    expert, estimate, reward = engine.bots["expert"], estimator(engine), engine.reward
    role, plausibility = engine.role, engine.plausibility
    decide = bot_rows(engine, expert).decide
    state_class: Any = engine.state
    mask_holder = one.mask_holder

    @here
    @rule
    def deal(state: S, view: S, content: C, bits: int) -> None:
        """Make `state` a game that fits the view, favouring roles that fit the players' conduct."""
        for attempt in range(MOST_REDEALS):
            seed = splitmix(bits, attempt)
            imagine(content, state, view, view.seat, seed)
            state.bot_seed = seed >> 32
            if splitmix(bits, MOST_REDEALS + attempt) / 2.0**63 < plausibility(state, content):
                return

    @here
    @rule
    def prospects(state: S, content: C, network: ValueNetwork, seat: int) -> float:
        if state.done:
            return reward(state, content, seat)
        return estimate(network, state, content, seat)

    @here
    @rule
    def rollout(
        dealt: S, content: C, log: Log, network: ValueNetwork, limits: Limits, action: int
    ) -> tuple[float, int]:
        """The deciding side's prospects in one sampled game, and how many decisions that took."""
        state, seen, mask = local(state_class), local(state_class), local(mask_holder).items
        copy(state, dealt)
        advance(content, log, state, action)
        while not state.done and state.turns < dealt.turns + limits.horizon:
            fill_mask(content, mask, state)
            advance(content, log, state, decide(content, local(NoStyle), seen, state, mask))
        total, allies, side = 0.0, 0, role(state, content, dealt.seat)
        for seat in range(state.players):
            if seat == dealt.seat or (limits.for_allies and role(state, content, seat) == side):
                total, allies = total + prospects(state, content, network, seat), allies + 1
        return total / allies, state.decisions - dealt.decisions

    @here
    @entry
    def search(
        view: S,
        content: C,
        mask: Mask,
        limits: Limits,
        widths: Array[i64],
        lines: Array[Lanes],
        activations: Array[Lanes],
        columns: Array[Column],
        progress: Progress,
        candidates: Array[i64],
        gains: Array[f64],
        squares: Array[f64],
    ) -> int:
        """Search on for about a `SLICE`, and give the action or else `UNDECIDED`."""
        usual, network = expert(view, content, mask), (widths, lines, activations, columns)
        if progress.samples == 0:
            progress.cut = FIRST_CUT
            for action, legal in enumerate(mask):
                if legal and action != usual:
                    candidates[progress.count] = action
                    progress.count += 1

        log, dealt, pause = local(Log), local(state_class), progress.spent + SLICE
        while progress.count > 0 and progress.spent < limits.budget:
            if progress.spent >= pause:
                return UNDECIDED
            deal(dealt, view, content, splitmix(bot_random_bits(view), progress.samples))
            base, length = rollout(dealt, content, log, network, limits, usual)
            progress.spent += length
            for place in range(progress.count):
                action = candidates[place]
                result, length = rollout(dealt, content, log, network, limits, action)
                progress.spent += length
                gains[action] += result - base
                squares[action] += (result - base) ** 2
            progress.samples += 1
            if progress.samples == progress.cut:
                progress.count = _keep_better_half(candidates, progress.count, gains, squares)
                progress.cut *= 2

        if _keep_better_half(candidates, progress.count, gains, squares) == 0:
            return usual
        best = candidates[0]
        needed = math.sqrt(squares[best]) + limits.margin * progress.samples
        return best if gains[best] > needed else usual

    return search


def checked_budget(budget: Any) -> int:
    if not (is_whole(budget) and 1 <= budget <= MAX_BUDGET):
        raise InputError(f"a search budget is from 1 to {MAX_BUDGET} (found {budget!r})")
    return int(budget)


class SearchAgent(Agent):
    """Searches with about `budget` simulated decisions for each real one."""

    needs_events = False

    def __init__(self, game: Game, budget: int | None = None) -> None:
        effort, self._tower = game.engine.effort, read_value_network(game)
        budget = checked_budget(effort.budget if budget is None else budget)
        self._limits = Limits()
        self._limits.budget, self._limits.margin = budget, effort.margin
        self._limits.for_allies = not game.cooperative
        self._limits.horizon = effort.horizon if self._tower else MAX_BUDGET
        self._origin = game, budget

    def __reduce__(self) -> tuple[Any, ...]:
        return SearchAgent, self._origin

    def act(self, view: View) -> int:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        game, size = view.game, len(view.action_mask)
        known = view.record, game.content, view.action_mask, self._limits
        tallies = Progress(), np.zeros(size, np.int64), np.zeros(size), np.zeros(size)
        search = bind(_searcher(game.engine), *known, *arrays_of(game, self._tower), *tallies)
        while (action := search()) == UNDECIDED:
            pass
        return action
