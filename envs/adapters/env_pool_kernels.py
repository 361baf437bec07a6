"""The compiled passes of an `EnvPool`."""

import ctypes
import functools
from typing import Annotated, Any

from turncoat.adapters.extras_kernels import extras_kernels
from turncoat.compiler.language import (
    as_bytes,
    clear,
    copy,
    entry,
    part,
    prefetch,
    rule,
    splitmix,
    take_next,
)
from turncoat.compiler.records import Array, Record, f32, flag, i8, i16, i64
from turncoat.core.engine import C, Engine, S
from turncoat.core.event_store import EventRow
from turncoat.core.events import Event, Log
from turncoat.core.kernels import ALL_WELL, BLOCK, Legal, MaskRow, specialiser, steps
from turncoat.core.legal import packing
from turncoat.core.seeds import next_seed

NO_BLOCK = -1
CLEARED = 8
"""Observations that are cleared at once, just before they are written. That brings them into the
cache without reading their old values, as a prefetch would."""


class Shard(Record):
    """The blocks of games that are one thread's, until another runs out and helps.

    `next[0]` is the first not yet taken. The rest keeps two threads off one cache line.
    """

    first: i64
    stop: i64
    next: Annotated[Array[i64], 14]


@rule
def next_block(shards: Array[Shard], thread: int) -> int:
    """Take one of a thread's own blocks, or else another's. `NO_BLOCK` if all are taken."""
    for turn in range(len(shards)):
        shard = shards[(thread + turn) % len(shards)]
        block = take_next(shard.next)
        if block < shard.stop:
            return block
    return NO_BLOCK


class PoolKernels:
    def __init__(self, engine: Engine[Any, Any]) -> None:
        one, bits = steps(engine), packing(len(engine.action_names))
        here = specialiser(engine)
        start, advance, reward = one.start_row, one.advance_row, one.reward_of
        fill_mask, fill_values = one.fill_mask, one.fill_values
        fill_extras = extras_kernels(engine).fill
        pack, allows, pick = bits.pack, bits.allows, bits.pick
        # Each pass prefetches a little. All at once would stall, and then leave the memory idle.
        half = ctypes.sizeof(engine.state) // 2

        @here
        @entry
        def pack_masks(masks: Array[MaskRow], legal: Array[Legal]) -> None:
            for row, mask in enumerate(masks):
                pack(mask, legal[row])

        @here
        @entry
        def sample(legal: Array[Legal], actions: Array[i64], seed: int) -> None:
            """A random legal action for each game, or 0 if it is over."""
            for row in range(len(legal)):
                actions[row] = pick(legal[row], splitmix(seed, row))

        @here
        @entry
        def prepare(
            legal: Array[Legal], ended: Array[flag], actions: Array[i64], shards: Array[Shard]
        ) -> int:
            """Get ready for `step`, and give the row of the first illegal action."""
            for shard in shards:
                shard.next[0] = shard.first
            for row, action in enumerate(actions):
                if not (allows(legal[row], action) or ended[row]):
                    return row
            return ALL_WELL

        @here
        @entry
        def step(
            content: C,
            log: Log,
            events: Array[Event],
            lengths: Array[i64],
            shards: Array[Shard],
            thread: int,
            scale: Array[f32],
            states: Array[S],
            masks: Array[MaskRow],
            legal: Array[Legal],
            seeds: Array[i64],
            ended: Array[flag],
            actions: Array[i64],
            seats: Array[i64],
            rewards: Array[f32],
            payouts: Array[f32],
            rows: Array[i64],
            truth_scale: Array[f32],
            vectors: Array[f32],
            roles: Array[i8],
            lines: Array[EventRow],
            filled: Array[i16],
            counts: Array[i64],
            observations: Array[f32],
            shown_masks: Array[MaskRow],
        ) -> None:
            """Act in each game, or deal the next if it has ended, and write all that follows.

            `rows` counts the games if there are extras to write, and is empty otherwise.
            """
            last, size = len(states) - 1, len(scale)
            while True:
                block = next_block(shards, thread)
                if block == NO_BLOCK:
                    break
                top, end = block * BLOCK, min((block + 1) * BLOCK, len(states))
                for row in range(top, end):
                    prefetch(part(as_bytes(states[min(row + BLOCK, last)]), 0, half))
                    state = states[row]
                    acting, players = state.seat, state.players
                    if ended[row]:
                        seeds[row] = next_seed(seeds[row])
                        start(content, log, events, lengths, row, players, state, seeds[row])
                    elif not state.done:
                        advance(content, log, events, lengths, row, state, actions[row])
                    if state.done or ended[row]:
                        for seat in range(players):
                            paid = reward(content, state, seat) if state.done else 0.0
                            payouts[row * players + seat] = paid
                    seats[row], ended[row] = state.seat, state.done
                    rewards[row] = payouts[row * players + acting]
                for row in range(top, end):
                    prefetch(part(as_bytes(states[min(row + BLOCK, last)]), half, half))
                    fill_mask(content, masks[row], states[row])
                for row in range(top, end):
                    if (row - top) % CLEARED == 0:
                        clear(part(observations, row * size, min(CLEARED, end - row) * size))
                    pack(masks[row], legal[row])
                    copy(shown_masks[row], masks[row])
                    shown = part(observations, row * size, size)
                    fill_values(content, scale, shown, states[row], seats[row])
                if len(rows):
                    some = part(rows, top, end - top)
                    fill_extras(
                        content,
                        events,
                        lengths,
                        states,
                        some,
                        seats,
                        truth_scale,
                        vectors,
                        roles,
                        lines,
                        filled,
                        counts,
                    )

        self.pack_masks, self.sample, self.prepare, self.step = pack_masks, sample, prepare, step


pool_kernels = functools.cache(PoolKernels)
