"""The settings of a training run."""

import itertools
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from turncoat.agents.policy_file import MAX_HIDDEN_LAYERS, MAX_WIDTH
from turncoat.compiler.simd import LANES
from turncoat.errors import suggestion
from turncoat.files.dotted import flattened
from turncoat.files.schema import Name, Schema, validate
from turncoat.training.recipe_files import REMOVED, TABLES, VERSION, file_changes, typed_changes

SHIPPED = Path(__file__).parent / "recipes"
EXPLOITERS_TRUST = 5.5
"""With less, an exploiter that has cloned nothing blunders too often to win, and so to learn."""
LEARNERS_OWN = (
    *("actor", "critic", "teacher", "guided", "trust", "sharpness", "batch_size", "epochs"),
    *("cloning_steps", "cloning_rate", "cloning_batch_size", "learning_rate", "critic_rate"),
    *("entropy", "anchor", "belief", "actor_share", "critic_share", "gae_lambda", "value_lambda"),
    "shaping_scale",
)
"""The settings in which one learner may differ. The rest describe the games that all play."""
WHOLE_RUN = (
    *("version", "seed", "stages", "network", "network_args", "memory", "actor", "critic"),
    *("loyal", "traitor", "backend", "threads", "eval_every", "eval_games", "checkpoint_seconds"),
)
"""The settings that no stage may change."""


def _constant_if_single(ends: Any) -> Any:
    return ends if isinstance(ends, list | tuple) else (ends, ends)


def _no_flag(number: Any) -> Any:
    if isinstance(number, bool):
        raise ValueError("true and false are not allowed here")
    return number


def _dotted(table: Any) -> Any:
    """TOML reads `colony.morale = 1` as a table within a table."""
    return flattened(table) if isinstance(table, Mapping) else table


Share = Annotated[float, Field(ge=0, le=1)]
Part = Annotated[float, Field(ge=0.01, le=1)]
Weight = Annotated[float, Field(ge=0, le=100), BeforeValidator(_no_flag)]
Rate = Annotated[float, Field(gt=0, le=0.1)]
Rates = Annotated[tuple[Rate, Rate], BeforeValidator(_constant_if_single)]
Weights = Annotated[tuple[Weight, Weight], BeforeValidator(_constant_if_single)]
Width = Annotated[int, Field(gt=0, le=MAX_WIDTH, multiple_of=LANES)]
Widths = Annotated[list[Width], Field(max_length=MAX_HIDDEN_LAYERS)]
SignedWeight = Annotated[float, Field(ge=-100, le=100), BeforeValidator(_no_flag)]
Potential = Annotated[dict[Name, SignedWeight], BeforeValidator(_dotted)]


def _setting(default: Any, meaning: str, **limits: Any) -> Any:
    return Field(default, description=meaning, **limits)


