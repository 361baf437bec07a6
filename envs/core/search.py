"""The `search` agent: Monte Carlo search over the deals that fit a seat's view.

Each sample is a resampled game, in which every candidate action is tried and `expert` then plays
all seats to the end. Candidates meet the same deals and dice, the worse half is dropped each time
the samples double, and the best replaces `expert`'s own choice only on clear evidence. The players
in a sample see only their own views of it, so no rollout profits from knowing the deal.
"""

import functools
import math
from typing import Any

from turncoat.core.agents import Agent, CompiledAgent
from turncoat.core.engine import Bot, C, Engine, Mask, S, whim_bits
from turncoat.core.errors import InputError
from turncoat.core.events import Log
from turncoat.core.game import Game
from turncoat.core.kernels import bot_rows, specialiser, steps
from turncoat.core.records import Array, f64, i64
from turncoat.core.rules import entry, local, local_floats, local_ints, rule, splitmix
from turncoat.core.state import View, is_whole

DEFAULT_BUDGET = 30_000
MAX_BUDGET = 10**9
FIRST_CUT = 8
EVIDENCE = 1.5
"""How many standard errors a candidate must be ahead of `expert`'s choice."""


@rule
def _keep_better_half(candidates: Array[i64], count: int, gains: Array[f64]) -> int:
    """Sort the candidates, best first, and return how many stay."""
    for end in range(1, count):
        place = end
        while place > 0 and gains[candidates[place]] > gains[candidates[place - 1]]:
            candidates[place], candidates[place - 1] = candidates[place - 1], candidates[place]
            place -= 1
    kept = (count + 1) // 2
    while kept > 0 and gains[candidates[kept - 1]] < 0:
        kept -= 1
    return kept


@functools.cache
def search_bot(engine: Engine[Any, Any], budget: int) -> Bot[Any, Any]:
    here, one = specialiser(engine), steps(engine)
    imagine, fill_mask, advance, reward = one.imagine, one.fill_mask, one.advance, engine.reward
    expert = engine.bots["expert"]
    decide = bot_rows(engine, expert).decide
    state_class: Any = engine.state
    mask_holder, actions = one.mask_holder, len(engine.action_names)

    @here
    @rule
    def rollout(view: S, content: C, log: Log, action: int, seed: int) -> tuple[float, int]:
        """The deciding seat's reward in one sampled game, and how many decisions that took."""
        state, seen, mask = local(state_class), local(state_class), local(mask_holder).items
        imagine(content, state, view, view.seat, seed)
        state.bot_seed = seed >> 32
        advance(content, log, state, action)
        while not state.done:
            fill_mask(content, mask, state)
            advance(content, log, state, decide(content, seen, state, mask))
        return reward(state, content, view.seat), state.decisions - view.decisions

    @here
    @entry
    def search(view: S, content: C, mask: Mask) -> int:
        usual = expert(view, content, mask)
        candidates, count = local_ints(actions), 0
        for action, legal in enumerate(mask):
            if legal and action != usual:
                candidates[count] = action
                count += 1

        log, gains, squares = local(Log), local_floats(actions), local_floats(actions)
        key, samples, spent, cut = whim_bits(view), 0, 0, FIRST_CUT
        while count > 0 and spent < budget:
            seed = splitmix(key, samples)
            base, length = rollout(view, content, log, usual, seed)
            spent += length
            for place in range(count):
                action = candidates[place]
                result, length = rollout(view, content, log, action, seed)
                spent += length
                gains[action] += result - base
                squares[action] += (result - base) ** 2
            samples += 1
            if samples == cut:
                count, cut = _keep_better_half(candidates, count, gains), 2 * cut

        if _keep_better_half(candidates, count, gains) == 0:
            return usual
        best = candidates[0]
        return best if gains[best] > EVIDENCE * math.sqrt(squares[best]) else usual

    return search


class SearchAgent(Agent):
    """Searches with about `budget` simulated decisions for each real one."""

    def __init__(self, game: Game, budget: int | None = None) -> None:
        budget = DEFAULT_BUDGET if budget is None else budget
        if not (is_whole(budget) and 1 <= budget <= MAX_BUDGET):
            raise InputError(f"a search budget is from 1 to {MAX_BUDGET} (found {budget!r})")
        self._compiled = CompiledAgent(search_bot(game.engine, int(budget)))

    def act(self, view: View) -> int:
        return self._compiled.act(view)
