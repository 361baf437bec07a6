"""The compiled steps that every game shares, built on the functions of its `Engine`."""

import functools
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

import numpy as np

from turncoat.compiler.language import F, as_bytes, clear, copy, entry, local, part, rule, splitmix
from turncoat.compiler.records import Array, R, Record, f32, i8, i64, u8
from turncoat.core.dice import reseed
from turncoat.core.engine import C, Engine, Mask, S
from turncoat.core.event_store import keep
from turncoat.core.events import ACTION_BASE, DECIDED, Event, Log, check_fit, emit
from turncoat.core.legal import packing
from turncoat.core.seeds import SeedUse

ALL_WELL = -1
ILLEGAL = -1
single: Any = np.float32
ONE = single(1)

BLOCK = 32
"""Games that go through each pass together, so that its code and their states both stay cached."""

# Rows whose lengths differ from game to game.
MaskRow = TypeVar("MaskRow", bound=Array[int])
Legal = TypeVar("Legal", bound=Array[int])


def specialiser(
    engine: Engine[Any, Any], more: Mapping[Any, Any] | None = None
) -> Callable[[F], F]:
    """A decorator that gives the type variables in a rule's annotations one game's types."""
    bound: dict[Any, Any] = {
        S: engine.state,
        C: engine.content,
        R: engine.summary,
        MaskRow: Annotated[Array[i8], len(engine.action_names)],
        Legal: Annotated[Array[i64], packing(len(engine.action_names)).words],
        **(more or {}),
    }

    def specialise(function: F) -> F:
        vars(function)["bound"] = bound
        return function

    return specialise


def holder(kind: Any) -> Any:
    """A record class whose one field, `items`, has this annotation. It suits `local`."""
    return type("Holder", (Record,), {"__annotations__": {"items": kind}})


class Steps:
    """Rules for one game at a time."""

    def __init__(self, engine: Engine[Any, Any]) -> None:
        here = specialiser(engine)
        reset, write_mask, apply = engine.reset, engine.write_mask, engine.apply
        observe, conceal, redeal = engine.observe, engine.conceal, engine.redeal
        reward, role = engine.reward, engine.role
        observation: Any = engine.observation
        self.mask_holder = mask_holder = holder(Annotated[Array[i8], len(engine.action_names)])

        @here
        @entry
        def start(content: C, log: Log, players: int, state: S, seed: int) -> None:
            clear(state)
            reseed(state.dice, seed)
            state.players = players
            state.bot_seed = splitmix(seed, SeedUse.BOTS) >> 32
            log.count = 0
            reset(state, content, log)
            check_fit(log.count)

        @here
        @entry
        def fill_mask(content: C, mask: Mask, state: S) -> None:
            clear(mask)
            if not state.done:
                write_mask(state, content, mask)

        @here
        @rule
        def advance(content: C, log: Log, state: S, action: int) -> None:
            state.decisions += 1
            low, high = action % ACTION_BASE, action // ACTION_BASE
            emit(log, DECIDED, state.seat, low, high, 0, 0, 1 << state.seat)
            apply(state, content, log, action)

        @here
        @rule
        def start_row(
            content: C,
            log: Log,
            events: Array[Event],
            lengths: Array[i64],
            row: int,
            players: int,
            state: S,
            seed: int,
        ) -> None:
            """`start` for a game of a batch, whose events are kept if the log is on."""
            start(content, log, players, state, seed)
            if log.on:
                lengths[row] = 0
                keep(log, events, lengths, row)

        @here
        @rule
        def advance_row(
            content: C,
            log: Log,
            events: Array[Event],
            lengths: Array[i64],
            row: int,
            state: S,
            action: int,
        ) -> None:
            log.count = 0
            advance(content, log, state, action)
            if log.on:
                keep(log, events, lengths, row)

        @here
        @entry
        def try_action(content: C, log: Log, state: S, action: int) -> int:
            """Take the action and give the number of its events, or else give `ILLEGAL`."""
            mask = local(mask_holder).items
            fill_mask(content, mask, state)
            if not (0 <= action < len(mask) and mask[action]):
                return ILLEGAL
            log.count = 0
            advance(content, log, state, action)
            check_fit(log.count)
            return log.count

        @here
        @rule
        def fill_counts(content: C, counts: Array[u8], state: S, seat: int) -> None:
            seen = local(observation)
            observe(state, content, seat, seen)
            copy(counts, as_bytes(seen))

        @here
        @entry
        def count_one(content: C, counts: Array[u8], state: S, seat: int) -> None:
            fill_counts(content, counts, state, seat)

        @here
        @entry
        def fill_values(
            content: C, scale: Array[f32], out: Array[f32], state: S, seat: int
        ) -> None:
            seen = local(observation)
            observe(state, content, seat, seen)
            counts = as_bytes(seen)
            for index in range(len(scale)):
                out[index] = min(single(counts[index]) * single(scale[index]), ONE)

        @here
        @entry
        def fill_both(
            content: C, scale: Array[f32], out: Array[f32], mask: Mask, state: S, seat: int
        ) -> None:
            fill_values(content, scale, out, state, seat)
            if seat == state.seat:
                fill_mask(content, mask, state)
            else:
                clear(mask)

        @here
        @entry
        def reward_of(content: C, state: S, seat: int) -> float:
            """A seat's result in a finished game. A forfeit loses it for the mover's role."""
            if not state.forfeited:
                return reward(state, content, seat)
            return 0.0 if role(state, content, seat) == role(state, content, state.seat) else 1.0

        @here
        @entry
        def role_of(content: C, state: S, seat: int) -> int:
            return role(state, content, seat)

        @here
        @entry
        def look(content: C, view: S, state: S, seat: int) -> None:
            """Make `view` what the seat may know of `state`."""
            copy(view, state)
            conceal(view, content, seat)
            clear(view.dice)

        @here
        @entry
        def imagine(content: C, state: S, view: S, seat: int, seed: int) -> None:
            """Make `state` a whole game that fits the seat's view."""
            copy(state, view)
            reseed(state.dice, seed)
            redeal(state, content, seat)

        self.start, self.fill_mask, self.advance = start, fill_mask, advance
        self.try_action, self.fill_counts, self.fill_values = try_action, fill_counts, fill_values
        self.fill_both, self.look, self.imagine = fill_both, look, imagine
        self.reward_of, self.role_of = reward_of, role_of
        self.start_row, self.advance_row, self.count_one = start_row, advance_row, count_one


