"""Dealing games that fit a view, with the traitor where the viewer suspects."""

import functools
from typing import Any

import numpy as np

from turncoat.compiler.language import copy, entry, local_floats, local_ints, part, rule, splitmix
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, f64, i64
from turncoat.core.engine import MAX_PLAYERS, C, Engine, Role, S
from turncoat.core.events import NOBODY
from turncoat.core.kernels import MaskRow, specialiser, steps
from turncoat.errors import InputError

PATIENCE = 256
"""A suspect that is a traitor in none of this many deals is taken to be surely loyal."""
_ROUNDING = 1e-6


def checked_suspicion(given: Any, players: int) -> np.ndarray | None:
    """A chance for each seat; or `None` for that, or for an empty list."""
    if given is None:
        return None
    try:
        chances = np.array(given.tolist() if hasattr(given, "tolist") else given, np.float64)
    except (TypeError, ValueError):
        chances = np.array(np.nan)
    if chances.shape == (0,):
        return None
    if chances.shape != (players,) or not (abs(chances - 0.5) <= 0.5 + _ROUNDING).all():
        raise InputError(
            f"suspicion should give a chance from 0 to 1 for each of {players} seats, "
            f"not {given!r:.80}"
        )
    return chances.clip(0, 1)


@rule
def _draw(odds: Array[f64], bits: int) -> int:
    """A place, as likely as its odds; or `NOBODY` if all are 0."""
    total, drawn = 0.0, NOBODY
    for place, each in enumerate(odds):
        total += each
        if splitmix(bits, place) / 2.0**63 * total < each:
            drawn = place
    return drawn


@functools.cache
def _dealer(engine: Engine[Any, Any]) -> Any:
    here, one, role = specialiser(engine), steps(engine), engine.role
    imagine, fill_mask = one.imagine, one.fill_mask

    @here
    @rule
    def fits(content: C, state: S, seat: int, chances: Array[f64], suspect: int) -> bool:
        """The viewer's own seat, as the suspect, stands for no traitor at all."""
        if role(state, content, seat) == Role.TRAITOR:
            return True
        for other, chance in enumerate(chances):
            if role(state, content, other) == Role.TRAITOR:
                if suspect == seat or chance == 0:
                    return False
            elif other == suspect and suspect != seat:
                return False
        return True

    @here
    @rule
    def deal(
        content: C,
        state: S,
        view: S,
        seat: int,
        chances: Array[f64],
        cleared: Array[int],
        seed: int,
    ) -> bool:
        """`cleared` marks the suspects that earlier deals have shown to be impossible."""
        odds, nobody = part(local_floats(MAX_PLAYERS), 0, len(chances)), 1.0
        for other, chance in enumerate(chances):
            odds[other], nobody = chance, nobody - chance
        if len(chances):
            odds[seat] = nobody if nobody > _ROUNDING else 0.0
        for attempt in range(len(chances)):
            bits = splitmix(seed, attempt)
            suspect = _draw(odds, bits)
            if suspect == NOBODY:
                break
            for number in range(0 if cleared[suspect] else PATIENCE):
                imagine(content, state, view, seat, splitmix(bits, MAX_PLAYERS + number))
                if fits(content, state, seat, chances, suspect):
                    return True
            odds[suspect], cleared[suspect] = 0.0, 1
        imagine(content, state, view, seat, seed)
        return len(chances) == 0 or role(state, content, seat) == Role.TRAITOR

    @here
    @entry
    def deal_rows(
        content: C,
        view: S,
        seat: int,
        chances: Array[f64],
        seeds: Array[i64],
        rows: Array[i64],
        states: Array[S],
        masks: Array[MaskRow],
    ) -> bool:
        fitted, cleared = True, local_ints(MAX_PLAYERS)
        for place, row in enumerate(rows):
            if place and seeds[place] == seeds[place - 1]:
                copy(states[row], states[rows[place - 1]])
                copy(masks[row], masks[rows[place - 1]])
            else:
                fitted &= deal(content, states[row], view, seat, chances, cleared, seeds[place])
                fill_mask(content, masks[row], states[row])
        return fitted

    return deal_rows


def deal_samples(
    view: Any,
    chances: np.ndarray | None,
    seeds: np.ndarray,
    rows: np.ndarray,
    states: np.ndarray,
    masks: np.ndarray,
) -> bool:
    """Fill these `rows` from a `View`. Gives whether any deal fits the `chances`.

    Each deal draws one suspect by them, or nobody by what they leave of 1, and is dealt again until
    it agrees. If none can, it is as the rules would deal it.
    """
    game = view.game
    known = game.content, view.record, view.seat, np.zeros(0) if chances is None else chances
    return bool(call(_dealer(game.engine), *known, seeds, rows, states, masks))


def misfit(chances: np.ndarray | None) -> InputError:
    return InputError(f"suspicion {chances} gives no chance to any deal that fits this view")
