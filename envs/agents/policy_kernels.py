"""The compiled loop in which an MLP plays. It takes the very actions that `Policy.choose` would.

Between two turns of a caller, games differ widely in their number of decisions. A loop in Python
would spend most of its calls on the last few games.
"""

import functools
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np

from turncoat.agents.baselines import baseline
from turncoat.agents.bot_kernels import Style, bot_rows, is_past
from turncoat.agents.networks.forward import CHUNK, through_layers
from turncoat.agents.networks.mlp import Network, Tower, draw
from turncoat.agents.networks.sparse import Column, Term, legend, list_counts, spare_bytes
from turncoat.compiler.language import (
    entry,
    local,
    local_ints,
    lowest_bit,
    part,
    rule,
    without_lowest,
)
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, dtype, f32, i32, i64, u8
from turncoat.compiler.simd import LANES, Lanes
from turncoat.core.batch import Batch, whole_numbers
from turncoat.core.engine import C, Engine, Mask, Role, S
from turncoat.core.event_store import has_room
from turncoat.core.events import Event, Log
from turncoat.core.kernels import MaskRow, holder, steps
from turncoat.core.legal import WORD_BITS, packing

BOUNDS = CHUNK + 1


@functools.cache
def _kernel(engine: Engine[Any, Any], guide: Any) -> Any:
    one, bots, actions = steps(engine), bot_rows(engine, guide), len(engine.action_names)
    here, advise, bits = bots.specialise, bots.decide, packing(actions)
    advance_row, fill_mask, count_one = one.advance_row, one.fill_mask, one.count_one
    role_of, pack, options, words = one.role_of, bits.pack, bits.options, bits.words
    pick = bits.pick
    state_class: Any = engine.state
    score_list = holder(Annotated[Array[f32], actions])
    action_list = holder(Annotated[Array[i32], actions])

    @here
    @rule
    def choose(
        content: C,
        style: Style,
        view: S,
        state: S,
        mask: Mask,
        outputs: Array[Lanes],
        guided: bool,
        sample: bool,
    ) -> int:
        """`outputs` begins with the game's line of the last layer's first tile."""
        packed, moment, count = local_ints(words), local_ints(3), 0
        scores, legal = local(score_list).items, local(action_list).items
        pack(mask, packed)
        for word, left in enumerate(packed):
            while left:
                action, left = word * WORD_BITS + lowest_bit(left), without_lowest(left)
                legal[count] = action
                scores[count] = outputs[action // LANES * CHUNK][action % LANES]
                count += 1
        if guided:
            trust = outputs[actions // LANES * CHUNK][actions % LANES]
            advice = advise(content, style, view, state, mask)
            for place in range(count):
                scores[place] += trust if legal[place] == advice else 0.0
        moment[0], moment[1], moment[2] = state.bot_seed, state.seat, state.decisions
        return draw(scores, part(legal, 0, count), moment, sample)[0]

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
        role: int,
        guided: bool,
        sample: bool,
        widths: Array[i64],
        lines: Array[Lanes],
        activations: Array[Lanes],
        zeros: Array[u8],
        columns: Array[Column],
        counts: Array[u8],
        spare: Array[u8],
        terms: Array[Term],
    ) -> int:
        """Play while one of `seats` decides in this role, a chunk of games at a time."""
        view, packed = local(state_class), local_ints(words)
        rows, bounds = local_ints(CHUNK), local_ints(BOUNDS)
        size = widths[len(widths) - 1] // LANES * CHUNK
        outputs = part(activations, len(activations) - size, size)
        taken = count = fresh = 0
        while True:
            # The last chunk's games come first, and fresh ones take the places that they leave.
            held, place, count = count, 0, 0
            while count < CHUNK and (place < held or fresh < len(states)):
                row = rows[place] if place < held else fresh
                place, fresh = place + 1, max(fresh, row + 1)
                state = states[row]
                while not state.done and seats[row] >> state.seat & 1:
                    if role_of(content, state, state.seat) != role:
                        break
                    if not has_room(log, events, lengths, row):
                        break
                    pack(masks[row], packed)
                    if options(packed) > 1:
                        if not is_past(state, row, horizon):
                            rows[count], count = row, count + 1
                        break
                    advance_row(content, log, events, lengths, row, state, pick(packed, 0))
                    fill_mask(content, masks[row], state)
                    taken += 1
            if not count:
                return taken
            for place in range(count):
                count_one(content, counts, states[rows[place]], states[rows[place]].seat)
                bounds[place + 1] = list_counts(counts, zeros, columns, spare, terms, bounds[place])
            starts, ends = part(bounds, 0, count), part(bounds, 1, count)
            through_layers(widths, lines, starts, ends, terms, False, activations)
            for place, row in enumerate(part(rows, 0, count)):
                state, own = states[row], part(outputs, place, size - place)
                action = choose(content, style, view, state, masks[row], own, guided, sample)
                advance_row(content, log, events, lengths, row, state, action)
                fill_mask(content, masks[row], state)
            taken += count

    return play


def play_mlps(
    networks: Mapping[Role, Network],
    sample: bool,
    batch: Batch,
    seats: np.ndarray,
    horizon: np.ndarray,
) -> int:
    """Let each network that is an MLP play its role's `seats`. Gives the number of actions."""
    game, size, taken = batch.game, batch.game.observation_size, 0
    seats, zeros = whole_numbers(seats, batch.size, "seats").astype(np.uint8), spare_bytes(size)
    counts, terms = np.empty(size, np.uint8), np.empty(CHUNK * size, dtype(Term))
    scratch = zeros, legend(game.scale, zeros[:size]), counts, spare_bytes(size), terms
    for role, (actor, _, guide, *_) in networks.items():
        if not isinstance(actor, Tower):
            continue
        if (actor.stack.widths[0], actor.widths[-1]) != (size, len(game.action_names) + 1):
            raise ValueError(f"this network was not made for {game.name}")
        bot = baseline(game, guide or "random")
        how = int(role), guide is not None, sample, *actor.stack, actor.stack.room()
        with batch.lock:
            games = *batch.store.ready(), batch.states, batch.masks, seats, horizon
            kernel = _kernel(game.engine, bot.bot)
            taken += int(call(kernel, game.content, bot.style, *games, *how, *scratch))
    return taken
