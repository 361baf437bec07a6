"""The compiled passes of an `Actor`. `count` games are waiting, and `kept` decisions are stored."""

import functools
from typing import Any

from turncoat.agents.networks.mlp import Moment, draw
from turncoat.agents.networks.sparse import Column, Term, list_rows
from turncoat.compiler.language import entry, lowest_bit, part, prefetch, without_lowest
from turncoat.compiler.records import Array, f32, i32, i64, u8
from turncoat.core.engine import C, Engine, S
from turncoat.core.events import Log
from turncoat.core.kernels import BLOCK, Legal, MaskRow, specialiser, steps
from turncoat.core.legal import WORD_BITS, packing
from turncoat.training.experience import Decision

UNCHOSEN = -1


@functools.cache
def look_at(engine: Engine[Any, Any]) -> Any:
    one, bits = steps(engine), packing(len(engine.action_names))
    advance, fill_mask, fill_counts = one.advance, one.fill_mask, one.fill_counts
    pack, options, pick = bits.pack, bits.options, bits.pick

    @specialiser(engine)
    @entry
    def look(
        content: C,
        log: Log,
        states: Array[S],
        masks: Array[MaskRow],
        seats: Array[i64],
        chosen: Array[i64],
        rows: Array[i64],
        moments: Array[Moment],
        legal: Array[Legal],
        counts: Array[u8],
    ) -> int:
        """Take the chosen actions and forced ones, and list the games where `seats` must choose."""
        count = observed = 0
        size = len(counts) // len(states)
        for row, state in enumerate(states):
            ahead = min(row + 2, len(states) - 1)
            if chosen[ahead] != UNCHOSEN:
                prefetch(states[ahead])
            action, chosen[row] = chosen[row], UNCHOSEN
            while not state.done and seats[row] >> state.seat & 1:
                if action == UNCHOSEN:
                    pack(masks[row], legal[count])
                    if options(legal[count]) > 1:
                        rows[count], moment = row, moments[count]
                        moment[0], moment[1] = state.bot_seed, state.seat
                        moment[2] = state.decisions
                        count += 1
                        break
                    action = pick(legal[count], 0)
                advance(content, log, state, action)
                fill_mask(content, masks[row], state)
                action = UNCHOSEN
            if count - observed == BLOCK or row == len(states) - 1:
                for place in range(observed, count):
                    shown = part(counts, place * size, size)
                    fill_counts(content, shown, states[rows[place]], moments[place][1])
                observed = count
        return count

    return look


@entry
def note(
    usual: Array[u8],
    legend: Array[Column],
    spare: Array[u8],
    counts: Array[u8],
    words: int,
    legal: Array[i64],
    trust_column: int,
    term_bounds: Array[i64],
    terms: Array[Term],
    bounds: Array[i64],
    columns: Array[i32],
    kept: int,
    count: int,
) -> None:
    """Write out what `look` found."""
    list_rows(counts, usual, legend, spare, terms, part(term_bounds, kept, count + 1))
    for place in range(count):
        row = kept + place
        written = bounds[row]
        for word, bits in enumerate(part(legal, place * words, words)):
            while bits:
                columns[written] = word * WORD_BITS + lowest_bit(bits)
                written, bits = written + 1, without_lowest(bits)
        columns[written], bounds[row + 1] = trust_column, written + 1


@entry
def take_legal(
    scores: Array[f32],
    bounds: Array[i64],
    columns: Array[i32],
    outputs: Array[f32],
    kept: int,
    count: int,
) -> None:
    """From all of a network's outputs, those for the rows that `note` wrote."""
    for row in range(count):
        own = part(outputs, row * (len(outputs) // count), len(outputs) // count)
        for place in range(bounds[kept + row], bounds[kept + row + 1]):
            scores[place - bounds[kept]] = own[columns[place]]


@entry
def choose(
    scores: Array[f32],
    guided: bool,
    sample: bool,
    advice: Array[i64],
    rows: Array[i64],
    moments: Array[Moment],
    chosen: Array[i64],
    decisions: Array[Decision],
    bounds: Array[i64],
    columns: Array[i32],
    kept: int,
    count: int,
) -> None:
    """Draw an action for each of those rows."""
    own = part(bounds, kept, count + 1)
    for place, decision in enumerate(part(decisions, kept, count)):
        legal = part(columns, own[place], own[place + 1] - own[place] - 1)
        logits = part(scores, own[place] - own[0], len(legal) + 1)
        for option in range(len(legal) if guided else 0):
            if legal[option] == advice[place]:
                logits[option] += logits[len(legal)]
        decision.action, decision.log_prob = draw(logits, legal, moments[place], sample)
        decision.game, decision.seat = rows[place], moments[place][1]
        decision.advice = advice[place]
        chosen[rows[place]] = decision.action
