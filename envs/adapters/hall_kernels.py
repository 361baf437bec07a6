"""The compiled passes of a `Hall`. Each takes a range of rows, so that threads can share them."""

import functools
from typing import Any

from turncoat.core.engine import C, Engine, S
from turncoat.core.events import Log
from turncoat.core.kernels import ALL_WELL, MaskRow, Values, specialiser, steps
from turncoat.core.records import Array, f32, flag, i64
from turncoat.core.rules import copy, entry, prefetch, splitmix
from turncoat.core.seeds import next_seed

BLOCK = 32
"""Games that go through each pass together, so that its code and their states both stay cached."""


class HallKernels:
    def __init__(self, engine: Engine[Any, Any]) -> None:
        here, one = specialiser(engine), steps(engine)
        start, advance, pick_legal = one.start, one.advance, one.pick_legal
        fill_mask, fill_values, reward = one.fill_mask, one.fill_values, engine.reward

        @here
        @entry
        def sample(
            masks: Array[MaskRow], actions: Array[i64], seed: int, first: int, stop: int
        ) -> None:
            """A random legal action for each game, or 0 if it is over."""
            for row in range(first, stop):
                actions[row] = pick_legal(masks[row], splitmix(seed, row))

        @here
        @entry
        def find_illegal(
            masks: Array[MaskRow], ended: Array[flag], actions: Array[i64], first: int, stop: int
        ) -> int:
            for row in range(first, stop):
                action, mask = actions[row], masks[row]
                if not (ended[row] or (0 <= action < len(mask) and mask[action])):
                    return row
            return ALL_WELL

        @here
        @entry
        def step(
            content: C,
            log: Log,
            scale: Array[f32],
            states: Array[S],
            masks: Array[MaskRow],
            seeds: Array[i64],
            ended: Array[flag],
            actions: Array[i64],
            seats: Array[i64],
            rewards: Array[f32],
            payouts: Array[f32],
            observations: Array[Values],
            shown_masks: Array[MaskRow],
            first: int,
            stop: int,
        ) -> None:
            """Act in each game, or deal the next if it has ended, and write all that follows."""
            for top in range(first, stop, BLOCK):
                end = min(top + BLOCK, stop)
                for row in range(top, end):
                    prefetch(states[min(row + 2, stop - 1)])
                    state = states[row]
                    acting, players = state.seat, state.players
                    if state.done:
                        seeds[row] = next_seed(seeds[row])
                        start(content, log, players, state, seeds[row])
                    else:
                        advance(content, log, state, actions[row])
                    if state.done or ended[row]:
                        for seat in range(players):
                            paid = reward(state, content, seat) if state.done else 0.0
                            payouts[row * players + seat] = paid
                    seats[row], ended[row] = state.seat, state.done
                    rewards[row] = payouts[row * players + acting]
                for row in range(top, end):
                    fill_mask(content, masks[row], states[row])
                    copy(shown_masks[row], masks[row])
                for row in range(top, end):
                    fill_values(content, scale, observations[row], states[row], seats[row])

        self.sample, self.find_illegal, self.step = sample, find_illegal, step


hall_kernels = functools.cache(HallKernels)
