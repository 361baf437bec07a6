"""The policy file. Its tensors' names start `ROLE.actor.` or `ROLE.critic.`, and go on:

- for `mlp`, `DEPTH.weights` and `DEPTH.bias`, in half precision;
- for `gru`, those and `embedding`, `from_event.0.*` and `from_state.0.*`;
- for a user's network, as in the `state_dict` of an `ExtractorNetwork`.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from turncoat.agents.baselines import baseline_names
from turncoat.agents.networks.gru import EMBEDDING, GATES, Gru, RecurrentTower
from turncoat.agents.networks.histories import VOCABULARY
from turncoat.agents.networks.mlp import AnyTower, Network, Tower
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.networks.stack import Layer
from turncoat.agents.user_code import contained, describe_failure
from turncoat.compiler.simd import LANES
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.files.schema import Name, Schema, validate
from turncoat.files.tensors import read_tensors, write_tensors

VERSION = 2
MAX_WIDTH = 2048
MAX_HIDDEN_LAYERS = 6
USERS_TENSORS = ".extractor."
"""In the names of a user's own tensors, which may hold counts, flags or infinities."""


class About(Schema):
    """A policy file's metadata.

    Attributes:
        layout: The `layout_hash` of the game that it was trained on.
        guide: The baseline whose advice it leans on, or none if it is free-standing.
        sample: Whether it draws its action, rather than taking the likeliest.
        network: A built-in kind, or the user's class.
        cases: How many of the cases in `cases.py` its critics have.
        training: How it was made. Its play does not depend on this.
    """

    format: Literal["turncoat-policy"] = "turncoat-policy"
    version: int = VERSION
    game: Name
    layout: Name
    roles: Annotated[list[Literal["loyal", "traitor"]], Field(min_length=1, max_length=2)]
    guide: Name | None
    sample: bool
    network: Literal["mlp", "gru"] | NetworkCode = "mlp"
    cases: Literal[6, 32] = 6
    training: dict[str, Any]

    @property
    def team(self) -> bool:
        recipe = self.training.get("recipe")
        return isinstance(recipe, dict) and recipe.get("team_reward") is True

    @property
    def believes(self) -> bool:
        recipe = self.training.get("recipe")
        return not (isinstance(recipe, dict) and recipe.get("belief") == 0)


def layout_hash(game: Game) -> str:
    """Changes whenever a number in the observation, or an action's number, means something else."""
    fields = [(field.name, field.size, field.high) for field in game.observation_fields.values()]
    text = json.dumps([game.engine.version, fields, game.action_names])
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def tower_tensors(tower: Tower, prefix: str) -> dict[str, np.ndarray]:
    return tower.tensors(prefix)


def tensors_of(networks: Mapping[Role, Network]) -> dict[str, np.ndarray]:
    tensors: dict[str, np.ndarray] = {}
    for role, network in networks.items():
        tensors |= network.actor.tensors(f"{role.name.lower()}.actor")
        tensors |= network.critic.tensors(f"{role.name.lower()}.critic")
    return tensors


def take_within(tensors: dict[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    """Take out the tensors whose names start with `prefix`, under the rest of their names."""
    names = [name for name in tensors if name.startswith(prefix)]
    return {name.removeprefix(prefix): tensors.pop(name) for name in names}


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


def _read_recurrent(
    tensors: dict[str, np.ndarray], prefix: str, inputs: int, outputs: int, origin: str
) -> RecurrentTower:
    embedding = tensors.pop(f"{prefix}.embedding", np.zeros(0))
    width = tensors.get(f"{prefix}.from_state.0.bias", np.zeros(0)).size // GATES
    if embedding.shape != (VOCABULARY, EMBEDDING) or width % LANES or not 0 < width <= MAX_WIDTH:
        needs = (
            f"an embedding of shape {(VOCABULARY, EMBEDDING)}, and units in multiples of {LANES}"
        )
        raise InputError(f"{origin}: {prefix}'s GRU needs {needs}")
    gates = [
        read_tower(tensors, f"{prefix}.{name}", size, GATES * width, origin).layers
        for name, size in (("from_event", EMBEDDING), ("from_state", width))
    ]
    if any(len(layers) > 1 for layers in gates):
        raise InputError(f"{origin}: {prefix}'s GRU has more than one layer")
    tower = read_tower(tensors, prefix, inputs + width, outputs, origin)
    return RecurrentTower(Gru(embedding, gates[0][0], gates[1][0]), tower)


def _read_extractor(
    code: NetworkCode, state: dict[str, np.ndarray], game: Game, outputs: int, origin: str
) -> AnyTower:
    from turncoat.agents.networks.extractor import ExtractorTower

    tower = ExtractorTower(code, game, state)
    if tower.widths[-1:] != [outputs]:
        raise InputError(f"{origin}: {code.name}'s last layer should have {outputs} units")
    try:
        with contained():
            tower.module.eval()
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{origin}: cannot build {code.name}: {describe_failure(error)}"
        ) from error
    return tower


def networks_of(
    tensors: dict[str, np.ndarray], about: About, game: Game, origin: str
) -> dict[Role, Network]:
    """Take each role's network out of `tensors`. For a user's network, this runs its code."""

    def tower(prefix: str, outputs: int) -> AnyTower:
        if isinstance(about.network, NetworkCode):
            state = take_within(tensors, f"{prefix}.")
            return _read_extractor(about.network, state, game, outputs, origin)
        read = _read_recurrent if about.network == "gru" else read_tower
        return read(tensors, prefix, game.observation_size, outputs, origin)

    networks = {}
    for role in about.roles:
        actor = tower(f"{role}.actor", len(game.action_names) + 1)
        critic = tower(f"{role}.critic", 2 * about.cases)
        networks[Role[role.upper()]] = Network(
            actor, critic, about.guide, about.team, about.believes
        )
    return networks


def write_policy(
    path: str | os.PathLike[str], networks: Mapping[Role, Network], about: About
) -> None:
    tensors = tensors_of(networks)
    if isinstance(about.network, str):
        tensors = {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    write_tensors(path, tensors, about.model_dump(mode="json"))


def read_policy(
    path: str | os.PathLike[str], game: Game, run_code: bool = False
) -> tuple[dict[Role, Network], About]:
    tensors, described = read_tensors(path, "policy", VERSION, USERS_TENSORS)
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
    if isinstance(about.network, str):
        if any(tensor.dtype != np.float16 for tensor in tensors.values()):
            raise InputError(f"{path}: a policy's tensors should all be float16")
    elif not run_code:
        runs = f"playing {path} runs the code of its network, {about.network.name}"
        raise InputError(f"{runs}; if you trust it, write torch:{path}")
    networks = networks_of(tensors, about, game, str(path))
    if tensors:
        raise InputError(f"{path} holds an unknown tensor, {min(tensors)!r}")
    return networks, about
