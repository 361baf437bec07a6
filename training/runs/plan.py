"""`run.json`, which says what a run was asked to do. Reading it needs no torch."""

import json
import os
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from turncoat.agents.policy import POLICY_FILE
from turncoat.agents.policy_file import PLAN_FILE, PROGRESS_FILE
from turncoat.errors import InputError
from turncoat.files.formats import check_format
from turncoat.files.reading import read_json
from turncoat.files.schema import Name, Schema, validate
from turncoat.files.writing import write_file
from turncoat.training.recipe import Recipe
from turncoat.training.recipe_files import migrated

VERSION = 3
CHECKPOINT_FILE, BEST_FILE = "checkpoint.safetensors", "best.safetensors"
FILES = PLAN_FILE, CHECKPOINT_FILE, POLICY_FILE, BEST_FILE, PROGRESS_FILE


class Plan(Schema):
    """Unlike a policy file, it holds paths of this machine, so that it resumes from any folder.

    Attributes:
        options: Those that were given, and those that a later default must not change.
        content: The user's pack, if any.
        network: The user's network, if any. Like the next three, it is as a flag would spell it.
        fingerprints: The same three, with a hash of each agent's files in place of its name.
        imports: The folder in which the user's network finds its own modules.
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
    fingerprints: dict[str, str] = Field(default_factory=dict)
    imports: str | None = None
    versions: dict[str, str]

    def write(self, folder: Path) -> None:
        write_file(folder / PLAN_FILE, json.dumps(self.model_dump(mode="json"), indent=2))


def read_plan(folder: str | os.PathLike[str], to: str = "resume") -> Plan:
    file = Path(folder, PLAN_FILE)
    if not file.exists():
        raise InputError(f"there is no run to {to} in {folder}: it has no {PLAN_FILE}")
    document = read_json(file)
    check_format(document, str(file), "run", VERSION)
    if document["version"] < 3 and isinstance(document.get("recipe"), dict):
        document["recipe"] = migrated(document["recipe"], str(file))
    return validate(Plan, document, str(file))
