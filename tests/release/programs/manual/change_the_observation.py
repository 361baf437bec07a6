import gymnasium
import numpy as np

import turncoat

game = turncoat.Game("dorasure")
places = np.arange(game.observation_size)
kept = np.concatenate(
    [
        places[field.slice]
        for name, field in game.observation_fields.items()
        if name.startswith(("dragon", "heroes[0]"))
    ]
)
env = gymnasium.wrappers.TransformObservation(
    gymnasium.make("turncoat/Dorasure-v0"),
    lambda observation: observation[kept],
    gymnasium.spaces.Box(0, 1, kept.shape),
)
assert 1 < len(env.reset(seed=0)[0]) < game.observation_size

import dataclasses
from typing import Annotated

from turncoat.compiler.language import entry
from turncoat.compiler.records import Record, u8
from turncoat.core.observations import Shown
from turncoat.dorasure.content import Content
from turncoat.dorasure.engine import ENGINE
from turncoat.dorasure.observation import Observation, observe
from turncoat.dorasure.state import State


class Timed(Record):
    usual: Observation
    turns: Annotated[u8, Shown(60, "Turns begun so far")]


@entry
def observe_timed(state: State, content: Content, seat: int, seen: Timed) -> None:
    observe(state, content, seat, seen.usual)
    seen.turns = min(state.turns, 255)


turncoat.register(
    dataclasses.replace(ENGINE, name="timed-dorasure", observation=Timed, observe=observe_timed)
)
assert turncoat.Game("timed-dorasure").new(seed=0).view().field("turns") == 1
