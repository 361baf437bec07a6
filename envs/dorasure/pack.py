"""The schema of a DORASURE content pack. Its limits keep every counter inside its field."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from turncoat.core.packs import Entry, Pack
from turncoat.dorasure.board import MAX_MOVE, SITES, Board
from turncoat.files.schema import Name, Text

MAX_SHEETS = 12
MAX_QUESTS = 16
MAX_ROWS = 16
MAX_LIFE = 15
MAX_SKILL = 10
MAX_XP = 16
MAX_LEVEL = 6
MAX_SPEND = 9
MAX_DAMAGE = 4
MAX_TARGET = 9
MAX_GAUGE = 30
MAX_DRAGON_LIFE = 20
DRAGON_ACTION_DAMAGE = 2

Gain = Literal["life", "move", "combat", "explore", "lore", "plains", "forest", "resource_cap"]
Skill = Annotated[int, Field(ge=1, le=MAX_SKILL)]
Amount = Annotated[int, Field(ge=0, le=MAX_SPEND)]
Damage = Annotated[int, Field(ge=0, le=MAX_DAMAGE)]


def _rising(name: str, spaces: tuple[int, ...], first: int, last: int) -> None:
    if list(spaces) != sorted(set(spaces)) or not all(first <= n <= last for n in spaces):
        raise ValueError(f"{name} should be rising numbers from {first} to {last}")


class MapEntry(Entry):
    rows: tuple[Text, ...] = Field(
        min_length=1, max_length=MAX_ROWS, description="The map, drawn one row to a string"
    )

    @field_validator("rows")
    @classmethod
    def _playable(cls, rows: tuple[str, ...]) -> tuple[str, ...]:
        Board.parse(rows)
        return tuple(" ".join("".join(row.split())) for row in rows)


class GaugeEntry(Entry):
    last: int = Field(gt=MAX_MOVE, le=MAX_GAUGE, description="The space that starts the battle")
    flames: tuple[int, ...] = Field(description="The spaces that trigger a dragon action")

    @model_validator(mode="after")
    def _flames_on_the_gauge(self) -> Self:
        _rising("flames", self.flames, 1, self.last)
        return self


class DragonEntry(Entry):
    life: int = Field(ge=3, le=MAX_DRAGON_LIFE, description="The damage that slays the dragon")
    marks: tuple[int, ...] = Field(description="The damage spaces that trigger a rampage")

    @model_validator(mode="after")
    def _marks_on_the_track(self) -> Self:
        _rising("marks", self.marks, 1, self.life - 1)
        return self


class HeroEntry(Entry):
    title: Text = Field("", description="The name shown to people; the entry's key if left out")
    order: int = Field(99, ge=1, le=99, description="The hero with the lowest order starts")
    life: int = Field(ge=1, le=MAX_LIFE, description="Starting and greatest life")
    move: int = Field(ge=1, le=MAX_MOVE, description="Move dice")
    combat: Skill = Field(description="Dice in a combat check")
    explore: Skill = Field(description="Dice in an explore check")
    lore: Skill = Field(description="Dice in a lore check")
    plains: Skill = Field(description="Dice for an adventure on plains")
    forest: Skill = Field(description="Dice for an adventure in a forest")
    resource: Amount = Field(0, description="Starting resources")
    resource_cap: Amount = Field(0, description="The most resources held")
    gold: Amount = Field(0, description="Starting gold")
    ability: Literal["none", "retainers", "stealth", "resupply", "recovery", "prayer"] = Field(
        "none", description="The Prince's, Ninja's, Hunter's, Gladiator's or Paladin's, in order"
    )
    treasure: Literal["none", "gold", "reroll", "set-six", "heal", "cancel-rampage"] = Field(
        "none", description="What the Dragon's Treasure gives, in the same order"
    )
    treasure_gold: Amount = Field(0, description="The gold that a `gold` treasure adds")
    level_xp: tuple[int, ...] = Field(
        (), max_length=MAX_LEVEL, description="The XP at which each level is reached"
    )
    level_gains: tuple[Gain, ...] = Field((), description="The value that each level raises by 1")

    def value(self, name: str, level: int) -> int:
        """D14: one of the sheet's values at a level. D30: each level allows one more retainer."""
        retainers = level if name == "resource_cap" and self.ability == "retainers" else 0
        return int(getattr(self, name)) + self.level_gains[:level].count(name) + retainers

    @model_validator(mode="after")
    def _within_limits_at_every_level(self) -> Self:
        _rising("level_xp", self.level_xp, 1, MAX_XP)
        top = len(self.level_xp)
        if len(self.level_gains) != top:
            raise ValueError(f"level_gains should have {top} items, one for each of level_xp")
        if self.resource > self.resource_cap:
            raise ValueError(f"resource should be at most resource_cap, {self.resource_cap}")
        if self.treasure_gold and self.treasure != "gold":
            raise ValueError('treasure_gold needs treasure = "gold"; set it to 0')
        limits = dict.fromkeys(("combat", "explore", "lore", "plains", "forest"), MAX_SKILL)
        for name, limit in (limits | {"life": MAX_LIFE, "move": MAX_MOVE}).items():
            if self.value(name, top) > limit:
                raise ValueError(f"levels raise {name} past the limit of {limit}")
        if self.value("resource_cap", top) + self.gold + self.treasure_gold > MAX_SPEND:
            raise ValueError(f"resources and gold together can pass the limit of {MAX_SPEND}")
        return self


class QuestEntry(Entry):
    title: Text = Field("", description="The name shown to people; the entry's key if left out")
    skill: Literal["combat", "explore", "lore"] = Field(description="The stat of its check")
    target: int = Field(ge=1, le=MAX_TARGET, description="The total that solves it")
    challenge_damage: Damage = Field(0, description="Damage to each challenger, before the check")
    failure_damage: Damage = Field(0, description="Damage to each challenger who fails")
    traps: bool = Field(False, description="Whoever fails can do nothing else until it is solved")
    teleports: bool = Field(False, description="Whoever fails moves to the Town")
    alone: bool = Field(False, description="It allows no joint challenge")

    @model_validator(mode="after")
    def _one_fate(self) -> Self:
        if self.traps and self.teleports:
            raise ValueError("a quest cannot both trap and teleport; keep one")
        return self


class DorasurePack(Pack):
    map: MapEntry
    gauge: GaugeEntry
    dragon: DragonEntry
    heroes: dict[Name, HeroEntry]
    quests: dict[Name, QuestEntry]

    @field_validator("heroes", "quests")
    @classmethod
    def _enough_and_not_too_many(cls, entries: dict[str, Any], info: Any) -> dict[str, Any]:
        least, most = (2, MAX_SHEETS) if info.field_name == "heroes" else (SITES, MAX_QUESTS)
        if not least <= len(entries) <= most:
            raise ValueError(f"should have {least} to {most} entries, not {len(entries)}")
        return entries

    @model_validator(mode="after")
    def _everyone_lives_to_move(self) -> Self:
        """A game must reach its first decision, even after a first roll of nothing but sixes."""
        move = max(hero.move for hero in self.heroes.values())
        worst = DRAGON_ACTION_DAMAGE * sum(flame <= move for flame in self.gauge.flames)
        for name, hero in self.heroes.items():
            if hero.life <= worst:
                raise ValueError(
                    f"heroes.{name}.life should be above {worst}, which the dragon can deal "
                    "before the first move; raise it, or move the first gauge.flames later"
                )
        return self
