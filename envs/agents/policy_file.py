"""The policy file. Its tensors' names start `ROLE.actor.` or `ROLE.critic.`, and go on:

- for `mlp`, `DEPTH.weights` and `DEPTH.bias`, in half precision;
- for `gru`, those and `embedding`, `from_event.0.*` and `from_state.0.*`;
- for a user's class, as in its module's `state_dict`. An `ActorCritic` is all under `actor`.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, model_validator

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
from turncoat.files.reading import read_json
from turncoat.files.schema import Name, Schema, validate
from turncoat.files.tensors import MAX_BYTES, check_finite, read_tensors, write_tensors

VERSION = 3
PLAN_FILE, PROGRESS_FILE = "run.json", "progress.csv"
MAX_WIDTH = 2048
MAX_HIDDEN_LAYERS = 6


class Traits(Schema):
    """Of one role's network, as `Network` has them."""

    guide: Name | None
    team: bool
    believes: bool


Roles = Annotated[dict[Literal["loyal", "traitor"], Traits], Field(min_length=1)]


class About(Schema):
    """A policy file's metadata.

    Attributes:
        layout: The `layout_hash` of the game that it was trained on.
        sample: Whether it draws its action, rather than taking the likeliest.
        network: A built-in kind, or the user's class.
        arguments: For that class's constructor.
        cases: How many of the cases in `cases.py` its critics have.
        training: How it was made. Its play does not depend on this.
    """

    format: Literal["turncoat-policy"] = "turncoat-policy"
    version: int = VERSION
    game: Name
    layout: Name
    roles: Roles
    sample: bool
    network: Literal["mlp", "gru"] | NetworkCode = "mlp"
    arguments: dict[str, Any] = Field(default_factory=dict)
    cases: Literal[6, 32] = 6
    training: dict[str, Any]

    @model_validator(mode="before")
    @classmethod
    def _from_version_2(cls, data: Any) -> Any:
        """It listed the roles, which had one guide, and left the other traits to the recipe."""
        if not isinstance(roles := data.get("roles"), list):
            return data
        recipe = data["training"].get("recipe") if isinstance(data.get("training"), dict) else None
        recipe, data = recipe if isinstance(recipe, dict) else {}, dict(data)
        traits = {"team": recipe.get("team_reward") is True, "believes": recipe.get("belief") != 0}
        traits["guide"] = data.pop("guide", None)
        return data | {"roles": dict.fromkeys(map(str, roles), traits)}


def describe(networks: Mapping[Role, Network], **known: Any) -> About:
    """The metadata of these networks. What they cannot tell is `known`."""
    actor, critic, *_ = next(iter(networks.values()))
    found: dict[str, Any] = {"network": "gru" if isinstance(actor, RecurrentTower) else "mlp"}
    if blueprint := getattr(actor, "blueprint", None):
        found = {"network": blueprint.code, "arguments": blueprint.arguments}
    found["cases"] = critic.widths[-1] // 2
    found["roles"] = {
        role.name.lower(): {name: getattr(network, name) for name in Traits.model_fields}
        for role, network in networks.items()
    }
    return About.model_validate(known | found)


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


def _read_modules(
    code: NetworkCode, tensors: dict[str, np.ndarray], role: str, about: About, game: Game
) -> tuple[AnyTower, AnyTower]:
    from turncoat.agents.networks.module_tower import ModuleTower, WholeActor, WholeCritic
    from turncoat.agents.networks.modules import Blueprint

    blueprint = Blueprint(code, game, about.arguments)
    actor, critic = (take_within(tensors, f"{role}.{name}.") for name in ("actor", "critic"))
    if blueprint.whole:
        (whole := WholeActor(blueprint, actor)).module.eval()
        return whole, WholeCritic(whole)
    towers = ModuleTower(blueprint, actor), ModuleTower(blueprint, critic)
    for tower, outputs in zip(towers, _outputs(about, game), strict=True):
        if tower.widths[-1:] != [outputs]:
            raise InputError(f"its last layer should have {outputs} units")
        tower.module.eval()
    return towers


