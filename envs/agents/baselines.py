"""`random`, and each game's compiled rule-based bots."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.bot_kernels import NO_HORIZON, NoStyle, bot_rows, horizon_of
from turncoat.compiler.language import entry, local_ints
from turncoat.compiler.native import call
from turncoat.compiler.records import Record, from_bytes
from turncoat.core.batch import Batch, whole_numbers
from turncoat.core.engine import Bot, C, Engine, Mask, S, bot_random_bits
from turncoat.core.kernels import specialiser
from turncoat.core.legal import packing
from turncoat.core.social import social_of
from turncoat.core.spec import GameSpec
from turncoat.core.state import State, View
from turncoat.errors import InputError, suggestion


class CompiledAgent(Agent):
    """Runs a game's baseline of this name. A styled one plays `style`, or else its default."""

    needs_events = False

    def __init__(self, game: GameSpec, name: str, style: Record | None = None) -> None:
        engine = game.engine
        self.bot: Any
        if name in engine.styled_bots:
            self.bot = engine.styled_bots[name]
            self.style = self.bot.read(None) if style is None else style
        else:
            self.bot = random_bot(engine) if name == "random" else engine.bots[name]
            self.style = NoStyle()
        self._origin = game, name

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (*self._origin, bytes(self.style))  # type: ignore[arg-type]

    def act(self, view: View) -> int:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        think = bot_rows(view.game.engine, self.bot).think
        return int(call(think, view.record, view.game.content, view.action_mask, self.style))

    def suspicion(self, view: View) -> Sequence[float] | None:
        """For each seat, the chance that it is a traitor; or `None` if this bot has no belief."""
        social = social_of(view.game.narrator)
        return social.suspicion(view.drawn_record(), view.seat, self._origin[1], self.style)

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        kernel = bot_rows(batch.game.engine, self.bot).choose
        with batch.lock:
            rows = batch.checked(rows)
            if batch.done[rows].any():
                raise InputError("a finished game has nothing to decide")
            actions = np.empty(len(rows), np.int64)
            call(kernel, batch.game.content, self.style, batch.states, batch.masks, rows, actions)
        return actions

    def play(self, batch: Batch, seats: np.ndarray) -> int:
        return self._play(batch, seats, NO_HORIZON)

    def play_until(self, batch: Batch, seats: np.ndarray, turns: np.ndarray) -> int:
        return self._play(batch, seats, horizon_of(batch, turns))

    def _play(self, batch: Batch, seats: np.ndarray, horizon: np.ndarray) -> int:
        seats = whole_numbers(seats, batch.size, "seats").astype(np.uint8)
        kernel, taken = bot_rows(batch.game.engine, self.bot).play, 0
        with batch.lock:
            while True:
                games = *batch.store.ready(), batch.states, batch.masks
                taken += int(call(kernel, batch.game.content, self.style, *games, seats, horizon))
                if not batch.store.is_full():
                    return taken

    def play_alone(self, state: State, seats: int) -> None:
        while not state.done and seats >> state.seat & 1:
            state.run(bot_rows(state.game.engine, self.bot).play_alone, self.style, seats)


@functools.cache
def random_bot(engine: Engine[Any, Any]) -> Bot[Any, Any]:
    masks = packing(len(engine.action_names))
    pack, pick, words = masks.pack, masks.pick, masks.words

    @specialiser(engine)
    @entry
    def random(view: S, content: C, mask: Mask) -> int:
        legal = local_ints(words)
        pack(mask, legal)
        return pick(legal, bot_random_bits(view))

    return random


def _restore(game: GameSpec, name: str, style: bytes) -> CompiledAgent:
    styled = game.engine.styled_bots.get(name)
    return CompiledAgent(game, name, from_bytes(styled.style, style) if styled else None)


def baseline_names(game: GameSpec) -> list[str]:
    names = ["random", *game.engine.bots]
    for name, bot in game.engine.styled_bots.items():
        names += [name, *(f"{name}:{style}" for style in bot.styles)]
    return names


def usual_baseline(game: GameSpec) -> str:
    """The one that stands in where nobody is named."""
    return "expert" if "expert" in game.engine.bots else "random"


def baseline(game: GameSpec, name: str) -> CompiledAgent:
    """`random`, or one of the game's rule-based bots: `BOT`, `BOT:STYLE` or `BOT:file.toml`."""
    word, colon, style = name.partition(":")
    styled = game.engine.styled_bots.get(word) if colon else None
    if styled and (style in styled.styles or is_style_file(style)):
        given = style if style in styled.styles else Path(style)
        return CompiledAgent(game, word, styled.read(given))
    if name not in baseline_names(game):
        raise InputError(f"there is no baseline {name!r}; {suggestion(name, baseline_names(game))}")
    return CompiledAgent(game, name)


def is_style_file(style: str) -> bool:
    return style.lower().endswith(".toml")
