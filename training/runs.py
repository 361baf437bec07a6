"""The run folder: what was asked for, and the state to carry on from."""

import contextlib
import csv
import io
import json
import os
import platform
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, Literal

from filelock import FileLock, Timeout
from pydantic import Field

from turncoat.agents.networks.mlp import Network
from turncoat.agents.policy import POLICY_FILE
from turncoat.agents.policy_file import (
    USERS_TENSORS,
    About,
    layout_hash,
    networks_of,
    take_within,
    tensors_of,
    write_policy,
)
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.files.formats import check_format
from turncoat.files.reading import read_json
from turncoat.files.schema import Name, Schema, validate
from turncoat.files.tensors import read_tensors, write_tensors
from turncoat.files.writing import write_file
from turncoat.training.opponents import PYTHON_OBJECT
from turncoat.training.recipe import Recipe
from turncoat.training.self_play import SelfPlayPPO

VERSION = 2
PLAN_FILE, CHECKPOINT_FILE, PROGRESS_FILE = "run.json", "checkpoint.safetensors", "progress.csv"
_LOCK_FILE = ".lock"
_LIBRARIES = ("turncoat", "numpy", "numba", "torch", "stable-baselines3", "sb3-contrib")

Count = Annotated[int, Field(ge=0, lt=2**63)]


class Plan(Schema):
    """`run.json`.

    Attributes:
        options: Those that were given, and those that a later default must not change.
        content: The user's pack, if any.
        network: The user's network, if any. Like the next three, it is as a flag would spell it.
    """

    format: Literal["turncoat-run"] = "turncoat-run"
    version: int = VERSION
    game: Name
    role: Name
    options: dict[str, Any]
    content: dict[str, Any]
    content_hash: str
    layout: str
    recipe: Recipe
    network: str | None = None
    others: str | None = None
    partners: str | None = None
    start: str | None = None
    versions: dict[str, str]

    @classmethod
    def of(cls, model: SelfPlayPPO) -> "Plan":
        game, network = model.game, None
        if code := model.code:
            network = (f"{code.path}:" if code.source else PYTHON_OBJECT) + code.name
        versions = {name: metadata.version(name) for name in _LIBRARIES}
        return cls(
            game=game.name,
            role=model.role,
            options=game.settings.model_dump(mode="json", exclude_unset=True),
            content=game.changes,
            content_hash=game.content_hash,
            layout=layout_hash(game),
            recipe=model.recipe,
            network=network,
            others=model.league.describe("others"),
            partners=model.league.describe("partners"),
            start=model.start.name if model.start else None,
            versions={"python": platform.python_version(), **versions},
        )


class _Counters(Schema):
    format: Literal["turncoat-checkpoint"] = "turncoat-checkpoint"
    version: int = VERSION
    steps: Count
    updates: Count
    snapshots: Annotated[int, Field(ge=0, le=100)]
    cases: Literal[6, 32] = 6
    win_rates: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    history: list[dict[str, float]]


class Run:
    """A run's folder.

    Attributes:
        history: The figures at moments of the run, which `progress.csv` lists.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).absolute()
        self.history: list[dict[str, float]] = []

    @property
    def files(self) -> list[Path]:
        return [self.folder / n for n in (PLAN_FILE, CHECKPOINT_FILE, POLICY_FILE, PROGRESS_FILE)]

    def read_plan(self) -> Plan:
        file = self.folder / PLAN_FILE
        if not file.exists():
            raise InputError(f"there is no run to resume in {self.folder}; leave out --resume")
        document = read_json(file)
        check_format(document, str(file), "run", VERSION)
        return validate(Plan, document, str(file))

    @property
    def has_checkpoint(self) -> bool:
        return (self.folder / CHECKPOINT_FILE).exists()

    def write_plan(self, plan: Plan) -> None:
        write_file(self.folder / PLAN_FILE, json.dumps(plan.model_dump(mode="json"), indent=2))

    def check_unused(self) -> None:
        if (self.folder / PLAN_FILE).exists():
            how = "add --resume to continue it, or choose another --out"
            raise InputError(f"{self.folder} already holds a run; {how}")
        if self.folder.exists() and (
            not self.folder.is_dir()
            or any(p.name != _LOCK_FILE and p not in self._drafts() for p in self.folder.iterdir())
        ):
            raise InputError(f"{self.folder} is not an empty folder; choose another --out")

    def _drafts(self) -> list[Path]:
        """The half-written files that a kill can leave."""
        return [draft for file in self.files for draft in self.folder.glob(f".{file.name}.*.part")]

    @contextlib.contextmanager
    def claimed(self) -> Iterator[None]:
        """Be the only process that writes to this folder."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / _LOCK_FILE, timeout=0).acquire()
        except Timeout:
            raise InputError(f"another process is training in {self.folder}") from None
        with held:
            for draft in self._drafts():
                draft.unlink()
            yield

    def save(self, model: SelfPlayPPO, plan: Plan) -> None:
        """Write the checkpoint, then the two files that follow from it."""
        tensors = model.tensors()
        for age, networks in enumerate(model.league.past):
            tensors |= {f"past{age}:{name}": each for name, each in tensors_of(networks).items()}
        counters = {
            "steps": model.num_timesteps,
            "updates": model.updates,
            "snapshots": len(model.league.past),
            "cases": model.cases,
            "win_rates": model.league.priorities.win_rates,
            "history": self.history,
        }
        described = _Counters.model_validate(counters).model_dump()
        write_tensors(self.folder / CHECKPOINT_FILE, tensors, described)

        made = plan.model_dump(mode="json", exclude={"format", "version", "content", "layout"})
        networks = model.networks()
        about = _about(model, networks, made | {"steps": model.num_timesteps})
        write_policy(self.folder / POLICY_FILE, networks, about)
        write_file(self.folder / PROGRESS_FILE, _as_csv(self.history))

    def restore(self, model: SelfPlayPPO) -> None:
        """Put the model where the checkpoint left it. With none yet, it starts from the top."""
        file = self.folder / CHECKPOINT_FILE
        if not self.has_checkpoint:
            if (self.folder / POLICY_FILE).exists():
                raise InputError(f"{file} is missing, and starting again would replace the policy")
            return
        tensors, described = read_tensors(file, "checkpoint", VERSION, USERS_TENSORS)
        counters = validate(_Counters, described, str(file))
        model.use_cases(counters.cases)
        try:
            model.restore(tensors)
        except (KeyError, ValueError) as error:
            raise InputError(f"{file} does not fit the run's network: {error}") from None
        about = _about(model, model.exploiter() or model.networks(), {})
        for age in range(counters.snapshots):
            past = take_within(tensors, f"past{age}:")
            model.league.past.append(networks_of(past, about, model.game, str(file)))
        model.num_timesteps, model.updates = counters.steps, counters.updates
        model.league.priorities.win_rates, self.history = counters.win_rates, counters.history


def _about(model: SelfPlayPPO, networks: dict[Role, Network], training: dict[str, Any]) -> About:
    described = {
        "game": model.game.name,
        "layout": layout_hash(model.game),
        "roles": [role.name.lower() for role in networks],
        "guide": next(iter(networks.values())).guide,
        "sample": model.recipe.sample,
        "network": model.code or model.recipe.network,
        "cases": model.cases,
        "training": training,
    }
    return About.model_validate(described)


def _as_csv(rows: list[dict[str, float]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list({name: 0 for row in rows for name in row}), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({name: f"{value:.12g}" for name, value in row.items()} for row in rows)
    return text.getvalue()
