"""Setting up a position: what `State.edited` may change, and within which limits."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from turncoat.core.positions import in_range, named
from turncoat.core.spec import GameSpec
from turncoat.dorasure.board import Terrain
from turncoat.dorasure.content import Content
from turncoat.dorasure.observation import by_hex
from turncoat.dorasure.rules.heroes import values
from turncoat.dorasure.state import NO_SITE, Hero, Question, State
from turncoat.errors import InputError
from turncoat.files.schema import Name, Schema, validate


class HeroChanges(Schema):
    place: Name | None = None
    life: int | None = None
    xp: int | None = None
    resource: int | None = None
    gold: int | None = None


class Changes(Schema):
    gauge: int | None = Field(None, description="The dragon gauge's space, short of the last")
    dragon_damage: int | None = Field(None, description="Damage that the dragon has taken")
    heroes: dict[int, HeroChanges] = Field(
        {},
        description="By seat, any of `place` (a hex such as `C4`), `life`, `xp`, `resource` "
        "and `gold`, within the hero's sheet",
    )


def arrange(game: GameSpec, state: State, given: Mapping[str, Any]) -> None:
    changes, content = validate(Changes, given, "position"), game.content
    if state.question != Question.MOVE:
        raise InputError("a position can be edited only while a hero chooses where to move")
    if changes.gauge is not None:
        state.gauge = in_range("gauge", changes.gauge, 0, content.last_space - 1)
    if changes.dragon_damage is not None:
        most = content.dragon_life - 1
        state.dragon_damage = in_range("dragon_damage", changes.dragon_damage, 0, most)
    for seat, wanted in changes.heroes.items():
        hero = state.heroes[in_range("a seat of heroes", seat, 0, state.players - 1)]
        _change_hero(content, hero, wanted, f"heroes[{seat}]")
        if wanted.place is not None:
            _move_hero(game, hero, wanted.place)
    places = [state.heroes[seat].place for seat in range(state.players)]
    if any(places.count(place) > 1 for place in places if place != content.map.town):
        raise InputError("position: only the Town holds more than one hero")


def _change_hero(content: Content, hero: Hero, wanted: HeroChanges, name: str) -> None:
    sheet = content.sheets[hero.sheet]
    if wanted.xp is not None:
        hero.xp = in_range(f"{name}.xp", wanted.xp, 0, sheet.last_xp)
    now = values(content, hero)
    limits = {
        "life": (1, now.life),
        "resource": (0, now.resource_cap),
        "gold": (0, max(sheet.gold, hero.gold)),
    }
    for key, (least, most) in limits.items():
        value = getattr(wanted, key)
        kept = min(getattr(hero, key), most)
        setattr(hero, key, kept if value is None else in_range(f"{name}.{key}", value, least, most))


def _move_hero(game: GameSpec, hero: Hero, name: str) -> None:
    hexes = {label.lower(): place for label, place in by_hex(game.pack).items()}
    place = named("hex", name, hexes)
    if game.content.map.hexes[place].terrain <= Terrain.MOUNTAIN:
        raise InputError(f"position: no hero can stand on {name.upper()}")
    if place != hero.place:
        hero.place, hero.trapped_at = place, NO_SITE
