"""The run folder: what was asked for, and the state to carry on from."""

import contextlib
import csv
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from turncoat.agents.policy import POLICY_FILE
from turncoat.agents.policy_file import (
    PROGRESS_FILE,
    About,
    Roles,
    describe,
    networks_of,
    take_within,
    tensors_of,
)
from turncoat.errors import InputError
from turncoat.files.locks import held
from turncoat.files.schema import Schema, validate
from turncoat.files.tensors import read_tensors, write_tensors
from turncoat.files.writing import write_file
from turncoat.training.runs.plan import CHECKPOINT_FILE, FILES, VERSION
from turncoat.training.self_play import SelfPlayPPO

_LOCK_FILE = ".lock"
_MODELS = {"steps", "updates", "games_played", "turn", "cases"}

Count = Annotated[int, Field(ge=0, lt=2**63)]


class _Counters(Schema):
    """A model's own, and `past`, which describes the networks stored as `pastAGE:`."""

    steps: Count
    updates: Count
    games_played: Count | None = None
    turn: tuple[Count, Count] | None = None
    cases: Literal[6, 32] = 6
    past: Annotated[list[Roles], Field(max_length=3200)]
    history: list[dict[str, float]]
    format: Literal["turncoat-checkpoint"] = "turncoat-checkpoint"
    version: int = VERSION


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
        return [self.folder / name for name in FILES]

    @property
    def has_checkpoint(self) -> bool:
        return (self.folder / CHECKPOINT_FILE).exists()

    def check_unused(self) -> None:
        if self.files[0].exists():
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
        with held(self.folder / _LOCK_FILE, f"another process is training in {self.folder}"):
            for draft in self._drafts():
                draft.unlink()
            yield

    def save(self, model: SelfPlayPPO) -> None:
        """Write the checkpoint, then the two files that follow from it."""
        tensors, policy = model.tensors(), model.agent()
        for age, networks in enumerate(model.past):
            tensors |= {f"past{age}:{name}": each for name, each in tensors_of(networks).items()}
        kept = {name: getattr(model, name) for name in _MODELS}
        past = [describe(each, sample=True, **policy.origin or {}).roles for each in model.past]
        counters = _Counters(past=past, history=self.history, **kept)
        write_tensors(self.folder / CHECKPOINT_FILE, tensors, counters.model_dump())
        policy.save(self.folder / POLICY_FILE)
        write_file(self.folder / PROGRESS_FILE, _as_csv(self.history))

    def restore(self, model: SelfPlayPPO) -> None:
        """Put the model where the checkpoint left it. With none yet, it starts from the top."""
        file = self.folder / CHECKPOINT_FILE
        if not self.has_checkpoint:
            if (self.folder / POLICY_FILE).exists():
                raise InputError(f"{file} is missing, and starting again would replace the policy")
            return
        finite = not any(learner.code for learner in model.learners.values())
        tensors, described = read_tensors(file, "checkpoint", VERSION, finite, file.stat().st_size)
        counters = validate(_Counters, _migrated(described, model), str(file))
        kept = counters.model_dump(include=_MODELS, exclude_none=True)
        model.go_to([{}] * len(counters.past), num_timesteps=counters.steps, **kept)
        try:
            model.restore(tensors)
        except (KeyError, ValueError) as error:
            raise InputError(f"{file} does not fit the run's network: {error}") from None
        for age, roles in enumerate(counters.past):
            is_own = {role.name.lower() for role in model.roles} >= roles.keys()
            about = _about_past(model, is_own).model_copy(update={"roles": roles})
            past = take_within(tensors, f"past{age}:")
            model.past[age] = networks_of(past, about, model.game, str(file))
        self.history = counters.history


def _about_past(model: SelfPlayPPO, is_own: bool = False) -> About:
    """Past networks are of the run's kind, but for exploiters."""
    roles = model.roles if is_own else model.learners.keys() - model.roles or model.roles
    networks = {role: model.learners[role].saved(model.phase(role)) for role in sorted(roles)}
    game = model.game
    return describe(networks, sample=True, game=game.name, layout=game.layout_hash, training={})


def _migrated(described: dict[str, Any], model: SelfPlayPPO) -> dict[str, Any]:
    """Before version 3, past networks were counted, and all had the traits of the present ones."""
    count = described.get("snapshots")
    if described["version"] < 3 and isinstance(count, int) and count <= 100:
        kept = {key: described[key] for key in described.keys() - {"snapshots", "win_rates"}}
        return kept | {"past": [_about_past(model).roles] * count}
    return described


def _as_csv(rows: list[dict[str, float]]) -> str:
    text = io.StringIO()
    names = list({name: 0 for row in rows for name in row})
    writer = csv.DictWriter(text, names, lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: f"{value:.12g}" for name, value in row.items()} for row in rows)
    return text.getvalue()
