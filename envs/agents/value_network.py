"""The network that estimates a seat's reward from its observation, with `expert` playing on.

`search` uses it to stop its rollouts early. It is a `Tower` like a policy's, saved beside the
game's pack by `python -m turncoat.training.value_network`.
"""

import ctypes
import functools
import math
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from turncoat.agents.networks.forward import all_outputs
from turncoat.agents.networks.mlp import Tower
from turncoat.agents.networks.sparse import Column, Term, legend, list_rows, spare_bytes
from turncoat.agents.networks.stack import Layer
from turncoat.agents.networks.widening import padded
from turncoat.agents.policy_file import read_tower
from turncoat.compiler.language import as_bytes, local, local_ints, part, rule
from turncoat.compiler.records import Array, i64, u8
from turncoat.compiler.simd import Lanes
from turncoat.core.engine import C, Engine, S
from turncoat.core.game import Game
from turncoat.core.kernels import holder, specialiser
from turncoat.core.spec import GameSpec
from turncoat.errors import InputError
from turncoat.files.schema import Name, Schema, validate
from turncoat.files.tensors import read_tensors, write_tensors

VERSION = 1

ValueNetwork = tuple[Array[i64], Array[Lanes], Array[Lanes], Array[Column]]
"""As rules take it: a `Stack`, room for its activations, and how to read each input."""


class _About(Schema):
    format: Literal["turncoat-value"] = "turncoat-value"
    version: int = VERSION
    game: Name
    layout: Name


def value_network_file(engine: Engine[Any, Any]) -> Path:
    """A variant may share its original's pack, but not its value network."""
    return engine.pack_file.with_name(f"value-{engine.name}.safetensors")


def write_value_network(game: Game, tower: Tower) -> None:
    about = _About(game=game.name, layout=game.layout_hash)
    write_tensors(value_network_file(game.engine), tower.tensors("value"), about.model_dump())


def read_value_network(game: Game) -> Tower | None:
    """The game's own, if it has one. It must have been fitted to one of its `layouts`."""
    path = value_network_file(game.engine)
    if not path.exists():
        return None
    tensors, described = read_tensors(path, "value", VERSION)
    about = validate(_About, described, str(path))
    if about.game != game.name or about.layout not in game.layouts:
        raise InputError(
            f"search's value network, {path}, was fitted to another layout of observations and "
            f"actions; run `python -m turncoat.training.value_network {game.name}`"
        )
    known = game.layouts[about.layout]
    return padded(read_tower(tensors, "value", known, 1, str(path)), known, game.observation_size)


def arrays_of(game: GameSpec, tower: Tower | None) -> tuple[np.ndarray, ...]:
    """The parts of a `ValueNetwork`. With no tower, they are of one that is never to be asked."""
    inputs = game.observation_size
    stack = (tower or Tower([Layer(np.zeros((inputs, 1)), np.zeros(1))])).stack
    return *stack, stack.room(), legend(game.scale, np.zeros(inputs, np.uint8))


@functools.cache
def estimator(engine: Engine[Any, Any]) -> Any:
    """A rule that gives a seat's expected reward in a game that is not over."""
    observe, observation = engine.observe, engine.observation
    size = ctypes.sizeof(observation)  # type: ignore[arg-type]
    spare = holder(Annotated[Array[u8], len(spare_bytes(size))])
    sparse_row, output = holder(Annotated[Array[Term], size]), holder(Annotated[Array[Lanes], 1])

    @specialiser(engine)
    @rule
    def estimate(network: ValueNetwork, state: S, content: C, seat: int) -> float:
        widths, lines, activations, columns = network
        counts, zeros = local(observation), as_bytes(local(observation))
        observe(state, content, seat, counts)
        terms, bounds, out = local(sparse_row).items, local_ints(2), local(output).items
        list_rows(as_bytes(counts), zeros, columns, local(spare).items, terms, bounds)
        all_outputs(widths, lines, part(bounds, 0, 1), part(bounds, 1, 1), terms, activations, out)
        return (1 + math.tanh(out[0][0] / 2)) / 2

    return estimate
