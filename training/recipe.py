"""The settings of a training run."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from turncoat.agents.policy_file import MAX_HIDDEN_LAYERS, MAX_WIDTH
from turncoat.compiler.simd import LANES
from turncoat.files.reading import read_toml
from turncoat.files.schema import Name, Schema, validate

SHIPPED = Path(__file__).parent / "recipes"

Share = Annotated[float, Field(ge=0, le=1)]
Part = Annotated[float, Field(ge=0.01, le=1)]
Weight = Annotated[float, Field(ge=0, le=100)]
Rate = Annotated[float, Field(gt=0, le=0.1)]
Widths = Annotated[
    list[Annotated[int, Field(gt=0, le=MAX_WIDTH, multiple_of=LANES)]],
    Field(min_length=1, max_length=MAX_HIDDEN_LAYERS),
]


def _setting(default: Any, meaning: str, **limits: Any) -> Any:
    return Field(default, description=meaning, **limits)


class Recipe(Schema):
    """A pair of numbers is a schedule: a straight line from the end of cloning to the last step."""

    version: Literal[1] = _setting(1, "The recipe format")
    steps: int = _setting(1_000_000, "Decisions to learn from, cloning included", ge=1, le=10**13)
    seed: int = _setting(0, "Fixes the first weights and every game", ge=0, lt=2**63)
    games: int = _setting(256, "Whole games played before each update", ge=1, le=2**16)
    mix: list[dict[str, Any]] = _setting(
        [{}],
        "Sets of game options that share those games equally. Options that you give come first",
        min_length=1,
        max_length=64,
    )

    actor: Widths = _setting([128, 128], f"The actor's hidden layers, in multiples of {LANES}")
    critic: Widths = _setting([128, 64], "The critic's hidden layers")
    guided: bool = _setting(False, "Whether the policy also consults `expert` when it plays")
    trust: Weight = _setting(3.0, "If so, the first bonus to the logit of `expert`'s action")
    sample: bool = _setting(False, "Whether the saved policy draws its action, or takes the best")

    cloning_steps: int = _setting(0, "Steps that imitate `expert` first; at most half of all", ge=0)
    cloning_rate: Rate = _setting(2e-3, "The learning rate while cloning")
    learning_rate: tuple[Rate, Rate] = _setting((5e-4, 2e-5), "The actor's learning rate")
    critic_rate: tuple[Rate, Rate] = _setting((1e-3, 1e-4), "The critic's learning rate")
    entropy: tuple[Weight, Weight] = _setting((0.01, 0.003), "The weight of the entropy bonus")
    belief: Weight = _setting(0.1, "The weight of the belief head's loss")
    batch_size: int = _setting(2048, "Decisions in each gradient step", ge=2, le=2**20)
    epochs: int = _setting(1, "Passes over each update's decisions", ge=1, le=100)
    actor_share: Part = _setting(
        1.0, "The share of foregone decisions that the actor trains on; it gets all doubtful ones"
    )
    critic_share: Part = _setting(1.0, "The share of decisions that the critic trains on")
    clip_range: Share = _setting(0.2, "PPO's clipping range")
    gae_lambda: Share = _setting(0.8, "How far advantages look ahead")
    value_lambda: Share = _setting(0.9, "How far the critic's targets look ahead")
    team_reward: bool = _setting(False, "Pay each seat the mean result of the seats of its role")
    team_credit: bool = _setting(False, "In a cooperative game, treat all seats as one player")

    league: dict[Name, Weight] = _setting(
        {"expert": 0.4, "greedy": 0.05, "current": 0.35, "past": 0.2},
        "The odds that the other role is each baseline or, with `both`, `current` or `past`",
    )
    snapshots: int = _setting(8, "Past versions to keep, evenly spaced over the run", ge=1, le=100)
    checkpoint_seconds: float = _setting(60, "The time between checkpoints", ge=0)

    @model_validator(mode="after")
    def _has_opponents(self) -> Self:
        if not sum(self.league.values()):
            raise ValueError("league: give at least one opponent a weight above 0")
        return self

    @property
    def imitates(self) -> bool:
        return self.guided or self.cloning_steps > 0

    def changed(self, changes: Mapping[str, Any], origin: str) -> "Recipe":
        return validate(Recipe, self.model_dump() | dict(changes), origin)

    def with_file(self, path: str | os.PathLike[str]) -> "Recipe":
        """This recipe, with the settings that a TOML file holds."""
        return self.changed(read_toml(path), str(path))


def shipped_recipe(game: str, role: str) -> Recipe:
    """The recipe for a game and a role, or the plain defaults if none ships."""
    file = SHIPPED / f"{game}-{role}.toml"
    return Recipe().with_file(file) if file.exists() else Recipe()
