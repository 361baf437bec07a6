"""The `search` agent: Monte Carlo search over the deals that fit a seat's view.

Each sample is a resampled game, in which every candidate action is tried and `expert` then plays
all seats for a few turns; the game's judge scores where that leads. Candidates meet the same deals
and dice, the worse half is dropped each time the samples double, and the best replaces `expert`'s
own choice only on evidence. The players in a sample see only their own views of it, so no rollout
profits from knowing the deal.

A rollout stops as a turn begins. Candidates are then judged at the same point of the game, where
the judge's errors largely cancel, and two orders of the same actions come out exactly equal.
"""

import functools
import math
from typing import Any

from turncoat.agents.base import Agent
from turncoat.agents.bot_kernels import NoStyle, bot_rows
from turncoat.agents.value_network import ValueNetwork, estimate, shipped_value_network
from turncoat.compiler.language import (
    as_bytes,
    copy,
    entry,
    local,
    local_floats,
    local_ints,
    rule,
    splitmix,
)
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, Record, f64, flag, i64
from turncoat.core.engine import C, Engine, Mask, S, bot_random_bits
from turncoat.core.events import Log
from turncoat.core.game import Game
from turncoat.core.kernels import specialiser, steps
from turncoat.core.state import View, is_whole
from turncoat.errors import InputError

MAX_BUDGET = 10**9
FIRST_CUT = 4
MOST_REDEALS = 32


class Limits(Record):
    """`for_allies`: seats of one role fare differently, so judge them all and take the mean."""

    budget: i64
    horizon: i64
    margin: f64
    for_allies: flag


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
    expert, observe, reward = engine.bots["expert"], engine.observe, engine.reward
    role, plausibility = engine.role, engine.plausibility
    decide = bot_rows(engine, expert).decide
    state_class: Any = engine.state
    observation: Any = engine.observation
    mask_holder, actions = one.mask_holder, len(engine.action_names)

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
    def prospects(state: S, content: C, judge: ValueNetwork, seat: int) -> float:
        if state.done:
            return reward(state, content, seat)
        counts = local(observation)
        observe(state, content, seat, counts)
        return estimate(judge, as_bytes(counts))

    @here
    @rule
    def rollout(
        dealt: S, content: C, log: Log, judge: ValueNetwork, limits: Limits, action: int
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
                total, allies = total + prospects(state, content, judge, seat), allies + 1
        return total / allies, state.decisions - dealt.decisions

    @here
    @entry
    def search(view: S, content: C, mask: Mask, judge: ValueNetwork, limits: Limits) -> int:
        usual = expert(view, content, mask)
        candidates, count = local_ints(actions), 0
        for action, legal in enumerate(mask):
            if legal and action != usual:
                candidates[count] = action
                count += 1

        log, gains, squares = local(Log), local_floats(actions), local_floats(actions)
        dealt, samples, spent, cut = local(state_class), 0, 0, FIRST_CUT
        while count > 0 and spent < limits.budget:
            deal(dealt, view, content, splitmix(bot_random_bits(view), samples))
            base, length = rollout(dealt, content, log, judge, limits, usual)
            spent += length
            for place in range(count):
                action = candidates[place]
                result, length = rollout(dealt, content, log, judge, limits, action)
                spent += length
                gains[action] += result - base
                squares[action] += (result - base) ** 2
            samples += 1
            if samples == cut:
                count, cut = _keep_better_half(candidates, count, gains, squares), 2 * cut

        if _keep_better_half(candidates, count, gains, squares) == 0:
            return usual
        best = candidates[0]
        needed = math.sqrt(squares[best]) + limits.margin * samples
        return best if gains[best] > needed else usual

    return search


class SearchAgent(Agent):
    """Searches with about `budget` simulated decisions for each real one."""

    def __init__(self, game: Game, budget: int | None = None) -> None:
        effort, judge = game.engine.effort, shipped_value_network(game.engine)
        budget = effort.budget if budget is None else budget
        if not (is_whole(budget) and 1 <= budget <= MAX_BUDGET):
            raise InputError(f"a search budget is from 1 to {MAX_BUDGET} (found {budget!r})")
        self._judge, self._limits = judge or ValueNetwork(), Limits()
        self._limits.budget, self._limits.margin = int(budget), effort.margin
        self._limits.for_allies = not game.cooperative
        self._limits.horizon = effort.horizon if judge else MAX_BUDGET
        self._origin = game, budget

    def __reduce__(self) -> tuple[Any, ...]:
        return SearchAgent, self._origin

    def act(self, view: View) -> int:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        game, search = view.game, _searcher(view.game.engine)
        return call(search, view.record, game.content, view.action_mask, self._judge, self._limits)