def _outputs(about: About, game: Game) -> tuple[int, int]:
    return len(game.action_names) + 1, 2 * about.cases


def networks_of(
    tensors: dict[str, np.ndarray], about: About, game: Game, origin: str
) -> dict[Role, Network]:
    """Take each role's network out of `tensors`. For a user's network, this runs its code."""
    game = game.shortened(game.layouts[about.layout])

    def towers(role: str) -> Any:
        if isinstance(code := about.network, NetworkCode):
            try:
                with contained():
                    return _read_modules(code, tensors, role, about, game)
            except (Exception, SystemExit) as error:
                cause = describe_failure(error)
                raise InputError(f"{origin}: cannot build {code.name}: {cause}") from error
        read = _read_recurrent if about.network == "gru" else read_tower
        return [
            read(tensors, f"{role}.{name}", game.observation_size, outputs, origin)
            for name, outputs in zip(("actor", "critic"), _outputs(about, game), strict=True)
        ]

    return {
        Role[role.upper()]: Network(*towers(role), **dict(traits))
        for role, traits in about.roles.items()
    }


def stored_tensors(networks: Mapping[Role, Network], about: About) -> dict[str, np.ndarray]:
    """Built-in networks are stored in half precision."""
    tensors = tensors_of(networks)
    if isinstance(about.network, str):
        return {name: tensor.astype(np.float16) for name, tensor in tensors.items()}
    if (size := sum(tensor.nbytes for tensor in tensors.values())) > MAX_BYTES:
        limit = f"a policy file holds at most {MAX_BYTES // 2**20:,}"
        raise InputError(f"{about.network.name}'s weights take {size // 2**20:,} MB, and {limit}")
    return tensors


def write_policy(
    path: str | os.PathLike[str], networks: Mapping[Role, Network], about: About
) -> None:
    if isinstance(about.network, NetworkCode):
        about = about.model_copy(update={"network": about.network.moved(Path())})
    write_tensors(path, stored_tensors(networks, about), about.model_dump(mode="json"))


def read_policy(
    path: str | os.PathLike[str], game: Game, run_code: bool = False
) -> tuple[dict[Role, Network], About]:
    tensors, described = read_tensors(path, "policy", VERSION, finite=False)
    about = validate(About, described, str(path))
    if about.game != game.name:
        raise InputError(f"{path} was trained on {about.game}, not {game.name}")
    if about.layout not in game.layouts:
        raise InputError(
            f"{path} was trained on another layout of {game.name}'s observations and actions "
            f"({about.layout}, not {game.layout_hash}); use the revision and the release that "
            "made it, or retrain"
        )
    for guide in {traits.guide for traits in about.roles.values()} - {None, *baseline_names(game)}:
        raise InputError(f"{path} leans on {guide!r}, which is no baseline of {game.name}")
    if isinstance(about.network, str):
        check_finite(tensors, path)
        if any(tensor.dtype != np.float16 for tensor in tensors.values()):
            raise InputError(f"{path}: a policy's tensors should all be float16")
    elif not run_code:
        runs = f"playing {path} runs the code of its network, {about.network.name}"
        raise InputError(f"{runs}; if you trust it, write torch:{path}")
    elif not os.path.isabs(about.network.path):
        about = about.model_copy(update={"network": about.network.moved(_imports(Path(path)))})
    networks = networks_of(tensors, about, game, str(path))
    if tensors:
        raise InputError(f"{path} holds an unknown tensor, {min(tensors)!r}")
    return networks, about


def _imports(file: Path) -> Path:
    """Where a network's own modules are: as its run recorded, or else beside the policy file."""
    plan = file.with_name(PLAN_FILE)
    recorded = read_json(plan).get("imports") if plan.exists() else None
    return Path(
        recorded if isinstance(recorded, str) and os.path.isdir(recorded) else file.parent
    ).absolute()
