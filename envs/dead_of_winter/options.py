"""The options of a game of Dead of Winter."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from turncoat.core.engine import Options
from turncoat.files.schema import Name


class WinterOptions(Options):
    """`mode`, `betrayer` and `talk` take the defaults that suit the others."""

    players: Annotated[int, Field(ge=2, le=5, description="How many play, from 2 to 5")] = 4
    rules: Literal["wiki", "rulebook"] = Field(
        "wiki", description="Whose rules: a well-known summary's (wiki), or the publisher's"
    )
    mode: Literal["standard", "cooperative"] = Field(
        "standard", description="The variant (two players always cooperate)"
    )
    objective: Name = Field(
        "we-need-more-samples", description="The main objective, or `random`", examples=["random"]
    )
    betrayer: Literal["dealt", "likely", "always", "never"] = Field(
        "dealt",
        description="Whether there is a betrayer. With four players, dealt means 4 games in 9, "
        "and likely 4 in 5",
    )
    talk: bool = Field(True, description="Allow claims and suspicions; off when cooperating")
    hardcore: bool = Field(
        False, description="Play the main objective's hard side, as cooperating players always do"
    )
    revision: Annotated[int, Field(ge=0, le=2)] = Field(
        2, description="The version of the rules and the observation; 0 and 1 repeat old results"
    )

    @classmethod
    def as_stored(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"hardcore": False, "revision": 0, **options}

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        def default(name: str, value: Any) -> None:
            if name not in self.model_fields_set:
                vars(self)[name] = value

        if self.players == 2:
            default("mode", "cooperative")
            if self.mode != "cooperative":
                raise ValueError("two players can only cooperate; drop mode, or add a player")
        if self.cooperative:
            default("talk", False)
            if self.betrayer in ("likely", "always"):
                raise ValueError(
                    "a cooperative game has no betrayer; use the standard mode with 3 to 5 players"
                )
        return self

    @property
    def cooperative(self) -> bool:
        return self.mode == "cooperative"
