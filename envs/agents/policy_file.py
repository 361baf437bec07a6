"""The policy file: half-precision tensors named `ROLE.TOWER.LAYER.weights` and `.bias`."""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from turncoat.agents.baselines import baseline_names
from turncoat.agents.networks.mlp import CASES, Network, Tower
from turncoat.agents.networks.stack import Layer
from turncoat.compiler.simd import LANES
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.files.schema import Name, Schema, validate
from turncoat.files.tensors import read_tensors, write_tensors

VERSION = 1
MAX_WIDTH = 2048
MAX_HIDDEN_LAYERS = 6


class About(Schema):
    """A policy file's metadata.

    Attributes:
        layout: The `layout_hash` of the game that it was trained on.
        guide: The baseline whose advice it leans on, or none if it is free-standing.
        sample: Whether it draws its action, rather than taking the likeliest.
        training: How it was made. Nothing depends on this.
    """

    format: Literal["turncoat-policy"] = "turncoat-policy"
    version: int = VERSION
    game: Name
    layout: Name
    roles: Annotated[list[Literal["loyal", "traitor"]], Field(min_length=1, max_length=2)]
    guide: Name | None
    sample: bool
    training: dict[str, Any]


def layout_hash(game: Game) -> str:
    """Changes whenever a number in the observation, or an action's number, means something else."""
    fields = [(field.name, field.size, field.high) for field in game.observation_fields.values()]
    text = json.dumps([game.engine.version, fields, game.action_names])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def tower_tensors(tower: Tower, prefix: str) -> dict[str, np.ndarray]:
    """A tower's layers under the names that `read_tower` looks for."""
    return {
        f"{prefix}.{depth}.{part}": tensor
        for depth, layer in enumerate(tower.layers)
        for part, tensor in layer._asdict().items()
    }


def tensors_of(networks: Mapping[Role, Network]) -> dict[str, np.ndarray]:
    tensors: dict[str, np.ndarray] = {}
    for role, network in networks.items():
        tensors |= tower_tensors(network.actor, f"{role.name.lower()}.actor")
        tensors |= tower_tensors(network.critic, f"{role.name.lower()}.critic")
    return tensors


def read_tower(
    tensors: dict[str, np.ndarray], prefix: str, inputs: int, outputs: int, origin: str
) -> Tower:
    """Take the layers `PREFIX.DEPTH.weights` and `.bias` out of `tensors`, checking every shape."""
    layers: list[Layer] = []
    for depth in range(MAX_HIDDEN_LAYERS + 1):
        weights, bias = (tensors.pop(f"{prefix}.{depth}.{p}", None) for p in Layer._fields)
        if weights is None or bias is None:
            raise InputError(f"{origin}: {prefix}.{depth} needs both weights and a bias")
        last = f"{prefix}.{depth + 1}.weights" not in tensors
        width = outputs if last else bias.size
        if not last and (width % LANES or not 0 < width <= MAX_WIDTH):
            allowed = f"a multiple of {LANES} up to {MAX_WIDTH}"
            raise InputError(f"{origin}: {prefix}.{depth} has {width} units, not {allowed}")
        if weights.shape != (inputs, width) or bias.shape != (width,):
            found = f"{prefix}.{depth} has shapes {weights.shape} and {bias.shape}"
            raise InputError(f"{origin}: {found}, not {(inputs, width)} and {(width,)}")
        layers.append(Layer(weights, bias))
        if last:
            return Tower(layers)
        inputs = width
    raise InputError(f"{origin}: {prefix} has more than {MAX_HIDDEN_LAYERS} hidden layers")


def network_of(
    tensors: dict[str, np.ndarray], role: Role, guide: str | None, game: Game, origin: str
) -> Network:
    """Take one role's network out of `tensors`."""
    name, inputs = role.name.lower(), game.observation_size
    actor = read_tower(tensors, f"{name}.actor", inputs, len(game.action_names) + 1, origin)
    return Network(actor, read_tower(tensors, f"{name}.critic", inputs, 2 * CASES, origin), guide)


def write_policy(
    path: str | os.PathLike[str], networks: Mapping[Role, Network], about: About
) -> None:
    halved = {name: tensor.astype(np.float16) for name, tensor in tensors_of(networks).items()}
    write_tensors(path, halved, about.model_dump(mode="json"))


def read_policy(path: str | os.PathLike[str], game: Game) -> tuple[dict[Role, Network], About]:
    tensors, described = read_tensors(path, "policy", VERSION)
    about = validate(About, described, str(path))
    if about.game != game.name:
        raise InputError(f"{path} was trained on {about.game}, not {game.name}")
    if about.layout != layout_hash(game):
        raise InputError(
            f"{path} was trained on another layout of {game.name}'s observations and actions "
            f"({about.layout}, not {layout_hash(game)}); use the release that made it, or retrain"
        )
    if about.guide is not None and about.guide not in baseline_names(game):
        raise InputError(f"{path} leans on {about.guide!r}, which is no baseline of {game.name}")
    if any(tensor.dtype != np.float16 for tensor in tensors.values()):
        raise InputError(f"{path}: a policy's tensors should all be float16")
    roles = [Role[name.upper()] for name in about.roles]
    networks = {role: network_of(tensors, role, about.guide, game, str(path)) for role in roles}
    if tensors:
        raise InputError(f"{path} holds an unknown tensor, {min(tensors)!r}")
    return networks, about
