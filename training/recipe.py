"""The settings of a training run."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from turncoat.agents.policy_file import MAX_HIDDEN_LAYERS, MAX_WIDTH
from turncoat.compiler.simd import LANES
from turncoat.errors import InputError, suggestion
from turncoat.files.reading import decode, parse_toml, read_bytes, read_toml
from turncoat.files.schema import Name, Schema, validate

SHIPPED = Path(__file__).parent / "recipes"
VERSION = 2
EXPLOITERS_TRUST = 5.5
"""With less, an exploiter that has cloned nothing blunders too often to win, and so to learn."""
EXPLOITERS_OWN = (
    *("actor", "critic", "guided", "trust", "sharpness", "optimizer", "batch_size", "epochs"),
    *("cloning_steps", "cloning_rate", "cloning_batch_size", "learning_rate", "critic_rate"),
    *("entropy", "belief", "actor_share", "critic_share", "gae_lambda", "value_lambda"),
    "shaping_scale",
)
"""The settings in which an exploiter may differ. The rest describe the games that both play."""
TABLES = ("league", "exploiter", "partners", "explore", "shaping")


def _constant_if_single(ends: Any) -> Any:
    return ends if isinstance(ends, list | tuple) else (ends, ends)


def _no_flag(number: Any) -> Any:
    if isinstance(number, bool):
        raise ValueError("true and false are not allowed here")
    return number


def _flattened(table: Any) -> Any:
    """TOML reads `colony.morale = 1` as a table within a table."""
    if not isinstance(table, Mapping):
        return table
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = _flattened(value) if isinstance(value, Mapping) else None
        flat |= {key: value} if inner is None else {f"{key}.{k}": v for k, v in inner.items()}
    return flat


Share = Annotated[float, Field(ge=0, le=1)]
Chance = Annotated[float, Field(ge=0, le=0.5), BeforeValidator(_no_flag)]
Part = Annotated[float, Field(ge=0.01, le=1)]
Weight = Annotated[float, Field(ge=0, le=100), BeforeValidator(_no_flag)]
Rate = Annotated[float, Field(gt=0, le=0.1)]
Rates = Annotated[tuple[Rate, Rate], BeforeValidator(_constant_if_single)]
Shares = Annotated[tuple[Share, Share], BeforeValidator(_constant_if_single)]
Weights = Annotated[tuple[Weight, Weight], BeforeValidator(_constant_if_single)]
Width = Annotated[int, Field(gt=0, le=MAX_WIDTH, multiple_of=LANES)]
Widths = Annotated[list[Width], Field(max_length=MAX_HIDDEN_LAYERS)]
SignedWeight = Annotated[float, Field(ge=-100, le=100), BeforeValidator(_no_flag)]
Potential = Annotated[dict[Name, SignedWeight], BeforeValidator(_flattened)]


def _setting(default: Any, meaning: str, **limits: Any) -> Any:
    return Field(default, description=meaning, **limits)


class Recipe(Schema):
    """The settings of a run: `Recipe(steps=10**6, network="gru", learning_rate=3e-4)`.

    A pair of numbers is a schedule: a straight line from the end of cloning to the last step. One
    number is a constant schedule.
    """

    version: Annotated[Literal[1, 2], AfterValidator(lambda _: VERSION)] = _setting(
        VERSION, "The recipe format"
    )
    steps: int = _setting(1_000_000, "Decisions to learn from, cloning included", ge=1, le=10**13)
    seed: int = _setting(0, "Fixes the first weights and every game", ge=0, lt=2**63)
    games: int = _setting(256, "Whole games played before each update", ge=1, le=2**16)
    mix: list[dict[str, Any]] = _setting(
        [{}],
        "Sets of game options that share those games equally. Options that you give come first",
        min_length=1,
        max_length=64,
    )

    network: Literal["mlp", "gru"] = _setting("mlp", "The network, unless you give a class")
    memory: Width = _setting(64, f"The units of the GRU, in multiples of {LANES}")
    actor: Widths = _setting([128, 128], f"The actor's hidden layers, in multiples of {LANES}")
    critic: Widths = _setting([128, 64], "The critic's hidden layers")
    central_critic: bool = _setting(
        False, "Take advantages from a second critic, which also sees the true state"
    )
    teacher: Name = _setting("expert", "The baseline for cloning, guidance and the anchor")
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
    entropy: Weights = _setting((0.01, 0.003), "The weight of the entropy bonus")
    anchor: Weights = _setting((0.0, 0.0), "The weight of the imitation loss after cloning")
    explore: dict[Name, Chance] = _setting(
        {}, "The chance that training forces an action, or one of a family, wherever it is legal"
    )
    belief: Weight = _setting(0.1, "The weight of the belief head's loss")
    actor_belief: Weight = _setting(0.0, "The same for a belief head on the actor's hidden layers")
    optimizer: Literal["adam", "muon"] = _setting(
        "adam", "With `muon`, the hidden layers' steps are orthogonalised"
    )
    batch_size: int = _setting(2048, "Decisions in each gradient step", ge=2, le=2**20)
    epochs: int = _setting(1, "Passes over each update's decisions", ge=1, le=100)
    actor_share: Part = _setting(
        1.0, "The least chance that the actor trains on a decision which it was nearly sure of"
    )
    critic_share: Part = _setting(1.0, "The share of decisions that the critic trains on")
    clip_range: Share = _setting(0.2, "PPO's clipping range")
    gae_lambda: Share = _setting(0.8, "The λ of generalised advantage estimation")
    value_lambda: Share = _setting(0.9, "The λ of the critic's TD(λ) targets")
    team_reward: bool = _setting(False, "Pay each seat the mean result of the seats of its role")
    rivalry: Shares = _setting(
        (0.0, 0.0), "The part of each reward that is paid instead for the other role's loss"
    )
    team_credit: bool = _setting(False, "In a cooperative game, treat all seats as one player")
    shaping: Potential = _setting({}, "The weight of each observation field in the potential")
    shaping_scale: Weights = _setting((1.0, 0.0), "What the potential is multiplied by")

    league: dict[Name, Weight] = _setting(
        {"expert": 0.4, "greedy": 0.05, "current": 0.35, "past": 0.2},
        "The odds that the other role is each built-in agent, or its `current` or a `past` learner",
    )
    priority: float = _setting(
        0.0, "Those odds are multiplied by the opponent's win rate to this power", ge=0, le=10
    )
    exploiters: int = _setting(
        0, "With one role: best responses to train against it in turn, each afresh", ge=0, le=100
    )
    exploiter: dict[Name, Any] = _setting(
        {}, "Where they differ from the run in shape, guidance, cloning or rates"
    )
    snapshots: int = _setting(8, "With `both`: past versions to keep, evenly spaced", ge=1, le=100)
    partners: dict[Name, Weight] = _setting({}, "The odds of each built-in agent as a partner")
    partner_share: Part = _setting(
        0.5, "With partners, the chance that they get each seat of the learner's role, but for one"
    )

    backend: Literal["auto", "torch"] = _setting(
        "auto", "With `auto`, a CPU trains on sparse kernels where it can"
    )
    threads: int = _setting(1, "Torch's threads. Another number rounds differently", ge=1, le=1024)
    games_at_once: int = _setting(
        256, "Games that your own network or opponent plays side by side", ge=1, le=2**16
    )
    checkpoint_seconds: float = _setting(60, "The time between checkpoints", ge=0)

    @model_validator(mode="after")
    def _has_opponents(self) -> Self:
        if not sum(self.league.values()):
            raise ValueError("league: give at least one opponent a weight above 0")
        return self

    @model_validator(mode="after")
    def _has_a_valid_exploiter(self) -> Self:
        for key in self.exploiter:
            if key not in EXPLOITERS_OWN:
                hint = suggestion(key, EXPLOITERS_OWN)
                raise ValueError(f"exploiter: it cannot have its own {key!r}; {hint}")
        if self.exploiter:
            own = validate(Recipe, self.exploiter, "exploiter")
            self.exploiter.update(own.model_dump(mode="json", include=set(self.exploiter)))
        return self

    @property
    def imitates(self) -> bool:
        return self.guided or self.cloning_steps > 0 or any(self.anchor)

    def for_exploiter(self) -> "Recipe":
        """With guidance in place of cloning, a new exploiter is at once as good as the teacher."""
        own: dict[str, Any] = {
            "guided": self.imitates,
            "trust": EXPLOITERS_TRUST,
            "cloning_steps": 0,
            "anchor": 0,
            "actor_belief": 0,
            "rivalry": 0,
            "exploiter": {},
        }
        # It makes few of a game's decisions, and has little time.
        own["batch_size"] = max(self.batch_size // 4, 2)
        return self.changed(own | self.exploiter)

    def changed(self, changes: Mapping[str, Any], origin: str = "the recipe") -> "Recipe":
        """A copy with these settings. A key such as `league.expert` sets one entry of a table."""
        settings = self.model_dump(exclude_unset=True)
        for key, value in changes.items():
            table, dot, entry = str(key).partition(".")
            if dot and table in TABLES:
                entries = _flattened(settings.get(table, getattr(self, table)))
                settings[table] = entries | {entry: value} if isinstance(entries, dict) else entries
            else:
                settings[key] = value
        return validate(Recipe, settings, origin)

    def without(self, keys: Iterable[str]) -> "Recipe":
        """A copy in which these settings were never given."""
        return Recipe(**self.model_dump(exclude_unset=True, exclude=set(keys)))

    def with_file(self, path: str | os.PathLike[str]) -> "Recipe":
        """This recipe, with the settings that a TOML file holds."""
        text = decode(read_bytes(path), str(path))
        return self.changed(_changes(read_toml(path), text), str(path))

    def with_settings(self, lines: Iterable[str]) -> "Recipe":
        """This recipe, with the `KEY=VALUE` of each `--set`."""
        changes: dict[str, Any] = {}
        for line in lines:
            if "=" not in line:
                raise InputError(f"--set takes KEY=VALUE, such as games=512 (found {line!r})")
            text = _quoted(line)
            document = parse_toml(text.encode(errors="replace"), f"--set {line!r}")
            for key, value in _changes(document, text).items():
                changes.pop(key, None)
                changes[key] = value
        return self.changed(changes, "--set")


def _changes(document: dict[str, Any], text: str) -> dict[str, Any]:
    """A TOML document's settings, with the entries of a table under dotted keys if they merge.

    `league = {...}` is the whole table, and `league.expert = 1` one entry. So is each line under
    `[league]`, from version 2 on. In version 1, every table was whole.
    """
    changes: dict[str, Any] = {}
    version = document.get("version")
    for key, value in document.items():
        name = rf"""[ \t"']*{re.escape(key)}[ \t"']*"""
        whole = rf"^{name}=" if version == VERSION else rf"^{name}=|^[ \t]*\[{name}\]"
        merges = key in TABLES and isinstance(value, dict) and version != 1
        if merges and not re.search(whole, text, re.IGNORECASE | re.MULTILINE):
            changes |= _flattened({key: value})
        else:
            changes[key] = value
    return changes


def _quoted(line: str) -> str:
    """`KEY=VALUE` as TOML, which wants quotes round a word, and an entry such as `search:100`."""
    key, _, value = (part.strip() for part in line.partition("="))
    table, dot, entry = key.partition(".")
    if dot and not re.search("[\"']", entry):
        key = f"{table}.{json.dumps(entry)}"
    if value.isalpha() and value not in ("true", "false"):
        value = json.dumps(value)
    return f"{key} = {value}"


def shipped_recipe(game: str, role: str) -> Recipe:
    """The recipe for a game and a role, or the plain defaults if none ships."""
    file = SHIPPED / f"{game}-{role}.toml"
    return Recipe().with_file(file) if file.exists() else Recipe()
