"""The compiled passes of a `Hall`. Each takes a range of rows, so that threads can share them."""

import functools
from typing import Any

from turncoat.core.engine import C, Engine, S
from turncoat.core.events import Log
from turncoat.core.kernels import ALL_WELL, MaskRow, Values, specialiser, steps
from turncoat.core.records import Array, f32, flag, i64
from turncoat.core.rules import copy, entry, splitmix
from turncoat.core.seeds import next_seed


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
            observations: Array[Values],
            shown_masks: Array[MaskRow],
            seats: Array[i64],
            rewards: Array[f32],
            first: int,
            stop: int,
        ) -> None:
            """Act in each game, or deal the next if it has ended, and write all that follows."""
            for row in range(first, stop):
                state = states[row]
                acting = state.seat
                if state.done:
                    seeds[row] = next_seed(seeds[row])
                    start(content, log, state.players, state, seeds[row])
                else:
                    advance(content, log, state, actions[row])
                fill_mask(content, masks[row], state)
                copy(shown_masks[row], masks[row])
                fill_values(content, scale, observations[row], state, state.seat)
                seats[row], ended[row] = state.seat, state.done
                rewards[row] = reward(state, content, acting) if state.done else 0.0

        self.sample, self.find_illegal, self.step = sample, find_illegal, step


hall_kernels = functools.cache(HallKernels)