steps = functools.cache(Steps)


class Rows:
    """Entries for chosen rows of a batch. The caller has checked that the rows exist."""

    def __init__(self, engine: Engine[Any, Any]) -> None:
        here, one = specialiser(engine), steps(engine)
        start_row, fill_mask, advance_row = one.start_row, one.fill_mask, one.advance_row
        fill_counts, fill_values = one.fill_counts, one.fill_values
        reward, role, summarise = one.reward_of, engine.role, engine.summarise

        @here
        @entry
        def reset(
            content: C,
            log: Log,
            events: Array[Event],
            lengths: Array[i64],
            states: Array[S],
            masks: Array[MaskRow],
            rows: Array[i64],
            seeds: Array[i64],
            players: int,
        ) -> None:
            for place, row in enumerate(rows):
                start_row(content, log, events, lengths, row, players, states[row], seeds[place])
                fill_mask(content, masks[row], states[row])

        @here
        @entry
        def step(
            content: C,
            log: Log,
            events: Array[Event],
            lengths: Array[i64],
            states: Array[S],
            masks: Array[MaskRow],
            rows: Array[i64],
            actions: Array[i64],
        ) -> int:
            """Take all the actions, or else none and return the place of an illegal one."""
            for place, row in enumerate(rows):
                action = actions[place]
                if not (0 <= action < len(masks[row]) and masks[row][action]):
                    return place
            for place, row in enumerate(rows):
                advance_row(content, log, events, lengths, row, states[row], actions[place])
                fill_mask(content, masks[row], states[row])
            return ALL_WELL

        @here
        @entry
        def counts(
            content: C,
            states: Array[S],
            rows: Array[i64],
            seats: Array[i64],
            out: Array[u8],
            scale: Array[f32],
        ) -> None:
            for place, row in enumerate(rows):
                shown = part(out, place * len(scale), len(scale))
                fill_counts(content, shown, states[row], seats[place])

        @here
        @entry
        def values(
            content: C,
            states: Array[S],
            rows: Array[i64],
            seats: Array[i64],
            out: Array[f32],
            scale: Array[f32],
        ) -> None:
            for place, row in enumerate(rows):
                shown = part(out, place * len(scale), len(scale))
                fill_values(content, scale, shown, states[row], seats[place])

        @here
        @entry
        def rewards(content: C, states: Array[S], rows: Array[i64], out: Array[f32]) -> None:
            for place, row in enumerate(rows):
                state = states[row]
                for seat in range(state.players if state.done else 0):
                    out[place * state.players + seat] = reward(content, state, seat)

        @here
        @entry
        def roles(content: C, states: Array[S], rows: Array[i64], out: Array[i8]) -> None:
            for place, row in enumerate(rows):
                state = states[row]
                for seat in range(state.players):
                    out[place * state.players + seat] = role(state, content, seat)

        @here
        @entry
        def summaries(content: C, states: Array[S], rows: Array[i64], out: Array[R]) -> None:
            for place, row in enumerate(rows):
                summarise(states[row], content, out[place])

        self.reset, self.step, self.counts, self.values = reset, step, counts, values
        self.rewards, self.roles, self.summaries = rewards, roles, summaries


rows_of = functools.cache(Rows)
