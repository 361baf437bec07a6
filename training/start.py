"""Fitting a recipe to its run: to a user's network, and to the policy that it starts from."""

from collections.abc import Mapping
from typing import Any

from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from turncoat.agents.networks.mlp import Network
from turncoat.agents.networks.modules import ActorCritic
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.networks.widening import known_inputs
from turncoat.agents.policy import Policy
from turncoat.agents.policy_file import tensors_of
from turncoat.agents.user_code import blaming
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.opponents import Opponent, built_in
from turncoat.training.recipe import LEARNERS_OWN, Recipe

USERS_CLASSES = ActorCritic, BaseFeaturesExtractor
SHAPE = ("network", "network_args", "memory", "actor", "critic")
NOT_FOR_AN_ACTOR_CRITIC = (
    *("network", "memory", "actor", "critic", "guided", "trust"),
    *("critic_rate", "belief", "actor_share", "critic_share", "teacher_bonus"),
)


def is_whole(code: NetworkCode | None) -> bool:
    """Whether it is an `ActorCritic`, and not a features extractor or a built-in network."""
    if code is None:
        return False
    with blaming(f"loading {code.name}"):
        kind = code.load()
    if not issubclass(kind, USERS_CLASSES):
        raise InputError(
            f"{code.name} should be a subclass of ActorCritic or BaseFeaturesExtractor"
        )
    return issubclass(kind, ActorCritic)


def fitted_to_network(recipe: Recipe, code: NetworkCode | None) -> Recipe:
    """A setting that this kind of network has no use for must be at its default."""
    kind = f"{code.name}, a features extractor" if code else recipe.network
    unused: tuple[str, ...] = "value_weight", "network" if code else "network_args"
    if whole := is_whole(code):
        kind, unused = "an ActorCritic, which is the whole network", NOT_FOR_AN_ACTOR_CRITIC
    defaults = {key: getattr(Recipe(), key) for key in unused}
    recipe = recipe.unless_given(defaults)
    for stage in recipe.each_stage():
        for own in (stage.for_role(role.name.lower()) for role in Role):
            for key in (key for key in unused if getattr(own, key) != defaults[key]):
                raise InputError(f"{key} does not apply to {kind}; leave that setting out")
            built_in = [own] * (not code) + [stage.for_exploiter()] * (whole or not code)
            if not all(each.actor and each.critic for each in built_in):
                raise InputError(f"actor, critic: {own.network} needs at least one hidden layer")
    return recipe


def has_exploiters(recipe: Recipe) -> bool:
    return any(stage.exploiters and stage.league.get("current") for stage in recipe.each_stage())


def alike(one: Network, other: Network) -> bool:
    """Whether a learner that plays as one can take over the other's weights."""
    shapes = [
        {name: tensor.shape for name, tensor in tensors_of({Role.LOYAL: each}).items()}
        for each in (one, other)
    ]
    return shapes[0] == shapes[1] and one.guide == other.guide


class Start:
    """The networks of a policy that a run's learners begin as.

    Attributes:
        networks: For those of the run's roles that it plays. Any other role starts afresh.
        rival: Its network for the other role, if exploiters can begin as that.
        code: The class of its network, if that is a user's.
        cases: How many its critics have.
    """

    def __init__(self, policy: Any, game: Game, roles: tuple[Role, ...]) -> None:
        try:
            self.source = source = Opponent(policy, game)
            agent = source.agent
        except InputError as error:
            raise InputError(f"start: {error}") from None
        if not isinstance(agent, Policy):
            kinds = "a run folder, a policy file, torch:RUN or trained"
            raise InputError(f"start: {source.label} has no weights to start from; give {kinds}")
        self.networks: Mapping[Role, Network] = {
            role: agent.networks_for(game)[role] for role in roles if role in agent.networks
        }
        if not self.networks:
            raise InputError(f"start: {source.label} cannot play the {roles[0].name.lower()} role")
        first, self._all_roles = next(iter(self.networks.values())), {*roles} <= {*self.networks}
        code = first.actor.blueprint.code if hasattr(first.actor, "blueprint") else None
        self.code = code if code and issubclass(code.load(), USERS_CLASSES) else None
        if (known := known_inputs(first)) != game.observation_size:
            raise InputError(
                f"start: {source.label}'s own network reads {known:,} values, and this game shows "
                f"{game.observation_size:,}; train on the revision that it was made for"
            )
        other = {k: each for k, each in agent.networks_for(game).items() if k not in roles}
        self.rival = other if built_in(other) and not code else {}
        self.cases = first.critic.widths[-1] // 2

    def fitted(self, recipe: Recipe, code: NetworkCode | None) -> Recipe:
        """Each role that it plays gets its shape and its guide, and no cloning."""
        label, needs = self.source.label, {}
        if code and (self.code is None or self.code.name != code.name):
            raise InputError(f"start: {label}'s network is not {code.name}")
        for role, network in self.networks.items():
            name = role.name.lower()
            own, needs[name] = recipe.for_role(name), self._shape(network)
            for key, value in needs[name].items():
                applies = self._all_roles or key not in LEARNERS_OWN or key in getattr(recipe, name)
                if applies and key in own.model_fields_set and getattr(own, key) != value:
                    differs = f"{label}'s {key} is {value}, not {getattr(own, key)}"
                    raise InputError(f"start: {differs}; leave that setting out")
            needs[name] |= {} if "cloning_steps" in own.model_fields_set else {"cloning_steps": 0}
        changes = {}
        for name, shape in needs.items():
            for key, value in shape.items():
                shared = self._all_roles and all(each.get(key) == value for each in needs.values())
                changes[key if shared or key not in LEARNERS_OWN else f"{name}.{key}"] = value
        changes |= self._for_exploiters(recipe)
        fitted = recipe.changed(changes | {"stages": recipe.stages}, f"start: {label}")
        return fitted.as_if_not_given({"stages"} - recipe.model_fields_set)

    def _for_exploiters(self, recipe: Recipe) -> dict[str, Any]:
        """They take the shape of its other role, unless they were given one of their own."""
        if not (self.rival and has_exploiters(recipe)):
            return {}
        (network,) = self.rival.values()
        shape = {key: value for key, value in self._shape(network).items() if key in LEARNERS_OWN}
        given = recipe.exploiter if "exploiter" in recipe.model_fields_set else {}
        if any(given.get(key, value) != value for key, value in shape.items()):
            return {}
        shape["cloning_steps"] = given.get("cloning_steps", 0)
        return {f"exploiter.{key}": value for key, value in shape.items()}

    def _shape(self, network: Network) -> dict[str, Any]:
        actor: Any = network.actor
        shape: dict[str, Any] = {"network": "mlp", "guided": network.guide is not None}
        shape |= {"teacher": network.guide} if network.guide else {}
        if not is_whole(self.code):
            shape |= {"actor": actor.widths[:-1], "critic": network.critic.widths[:-1]}
        if self.code:
            shape["network_args"] = dict(actor.blueprint.arguments)
        elif actor.remembers:
            width = actor.gru.width if hasattr(actor, "gru") else actor.module.memory_size
            shape |= {"network": "gru", "memory": width}
        return shape
