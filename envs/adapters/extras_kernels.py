"""The compiled extras. Each output has a place for every game, or is empty if nobody asked."""

import functools
from typing import Any

from turncoat.compiler.language import clear, entry, part, prefetch, rule
from turncoat.compiler.records import Array, f32, i8, i16, i64
from turncoat.core.engine import C, Engine, S
from turncoat.core.event_store import EventRow, gather, prefetch_newest
from turncoat.core.events import Event
from turncoat.core.kernels import specialiser
from turncoat.core.true_state import vector_writer

LIKELY_LINES = 16


@rule
def clear_stale(lines: Array[EventRow], count: int, stale: int) -> None:
    """Zero what follows `count` events: the `stale` ones, and any that a caller wrote over."""
    for number in range(count, len(lines)):
        line = lines[number]
        if number >= stale and line[0] | line[1] | line[2] | line[3] | line[4] | line[5] == 0:
            return
        clear(line)


class ExtrasKernels:
    def __init__(self, engine: Engine[Any, Any]) -> None:
        here, write_vector, role = specialiser(engine), vector_writer(engine), engine.role

        @here
        @entry
        def fill(
            content: C,
            events: Array[Event],
            lengths: Array[i64],
            states: Array[S],
            rows: Array[i64],
            seats: Array[i64],
            scale: Array[f32],
            vectors: Array[f32],
            roles: Array[i8],
            lines: Array[EventRow],
            filled: Array[i16],
            counts: Array[i64],
        ) -> None:
            """`filled` says how many of a game's `lines` hold events, before and after.

            Most of the time goes in waiting for memory, so each pass fetches what comes next.
            """
            size, width, last = len(scale), len(lines) // len(states), len(states) - 1
            for row in rows:
                state = states[row]
                if width:
                    prefetch_newest(events, lengths, row)
                    prefetch(part(lines, row * width, min(filled[row] + LIKELY_LINES, width)))
                if len(vectors):
                    prefetch(part(vectors, min(row + 1, last) * size, size))
                    write_vector(content, scale, part(vectors, row * size, size), state)
                for seat in range(state.players if len(roles) else 0):
                    roles[row * state.players + seat] = role(state, content, seat)
            for row in part(rows, 0, len(rows) if width else 0):
                own = part(lines, row * width, width)
                counts[row], _ = gather(events, lengths, row, seats[row], False, own)
                clear_stale(own, counts[row], filled[row])
                filled[row] = min(counts[row], width)

        self.fill = fill


extras_kernels = functools.cache(ExtrasKernels)
