"""What a user chooses before a game."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from turncoat.core.engine import MAX_PLAYERS, Options
from turncoat.files.schema import Name

MIN_PLAYERS = 2


class DorasureOptions(Options):
    players: Annotated[int, Field(ge=MIN_PLAYERS, le=MAX_PLAYERS)] = Field(
        4, description="How many heroes play, from 2 to 5"
    )
    heroes: tuple[Name, ...] | None = Field(
        None, description="The heroes in seat order; dealt at random if not given"
    )
    difficulty: Literal["normal", "easy"] = Field(
        "normal", description="Easy cancels some of the dragon's attacks and softens bad rolls"
    )
    rules: Literal["article", "errata"] = Field(
        "article",
        description="Whose rules: a rule article's, or those with the publisher's corrections",
    )

    @classmethod
    def as_stored(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        return {"rules": "article", **options}

    @model_validator(mode="before")
    @classmethod
    def _heroes_set_the_count(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        heroes = data.get("heroes")
        if isinstance(heroes, str):
            heroes = heroes.split(",")
        if not isinstance(heroes, list | tuple):
            return data
        if not MIN_PLAYERS <= len(heroes) <= MAX_PLAYERS:
            raise ValueError(
                f"heroes should name {MIN_PLAYERS} to {MAX_PLAYERS} heroes, not {len(heroes)}"
            )
        return {"players": len(heroes), **data, "heroes": heroes}

    @model_validator(mode="after")
    def _one_hero_to_a_seat(self) -> Self:
        if self.heroes is None:
            return self
        if len(self.heroes) != self.players:
            raise ValueError(
                f"heroes names {len(self.heroes)} heroes but players is {self.players}; "
                "name one for each player, or leave players out"
            )
        for name in self.heroes:
            if self.heroes.count(name) > 1:
                raise ValueError(f"heroes names {name!r} twice; each hero can play only once")
        return self