class Recipe(Schema):
    """The settings of a run: `Recipe(steps=10**6, network="gru", learning_rate=3e-4)`.

    A pair of numbers is a schedule: a straight line from the end of cloning to the last step of
    the stage. One number is a constant schedule.

    A setting that was given is honoured or refused. Any other gives way to what the run needs,
    such as the shape of the policy that it starts from.
    """

    version: Annotated[Literal[1, 2, 3], AfterValidator(lambda _: VERSION)] = _setting(
        VERSION, "The recipe format"
    )
    steps: int = _setting(1_000_000, "Decisions to learn from, cloning included", ge=1, le=10**13)
    stages: list[dict[str, Any]] = _setting(
        [], "Each changes settings of the one before, for its own `steps`", max_length=32
    )
    seed: int = _setting(0, "Fixes the first weights and every game", ge=0, lt=2**63)
    games: int = _setting(256, "Whole games played before each update", ge=1, le=2**16)
    mix: list[dict[str, Any]] = _setting(
        [{}],
        "Sets of game options that share those games equally. Options that you give come first",
        min_length=1,
        max_length=64,
    )

    network: Literal["mlp", "gru"] = _setting("mlp", "The network, unless you give a class")
    network_args: dict[Name, JsonValue] = _setting({}, "Keywords for your class's constructor")
    memory: Width = _setting(64, f"The units of the GRU, in multiples of {LANES}")
    actor: Widths = _setting([128, 128], f"The actor's hidden layers, in multiples of {LANES}")
    critic: Widths = _setting([128, 64], "The critic's hidden layers")
    teacher: Name = _setting("expert", "The baseline for cloning, guidance, anchor and evaluation")
    guided: bool = _setting(False, "Whether the policy also consults the teacher when it plays")
    trust: Weight = _setting(3.0, "If so, the first bonus to the logit of the teacher's action")
    sample: bool = _setting(False, "Whether the saved policy draws its action, or takes the best")

    cloning_steps: int = _setting(0, "Steps that imitate the teacher; at most half of all", ge=0)
    cloning_rate: Rate = _setting(2e-3, "The learning rate while cloning, until it fades")
    cloning_batch_size: int = _setting(1024, "Decisions in each of its steps", ge=2, le=2**20)
    sharpness: float = _setting(
        1.0, "Imitation fits the logits divided by this, so that play is less random", ge=1, le=10
    )
    learning_rate: Rates = _setting((5e-4, 2e-5), "The actor's learning rate")
    critic_rate: Rates = _setting((1e-3, 1e-4), "The critic's learning rate")
    value_weight: Weight = _setting(1.0, "For an `ActorCritic`, the weight of the value loss")
    entropy: Weights = _setting((0.01, 0.003), "The weight of the entropy bonus")
    anchor: Weights = _setting((0.0, 0.0), "The weight of the imitation loss after cloning")
    teacher_bonus: Weight = _setting(
        0.0, "Above 0, the anchor is the first policy, with this on the teacher's logit"
    )
    belief: Weight = _setting(0.1, "The weight of the belief head's loss")
    batch_size: int = _setting(2048, "Decisions in each gradient step", ge=2, le=2**20)
    shard_size: int = _setting(2048, "Those of them that one core takes", ge=2, le=2**20)
    epochs: int = _setting(1, "Passes over each update's decisions", ge=1, le=100)
    actor_share: Part = _setting(
        1.0, "The least chance that the actor trains on a decision which it was nearly sure of"
    )
    critic_share: Part = _setting(1.0, "The share of decisions that the critic trains on")
    clip_range: Share = _setting(0.2, "PPO's clipping range")
    max_grad_norm: float = _setting(0.5, "A longer gradient is scaled down to this", gt=0)
    gae_lambda: Share = _setting(0.8, "The λ of generalised advantage estimation")
    value_lambda: Share = _setting(0.9, "The λ of the critic's TD(λ) targets")
    team_reward: bool = _setting(False, "Pay each seat the mean result of the seats of its role")
    team_credit: bool = _setting(False, "In a cooperative game, treat all seats as one player")
    shaping: Potential = _setting({}, "The weight of each observation field in the potential")
    partial_credit: Potential = _setting({}, "The weight of each in what a loss still pays")
    shaping_scale: Weights = _setting((1.0, 0.0), "What both of those are multiplied by")
    loyal: dict[Name, Any] = _setting({}, "Where that role differs in shape, imitation or rates")
    traitor: dict[Name, Any] = _setting({}, "The same for the traitor")

    league: dict[Name, Weight] = _setting(
        {"expert": 0.4, "greedy": 0.05, "current": 0.35, "past": 0.2},
        "The odds that the other role is each built-in agent, or its `current` or a `past` learner",
    )
    exploiters: int = _setting(
        0, "With one role: best responses to train in turn, each from the best so far", ge=0, le=100
    )
    exploiter: dict[Name, Any] = _setting({}, "Where they differ in shape, imitation or rates")
    snapshots: int = _setting(
        8, "Past versions of the learners to keep, evenly spaced", ge=1, le=100
    )
    partners: dict[Name, Weight] = _setting(
        {}, "The odds of each built-in agent, or `past`, as a partner"
    )
    partner_share: Part = _setting(
        0.5, "With partners, the chance that they get each seat of the learner's role, but for one"
    )

    eval_every: int = _setting(0, "Decisions between evaluations. With 0 there are none", ge=0)
    eval_games: int = _setting(1000, "The deals of each, for each role", ge=1, le=2**16)
    backend: Literal["auto", "torch"] = _setting(
        "auto", "With `auto`, sparse kernels stand in for a network that they equal"
    )
    threads: int = _setting(1, "Torch's threads. Another number rounds differently", ge=1, le=1024)
    games_at_once: int = _setting(
        256, "Games that your own network or opponent plays side by side", ge=1, le=2**16
    )
    checkpoint_seconds: float = _setting(60, "The time between checkpoints", ge=0)

    @model_validator(mode="before")
    @classmethod
    def _no_removed_setting(cls, data: Any) -> Any:
        for key in data.keys() & REMOVED if isinstance(data, Mapping) else ():
            raise ValueError(f"{key} is no longer a setting; leave it out")
        return data

    @model_validator(mode="after")
    def _has_valid_parts(self) -> Self:
        if not sum(self.league.values()):
            raise ValueError("league: give at least one opponent a weight above 0")
        for name in ("loyal", "traitor", "exploiter"):
            for key in (table := getattr(self, name)).keys() - LEARNERS_OWN:
                hint = suggestion(key, LEARNERS_OWN)
                raise ValueError(f"{name}: it cannot have its own {key!r}; {hint}")
            if table:
                table |= validate(Recipe, table, name).model_dump(mode="json", include=set(table))
        if self.stages:
            total = sum(stage.steps for stage in self.each_stage())
            if "steps" in self.model_fields_set and self.steps != total:
                raise ValueError(f"steps: the stages have {total:,} in all; leave this one out")
            vars(self)["steps"] = total
        return self

    def each_stage(self) -> list["Recipe"]:
        """The recipe of each stage. Only the first, or one that says so, begins by cloning."""
        stages = [self.model_copy(update={"stages": []})]
        for number, stage in enumerate(self.stages):
            origin = f"stages[{number}]"
            for key in {key.partition(".")[0] for key in stage} & {*WHOLE_RUN}:
                raise ValueError(f"{origin}: {key} holds for the whole run; put it at the top")
            if "steps" not in stage:
                raise ValueError(f"{origin}: steps is missing; add it")
            changes = {"cloning_steps": 0} | stage if number else stage
            stages.append(stages[-1].changed(changes, origin))
        return stages[1:] or stages

    @property
    def imitates(self) -> bool:
        return self.guided or self.cloning_steps > 0 or any(self.anchor)

    def for_role(self, role: str) -> "Recipe":
        return self.changed(own) if (own := getattr(self, role)) else self

    def for_exploiter(self) -> "Recipe":
        """For one exploiter's share of a stage. It makes few of a game's decisions, and has little
        time, so it takes small batches, and guidance in place of cloning."""
        own = {"guided": self.imitates, "trust": EXPLOITERS_TRUST, "cloning_steps": 0, "anchor": 0}
        share = (self.steps - Phase(self, 0).cloning_steps) // max(self.exploiters, 1)
        own |= {"batch_size": max(self.batch_size // 4, 2), "steps": max(share, 1)}
        return self.changed(own | self.exploiter)

    def changed(self, changes: Mapping[str, Any], origin: str = "the recipe") -> "Recipe":
        """A copy with these settings. A key such as `league.expert` sets one entry of a table.

        Each holds in every stage, and the stages share new `steps` as they shared the old.
        """
        settings, given = self.model_dump(), set(self.model_fields_set)
        for key, value in changes.items():
            name, dot, entry = str(key).partition(".")
            if dot and name in TABLES:
                table = _dotted(settings[name])
                settings[name] = table | {entry: value} if isinstance(table, dict) else table
            else:
                settings[name := key] = value
            given.add(name)
            if "stages" not in changes and key != "steps":
                settings["stages"] = [_overruled(each, key, value) for each in settings["stages"]]
        if settings["stages"] and not ("stages" in changes and "steps" in changes):
            del settings["steps"]
            if "steps" in changes:
                steps = validate(Recipe, {"steps": changes["steps"]}, origin).steps
                settings["stages"] = self._stretched(settings["stages"], steps)
        return Recipe.model_construct(given, **dict(validate(Recipe, settings, origin)))

    def _stretched(self, stages: Sequence[dict[str, Any]], steps: int) -> list[dict[str, Any]]:
        ends = itertools.accumulate((stage.steps for stage in self.each_stage()), initial=0)
        spans = itertools.pairwise(end * steps // self.steps for end in ends)
        return [stage | {"steps": b - a} for stage, (a, b) in zip(stages, spans, strict=True)]

    def unless_given(self, changes: Mapping[str, Any]) -> "Recipe":
        """A copy with those of these settings that were not given."""
        given = self.model_fields_set
        given = given.union(*self.stages) if "stages" in given else given
        free = {key: value for key, value in changes.items() if key not in given}
        return self.changed(free).as_if_not_given(free)

    def as_if_not_given(self, keys: Iterable[str]) -> "Recipe":
        return Recipe.model_construct(self.model_fields_set - set(keys), **dict(self))

    def with_file(self, path: str | os.PathLike[str]) -> "Recipe":
        """This recipe, with the settings that a TOML file holds."""
        return self.changed(file_changes(path, dict(self)), str(path))

    def with_settings(self, lines: Iterable[str]) -> "Recipe":
        """This recipe, with the `KEY=VALUE` of each `--set`."""
        return self.changed(typed_changes(lines), "--set")


def _overruled(stage: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    kept = {k: v for k, v in stage.items() if key not in (k, k.partition(".")[0])}
    return kept | {key: value} if key.partition(".")[0] in kept else kept


class Phase(NamedTuple):
    """A moment of training: the recipe of a stage, and the steps taken in it."""

    recipe: Recipe
    steps: int

    @property
    def cloning_steps(self) -> int:
        return min(self.recipe.cloning_steps, self.recipe.steps // 2)

    @property
    def cloning(self) -> bool:
        return self.steps < self.cloning_steps

    @property
    def progress(self) -> float:
        """From 0 at the end of cloning to 1 at the last step."""
        start = self.cloning_steps
        return min(max(self.steps - start, 0) / (self.recipe.steps - start), 1)

    @property
    def advised(self) -> bool:
        """Whether the teacher is asked about each decision."""
        return self.cloning or self.recipe.guided or any(self.recipe.anchor)

    @property
    def rate(self) -> float:
        """The actor's learning rate. That of cloning fades to a tenth over its last two fifths."""
        if not self.cloning:
            return self.scheduled(self.recipe.learning_rate)
        return self.recipe.cloning_rate * min(0.1 + 2.25 * (1 - self.steps / self.cloning_steps), 1)

    def scheduled(self, ends: tuple[float, float]) -> float:
        return ends[0] + (ends[1] - ends[0]) * self.progress


def shipped_recipe(game: str, role: str) -> Recipe:
    """The recipe for a game and a role, or the plain defaults. No setting counts as given."""
    file = SHIPPED / f"{game}-{role}.toml"
    recipe = Recipe().with_file(file) if file.exists() else Recipe()
    return recipe.as_if_not_given(Recipe.model_fields)
