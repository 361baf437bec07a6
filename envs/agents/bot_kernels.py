"""The compiled loops in which a rule-based bot plays."""

import functools
from typing import Any, TypeVar

import numpy as np

from turncoat.compiler.language import entry, local, local_ints, rule
from turncoat.compiler.records import Array, Record, i64, u8
from turncoat.core.batch import Batch, whole_numbers
from turncoat.core.engine import BaseState, Bot, C, Engine, Mask, S, StyledBot
from turncoat.core.event_store import has_room
from turncoat.core.events import LOG_LENGTH, Event, Log, check_fit
from turncoat.core.kernels import MaskRow, specialiser, steps
from turncoat.core.legal import packing

Style = TypeVar("Style", bound=Record)

NO_HORIZON = np.zeros(0, np.int64)


def horizon_of(batch: Batch, turns: np.ndarray) -> np.ndarray:
    """The `turns` of `Agent.play_until`, as `is_past` reads them."""
    return whole_numbers(np.ravel(turns), batch.size * batch.game.players, "turns")


@rule
def is_past(state: BaseState, row: int, horizon: Array[i64]) -> bool:
    return len(horizon) > 0 and state.turns >= horizon[row * state.players + state.seat]


class NoStyle(Record):
    """What a bot without styles is handed in place of one."""

    unused: u8


def _ignoring_style(engine: Engine[Any, Any], bot: Bot[Any, Any]) -> Any:
    @specialiser(engine)
    @entry
    def think(view: S, content: C, mask: Mask, style: NoStyle) -> int:
        return bot(view, content, mask)

    return think


class BotRows:
    """Entries that run one compiled bot over a batch, showing it concealed states alone."""

    def __init__(self, engine: Engine[Any, Any], bot: Bot[Any, Any] | StyledBot) -> None:
        styled = bot if isinstance(bot, StyledBot) else None
        self.think = think = (
            bot.decide if isinstance(bot, StyledBot) else _ignoring_style(engine, bot)
        )
        here, one = specialiser(engine, {Style: styled.style if styled else NoStyle}), steps(engine)
        look, fill_mask, advance = one.look, one.fill_mask, one.advance
        state_class: Any = engine.state
        mask_holder, advance_row = one.mask_holder, one.advance_row
        bits = packing(len(engine.action_names))
        pack, options, words = bits.pack, bits.options, bits.words

        @here
        @rule
        def decide(content: C, style: Style, view: S, state: S, mask: Mask) -> int:
            look(content, view, state, state.seat)
            action = think(view, content, mask, style)
            if not (0 <= action < len(mask) and mask[action]):
                raise RuntimeError("a compiled bot chose an illegal action")
            return action

        @here
        @entry
        def choose(
            content: C,
            style: Style,
            states: Array[S],
            masks: Array[MaskRow],
            rows: Array[i64],
            out: Array[i64],
        ) -> None:
            view = local(state_class)
            for place, row in enumerate(rows):
                out[place] = decide(content, style, view, states[row], masks[row])

        @here
        @entry
        def play(
            content: C,
            style: Style,
            log: Log,
            events: Array[Event],
            lengths: Array[i64],
            states: Array[S],
            masks: Array[MaskRow],
            seats: Array[u8],
            horizon: Array[i64],
        ) -> int:
            """Play each game while one of its `seats` decides, and its events have room."""
            view, packed = local(state_class), local_ints(words)
            taken = 0
            for row, state in enumerate(states):
                while not state.done and seats[row] >> state.seat & 1:
                    if not has_room(log, events, lengths, row):
                        break
                    if is_past(state, row, horizon):
                        pack(masks[row], packed)
                        if options(packed) > 1:
                            break
                    action = decide(content, style, view, state, masks[row])
                    advance_row(content, log, events, lengths, row, state, action)
                    fill_mask(content, masks[row], state)
                    taken += 1
            return taken

        @here
        @entry
        def play_alone(content: C, log: Log, state: S, style: Style, seats: int) -> None:
            """Play one game while the log surely has room for another step."""
            view, mask = local(state_class), local(mask_holder).items
            log.count = 0
            while not state.done and seats >> state.seat & 1 and log.count < LOG_LENGTH // 4:
                fill_mask(content, mask, state)
                advance(content, log, state, decide(content, style, view, state, mask))
            check_fit(log.count)

        self.specialise = here
        self.decide, self.choose, self.play, self.play_alone = decide, choose, play, play_alone


bot_rows = functools.cache(BotRows)
