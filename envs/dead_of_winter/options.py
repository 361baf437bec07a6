"""The options of a game of Dead of Winter."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from turncoat.core.engine import Options
from turncoat.files.schema import Name


class WinterOptions(Options):
    """`mode`, `betrayer` and `talk` take the defaults that suit the others."""

    players: Annotated[int, Field(ge=2, le=5, description="How many play, from 2 to 5")] = 4
    rules: Literal["wiki", "rulebook"] = Field("wiki", description="The rule profile")
    mode: Literal["standard", "cooperative"] = Field(
        "standard", description="The variant (two players always cooperate)"
    )
    objective: Name = Field("we-need-more-samples", description="The main objective, or `random`")
    betrayer: Literal["dealt", "always", "never"] = Field(
        "dealt", description="Whether there is a betrayer"
    )
    talk: bool = Field(True, description="Allow claims and suspicions; off when cooperating")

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
            if self.betrayer == "always":
                raise ValueError(
                    "a cooperative game has no betrayer; use the standard mode with 3 to 5 players"
                )
        return self

    @property
    def cooperative(self) -> bool:
        return self.mode == "cooperative"
