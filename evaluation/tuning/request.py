"""What to tune, against whom, and for how long."""

from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from turncoat.dead_of_winter.bots.veteran.style import NAMES
from turncoat.errors import InputError, suggestion
from turncoat.files.schema import Schema

Words = Annotated[list[str], Field(min_length=1, max_length=100)]
Role = Literal["loyal", "traitor", "cooperative"]
Whole = Annotated[int, BeforeValidator(lambda n: float(n) if isinstance(n, str) else n)]
"""It may be typed as `1e3`."""


class Request(Schema):
    style: str = Field("veteran", description="A shipped style's name, or a style file")
    roles: Annotated[list[Role], Field(min_length=1)] = Field(
        ["loyal"], description="The roles to tune: loyal, traitor, cooperative"
    )
    others: Words = Field(
        ["expert"],
        description="Agents that take turns at the other role, or a table such as A B@2",
    )
    objectives: Words = Field(
        ["we-need-more-samples"], description="The main objectives to play in turn, or all"
    )
    options: dict[str, Any] = Field({}, description="Further game options, as KEY=VALUE")
    weights: Words = Field(["*"], description="The weights to tune; * matches anything")
    freeze: list[str] = Field([], description="Weights to leave as they are")
    games: Annotated[Whole, Field(ge=1, le=10**9)] = Field(20_000, description="Games to play")
    seed: Annotated[Whole, Field(ge=0, lt=2**20)] = Field(0, description="Fixes the whole run")
    spread: Annotated[float, Field(gt=0, le=2)] = Field(
        0.25, description="The standard deviation of a trial's change to a weight's logarithm"
    )
    rate: Annotated[float, Field(ge=0, le=2)] = Field(
        0.1, description="The first step size for the style's weights, or its betrayer's"
    )
    plan_rate: Annotated[float, Field(ge=0, le=2)] = Field(
        0.0, description="The same, for the factors of the plan being played"
    )
    colony: Annotated[float, Field(ge=0, le=1)] = Field(
        0.5, description="The weight of the colony's success in a loyal player's score"
    )

    def tuned(self) -> np.ndarray:
        """Whether each weight may change."""
        tuned = _matching(self.weights) & ~_matching(self.freeze)
        if not tuned.any():
            raise InputError("no weight is left to tune; freeze fewer")
        return tuned


def _matching(patterns: list[str]) -> np.ndarray:
    found = np.zeros(len(NAMES), bool)
    for pattern in patterns:
        matches = [fnmatchcase(name, pattern.strip().lower()) for name in NAMES]
        if not any(matches):
            raise InputError(f"no weight is called {pattern!r}; {suggestion(pattern, NAMES)}")
        found |= matches
    return found
